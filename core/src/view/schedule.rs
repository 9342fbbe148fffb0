//! A CronWorkflow or a CronJob: its turns on a time axis, the skipped ones too.

use sai_kinds::ObjectRef;
use sai_kinds::cron_job::ConcurrencyPolicy;
use sai_kinds::views::{CronJob, CronWorkflow, Object, Workflow};
use sai_kinds::workflow::WorkflowPhase;
use sai_lang::time::Time;

use super::footing::Footing;
use super::objects::{all, beside};
use super::parts::{Listing, Offer, Status, Tone, along, joined};
use crate::cluster::Cluster;
use crate::cluster::schedules::{Ending, Ledger, Run, Skip, Turn};
use crate::controllers::cron::{CronReason, in_korea, in_utc, moment, workflow::validate};
use crate::korean::{Korean, duration};
use crate::limits::{PICTURE_LANES, PICTURE_OBJECTS, PICTURE_TURNS};

/// The turns to come that the axis shows, and the past ones that the table does.
const TURNS_AHEAD: usize = 3;
const TURNS_LISTED: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct SchedulePicture {
    pub object: ObjectRef,
    /// The schedule, its zone and its policy.
    pub rule: String,
    pub footing: Footing,
    pub standing: Status,
    /// When it runs next, or why it does not.
    pub sentence: String,
    /// Set where a schedule names hours and no zone.
    pub zone_warning: String,
    pub next: Option<Time>,
    pub lanes: Vec<Lane>,
    /// The times at the two ends of the axis.
    pub axis: [String; 2],
    /// Where the clock stands on the axis, as a fraction.
    pub now: f64,
    pub tally: String,
    /// The latest turns, newest first.
    pub rows: Vec<Row>,
    /// The controller's own words.
    pub message: String,
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub name: &'static str,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// As fractions of the axis.
    pub start: f64,
    pub end: f64,
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub utc: String,
    pub korea: String,
    pub fate: Status,
    pub detail: String,
}

/// What the two kinds declare alike.
struct Declared<'a> {
    schedules: Vec<&'a str>,
    zone: &'a str,
    zone_field: &'static str,
    policy: Option<ConcurrencyPolicy>,
    is_suspended: bool,
}

impl<'a> Declared<'a> {
    fn of(object: &'a Object) -> Self {
        if let Some(spec) = CronWorkflow::cast(object.json()).map(|cron| cron.spec()) {
            let (schedules, policy) = (spec.schedules().iter().collect(), spec.concurrency_policy());
            return Self {
                schedules,
                zone: spec.timezone(),
                zone_field: "timezone",
                policy,
                is_suspended: spec.suspend(),
            };
        }
        let spec = CronJob::of(object.json()).spec();
        let (schedules, policy) = (vec![spec.schedule()], spec.concurrency_policy());
        Self { schedules, zone: spec.time_zone(), zone_field: "timeZone", policy, is_suspended: spec.suspend() }
    }

    fn zone_warning(&self) -> String {
        let is_hourly = |schedule: &&str| match schedule.split_whitespace().collect::<Vec<_>>().as_slice() {
            [_, rest @ ..] if !schedule.starts_with('@') => rest.iter().all(|field| matches!(*field, "*" | "?")),
            _ => schedule.starts_with("@every") || *schedule == "@hourly",
        };
        if !self.zone.is_empty() || self.schedules.iter().all(is_hourly) {
            return String::new();
        }
        let field = self.zone_field;
        format!(
            "시간대가 없어 일정을 UTC로 읽습니다. 한국 시간으로 적었다면 9시간 늦게 실행되니 {field}: Asia/Seoul 설정을 넣으세요."
        )
    }
}

pub(super) fn declared(cluster: &Cluster) -> impl Iterator<Item = &Object> {
    all(cluster, CronWorkflow::KIND).chain(all(cluster, CronJob::KIND)).map(Object::of)
}

pub fn schedules(cluster: &Cluster) -> Listing<SchedulePicture> {
    Listing::of(declared(cluster).collect(), PICTURE_OBJECTS, |object| picture(cluster, object))
}

