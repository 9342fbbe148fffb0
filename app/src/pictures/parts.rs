//! The few elements that all pictures are built from.

use leptos::prelude::*;
use sai_core::view::serving::Release;
use sai_core::view::{Footing, Listing, Offer, Panel, Status, Tone};
use sai_kinds::ObjectRef;

use crate::state::use_session;
use crate::widgets::command_button;

/// How many objects of a panel stand open. The rest are folded.
const OPEN_OBJECTS: usize = 2;

/// The pod or node that the learner has chosen in a panel. It outlives each drawing of the picture.
#[derive(Clone, Copy)]
pub(crate) struct Pick(RwSignal<String>);

impl Pick {
    pub(crate) fn new() -> Self {
        Self(RwSignal::new(String::new()))
    }

    pub(crate) fn is(self, key: &str) -> bool {
        self.0.with(|picked| picked == key)
    }

    /// A button that chooses `key`, or lets it go again.
    pub(crate) fn button(self, key: String, class: String, label: String, face: Vec<AnyView>) -> AnyView {
        let is_picked = self.is(&key);
        view! {
            <button
                type="button"
                class=class
                title=label.clone()
                aria-label=label
                aria-pressed=is_picked.to_string()
                on:click=move |_| self.0.set(if is_picked { String::new() } else { key.clone() })
            >
                {face}
            </button>
        }
        .into_any()
    }
}

pub(crate) fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "ok",
        Tone::Busy => "info",
        Tone::Wait => "warn",
        Tone::Bad => "bad",
        Tone::Quiet => "neutral",
    }
}

pub(crate) fn hue_class(release: &Release) -> String {
    format!("version-{}", release.hue + 1)
}

pub(crate) fn nothing() -> AnyView {
    ().into_any()
}

pub(crate) fn maybe(view: Option<AnyView>) -> AnyView {
    view.into_any()
}

pub(crate) fn block(class: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.to_owned()>{children}</div> }.into_any()
}

/// A block with a name for those who do not see it.
pub(crate) fn group(class: &str, label: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.to_owned() role="group" aria-label=label.to_owned()>{children}</div> }.into_any()
}

/// A drawing that is read out as `text`.
pub(crate) fn image(class: &str, text: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.to_owned() role="img" aria-label=text.to_owned() title=text.to_owned()>{children}</div> }
        .into_any()
}

/// A block that its class places or sizes by the CSS variables `--a` and `--b`.
pub(crate) fn placed(class: &str, a: f64, b: f64, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.to_owned() style=format!("--a:{a:.4};--b:{b:.4}")>{children}</div> }.into_any()
}

pub(crate) fn text(class: &str, words: &str) -> AnyView {
    view! { <span class=class.to_owned()>{words.to_owned()}</span> }.into_any()
}

/// A paragraph, or nothing if it has no words.
pub(crate) fn line(class: &str, words: &str) -> AnyView {
    maybe((!words.is_empty()).then(|| view! { <p class=class.to_owned()>{words.to_owned()}</p> }.into_any()))
}

/// A sign for the eye alone: words beside it say the same.
pub(crate) fn sign(class: &str, glyph: &'static str) -> AnyView {
    view! { <span class=class.to_owned() aria-hidden="true" data-sign=glyph></span> }.into_any()
}

pub(crate) fn mark(tone: Tone) -> AnyView {
    sign("pic-mark", tone.mark())
}

pub(crate) fn badge(status: &Status) -> AnyView {
    view! { <span class=format!("badge {}", tone_class(status.tone))>{mark(status.tone)}{status.text.clone()}</span> }
        .into_any()
}

/// The mark of what rests on a guess or an answer. Pointing at it says which.
pub(crate) fn assumed(why: &str) -> AnyView {
    view! { <span class="badge warn pic-assumed" title=why.to_owned()>"가정"</span> }.into_any()
}

pub(crate) fn assumption(footing: &Footing) -> AnyView {
    maybe((!footing.assumptions.is_empty()).then(|| assumed(&footing.assumptions.join("\n"))))
}

