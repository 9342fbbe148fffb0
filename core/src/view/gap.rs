//! Git, `spec.template` and what is serving, side by side.

use serde_json::Value;

use super::objects::all;
use super::parts::{Listing, Status, Tone, percent};
use super::serving::{self, Release, Version};
use crate::cluster::{Cluster, ObjectRef};
use crate::controllers::rollout::template::same_version;
use crate::json::Json;
use crate::limits::{PICTURE_OBJECTS, PICTURE_VERSIONS};

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub rollout: ObjectRef,
    /// Absent when no Application keeps the Rollout in Git.
    pub git: Option<InGit>,
    pub declared: Release,
    /// A few words under the declaration: its revision, and the Deployment if that holds it.
    pub declared_note: String,
    pub link: Link,
    /// The versions that get requests, the largest share first.
    pub serving: Vec<Serving>,
    pub phase: Status,
    /// What the picture means, in a sentence or two.
    pub verdict: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InGit {
    /// Absent when the pushed commit no longer holds the Rollout.
    pub release: Option<Release>,
    pub commit: String,
    pub link: Link,
    /// What Argo CD last concluded, which may lag behind `link`.
    pub sync: Status,
    /// The Application's, which comes from status and has no bearing on `sync`.
    pub health: Status,
    /// Why Git and the cluster differ, if they do.
    remark: Option<String>,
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
}

impl Link {
    pub fn word(self) -> &'static str {
        match self {
            Self::Same => "같음",
            Self::Closing => "바뀌는 중",
            Self::Apart => "다름",
        }
    }
}

pub fn gaps(cluster: &Cluster) -> Listing<Gap> {
    Listing::of(all(cluster, "Rollout").collect(), PICTURE_OBJECTS, |rollout| Gap::of(cluster, rollout))
}

impl Gap {
    pub(super) fn of(cluster: &Cluster, rollout: &Value) -> Self {
        let versions = serving::merged(&serving::versions(cluster, rollout));
        let holder = serving::template_holder(cluster, rollout);
        let declared = serving::release_of(holder.at("spec.template"), &versions);
        let wanted = serving::declared_version(holder, &versions);

        let mut served: Vec<_> = versions.iter().filter(|version| version.request_share > 0.0).collect();
        served.sort_by(|a, b| b.request_share.total_cmp(&a.request_share));
        let (link, mut verdict) = judge(rollout, &declared, wanted, &served);

        let mut declared_note = match wanted.and_then(|version| version.revision) {
            Some(revision) => format!("리비전 {revision}"),
            None => "레플리카셋 없음".to_owned(),
        };
        if holder.kind() != "Rollout" {
            declared_note = format!("{} · {declared_note}", holder.kind());
        }
        let git = in_git(cluster, holder, &declared, &versions);
        match git.as_ref().and_then(|git| git.remark.as_ref()) {
            Some(remark) if link == Link::Same => verdict = Status::new(Tone::Wait, remark),
            Some(remark) => verdict.text = format!("{} {remark}", verdict.text),
            None => {}
        }
        let serving = served.iter().take(PICTURE_VERSIONS).map(|version| Serving {
            release: version.release.clone(),

            ready: version.ready,
            share: version.request_share,
        });
        Self {
            rollout: ObjectRef::of(rollout),
            git,
            declared,
            declared_note,
            link,
            serving: serving.collect(),
            phase: Status::of_phase(rollout.text("status.phase")),
            verdict,
        }
    }
}

fn judge(rollout: &Value, declared: &Release, wanted: Option<&Version>, served: &[&Version]) -> (Link, Status) {
    let reached = wanted.map_or(0.0, |version| version.request_share);
    let (link, tone, sentence) =
        match served.iter().find(|version| wanted.is_none_or(|wanted| wanted.hash != version.hash)) {
            None => alone(rollout, &declared.short(), reached),
            Some(other) => {
                // Two revisions of one image differ elsewhere in the template, so the image would name neither.
                let old = match other.revision {
                    Some(revision) if other.release == *declared => format!("이전 설정(리비전 {revision})의"),
                    _ => other.release.short(),
                };
                let is_seen = wanted.is_some_and(|version| version.hash == rollout.text("status.currentPodHash"));
                beside_another(rollout, &declared.short(), &old, is_seen.then_some(reached))
            }
        };
    (link, Status::new(tone, sentence))
}

