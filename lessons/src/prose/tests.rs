use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::*;
use crate::Pack;

fn html(markdown: &str) -> String {
    let fragment = |link: &Link| if let Link::Lesson(id) = link { format!("/lesson/{id}") } else { String::new() };
    Prose::render(markdown, &Style { fragment: Some(&fragment), runs_commands: true }).inline_html().to_owned()
}

#[test]
fn renders_terms_panels_lessons_and_commands() {
    assert_eq!(
        html("[[조정|조정을]] **굵게** `a<b`"),
        r##"<a href="#" data-term="조정">조정을</a> <strong>굵게</strong> <code>a&lt;b</code>"##
    );
    assert_eq!(
        html("[그림](panel:gap)[다음](lesson:x)"),
        r##"<a href="#" data-panel="gap">그림</a><a href="#/lesson/x">다음</a>"##
    );
    assert_eq!(
        html("```sh\nargo list\n```"),
        r#"<div class="commands"><button type="button" data-command="argo list"><code>argo list</code></button></div>"#
    );
    assert_eq!(html("|a|\n|-|\n|b|"), "<table><tr><th>a</th></tr><tr><td>b</td></tr></table>");
}

#[test]
fn markup_and_script_links_stay_text() {
    for (markdown, expected) in [
        ("<script>x()</script>", "&lt;script&gt;x()&lt;/script&gt;"),
        ("a <img src=x onerror=y>", "a &lt;img src=x onerror=y&gt;"),
        ("[a](javascript:x) [b](JAVASCRIPT:x) [c](data:text/html,x) [d](//example.com)", "a b c d"),
        ("<javascript:x>", "&lt;javascript:x&gt;"),
        ("![a](a.png)", "!a"),
        ("[[a\" onclick=\"x|b]]", r##"<a href="#" data-term="a&quot; onclick=&quot;x">b</a>"##),
    ] {
        assert_eq!(html(markdown), expected);
    }
}

#[test]
fn reads_lists_and_leaves_what_is_not_closed() {
    assert_eq!(html("a\n- b\n  c\n- d\n\ne"), "<p>a</p><ul><li>b\nc</li><li>d</li></ul><p>e</p>");
    assert_eq!(html("1. a\n\n2. b"), r#"<ol><li value="1">a</li><li value="2">b</li></ol>"#);
    assert_eq!(html("|`a \\|\\| b`|\n|-|"), "<table><tr><th><code>a || b</code></th></tr></table>");
    assert_eq!(html("**값(value)**은 \\[a](b) ``a`b``"), "<strong>값(value)</strong>은 [a](b) <code>a`b</code>");
    assert_eq!(html("**a `b [[c result[0] [d](e"), "**a `b [[c result[0] [d](e");
    assert_eq!(html("result[0]과 [그림](panel:gap)"), r##"result[0]과 <a href="#" data-panel="gap">그림</a>"##);
}

/// The text without white space, then how many links, code spans and blocks, and list items there are.
fn ours(markdown: &str) -> (String, usize, usize, usize) {
    let prose = Prose::plain(markdown);
    let text: String =
        prose.html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    let count = |tag| prose.html.matches(tag).count();
    (text.split_whitespace().collect(), prose.links.len(), count("<code>"), count("<li"))
}

fn theirs(markdown: &str) -> (String, usize, usize, usize) {
    let (mut text, mut links, mut code, mut items) = (String::new(), 0, 0, 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS) {
        code += usize::from(matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
        match event {
            Event::Text(more) | Event::Code(more) | Event::Html(more) | Event::InlineHtml(more) => {
                text += &escape(&more)
            }
            Event::Start(Tag::Link { link_type: LinkType::Inline | LinkType::WikiLink { .. }, .. }) => links += 1,
            Event::Start(Tag::Item) => items += 1,
            _ => {}
        }
    }
    (text.split_whitespace().collect(), links, code, items)
}

#[test]
fn reads_the_course_as_a_full_markdown_parser_does() {
    let pack = Pack::built_in();
    let lessons = pack.entries().filter_map(|entry| pack.lesson(&entry.id).ok());
    let mut wordings: Vec<_> = lessons.flat_map(|lesson| lesson.source.wordings()).collect();
    wordings.extend(pack.own_glossary().unwrap().unwrap().1.wordings());
    wordings.retain(|wording| wording.is_markdown);
    assert!(wordings.len() > 100);
    for wording in wordings {
        assert_eq!(ours(&wording.text), theirs(&wording.text), "{}", wording.text);
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_opens_a_tag_of_its_own(markdown in r#"(\[|\]|\(|\)|\*\*|`|```sh|\||\\|\n|- |1\. |https://|<x|"|가){0,40}"#) {
        let html = Prose::render(&markdown, &Style { fragment: Some(&|_| String::new()), runs_commands: true }).html;
        proptest::prop_assert!(!html.contains("<x"), "{html}");
        proptest::prop_assert_eq!(html.matches("</").count() * 2, html.matches('<').count());
    }
}
