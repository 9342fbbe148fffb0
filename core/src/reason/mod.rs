//! Why a controller did what it did, as data with its numbers. The Korean for each is in [`crate::korean`].

pub mod analysis;
pub mod application;
pub mod batch;
pub mod cluster;
pub mod experiment;
pub mod plugin;
pub mod rollout;
pub mod workflow;

use crate::korean::Korean;

macro_rules! reasons {
    ($($area:ident($reason:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Reason {
            $($area($reason),)*
        }

        $(impl From<$reason> for Reason {
            fn from(reason: $reason) -> Reason {
                Reason::$area(reason)
            }
        })*

        impl Korean for Reason {
            fn korean(&self) -> String {
                match self {
                    $(Reason::$area(reason) => reason.korean(),)*
                }
            }
        }
    };
}

reasons! {
    Application(application::ApplicationReason),
    Cluster(cluster::ClusterReason),
    Analysis(analysis::AnalysisReason),
    Experiment(experiment::ExperimentReason),
    Batch(batch::BatchReason),
    Workflow(workflow::WorkflowReason),
    Plugin(plugin::PluginReason),
    Rollout(rollout::RolloutReason),
}