/// No version but the declared one gets requests.
fn alone(rollout: &Value, name: &str, reached: f64) -> (Link, Tone, String) {
    match rollout.text("status.phase") {
        _ if reached > 1.0 - 1e-9 => (Link::Same, Tone::Good, format!("선언한 {name} 버전이 요청을 모두 받습니다.")),
        _ if reached > 0.0 => {
            (Link::Apart, Tone::Bad, format!("요청의 {}는 받을 파드가 없습니다.", percent(1.0 - reached)))
        }
        "" => (Link::Apart, Tone::Wait, "선언만 있습니다. 컨트롤러가 아직 조정하지 않아 파드가 없습니다.".to_owned()),
        _ if rollout.at("spec.replicas") == 0 => {
            (Link::Apart, Tone::Quiet, "replicas 값이 0이라 파드가 없습니다.".to_owned())
        }
        "Degraded" | "Healthy" => {
            (Link::Apart, Tone::Bad, format!("선언은 {name} 버전이지만 요청을 받는 파드가 없습니다."))
        }
        _ => (Link::Closing, Tone::Busy, format!("{name} 버전의 파드가 준비되기를 기다립니다.")),
    }
}

/// Another version gets requests. `reached` is the declared one's share, once the controller has taken it up.
fn beside_another(rollout: &Value, name: &str, old: &str, reached: Option<f64>) -> (Link, Tone, String) {
    let broken = |sentence| (Link::Apart, Tone::Bad, sentence);
    if rollout.text("status.message").starts_with("InvalidSpec") {
        return broken(format!("컨트롤러가 선언을 거부했습니다(InvalidSpec). {old} 버전이 계속 요청을 받습니다."));
    }
    let Some(reached) = reached else {
        return (
            Link::Apart,
            Tone::Wait,
            format!("선언이 {name} 버전으로 바뀌었지만 컨트롤러가 아직 반영하지 않았습니다."),
        );
    };
    let share = if reached > 0.0 {
        format!("새 버전이 요청의 {}를 받습니다.", percent(reached))
    } else {
        "새 버전은 아직 요청을 받지 않습니다.".to_owned()
    };
    match (rollout.flag("status.abort"), rollout.text("status.phase")) {
        (true, _) if reached > 0.0 => broken(format!("업데이트가 중단되었지만 아직 {share}")),
        (true, _) => broken(format!("트래픽만 {old} 버전으로 돌아갔습니다. 선언은 여전히 {name} 버전입니다.")),
        (_, "Degraded") => {
            broken(format!("{name} 버전으로 가는 업데이트가 막혔습니다. {old} 버전이 계속 요청을 받습니다."))
        }
        (_, "Paused") => (Link::Closing, Tone::Wait, format!("{name} 버전으로 바꾸다가 일시 정지했습니다. {share}")),
        _ => (Link::Closing, Tone::Busy, format!("{name} 버전으로 바꾸는 중입니다. {share}")),
    }
}

fn in_git(cluster: &Cluster, holder: &Value, declared: &Release, versions: &[Version]) -> Option<InGit> {
    let source = super::application::source_of(cluster, holder)?;
    let mut release =
        source.manifest.as_ref().map(|manifest| serving::release_of(manifest.at("spec.template"), versions));
    if let Some(release) =
        release.as_mut().filter(|release| release.images != declared.images && release.hue == declared.hue)
    {
        release.hue = (release.hue + 1) % serving::HUES;
    }
    let is_same = source
        .manifest
        .as_ref()
        .is_some_and(|manifest| same_version(manifest.at("spec.template"), holder.at("spec.template")));
    let remark = if is_same {
        None
    } else if !source.is_fetched {
        Some("Argo CD가 새 커밋을 아직 읽지 않았습니다.".to_owned())
    } else {
        Some(match &release {
            None => "Git에는 이 선언이 없습니다.".to_owned(),
            Some(release) if release == declared => {
                "이미지는 같지만 Git의 파드 템플릿은 클러스터와 다릅니다.".to_owned()
            }
            Some(release) => {
                format!("Git은 {} 버전입니다. 다음 동기화가 클러스터의 선언을 덮어씁니다.", release.short())
            }
        })
    };
    Some(InGit {
        release,
        commit: source.commit,
        link: if is_same { Link::Same } else { Link::Apart },
        sync: Status::of_phase(source.application.text("status.sync.status")),
        health: Status::of_phase(source.application.text("status.health.status")),
        remark,
    })
}
