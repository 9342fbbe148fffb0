//! Finds and runs programs, looking in the tool cache before the user's own PATH.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub(crate) struct Tools {
    pub(crate) root: PathBuf,
    /// Outside the checkout, so that every clone shares one copy of the slow installs.
    pub(crate) cache: PathBuf,
    /// The CLI must be the very version of the crate that the app links.
    pub(crate) bindgen_version: String,
    path: OsString,
}

impl Tools {
    pub(crate) fn new() -> Result<Self> {
        // Read at run time: a target folder may be shared between checkouts.
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let root = Path::new(&manifest).parent().context("xtask has no parent folder")?.to_owned();
        let cache = match env::var_os("SAI_CACHE") {
            Some(folder) => std::path::absolute(folder)?,
            None => env::home_dir().context("no home folder: set SAI_CACHE")?.join(".cache").join("sai"),
        };
        let lock = std::fs::read_to_string(root.join("Cargo.lock")).context("cannot read Cargo.lock")?;
        let bindgen_version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
        let cached = [
            cache.join(format!("wasm-bindgen-{bindgen_version}")).join("bin"),
            cache.join("toolchain").join("bin"),
            cache.join("wasm-pack").join("bin"),
            cache.join("binaryen").join("node_modules").join(".bin"),
        ];
        let own = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(cached.into_iter().chain(env::split_paths(&own)))?;
        Ok(Self { root, cache, bindgen_version: bindgen_version.to_owned(), path })
    }

    pub(crate) fn find(&self, program: &str) -> Option<PathBuf> {
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        env::split_paths(&self.path)
            .flat_map(|folder| endings.iter().map(move |ending| folder.join(format!("{program}{ending}"))))
            .find(|file| file.is_file())
    }

    /// A command that runs in the repository's root. `line` is split at spaces; add paths with `arg`.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap_or_default();
        let mut command = Command::new(self.find(program).unwrap_or_else(|| program.into()));
        // CARGO names the cargo that started us, which may not be the one with the wasm32 target.
        command.args(words).current_dir(&self.root).env("PATH", &self.path).env_remove("CARGO");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Result<()> {
        self.command(line).run()
    }

    /// A TypeScript program from web/tools.
    pub(crate) fn script(&self, name: &str) -> Command {
        self.command(&format!("node --import tsx web/tools/{name}.ts"))
    }

    /// What a command prints, or `None` when it is missing or fails.
    pub(crate) fn printed(&self, line: &str) -> Option<String> {
        let output = self.command(line).stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub(crate) fn target_dir(&self) -> PathBuf {
        self.root.join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
    }
}

pub(crate) trait Run {
    /// Runs to the end with the terminal attached, and fails unless the command succeeds.
    fn run(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default();
        let words: Vec<_> = [program].into_iter().chain(self.get_args()).map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    let version = lock.lines().skip_while(|line| *line != name).nth(1)?;
    version.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::locked_version;

    #[test]
    fn reads_the_version_of_exactly_that_package() {
        let lock = "name = \"a-macro\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"a\"\r\nversion = \"0.2.5\"\r\n";
        assert_eq!(locked_version(lock, "a"), Some("0.2.5"));
        assert_eq!(locked_version(lock, "b"), None);
    }
}
