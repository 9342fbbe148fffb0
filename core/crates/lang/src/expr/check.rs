//! The type check that comes before a run. It also fetches the variables that the program mentions.

use super::builtins::{self, Signature};
use super::parser::{Node, Op};
use super::value::Kind::{self, Any, Bool, Float, Int, List, Map, Nil, Text, Vector};
use super::{Dialect, Error, Scope, Value, closures, invalid, unsupported};

pub(super) fn check(root: &Node, scope: &dyn Scope, dialect: Dialect) -> Result<Vec<(String, Value)>, Error> {
    let mut checker = Checker { scope, dialect, variables: Vec::new(), locals: Vec::new() };
    checker.kind(root)?;
    Ok(checker.variables)
}

struct Checker<'a> {
    scope: &'a dyn Scope,
    dialect: Dialect,
    variables: Vec<(String, Value)>,
    locals: Vec<(String, Kind)>,
}

impl Checker<'_> {
    fn kind(&mut self, node: &Node) -> Result<Kind, Error> {
        match (&node.op, node.children.as_slice()) {
            (Op::Constant(value), _) => return Ok(value.kind()),
            (Op::Name(name), _) => return self.name(name),
            (Op::Pointer(name), _) => {
                return self.local(name).map_or_else(|| invalid(format!("unknown pointer {name}")), Ok);
            }
            (Op::Let(name), [value, body]) => {
                if self.local(name).is_some() {
                    return invalid(format!("cannot redeclare variable {name}"));
                }
                let kind = self.kind(value)?;
                return self.with(&[(name, kind)], body);
            }
            (Op::Call(name), arguments) => return self.call(name, arguments),
            (Op::Binary("in"), [sought, Node { op: Op::List, children: items, .. }]) => {
                return among(self.kind(sought)?, &self.kinds(items)?);
            }
            _ => {}
        }
        let kinds = self.kinds(&node.children)?;
        match (&node.op, kinds.as_slice()) {
            (Op::Unary("!" | "not"), [Bool | Any]) => Ok(Bool),
            (Op::Unary("-" | "+"), &[kind @ (Int | Float | Any)]) => Ok(kind),
            (Op::Unary(sign), [kind]) => invalid(format!("invalid operation: {sign} (mismatched type {kind})")),
            (Op::Binary(sign), &[left, right]) => binary(sign, left, right),
            (Op::Member { optional }, &[container, key]) => member(container, key, *optional, node),
            (Op::Slice, &[container @ (Any | Text | List | Vector), ..]) => Ok(container),
            (Op::Slice, [container, ..]) => invalid(format!("cannot slice {container}")),
            (Op::Choice, &[Bool | Any, then, otherwise]) => Ok(if then == otherwise { then } else { Any }),
            (Op::Choice, [kind, ..]) => invalid(format!("non-bool expression (type {kind}) used as condition")),
            (Op::List, _) => Ok(List),
            _ => Ok(Map),
        }
    }

    fn kinds(&mut self, nodes: &[Node]) -> Result<Vec<Kind>, Error> {
        nodes.iter().map(|node| self.kind(node)).collect()
    }

    fn local(&self, name: &str) -> Option<Kind> {
        self.locals.iter().rev().find(|(known, _)| known == name).map(|&(_, kind)| kind)
    }

    fn with(&mut self, locals: &[(&str, Kind)], body: &Node) -> Result<Kind, Error> {
        let outer = self.locals.len();
        self.locals.extend(locals.iter().map(|&(name, kind)| (name.to_owned(), kind)));
        let kind = self.kind(body);
        self.locals.truncate(outer);
        kind
    }

    fn name(&mut self, name: &str) -> Result<Kind, Error> {
        if let Some(kind) = self.local(name) {
            return Ok(kind);
        }
        if !self.variables.iter().any(|(known, _)| known == name) {
            let Some(value) = self.scope.variable(name) else { return invalid(format!("unknown name {name}")) };
            self.variables.push((name.to_owned(), value));
        }
        let kind = self.variables.iter().find(|(known, _)| known == name).map_or(Any, |(_, value)| value.kind());
        // The newer release leaves what to do with a nil variable to the run.
        Ok(if kind == Nil && self.dialect == Dialect::Workflows { Any } else { kind })
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Result<Kind, Error> {
        if self.scope.has_function(name) {
            return self.kinds(arguments).map(|_| Any);
        }
        if closures::takes_closure(name, self.dialect) {
            return self.closure_call(name, arguments);
        }
        let Some(Signature { arity, returns }) = builtins::signature(name, self.dialect) else {
            return if builtins::is_unsimulated(name, self.dialect) {
                unsupported(&format!("{name}()"))
            } else {
                invalid(format!("unknown name {name}"))
            };
        };
        check_arity(name, arguments.len(), arity)?;
        match (name, self.kinds(arguments)?.as_slice()) {
            ("isNaN" | "isInf", [kind @ (Bool | Text | List | Vector | Map)]) => {
                invalid(format!("cannot use {kind} as argument (type float64) to call {name} "))
            }
            ("max" | "min", [kind @ (List | Vector), ..]) if self.dialect == Dialect::Rollouts => {
                invalid(format!("invalid argument for {name} (type {kind})"))
            }
            ("len", [kind @ (Bool | Int | Float)]) => invalid(format!("invalid argument for len (type {kind})")),
            _ => Ok(returns),
        }
    }

    fn closure_call(&mut self, name: &str, arguments: &[Node]) -> Result<Kind, Error> {
        let closure_is_optional = self.dialect == Dialect::Workflows && matches!(name, "count" | "sum");
        let has_third = matches!(name, "reduce" | "sortBy");
        check_arity(name, arguments.len(), (2 - usize::from(closure_is_optional), 2 + usize::from(has_third)))?;
        let (mut list, mut answer) = (Any, Any);
        for (position, argument) in arguments.iter().enumerate() {
            match position {
                0 => list = self.kind(argument)?,
                1 => {
                    let item = if list == Vector { Float } else { Any };
                    let locals = [("#", item), ("#index", Int), ("#acc", Any)];
                    answer = self.with(&locals[..2 + usize::from(name == "reduce")], argument)?;
                }
                _ => _ = self.kind(argument)?,
            }
            if !matches!(list, Any | List | Vector) {
                return invalid(format!("builtin {name} takes only array (got {list})"));
            }
        }
        if closures::is_test(name) && !matches!(answer, Any | Bool) {
            return invalid(format!("predicate should return boolean (got {answer})"));
        }
        Ok(match name {
            "all" | "none" | "any" | "one" => Bool,
            "count" => Int,
            "filter" | "map" | "sortBy" => List,
            _ => Any,
        })
    }
}

