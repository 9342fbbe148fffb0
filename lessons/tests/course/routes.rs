//! Routes, the tests before and after a class, and what the teacher sees of those.

use sai_lessons::Pack;
use sai_lessons::drills::{DO_NOT_KNOW, Family, Problem};
use sai_lessons::itinerary::{Activity, Item, Itinerary, When};
use sai_lessons::saved::{HandIn, Saved};
use sai_lessons::teacher::Class;
use sai_lessons::teacher::handout::{Paper, timetable};

use crate::{mistakes, starter};

const DAY: &str = "- id: day\n  title: <b>하루</b>\n  start: \"13:30\"\n  items:\n  - {test: before}\n  - {lesson: first-canary}\n  \
    - {break: 커피, minutes: 20}\n  - {lesson: weight-is-pods, minutes: 12, ask: 몇 퍼센트입니까?}\n  - {lesson: sai.retry-limit}\n  - {test: after}\n";

fn day() -> (Pack, Itinerary) {
    let pack = starter(&[], &[("routes.yaml", DAY)]);
    let route = pack.route("day").unwrap();
    (pack, route)
}

#[test]
fn the_built_in_routes_fill_their_hours_and_lack_nothing() {
    let pack = Pack::built_in();
    let (class, day) = (pack.route("class").unwrap(), pack.route("one-day").unwrap());
    assert_eq!((class.minutes(), day.minutes()), (180, 480));
    let in_class: Vec<_> = pack.entries().filter(|entry| entry.in_class).collect();
    assert_eq!(class.lessons(pack).iter().map(|(.., entry)| *entry).collect::<Vec<_>>(), in_class);
    assert_eq!(pack.route_remarks(), []);
    for route in [class, day] {
        assert!(route.lessons(pack).iter().all(|(place, _, entry)| route.items[*place].minutes >= entry.minutes));
    }
    let is_earlier = |name: &String, number| pack.entry(name).is_some_and(|needed| needed.number != number);
    assert!(pack.entries().all(|entry| entry.needs.iter().all(|name| is_earlier(name, entry.number))));
}

#[test]
fn a_timetable_adds_up_and_is_written_as_it_is_read() {
    let (pack, route) = day();
    let clocks: Vec<_> = (0..=route.items.len()).map(|place| route.clock(place)).collect();
    assert_eq!(clocks, ["13:30", "13:45", "13:50", "14:10", "14:22", "14:29", "14:44"]);
    let routes = [route.clone(), Itinerary { id: "empty".into(), title: "a: \"b\" #".into(), ..Itinerary::default() }];
    assert_eq!(starter(&[], &[("routes.yaml", &Itinerary::all_to_yaml(&routes))]).routes(), routes);
    let [sheet, key] = [Paper::Worksheet, Paper::AnswerKey].map(|paper| timetable(&pack, &route, paper));
    assert!(sheet.contains("&lt;b&gt;하루") && !sheet.contains("퍼센트") && key.contains("퍼센트"));
}

#[test]
fn a_missing_prerequisite_is_pointed_out_until_it_comes_first() {
    let (pack, mut route) = day();
    let remarks = pack.route_remarks();
    assert_eq!((remarks.len(), remarks[0].line), (1, Some(8)));
    assert!(remarks[0].text.ends_with("카나리의 단계"));
    assert_eq!(mistakes(&pack), [""; 0]);
    let needed = Item { minutes: 33, ..Item::new(Activity::Lesson("canary-steps".into()), &pack) };
    route.add(needed.clone());
    assert!(route.items[5] == needed && route.remark(&pack, 3).is_some());
    route.bring_before(3, &[Item { minutes: 1, ..needed.clone() }]);
    assert!(route.items.len() == 7 && route.items[3] == needed && route.remark(&pack, 4).is_none());
}

