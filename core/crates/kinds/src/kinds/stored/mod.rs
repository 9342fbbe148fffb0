//! The kinds that the cluster checks against their schema and keeps, and that nothing here acts on.

mod rbac;

use crate::admission::NameRule;
use crate::health::{self, HealthCheck};
use crate::{Definition, KindSpec, Scope, StatusField, columns, no};

const RBAC: &str = "rbac.authorization.k8s.io";

pub(crate) static ALL: &[KindSpec] = &[
    built_in("", "Endpoints", "endpoints", &["ep"]),
    built_in("", "ReplicationController", "replicationcontrollers", &["rc"]),
    built_in("", "PodTemplate", "podtemplates", &[]),
    cluster_wide(built_in("", "PersistentVolume", "persistentvolumes", &["pv"])),
    cluster_wide(built_in("", "Node", "nodes", &["no"])),
    cluster_wide(built_in("networking.k8s.io", "IngressClass", "ingressclasses", &[])),
    role("Role", "roles"),
    binding("RoleBinding", "rolebindings"),
    cluster_wide(role("ClusterRole", "clusterroles")),
    cluster_wide(binding("ClusterRoleBinding", "clusterrolebindings")),
    cluster_wide(built_in("storage.k8s.io", "StorageClass", "storageclasses", &["sc"])),
    cluster_wide(KindSpec {
        health: HealthCheck::Reads(health::accepted),
        ..built_in("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions", &["crd", "crds"])
    }),
    KindSpec {
        versions: &["v1", "v1beta1"],
        definition: Definition::Crd,
        health: HealthCheck::Unknown,
        ..built_in("gateway.networking.k8s.io", "Gateway", "gateways", &["gtw"])
    },
    argo("WorkflowEventBinding", "workfloweventbindings", &["wfeb"]),
    argo("WorkflowTaskResult", "workflowtaskresults", &[]),
    argo("WorkflowTaskSet", "workflowtasksets", &["wfts"]),
];

/// Stands for every kind of another API group, whose CRD is taken to be installed.
pub(crate) static FOREIGN: KindSpec =
    KindSpec { definition: Definition::Crd, health: HealthCheck::Unknown, ..built_in("", "Unknown", "", &[]) };

type Names = &'static [&'static str];

const fn built_in(group: &'static str, name: &'static str, plural: &'static str, short_names: Names) -> KindSpec {
    KindSpec {
        name,
        group,
        versions: &["v1"],
        plural,
        short_names,
        scope: Scope::Namespace,
        definition: Definition::BuiltIn,
        name_rule: NameRule::Subdomain,
        status: StatusField::Subresource,
        has_generation: true,
        has_scale: false,
        defaults: no::defaults,
        on_create: no::creation_rules,
        check: no::checks,
        check_update: no::immutable_fields,
        columns: columns::age_only,
        health: HealthCheck::None,
    }
}

const fn role(name: &'static str, plural: &'static str) -> KindSpec {
    KindSpec {
        name_rule: NameRule::PathSegment,
        has_generation: false,
        check: rbac::check_role,
        ..built_in(RBAC, name, plural, &[])
    }
}

const fn binding(name: &'static str, plural: &'static str) -> KindSpec {
    KindSpec {
        defaults: rbac::binding_defaults,
        check: rbac::check_binding,
        check_update: rbac::check_binding_update,
        ..role(name, plural)
    }
}

const fn argo(name: &'static str, plural: &'static str, short_names: Names) -> KindSpec {
    KindSpec {
        versions: &["v1alpha1"],
        definition: Definition::Crd,
        ..built_in("argoproj.io", name, plural, short_names)
    }
}

const fn cluster_wide(kind: KindSpec) -> KindSpec {
    KindSpec { scope: Scope::Cluster, ..kind }
}
