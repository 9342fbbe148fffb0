//! What pushed Git declares for a Rollout, against what the cluster holds.

use sai_lang::json::Json;
use serde_json::Value;

use super::Link;
use crate::api::admit::updated_object;
use crate::cluster::{Cluster, apply};
use crate::controllers::rollout::template::{same_version, template_of, template_path};
use crate::view::application::{Source, has_failed_sync, source_of};
use crate::view::footing::Footing;
use crate::view::parts::{Status, Tone};
use crate::view::serving::{self, Release, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct InGit {
    /// Absent when the pushed commit no longer holds the Rollout, or cannot be read.
    pub release: Option<Release>,
    /// Empty when the Application names no commit that exists.
    pub commit: String,
    pub link: Link,
    /// What Argo CD last concluded, which may lag behind `link`.
    pub sync: Status,
    /// The Application's, which comes from status and has no bearing on `sync`.
    pub health: Status,
    /// All that the Application rests on.
    pub(super) assumptions: Vec<String>,
    /// Why Git and the cluster differ, if they do.
    pub(super) remark: Option<Status>,
}

impl InGit {
    pub(super) fn of(cluster: &Cluster, holder: &Value, declared: &Release, versions: &[Version]) -> Option<Self> {
        let source = source_of(cluster, holder)?;
        let manifest = source.manifest.as_ref().ok().and_then(Option::as_deref);
        let template = manifest.map(template_of);
        let mut release = template.map(|template| serving::release_of(template, versions));
        if let Some(release) =
            release.as_mut().filter(|release| release.images != declared.images && release.hue == declared.hue)
        {
            release.hue = (release.hue + 1) % serving::HUES;
        }
        let link = match source.manifest {
            Err(_) => Link::Unknown,
            Ok(_) if template.is_some_and(|template| is_stored_as(template, holder)) => Link::Same,
            Ok(_) => Link::Apart,
        };
        let is_refused = manifest.is_some_and(|manifest| apply::preview(&cluster.store, manifest).is_err());
        Some(Self {
            remark: remark(&source, link, is_refused, release.as_ref(), declared),
            release,
            link,
            sync: Status::of_phase(source.application.status().sync().status_text()),
            health: Status::of_phase(source.application.status().health().status_text()),
            assumptions: Footing::of(cluster, source.application.json()).assumptions,
            commit: source.commit,
        })
    }
}

/// Whether `holder` has this template, once the API server has filled in its defaults.
fn is_stored_as(template: &Value, holder: &Value) -> bool {
    let mut edited = holder.clone();
    edited.set(template_path(holder), template.clone());
    updated_object(holder, edited, false).is_ok_and(|stored| same_version(template_of(&stored), template_of(holder)))
}

fn remark(source: &Source, link: Link, is_refused: bool, in_git: Option<&Release>, live: &Release) -> Option<Status> {
    let (tone, sentence) = match (&source.manifest, in_git) {
        _ if source.is_held => {
            (Tone::Wait, "Argo CD 쪽에 시뮬레이터가 모르는 것이 있어 동기화 결과는 아직 알 수 없습니다.".to_owned())
        }
        (Err(cause), _) => (Tone::Bad, format!("Git의 선언을 읽을 수 없습니다. {cause}")),
        _ if source.is_fetched && has_failed_sync(source.application) => {
            (Tone::Bad, "Git의 이 커밋은 동기화에 실패했습니다.".to_owned())
        }
        _ if is_refused => (Tone::Bad, "Git의 선언에 오류가 있어 동기화할 수 없습니다.".to_owned()),
        _ if link == Link::Same => return None,
        _ if !source.is_fetched => (Tone::Wait, "Argo CD가 새 커밋을 아직 읽지 않았습니다.".to_owned()),
        (_, None) => (Tone::Wait, "Git에는 이 선언이 없습니다.".to_owned()),
        (_, Some(_)) if source.is_in_sync => {
            (Tone::Wait, "파드 템플릿이 Git과 다르지만 Argo CD가 비교하지 않는 필드입니다.".to_owned())
        }
        (_, Some(release)) if release == live => {
            (Tone::Wait, "이미지는 같지만 Git의 파드 템플릿은 클러스터와 다릅니다.".to_owned())
        }
        (_, Some(release)) => {
            let name = if release.short() == live.short() { release.images.clone() } else { release.short() };
            (Tone::Wait, format!("Git은 {name} 버전입니다. 다음 동기화가 클러스터의 선언을 덮어씁니다."))
        }
    };
    Some(Status::new(tone, sentence))
}
