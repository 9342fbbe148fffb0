use super::*;

fn html(markdown: &str) -> String {
    let fragment = |link: &Link| if let Link::Lesson(id) = link { format!("/lesson/{id}") } else { String::new() };
    Prose::render(markdown, &Style { fragment: Some(&fragment), runs_commands: true, ..Style::default() })
        .inline_html()
        .to_owned()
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
        ("![a](a.png)", "![a](a.png)"),
        ("[[a\" onclick=\"x|b]]", r##"<a href="#" data-term="a&quot; onclick=&quot;x">b</a>"##),
    ] {
        assert_eq!(html(markdown), expected);
    }
}

#[test]
fn reads_lists_and_leaves_what_is_not_closed() {
    assert_eq!(html("a\n- b\n  c\n- d\n\ne"), "<p>a</p><ul><li>b\nc</li><li>d</li></ul><p>e</p>");
    assert_eq!(html("2. a\n3. b"), r#"<ol start="2"><li>a</li><li>b</li></ol>"#);
    assert_eq!(html("|`a \\|\\| b`|\n|-|"), "<table><tr><th><code>a || b</code></th></tr></table>");
    assert_eq!(html("**값(value)**은 \\[a](b) ``a`b``"), "<strong>값(value)</strong>은 [a](b) <code>a`b</code>");
    assert_eq!(html("**a `b [[c result[0] [d](e"), "**a `b [[c result[0] [d](e");
    assert_eq!(html("result[0]과 [그림](panel:gap)"), r##"result[0]과 <a href="#" data-panel="gap">그림</a>"##);
}

#[test]
fn bold_closes_before_a_particle() {
    assert_eq!(
        html("**`a`**를 **[[b]]**와 **c**"),
        r##"<strong><code>a</code></strong>를 <strong><a href="#" data-term="b">b</a></strong>와 <strong>c</strong>"##
    );
    assert_eq!(Prose::plain("**값(value)**은 **20%**입니다").words.trim(), "값(value)은 20%입니다");
    assert_eq!(html("a **b\n\nc** d"), "<p>a **b</p><p>c** d</p>");
}

#[test]
fn signs_of_code_are_not_emphasis() {
    assert_eq!(html("5*3*2 __name__ _a_ {{x}}"), "5*3*2 __name__ _a_ {{x}}");
}

#[test]
fn a_term_in_a_table_keeps_its_face() {
    assert!(html("|a|\n|-|\n|[[조정\\|조정을]]|").contains(r#"data-term="조정">조정을</a>"#));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_opens_a_tag_of_its_own(markdown in r#"(\[|\]|\(|\)|\*\*|`|```sh|\||\\|\n|- |1\. |https://|<x|"|가){0,40}"#) {
        let html = Prose::render(&markdown, &Style { fragment: Some(&|_| String::new()), runs_commands: true, ..Style::default() }).html;
        proptest::prop_assert!(!html.contains("<x"), "{html}");
        proptest::prop_assert_eq!(html.matches("</").count() * 2, html.matches('<').count());
    }
}
