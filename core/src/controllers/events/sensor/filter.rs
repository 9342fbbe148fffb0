//! Whether an event passes a dependency's filters.
//!
//! Upstream: `filterEvent` and the functions that it calls in `pkg/sensors/dependencies/filter.go`.

use sai_kinds::ObjectRef;
use sai_kinds::events::{Comparator, Logic, ValueType};
use sai_kinds::views::{DataFilter, Dependency, DependencyFiltersContext, ExprFilter, TimeFilter};
use sai_lang::cron::Zone;
use sai_lang::gjson::Found;
use sai_lang::pattern::{self, BadPattern};
use sai_lang::time::Time;
use sai_lang::when;
use serde_json::{Map, Value};

use super::parameters::{look_up, render};
use crate::cluster::Context;
use crate::controllers::events::bus::Event;
use crate::controllers::events::korean::{self, DISCARDS, PASSES};
use crate::controllers::events::program::{Held, ask};
use crate::controllers::events::{FilterKind, Rejection};

type Verdict = Result<(), Rejection>;

const DAY_SECONDS: i64 = 86_400;

pub(super) fn judge(
    ctx: &mut Context,
    sensor: &ObjectRef,
    dependency: &Dependency,
    event: &Event,
) -> Result<Verdict, Held> {
    let filters = dependency.filters();
    let mut verdicts = Vec::new();
    if !filters.exprs().is_empty() {
        let each = filters.exprs().iter().map(|filter| expression(ctx, filter, event));
        verdicts.push(combine(filters.expr_logical_operator(), each)?);
    }
    if !filters.data().is_empty() {
        verdicts.push(combine(
            filters.data_logical_operator(),
            filters.data().iter().map(|filter| data(ctx, filter, event)),
        )?);
    }
    verdicts.extend(filters.context().present().map(|wanted| context(wanted, event)));
    verdicts.extend(filters.time().present().map(|window| time(window, event.time)));
    // Between the kinds of filter an error always discards the event, even under `or`.
    if let Some(error) = verdicts.iter().find(|verdict| verdict.as_ref().is_err_and(Rejection::is_error)) {
        return Ok(error.clone());
    }
    let logic = dependency.filters_logical_operator();
    let has_script = filters.json()["script"].as_str().is_some_and(|script| !script.is_empty());
    if has_script && (logic == Some(Logic::Or) || verdicts.iter().all(Result::is_ok)) {
        let subject = format!("{sensor} {} filters.script", dependency.name());
        let answer = ctx.outcome(&subject, korean::lua_filter(dependency.name()), &[PASSES, DISCARDS]).ok_or(Held)?;
        verdicts.push(unless(answer == PASSES, FilterKind::Script, "", "", String::new()));
    }
    combine(logic, verdicts.into_iter().map(Ok))
}

/// Looks no further than it must.
fn combine(logic: Option<Logic>, verdicts: impl Iterator<Item = Result<Verdict, Held>>) -> Result<Verdict, Held> {
    let mut rejections = Vec::new();
    for verdict in verdicts {
        match (verdict?, logic) {
            (Ok(()), Some(Logic::Or)) => return Ok(Ok(())),
            (Ok(()), _) => {}
            (Err(rejection), Some(Logic::Or)) => rejections.push(rejection),
            (Err(rejection), _) => return Ok(Err(rejection)),
        }
    }
    Ok(rejections.iter().find(|it| it.is_error()).or(rejections.first()).cloned().map_or(Ok(()), Err))
}

fn unless(passes: bool, filter: FilterKind, field: &str, actual: &str, wanted: String) -> Verdict {
    let (field, actual) = (field.to_owned(), actual.chars().take(120).collect());
    if passes { Ok(()) } else { Err(Rejection::Mismatch { filter, field, actual, wanted }) }
}

fn expression(ctx: &mut Context, declared: &ExprFilter, event: &Event) -> Result<Verdict, Held> {
    let (filter, mut variables) = (FilterKind::Expression, Map::new());
    for field in declared.fields() {
        match look_up(ctx, event, &event.data, field.path())? {
            Some(found) => variables.insert(field.name().to_owned(), found.value()),
            None => return Ok(Err(Rejection::NoSuchPath { filter, path: field.path().to_owned() })),
        };
    }
    Ok(match when::is_true(declared.expr(), &variables) {
        Ok(holds) => {
            let names: Vec<_> = variables.keys().map(String::as_str).collect();
            let values: Vec<_> = variables.values().map(Value::to_string).collect();
            unless(holds, filter, &names.join(", "), &values.join(", "), declared.expr().to_owned())
        }
        Err(when::Error::Invalid(mistake)) => Err(Rejection::Error { filter, message: mistake.message }),
        Err(_) => return Err(ask(ctx, korean::not_simulated(declared.expr()))),
    })
}

