//! Set-up, build, serve and test. Each command installs what it needs first.

mod recipe;
mod schema;
mod setup;
mod site;
mod stages;
mod tools;

use anyhow::{Result, bail};

use crate::site::Profile;
use crate::tools::Tools;

const USAGE: &str = "\
cargo xtask build [--dev]          write the site to dist/
cargo xtask serve [--dev] [PORT]   build the site and serve it on localhost (port 8080)
cargo xtask test [STAGE...]        run every check, or the stages named
cargo xtask bench                  measure speed, memory and size against their targets
cargo xtask setup                  only install the tools
cargo xtask schema argo FOLDER...  regenerate the names and types of Argo's fields from its CRDs
cargo xtask schema kubernetes      the same for the built-in kinds, from the cluster that kubectl talks to

--dev builds quickly: an unoptimised site, without sai.html and the zip.";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let tools = Tools::new()?;
    match args.as_slice() {
        ["build"] => site::build(&tools, Profile::Release),
        ["build", "--dev"] => site::build(&tools, Profile::Dev),
        ["serve", "--dev", port @ ..] if port.len() <= 1 => site::serve(&tools, Profile::Dev, port.first().copied()),
        ["serve", port @ ..] if port.len() <= 1 => site::serve(&tools, Profile::Release, port.first().copied()),
        ["test", names @ ..] => stages::run(&tools, names),
        ["bench"] => stages::bench(&tools),
        ["setup"] => setup::everything(&tools),
        ["schema", "argo", folders @ ..] => schema::write_argo(&tools.root, folders),
        ["schema", "kubernetes"] => schema::write_kubernetes(&tools.root),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}\nStages: {}", stages::names());
            Ok(())
        }
        _ => bail!("unknown command `{}`\n\n{USAGE}", args.join(" ")),
    }
}
