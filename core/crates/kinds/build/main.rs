//! Joins the text files of all kinds, and generates the typed views from them.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/catalogue.rs"]
mod catalogue;
mod model;
mod print;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/schema.rs"]
mod schema;
mod tables;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    println!("cargo::rerun-if-changed=src/kinds");
    let model = model::Model::of_all_kinds();
    for mistake in &model.mistakes {
        println!("cargo::error=fields.txt: {mistake}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo runs this script"));
    let outputs = [
        ("schemas.txt", tables::schemas()),
        ("fields.txt", tables::fields()),
        ("help.txt", &tables::groups("help.txt")),
        ("views.rs", &print::views(&model)),
    ];
    for (name, text) in outputs {
        fs::write(folder.join(name), text).expect("OUT_DIR can be written");
    }
}
