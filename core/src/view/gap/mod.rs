//! Git, `spec.template` and what is serving, side by side.

mod git;
mod verdict;

use sai_kinds::views::Rollout;

pub use self::git::InGit;
use self::verdict::Situation;
use super::footing::Footing;
use super::parts::{Listing, Status, Tone};
use super::serving::{self, Release};
use crate::cluster::Cluster;
use crate::limits::{PICTURE_OBJECTS, PICTURE_VERSIONS};
use crate::world::workload::Workload;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub workload: ObjectRef,
    /// Absent when no Application keeps the workload in Git.
    pub git: Option<InGit>,
    pub declared: Release,
    /// A few words under the declaration: its revision, and the Deployment if that holds it.
    pub declared_note: String,
    pub link: Link,
    /// The versions that get requests, the largest share first.
    pub serving: Vec<Serving>,
    pub phase: Status,
    pub footing: Footing,
    /// What the picture means, in a sentence or two.
    pub verdict: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Serving {
    pub release: Release,
    pub ready: usize,
    pub share: f64,
}

/// How two neighbours in the picture relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Same,
    /// They differ, and an update is on its way to close the gap.
    Closing,
    Apart,
    /// One side cannot be read.
    Unknown,
}

impl Link {
    pub fn word(self) -> &'static str {
        match self {
            Self::Same => "같음",
            Self::Closing => "바뀌는 중",
            Self::Apart => "다름",
            Self::Unknown => "알 수 없음",
        }
    }
}

pub fn gaps(cluster: &Cluster) -> Listing<Gap> {
    Listing::of(Workload::all(&cluster.store), PICTURE_OBJECTS, |workload| Gap::of(cluster, workload))
}

impl Gap {
    pub(super) fn of(cluster: &Cluster, workload: Workload) -> Self {
        let versions = serving::merged(&serving::versions(cluster, workload));
        let holder = workload.template_holder(&cluster.store);
        let naming = workload.naming(&cluster.store, &cluster.world);
        let declared =
            Release::of(workload.template(&cluster.store), &naming, versions.iter().map(|version| &version.release));
        let wanted = serving::declared_version(cluster, workload, &versions);

        let mut served: Vec<_> = versions.iter().filter(|version| version.request_share > 0.0).collect();
        served.sort_by(|a, b| b.request_share.total_cmp(&a.request_share));
        let (link, mut verdict) = Situation { cluster, workload, declared: &declared, wanted, served: &served }.judge();
        let mut footing = Footing::of(cluster, workload.json());
        if let Some(sentence) = footing.sentence() {
            let held = Status::new(Tone::Wait, format!("{sentence} 배포의 결과는 아직 알 수 없습니다."));
            verdict =
                if workload.is_aborted() { verdict.followed_by(&Status::new(Tone::Wait, sentence)) } else { held };
        }

        let mut declared_note = match wanted.and_then(|version| version.revision) {
            Some(revision) => format!("리비전 {revision}"),
            None => "레플리카셋 없음".to_owned(),
        };
        if holder.kind() != Rollout::KIND {
            declared_note = format!("{} · {declared_note}", holder.kind());
        }
        let git = InGit::of(cluster, holder, &declared, &versions);
        if let Some(remark) = git.as_ref().and_then(|git| git.remark.as_ref()) {
            verdict = verdict.followed_by(remark);
        }
        // An Application's assumptions take in those of its objects.
        if let Some(git) = git.as_ref().filter(|git| !git.assumptions.is_empty()) {
            footing.assumptions.clone_from(&git.assumptions);
        }
        let serving = served.iter().take(PICTURE_VERSIONS).map(|version| Serving {
            release: version.release.clone(),
            ready: version.ready,
            share: version.request_share,
        });
        Self {
            workload: workload.object().reference(),
            git,
            declared,
            declared_note,
            link,
            serving: serving.collect(),
            phase: Status::of_workload(workload),
            footing,
            verdict,
        }
    }
}
