//! `jaq` has no bounds of its own. So every part of a filter, and of the library, is followed by a call that counts the
//! work and halts once there is too much, which no `try` can catch.

use std::cell::Cell;

use jaq_core::box_iter::box_once;
use jaq_core::data::HasLut;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Pattern, Term};
use jaq_core::native::{self, Fun};
use jaq_core::ops::Math;
use jaq_core::path::{Opt, Part};
use jaq_core::{DataT, Exn, Lut, Native, ValX};
use jaq_json::{Num, Val};
use jaq_std::ValT;

use super::Failure;
use crate::limits;

/// They would read the machine that runs the simulator.
const IMPURE: [&str; 4] = ["env", "now", "localtime", "strflocaltime"];
/// A string times a number is weighed before it is made.
const PRODUCTS: &str =
    "def _times(l; r): r as $r | l as $l | _repeats($l; $r) | $l * $r; def _scale(l; $r): l |= _times(.; $r);";

pub(super) struct Metered;

impl DataT for Metered {
    type V<'a> = Val;
    type Data<'a> = Fuel<'a>;
}

#[derive(Clone, Copy)]
pub(super) struct Fuel<'a> {
    pub lut: &'a Lut<Metered>,
    pub spent: &'a Cell<usize>,
}

impl<'a> HasLut<'a, Metered> for Fuel<'a> {
    fn lut(&self) -> &'a Lut<Metered> {
        self.lut
    }
}

impl Fuel<'_> {
    pub fn is_spent(&self) -> bool {
        self.spent.get() > limits::SHELL_TOOL_WORK
    }

    /// Whether some is left.
    fn spend(&self, work: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(work));
        !self.is_spent()
    }

    pub fn weigh(&self, value: &Val) -> bool {
        self.weigh_within(value, 2 * limits::MAX_SHELL_DEPTH)
    }

    fn weigh_within(&self, value: &Val, depth: usize) -> bool {
        let inner = |value| self.weigh_within(value, depth - 1);
        match value {
            _ if depth == 0 => self.spend(usize::MAX),
            Val::Arr(items) => self.spend(1) && items.iter().all(inner),
            Val::Obj(entries) => self.spend(1) && entries.iter().all(|(key, value)| inner(key) && inner(value)),
            // Integers have no size of their own in `jaq`.
            Val::Num(_) if value.is_int() && value.as_f64().is_none_or(|number| number.abs() > 1e300) => {
                self.spend(usize::MAX)
            }
            _ => self.spend(1 + value.as_bytes().map_or(0, |bytes| bytes.len() / 16)),
        }
    }
}

fn pass<'a, T>(may_go_on: bool, value: T) -> ValX<'a, T, Val> {
    if may_go_on { Ok(value) } else { Err(Exn::halt(5)) }
}

/// jq has one kind of number, so `10 / 5` is `2` and not `2.0`.
fn as_jq_shows(value: Val) -> Val {
    match value {
        Val::Num(Num::Float(number)) if number.abs() < 1e17 && number as i64 as f64 == number => {
            Val::Num(Num::from_integral(number as i64))
        }
        value => value,
    }
}

pub(super) fn functions() -> impl Iterator<Item = Fun<Metered>> {
    let tick = Native::<Metered>::new(|(ctx, value)| box_once(pass(ctx.data().spend(4), value)))
        .with_paths(|(ctx, value)| box_once(pass(ctx.data().spend(4), value)))
        .with_update(
            |(ctx, value), update| if ctx.data().spend(4) { update(value) } else { box_once(pass(false, value)) },
        );
    let weigh = Native::<Metered>::new(|(ctx, value)| box_once(pass(ctx.data().weigh(&value), as_jq_shows(value))))
        .with_paths(|(ctx, value)| box_once(pass(ctx.data().spend(4), value)))
        .with_update(|(_, value), update| update(value));
    let repeats = Native::<Metered>::new(|(mut ctx, value)| {
        let factors = [ctx.pop_var(), ctx.pop_var()];
        let bytes = factors.iter().find_map(|factor| factor.as_bytes()).map_or(0, <[u8]>::len);
        let times = factors.iter().find_map(ValT::as_f64).unwrap_or(0.0);
        box_once(pass(ctx.data().spend((bytes as f64 * times / 16.0) as usize), value))
    });
    let library = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let own = [("_tick", native::v(0), tick), ("_weigh", native::v(0), weigh), ("_repeats", native::v(2), repeats)];
    library.filter(|(name, ..)| !IMPURE.contains(name)).chain(own)
}

