//! Turns the intrinsic table into Rust. A mistake in the table, or a committed list of numbers that
//! lacks one of its rows, stops the build.

mod generate;
mod table;
#[expect(dead_code, reason = "the table needs only the names of numeric types")]
#[path = "../src/vocabulary.rs"]
mod vocabulary;

use std::error::Error;
use std::{env, fs, path::Path};

const TABLE: &str = "src/intrinsics/table.def";
const NUMBERS: &str = "src/intrinsics/opcodes.json";
const UPDATE: &str = "HLSLC_UPDATE_OPCODES";

fn main() {
    println!("cargo::rerun-if-changed={TABLE}");
    println!("cargo::rerun-if-changed={NUMBERS}");
    println!("cargo::rerun-if-env-changed={UPDATE}");
    link_for_a_quick_start();
    if let Err(error) = compile_table() {
        println!("cargo::error={error}");
    }
}

fn compile_table() -> Result<(), Box<dyn Error>> {
    let in_table = |mistake| format!("{TABLE}: {mistake}");
    let rows = table::read(&fs::read_to_string(TABLE)?).map_err(in_table)?;
    let committed = fs::read_to_string(NUMBERS)?;
    let numbers = table::number(&rows, &committed);
    let source = generate::generate(&rows, &numbers).map_err(in_table)?;
    if numbers != table::number(&[], &committed) {
        if env::var_os(UPDATE).is_none() {
            let advice = format!("Update it with: {UPDATE}=1 cargo build -p hlslc");
            return Err(format!("{NUMBERS} is stale. {advice}").into());
        }
        fs::write(NUMBERS, table::to_json(&numbers))?;
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    Ok(fs::write(Path::new(&out).join("intrinsics.rs"), source)?)
}

/// Loading takes most of the program's time on a small shader. At a fixed address its tables of
/// instructions need no relocation, and with the unwinder linked in it loads only the C library.
fn link_for_a_quick_start() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
}
