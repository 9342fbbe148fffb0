//! Which generated Applications may be written: `validateGeneratedApplications`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::application::NAMESPACE;
use sai_kinds::views::{AppProject, Application, ApplicationSet, Destination};

use super::reason::{Failure, Flaw, SetReason};
use super::unknowns;
use crate::cluster::{Cluster, Context};
use crate::controllers::application::spec;
use crate::reason::application::SpecFlaw;

/// The valid ones by name, and the failures by name. One whose cluster is being asked about is in neither.
pub(super) fn sorted<'a>(
    ctx: &mut Context,
    set: &ApplicationSet,
    apps: &'a [Application],
) -> (BTreeMap<&'a str, &'a Application>, BTreeMap<&'a str, Failure>) {
    let (mut seen, mut valid, mut failures) = (BTreeSet::new(), BTreeMap::new(), BTreeMap::new());
    for app in apps {
        let (name, project, destination) = (app.name(), app.spec().project(), app.spec().destination());
        let failure = if !seen.insert(name) {
            // Neither of the two is written.
            valid.remove(name);
            Flaw::SameName
                .worded(format!("ApplicationSet {} contains applications with duplicate name: {name}", set.name()))
        } else if ctx.store().get(&AppProject::address(NAMESPACE, project)).is_none() {
            Flaw::NoProject { name: project.to_owned() }
                .worded(format!("application references project {project} which does not exist"))
        } else if let Some(flaw) = destination_flaw(ctx.cluster, destination) {
            unknowns::rest_on_cluster(ctx, destination);
            let message = format!("application destination spec is invalid: {flaw}");
            Flaw::Destination(flaw).worded(message)
        } else {
            valid.extend(unknowns::ask_about_cluster(ctx, destination).then_some((name, app)));
            continue;
        };
        failures.insert(name, failure);
    }
    (valid, failures)
}

fn is_unfilled(text: &str) -> bool {
    text.contains("{{") || text.contains("<no value>")
}

/// No cluster is called by a tag that was not filled, so that needs no question.
fn destination_flaw(cluster: &Cluster, destination: &Destination) -> Option<SpecFlaw> {
    spec::destination_flaw(cluster, destination).or_else(|| match (destination.server(), destination.name()) {
        (server, _) if is_unfilled(server) => Some(SpecFlaw::UnknownServer(server.to_owned())),
        (_, name) if is_unfilled(name) => Some(SpecFlaw::UnknownName(name.to_owned())),
        _ => None,
    })
}

/// The controller does not mind a tag that stays, but the learner will want to know of it.
pub(super) fn unfilled(set: &ApplicationSet, apps: &[Application]) -> Option<SetReason> {
    let mut texts = apps.iter().flat_map(|app| {
        let (spec, destination) = (app.spec(), app.spec().destination());
        let of_sources = spec.all_sources().iter().flat_map(|source| [source.path(), source.target_revision()]);
        [app.name(), spec.project(), destination.server(), destination.name(), destination.namespace()]
            .into_iter()
            .chain(of_sources)
    });
    let text = texts.find(|text| is_unfilled(text))?.to_owned();
    Some(SetReason::Unfilled { text, is_go_template: set.spec().go_template() })
}