fn data(ctx: &mut Context, declared: &DataFilter, event: &Event) -> Result<Verdict, Held> {
    let (filter, path) = (FilterKind::Data, declared.path());
    let error = |message: String| Ok(Err(Rejection::Error { filter, message }));
    let Some(mut found) = look_up(ctx, event, &event.data, path)? else {
        return Ok(Err(Rejection::NoSuchPath { filter, path: path.to_owned() }));
    };
    if !declared.template().is_empty() {
        match render(ctx, declared.template(), found.text().into())? {
            Ok(text) => found = Found(Value::from(text).to_string()),
            Err(message) => return error(message),
        }
    }
    let comparator = declared.comparator().unwrap_or(Comparator::Equal);
    for value in declared.value() {
        let fits = match declared.type_() {
            // A comparator means nothing to a bool.
            Some(ValueType::Bool) => match value {
                "1" | "t" | "T" | "TRUE" | "true" | "True" => found.flag(),
                "0" | "f" | "F" | "FALSE" | "false" | "False" => !found.flag(),
                _ => return error(format!("strconv.ParseBool: parsing {value:?}: invalid syntax")),
            },
            Some(ValueType::Number) => match value.parse() {
                Ok(wanted) => compare(found.number(), comparator, wanted),
                Err(_) => return error(format!("strconv.ParseFloat: parsing {value:?}: invalid syntax")),
            },
            Some(ValueType::String) => match pattern::compile(value).map(|pattern| pattern.is_match(&found.text())) {
                Ok(matches) => comparator == if matches { Comparator::Equal } else { Comparator::Unequal },
                Err(BadPattern::Invalid(message)) => return error(message),
                Err(BadPattern::Unsupported) => return Err(ask(ctx, korean::not_simulated(value))),
            },
            None => return error(format!("unsupported JSON type '{}'", declared.type_text())),
        };
        if fits {
            return Ok(Ok(()));
        }
    }
    Ok(unless(false, filter, path, &found.text(), format!("{comparator} {}", declared.value().join(", "))))
}

fn compare(actual: f64, comparator: Comparator, wanted: f64) -> bool {
    match comparator {
        Comparator::AtLeast => actual >= wanted,
        Comparator::Above => actual > wanted,
        Comparator::Equal => actual == wanted,
        Comparator::Unequal => actual != wanted,
        Comparator::Below => actual < wanted,
        Comparator::AtMost => actual <= wanted,
    }
}

fn context(wanted: &DependencyFiltersContext, event: &Event) -> Verdict {
    let fields = [
        ("type", wanted.type_(), event.source_type),
        ("subject", wanted.subject(), &event.name),
        ("source", wanted.source(), &event.source.name),
        ("datacontenttype", wanted.datacontenttype(), "application/json"),
    ];
    fields.into_iter().try_for_each(|(field, wanted, actual)| {
        unless(wanted.is_empty() || wanted == actual, FilterKind::Context, field, actual, wanted.to_owned())
    })
}

/// A stretch of each day, in seconds from midnight. It may run over midnight.
pub(in crate::controllers::events) struct Window {
    zone: Zone,
    start: i64,
    stop: i64,
}

impl Window {
    pub fn of(filter: &TimeFilter) -> Result<Window, String> {
        let zone =
            Zone::load(filter.timezone()).map_err(|why| format!("invalid timezone '{}': {why}", filter.timezone()))?;
        let seconds = |text: &str| {
            let time = Time::parse(&format!("2000-01-01T{text:0>8}Z")).filter(|_| text.matches(':').count() == 2);
            let unreadable = || format!("parsing time {text:?} as \"15:04:05\": cannot parse");
            time.map(|time| time.unix_seconds().rem_euclid(DAY_SECONDS)).ok_or_else(unreadable)
        };
        let (start, stop) = (seconds(filter.start())?, seconds(filter.stop())?);
        if start == stop {
            return Err(format!(
                "invalid event time filter: stop '{}' is equal to start '{}",
                filter.stop(),
                filter.start()
            ));
        }
        Ok(Window { zone, start, stop })
    }
}

fn time(filter: &TimeFilter, time: Time) -> Verdict {
    let Window { zone, start, stop } =
        Window::of(filter).map_err(|message| Rejection::Error { filter: FilterKind::Time, message })?;
    let since_start = (time.unix_seconds() + zone.offset_seconds(time) - start).rem_euclid(DAY_SECONDS);
    let (actual, wanted) =
        (format!("{} {}", zone.format(time, "%H:%M:%S"), zone.name()), format!("{}~{}", filter.start(), filter.stop()));
    unless(since_start < (stop - start).rem_euclid(DAY_SECONDS), FilterKind::Time, "time", &actual, wanted)
}
