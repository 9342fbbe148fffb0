//! The bounds on lessons and trials.

/// The stages of one lesson.
pub const LESSON_STAGES: usize = 12;
/// The items of one list or map in a lesson pack.
pub const LESSON_ITEMS: usize = 200;
/// The alternatives, the shortcuts, the trials and the cases of one stage, and the worlds of one trial or case, each.
pub const LESSON_RUNS: usize = 16;
/// One manifest of a lesson after its edits, one text once its `${…}` are filled, and what `publicImages` may add to one.
pub const LESSON_FILE_BYTES: usize = 64 * 1024;
/// The files that one lesson names, each counted at every use.
pub const LESSON_TAKEN_BYTES: usize = 8 * 1024 * 1024;
/// One wait, `settle` or `until` in a lesson.
pub const LESSON_WAIT_SECONDS: i64 = 3_600;
/// The steps of one set-up with a solution or a shortcut, or of one trial.
pub const LESSON_STEPS: usize = 20_000;
/// The manual pauses through which a trial promotes.
pub const TRIAL_PROMOTIONS: usize = 30;
/// The counted work of checking one lesson: steps, the objects that they go over and write, and conditions.
/// `sai check --show` prints what a lesson used.
pub const LESSON_CHECK_WORK: u64 = 35_000_000;
/// The parts of a key that `set` adds to a lesson's file.
pub const LESSON_KEY_DEPTH: usize = 16;
/// The minutes of one item of a route.
pub const ROUTE_ITEM_MINUTES: u64 = 480;
/// The folders within folders of a lesson pack.
pub const PACK_FOLDER_DEPTH: usize = 3;
/// One image of a lesson pack.
pub const PACK_IMAGE_BYTES: usize = 512 * 1024;
/// A built `sai.html`, into which a pack is put.
pub const BASE_PAGE_BYTES: usize = 16 * 1024 * 1024;
/// The steps of a run that is made into a lesson.
pub const RECORDED_STEPS: usize = 3_000;
