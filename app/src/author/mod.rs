//! A teacher's own pack, written on the workbench: its outline on the left, its files in the editor, its routes on the right.

mod checks;
mod from_run;
mod hand_out;
mod timetable;

use std::cell::RefCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use sai_core::limits::{MAX_FILES, PACK_IMAGE_BYTES};
use sai_lessons::author::{Changes, Draft, NewLesson};
use sai_lessons::saved::Restored;
use sai_lessons::{INDEX_FILE, Mistake, Pack};
use web_sys::File;

pub(crate) use self::from_run::from_run;
pub(crate) use self::timetable::timetable;
use crate::dom::{random_seed, read_bytes, read_text, set_title};
use crate::keep::{self, library};
use crate::pictures::parts::{block, line, text};
use crate::route::Route;
use crate::state::{Confirm, DRAFT_KEY, Session, Shelf, Work, use_session};
use crate::widgets::{button, choice, copy, file_button, link};

thread_local! {
    /// A lesson that was made in the sandbox, until the draft is open.
    static ARRIVED: RefCell<Option<NewLesson>> = const { RefCell::new(None) };
}

type Parsed = Memo<Result<Pack, Vec<Mistake>>>;

pub(crate) fn author() -> AnyView {
    set_title("내 수업 만들기");
    keep::once_restored(DRAFT_KEY, Box::new(pane))
}

fn draft(session: Session) -> Draft {
    Draft(untrack(|| session.texts()))
}

/// The draft as a pack, read again at each change of a file.
fn parsed(session: Session) -> Parsed {
    let shelf: Shelf = expect_context();
    Memo::new(move |_| {
        shelf.files.track();
        draft(session).pack()
    })
}

fn work_of<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> Work {
    let mut work = Work::default();
    files.for_each(|(name, text)| work.set_text(name, text.to_owned()));
    work
}

fn blank() -> Work {
    let index = Draft::first_index(random_seed());
    work_of([(INDEX_FILE, index.as_str())].into_iter())
}

/// Says whether they were made.
fn apply(session: Session, changes: Result<Changes, String>) -> bool {
    let room = MAX_FILES.saturating_sub(untrack(|| session.file_names()).len());
    match changes {
        Ok(changes) if changes.len() <= room => {
            changes.iter().rev().for_each(|(name, text)| session.set_text(name, text.clone()));
            return true;
        }
        Ok(_) => session.say(format!("파일이 {MAX_FILES}개를 넘습니다. 쓰지 않는 파일을 지우세요.")),
        Err(why) => session.say(why),
    }
    false
}

fn pane(saved: Option<Restored>) -> AnyView {
    let session = use_session();
    keep::open(session, DRAFT_KEY, saved, blank);
    session.choose_file(INDEX_FILE);
    let pack = parsed(session);
    // It waits while the index has a mistake that keeps it out.
    Effect::new(move || {
        pack.track();
        ARRIVED.with_borrow_mut(|arrived| {
            arrived.take_if(|lesson| untrack(|| apply(session, draft(session).add_lesson(lesson))));
        });
    });
    let outline = move || pack.read().as_ref().ok().map(|read| outline(session, read, pack));
    let copied = StoredValue::new(0);
    let copy_lesson = move || {
        if let Some(entry) = Pack::built_in().entries().nth(copied.get_value()) {
            apply(session, draft(session).add_lesson(&NewLesson::copy_of(entry)));
        }
    };
    let titles = Pack::built_in().entries().map(library::numbered).collect();
    let adding = vec![
        link("button", &Route::Sandbox, "샌드박스의 실행으로 레슨 만들기"),
        button("", "읽을거리 더하기", move || _ = apply(session, draft(session).add_page())),
        file_button(
            "그림 넣기",
            "image/png,image/jpeg,image/gif,image/webp",
            Box::new(move |file| spawn_local(add_image(session, file))),
        ),
    ];
    let copying = vec![
        choice("복사할 내장 레슨", titles, 0, Box::new(move |index| copied.set_value(index))),
        button("", "복사해서 고치기", copy_lesson),
    ];
    let others = vec![
        file_button("묶음 파일 열기", "", Box::new(move |file| spawn_local(open_pack(session, file)))),
        button("", "빈 묶음으로 시작", move || replace(session, blank())),
    ];
    view! {
        <div class="author stack">
            <h2>"내 수업 만들기"</h2>
            {line("muted", "고친 내용은 이 브라우저에 바로 저장됩니다.")}
            {outline}
            {block("row", adding)}
            {block("preset", copying)}
            {checks::checks(session, pack)}
            <h3 class="caption">"다른 묶음 고치기"</h3>
            {block("row", others)}
        </div>
    }
    .into_any()
}

