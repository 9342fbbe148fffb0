//! What a pack holds beside lessons: pages, images, links, timed events and acknowledged notices.

use sai_core::limits::PACK_IMAGE_BYTES;
use sai_lessons::prose::{Prose, Style};
use sai_lessons::{Grader, Pack, class_file, image};

use crate::{mistakes, starter};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and so on";
const INDEX: &str = "pack: 1\nid: team\ntitle: 팀\npages: [{id: intro, title: 소개, minutes: 5}]\n";

fn with_page(text: &str, picture: &str) -> Pack {
    let files = [("pack.yaml", INDEX), ("pages/intro.md", text), ("images/a.png", picture)];
    Pack::from_files(files.map(|(path, text)| (path.to_owned(), text.to_owned()))).unwrap()
}

fn html(pack: &Pack) -> String {
    let style = Style { fragment: Some(&|_| String::new()), pack: Some(pack), has_headings: true, ..Style::default() };
    Prose::render(pack.page_text(&pack.pages[0]).unwrap(), &style).html
}

#[test]
fn a_page_shows_its_own_images_and_links_to_an_intranet_and_to_built_in_lessons() {
    let text = "# 제목\n\n![\" onerror=\"x](images/a.png) [위키](http://wiki.test/a) [레슨](lesson:blue-green) [여기](page:intro)";
    let pack = with_page(text, &image::to_text(PNG).unwrap());
    assert_eq!(mistakes(&pack), [""; 0]);
    let html = html(&pack);
    assert!(html.starts_with("<h2>제목</h2><p><img src=\"data:image/png;base64,iVBORw0K"), "{html}");
    assert!(html.contains("alt=\"&quot; onerror=&quot;x\">") && html.contains("href=\"http://wiki.test/a\""));
}

#[test]
fn no_image_is_fetched_or_can_run_script() {
    let svg = "PHN2ZyBvbmxvYWQ9ImFsZXJ0KDEpIi8+";
    for (text, picture, said) in [
        ("글\n\n![a](https://wiki.test/a.png)", "", "pages/intro.md:3: 그림은 내려받지 않습니다"),
        ("![a](images/b.png)", "", "pages/intro.md:1: images/b.png: 그림 파일이 없습니다"),
        ("![a](images/a.png)", svg, "pages/intro.md:1: images/a.png: PNG, JPEG"),
        ("![a](images/a.png)", "iVBORw0KGgo=\" onload=\"x", "pages/intro.md:1: images/a.png: PNG, JPEG"),
    ] {
        let pack = with_page(text, picture);
        assert!(mistakes(&pack)[0].starts_with(said) && !html(&pack).contains("<img"), "{:?}", mistakes(&pack));
    }
    assert!(image::to_text(&[PNG, &vec![0; PACK_IMAGE_BYTES]].concat()).unwrap_err().contains("512 KB"));
}

#[test]
fn a_class_file_holds_its_pack_as_text_and_can_be_filled_again() {
    let base = "<html><script id=\"class\" type=\"text/plain\"></script><script>start()</script></html>";
    let pack = with_page("</script><script>alert(1)</script><!--\n", "");
    let page = class_file::write(base, &pack, "day").unwrap();
    assert_eq!(page.matches('<').count(), base.matches('<').count());
    assert_eq!(class_file::read(class_file::filling(&page).unwrap()).unwrap().0.to_bundle(), pack.to_bundle());
    let other = starter(&[], &[]);
    assert_eq!(class_file::write(&page, &other, "x"), class_file::write(base, &other, "x"));
    assert_eq!(
        [class_file::write("<html></html>", &pack, ""), class_file::write(&base[..60], &pack, "")],
        [None, None]
    );
}

#[test]
fn an_event_comes_at_its_time_after_the_stages_start_and_must_work() {
    let with = |command: &str| {
        let events = format!("  events: [{{at: 90s, say: CI가 설정을 만듭니다., run: {command}}}]\n  hints:");
        starter(&[("  hints:", &events)], &[])
    };
    let pack = with("kubectl create configmap ci");
    let mut timeline = Grader::new(pack.lesson("first-canary").unwrap().stages[0].clone()).unwrap().opening();
    let start = timeline.cluster().now;
    while timeline.cluster().store.find("ConfigMap", "default", "ci").is_none() {
        timeline.step().unwrap();
    }
    assert_eq!(timeline.cluster().now - start, 90);
    assert_eq!(mistakes(&pack), [""; 0]);
    for command in ["kubectl delete configmap nothing", "sleep 5 && kubectl create configmap ci"] {
        assert!(mistakes(&with(command))[0].contains("stages[0].events: 사건의 명령이 실패합니다"), "{command}");
    }
}

#[test]
fn a_notice_can_be_acknowledged_and_a_lesson_needs_no_real_cluster() {
    let noticed = ("apply: web.yaml, settle]", "apply: web.yaml, settle, kubectl logs -l app=web]");
    let found = mistakes(&starter(&[noticed], &[]));
    assert!(found[0].contains("`acknowledge`"), "{found:?}");
    assert_eq!(mistakes(&starter(&[noticed, ("stages:", "acknowledge: [로그]\nstages:")], &[])), [""; 0]);

    let text = include_str!("../../../cli/starter/first-canary/lesson.yaml");
    let pack = starter(&[(&text[text.find("real:").unwrap()..], "")], &[]);
    assert!(pack.lesson("first-canary").unwrap().real.is_none() && mistakes(&pack).is_empty());
}
