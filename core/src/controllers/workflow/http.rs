//! `http` templates.

use sai_kinds::views::Template;
use sai_kinds::workflow::TemplateType;

use super::operation::{Call, Operation, Stop};

impl Operation<'_, '_> {
    pub fn run_http(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        self.run_stand_in(call, template, TemplateType::Http)
    }
}
