//! A rehearsal: its settings, its progress and its report.

use leptos::prelude::*;
use sai_core::korean::{Korean, duration};
use sai_core::rehearsal::{Finding, Input, Outcome, Rehearsal, Report, Settings, Trial};
use sai_core::world::World;
use sai_lang::time::parse_duration;
use sai_lessons::rehearsal::{lesson_for, markdown, place};
use serde_json::json;
use web_sys::SubmitEvent;

use super::{notes, show_button};
use crate::route::Route;
use crate::slices::advance_in_slices;
use crate::state::Session;
use crate::widgets::{button, coded, copy_box, download};

/// A rehearsal between two slices, and why it stopped short if it did.
type UnderWay = (Rehearsal, Result<(), String>);

#[derive(Clone, Copy)]
struct Pane {
    session: Session,
    open: RwSignal<bool>,
    file: StoredValue<String>,
    /// The rate, the pause and the container, as typed.
    typed: [RwSignal<String>; 3],
    pending: StoredValue<Option<UnderWay>, LocalStorage>,
    progress: RwSignal<f64>,
    result: RwSignal<Option<Result<Vec<Report>, String>>, LocalStorage>,
}

pub(super) fn pane(session: Session, file: String, open: RwSignal<bool>) -> AnyView {
    let typed =
        [Settings::default().requests_per_second.to_string(), "0s".to_owned(), String::new()].map(RwSignal::new);
    let (file, pending) = (StoredValue::new(file), StoredValue::new_local(None));
    let pane =
        Pane { session, open, file, typed, pending, progress: RwSignal::new(0.0), result: RwSignal::new_local(None) };
    pane.start();
    let field = |(label, text): (&'static str, RwSignal<String>)| {
        let changed = move |event| text.set(event_target_value(&event));
        view! { <label class="field">{label} <input class="code-input" prop:value=text.get_untracked() on:input=changed /></label> }
    };
    let again = move |event: SubmitEvent| {
        event.prevent_default();
        pane.start();
    };
    view! {
        <div class="stack own-report">
            {move || match pane.result.get() {
                None => view! { <progress aria-label="리허설 진행" value=pane.progress /> }.into_any(),
                Some(Err(why)) => view! { <p class="callout bad" role="alert">{coded(&why)}</p> }.into_any(),
                Some(Ok(reports)) => (reports.iter().map(|report| pane.report(report)).collect_view(), saving(&reports)).into_any(),
            }}
            <form class="own-settings" on:submit=again>
                {["초당 요청", "수동 일시 정지의 길이", "컨테이너 (비우면 첫 번째)"].into_iter().zip(typed).map(field).collect_view()}
                <button class="button">"다시 리허설"</button>
            </form>
        </div>
    }
    .into_any()
}

fn saving(reports: &[Report]) -> AnyView {
    let text = markdown(reports);
    let selectable = copy_box("Markdown 보고서", text.clone());
    view! {
        <div>{button("", "Markdown으로 저장", move || download("rehearsal.md", &text))}</div>
        <details><summary>"보고서를 글로 복사"</summary> {selectable}</details>
    }
    .into_any()
}

impl Pane {
    fn rehearsal(self) -> Result<Rehearsal, String> {
        let [rate, pause, container] = self.typed.map(|text| text.get_untracked().trim().to_owned());
        // What the learner has told the simulator holds here too. The sandbox's own faults do not.
        let world = self.session.peek(|timeline| timeline.cluster().world.settings().clone());
        let told = json!({"metrics": world["metrics"], "answers": world["answers"], "outcomes": world["outcomes"], "programs": world["programs"]});
        let settings = Settings {
            container: Some(container).filter(|name| !name.is_empty()),
            requests_per_second: rate.parse().map_err(|_| "초당 요청은 100처럼 수로 적으세요.")?,
            pause_seconds: parse_duration(&pause)
                .filter(|seconds| *seconds >= 0)
                .ok_or("일시 정지의 길이는 0s, 10m처럼 적으세요.")?,
            world: World::default().patched(&told)?,
        };
        Rehearsal::new(Input::around(untrack(|| self.session.texts()), &self.file.get_value())?, settings)
    }

