//! What the editor, terminal, timeline, inspector and world panel show, as plain functions over a run.

pub mod completion;
pub mod folder;
pub mod history;
pub mod listing;
pub mod manifest;
pub mod metric_form;
pub mod query;
pub mod rendering;
pub mod role;
pub mod rows;
pub mod script;
#[cfg(test)]
mod tests;
