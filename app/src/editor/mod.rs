//! The editor panel: file tabs, the text, its problems, and the button that applies it.

mod bridge;
mod file_bar;
mod file_list;
mod folders;
mod problems;
mod transfer;

use leptos::html::Div;
use leptos::prelude::*;
use sai_core::workbench::manifest::{self, Standing};
use sai_core::workbench::role::Role;
use sai_lang::yaml::Problem;
use sai_lessons::cues::Tool;
use serde_json::Value;

use self::bridge::{Editor, Host};

pub(crate) use self::transfer::drop_zone;
use crate::own;
use crate::state::{File, Session, Shelf, use_session};
use crate::widgets::button;

const BORROWED_FILE: &str = "미리 보기의 파일입니다. 고치면 내 작업에 사본으로 남습니다.";

#[derive(Clone, Copy)]
struct Desk {
    session: Session,
    shelf: Shelf,
    editor: StoredValue<Option<Editor>, LocalStorage>,
    /// The file whose text is in CodeMirror. It trails the active file by a moment.
    shown: StoredValue<String>,
    /// The text last reviewed, and what was found in it.
    reviewed: RwSignal<(String, Vec<Problem>)>,
}

pub(crate) fn editor() -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let desk = Desk {
        session,
        shelf,
        editor: StoredValue::new_local(None),
        shown: StoredValue::default(),
        reviewed: RwSignal::default(),
    };
    let host = NodeRef::<Div>::new();
    host.on_load(move |parent| {
        let answer = Host::new(move |question: String, text: String, offset| {
            untrack(|| desk.answer(&question, text, offset)).unwrap_or_default().to_string()
        });
        desk.editor.set_value(Some(Editor::new(&parent, &answer)));
        // The editor lasts as long as the page.
        answer.forget();
        desk.follow_active_file();
        desk.follow_sought_line();
    });
    let standing = Memo::new(move |_| standing_of(session, &*shelf.active.get()?));
    let objects =
        Memo::new(move |_| session.cluster(|cluster| cluster.store.all().filter(|object| is_declared(object)).count()));
    Effect::new(move || {
        // What is wrong with a text depends on what else is in the cluster.
        standing.track();
        objects.get();
        desk.with_editor(Editor::review);
    });
    open_edited_objects(session, shelf);
    let has_file = Memo::new(move |_| shelf.active.read().is_some());
    let own_name = Memo::new(move |_| session.own_name(&shelf.active.get()?.name));
    let command = Memo::new(move |_| command_for(&own_name.get()?, &*shelf.active.get()?));
    let only_renders = move || shelf.active.get().is_some_and(|file| file.role.only_renders());
    let label = move || match (session.previewing.get(), command.read().is_some()) {
        (_, true) if only_renders() => "렌더링",
        (false, true) => "적용",
        (false, false) => "저장",
        (true, true) => "내 작업에 적용",
        (true, false) => "내 작업에 저장",
    };
    let is_dump = move || shelf.active.get().is_some_and(|file| file.role == Role::Dump);
    let is_borrowed = move || has_file.get() && own_name.read().is_none();
    view! {
        {file_bar::file_bar()}
        <div class="editor-host" node_ref=host hidden=move || !has_file.get() />
        <p class="editor-host empty" hidden=has_file>"파일이 없습니다. 새로 만들거나 YAML 파일이나 폴더를 끌어다 놓으세요."</p>
        {problems::problems(desk)}
        <div class="apply-bar" hidden=move || own_name.read().is_none() || is_dump()>
            <span class="command">
                <button type="button" class="button" class:primary=move || session.is_blue(Tool::Apply) on:click=move |_| desk.apply()>
                    {label}
                </button>
                <code>{command}</code>
            </span>
            {move || standing.get().map(standing_badge)}
            {own::rehearse_button()}
        </div>
        <p class="apply-bar muted" hidden=move || !is_borrowed()>{BORROWED_FILE}</p>
        {push_bar(session, shelf)}
        {own::dump_bar()}
    }
    .into_any()
}

/// `kubectl edit` only makes a file. The editor's part is to bring it to the front.
fn open_edited_objects(session: Session, shelf: Shelf) {
    Effect::new(move |earlier: Option<Vec<String>>| {
        let files = shelf.files.get();
        let edited: Vec<_> =
            files.iter().filter(|file| file.role == Role::LiveObject).map(|file| file.name.clone()).collect();
        if let Some(new) = earlier.and_then(|earlier| edited.iter().find(|name| !earlier.contains(name))) {
            untrack(|| session.open_file(new));
        }
        edited
    });
}

