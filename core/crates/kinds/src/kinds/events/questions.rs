//! What can be read off an EventSource or a Sensor.

use serde_json::Value;

use crate::ObjectRef;
use crate::views::{EventBus, EventSource, Object, Sensor};

pub const DEPLOYED: &str = "Deployed";

/// Each type's key in an EventSource's spec.
const SOURCE_TYPES: &str = "amqp azureEventsHub azureQueueStorage azureServiceBus bitbucket bitbucketserver calendar \
    emitter file generic gerrit github gitlab hdfs kafka minio mns mqtt nats nsq pubSub pulsar redis redisStream resource \
    sftp slack sns sqs storageGrid stripe webhook";
const SIMULATED_TYPES: [&str; 4] = ["calendar", "github", "resource", "webhook"];
/// The types that one elected pod serves. All pods serve the others.
const ELECTED_TYPES: &str = "amqp azureEventsHub azureServiceBus calendar emitter file generic hdfs kafka minio mqtt nats \
    nsq pubSub pulsar redis redisStream resource sftp";

/// One named event of an EventSource.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredEvent<'a> {
    /// As the spec spells it.
    pub source_type: &'static str,
    pub name: &'a str,
    pub settings: &'a Value,
}

impl DeclaredEvent<'_> {
    /// If not, its events come only from the learner.
    pub fn is_simulated(&self) -> bool {
        SIMULATED_TYPES.contains(&self.source_type)
    }

    pub fn needs_leader(&self) -> bool {
        ELECTED_TYPES.split(' ').any(|listed| listed == self.source_type)
    }

    /// The `type` in its events' context.
    pub fn context_type(&self) -> &'static str {
        match self.source_type {
            "pubSub" => "pubsub",
            "storageGrid" => "storagegrid",
            other => other,
        }
    }
}

impl EventSource {
    pub fn events(&self) -> impl Iterator<Item = DeclaredEvent<'_>> {
        SOURCE_TYPES.split(' ').flat_map(|source_type| {
            let named = self.spec().json()[source_type].as_object().into_iter().flatten();
            named.map(move |(name, settings)| DeclaredEvent { source_type, name, settings })
        })
    }

    pub fn event(&self, name: &str) -> Option<DeclaredEvent<'_>> {
        self.events().find(|event| event.name == name)
    }
}

/// The bus that an EventSource or a Sensor is on. Both name it in the same field.
pub fn bus_of(object: &Object) -> ObjectRef {
    let name = Sensor::of(object.json()).spec().event_bus_name();
    EventBus::address(object.namespace(), if name.is_empty() { "default" } else { name })
}
