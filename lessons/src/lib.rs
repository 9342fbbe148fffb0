//! Sai's course, and all that turns a pack of lessons into something to play: the loader, the grader and the checks.
//!
//! A [`Pack`] gives a [`Lesson`], whose [`Stage`]s are each played on a timeline and judged by a [`Grader`].

pub mod author;
mod check;
pub mod cues;
pub mod drills;
mod grade;
mod guess;
mod lesson;
pub mod link;
mod mistake;
mod pack;
mod play;
pub mod progress;
pub mod prose;
pub mod rehearsal;
pub mod saved;
mod solution;
mod source;
pub mod teacher;
mod unicode;

pub use check::{CheckProgress, Checked, Checking};
pub use grade::{DeadEnd, Grader, ListedTrial, Pause, Place, Proof, Reading, Report, Standing, Verdict};
pub use guess::{Guess, shuffled};
pub use lesson::{
    Choice, Dial, FaultyLine, Form, Gauge, Happening, Lesson, Myth, Notch, Prediction, Quantity, RealCluster, Stage,
};
pub use mistake::Mistake;
pub use pack::{Chapter, Competency, Entry, INDEX_FILE, Pack, Page, Term, class_file, image, itinerary};
pub use play::Setup;
pub use solution::{DiffLine, Part, Solution};