fn push_bar(session: Session, shelf: Shelf) -> AnyView {
    let commands = Memo::new(move |_| {
        let Some(file) =
            shelf.active.get().filter(|file| !matches!(file.role, Role::Text | Role::LiveObject | Role::Dump))
        else {
            return Vec::new();
        };
        let documents = file.documents.as_deref().unwrap_or_default();
        session.cluster(|cluster| manifest::push_commands(&file.name, &file.text, documents, cluster))
    });
    let push = move || commands.get_untracked().iter().for_each(|command| session.run(command));
    view! {
        <div class="apply-bar" hidden=move || commands.read().is_empty() || session.previewing.get()>
            <span class="command">
                {button("", "Git에 올리기", push)}
                <code>{move || commands.read().join("; ")}</code>
            </span>
            <span class="badge warn">"● Git과 다름"</span>
        </div>
    }
    .into_any()
}

/// Written by a person, not made by a controller.
fn is_declared(object: &Value) -> bool {
    object["metadata"]["ownerReferences"].is_null()
}

/// A preview's cluster is not the one to which the file would be applied.
fn standing_of(session: Session, file: &File) -> Option<Standing> {
    let is_compared = file.role == Role::Manifest && !session.previewing.get();
    let documents = file.documents.as_deref().filter(|documents| !documents.is_empty() && is_compared)?;
    Some(session.cluster(|cluster| manifest::standing(documents, &cluster.store)))
}

fn command_for(name: &str, file: &File) -> Option<String> {
    file.role.command(name, file.documents.as_deref().unwrap_or_default())
}

fn standing_badge(standing: Standing) -> AnyView {
    let (class, words) = match standing {
        Standing::Absent => ("badge neutral", "클러스터에 없음"),
        Standing::Same => ("badge ok", "✓ 클러스터와 같음"),
        Standing::Differs(_) => ("badge warn", "● 클러스터와 다름"),
    };
    view! { <span class=class>{words}</span> }.into_any()
}

impl Desk {
    fn with_editor(self, work: impl FnOnce(&Editor)) {
        if let Some(editor) = &*self.editor.read_value() {
            work(editor);
        }
    }

    fn is_object(self, name: &str) -> bool {
        self.shelf.files.read().iter().any(|file| file.name == name && file.role.is_object())
    }

    fn follow_active_file(self) {
        Effect::new(move |earlier: Option<usize>| {
            let opened = self.session.opened.get();
            if earlier != Some(opened) {
                self.with_editor(Editor::forget);
            }
            let active = self.shelf.active.get();
            let (name, text) = active.as_ref().map_or(("", ""), |file| (&file.name, &file.text));
            self.shown.set_value(name.to_owned());
            self.with_editor(|editor| editor.show(name, text));
            opened
        });
    }

    fn follow_sought_line(self) {
        Effect::new(move || {
            let Some(line) = self.session.sought_line.get() else { return };
            // The file that has it reaches the editor first.
            request_animation_frame(move || {
                let text = self.shelf.active.get_untracked().map(|file| file.text.clone()).unwrap_or_default();
                let before = text.split_inclusive('\n').take(line.saturating_sub(1));
                self.with_editor(|editor| editor.reveal(before.map(|line| line.encode_utf16().count()).sum()));
            });
        });
    }

    fn answer(self, question: &str, text: String, offset: usize) -> Option<Value> {
        let file = self.shown.get_value();
        match question {
            "edited" => {
                self.session.is_apply_due.set(true);
                if let Some(remark) = self.session.take_in(&file, text).unwrap_or_else(Some) {
                    self.session.say(remark);
                    // What was pasted must not stay on the screen as if it had been kept.
                    let kept = self.session.text_of(&file);
                    request_animation_frame(move || self.with_editor(|editor| editor.show(&file, &kept)));
                }
            }
            "apply" if !self.session.is_authoring() => self.apply(),
            "review" => return Some(self.review(&file, text)),
            "complete" if self.is_object(&file) => return bridge::complete(&text, offset),
            "hover" if self.is_object(&file) => return bridge::hover(&text, offset),
            _ => {}
        }
        None
    }

    fn review(self, file: &str, text: String) -> Value {
        let mut texts = self.session.texts();
        texts.insert(file.to_owned(), text.as_str().into());
        let role = self
            .shelf
            .files
            .read()
            .iter()
            .find(|known| known.name == file)
            .map_or(Role::Text, |known| known.role.clone());
        let problems = self.session.cluster(|cluster| role.problems(file, &texts, &cluster.store));
        let unapplied = match self.shelf.active.get().and_then(|file| standing_of(self.session, &file)) {
            Some(Standing::Differs(lines)) => lines,
            _ => Vec::new(),
        };
        let review = bridge::review(&text, &problems, &unapplied);
        self.reviewed.set((text, problems));
        review
    }

    /// Always to the learner's own run, so it ends a preview.
    fn apply(self) {
        let Some(file) = self.shelf.active.get_untracked() else { return };
        let Some(name) = untrack(|| self.session.own_name(&file.name)) else { return self.session.say(BORROWED_FILE) };
        self.session.end_preview();
        match command_for(&name, &file) {
            Some(command) => self.session.run(&command),
            None => self.session.save(),
        }
    }
}