#[test]
fn a_route_that_names_nothing_is_refused_at_its_line() {
    for (old, new, said) in [
        ("sai.retry-limit", "sai.first-canary", "routes.yaml:9 [0].items[4]: 목차에 없는 레슨"),
        ("break: 커피", "page: intro", "routes.yaml:7 [0].items[2]: 목차에 없는 읽을거리"),
        ("13:30", "25:00", "routes.yaml:3 [0].start: 시작 시각"),
    ] {
        let found = starter(&[], &[("routes.yaml", &DAY.replace(old, new))]).check_index();
        assert!(found[0].to_string().starts_with(said), "{found:?}");
    }
}

#[test]
fn the_two_tests_ask_each_idea_with_other_values() {
    let pack = Pack::built_in();
    let route = pack.route("one-day").unwrap();
    let [before, after] = When::BOTH.map(|when| route.exam(pack, when).problems);
    assert!(before.len() >= 8 && before.len() == after.len());
    for (one, other) in before.iter().zip(&after) {
        assert!(
            one.family.id == other.family.id && (one.ask != other.ask || one.listings() != other.listings()),
            "{}",
            one.family.id
        );
    }
    assert!(Family::all().iter().flat_map(|family| &family.lessons).all(|id| pack.entry(id).is_some()));
}

#[test]
fn a_class_is_summed_up_by_idea_and_without_names() {
    let (pack, route) = day();
    let [before, after] = When::BOTH.map(|when| route.exam(&pack, when));
    assert_eq!(
        before.problems.iter().map(|problem| problem.family.id).collect::<Vec<_>>(),
        ["pods-at-weight", "attempts"]
    );
    let answer = |problem: &Problem, how: char| match how {
        'o' => problem.answer(),
        'x' => "977".to_owned(),
        _ => DO_NOT_KNOW.to_owned(),
    };
    let packs = vec![Pack::built_in().clone(), pack];
    let mut class = Class::new(packs.clone());
    for (name, first, second) in [("가람", "x?", "ox"), ("나래", "??", "ox"), ("다온", "ox", "oo"), ("라온", "oo", "")]
    {
        let mut saved = Saved::default();
        saved.learner.name = name.to_owned();
        for (exam, hows) in [(&before, first), (&after, second)] {
            for (problem, how) in exam.problems.iter().zip(hows.chars()) {
                exam.give(problem, answer(problem, how), &mut saved.learner.progress);
                exam.give(problem, problem.answer(), &mut saved.learner.progress);
            }
        }
        class.add(name, HandIn::new(&saved.learner, packs.clone(), 0).finish().saved.to_export().as_bytes());
    }
    assert_eq!(class.notes(), [""; 0]);
    let mut other = Saved::default();
    let elsewhere = packs[0].route("class").unwrap().exam(&packs[0], When::Before);
    elsewhere.give(&elsewhere.problems[0], "1".to_owned(), &mut other.learner.progress);
    class.add("other", other.to_export().as_bytes());
    let [mastery, of_other] = &class.masteries()[..] else { panic!("not one for each route") };
    assert_eq!((of_other.title.as_str(), of_other.sheet().rows.len()), ("세 시간 수업", 1));
    let rows = mastery.sheet().rows;
    assert_eq!(rows[0][1..], ["4명 중 2명(50%)", "3명 중 3명(100%)", "", ""]);
    assert_eq!(rows[1][1..3], ["4명 중 1명(25%)", "3명 중 1명(33%)"]);
    assert!(rows[1][3].starts_with("977") && rows[1][3].ends_with("(사후 평가, 2명)"), "{rows:?}");
    let table = mastery.to_html(&|problem| format!("#{}/{}", problem.family.id, problem.seed));
    assert!(table.matches("<a ").count() == 1 && table.contains(&format!("#attempts/{}", after.problems[1].seed)));
    let summary = mastery.summary();
    assert!(summary.contains("모두 본 3명의 정답률: 수업 전 17% → 수업 후 67%"), "{summary}");
    assert!(!summary.contains("가람") && !summary.contains("977") && summary.contains("&lt;b&gt;하루"));
}
