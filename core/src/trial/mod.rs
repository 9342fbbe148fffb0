//! Plays one declaration in many worlds. It knows no lesson, and says how each release ended, not whether that is good.
//!
//! [`Declarations`] are what is on trial. A [`Trial`] deploys them on an empty cluster and releases a new version, a
//! [`Variation`] changes what they must not depend on, and a [`Spread`] draws variations from a seed.

mod declarations;
mod doubt;
mod driver;
mod ending;
mod korean;
pub mod subject;
mod tryout;
mod variation;

use serde_json::Value;

pub use declarations::Declarations;
pub(crate) use declarations::move_to;
pub use doubt::Doubt;
pub use driver::{Driver, Interruption};
pub use ending::{Abort, Ending};
pub use tryout::Tryout;
pub use variation::{Dial, Spread, Tags, Variation};

use crate::action::Action;
use crate::limits::TRIAL_PROMOTIONS;
use crate::scenario::Scenario;
use crate::store::Files;
use crate::timeline::Timeline;
use crate::world::World;
use crate::world::workload::Workload;
use declarations::Overrides;
use sai_lang::json::object;

/// The old version serves this long before a release, so that a query's window is full.
const SOAK_SECONDS: i64 = 120;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    pub world: World,
    /// The image that the workload starts on, in place of the declared one.
    pub base: Option<String>,
    /// The image that is then released.
    pub release: Option<String>,
    /// An analysis argument whose `value` people set to the tag at each release.
    pub tag_argument: Option<String>,
    /// In place of the declared number.
    pub replicas: Option<i64>,
    /// More seconds to pass before the release.
    pub delay: i64,
    /// The traffic until the release, where that differs from the world's.
    pub earlier_requests_per_second: Option<f64>,
}

impl Trial {
    /// The empty cluster to play on. `files` are there to be read: what is applied is written beside them.
    pub fn empty_cluster(&self, files: Files) -> Result<Timeline, String> {
        let world = self.world.patched(&traffic(self.earlier_requests_per_second))?;
        Ok(Timeline::new(&Scenario { world, files, ..Scenario::default() }))
    }

    /// Brings the cluster to the moment before the release.
    pub fn deploy(&self, declarations: &Declarations, driver: &mut Driver) -> Result<(), Interruption> {
        apply(driver, "trial", declarations.manifests(&self.overrides(self.base.as_deref())))?;
        driver.settle()?;
        driver.wait(self.delay + if self.release.is_some() { SOAK_SECONDS } else { 0 })
    }

    /// Releases the new version, if there is one, and promotes through manual pauses without looking: a pause is no
    /// substitute for an analysis.
    pub fn release(&self, declarations: &Declarations, driver: &mut Driver) -> Result<(), Interruption> {
        let Some(image) = &self.release else { return Ok(()) };
        if self.earlier_requests_per_second.is_some() {
            driver.act(Action::World(traffic(Some(self.world.requests_per_second()))))?;
        }
        apply(driver, "trial-release", declarations.manifests(&self.overrides(Some(image))))?;
        for _ in 0..TRIAL_PROMOTIONS {
            driver.settle()?;
            let Some(workload @ Workload::Rollout(rollout)) = subject::workload(driver.timeline.cluster()) else {
                break;
            };
            let is_paused = !rollout.status().pause_conditions().is_empty();
            if !is_paused || subject::is_inconclusive(workload) || Doubt::of(driver.timeline.simulator()).is_some() {
                break;
            }
            let promote = format!("kubectl argo rollouts promote {} -n {}", rollout.name(), rollout.namespace());
            driver.act(Action::Run(promote))?;
        }
        Ok(())
    }

    fn overrides<'a>(&'a self, image: Option<&'a str>) -> Overrides<'a> {
        Overrides { image, tag_argument: self.tag_argument.as_deref(), replicas: self.replicas }
    }
}

/// A patch for the world, or null.
fn traffic(requests_per_second: Option<f64>) -> Value {
    requests_per_second.map_or(Value::Null, |rate| object([("requestsPerSecond", rate.into())]))
}

/// Applies manifests from a new file, whose name begins with `stem`.
fn apply(driver: &mut Driver, stem: &str, text: String) -> Result<(), Interruption> {
    if text.is_empty() {
        return Ok(());
    }
    let mut file = format!("{stem}.yaml");
    while driver.timeline.cluster().files.contains_key(&file) {
        file.insert(0, '_');
    }
    let command = format!("kubectl apply -f {file}");
    driver.act(Action::Write { file, text })?;
    driver.act(Action::Run(command))
}
