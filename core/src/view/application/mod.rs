//! An Argo CD Application: whether the cluster matches Git, and apart from that, whether it is well.

mod failure;

use std::rc::Rc;

use serde_json::Value;

pub(super) use self::failure::has_failed_sync;
pub use self::failure::{Failure, sync_outcome};
use super::footing::Footing;
use super::objects::all;
use super::parts::{Listing, Offer, Status, Tone, joined};
use crate::cluster::Cluster;
use crate::controllers::application::{reachable, resources, wanted_commit};
use crate::limits::{PICTURE_OBJECTS, PICTURE_TABLE_ROWS};
use crate::reason::application::SourceError;
use crate::world::git::Commit;
use sai_kinds::ObjectRef;
use sai_lang::json::{Json, plain};
use sai_lang::time::Time;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApplicationPicture {
    pub application: ObjectRef,
    /// The folder and the commit that it was last compared with.
    pub source: String,
    pub footing: Footing,
    pub sync: Question,
    pub health: Question,
    /// Each switch of `syncPolicy`, and whether it is on.
    pub policy: [(&'static str, bool); 3],
    /// The last sync, and commits that have not reached Argo CD.
    pub operation: String,
    pub failure: Option<Failure>,
    pub differences: Listing<Difference>,
    pub resources: Listing<Resource>,
    /// Newest first.
    pub history: Vec<PastSync>,
    pub offers: Vec<Offer>,
}

/// One of the two things that Argo CD reports, and what its answer means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub label: &'static str,
    pub status: Status,
    pub meaning: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub field: String,
    pub in_git: String,
    pub live: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub object: ObjectRef,
    pub sync: Status,
    pub health: Option<Status>,
    pub note: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastSync {
    pub time: Time,
    pub commit: String,
    pub subject: String,
    pub cause: &'static str,
}

/// What pushed Git says about a live object.
pub(super) struct Source<'a> {
    pub application: &'a Value,
    /// None when the object has been removed from Git. The error says why Git cannot be read.
    pub manifest: Result<Option<Value>, String>,
    pub commit: String,
    /// Whether Argo CD has read that commit yet.
    pub is_fetched: bool,
    /// Whether Argo CD finds nothing to change. It does not compare what was added by hand, or is to be ignored.
    pub is_in_sync: bool,
    /// Whether the Application holds still for a question of its own.
    pub is_held: bool,
}

/// Absent when no Application manages the object.
pub(super) fn source_of<'a>(cluster: &'a Cluster, object: &Value) -> Option<Source<'a>> {
    let target = ObjectRef::of(object);
    all(cluster, "Application").find_map(|application| {
        let head = pushed_head(cluster, application);
        let found = head.clone().and_then(|head| resources(application, &head, &cluster.store));
        let own = found.map(|found| found.into_iter().find(|resource| resource.object == target));
        let is_listed = application.items("status.resources").iter().any(|listed| listed_ref(listed) == target);
        (is_listed || matches!(own, Ok(Some(_)))).then(|| Source {
            application,
            commit: head.as_ref().map_or("", |head| head.short_id()).to_owned(),
            is_fetched: head.is_ok_and(|head| head.id == application.text("status.sync.revision")),
            is_held: asks(cluster, application),
            is_in_sync: matches!(&own, Ok(Some(resource)) if resource.is_synced()),
            manifest: own
                .map(|own| own.and_then(|resource| resource.manifest))
                .map_err(|error| failure::explain(&error)),
        })
    })
}

fn pushed_head(cluster: &Cluster, application: &Value) -> Result<Rc<Commit>, SourceError> {
    reachable(application, cluster).and_then(|()| wanted_commit(application, &cluster.git))
}

fn asks(cluster: &Cluster, application: &Value) -> bool {
    let application = ObjectRef::of(application);
    cluster.questions_of(&application).iter().any(|question| question.object == application)
}

fn listed_ref(listed: &Value) -> ObjectRef {
    ObjectRef::new(listed.kind(), listed.text("namespace"), listed.text("name"))
}

fn commit<'a>(cluster: &'a Cluster, id: &str) -> Option<&'a Rc<Commit>> {
    cluster.git.commits().rfind(|commit| commit.id == id)
}

pub fn applications(cluster: &Cluster) -> Listing<ApplicationPicture> {
    Listing::of(all(cluster, "Application").collect(), PICTURE_OBJECTS, |application| picture(cluster, application))
}

fn picture(cluster: &Cluster, application: &Value) -> ApplicationPicture {
    let compared = commit(cluster, application.text("status.sync.revision"));
    let automated = application.at("spec.syncPolicy.automated");
    let is_automated = automated.is_object() && automated.at("enabled") != false;
    let mut listed: Vec<_> = application.items("status.resources").iter().collect();
    listed.sort_by_key(|listed| listed.text("status") == "Synced");
    let history = application.items("status.history").iter().rev().take(PICTURE_TABLE_ROWS).filter_map(|entry| {
        let commit = commit(cluster, entry.text("revision"))?;
        Some(PastSync {
            time: entry.time("deployedAt")?,
            commit: commit.short_id().to_owned(),
            subject: commit.subject().to_owned(),
            cause: if entry.flag("initiatedBy.automated") { "자동" } else { "수동" },
        })
    });
    let failure = Failure::of(cluster, application).filter(|_| !asks(cluster, application));
    let footing = Footing::of(cluster, application);

    ApplicationPicture {
        application: ObjectRef::of(application),
        source: joined(&[
            application.text("spec.source.path"),
            &compared.map(|commit| format!("커밋 {}", commit.short_id())).unwrap_or_default(),
        ]),
        sync: sync(application.text("status.sync.status"), &footing),
        health: health(application, &footing),
        footing,
        policy: [
            ("자동 동기화", is_automated),
            ("자가 치유(selfHeal)", is_automated && automated.flag("selfHeal")),
            ("prune", is_automated && automated.flag("prune")),
        ],
        operation: operation(cluster, application),
        differences: differences(cluster, application, compared),
        resources: Listing::of(listed, PICTURE_TABLE_ROWS, |listed| Resource {
            object: listed_ref(listed),
            sync: Status::of_phase(listed.text("status")),
            health: listed.has("health.status").then(|| Status::of_phase(listed.text("health.status"))),
            note: if listed.flag("requiresPruning") {
                "Git에서 지워졌습니다. prune 대상입니다."
            } else {
                ""
            },
        }),
        history: history.collect(),
        offers: offers(cluster, application, failure.is_some()),
        failure,
    }
}

