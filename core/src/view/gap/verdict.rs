//! What the gap between a workload's declaration and its traffic means, in a sentence or two.

use sai_kinds::rollout::RolloutPhase;

use super::Link;
use crate::cluster::Cluster;
use crate::controllers;
use crate::controllers::rollout::abort_point::AbortPoint;
use crate::view::objects::is_refused;
use crate::view::parts::{Status, Tone, percent};
use crate::view::serving::{Release, Version};
use crate::world::traffic;
use crate::world::workload::Workload;

/// Shares are sums of fractions, so one that is smaller than this is none.
const NOISE: f64 = 1e-9;

pub(super) struct Situation<'a> {
    pub cluster: &'a Cluster,
    pub workload: Workload<'a>,
    pub declared: &'a Release,
    /// The version that runs the declared template.
    pub wanted: Option<&'a Version<'a>>,
    /// The versions that get requests.
    pub served: &'a [&'a Version<'a>],
}

type Finding = (Link, Tone, String);

impl Situation<'_> {
    pub fn judge(&self) -> (Link, Status) {
        let (link, tone, sentence) = if is_refused(self.workload.json()) {
            self.refused()
        } else if self.reached() > 1.0 - NOISE {
            self.arrived()
        } else if self.others().is_empty() {
            self.alone()
        } else {
            self.beside_others()
        };
        let verdict = Status::new(tone, sentence);
        (link, self.strays().iter().chain(&self.lack()).fold(verdict, Status::followed_by))
    }

    fn name(&self) -> String {
        self.declared.short()
    }

    fn reached(&self) -> f64 {
        self.wanted.map_or(0.0, |version| version.request_share)
    }

    /// Whether the status speaks of the declared version, and not of the one before it.
    fn is_seen(&self) -> bool {
        self.wanted.is_some_and(|version| version.hash == self.workload.current_hash(&self.cluster.store))
    }

    fn is_stable(&self) -> bool {
        self.wanted.is_some_and(|version| version.hash == self.workload.stable_hash(&self.cluster.store))
    }

    fn is_aborted(&self) -> bool {
        self.workload.is_aborted() && self.is_seen() && !self.is_stable()
    }

    fn is_controller_off(&self) -> bool {
        self.workload.as_rollout().is_some() && self.cluster.switched_off.contains(&controllers::rollout::CONTROLLER)
    }

    /// The other versions that get requests, by name.
    fn others(&self) -> String {
        let others = self.served.iter().filter(|version| self.wanted.is_none_or(|wanted| wanted.hash != version.hash));
        let names = others.map(|other| match other.revision {
            // Two revisions of one image differ elsewhere in the template, so the image would name neither.
            Some(revision) if other.release.short() == self.name() => format!("이전 설정(리비전 {revision})의"),
            _ => other.release.short(),
        });
        names.collect::<Vec<_>>().join(" 버전과 ")
    }

    /// The requests that reach none of the workload's versions, while some do.
    fn strays(&self) -> Vec<Status> {
        let own: f64 = self.served.iter().map(|version| version.request_share).sum();
        if own > 1.0 - NOISE {
            return Vec::new();
        }
        let unserved = traffic::split(&self.cluster.store, self.workload).unserved;
        let foreign = 1.0 - own - unserved;
        let mut remarks = Vec::new();
        if own > NOISE && unserved > NOISE {
            remarks.push(Status::new(Tone::Bad, format!("요청의 {}는 받을 파드가 없습니다.", percent(unserved))));
        }
        if foreign > NOISE {
            let kind = if self.workload.as_rollout().is_some() { "롤아웃" } else { "디플로이먼트" };
            let sentence = format!("요청의 {}는 이 {kind}의 것이 아닌 파드가 받습니다.", percent(foreign));
            remarks.push(Status::new(Tone::Wait, sentence));
        }
        remarks
    }

    fn lack(&self) -> Option<Status> {
        let own = Some(self.workload.object().reference());
        let lack = self.cluster.lacks().into_iter().find(|lack| lack.needed_by == own)?;
        let what = if lack.exists { "에 필요한 키가" } else { "가" };
        Some(Status::new(Tone::Bad, format!("{} 오브젝트{what} 없어 파드가 뜨지 못합니다.", lack.object)))
    }

    fn refused(&self) -> Finding {
        let link = if self.reached() > 1.0 - NOISE { Link::Same } else { Link::Apart };
        let traffic = match self.others() {
            _ if self.served.is_empty() => "요청을 받는 버전이 없습니다.".to_owned(),
            others if others.is_empty() => format!("{} 버전이 계속 요청을 받습니다.", self.name()),
            others => format!("{others} 버전이 계속 요청을 받습니다."),
        };
        (link, Tone::Bad, format!("컨트롤러가 선언을 거부했습니다(InvalidSpec). {traffic}"))
    }

    /// The declared version gets every request.
    fn arrived(&self) -> Finding {
        let name = self.name();
        let (tone, sentence) = if self.is_aborted() {
            (Tone::Bad, format!("배포가 중단되었지만 아직 {name} 버전이 요청을 모두 받습니다."))
        } else if self.is_seen() && self.workload.has_timed_out() {
            (Tone::Bad, format!("{name} 버전이 요청을 모두 받지만, 파드가 제한 시간 안에 다 준비되지 않았습니다."))
        } else {
            (Tone::Good, format!("선언한 {name} 버전이 요청을 모두 받습니다."))
        };
        (Link::Same, tone, sentence)
    }

    /// No other version gets requests, and the declared one does not get them all.
    fn alone(&self) -> Finding {
        let (name, reached) = (self.name(), self.reached());
        let is_starting = self.wanted.is_some_and(|version| version.ready == 0 && version.live_pods > 0);
        let apart = |tone, sentence: &str| (Link::Apart, tone, sentence.to_owned());
        let unserved = format!("선언은 {name} 버전이지만 요청을 받는 버전이 없습니다.");
        match self.workload.phase() {
            _ if reached > 0.0 => apart(Tone::Wait, &format!("{name} 버전이 요청의 {}만 받습니다.", percent(reached))),
            None => apart(Tone::Wait, "선언만 있습니다. 컨트롤러가 아직 조정하지 않아 파드가 없습니다."),
            _ if self.workload.replicas() == 0 => apart(Tone::Quiet, "replicas 값이 0이라 파드가 없습니다."),
            Some(RolloutPhase::Degraded | RolloutPhase::Healthy) => apart(Tone::Bad, &unserved),
            _ if is_starting => (Link::Closing, Tone::Busy, format!("{name} 버전의 파드가 준비되기를 기다립니다.")),
            Some(RolloutPhase::Progressing) if !self.is_controller_off() => (Link::Closing, Tone::Busy, unserved),
            _ => apart(Tone::Bad, &unserved),
        }
    }

    fn beside_others(&self) -> Finding {
        let (name, old, reached) = (self.name(), self.others(), self.reached());
        if !self.is_seen()
            && self.workload.as_rollout().is_none()
            && self.workload.phase() == Some(RolloutPhase::Paused)
        {
            let sentence =
                format!("선언은 {name} 버전이지만 배포가 일시 정지되어 있어 {old} 버전이 계속 요청을 받습니다.");
            return (Link::Apart, Tone::Wait, sentence);
        }
        if !self.is_seen() {
            let sentence = format!("선언이 {name} 버전으로 바뀌었지만 컨트롤러가 아직 반영하지 않았습니다.");
            return (Link::Apart, Tone::Wait, sentence);
        }
        if self.is_aborted() {
            return (Link::Apart, Tone::Bad, self.after_abort());
        }
        let role = if self.is_stable() { "안정 버전" } else { "새 버전" };
        let share = if reached > 0.0 {
            format!("{role}이 요청의 {}를 받습니다.", percent(reached))
        } else {
            format!("{role}은 아직 요청을 받지 않습니다.")
        };
        let (link, tone, standing) = match self.workload.phase() {
            _ if self.workload.has_timed_out() => {
                (Link::Apart, Tone::Bad, format!("{name} 버전의 배포가 제한 시간이 지나도록 진행되지 않았습니다."))
            }
            _ if self.is_controller_off() => {
                (Link::Apart, Tone::Wait, format!("컨트롤러가 꺼져 있어 {name} 버전의 배포가 진행되지 않습니다."))
            }
            Some(RolloutPhase::Paused) => {
                (Link::Closing, Tone::Wait, format!("{name} 버전으로 바꾸다가 일시 정지했습니다."))
            }
            _ if self.is_stable() => {
                (Link::Closing, Tone::Busy, format!("안정 버전은 {name} 버전이고, {old} 버전이 아직 남아 있습니다."))
            }
            _ => (Link::Closing, Tone::Busy, format!("{name} 버전으로 바꾸는 중입니다.")),
        };
        (link, tone, format!("{standing} {share}"))
    }

    fn after_abort(&self) -> String {
        let (name, old, reached) = (self.name(), self.others(), self.reached());
        if reached > 0.0 {
            format!("배포가 중단되었지만 아직 새 버전이 요청의 {}를 받습니다.", percent(reached))
        } else if AbortPoint::of(self.cluster, self.workload.json()).is_some_and(|point| point.was_serving) {
            format!("트래픽만 {old} 버전으로 돌아갔습니다. 선언은 여전히 {name} 버전입니다.")
        } else {
            format!("배포가 중단되어 {old} 버전이 계속 요청을 받습니다. 선언은 여전히 {name} 버전입니다.")
        }
    }
}
