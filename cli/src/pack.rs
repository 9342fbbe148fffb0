//! `sai new` and `sai pack`. Neither overwrites anything but an earlier `.saipack`.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use sai_core::limits::FILE_BYTES;
use sai_lessons::{Entry, Mistake, Pack};

use crate::check::{check, report};
use crate::folder::{load, mistake};
use crate::output::{UNUSABLE, print};
use crate::text_file;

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
    /// 만들 파일. 없으면 지금 폴더에 <묶음의 id>.saipack을 만듭니다
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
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
    let (bundle, output) =
        (pack.to_bundle(), options.output.clone().unwrap_or_else(|| format!("{}.saipack", pack.id).into()));
    if let Err(mistake) = is_plain_path(&output).and_then(|()| may_replace(&output)) {
        return report(&[mistake], UNUSABLE);
    }
    if bundle.len() > FILE_BYTES {
        let text = format!(
            "묶음이 {} MiB를 넘어서 열 수 없는 파일이 됩니다. 레슨을 여러 묶음으로 나누세요.",
            FILE_BYTES >> 20
        );
        return report(&[mistake(&options.folder, text)], 1);
    }
    let mistakes = check(&pack, &pack.entries().map(Entry::folder).collect::<Vec<_>>(), &mut |_, _| {});
    if !mistakes.is_empty() {
        return report(&mistakes, 1);
    }
    if let Err(mistake) = write(&output, &bundle) {
        return report(&[mistake], UNUSABLE);
    }
    print(format!("{} 파일을 만들었습니다. 레슨 지도의 ‘레슨 묶음 열기’로 불러옵니다.\n", output.display()));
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
