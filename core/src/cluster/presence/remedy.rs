//! What the learner is told of a missing object, and the command that makes it.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use sai_kinds::ObjectRef;
use sai_lang::korean::Korean;
use serde_json::{Map, Value, json};

/// What a made key holds until the learner says better.
const PLACEHOLDER: &str = "example";

#[derive(Clone, Debug, PartialEq)]
pub struct Lack {
    pub object: ObjectRef,
    /// If so, only keys are missing.
    pub exists: bool,
    pub keys: BTreeSet<String>,
    /// There is none if a command needed it.
    pub needed_by: Option<ObjectRef>,
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

impl Lack {
    /// A line for the terminal that makes what is missing.
    pub fn command(&self) -> String {
        let ObjectRef { kind, namespace, name } = &self.object;
        let (resource, word) = (kind.to_lowercase(), quoted(name));
        let literals = self.keys.iter().map(|key| format!(" --from-literal={}={PLACEHOLDER}", quoted(key)));
        let command = match kind.as_str() {
            _ if self.exists => format!("kubectl patch {resource} {word} --type merge -p {}", quoted(&self.patch())),
            "ConfigMap" => format!("kubectl create configmap {word}{}", literals.collect::<String>()),
            "Secret" => format!("kubectl create secret generic {word}{}", literals.collect::<String>()),
            "PriorityClass" => format!("kubectl create priorityclass {word} --value=1000"),
            "PersistentVolumeClaim" => {
                let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
                let claim = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
                format!("echo {} | kubectl create -f -", quoted(&claim.to_string()))
            }
            _ => format!("kubectl create {resource} {word}"),
        };
        if namespace.is_empty() { command } else { format!("{command} -n {}", quoted(namespace)) }
    }

    /// What is missing, and on the next line how to make it.
    pub fn with_command(&self) -> String {
        format!("{}\n  {}", self.korean(), self.command())
    }

    fn patch(&self) -> String {
        let is_secret = self.object.kind == "Secret";
        let value = if is_secret { BASE64_STANDARD.encode(PLACEHOLDER) } else { PLACEHOLDER.to_owned() };
        let data: Map<_, _> = self.keys.iter().map(|key| (key.clone(), Value::from(value.as_str()))).collect();
        json!({"data": data}).to_string()
    }

    /// For the button that runs [`Self::command`].
    pub fn label(&self) -> String {
        if self.exists { "키 추가하기".to_owned() } else { format!("{} 만들기", noun(&self.object)) }
    }
}

fn noun(object: &ObjectRef) -> &str {
    match object.kind.as_str() {
        "Namespace" => "네임스페이스",
        "ConfigMap" => "컨피그맵",
        "Secret" => "시크릿",
        "ServiceAccount" => "서비스 어카운트",
        "PersistentVolumeClaim" => "볼륨 클레임",
        "PriorityClass" => "우선순위 클래스",
        _ => "오브젝트",
    }
}

fn place(object: &ObjectRef) -> String {
    match object.namespace.as_str() {
        "" => "클러스터".to_owned(),
        namespace => format!("`{namespace}` 네임스페이스"),
    }
}

impl Korean for Lack {
    fn korean(&self) -> String {
        let (object, keys) = (&self.object, Vec::from_iter(self.keys.iter().map(String::as_str)).join("`, `"));
        let need = self.needed_by.as_ref().map(|by| format!("`{by}` 오브젝트에 필요한 ")).unwrap_or_default();
        let what = match self.exists {
            true => format!("{need}`{keys}` 키가 `{object}` 오브젝트에 없습니다."),
            false => format!("{need}`{object}` 오브젝트가 {}에 없습니다.", place(object)),
        };
        match self.keys.is_empty() {
            true => what,
            false => format!("{what} 값은 임시로 `{PLACEHOLDER}` 문자열을 넣어 만들 수 있습니다."),
        }
    }
}

pub(super) fn made_up(object: &ObjectRef, key: Option<&str>) -> String {
    match key {
        Some(key) => format!("`{object}` 오브젝트에 `{key}` 키가 없지만 있다고 가정했습니다."),
        None => format!("{}에 `{object}` 오브젝트가 없지만 있다고 가정했습니다.", place(object)),
    }
}

pub(super) fn how_to_make(object: &ObjectRef) -> String {
    let lack = Lack { object: object.clone(), exists: false, keys: BTreeSet::new(), needed_by: None };
    format!("{} 이름이 맞다면 `{}` 명령으로 먼저 만드세요.", lack.korean(), lack.command())
}

pub(super) fn namespace_is_terminating(namespace: &str) -> String {
    format!(
        "`{namespace}` 네임스페이스는 삭제 중이므로 새 오브젝트를 만들 수 없습니다. 삭제가 끝난 뒤 네임스페이스부터 다시 만드세요."
    )
}