/// The parser recurses, so a filter is refused beforehand if it could nest too deep.
pub(super) fn may_nest_too_deep(text: &str) -> bool {
    let depths = text.chars().scan(0_usize, |depth, c| {
        *depth = (*depth + usize::from("([{".contains(c))).saturating_sub(usize::from(")]}".contains(c)));
        Some(*depth)
    });
    let openers = ["-", "|", "=", "//", "if", "try", "def", "reduce", "foreach"];
    depths.max() > Some(limits::MAX_SHELL_DEPTH / 2)
        || openers.iter().map(|opener| text.matches(opener).count()).sum::<usize>() > 2 * limits::MAX_SHELL_DEPTH
}

pub(super) fn definitions<'s>(
    library: Vec<Def<&'static str>>,
    main: Def<&'s str>,
) -> Result<Vec<Def<&'s str>>, Failure> {
    let mut definitions: Vec<Def<&'s str>> =
        jaq_core::load::parse(PRODUCTS, |parser| parser.defs()).unwrap_or_default();
    for (mut definition, is_library) in library.into_iter().map(|definition| (definition, true)).chain([(main, false)])
    {
        Meter { open: Vec::new(), is_library, depth: 0 }.definition(&mut definition)?;
        definitions.push(definition);
    }
    Ok(definitions)
}

struct Meter<'s> {
    /// The definitions that are being gone through, each with the number of its arguments.
    open: Vec<(&'s str, usize)>,
    /// The library calls itself only last, or as deep as a value is. A user's filter could overflow the stack.
    is_library: bool,
    depth: usize,
}

fn piped<'s>(left: Term<&'s str>, right: Term<&'s str>) -> Term<&'s str> {
    Term::BinOp(Box::new(left), BinaryOp::Pipe(None), Box::new(right))
}

fn is_slice<T>(part: &(Part<T>, Opt)) -> bool {
    matches!(part, (Part::Range(Some(_), _) | Part::Range(_, Some(_)), Opt::Essential))
}

impl<'s> Meter<'s> {
    fn definition(&mut self, definition: &mut Def<&'s str>) -> Result<(), Failure> {
        self.open.push((definition.name, definition.args.len()));
        self.term(&mut definition.body)?;
        self.open.pop();
        Ok(())
    }

