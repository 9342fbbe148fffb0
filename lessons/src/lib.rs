pub mod link;
pub mod progress;
pub mod saved;
