//! One folder for each kind or small family: its `KindSpec`, its `fields.txt` and its `help.txt`.

pub mod analysis;
pub mod app_project;
pub mod application;
pub mod application_set;
pub mod autoscaler;
pub mod claim;
pub mod config;
pub mod cron_job;
pub mod cron_workflow;
pub mod daemon_set;
pub mod deployment;
pub mod events;
pub mod experiment;
pub mod http_route;
pub mod ingress;
pub mod istio;
pub mod job;
pub mod namespace;
pub mod object;
pub mod pod;
pub mod policy;
pub mod replica_set;
pub mod rollout;
pub mod service;
pub mod stateful_set;
pub mod stored;
pub mod workflow;

/// The kinds with a home of their own. [`stored`] has the others.
pub(crate) static ALL: &[&crate::KindSpec] = &[
    &pod::POD,
    &replica_set::REPLICA_SET,
    &deployment::DEPLOYMENT,
    &stateful_set::STATEFUL_SET,
    &stateful_set::CONTROLLER_REVISION,
    &daemon_set::DAEMON_SET,
    &autoscaler::HORIZONTAL_POD_AUTOSCALER,
    &job::JOB,
    &cron_job::CRON_JOB,
    &service::SERVICE,
    &ingress::INGRESS,
    &config::CONFIG_MAP,
    &config::SECRET,
    &namespace::NAMESPACE,
    &namespace::SERVICE_ACCOUNT,
    &claim::PERSISTENT_VOLUME_CLAIM,
    &policy::PRIORITY_CLASS,
    &policy::LIMIT_RANGE,
    &policy::RESOURCE_QUOTA,
    &policy::DISRUPTION_BUDGET,
    &policy::NETWORK_POLICY,
    &istio::VIRTUAL_SERVICE,
    &istio::DESTINATION_RULE,
    &http_route::HTTP_ROUTE,
    &rollout::ROLLOUT,
    &analysis::ANALYSIS_RUN,
    &analysis::ANALYSIS_TEMPLATE,
    &analysis::CLUSTER_ANALYSIS_TEMPLATE,
    &experiment::EXPERIMENT,
    &workflow::WORKFLOW,
    &workflow::WORKFLOW_TEMPLATE,
    &workflow::CLUSTER_WORKFLOW_TEMPLATE,
    &cron_workflow::CRON_WORKFLOW,
    &application::APPLICATION,
    &application_set::APPLICATION_SET,
    &app_project::APP_PROJECT,
    &events::EVENT_BUS,
    &events::EVENT_SOURCE,
    &events::SENSOR,
];
