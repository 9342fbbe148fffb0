use sai_lang::korean::Korean;

use super::reason::{Flaw, SetReason};
use crate::korean::application::stands_in;
use crate::limits;
use crate::step::Choice;

/// Of many Applications, a sentence names the first few.
const NAMED: usize = 3;

pub(super) const EMPTY: Choice = Choice { word: "empty", label: "아무것도 찾지 못함" };
pub(super) const FAILS: Choice = Choice { word: "fails", label: "제너레이터 실패" };

pub(super) fn what_generator_gives(name: &str) -> String {
    format!(
        "`{name}` 제너레이터는 바깥 서비스에 물어야 해서 시뮬레이션하지 않습니다. 나올 파라미터를 `list` 제너레이터로 바꿔 적으면 그대로 진행합니다. 실제 환경이라면 이 제너레이터는 어떻게 될까요?"
    )
}

pub(super) fn unsupported_setting(key: &str) -> String {
    format!(
        "argocd-cmd-params-cm의 `{key}` 설정은 시뮬레이션하지 않는데, 실제로는 이 설정 때문에 만들어지는 애플리케이션이 달라질 수 있습니다. 없는 것처럼 진행할까요?"
    )
}

pub(super) fn unsupported(name: &str) -> String {
    format!(
        "`{name}` 부분은 시뮬레이션하지 않아 어떤 애플리케이션이 나올지 알 수 없습니다. 그 자리에 나올 값을 직접 적어 주세요."
    )
}

pub(super) fn too_much() -> String {
    format!(
        "이 ApplicationSet은 시뮬레이터의 한도를 넘습니다. 파라미터 묶음을 {}개 아래로 줄이거나 템플릿을 간단하게 고쳐 주세요.",
        limits::GENERATED_APPLICATIONS
    )
}

impl Korean for SetReason {
    fn korean(&self) -> String {
        use SetReason::*;
        match self {
            WrongNamespace { namespace } => format!(
                "이 ApplicationSet은 {namespace} 네임스페이스에 있어서 컨트롤러가 보지 않습니다. `metadata.namespace` 값을 argocd로 적으세요."
            ),
            ReadGit { commit, unpushed: 0 } => format!("Git 제너레이터가 {commit} 커밋을 읽었습니다."),
            ReadGit { commit, unpushed } => {
                format!("Git 제너레이터가 {commit} 커밋을 읽었습니다. 푸시하지 않은 커밋 {unpushed}개는 보이지 않습니다.")
            }
            Created { names } => format!(
                "파라미터 묶음을 템플릿에 넣어, 아직 없는 애플리케이션 {}개({}{})를 만듭니다.",
                names.len(),
                names[..names.len().min(NAMED)].join(", "),
                if names.len() > NAMED { " 등" } else { "" }
            ),
            Adopted { name } => format!("{name} 애플리케이션이 소유자 없이 이미 있으므로 넘겨받아 템플릿대로 맞춥니다."),
            Updated { name, field } => format!(
                "{name} 애플리케이션의 `{field}` 필드가 템플릿의 결과와 다르므로 템플릿대로 맞춥니다. 이 애플리케이션의 선언은 ApplicationSet에 있습니다."
            ),
            Deleted { name, cascades: true } => format!(
                "제너레이터가 더는 {name} 애플리케이션을 만들지 않으므로 지웁니다. 파이널라이저가 있어 배포한 오브젝트도 함께 지워집니다."
            ),
            Deleted { name, cascades: false } => format!(
                "제너레이터가 더는 {name} 애플리케이션을 만들지 않으므로 지웁니다. 파이널라이저가 없어 배포한 오브젝트는 남습니다."
            ),
            NotUpdated { count, policy } => {
                format!("애플리케이션 {count}개가 템플릿의 결과와 다르지만, `{policy}` 정책이므로 고치지 않습니다.")
            }
            NotDeleted { count, policy } => {
                format!("애플리케이션 {count}개는 제너레이터가 더는 만들지 않지만, `{policy}` 정책이므로 지우지 않습니다.")
            }
            UpToDate { count } => format!("애플리케이션 {count}개에 바꿀 것이 없습니다."),
            NothingGenerated => "제너레이터가 파라미터 묶음을 하나도 만들지 않았습니다. 오류는 아닙니다. 경로 패턴과 셀렉터가 맞는지, 파일을 푸시했는지 확인하세요.".into(),
            NoClusterSelected => "제너레이터가 파라미터 묶음을 하나도 만들지 않았습니다. `clusters` 제너레이터의 셀렉터는 argocd 네임스페이스에 있는 클러스터 Secret의 레이블을 봅니다. Secret이 없는 in-cluster는 셀렉터를 적으면 빠집니다.".into(),
            StandsIn { url } => stands_in(url),
            Unfilled { text, is_go_template: true } => format!(
                "없는 파라미터를 써서 `{text}` 값이 나왔습니다. `goTemplateOptions` 목록에 `missingkey=error` 옵션을 적으면 어느 파라미터인지 오류로 알려 줍니다."
            ),
            Unfilled { text, is_go_template: false } => format!(
                "`{text}` 값에 채우지 못한 자리가 남았습니다. 파라미터의 이름을 확인하세요. 점으로 시작하는 이름과 함수는 `goTemplate: true` 설정이 있어야 쓸 수 있습니다."
            ),
            CannotGenerate(flaw) => format!("{} 고칠 때까지 애플리케이션을 만들거나 고치거나 지우지 않습니다.", flaw.korean()),
            Skipped { name, flaw } => format!("{name} 애플리케이션을 만들거나 고치지 못했습니다. {}", flaw.korean()),
            AwaitsAnswer => "시뮬레이터가 알 수 없는 것이 있어 결과를 적지 않고 기다립니다.".into(),
            Released { count, policy } => format!(
                "`{policy}` 정책은 애플리케이션을 지우지 않으므로, 애플리케이션 {count}개에서 소유자 참조를 떼어 남겨 둡니다."
            ),
            Deleting => "삭제 중인 ApplicationSet입니다. 소유한 애플리케이션은 가비지 컬렉터가 지웁니다.".into(),
        }
    }
}

