//! GitHub events. The simulated repository stands for the one that the source names, and a push to it is GitHub's request.
//!
//! Upstream: `HandleRoute` and `parseValidateRequest` in `pkg/eventsources/sources/github/start.go`.

use sai_kinds::names;
use sai_kinds::views::GithubSource;
use sai_lang::json::merge_patch;
use serde_json::{Value, json};

use super::{Pass, data_of};
use crate::controllers::events::{EventsReason, korean};

/// The parts of a real push's payload that ours has only in part, or not at all.
const PARTIAL_FIELDS: &str = "body.repository body.sender body.pusher body.organization body.installation body.enterprise \
    body.compare body.base_ref body.head_commit body.commits headers";

/// The owner and the name of the first that it lists.
pub(in crate::controllers::events) fn repository(hook: &GithubSource) -> Option<(&str, &str)> {
    let listed = hook.repositories().first().map(|listed| (listed.owner(), listed.names().get(0).unwrap_or_default()));
    listed.or(Some((hook.owner(), hook.repository())).filter(|(owner, name)| !owner.is_empty() && !name.is_empty()))
}

/// If not, somebody has made the hook by hand, and its settings are unknown.
pub(in crate::controllers::events) fn registers_itself(hook: &GithubSource) -> bool {
    (hook.has_api_token() || hook.has_github_app()) && !hook.webhook().url().is_empty()
}

pub(in crate::controllers::events) fn may_be_in_a_real_push(path: &str) -> bool {
    PARTIAL_FIELDS.split(' ').any(|field| path.starts_with(field))
}

/// The source copies two headers into the body.
pub(super) fn data(hook: &GithubSource, headers: &Value, mut body: Value) -> String {
    for (field, header) in [("X-GitHub-Event", "X-Github-Event"), ("X-GitHub-Delivery", "X-Github-Delivery")] {
        body[field] = headers[header][0].as_str().unwrap_or_default().into();
    }
    data_of(&[("headers", &headers.to_string()), ("body", &body.to_string())], hook.metadata())
}

impl Pass<'_, '_> {
    pub(super) fn hear_push(&mut self, push: &Value) {
        for (name, hook) in self.listener.declared.clone().spec().github().iter() {
            let wants_pushes = hook.events().iter().any(|event| ["push", "*"].contains(&event));
            if registers_itself(hook) && !(hook.active() && wants_pushes) {
                self.ctx.announce(EventsReason::HookIgnoresPush { name: name.to_owned(), is_inactive: wants_pushes });
                continue;
            }
            self.ctx.assume_it_serves(korean::GITHUB_REACHES.to_owned());
            let mut body = push.clone();
            if let Some((owner, repository)) = repository(hook) {
                let (full_name, owner) = (format!("{owner}/{repository}"), json!({"login": owner, "name": owner}));
                merge_patch(
                    &mut body,
                    &json!({"repository": {"name": repository, "full_name": full_name, "owner": owner}}),
                );
            }
            let delivery = names::uid(names::hash64(0, push.to_string().as_bytes()));
            let headers = json!({"Content-Type": ["application/json"], "X-Github-Event": ["push"], "X-Github-Delivery": [delivery]});
            self.emit(name, &data(hook, &headers, body), true);
        }
    }
}