fn picture(cluster: &Cluster, object: &Object) -> SchedulePicture {
    let (declared, unseen) = (Declared::of(object), Ledger::default());
    let ledger = cluster.ledger(object).unwrap_or(&unseen);
    let workflow = CronWorkflow::cast(object.json());
    let missed = ledger.missed(cluster.now).map(|due| Turn { due, fate: Err(Skip::ControllerOff) });
    let turns: Vec<_> = ledger.turns.iter().map(|turn| up_to_date(cluster, object, turn)).chain(missed).collect();
    let shown = &turns[turns.len().saturating_sub(PICTURE_TURNS)..];
    let next =
        ledger.next.and_then(|next| if next < cluster.now { ledger.timetable.next(cluster.now) } else { Some(next) });
    let next = next.filter(|_| !workflow.is_some_and(|cron| cron.is_stopped()));
    let ahead: Vec<_> = ledger.timetable.starting_at(next).take(TURNS_AHEAD).collect();
    let start = shown.first().map_or(object.created_at(), |turn| turn.due);
    let end = ahead.last().map_or(cluster.now, |last| cluster.now.max(*last));
    let place = |time: Time| along(time.0 as f64, start.0 as f64, end.0 as f64);
    let footing = Footing::of(cluster, object.json());
    let (standing, sentence) = standing(cluster, object, &declared, next);
    let zone = if declared.zone.is_empty() { "UTC" } else { declared.zone };
    SchedulePicture {
        object: object.reference(),
        rule: joined(&[
            &declared.schedules.join(", "),
            zone,
            declared.policy.unwrap_or(ConcurrencyPolicy::Allow).as_str(),
        ]),
        standing,
        sentence: footing.sentence().map_or(sentence, str::to_owned),
        footing,
        zone_warning: declared.zone_warning(),
        next,
        lanes: lanes(shown, &ahead, cluster.now, &place),
        axis: [start, end].map(|time| format!("UTC {}", in_utc(time))),
        now: place(cluster.now),
        tally: tally(&turns),
        rows: shown.iter().rev().take(TURNS_LISTED).map(row).collect(),
        message: workflow.and_then(|cron| cron.status().conditions().first()).map_or("", |it| it.message()).to_owned(),
        offers: offers(object, declared.is_suspended),
    }
}

/// A Workflow ends some seconds before its CronWorkflow counts it.
fn up_to_date(cluster: &Cluster, cron: &Object, turn: &Turn) -> Turn {
    let mut turn = turn.clone();
    if let Ok(run @ Run { ended: None, .. }) = &mut turn.fate
        && let Some(status) =
            beside(cluster, cron.json(), Workflow::KIND, &run.name).map(|it| Workflow::of(it).status())
    {
        let ending = if status.phase() == Some(WorkflowPhase::Succeeded) { Ending::Succeeded } else { Ending::Failed };
        run.ended = status.finished_at().map(|time| (time, ending));
    }
    turn
}

fn standing(cluster: &Cluster, object: &Object, declared: &Declared, next: Option<Time>) -> (Status, String) {
    let workflow = CronWorkflow::cast(object.json());
    let is_off = cluster.switched_off.iter().any(|controller| controller.kind() == object.kind());
    let objection = workflow.and_then(|cron| validate(cron, &cluster.store).err());
    let (tone, word, sentence) = match (objection, next) {
        _ if workflow.is_some_and(|cron| cron.is_stopped()) => {
            (Tone::Quiet, "중지됨", CronReason::StaysStopped.korean())
        }
        (Some(objection), _) => (Tone::Bad, "선언 오류", objection.korean),
        _ if is_off => (Tone::Wait, "컨트롤러 꺼짐", "컨트롤러가 꺼져 있는 동안의 차례는 그냥 지나갑니다.".into()),
        _ if declared.is_suspended => (Tone::Wait, "일시 정지", CronReason::Suspended.korean()),
        (_, Some(next)) => {
            (Tone::Good, "예약됨", format!("다음 차례: {}, {} 뒤", moment(next), duration(next - cluster.now)))
        }
        _ if cluster.ledger(object).is_some_and(|ledger| !ledger.timetable.schedules().is_empty()) => {
            (Tone::Bad, "차례 없음", CronReason::NeverDue.korean())
        }
        _ => (Tone::Quiet, "등록 전", CronReason::Unregistered.korean()),
    };
    (Status::new(tone, word), sentence)
}