    fn term(&mut self, term: &mut Term<&'s str>) -> Result<(), Failure> {
        self.depth += 1;
        if self.depth > 2 * limits::MAX_SHELL_DEPTH {
            return Err(Failure::Bound);
        }
        if let Term::Def(definitions, _) = term {
            definitions.iter_mut().try_for_each(|definition| self.definition(definition))?;
        }
        parts(term).into_iter().try_for_each(|part| self.term(part))?;
        self.depth -= 1;
        let call = |name| Term::Call(name, Vec::new());
        *term = match std::mem::take(term) {
            Term::Call(name, arguments) if self.open.contains(&(name, arguments.len())) => match self.is_library {
                true => piped(call("_tick"), Term::Call(name, arguments)),
                false => return Err(Failure::Undefined(name.to_owned())),
            },
            Term::BinOp(left, BinaryOp::Math(Math::Mul), right) => {
                piped(Term::Call("_times", vec![*left, *right]), call("_weigh"))
            }
            Term::BinOp(left, BinaryOp::UpdateMath(Math::Mul), right) => {
                piped(Term::Call("_scale", vec![*left, *right]), call("_weigh"))
            }
            Term::BinOp(left, BinaryOp::Math(Math::Div), right) if !self.is_library => {
                Term::Call("_divide", vec![*left, *right])
            }
            // jq makes the objects and items on the way to what it sets, and `jaq` does not.
            Term::BinOp(left, BinaryOp::Assign, right) if !self.is_library => {
                Term::Call("_assign", vec![*left, *right])
            }
            Term::BinOp(left, BinaryOp::Update, right) if !self.is_library => {
                Term::Call("_update", vec![*left, *right])
            }
            Term::BinOp(left, BinaryOp::UpdateMath(Math::Add), right) if !self.is_library => {
                Term::Call("_add", vec![*left, *right])
            }
            // A slice of `null` is `null` in jq, and an error in `jaq`.
            Term::Path(start, mut path) if !self.is_library && path.0.last().is_some_and(is_slice) => {
                let bounds = match path.0.pop() {
                    Some((Part::Range(from, to), _)) => [from, to],
                    _ => [None, None],
                };
                let [from, to] = bounds.map(|bound| bound.unwrap_or_else(|| call("null")));
                let sliced = if path.0.is_empty() { *start } else { Term::Path(start, path) };
                Term::Call("_slice", vec![sliced, from, to])
            }
            // These only pass on what their parts give, and may end in a call of the definition around them.
            plain @ (Term::Id | Term::Num(_) | Term::Break(_) | Term::Def(..) | Term::IfThenElse(..)) => plain,
            plain @ Term::BinOp(_, BinaryOp::Pipe(_), _) => plain,
            both @ Term::BinOp(_, BinaryOp::Comma, _) => piped(call("_tick"), both),
            picks @ (Term::Path(..) | Term::Recurse | Term::Var(_)) => piped(picks, call("_tick")),
            builds => piped(piped(call("_tick"), builds), call("_weigh")),
        };
        Ok(())
    }
}

/// The terms directly within a term.
fn parts<'t, 's>(term: &'t mut Term<&'s str>) -> Vec<&'t mut Term<&'s str>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, pieces) => pieces
            .iter_mut()
            .filter_map(|piece| if let StrPart::Term(term) = piece { Some(term) } else { None })
            .collect(),
        Term::Arr(items) => items.as_deref_mut().into_iter().collect(),
        // A key without a value, as in `{a}` and `{$a}`, is read by its shape.
        Term::Obj(entries) => entries
            .iter_mut()
            .flat_map(|(key, value)| match value {
                Some(value) => vec![key, value],
                None => parts(key),
            })
            .collect(),
        Term::Neg(inner) | Term::Label(_, inner) | Term::Def(_, inner) => vec![inner],
        Term::BinOp(left, BinaryOp::Pipe(Some(pattern)), right) => {
            keys(pattern).into_iter().chain([&mut **left, right]).collect()
        }
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, source, pattern, steps) => {
            keys(pattern).into_iter().chain([&mut **source]).chain(steps).collect()
        }
        Term::TryCatch(tried, caught) => [&mut **tried].into_iter().chain(caught.as_deref_mut()).collect(),
        Term::IfThenElse(branches, otherwise) => {
            branches.iter_mut().flat_map(|(test, then)| [test, then]).chain(otherwise.as_deref_mut()).collect()
        }
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Path(start, path) => {
            let indexes = path.0.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(index) => vec![index],
                Part::Range(from, to) => from.iter_mut().chain(to).collect(),
            });
            indexes.chain([&mut **start]).collect()
        }
    }
}

fn keys<'t, 's>(pattern: &'t mut Pattern<&'s str>) -> Vec<&'t mut Term<&'s str>> {
    match pattern {
        Pattern::Var(_) => Vec::new(),
        Pattern::Arr(items) => items.iter_mut().flat_map(keys).collect(),
        Pattern::Obj(entries) => {
            entries.iter_mut().flat_map(|(key, inner)| keys(inner).into_iter().chain([key])).collect()
        }
    }
}
