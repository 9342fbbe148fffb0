//! The functions that are simulated, and the rules for the types of a query's parts.
//!
//! Upstream: `checkAST` in `promql/parser/parse.go`.

use super::tree::{Kind, Node, Op, Operator, is_comparison, is_set_operator};
use Kind::{Instant, Range, Scalar, Text};

/// Names, and the kinds of their arguments.
const FUNCTIONS: [(&str, &[Kind]); 11] = [
    ("time pi", &[]),
    (
        "rate irate increase delta idelta deriv changes resets last_over_time absent_over_time present_over_time \
         avg_over_time count_over_time max_over_time min_over_time sum_over_time stddev_over_time stdvar_over_time",
        &[Range],
    ),
    ("quantile_over_time", &[Scalar, Range]),
    ("predict_linear", &[Range, Scalar]),
    ("abs ceil floor sqrt exp ln log2 log10 sgn absent scalar sort sort_desc", &[Instant]),
    ("vector", &[Scalar]),
    ("clamp", &[Instant, Scalar, Scalar]),
    ("clamp_min clamp_max round", &[Instant, Scalar]),
    ("histogram_quantile", &[Scalar, Instant]),
    ("label_replace", &[Instant, Text, Text, Text, Text]),
    ("label_join", &[Instant, Text, Text, Text]),
];

pub(super) struct Signature {
    pub name: &'static str,
    arguments: &'static [Kind],
    pub returns: Kind,
}

pub(super) fn signature(name: &str) -> Option<Signature> {
    let returns = if matches!(name, "scalar" | "time" | "pi") { Scalar } else { Instant };
    FUNCTIONS.into_iter().find_map(|(names, arguments)| {
        names.split(' ').find(|known| *known == name).map(|name| Signature { name, arguments, returns })
    })
}

/// A type error, and the byte that it is reported at.
type Checked = Result<(), (usize, String)>;

fn expect(node: &Node, kind: Kind, context: &str) -> Checked {
    if node.kind == kind {
        return Ok(());
    }
    Err((node.start, format!("expected type {} in {context}, got {}", kind.name(), node.kind.name())))
}

/// The first type error in a tree.
pub(super) fn check(node: &Node) -> Checked {
    node.children.iter().try_for_each(check)?;
    let refuse = |message: String| Err((node.start, message));
    match (&node.op, node.children.as_slice()) {
        (Op::Select(selector, _), _) if selector.matchers.iter().all(|matcher| matcher.accepts("")) => {
            refuse("vector selector must contain at least one non-empty matcher".into())
        }
        (Op::Subquery { .. }, [inner]) if inner.kind != Instant => {
            let got = match inner.kind {
                Range => "matrix",
                other => other.name(),
            };
            refuse(format!("subquery is only allowed on instant vector, got {got} instead"))
        }
        (Op::Aggregate(..), []) => refuse("no arguments for aggregate expression provided".into()),
        (Op::Aggregate(name, _), arguments @ [parameter @ .., inner]) => {
            let (wanted, given) =
                (if matches!(*name, "topk" | "bottomk" | "quantile") { 2 } else { 1 }, arguments.len());
            if wanted != given {
                return refuse(format!(
                    "wrong number of arguments for aggregate expression provided, expected {wanted}, got {given}"
                ));
            }
            expect(inner, Instant, "aggregation expression")?;
            parameter.iter().try_for_each(|parameter| expect(parameter, Scalar, "aggregation parameter"))
        }
        (Op::Call(name), _) => check_call(node, name),
        (Op::Binary(operator), _) => check_operator(node, operator),
        _ => Ok(()),
    }
}

fn check_call(node: &Node, name: &str) -> Checked {
    let kinds = signature(name).map_or(&[][..], |signature| signature.arguments);
    let (listed, given) = (kinds.len(), node.children.len());
    let wanted = match name {
        "round" | "label_join" if given + 1 < listed => format!("at least {}", listed - 1),
        "round" if given > listed => format!("at most {listed}"),
        _ if given != listed && !matches!(name, "round" | "label_join") => listed.to_string(),
        _ => {
            let context = format!("call to function {name:?}");
            let kinds = kinds.iter().chain(std::iter::repeat(&Text));
            return node.children.iter().zip(kinds).try_for_each(|(argument, &kind)| expect(argument, kind, &context));
        }
    };
    Err((node.start, format!("expected {wanted} argument(s) in call to {name:?}, got {given}")))
}

fn check_operator(node: &Node, Operator { sign, start, as_bool, grouping, join }: &Operator) -> Checked {
    if let Some(side) = node.children.iter().find(|side| matches!(side.kind, Text | Range)) {
        return Err((side.start, "binary expression must contain only scalar and instant vector types".into()));
    }
    let has_scalar = node.children.iter().any(|side| side.kind == Scalar);
    let mut copied = join.iter().flat_map(|join| &join.copied);
    Err(if *as_bool && !is_comparison(sign) {
        (*start, "bool modifier can only be used on comparison operators".into())
    } else if is_comparison(sign) && !as_bool && node.kind == Scalar {
        (*start, "comparisons between scalars must use BOOL modifier".into())
    } else if let Some(label) = copied.find(|label| grouping.keeps && grouping.labels.contains(label)) {
        (*start, format!("label {label:?} must not occur in ON and GROUP clause at once"))
    } else if has_scalar && !grouping.labels.is_empty() {
        (node.start, "vector matching only allowed between instant vectors".into())
    } else if has_scalar && is_set_operator(sign) {
        (node.start, format!("set operator {sign:?} not allowed in binary scalar expression"))
    } else if join.is_some() && is_set_operator(sign) {
        (node.start, format!("no grouping allowed for {sign:?} operation"))
    } else {
        return Ok(());
    })
}
