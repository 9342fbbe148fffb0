//! All that the API server, kubectl and Argo CD need to know about one kind.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule, Objects};
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::schema::Schema;

/// It has no default, so a new kind cannot forget a question.
#[derive(Debug)]
pub struct KindSpec {
    pub name: &'static str,
    /// Empty for the core group.
    pub group: &'static str,
    /// The one that is stored comes first.
    pub versions: &'static [&'static str],
    pub plural: &'static str,
    pub short_names: &'static [&'static str],
    pub scope: Scope,
    pub definition: Definition,
    pub name_rule: NameRule,
    pub status: StatusField,
    /// Whether the API server counts `metadata.generation`.
    pub has_generation: bool,
    /// Whether `kubectl scale` and an autoscaler can set its `spec.replicas`.
    pub has_scale: bool,
    /// Fills in what the writer left out. It is given the live object on an update.
    pub defaults: fn(&mut Value, Option<&Value>),
    /// What depends on the rest of the cluster and happens only to a new object: addresses, admission plugins.
    pub on_create: fn(&mut Value, &dyn Objects, &mut Faults),
    /// What the API server checks beyond names and types.
    pub check: fn(Field, &mut Faults),
    /// What an update may not change. It is given the live object first.
    pub check_update: fn(&Value, Field, &mut Faults),
    /// The columns of `kubectl get` after NAME, at a time.
    pub columns: fn(&Value, Time) -> Vec<Column>,
    pub health: HealthCheck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Namespace,
    Cluster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// Decoded into a Go type. Its lists merge by key, and `kubectl get all` may list it.
    BuiltIn,
    Crd,
    /// A CRD with CEL rules, which the API server skips, and says so, after a structural fault.
    CrdWithRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusField {
    /// Written apart from the rest, if the kind has one at all. A change of it is no new generation.
    Subresource,
    /// Written like any other field.
    Plain,
}

impl KindSpec {
    pub fn api_version(&self) -> String {
        let version = self.versions.first().copied().unwrap_or_default();
        if self.group.is_empty() { version.to_owned() } else { format!("{}/{version}", self.group) }
    }

    pub fn is_namespaced(&self) -> bool {
        self.scope == Scope::Namespace
    }

    pub fn is_built_in(&self) -> bool {
        self.definition == Definition::BuiltIn
    }

    /// A kind that no table has takes any field.
    pub fn schema(&self) -> &'static Schema {
        Schema::find(self.name).unwrap_or_else(|| Schema::named("Unknown"))
    }

    /// A version whose fields differ has a type of its own, which `defaults` converts from.
    pub fn schema_of(&self, version: &str) -> &'static Schema {
        let is_older = self.versions.first() != Some(&version);
        is_older.then(|| Schema::find(&format!("{version}.{}", self.name))).flatten().unwrap_or_else(|| self.schema())
    }
}

/// For a [`KindSpec`] to say that a kind needs none of something.
pub mod no {
    use super::*;

    pub fn defaults(_: &mut Value, _: Option<&Value>) {}

    pub fn creation_rules(_: &mut Value, _: &dyn Objects, _: &mut Faults) {}

    pub fn checks(_: Field, _: &mut Faults) {}

    pub fn immutable_fields(_: &Value, _: Field, _: &mut Faults) {}
}
