//! Why a controller did what it did, as data with its numbers. The Korean for each is in [`crate::korean`].

pub mod analysis;
pub mod application;
pub mod batch;
pub mod cluster;
pub mod experiment;
pub mod plugin;
pub mod rollout;
pub mod workflow;

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use sai_lang::korean::Korean;

/// A value of any type that has a Korean sentence, so that no list of such types has to be kept.
#[derive(Clone)]
pub struct Reason(Rc<dyn Rule>);

pub trait Rule: Any + Korean {}

impl<T: Any + Korean> Rule for T {}

impl Reason {
    pub(crate) fn new(rule: impl Rule) -> Reason {
        Reason(Rc::new(rule))
    }

    /// The reason, if it is one of this type.
    pub fn of<T: Rule>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl fmt::Debug for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.korean())
    }
}

/// Two reasons are the same if they say the same.
impl PartialEq for Reason {
    fn eq(&self, other: &Reason) -> bool {
        self.korean() == other.korean()
    }
}

impl Korean for Reason {
    fn korean(&self) -> String {
        self.0.korean()
    }
}
