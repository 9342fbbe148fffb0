//! Packs on disk: reading one, `sai new` and `sai pack`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sai_lessons::{Mistake, Pack};

use crate::text_file;

pub const UNREADABLE: u8 = 2;
const MAX_FOLDER_DEPTH: usize = 3;
/// Anything else in a pack's folder, such as slides or an earlier .saipack, is not a part of it.
const EXTENSIONS: [&str; 6] = ["yaml", "yml", "json", "expr", "md", "txt"];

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
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return report(&[mistake(folder, "비어 있지 않은 폴더입니다. 새 폴더의 이름을 적으세요.")], UNREADABLE);
    }
    // The folder's name makes a better id than the starter's, where it can be one.
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let renamed = STARTER[0].1.replacen("my-pack", &name, 1);
    let index = Pack::from_files([(STARTER[0].0.to_owned(), renamed.clone())]);
    let is_usable = index.is_ok_and(|pack| pack.id == name && !pack.is_built_in());
    for (place, (path, text)) in STARTER.into_iter().enumerate() {
        if let Err(mistake) = write(&folder.join(path), if place == 0 && is_usable { &renamed } else { text }) {
            return report(&[mistake], UNREADABLE);
        }
    }
    let folder = folder.display();
    println!("{folder} 폴더에 레슨 묶음을 만들었습니다. first-canary/lesson.yaml부터 고쳐 보세요.");
    println!("  sai check {folder}\n  sai pack {folder}");
    ExitCode::SUCCESS
}

pub fn pack(options: &PackOptions) -> ExitCode {
    let pack = match load(&options.folder) {
        Ok(pack) => pack,
        Err(mistakes) => return report(&mistakes, UNREADABLE),
    };
    let mut mistakes = pack.check_index();
    mistakes.extend(pack.entries().flat_map(|entry| pack.check_lesson(&entry.id).mistakes));
    if !mistakes.is_empty() {
        return report(&mistakes, 1);
    }
    let output = options.output.clone().unwrap_or_else(|| format!("{}.saipack", pack.id).into());
    if let Err(mistake) = write(&output, &pack.to_bundle()) {
        return report(&[mistake], UNREADABLE);
    }
    println!("{} 파일을 만들었습니다. 과정 화면의 '레슨 묶음 열기'로 불러옵니다.", output.display());
    ExitCode::SUCCESS
}

/// Reads a folder, or a `.saipack` file.
pub fn load(path: &Path) -> Result<Pack, Vec<Mistake>> {
    if path.is_file() {
        let text = text_file::read(path).map_err(|why| vec![mistake(path, why)])?;
        return Pack::from_bundle(&path.display().to_string(), &text);
    }
    if !path.join("pack.yaml").is_file() {
        return Err(vec![mistake(
            path,
            "pack.yaml이 든 폴더가 아닙니다. 경로를 확인하거나 `sai new 폴더` 명령으로 시작하세요.",
        )]);
    }
    let mut files = Vec::new();
    collect(path, "", &mut files).map_err(|mistake| vec![mistake])?;
    Pack::from_files(files)
}

pub fn report(mistakes: &[Mistake], code: u8) -> ExitCode {
    mistakes.iter().for_each(|mistake| eprintln!("{mistake}"));
    eprintln!("문제가 {}개 있습니다.", mistakes.len());
    ExitCode::from(code)
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> Result<(), Mistake> {
    let unreadable = |error| mistake(folder, format!("폴더를 읽을 수 없습니다({error}). 권한을 확인하세요."));
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() && prefix.matches('/').count() < MAX_FOLDER_DEPTH {
            collect(&path, &format!("{prefix}{name}/"), files)?;
        } else if path.is_file()
            && EXTENSIONS.iter().any(|known| path.extension().is_some_and(|extension| extension == *known))
        {
            files.push((format!("{prefix}{name}"), text_file::read(&path).map_err(|why| mistake(&path, why))?));
        }
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<(), Mistake> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|error| mistake(path, format!("파일을 쓸 수 없습니다({error}). 경로와 권한을 확인하세요.")))
}

fn mistake(path: &Path, text: impl Into<String>) -> Mistake {
    Mistake::in_file(&path.display().to_string(), text)
}
