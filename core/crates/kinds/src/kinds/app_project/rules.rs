//! What a project permits: the methods of `AppProject` in Argo CD's `app_project_types.go`.

use crate::application::glob;
use crate::views::{AppProject, KindRule, Object};

/// A cluster, by both of its names. One that Argo CD only knows the address of has no name.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub server: &'a str,
    pub name: &'a str,
}

/// A pattern that starts with `!` matches what the rest of it does not.
fn matches(pattern: &str, text: &str) -> bool {
    pattern.strip_prefix('!').map_or_else(|| glob::matches(pattern, text), |denied| !glob::matches(denied, text))
}

fn denies(pattern: &str) -> bool {
    pattern.starts_with('!')
}

/// Spellings of one repository differ in case, in `.git`, and in the two ways to write an SSH address.
pub fn normalized_url(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let url = url.strip_suffix(".git").unwrap_or(&url);
    match url.strip_prefix("ssh://") {
        Some(rest) => rest.to_owned(),
        None if url.contains('@') && !url.contains("://") => url.replacen(':', "/", 1),
        None => url.to_owned(),
    }
}

impl AppProject {
    /// Some pattern must let it in, and no `!` pattern keep it out. Here `*` stops at a slash, unless it stands alone.
    pub fn permits_repository(&self, url: &str) -> bool {
        let mut is_permitted = false;
        for pattern in self.spec().source_repos() {
            let bare = pattern.strip_prefix('!').unwrap_or(pattern);
            let is_named = pattern == "*" || glob::matches_path(&normalized_url(bare), &normalized_url(url));
            if denies(pattern) && is_named {
                return false;
            }
            is_permitted |= denies(pattern) || is_named;
        }
        is_permitted
    }

    pub fn permits_destination(&self, site: Site, namespace: &str) -> bool {
        let mut is_permitted = false;
        for rule in self.spec().destinations() {
            let by_name = !site.name.is_empty() && matches(rule.name(), site.name);
            let by_server = !site.server.is_empty() && matches(rule.server(), site.server);
            let by_namespace = matches(rule.namespace(), namespace);
            let is_ruled_out = !by_name && denies(rule.name())
                || !by_server && denies(rule.server()) && by_namespace
                || !by_namespace && denies(rule.namespace()) && by_server;
            if (by_name || by_server) && by_namespace {
                is_permitted = true;
            } else if is_ruled_out {
                return false;
            }
        }
        is_permitted
    }

    /// Kinds inside a namespace are permitted unless the project says otherwise, and the cluster's own only if it says so.
    pub fn permits_kind(&self, object: &Object, is_namespaced: bool) -> bool {
        let names = |rule: &KindRule| {
            glob::matches(rule.group(), object.group())
                && glob::matches(rule.kind(), object.kind())
                && (rule.name().is_empty() || glob::matches(rule.name(), object.name()))
        };
        let spec = self.spec();
        if is_namespaced {
            let allowed = spec.namespace_resource_whitelist();
            (!allowed.exists() || allowed.iter().any(names)) && !spec.namespace_resource_blacklist().iter().any(names)
        } else {
            spec.cluster_resource_whitelist().iter().any(names) && !spec.cluster_resource_blacklist().iter().any(names)
        }
    }

    /// Argo CD neither sees nor deletes a live object that fails this.
    pub fn permits_live(&self, object: &Object, site: Site) -> bool {
        let namespace = object.namespace();
        self.permits_kind(object, !namespace.is_empty())
            && (namespace.is_empty() || self.permits_destination(site, namespace))
    }
}
