//! An Argo CD Application: whether the cluster matches Git, and apart from that, whether it is well.

mod failure;
mod git;
mod lanes;
mod tree;

use sai_kinds::ObjectRef;
use sai_kinds::app_project::Trigger;
use sai_kinds::application::{SyncStatus, manager_of};
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{Application, ApplicationSet};
use sai_lang::json::plain;
use sai_lang::time::Time;
use serde_json::Value;

pub(super) use self::failure::has_failed_sync;
pub use self::failure::{Failure, sync_outcome};
pub(super) use self::git::{Source, source_of};
pub use self::lanes::{Lane, LaneTask, Lanes};
pub use self::tree::Row;
use super::footing::Footing;
use super::objects::all;
use super::parts::{Listing, Offer, Status, joined};
use crate::cluster::Cluster;
use crate::controllers::application::revision;
use crate::controllers::application::{Comparison, spec};
use crate::controllers::application_set::{stand_in, why_empty};
use crate::korean::Korean;
use crate::korean::application::{closure, stands_in};
use crate::limits::{PICTURE_OBJECTS, PICTURE_TABLE_ROWS};
use crate::world::git::REMOTE_URL;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApplicationPicture {
    pub application: ObjectRef,
    /// The folder, the tool, and the commit that it was last compared with.
    pub source: String,
    /// That the work tree stands in for its repository, that a sync window is closed, that it is being deleted.
    pub remarks: Vec<String>,
    pub footing: Footing,
    pub sync: Question,
    pub health: Question,
    /// Each switch of `syncPolicy`, and whether it is on.
    pub policy: [(&'static str, bool); 3],
    /// The last sync, and commits that have not reached Argo CD.
    pub operation: String,
    pub failure: Option<Failure>,
    pub lanes: Option<Lanes>,
    pub differences: Listing<Difference>,
    pub resources: Listing<Row>,
    /// Newest first.
    pub history: Vec<PastSync>,
    pub offers: Vec<Offer>,
}

/// An ApplicationSet, and all that has come of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetPicture {
    pub set: ObjectRef,
    pub footing: Footing,
    pub health: Option<Status>,
    /// What its controller says, unless all is well.
    pub message: String,
    /// Why it has made nothing, and that the work tree stands in for its repository.
    pub remarks: Vec<String>,
    pub rows: Listing<Row>,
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
pub struct PastSync {
    pub time: Time,
    pub commit: String,
    pub subject: String,
    pub cause: &'static str,
}

/// Parents come before their children.
pub fn applications(cluster: &Cluster) -> Listing<ApplicationPicture> {
    let mut apps: Vec<_> = all(cluster, Application::KIND).map(Application::of).collect();
    apps.sort_by_cached_key(|app| manager_of(app.json()).is_some_and(|parent| parent != app.reference()));
    Listing::of(apps, PICTURE_OBJECTS, |app| picture(cluster, app))
}

pub fn sets(cluster: &Cluster) -> Listing<SetPicture> {
    Listing::of(all(cluster, ApplicationSet::KIND).collect(), PICTURE_OBJECTS, |set| {
        let (health, rows) = (sai_kinds::health::of(set), tree::below(cluster, set));
        let is_healthy = health.as_ref().is_some_and(|health| health.status == HealthStatus::Healthy);
        let remarks = [
            (is_healthy && rows.shown.is_empty()).then(|| why_empty(ApplicationSet::of(set))),
            stand_in(ApplicationSet::of(set)),
        ];
        SetPicture {
            set: ObjectRef::of(set),
            footing: Footing::of(cluster, set),
            health: health.as_ref().map(|health| Status::of_phase(health.status.as_str())),
            message: health
                .filter(|health| health.status != HealthStatus::Healthy)
                .map(|health| health.message)
                .unwrap_or_default(),
            remarks: remarks.into_iter().flatten().map(|reason| reason.korean()).collect(),
            rows,
        }
    })
}

fn picture(cluster: &Cluster, app: &Application) -> ApplicationPicture {
    let (automated, is_automated) = (app.spec().sync_policy().automated(), app.spec().is_automated());
    let history = app.status().history().iter().rev().take(PICTURE_TABLE_ROWS).filter_map(|record| {
        let commit = record.all_revisions().into_iter().find_map(|id| cluster.git.pushed(id))?;
        Some(PastSync {
            time: record.deployed_at()?,
            commit: commit.short_id().to_owned(),
            subject: commit.subject().to_owned(),
            cause: if record.initiated_by().automated() { "자동" } else { "수동" },
        })
    });
    let failure = Failure::of(cluster, app).filter(|_| !git::asks(cluster, app));
    let footing = Footing::of(cluster, app.json());
    ApplicationPicture {
        application: app.reference(),
        source: source_line(app),
        remarks: remarks(cluster, app),
        sync: sync(app, &footing),
        health: health(app, &footing),
        footing,
        policy: [
            ("자동 동기화", is_automated),
            ("자가 치유(selfHeal)", is_automated && automated.self_heal()),
            ("prune", is_automated && automated.prune()),
        ],
        operation: operation(cluster, app),
        lanes: Lanes::of(cluster, app),
        differences: differences(cluster, app),
        resources: tree::below(cluster, app.json()),
        history: history.collect(),
        offers: offers(cluster, app, failure.is_some()),
        failure,
    }
}

fn source_line(app: &Application) -> String {
    let paths = app.spec().all_sources().iter().map(|source| [source.path(), source.chart()].concat());
    let paths: Vec<_> = paths.filter(|path| !path.is_empty()).collect();
    let tool = Some(app.status().source_type()).filter(|tool| *tool != "Directory").unwrap_or_default();
    let commit = revision::short_ids(&app.status().sync().all_revisions());
    joined(&[&paths.join(", "), tool, &if commit.is_empty() { commit } else { format!("커밋 {commit}") }])
}

fn remarks(cluster: &Cluster, app: &Application) -> Vec<String> {
    let project = spec::project_of(cluster, app).ok();
    let closed =
        project.and_then(|project| project.windows_of(app).permit(Trigger::Automated, cluster.now, None).err());
    let deleting = "지우는 중입니다. 파이널라이저가 맡은 일이 모두 끝나면 사라집니다.";
    let remarks = [
        app.is_terminating().then(|| deleting.to_owned()),
        closed.as_ref().map(closure),
        app.spec().stand_in_repository(REMOTE_URL).map(stands_in),
    ];
    remarks.into_iter().flatten().collect()
}

/// The fields that a sync would change.
fn differences(cluster: &Cluster, app: &Application) -> Listing<Difference> {
    let comparison = revision::last_read(cluster, app).and_then(|revisions| Comparison::at(cluster, app, &revisions));
    let resources = comparison.map(|comparison| comparison.resources).unwrap_or_default();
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

fn sync(app: &Application, footing: &Footing) -> Question {
    let sync = app.status().sync();
    let meaning = match sync.status() {
        Some(SyncStatus::Synced) => "Git에 적힌 내용이 클러스터에 반영되어 있습니다. 잘 돌고 있다는 뜻은 아닙니다.",
        Some(SyncStatus::OutOfSync) => "Git에 적힌 내용과 클러스터가 다릅니다.",
        Some(SyncStatus::Unknown) => footing.sentence().unwrap_or("Git을 읽지 못해 비교할 수 없습니다."),
        None => "컨트롤러가 아직 Git과 비교하지 않았습니다.",
    };
    Question { label: "동기화(sync)", status: Status::of_phase(sync.status_text()), meaning }
}

fn health(app: &Application, footing: &Footing) -> Question {
    let health = app.status().health();
    let is_uncompared = app.status().sync().status() == Some(SyncStatus::Unknown);
    let meaning = match health.status() {
        Some(HealthStatus::Unknown) if is_uncompared => "설정에 문제가 있는 동안에는 헬스를 확인하지 않습니다.",
        Some(HealthStatus::Unknown) => "status로 헬스를 판단할 수 없는 리소스가 있습니다.",
        Some(HealthStatus::Healthy) if !app.status().has_resources() => "살펴볼 리소스가 하나도 없습니다.",
        Some(HealthStatus::Healthy) => "리소스의 status가 모두 정상입니다.",
        Some(HealthStatus::Progressing) => "아직 바뀌는 중인 리소스가 있습니다.",
        Some(HealthStatus::Suspended) => "일시 정지한 리소스가 있습니다.",
        Some(HealthStatus::Degraded) => "status가 나쁜 리소스가 있습니다. 이것만으로는 동기화하지 않습니다.",
        Some(HealthStatus::Missing) => "Git에는 있는데 클러스터에 없는 리소스가 있습니다.",
        None => "리소스의 status를 아직 읽지 못했습니다.",
    };
    Question {
        label: "헬스(health)",
        status: Status::of_phase(health.status_text()),
        meaning: footing.sentence().filter(|_| health.status() != Some(HealthStatus::Degraded)).unwrap_or(meaning),
    }
}

fn operation(cluster: &Cluster, app: &Application) -> String {
    let state = app.status().operation_state();
    let cause = match state.operation().sync().auto_heal_attempts_count() {
        Some(count) if count > 0 => format!("자가 치유 {count}번째"),
        _ if state.operation().initiated_by().automated() => "자동".to_owned(),
        _ => "수동".to_owned(),
    };
    let last = match state.started_at() {
        Some(start) => format!("마지막 동기화 {} ({cause}, {})", start.clock(), state.phase_text()),
        None => "아직 동기화한 적 없음".to_owned(),
    };
    let is_unread = revision::newest(cluster, app)
        .is_ok_and(|newest| revision::ids(&newest) != app.status().sync().all_revisions());
    let unpushed = match cluster.git.unpushed() {
        0 => String::new(),
        count => format!("푸시하지 않은 커밋 {count}개"),
    };
    joined(&[&last, if is_unread { "아직 읽지 않은 커밋 있음" } else { "" }, &unpushed])
}

fn offers(cluster: &Cluster, app: &Application, has_failure: bool) -> Vec<Offer> {
    let (name, status, git) = (app.name(), app.status(), &cluster.git);
    let is_degraded = status.health().status() == Some(HealthStatus::Degraded);
    let is_level = git.unpushed() == 0 && git.unpulled() == 0;
    // A sync of one wave is over in a moment, and has nothing to stop.
    let is_waiting = app.has_operation() && status.operation_state().has_message();
    let needs_confirmation = status.resources().iter().any(|state| {
        state.requires_deletion_confirmation() && (app.is_terminating() || is_waiting && state.requires_pruning())
    });
    let can_revert = is_level && git.head().is_some_and(|head| !head.is_root() && !head.is_merge());
    let offers = [
        ("Git 다시 읽기", format!("argocd app get {name} --refresh"), true),
        ("동기화", format!("argocd app sync {name}"), !is_waiting && !app.is_terminating()),
        ("동기화 중지", format!("argocd app terminate-op {name}"), is_waiting),
        ("삭제 승인", format!("argocd app confirm-deletion {name}"), needs_confirmation),
        ("차이 보기", format!("argocd app diff {name}"), status.sync().status() == Some(SyncStatus::OutOfSync)),
        ("되돌리는 커밋", "git revert --no-edit HEAD".to_owned(), (is_degraded || has_failure) && can_revert),
        ("커밋 받기", "git pull".to_owned(), git.unpulled() > 0),
        ("푸시", "git push".to_owned(), git.unpushed() > 0 && git.unpulled() == 0),
    ];
    offers
        .into_iter()
        .filter(|(.., makes_sense)| *makes_sense)
        .map(|(label, command, _)| Offer { label, command })
        .collect()
}
