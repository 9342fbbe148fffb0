//! The bounds on saved work, links and exports.

/// The size of a link's content once it is unpacked.
pub const LINK_BYTES: usize = 4 * 1024 * 1024;
/// The size of exported work, packed or unpacked.
pub const EXPORT_BYTES: usize = 32 * 1024 * 1024;
/// The steps, over all branches, that opening saved work or a link replays.
pub const REPLAYED_STEPS: usize = 250_000;
/// The branches of saved work or a link.
pub const REPLAYED_BRANCHES: usize = 2_500;
/// A learner's name. A longer one is cut, so that it fits a file name and the teacher's table.
pub const LEARNER_NAME_CHARS: usize = 40;
/// The learners in the teacher's table at one time, and the exports in one file.
pub const CLASS_LEARNERS: usize = 300;
/// The resets of one stage that can still be undone from the shelf. Nothing else leaves the shelf unasked.
pub const SHELVED_RESETS: usize = 10;