/// An object's phase, after whatever keeps it from being the last word.
pub(crate) fn standing(footing: &Footing, phase: Option<&Status>) -> Vec<AnyView> {
    std::iter::once(assumption(footing)).chain(footing.hold().iter().chain(phase).map(badge)).collect()
}

/// A version's image. The tag stands out, and the name gives way first when room is short.
pub(crate) fn release(release: &Release) -> AnyView {
    let short = release.short();
    let (name, tag) = short.split_at(short.find(':').map_or(0, |colon| colon + 1));
    view! {
        <span class=format!("pic-release {}", hue_class(release)) title=release.images.clone()>
            {text("pic-release-name", name)}
            {text("pic-release-tag", if short.is_empty() { "이미지 없음" } else { tag })}
        </span>
    }
    .into_any()
}

/// An object's name, which opens its YAML.
pub(crate) fn object_link(object: &ObjectRef, words: &str) -> AnyView {
    let (session, object) = (use_session(), object.clone());
    view! {
        <button
            type="button"
            class="pic-link"
            title=format!("{} {} 오브젝트의 YAML 보기", object.kind, object.name)
            on:click=move |_| session.inspect(object.clone())
        >
            {words.to_owned()}
        </button>
    }
    .into_any()
}

/// The frame of one object's picture: its name, a note and its badges above the body.
pub(crate) fn card(object: &ObjectRef, note: &str, badges: Vec<AnyView>, mut body: Vec<AnyView>) -> AnyView {
    let head = vec![object_link(object, &object.name), text("pic-note", note), block("pic-badges", badges)];
    body.insert(0, block("pic-head", head));
    group("pic-card", &format!("{} {}", object.kind, object.name), body)
}

pub(crate) fn offers(offers: Vec<Offer>) -> AnyView {
    block("pic-offers", offers.into_iter().map(|offer| command_button(offer.label, offer.command)).collect())
}

pub(crate) fn omitted(count: usize, what: &str) -> AnyView {
    line("pic-note", &if count > 0 { format!("그리지 않은 {what} {count}개가 더 있습니다.") } else { String::new() })
}

pub(crate) fn fold(summary: Vec<AnyView>, open: bool, children: Vec<AnyView>) -> AnyView {
    view! {
        <details class="pic-fold" open=open>
            <summary>{summary}</summary>
            {children}
        </details>
    }
    .into_any()
}

pub(crate) fn table(label: &str, heads: &[&str], rows: Vec<Vec<AnyView>>) -> AnyView {
    let heads: Vec<_> = heads.iter().map(|head| view! { <th scope="col">{head.to_string()}</th> }).collect();
    let cells = |row: Vec<AnyView>| row.into_iter().map(|cell| view! { <td>{cell}</td> }).collect::<Vec<_>>();
    let rows: Vec<_> = rows.into_iter().map(|row| view! { <tr>{cells(row)}</tr> }).collect();
    view! {
        <table class="pic-table" aria-label=label.to_owned()>
            <thead>
                <tr>{heads}</tr>
            </thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

/// Lines over a box that is one unit wide and `height` units high.
pub(crate) fn strokes(class: &'static str, height: usize, path: String) -> AnyView {
    view! {
        <svg class=class viewBox=format!("0 0 1 {height}") preserveAspectRatio="none" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}

/// A panel's objects, one below the other.
pub(super) fn stack<T>(panel: Panel, objects: Listing<T>, draw: impl Fn(T) -> AnyView) -> AnyView {
    stack_cards(panel, objects.shown.into_iter().map(draw).collect(), objects.omitted)
}

fn stack_cards(panel: Panel, mut cards: Vec<AnyView>, left_out: usize) -> AnyView {
    if cards.is_empty() {
        return line("empty", panel.when_empty());
    }
    if cards.len() > OPEN_OBJECTS {
        let mut rest = cards.split_off(OPEN_OBJECTS);
        let summary = format!("나머지 {}개", rest.len() + left_out);
        rest.push(omitted(left_out, "오브젝트"));
        cards.push(fold(vec![text("", &summary)], false, rest));
    }
    block("pic-stack", cards)
}