fn fate(turn: &Turn) -> Status {
    match turn.fate.as_ref().map(|run| run.ended.map(|(_, ending)| ending)) {
        Err(_) => Status::new(Tone::Wait, "건너뜀"),
        Ok(None) => Status::new(Tone::Busy, "실행 중"),
        Ok(Some(Ending::Succeeded)) => Status::new(Tone::Good, "성공"),
        Ok(Some(Ending::Failed)) => Status::new(Tone::Bad, "실패"),
        Ok(Some(Ending::Replaced)) => Status::new(Tone::Bad, "교체됨"),
        Ok(Some(Ending::Deleted)) => Status::new(Tone::Quiet, "지워짐"),
    }
}

fn row(turn: &Turn) -> Row {
    let detail = match &turn.fate {
        Err(skip) => skip.korean(),
        Ok(run) => {
            let late = (run.started > turn.due).then(|| format!("{} 늦게 시작", duration(run.started - turn.due)));
            let lasted = run.ended.map(|(ended, _)| format!("{} 걸림", duration(ended - run.started)));
            joined(&[&run.name, &late.unwrap_or_default(), &lasted.unwrap_or_default()])
        }
    };
    Row { utc: in_utc(turn.due), korea: in_korea(turn.due), fate: fate(turn), detail }
}

/// Runs that overlap go to further lanes.
fn lanes(turns: &[Turn], ahead: &[Time], now: Time, place: &dyn Fn(Time) -> f64) -> Vec<Lane> {
    let mut lanes = vec![Lane { name: "실행", marks: Vec::new() }];
    let mut skipped = Lane { name: "건너뜀", marks: Vec::new() };
    for turn in turns {
        let Row { utc, fate, detail, .. } = row(turn);
        let (tone, text) = (fate.tone, format!("UTC {utc} {}: {detail}", fate.text));
        let Ok(run) = &turn.fate else {
            skipped.marks.push(Mark { start: place(turn.due), end: place(turn.due), tone, text });
            continue;
        };
        let (start, end) = (place(run.started), place(run.ended.map_or(now, |(ended, _)| ended)));
        let free = lanes.iter().position(|lane| lane.marks.last().is_none_or(|last| last.end <= start));
        let lane = free.unwrap_or(lanes.len()).min(PICTURE_LANES - 1);
        if lane == lanes.len() {
            lanes.push(Lane { name: "겹친 실행", marks: Vec::new() });
        }
        lanes[lane].marks.push(Mark { start, end, tone, text });
    }
    let coming = |due: &Time| Mark { start: place(*due), end: place(*due), tone: Tone::Quiet, text: moment(*due) };
    let others = [skipped, Lane { name: "다음 차례", marks: ahead.iter().map(coming).collect() }];
    lanes.extend(others.into_iter().filter(|lane| !lane.marks.is_empty()));
    lanes
}

fn tally(turns: &[Turn]) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for word in turns.iter().map(|turn| fate(turn).text) {
        match counts.iter_mut().find(|(known, _)| *known == word) {
            Some((_, count)) => *count += 1,
            None => counts.push((word, 1)),
        }
    }
    let counts: Vec<_> = counts.iter().map(|(word, count)| format!("{word} {count}")).collect();
    if turns.is_empty() { String::new() } else { format!("최근 차례 {}번: {}", turns.len(), counts.join(" · ")) }
}

fn offers(object: &Object, is_suspended: bool) -> Vec<Offer> {
    let patch = |suspend: bool| format!(r#"kubectl patch -p '{{"spec":{{"suspend":{suspend}}}}}' cronjob"#);
    let (suspend, resume) = match object.kind() == CronWorkflow::KIND {
        true => ("argo cron suspend".to_owned(), "argo cron resume".to_owned()),
        false => (patch(true), patch(false)),
    };
    let suspend = Offer::on(object.json(), "일시 정지", &suspend, !is_suspended);
    suspend.into_iter().chain(Offer::on(object.json(), "다시 시작", &resume, is_suspended)).collect()
}