/// The fields that a sync would change.
fn differences(cluster: &Cluster, application: &Value, compared: Option<&Rc<Commit>>) -> Listing<Difference> {
    let resources = compared.and_then(|commit| resources(application, commit, &cluster.store).ok()).unwrap_or_default();
    let mut changes: Vec<_> = resources
        .iter()
        .flat_map(|resource| resource.differences.iter().map(|change| (&resource.object, change)))
        .collect();
    // `undo` brings the API server's defaults along. They would bury the value that Git really disagrees with.
    changes.sort_by_key(|(_, change)| change.to.is_null());
    let in_git = changes.iter().filter(|(_, change)| !change.to.is_null()).count();
    let most = if in_git > 0 { in_git.min(PICTURE_TABLE_ROWS) } else { PICTURE_TABLE_ROWS };
    let shown =
        |value: &Value| if value.is_null() { "없음".to_owned() } else { plain(value).chars().take(120).collect() };
    Listing::of(changes, most, |(object, change)| Difference {
        field: format!("{object} {}", change.path),
        in_git: shown(&change.to),
        live: shown(&change.from),
    })
}

fn sync(status: &str, footing: &Footing) -> Question {
    let meaning = match status {
        "Synced" => "Git에 적힌 내용이 클러스터에 반영되어 있습니다. 잘 돌고 있다는 뜻은 아닙니다.",
        "OutOfSync" => "Git에 적힌 내용과 클러스터가 다릅니다.",
        "" => "컨트롤러가 아직 Git과 비교하지 않았습니다.",
        _ => footing.sentence().unwrap_or("Git을 읽지 못해 비교할 수 없습니다."),
    };
    Question { label: "동기화(sync)", status: Status::of_phase(status), meaning }
}

fn health(application: &Value, footing: &Footing) -> Question {
    let status = application.text("status.health.status");
    let meaning = match status {
        _ if application.text("status.sync.status") == "Unknown" => {
            "Git과 비교하지 못하는 동안에는 새로 확인하지 않습니다."
        }
        "Unknown" => "status로 헬스를 판단할 수 없는 리소스가 있습니다.",
        "Healthy" => "리소스의 status가 모두 정상입니다.",
        "Progressing" => "아직 바뀌는 중인 리소스가 있습니다.",
        "Suspended" => "일시 정지한 리소스가 있습니다.",
        "Degraded" => "status가 나쁜 리소스가 있습니다. 이것만으로는 동기화하지 않습니다.",
        "Missing" => "Git에는 있는데 클러스터에 없는 리소스가 있습니다.",
        _ => "리소스의 status를 아직 읽지 못했습니다.",
    };
    Question {
        label: "헬스(health)",
        status: Status::of_phase(status),
        meaning: footing.sentence().filter(|_| status != "Degraded").unwrap_or(meaning),
    }
}

fn operation(cluster: &Cluster, application: &Value) -> String {
    let state = application.at("status.operationState");
    let cause = match state.int("operation.sync.autoHealAttemptsCount") {
        Some(count) if count > 0 => format!("자가 치유 {count}번째"),
        _ if state.flag("operation.initiatedBy.automated") => "자동".to_owned(),
        _ => "수동".to_owned(),
    };
    let last = match state.time("startedAt") {
        Some(start) => format!("마지막 동기화 {} ({cause}, {})", start.clock(), state.text("phase")),
        None => "아직 동기화한 적 없음".to_owned(),
    };
    let is_unread =
        pushed_head(cluster, application).is_ok_and(|head| head.id != application.text("status.sync.revision"));
    let unpushed = match cluster.git.unpushed() {
        0 => String::new(),
        count => format!("푸시하지 않은 커밋 {count}개"),
    };
    joined(&[&last, if is_unread { "아직 읽지 않은 커밋 있음" } else { "" }, &unpushed])
}

fn offers(cluster: &Cluster, application: &Value, has_failure: bool) -> Vec<Offer> {
    let name = application.name();
    let is_degraded = Tone::of_phase(application.text("status.health.status")) == Tone::Bad;
    let is_all_pushed = cluster.git.unpushed() == 0;
    let offers = [
        ("Git 다시 읽기", format!("argocd app get {name} --refresh"), true),
        ("동기화", format!("argocd app sync {name}"), true),
        ("차이 보기", format!("argocd app diff {name}"), application.text("status.sync.status") == "OutOfSync"),
        (
            "되돌리는 커밋",
            "git revert --no-edit HEAD".to_owned(),
            (is_degraded || has_failure) && is_all_pushed && cluster.git.commits().nth(1).is_some(),
        ),
        ("푸시", "git push".to_owned(), !is_all_pushed),
    ];
    offers
        .into_iter()
        .filter(|(.., makes_sense)| *makes_sense)
        .map(|(label, command, _)| Offer { label, command })
        .collect()
}
