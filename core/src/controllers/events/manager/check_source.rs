//! What the controller refuses in an EventSource. The settings of the types that are not simulated go unchecked.
//!
//! Upstream: `ValidateEventSource` in `pkg/reconciler/eventsource/validate.go`; `validate.go` of each source.

use std::collections::BTreeSet;

use sai_kinds::events::DeclaredEvent;
use sai_kinds::views::{CalendarSource, EventSource, GithubSource, ResourceSource, WebhookSource};

use super::check_sensor::first_broken;
use crate::controllers::events::source::{calendar, github};

/// The status hides most causes, which only the controller's log has.
pub(super) struct Objection {
    pub in_status: String,
    pub logged: String,
}

pub(super) fn check(source: &EventSource) -> Result<(), Objection> {
    let mut names = BTreeSet::new();
    for event in source.events() {
        if !names.insert(event.name) {
            let in_status = format!("more than one {:?} found", event.name);
            return Err(Objection { logged: format!("{in_status} in the spec"), in_status });
        }
        let in_status = format!("Invalid spec: {} - {}", source.name(), event.name);
        check_event(event).map_err(|logged| Objection { in_status, logged })?;
    }
    if source.events().any(|event| event.needs_leader()) && source.events().any(|event| !event.needs_leader()) {
        return Err(Objection {
            in_status: "Some types of event sources can not be put in one spec".into(),
            logged: "event sources with rolling update and recreate update strategy can not be put together".into(),
        });
    }
    Ok(())
}

fn check_event(event: DeclaredEvent) -> Result<(), String> {
    match event.source_type {
        "webhook" => check_route(WebhookSource::of(event.settings)),
        "calendar" => calendar::rule(CalendarSource::of(event.settings)).map(drop),
        "resource" => {
            let watched = ResourceSource::of(event.settings);
            let mut selectors = watched.filter().labels().iter().chain(watched.filter().fields());
            first_broken(&[
                (watched.version().is_empty(), "version must be specified"),
                (watched.resource().is_empty(), "resource must be specified"),
                (!watched.has_event_types(), "event types must be specified"),
                (selectors.any(|selector| selector.key().is_empty()), "key can't be empty for selector"),
            ])
        }
        "github" => check_github(GithubSource::of(event.settings)),
        _ => Ok(()),
    }
}

fn check_route(route: &WebhookSource) -> Result<(), String> {
    let port = route.port();
    let not_a_number =
        format!("failed to parse server port {port}. err: strconv.Atoi: parsing {port:?}: invalid syntax");
    first_broken(&[
        (route.endpoint().is_empty(), "endpoint can't be empty"),
        (port.is_empty(), "port can't be empty"),
        (port.parse::<i64>().is_err(), &not_a_number),
    ])
}

fn check_github(hook: &GithubSource) -> Result<(), String> {
    let has_repository = github::repository(hook).is_some();
    let (base, upload) = (hook.github_base_url(), hook.github_upload_url());
    first_broken(&[
        (!has_repository && !hook.has_organizations(), "either repositories or organizations is required"),
        (has_repository && hook.has_organizations(), "only one of repositories and organizations is allowed"),
        (
            github::registers_itself(hook) && hook.events().is_empty(),
            "events must be defined to create a github webhook",
        ),
        (!["", "json", "form"].contains(&hook.content_type()), r#"content type must be "json" or "form""#),
        (base.is_empty() && !upload.is_empty(), "githubBaseURL is required when githubUploadURL is set"),
        (upload.is_empty() && !base.is_empty(), "githubUploadURL is required when githubBaseURL is set"),
    ])?;
    check_route(WebhookSource::of(hook.webhook().json()))
}
