//! The notifications that would have been sent.

use leptos::prelude::*;
use sai_core::view::Panel;
use sai_core::view::notifications::ChannelPicture;

use super::parts::{block, line, object_link, table, text};
use crate::widgets::coded;

pub(super) fn panel(ChannelPicture { posts, unheard }: ChannelPicture) -> AnyView {
    let silences = unheard.iter().map(|(object, why)| {
        block("callout warn", vec![object_link(object, &object.to_string()), text("", " "), coded(why)])
    });
    let rows: Vec<_> = posts
        .iter()
        .map(|[time, address, words]| vec![text("pic-clock", time), text("", address), text("", words)])
        .collect();
    let channel = if rows.is_empty() {
        line("empty", Panel::Notifications.when_empty())
    } else {
        table("보낸 알림", &["시각", "받는 곳", "내용"], rows)
    };
    block("pic-card", silences.chain([channel]).collect())
}
