//! The tables of `kubectl get`.

use std::rc::Rc;

use sai_kinds::columns::{self, Column};
use sai_kinds::served;
use sai_kinds::views::Object;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::derived;
use super::printer::full_name;
use super::targets::Selection;
use crate::command::{Args, table};

/// It remembers its header and its widths, so that a watch goes on with the same table.
#[derive(Clone)]
pub(super) struct Listing {
    pub has_several_kinds: bool,
    columns: fn(&Value, Time) -> Vec<Column>,
    is_wide: bool,
    shows_namespace: bool,
    shows_labels: bool,
    label_columns: Vec<String>,
    owes_header: bool,
    widths: Vec<usize>,
}

impl Listing {
    pub fn of(args: &Args, selection: &Selection) -> Listing {
        let has_several_kinds = match selection {
            Selection::Named(targets) => targets.iter().any(|target| target.kind != targets[0].kind),
            Selection::Matching { kinds, .. } => kinds.len() > 1,
        };
        let columns = |object: &Value, now| {
            let own = derived::columns(object).into_iter().chain((served::rules_for(object).columns)(object, now));
            std::iter::once(Column::new("NAME", object.name())).chain(own).collect()
        };
        Listing { has_several_kinds, ..Listing::with_columns(args, columns) }
    }

    pub fn with_columns(args: &Args, columns: fn(&Value, Time) -> Vec<Column>) -> Listing {
        let label_columns = args.optional("--label-columns").into_iter().flat_map(|_| args.values("--label-columns"));
        Listing {
            has_several_kinds: false,
            columns,
            is_wide: args.value("--output") == Some("wide"),
            shows_namespace: args.is_set("--all-namespaces"),
            shows_labels: args.optional("--show-labels").is_some(),
            label_columns: label_columns.flat_map(|keys| keys.split(',')).map(str::to_owned).collect(),
            owes_header: !args.is_set("--no-headers"),
            widths: Vec::new(),
        }
    }

    /// One table for each run of objects of one kind.
    pub fn tables(&mut self, objects: &[Rc<Value>], now: Time) -> String {
        let runs = objects.chunk_by(|one, other| one.kind() == other.kind());
        if self.has_several_kinds {
            let separator = if self.owes_header { "\n" } else { "" };
            return runs.map(|run| self.clone().table(run, now)).collect::<Vec<_>>().join(separator);
        }
        runs.map(|run| self.table(run, now)).collect()
    }

    fn table(&mut self, objects: &[Rc<Value>], now: Time) -> String {
        let mut rows = Vec::new();
        for object in objects {
            let (headers, cells) = self.cells(object, now).into_iter().unzip();
            if std::mem::take(&mut self.owes_header) {
                rows.push(headers);
            }
            rows.push(cells);
        }
        table::render_at_least(&rows, 3, &mut self.widths)
    }

    /// Each with its header.
    fn cells(&self, object: &Value, now: Time) -> Vec<(String, String)> {
        let mut columns = (self.columns)(object, now);
        columns.retain(|column| self.is_wide || !column.is_wide);
        if self.has_several_kinds {
            columns[0].cell = full_name(object);
        }
        if self.shows_namespace && !object.namespace().is_empty() {
            columns.insert(0, Column::new("NAMESPACE", object.namespace()));
        }
        let mut cells: Vec<_> = columns.into_iter().map(|column| (column.header.to_owned(), column.cell)).collect();
        for key in &self.label_columns {
            let header = key.rsplit('/').next().unwrap_or_default().to_uppercase();
            cells.push((header, object.label(key).unwrap_or_default().to_owned()));
        }
        if self.shows_labels {
            cells.push(("LABELS".to_owned(), columns::pairs(Object::of(object).labels())));
        }
        cells
    }
}
