//! The file of `--world`, which answers the simulator's questions.

use std::path::Path;

use sai_core::world::World;
use sai_lang::yaml;

/// The errors are in Korean.
pub fn add(mut world: World, file: &Path) -> Result<World, Vec<String>> {
    let text = crate::text_file::read(file).map_err(|error| vec![error])?;
    let documents =
        yaml::parse_own(&text).map_err(|problems| problems.iter().map(ToString::to_string).collect::<Vec<_>>())?;
    for document in documents {
        world = world.patched(document.value.get("world").unwrap_or(&document.value)).map_err(|error| vec![error])?;
    }
    Ok(world)
}

pub fn read(file: Option<&Path>) -> Result<World, String> {
    let Some(file) = file else { return Ok(World::default()) };
    add(World::default(), file).map_err(|errors| format!("{}: {}", file.display(), errors.join("\n")))
}
