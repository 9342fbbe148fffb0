//! Holds that what a lesson hands out for a real cluster can be used there.

use sai_core::action::Action;
use sai_core::simulator::Simulator;
use sai_lang::yaml;
use serde_json::Value;

use crate::prose::Prose;
use crate::{Lesson, Mistake};

/// Images of Docker Hub's library, which need no owner in their name.
const OFFICIAL_IMAGES: [&str; 12] = [
    "alpine", "bash", "busybox", "debian", "golang", "httpd", "nginx", "node", "postgres", "python", "redis", "ubuntu",
];

pub(super) fn check(lesson: &Lesson) -> Vec<Mistake> {
    let Some(real) = &lesson.real else { return Vec::new() };
    let mut mistakes = Vec::new();
    let mut refuse = |item: &str, text: String| mistakes.push(lesson.source.mistake(item, text));
    for (index, (name, text)) in real.files.iter().enumerate().filter(|(_, (name, _))| is_manifest(name)) {
        let item = format!("real.files[{index}]");
        if let Some(said) = refusal(name, text) {
            refuse(&item, format!("클러스터가 {name} 파일을 받지 않습니다. 매니페스트를 고치세요: {said}"));
        }
        let mut images = Vec::new();
        yaml::parse(text).unwrap_or_default().iter().for_each(|document| collect_images(&document.value, &mut images));
        for image in images.iter().filter(|image| !is_public(image)) {
            refuse(
                &item,
                format!("공개 이미지가 아닙니다: {image}. 바꾸거나 pack.yaml의 publicImages에 짝을 적으세요."),
            );
        }
    }
    let commands = Prose::plain(&real.text).commands;
    if commands.is_empty() {
        refuse("real.text", "명령이 없습니다. sh 코드 블록에 적으세요.".to_owned());
    }
    let base = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    for word in commands.iter().flat_map(|command| command.split([' ', '='])).filter(|word| is_manifest(word)) {
        if !word.contains("://") && real.files.iter().all(|(name, _)| base(name) != base(word)) {
            refuse("real.text", format!("내려받을 수 없는 파일을 씁니다: {word}. `real.files`에 더하세요."));
        }
    }
    mistakes
}

pub(super) fn is_manifest(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

fn refusal(name: &str, text: &str) -> Option<String> {
    let mut simulator = Simulator::default();
    simulator.act(Action::Write { file: name.to_owned(), text: text.to_owned() });
    let outcome = simulator.act(Action::Run(format!("kubectl create -f {}", shlex::try_quote(name).ok()?))).outcome?;
    outcome.fails.then(|| format!("{} {}", outcome.printed.trim(), outcome.help))
}

fn collect_images(value: &Value, images: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            images.extend(fields.get("image").and_then(Value::as_str).map(str::to_owned));
            fields.values().for_each(|field| collect_images(field, images));
        }
        Value::Array(items) => items.iter().for_each(|item| collect_images(item, images)),
        _ => {}
    }
}

fn is_public(image: &str) -> bool {
    let name = image.split(':').next().unwrap_or_default();
    OFFICIAL_IMAGES.contains(&name) || (name.contains('/') && !name.contains("example.")) || image.contains("{{")
}