fn outline(session: Session, pack: &Pack, parsed: Parsed) -> AnyView {
    let row = |title: &str, file: String, name: &str, is_lesson: bool| {
        let name = name.to_owned();
        let play = move || {
            let Ok(pack) = parsed.get_untracked() else { return };
            if let Some(mistake) = pack.lesson(&name).err().filter(|_| is_lesson).and_then(|all| all.into_iter().next())
            {
                session.say(&mistake.text);
                return checks::point_at(session, &mistake);
            }
            let id = library::rehearse(pack, &name);
            if is_lesson { Route::Lesson { id, stage: None } } else { Route::Page(id) }.go();
        };
        let tools = [
            button("small", "고치기", move || session.open_file(&file)),
            button("small", if is_lesson { "해 보기" } else { "읽어 보기" }, play),
        ];
        block("author-item", std::iter::once(text("", title)).chain(tools).collect())
    };
    let lessons = pack.entries().map(|entry| row(&entry.title, entry.file(), entry.folder(), true));
    let rows: Vec<_> =
        lessons.chain(pack.pages.iter().map(|page| row(&page.title, page.file(), page.name(), false))).collect();
    if rows.is_empty() {
        return line(
            "callout info",
            "내장 레슨만으로 수업을 짜려면 시간표만 만들면 됩니다. 내 레슨과 읽을거리는 아래에서 더합니다.",
        );
    }
    block("card", rows)
}

async fn add_image(session: Session, file: File) {
    let bytes = read_bytes(&file, PACK_IMAGE_BYTES).await.unwrap_or_default();
    if !untrack(|| session.is_authoring()) {
        return;
    }
    let shown = session.chosen_file();
    let image = draft(session).add_image(&file.name(), &bytes);
    let markdown = image.as_ref().map(|(path, _)| format!("![그림 설명]({path})")).unwrap_or_default();
    if !apply(session, image.map(|image| vec![image])) {
        return;
    }
    if shown.ends_with(".md") {
        session.set_text(&shown, format!("{}\n\n{markdown}\n", untrack(|| session.text_of(&shown)).trim_end()));
        session.say("읽을거리 끝에 그림을 넣었습니다. 그림 설명을 고치세요.");
    } else {
        session.choose_file(&shown);
        let how = if copy(&markdown) {
            "복사해 두었으니 글에 붙여 넣으세요"
        } else {
            "글에 이렇게 적으세요"
        };
        session.say(format!("그림을 넣었습니다. {how}: {markdown}"));
    }
}

async fn open_pack(session: Session, file: File) {
    let text = read_text(&file).await.map_err(|why| vec![Mistake::in_file(&file.name(), why.to_string())]);
    match text.and_then(|text| Pack::from_bundle(&file.name(), &text)) {
        Ok(pack) if pack.files().count() > MAX_FILES => {
            session.say(format!("파일이 {MAX_FILES}개를 넘는 묶음입니다. 폴더에서 고치세요."))
        }
        Ok(pack) => replace(session, work_of(pack.files())),
        Err(mistakes) => session.say(mistakes.first().map(ToString::to_string).unwrap_or_default()),
    }
}

fn replace(session: Session, work: Work) {
    let go = move || {
        if untrack(|| session.is_authoring()) {
            session.restart(work.clone());
            session.choose_file(INDEX_FILE);
        }
    };
    Confirm::new("만들던 묶음을 바꿀까요?", "지금 만들던 묶음은 보관함으로 옮깁니다.".to_owned())
        .danger("바꾸기", go)
        .ask(session);
}
