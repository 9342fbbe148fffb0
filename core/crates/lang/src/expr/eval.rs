//! Runs a checked tree, within a budget of work.

use std::collections::BTreeMap;

use super::parser::{Node, Op};
use super::{Dialect, Error, Scope, Value, builtins, closures, invalid, operators};
use crate::limits;

pub(super) struct Machine<'a> {
    scope: &'a dyn Scope,
    pub dialect: Dialect,
    /// The scope's variables, then `let` bindings and closure pointers, innermost last.
    bindings: Vec<(String, Value)>,
    work_left: usize,
}

impl<'a> Machine<'a> {
    pub fn new(scope: &'a dyn Scope, variables: Vec<(String, Value)>, dialect: Dialect) -> Self {
        Self { scope, dialect, bindings: variables, work_left: limits::EXPRESSION_WORK }
    }

    pub fn work_done(&self) -> usize {
        limits::EXPRESSION_WORK - self.work_left
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Error> {
        crate::effort::count(work);
        self.work_left = self.work_left.checked_sub(work).ok_or(Error::TooLarge)?;
        Ok(())
    }

    /// Pays for walking a whole value. Values share their parts, so a short program can describe an enormous or
    /// very deep one; whatever is built or walked goes through here first.
    pub fn weigh(&mut self, value: &Value) -> Result<(), Error> {
        self.weigh_within(value, limits::EXPRESSION_DEPTH)
    }

    fn weigh_within(&mut self, value: &Value, depth: usize) -> Result<(), Error> {
        let depth = depth.checked_sub(1).ok_or(Error::TooLarge)?;
        self.spend(1 + value.as_text().map_or(0, str::len))?;
        match value {
            Value::Map(map) => map.iter().try_for_each(|(key, item)| {
                self.spend(key.len() / 8)?;
                self.weigh_within(item, depth)
            }),
            _ => value.as_list().unwrap_or_default().iter().try_for_each(|item| self.weigh_within(item, depth)),
        }
    }

    pub fn weighed(&mut self, value: Value) -> Result<Value, Error> {
        self.weigh(&value).map(|()| value)
    }

    pub fn eval_with(&mut self, bindings: &[(&str, Value)], body: &Node) -> Result<Value, Error> {
        let outer = self.bindings.len();
        self.bindings.extend(bindings.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
        let value = self.eval(body);
        self.bindings.truncate(outer);
        value
    }

    pub fn eval(&mut self, node: &Node) -> Result<Value, Error> {
        self.spend(1)?;
        match (&node.op, node.children.as_slice()) {
            (Op::Constant(value), _) => Ok(value.clone()),
            (Op::Name(name) | Op::Pointer(name), _) => {
                let bound = self.bindings.iter().rev().find(|(known, _)| known == name);
                Ok(bound.map_or(Value::Nil, |(_, value)| value.clone()))
            }
            (Op::Let(name), [value, body]) => {
                let value = self.eval(value)?;
                self.eval_with(&[(name, value)], body)
            }
            (Op::Choice, [condition, then, otherwise]) => {
                let holds = truth(&self.eval(condition)?)?;
                self.eval(if holds { then } else { otherwise })
            }
            (Op::Unary(sign), [operand]) => operators::unary(sign, &self.eval(operand)?),
            (Op::Binary(sign), [left, right]) => self.binary(sign, left, right),
            (Op::Member { .. }, _) => Ok(self.chain(node)?.unwrap_or(Value::Nil)),
            (Op::Slice, [container, from, to]) => {
                let part = operators::slice(&self.eval(container)?, &self.eval(from)?, &self.eval(to)?)?;
                self.weighed(part)
            }
            (Op::Call(name), arguments) => self.call(name, arguments),
            (Op::Map, entries) => self.map(entries),
            (_, items) => {
                let list = self.eval_all(items)?.into();
                self.weighed(list)
            }
        }
    }

    fn eval_all(&mut self, nodes: &[Node]) -> Result<Vec<Value>, Error> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    fn binary(&mut self, sign: &str, left: &Node, right: &Node) -> Result<Value, Error> {
        let left = self.eval(left)?;
        if sign == "in"
            && self.dialect == Dialect::Rollouts
            && is_list_of_strings(right)
            && !matches!(left, Value::Text(_) | Value::Nil)
        {
            let kind = left.kind();
            return invalid(format!("reflect.Value.MapIndex: value of type {kind} is not assignable to type string"));
        }
        let left_decides = match sign {
            "and" | "&&" => !truth(&left)?,
            "or" | "||" | "?:" => truth(&left)?,
            "??" => !matches!(left, Value::Nil),
            _ => {
                let right = self.eval(right)?;
                return operators::binary(self, sign, &left, &right);
            }
        };
        if left_decides { Ok(left) } else { self.eval(right) }
    }

    /// A run of member accesses. `None` means that a `?.` met nil, which skips the rest of the run.
    fn chain(&mut self, node: &Node) -> Result<Option<Value>, Error> {
        let (Op::Member { optional }, [container, key]) = (&node.op, node.children.as_slice()) else {
            return self.eval(node).map(Some);
        };
        match self.chain(container)? {
            None => Ok(None),
            Some(Value::Nil) if *optional => Ok(None),
            Some(container) => {
                let key = self.eval(key)?;
                self.weigh(&key)?;
                operators::fetch(&container, &key, self.dialect).map(Some)
            }
        }
    }

    fn map(&mut self, entries: &[Node]) -> Result<Value, Error> {
        let mut map = BTreeMap::new();
        for [key, value] in self.eval_all(entries)?.as_chunks::<2>().0 {
            map.insert(text(key)?.to_owned(), value.clone());
        }
        self.weighed(map.into())
    }

    fn call(&mut self, name: &str, arguments: &[Node]) -> Result<Value, Error> {
        let is_callers = self.scope.has_function(name);
        if !is_callers && closures::takes_closure(name, self.dialect) {
            return closures::call(self, name, arguments);
        }
        let arguments = self.eval_all(arguments)?;
        if !is_callers && matches!(name, "len" | "first" | "last" | "get" | "type") {
            self.spend(arguments.iter().filter_map(Value::as_text).map(str::len).sum())?;
            return builtins::call(self, name, &arguments);
        }
        arguments.iter().try_for_each(|argument| self.weigh(argument))?;
        let value = if is_callers { self.scope.call(name, &arguments) } else { builtins::call(self, name, &arguments) };
        self.weighed(value?)
    }
}

pub(super) fn truth(value: &Value) -> Result<bool, Error> {
    if let Value::Bool(flag) = value { Ok(*flag) } else { not_a("bool", value) }
}

pub(super) fn text(value: &Value) -> Result<&str, Error> {
    value.as_text().map_or_else(|| not_a("string", value), Ok)
}

pub(super) fn not_a<T>(wanted: &str, value: &Value) -> Result<T, Error> {
    let found = if matches!(value, Value::Nil) { "nil".to_owned() } else { value.kind().to_string() };
    invalid(format!("interface conversion: interface {{}} is {found}, not {wanted}"))
}

/// The optimiser turns such a list into a map, in which nothing but a string can be looked up.
fn is_list_of_strings(node: &Node) -> bool {
    let is_string = |item: &Node| matches!(item.op, Op::Constant(Value::Text(_)));
    matches!(node.op, Op::List) && !node.children.is_empty() && node.children.iter().all(is_string)
}