impl Korean for Flaw {
    fn korean(&self) -> String {
        use Flaw::*;
        match self {
            NotText { key } => format!(
                "list 제너레이터의 `{key}` 값이 문자열이 아닙니다. 따옴표로 감싸거나 `goTemplate: true` 설정을 켜세요."
            ),
            NotParameters { place } => format!("`{place}`에 적은 파라미터가 `이름: 값` 꼴의 묶음이 아닙니다."),
            Unreadable { explanation } | Source { explanation } | Refused { explanation } => explanation.clone(),
            NoPatterns => "Git 제너레이터에는 `directories` 목록이나 `files` 목록이 있어야 합니다.".into(),
            NoProject { name } => format!("`{name}` 프로젝트가 없습니다. AppProject를 먼저 만들거나 `project` 값을 고치세요."),
            Selector => "셀렉터가 잘못되었습니다. In, NotIn 연산자에는 `values` 목록을 적고, Exists, DoesNotExist 연산자에는 적지 않습니다.".into(),
            MatrixOfTwo => "matrix 제너레이터에는 제너레이터를 정확히 둘 적습니다. 셋을 조합하려면 그 안에 matrix 제너레이터를 하나 더 넣으세요.".into(),
            MergeOfSeveral => "merge 제너레이터에는 둘 이상의 제너레이터와 `mergeKeys` 목록이 있어야 합니다.".into(),
            OneGeneratorEach => "matrix, merge 제너레이터의 항목마다 제너레이터를 하나씩 적어야 하고, 이 둘은 한 번만 겹쳐 넣을 수 있습니다.".into(),
            Conflict { key } => format!(
                "두 제너레이터가 `{key}` 파라미터에 서로 다른 값을 줍니다. 이름을 바꾸거나, Git 제너레이터라면 `pathParamPrefix` 필드를 적으세요."
            ),
            NotUnique { key } => format!("`mergeKeys` 값이 `{key}`인 파라미터 묶음이 한 제너레이터에 둘 이상 있습니다."),
            Template { problem } => format!(
                "템플릿을 채우지 못했습니다(`{problem}`). `goTemplate: true` 설정에서는 파라미터를 `{{{{.이름}}}}` 꼴로 쓰고, 아니면 `{{{{이름}}}}` 꼴로 씁니다."
            ),
            TemplateOption { option } => {
                format!("`{option}` 옵션은 Go 템플릿에 없어서 컨트롤러가 조건도 적지 못하고 실패합니다. `missingkey=error` 꼴로 적으세요.")
            }
            Patch { explanation } => format!("`templatePatch` 필드를 채운 결과를 애플리케이션에 적용할 수 없습니다. {explanation}"),
            Told { generator } => format!("`{generator}` 제너레이터가 실패한다고 답했습니다."),
            SameName => "이 이름이 여러 파라미터 묶음에서 나옵니다. 묶음마다 다른 파라미터를 `template.metadata.name` 값에 넣으세요.".into(),
            Destination(flaw) => flaw.korean(),
            OwnedByAnother { owner } => format!("같은 이름의 애플리케이션을 이미 {owner} 오브젝트가 소유하고 있습니다. 이름이 겹치지 않게 고치세요."),
        }
    }
}
