//! Text that may be partly unknown, and the reasons for not knowing.

/// Why a value, or the course of a run, is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// Nobody has stated what this program prints.
    Output(String),
    Gap(Gap),
}

/// Why this shell cannot follow a script that a real one may well run.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    Syntax(String),
    /// A built-in command, as it was called.
    Command(String),
    /// Whether this file exists, or what it holds.
    File(String),
    /// What this program printed, when the script has acted on the cluster since and so cannot go back for it.
    EarlierOutput(String),
    Commands,
    Bytes,
    Depth,
}

impl Gap {
    pub fn is_bound(&self) -> bool {
        matches!(self, Gap::Commands | Gap::Bytes | Gap::Depth)
    }
}

/// Text, part of which may be unknown. That holds a run only once something depends on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub text: String,
    pub doubt: Option<Doubt>,
}

impl Data {
    pub fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), doubt: None }
    }

    pub fn unknown(doubt: Doubt) -> Self {
        Self { text: String::new(), doubt: Some(doubt) }
    }

    pub fn output_of(program: &str) -> Self {
        Self::unknown(Doubt::Output(program.into()))
    }

    pub fn append(&mut self, more: &Data) {
        self.text.push_str(&more.text);
        if self.doubt.is_none() {
            self.doubt.clone_from(&more.doubt);
        }
    }

    pub(crate) fn joined(items: &[Data], separator: &str) -> Data {
        let mut whole = Data::default();
        for (index, item) in items.iter().enumerate() {
            whole.text.push_str(if index > 0 { separator } else { "" });
            whole.append(item);
        }
        whole
    }
}
