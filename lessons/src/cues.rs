//! What a stage's words ask of the screen: which tools to offer, which button is blue, and which picture is the evidence.

use sai_core::cluster::Cluster;
use sai_core::view::Panel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Apply,
    NextChange,
    Settle,
    StepOnce,
    Play,
    Rewind,
    Timeline,
    Objects,
    World,
    Compare,
    Files,
}

/// Each tool, what prose calls it, its panel, and the first lesson of the course that offers it unasked.
const TOOLS: [(Tool, &str, Option<&str>, usize); 11] = [
    (Tool::Apply, "적용", None, 1),
    (Tool::NextChange, "다음 변화", None, 1),
    (Tool::Settle, "끝까지", None, 1),
    (Tool::StepOnce, "조정 한 번", None, 2),
    (Tool::Play, "재생", None, 4),
    (Tool::Rewind, "되감기", None, 2),
    (Tool::Timeline, "타임라인", Some("timeline"), 2),
    (Tool::Objects, "오브젝트 탭", Some("objects"), 2),
    (Tool::World, "환경", Some("world"), 4),
    (Tool::Compare, "비교 탭", Some("compare"), 4),
    (Tool::Files, "새 파일", None, 4),
];

const BUTTONS: [Tool; 5] = [Tool::Apply, Tool::NextChange, Tool::Settle, Tool::StepOnce, Tool::Play];

#[derive(Clone)]
pub struct Cues {
    pub held_back: Vec<Tool>,
    /// The buttons that the task names in ‘quotes’, in its order.
    named: Vec<Tool>,
    /// The likeliest first.
    pictures: Vec<Panel>,
}

impl Cues {
    /// `lesson` is the number in the built-in course; a teacher's pack has none, and gets every tool.
    /// `prose` is all that the stage says, the task included.
    pub fn new(lesson: Option<usize>, task: &str, prose: &str, panels: &[String]) -> Self {
        let is_listed = |name: &str| panels.iter().any(|panel| panel == name);
        let mut held_back = Vec::new();
        for (tool, label, panel, from) in TOOLS {
            let has_panel = panel.is_some_and(|name| is_listed(name) || links(prose).contains(&name));
            if lesson.is_some_and(|number| number < from) && !has_panel && !prose.contains(label) {
                held_back.push(tool);
            }
        }
        let labelled = |word: &str| TOOLS.into_iter().find(|entry| entry.1 == word).map(|entry| entry.0);
        let named = between(task, "‘", '’').into_iter().filter_map(labelled).filter(|tool| BUTTONS.contains(tool));

        let mut names = links(task);
        // The gap, always in view, sums up the Rollout but not the measurements.
        names.extend(is_listed("analysis").then_some("analysis"));
        names.extend(panels.iter().map(String::as_str));
        // These share the pictures' column, and hold the evidence themselves.
        if names.contains(&"objects") || names.contains(&"compare") {
            names.clear();
        }
        let pictures = names.into_iter().filter_map(Panel::from_name).filter(|panel| *panel != Panel::Gap);
        Self { held_back, named: named.collect(), pictures: pictures.collect() }
    }

    pub fn begins_with_apply(&self) -> bool {
        self.named.first() == Some(&Tool::Apply)
    }

    /// A task that names 적용 and a button of time gets 적용 while there is something to apply, and then the other.
    pub fn blue(&self, is_apply_due: bool) -> Tool {
        match self.named.iter().find(|tool| **tool != Tool::Apply) {
            None if self.named.is_empty() => Tool::NextChange,
            Some(tool) if !(is_apply_due && self.named.contains(&Tool::Apply)) => *tool,
            _ => Tool::Apply,
        }
    }

    /// The picture to bring into view at a stop or a verdict.
    pub fn evidence(&self, cluster: &Cluster) -> Option<Panel> {
        self.pictures.iter().copied().find(|panel| panel.has_objects(cluster))
    }
}

fn links(prose: &str) -> Vec<&str> {
    between(prose, "](panel:", ')')
}

fn between<'a>(text: &'a str, open: &str, close: char) -> Vec<&'a str> {
    text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cues(lesson: Option<usize>, task: &str, panels: &[&str]) -> Cues {
        Cues::new(lesson, task, task, &panels.iter().map(|name| name.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn tools_come_in_when_a_stage_names_them_or_the_course_reaches_them() {
        let first = cues(Some(1), "[여기](panel:world)에서 켜고 ‘재생’을 누르세요.", &["timeline"]);
        assert_eq!(first.held_back, [Tool::StepOnce, Tool::Rewind, Tool::Objects, Tool::Compare, Tool::Files]);
        assert!(cues(Some(4), "", &[]).held_back.is_empty());
        assert!(cues(None, "", &[]).held_back.is_empty());
    }

    #[test]
    fn the_blue_button_follows_the_task() {
        let both = cues(None, "‘왜?’를 보고 ‘적용’, ‘끝까지’, ‘재생’을 누르세요.", &[]);
        assert!(both.begins_with_apply());
        assert_eq!((both.blue(true), both.blue(false)), (Tool::Apply, Tool::Settle));
        assert_eq!(cues(None, "‘적용’을 누르세요.", &[]).blue(false), Tool::Apply);
        assert_eq!(cues(None, "‘재생’을 누르세요.", &[]).blue(true), Tool::Play);
        assert_eq!(cues(None, "끝까지 배포하세요.", &[]).blue(true), Tool::NextChange);
    }

    #[test]
    fn the_evidence_is_the_linked_picture_or_else_the_analysis() {
        let panels = ["gap", "rollout", "analysis"];
        assert!(cues(None, "", &panels).pictures[0] == Panel::Analysis);
        assert!(cues(None, "[그림](panel:rollout)", &panels).pictures[0] == Panel::Rollout);
        assert!(cues(None, "[필드](panel:objects)", &panels).pictures.is_empty());
    }
}