    fn start(self) {
        let rehearsal = match self.rehearsal() {
            Ok(rehearsal) => rehearsal,
            Err(why) => return self.result.set(Some(Err(why))),
        };
        self.result.set(None);
        self.pending.set_value(Some((rehearsal, Ok(()))));
        let advance = move |(rehearsal, verdict): &mut (Rehearsal, Result<(), String>)| {
            self.progress.set(rehearsal.progress());
            rehearsal.advance().unwrap_or_else(|why| {
                *verdict = Err(why);
                false
            })
        };
        advance_in_slices(self.pending, advance, move |(rehearsal, verdict)| {
            self.result.set(Some(verdict.map(|()| rehearsal.reports)))
        });
    }

    fn report(self, report: &Report) -> AnyView {
        let tone = ["callout", "callout bad", "callout warn"][usize::from(report.exit_code())];
        let [old, new] = report.release.clone();
        let heads = ["상황", "결과", "걸린 시간", "실패한 요청", "이유", "열기"].map(|head| view! { <th>{head}</th> });
        view! {
            <section class="stack" data-rollout=report.rollout.name.clone()>
                <h3>{report.rollout.to_string()} " " <small class="muted">{old} " → " {new}</small></h3>
                <p class=tone role="status"><b>{report.korean()}</b></p>
                <table class="own-table">
                    <thead><tr>{heads.collect_view()}</tr></thead>
                    <tbody>{report.trials.iter().map(|trial| self.row(trial)).collect_view()}</tbody>
                </table>
                {report.findings.iter().map(|finding| self.finding(finding)).collect_view()}
                {notes("가정", &report.assumptions)}
            </section>
        }
        .into_any()
    }

    fn row(self, trial: &Trial) -> AnyView {
        let class = match (trial.outcome, trial.case.is_sound()) {
            (Outcome::Promoted, true) | (Outcome::Aborted, false) => "badge ok",
            (Outcome::Promoted, false) => "badge bad",
            (Outcome::Unknown, _) => "badge",
            _ => "badge warn",
        };
        view! {
            <tr data-trial=trial.case.name()>
                <th scope="row">{trial.case.korean()}</th>
                <td><span class=class>{trial.outcome.korean()}</span></td>
                <td>{duration(trial.seconds)}</td>
                <td>{format!("{}건", trial.failed_requests)}</td>
                <td class="own-reason">{coded(&trial.reason)}</td>
                <td>{show_button(self.session, trial.scenario.clone(), self.open)}</td>
            </tr>
        }
        .into_any()
    }

    fn finding(self, finding: &Finding) -> AnyView {
        let lesson = Route::Lesson { id: lesson_for(&finding.flaw).to_owned(), stage: None };
        let fix = finding.fix.clone().map(|fix| {
            let line = |line: &str| {
                let class = match line.as_bytes().first() {
                    Some(b'+') => "own-added",
                    Some(b'-') => "own-removed",
                    _ => "",
                };
                view! { <span class=class>{format!("{line}\n")}</span> }
            };
            let lines = fix.diff.lines().map(line).collect_view();
            let mend = move || {
                fix.files.iter().for_each(|(name, text)| self.session.set_text(name, text.clone()));
                self.start();
            };
            view! { <pre class="listing" tabindex="0">{lines}</pre> <div>{button("small", "이렇게 고치고 다시 리허설", mend)}</div> }
        });
        view! {
            <div class="stack own-finding" data-finding=finding.flaw.id()>
                <p>
                    <code>{place(finding)}</code> " " {finding.flaw.korean()} " "
                    <a href=lesson.href() on:click=move |_| self.open.set(false)>"관련 레슨"</a>
                </p>
                {fix}
            </div>
        }
        .into_any()
    }
}
