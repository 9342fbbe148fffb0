//! Each earlier format as the next. They play nothing and read no lesson, so they give the same in every release.

mod format_1;
mod format_2;

pub(super) use format_1::from_format_1;
pub(super) use format_2::from_format_2;