fn check_arity(name: &str, given: usize, (least, most): (usize, usize)) -> Result<(), Error> {
    match given {
        _ if given < least => invalid(format!("not enough arguments to call {name}")),
        _ if given > most => invalid(format!("too many arguments to call {name}")),
        _ => Ok(()),
    }
}

fn binary(sign: &str, left: Kind, right: Kind) -> Result<Kind, Error> {
    let both = |allowed: &[Kind]| [left, right].iter().all(|kind| *kind == Any || allowed.contains(kind));
    let numbers = both(&[Int, Float]);
    let combined = match (left, right) {
        (Any, _) | (_, Any) => Any,
        _ if left == right => left,
        _ => Float,
    };
    let comparable = |a, b| a == b || [a, b].iter().any(|kind| matches!(kind, Any | Nil));
    let (allowed, result) = match sign {
        "==" | "!=" => (numbers || both(&[List, Vector]) || comparable(left, right), Bool),
        "and" | "&&" | "or" | "||" => (both(&[Bool]), Bool),
        "<" | ">" | "<=" | ">=" => (numbers || both(&[Text]), Bool),
        "+" => (numbers || both(&[Text]), combined),
        "-" | "*" => (numbers, combined),
        "/" | "**" | "^" => (numbers, Float),
        "%" => (both(&[Int]), combined),
        ".." => (both(&[Int]), List),
        "in" if right == Vector && !matches!(left, Int | Float | Any | Nil) => {
            return invalid(format!("cannot use {left} as type float64 in array"));
        }
        "in" => (matches!(right, Any | List | Vector | Map), Bool),
        "??" | "?:" => (true, if left == right { left } else { Any }),
        _ => (both(&[Text]), Bool),
    };
    if allowed {
        Ok(result)
    } else {
        invalid(format!("invalid operation: {sign} (mismatched types {left} and {right})"))
    }
}

/// A list that is written out with items of one type is searched only for a value of that type.
fn among(sought: Kind, items: &[Kind]) -> Result<Kind, Error> {
    match items.first().filter(|first| items.iter().all(|item| item == *first)) {
        Some(&item) if binary("==", sought, item).is_err() => {
            invalid(format!("cannot use {sought} as type {item} in array"))
        }
        _ => Ok(Bool),
    }
}

fn member(container: Kind, key: Kind, optional: bool, node: &Node) -> Result<Kind, Error> {
    match (container, key) {
        (Any, _) | (Map, Any | Text | Nil) | (List, Any | Int) => Ok(Any),
        (Vector, Any | Int) => Ok(Float),
        (Map, _) => invalid(format!("cannot use {key} to get an element from {container}")),
        (List | Vector, _) => invalid(format!("array elements can only be selected using an integer (got {key})")),
        _ => match node.children.last().map(|key| &key.op) {
            Some(Op::Constant(Value::Text(field))) if container == Nil && !optional => {
                invalid(format!("type <nil> has no field {field}"))
            }
            _ if container == Nil && optional => Ok(Any),
            _ => invalid(format!("type {container}[{key}] is undefined")),
        },
    }
}
