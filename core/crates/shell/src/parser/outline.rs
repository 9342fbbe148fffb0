//! What can be told of a terminal line without running it.

use super::{Parser, Unreadable};
use crate::Dialect;
use crate::syntax::{Body, Command, List, Source, Word};

/// Whether bash would wait for more lines: a quote, a block or a here-document is open, or a line is continued.
pub fn is_unfinished(text: &str) -> bool {
    let mut parser = Parser::new(text, Dialect::Bash);
    loop {
        match parser.line() {
            Ok(Some(_)) => {}
            Ok(None) => return parser.is_cut_short,
            Err(Unreadable::Syntax(_)) => return parser.rest.is_empty(),
            Err(Unreadable::Beyond(_)) => return false,
        }
    }
}

/// The words of each simple command, in the order in which they are written. Expansions are left out of them.
pub fn simple_commands(text: &str) -> Vec<Vec<String>> {
    let (mut parser, mut found) = (Parser::new(text, Dialect::Bash), Vec::new());
    while let Ok(Some(list)) = parser.line() {
        in_list(&list, &mut found);
    }
    found
}

fn in_list(list: &List, found: &mut Vec<Vec<String>>) {
    let pipelines = list.iter().flat_map(|chain| chain.pipelines.iter());
    pipelines.flat_map(|pipeline| &pipeline.commands).for_each(|command| in_command(command, found));
}

fn in_command(command: &Command, found: &mut Vec<Vec<String>>) {
    let lists: Vec<&List> = match &command.body {
        Body::Simple { words, .. } => {
            return found.extend((!words.is_empty()).then(|| words.iter().map(written).collect()));
        }
        Body::Function { body, .. } => return in_command(body, found),
        Body::If { branches, otherwise } => {
            branches.iter().flat_map(|(test, then)| [test, then]).chain([otherwise]).collect()
        }
        Body::While(shape) => vec![&shape.condition, &shape.body],
        Body::Case { arms, .. } => arms.iter().map(|(_, list)| list).collect(),
        Body::For { body: list, .. } | Body::Group(list) | Body::Subshell(list) => vec![list],
        Body::Test(_) | Body::Arithmetic(_) => Vec::new(),
    };
    lists.into_iter().for_each(|list| in_list(list, found));
}

fn written(word: &Word) -> String {
    word.iter()
        .filter_map(|part| if let Source::Text(text) = &part.source { Some(text.as_str()) } else { None })
        .collect()
}
