//! Failures of Helm.

pub const LIBRARY: &str = "type이 library인 차트는 다른 차트에 헬퍼를 빌려줄 뿐, 혼자서는 렌더링되지 않습니다.";
pub const VALUES_NOT_A_MAP: &str = "values 파일의 맨 위는 `키: 값` 형태여야 합니다.";
pub const BAD_SET: &str =
    "값은 image.tag=v2 형태로 적습니다. 목록은 {a,b} 형태이고, 값 안의 쉼표와 키 안의 점 앞에는 역슬래시를 붙입니다.";
pub const BAD_METADATA: &str = "Chart.yaml 파일에는 name 필드와 0.1.0 형태의 version 필드가 있어야 하고, type 필드는 application 또는 library여야 합니다.";
pub const NOT_AN_OBJECT: &str = "템플릿이 만든 문서가 kind 필드를 가진 오브젝트가 아닙니다. `-}}` 표시가 줄바꿈을 지워 두 줄이 붙지 않았는지 확인하세요.";
pub const NOT_A_MAP: &str = "annotations 필드에 `이름: 값` 꼴이 아닌 것이 나왔습니다. 맵은 `{{- toYaml .Values.이름 | nindent 4 }}` 꼴로 넣으세요.";

pub fn no_chart(folder: &str) -> String {
    format!("{folder} 폴더에 Chart.yaml 파일이 없습니다. 그 파일이 있는 폴더를 적으세요.")
}

pub fn no_subchart(name: &str) -> String {
    format!(
        "dependencies에 적은 {name} 차트가 charts 폴더에 없습니다. 그 폴더 아래에 차트를 넣거나 file:// 경로를 바로잡으세요."
    )
}

pub fn subchart_values(name: &str) -> String {
    format!("{name} 키는 하위 차트의 이름이므로 그 값이 `키: 값` 형태여야 합니다.")
}

pub fn kube_version(required: &str, given: &str) -> String {
    format!("차트의 kubeVersion 조건은 {required}인데 쿠버네티스 버전은 {given}입니다.")
}

pub fn bad_release_name(name: &str) -> String {
    format!("{name} 이름은 릴리스 이름으로 쓸 수 없습니다. 소문자, 숫자, 하이픈으로 53자까지 적으세요.")
}

pub fn no_template(name: &str) -> String {
    format!("{name} 템플릿이 정의되어 있지 않습니다. _helpers.tpl 파일의 define 이름과 같은지 확인하세요.")
}

pub fn nothing_to_show(pattern: &str) -> String {
    format!(
        "{pattern} 파일에서 나온 문서가 없습니다. templates/로 시작하는 경로인지, if 조건 때문에 비어 있지는 않은지 확인하세요."
    )
}

pub fn refused_by_chart(words: &str) -> String {
    format!("차트가 required 또는 fail 함수로 렌더링을 거부했습니다. 차트가 요구하는 값을 주세요: {words}")
}

pub fn against_schema(complaints: &str) -> String {
    format!("값이 이 스키마에 맞지 않습니다. {}", complaints.trim().replace('\n', " "))
}

pub fn not_yaml(line: &str, cause: &str) -> String {
    format!(
        "템플릿이 만든 결과가 YAML이 아닙니다. indent, nindent 함수의 칸 수와 따옴표를 확인하세요. 문제가 된 줄은 `{line}`입니다. {cause}"
    )
}

pub fn parse_error(message: &str) -> String {
    let advice = match message {
        "unexpected EOF" => "if, range, with, define 가운데 {{ end }}로 닫지 않은 것이 있습니다.",
        "unexpected {{end}}" => "짝이 없는 {{ end }}가 있습니다.",
        _ if message.starts_with("function ") => {
            "그런 함수는 없습니다. 값을 읽으려던 것이면 .Values처럼 점으로 시작하세요."
        }
        _ if message.starts_with("undefined variable") => {
            "선언하지 않은 변수입니다. 변수는 그것을 선언한 블록 안에서만 쓸 수 있습니다."
        }
        _ if message.starts_with("bad character U+002D") => {
            "하이픈이 든 키는 점으로 읽을 수 없습니다. index .Values \"my-key\" 형태로 읽으세요."
        }
        _ => "{{ }} 안의 괄호와 따옴표가 짝이 맞는지 확인하세요.",
    };
    format!("템플릿 문법이 틀렸습니다. {advice}")
}

pub fn execution_error(expression: &str, message: &str) -> String {
    let advice = match message {
        _ if message.starts_with("nil pointer") => {
            "경로 중간의 키가 없습니다. values 파일에 그 키를 넣거나 철자를 고치세요. range나 with 안이라면 $.Values 형태로 읽어야 합니다."
        }
        _ if message.starts_with("can't evaluate field") => {
            "맵이 아닌 값에서 필드를 읽었습니다. range나 with 안에서는 점이 가리키는 값이 바뀌므로 $.Values 형태로 읽으세요."
        }
        _ if message.starts_with("wrong type") || message.starts_with("invalid value") => {
            "함수가 받는 타입과 값의 타입이 다릅니다. 값이 비어 있지 않은지 확인하고, 숫자는 int나 toString 함수로 바꾸세요."
        }
        _ if message.contains("incompatible types") => {
            "타입이 다른 값은 비교할 수 없습니다. values 파일의 숫자는 실수이므로 int 함수로 바꾼 뒤 비교하세요."
        }
        _ => "함수에 넘긴 인자의 수와 값을 확인하세요.",
    };
    format!("`{expression}` 식을 계산하지 못했습니다. {advice}")
}
