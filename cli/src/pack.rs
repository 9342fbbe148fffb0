//! `sai new` and `sai pack`. Neither overwrites anything but what `sai pack` wrote before.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use sai_lessons::{Entry, Mistake, Pack};

use crate::check::{check, report};
use crate::folder::{load, mistake};
use crate::output::{UNUSABLE, print};
use crate::{class_page, text_file};

const STARTER: [(&str, &str); 3] = [
    ("pack.yaml", include_str!("../starter/pack.yaml")),
    ("first-canary/lesson.yaml", include_str!("../starter/first-canary/lesson.yaml")),
    ("first-canary/web.yaml", include_str!("../starter/first-canary/web.yaml")),
];

#[derive(clap::Args)]
pub struct NewOptions {
    /// 새로 만들 폴더
    folder: PathBuf,
}

#[derive(clap::Args)]
pub struct PackOptions {
    /// 만들 파일. 없으면 지금 폴더에 <묶음의 id>.saipack을, --html이 있으면 <묶음의 id>.html을 만듭니다
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// 묶음을 넣을 sai.html. 릴리스에 첨부된 파일이나 `cargo xtask build`가 만든 dist/sai.html을 씁니다
    #[arg(long, value_name = "BASE")]
    html: Option<PathBuf>,
    /// --html로 만든 파일을 열면 나올 시간표. 없으면 routes.yaml의 첫 시간표입니다
    #[arg(long, value_name = "ID", requires = "html")]
    route: Option<String>,
    /// 레슨 묶음의 폴더
    folder: PathBuf,
}

pub fn new(NewOptions { folder }: &NewOptions) -> ExitCode {
    if let Err(mistake) = is_plain_path(folder).and_then(|()| must_be_empty(folder)) {
        return report(&[mistake], UNUSABLE);
    }
    // The folder's name makes a better id than the starter's, where it can be one.
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let renamed = STARTER[0].1.replacen("my-pack", &name, 1);
    let index = Pack::from_files([(STARTER[0].0.to_owned(), renamed.clone())]);
    let is_usable = index.is_ok_and(|pack| pack.id == name && !pack.is_built_in());
    for (place, (path, text)) in STARTER.into_iter().enumerate() {
        if let Err(mistake) = write(&folder.join(path), if place == 0 && is_usable { &renamed } else { text }) {
            return report(&[mistake], UNUSABLE);
        }
    }
    let folder = folder.display();
    print(format!("{folder} 폴더에 레슨 묶음을 만들었습니다. first-canary/lesson.yaml부터 고쳐 보세요.\n"));
    print(format!("  sai check {folder}\n  sai pack {folder}\n"));
    ExitCode::SUCCESS
}

pub fn pack(options: &PackOptions) -> ExitCode {
    let pack = match load(&options.folder) {
        Ok(pack) => pack,
        Err(mistakes) => return report(&mistakes, UNUSABLE),
    };
    let ending = if options.html.is_some() { "html" } else { "saipack" };
    let output = options.output.clone().unwrap_or_else(|| format!("{}.{ending}", pack.id).into());
    let text = is_plain_path(&output).and_then(|()| match &options.html {
        Some(base) => class_page::make(&pack, base, options.route.as_deref(), &output),
        None => may_replace(&output).map(|()| pack.to_bundle()),
    });
    let text = match text {
        Ok(text) => text,
        Err(mistake) => return report(&[mistake], UNUSABLE),
    };
    if let Some(refusal) = pack.size_refusal() {
        return report(&[mistake(&options.folder, refusal)], 1);
    }
    let mistakes = check(&pack, &pack.entries().map(Entry::folder).collect::<Vec<_>>(), &mut |_, _| {});
    if !mistakes.is_empty() {
        return report(&mistakes, 1);
    }
    if let Err(mistake) = write(&output, &text) {
        return report(&[mistake], UNUSABLE);
    }
    let usage = if options.html.is_some() {
        "이 파일 하나만 나눠 주면 됩니다"
    } else {
        "레슨 지도의 ‘레슨 묶음 열기’로 불러옵니다"
    };
    print(format!("{} 파일을 만들었습니다. {usage}.\n", output.display()));
    print(format!("담은 파일: {}\n", pack.paths().collect::<Vec<_>>().join(", ")));
    ExitCode::SUCCESS
}

/// `nope/../mine` names nothing until `nope` is made, and then somebody's work.
fn is_plain_path(path: &Path) -> Result<(), Mistake> {
    let leaves_nothing = |part: &Path| part.components().next_back() == Some(Component::ParentDir) && !part.exists();
    if path.ancestors().any(leaves_nothing) {
        return Err(mistake(path, "없는 폴더를 거쳐 가는 경로입니다. `..` 없이 적으세요."));
    }
    Ok(())
}

fn may_replace(path: &Path) -> Result<(), Mistake> {
    if path.is_file() && !text_file::read(path).is_ok_and(|text| text.is_empty() || Pack::is_bundle(&text)) {
        return Err(mistake(
            path,
            "레슨 묶음이 아닌 파일이 이미 있어서 덮어쓰지 않았습니다. `-o`에 다른 이름을 적으세요.",
        ));
    }
    Ok(())
}

fn must_be_empty(folder: &Path) -> Result<(), Mistake> {
    // An empty path is the current folder.
    if fs::read_dir(Path::new(".").join(folder)).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(mistake(folder, "비어 있지 않은 폴더입니다. 새 폴더의 이름을 적으세요."));
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<(), Mistake> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|error| mistake(path, format!("파일을 쓸 수 없습니다({error}). 경로와 권한을 확인하세요.")))
}
