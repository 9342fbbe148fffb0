//! The JSON that the AWS Load Balancer Controller reads from an Ingress's annotations.
//!
//! Upstream: `ALBAction`, `ALBCondition` in `utils/ingress/ingress.go`.

use serde_json::{Value, json};

/// Notes, for each Rollout, the annotations that it has written.
pub const MANAGED_ANNOTATIONS: &str = "rollouts.argoproj.io/managed-alb-annotations";
/// The port name of an Ingress backend that stands for an action and not for a Service.
pub const USE_ANNOTATION: &str = "use-annotation";

/// An `actions.NAME` annotation that forwards to Services.
#[derive(Clone, Debug, PartialEq)]
pub struct Forward {
    pub targets: Vec<Target>,
    /// How long a client stays with the target that it first got.
    pub sticky_seconds: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub service: String,
    pub port: String,
    pub weight: i64,
}

/// One entry of a `conditions.NAME` annotation. The header must have one of the values.
#[derive(Clone, Debug, PartialEq)]
pub struct HeaderCondition {
    pub header: String,
    pub values: Vec<String>,
}

/// Go matches JSON keys whatever their capitals, and manifests use both spellings.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut entries = object.as_object().into_iter().flatten();
    entries.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, value)| value)
}

fn text(object: &Value, name: &str) -> String {
    sai_lang::json::plain(field(object, name))
}

impl Forward {
    pub fn parse(annotation: &str) -> Option<Forward> {
        let action: Value = serde_json::from_str(annotation).ok()?;
        let config = field(&action, "ForwardConfig");
        let target = |group: &Value| Target {
            service: text(group, "ServiceName"),
            port: text(group, "ServicePort"),
            weight: field(group, "Weight").as_i64().unwrap_or(1),
        };
        let stickiness = field(config, "TargetGroupStickinessConfig");
        Some(Forward {
            targets: field(config, "TargetGroups").as_array()?.iter().map(target).collect(),
            sticky_seconds: field(stickiness, "DurationSeconds")
                .as_i64()
                .filter(|_| field(stickiness, "Enabled") == true),
        })
    }

    /// With the keys in the order of Go's fields.
    pub fn annotation(&self) -> String {
        let groups = self.targets.iter().map(|Target { service, port, weight }| {
            format!(r#"{{"ServiceName":{},"ServicePort":{},"Weight":{weight}}}"#, json!(service), json!(port))
        });
        let stickiness = self.sticky_seconds.map_or(String::new(), |seconds| {
            format!(r#","TargetGroupStickinessConfig":{{"Enabled":true,"DurationSeconds":{seconds}}}"#)
        });
        let groups = Vec::from_iter(groups).join(",");
        format!(r#"{{"Type":"forward","ForwardConfig":{{"TargetGroups":[{groups}]{stickiness}}}}}"#)
    }
}

impl HeaderCondition {
    /// Conditions on anything but a header are left out.
    pub fn parse_all(annotation: &str) -> Vec<HeaderCondition> {
        let conditions: Vec<Value> = serde_json::from_str(annotation).unwrap_or_default();
        let read = |condition: &Value| {
            let config = field(condition, "httpHeaderConfig");
            let values = field(config, "values").as_array()?.iter().map(sai_lang::json::plain).collect();
            Some(HeaderCondition { header: text(config, "httpHeaderName"), values })
        };
        conditions.iter().filter_map(read).collect()
    }

    pub fn annotation(conditions: &[HeaderCondition]) -> String {
        let write = |HeaderCondition { header, values }: &HeaderCondition| json!({"field": "http-header", "httpHeaderConfig": {"httpHeaderName": header, "values": values}});
        Value::from_iter(conditions.iter().map(write)).to_string()
    }
}
