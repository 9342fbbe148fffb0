//! Entries of the world that nothing in the run has looked for, most often because of a name that is nearly right.

use crate::cluster::Cluster;
use crate::korean::Korean;
use crate::limits;
use crate::world::Entry;

/// Longer names are compared by their pairs of letters, which takes linear time.
const SHORT_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Unmatched {
    pub entry: Entry,
    /// The name that was probably meant.
    pub meant: Option<String>,
}

impl Korean for Unmatched {
    fn korean(&self) -> String {
        let name = self.entry.name().trim();
        let lack = match self.entry {
            Entry::Image(_) => format!("환경에 적은 `{name}` 이미지를 쓰는 파드가 없어 이 설정은 쓰이지 않았습니다."),
            Entry::Fault(_) => {
                format!("환경에 적은 `{name}` 고장의 조건에 맞는 파드가 없어 이 설정은 쓰이지 않았습니다.")
            }
            Entry::Metric(_) => format!("환경에 적은 `{name}` 지표를 조회한 분석이 없어 이 설정은 쓰이지 않았습니다."),
            Entry::Replies(_) => format!("환경에 적은 `{name}` 요청을 보낸 분석이 없어 이 응답은 쓰이지 않았습니다."),
            Entry::Program(_) => {
                format!("환경에 적은 `{name}` 프로그램을 실행한 컨테이너가 없어 이 설정은 쓰이지 않았습니다.")
            }
            Entry::Outcome(_) => format!("환경에 적은 `{name}` 질문이 나오지 않아 이 답은 쓰이지 않았습니다."),
        };
        match &self.meant {
            Some(meant) => format!("{lack} 이름이 정확히 같아야 합니다. 혹시 `{meant}` 아닌가요?"),
            None => lack,
        }
    }
}

pub fn unmatched(cluster: &Cluster) -> Vec<Unmatched> {
    let sought = &cluster.assumed.sought;
    let unused = cluster.world.entries().filter(|entry| !sought.contains(entry)).take(limits::MAX_NOTICES);
    let examine = |entry: Entry| {
        let others = sought.iter().filter(|other| other.section() == entry.section()).take(limits::MAX_NOTICES);
        let mut meant = others.filter_map(|other| match other {
            Entry::Image(used) => same_image(entry.name(), used).map(Entry::Image),
            _ => is_near(entry.name(), other.name()).then(|| other.clone()),
        });
        let meant = meant.find(|other| cluster.world.entry(other).is_null());
        Unmatched { meant: meant.map(|other| other.name().to_owned()), entry }
    };
    unused.map(examine).collect()
}

/// An image's repository, and its tag or digest with the sign before it.
fn split_image(image: &str) -> (&str, &str) {
    let name_starts = image.rfind('/').map_or(0, |slash| slash + 1);
    image.split_at(image[name_starts..].find([':', '@']).map_or(image.len(), |at| name_starts + at))
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The entry as it would be spelt for the image of a pod. Another tag alone is a version still to come, and no slip.
fn same_image(entry: &str, used: &str) -> Option<String> {
    let ((repository, tag), (used_repository, used_tag)) = (split_image(entry), split_image(used));
    let is_slip = if repository == used_repository {
        tag.is_empty() || tag.to_lowercase().replace(":v", ":") == used_tag.to_lowercase().replace(":v", ":")
    } else {
        is_near(repository, used_repository)
    };
    let tag = if tag.is_empty() || repository == used_repository { used_tag } else { tag };
    is_slip.then(|| format!("{used_repository}{tag}"))
}

fn is_near(name: &str, other: &str) -> bool {
    if name.len().max(other.len()) > SHORT_NAME_BYTES || name.contains([' ', '(']) {
        return strsim::sorensen_dice(name, other) > 0.8;
    }
    let (name, other) = (last_part(name).to_lowercase(), last_part(other).to_lowercase());
    strsim::osa_distance(&name, &other) <= 2.min(name.len() / 3)
}
