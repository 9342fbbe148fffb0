//! Each branch as a band over time: which version got the requests, and how many pods there were.

use leptos::prelude::*;
use sai_core::view::compare::{Comparison, Track, place_between};
use sai_core::view::serving::Release;
use sai_lang::time::Time;

use super::SIDES;
use crate::pictures::parts::{block, hue_class, image, line, placed, release, strokes, text};

pub(super) fn tracks(comparison: &Comparison, now: Memo<Time>) -> AnyView {
    let (start, end) = (comparison.start, comparison.end);
    let frames = || comparison.tracks.iter().flat_map(|track| &track.frames);
    let most_pods = frames().map(|frame| frame.pods).max().unwrap_or(0).max(1);

    let bands = comparison.tracks.iter().zip(SIDES).map(|(track, side)| {
        let mut head = vec![text("compare-side", side), text("pic-code compare-opening", &track.opening)];
        head.extend(releases(track).into_iter().map(release));
        let layers = vec![
            block("compare-band", band(comparison, track)),
            block("compare-pods", vec![strokes("chart-line", 1, pod_line(comparison, track, most_pods))]),
            (move || placed("compare-cursor", place_between(start, end, now.get()), 0.0, Vec::new())).into_any(),
        ];
        let drawing = image("compare-track", &format!("{side} 분기의 요청: {}", track.text()), layers);
        block("", vec![block("compare-head", head), drawing, line("pic-note", &track.note())])
    });
    let key =
        line("pic-note", &format!("띠는 버전마다 받은 요청의 비율, 그 아래 선은 파드 수(0~{most_pods}개)입니다."));
    block("pic-stack", std::iter::once(key).chain(bands).collect())
}

fn releases(track: &Track) -> Vec<&Release> {
    let serving = track.frames.iter().flat_map(|frame| &frame.gap).flat_map(|gap| &gap.serving);
    let mut releases: Vec<&Release> = Vec::new();
    for version in serving {
        if !releases.contains(&&version.release) {
            releases.push(&version.release);
        }
    }
    releases
}

/// A column for each stretch of unchanged shares, split among the versions and labelled where there is room.
fn band(comparison: &Comparison, track: &Track) -> Vec<AnyView> {
    let mut stretches: Vec<_> = track.outline().into_iter().map(|frame| (frame.time, frame.shares())).collect();
    stretches.dedup_by(|later, earlier| later.1 == earlier.1);
    let ends = stretches.iter().skip(1).map(|(time, _)| comparison.place(*time)).chain([1.0]);
    let columns = stretches.iter().zip(ends).map(|((time, shares), end)| {
        let parts = shares.iter().map(|(release, share)| {
            let name = if *share >= 0.3 { release.short() } else { String::new() };
            placed(&format!("compare-share {}", hue_class(release)), *share, 0.0, vec![text("lane-label", &name)])
        });
        placed("compare-stretch", comparison.place(*time), end, parts.collect())
    });
    columns.collect()
}

fn pod_line(comparison: &Comparison, track: &Track, most_pods: usize) -> String {
    let steps = track.outline().into_iter().enumerate().map(|(index, frame)| {
        let (x, y) = (comparison.place(frame.time), 1.0 - frame.pods as f64 / most_pods as f64);
        if index == 0 { format!("M0 {y:.3}") } else { format!("H{x:.4}V{y:.3}") }
    });
    format!("{}H1", steps.collect::<String>())
}
