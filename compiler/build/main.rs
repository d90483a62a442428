//! Turns the intrinsic table into Rust, and stops the build if the committed numbers are stale.

mod table;

use std::collections::BTreeMap;
use std::{env, fs, path::Path};
use table::Row;

const TABLE: &str = "src/intrinsics/table.def";
const NUMBERS: &str = "src/intrinsics/opcodes.json";
const UPDATE: &str = "HLSLC_UPDATE_OPCODES";

fn main() -> std::io::Result<()> {
    println!(
        "cargo::rerun-if-changed={TABLE}\ncargo::rerun-if-changed={NUMBERS}\ncargo::rerun-if-env-changed={UPDATE}"
    );
    link_for_a_quick_start();
    let rows = table::read(&fs::read_to_string(TABLE)?);
    let committed = fs::read_to_string(NUMBERS)?;
    let numbers = table::number(&rows, &committed);
    if numbers != table::number(&[], &committed) {
        if env::var_os(UPDATE).is_none() {
            println!(
                "cargo::error={NUMBERS} is stale. Update it with: {UPDATE}=1 cargo build -p hlslc"
            );
            return Ok(());
        }
        fs::write(NUMBERS, table::to_json(&numbers))?;
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join("intrinsics.rs"),
        generate(&rows, &numbers),
    )
}

/// Loading takes most of the program's time on a small shader. At a fixed address its tables of instructions need no
/// relocation, and with the unwinder linked in it loads only the C library.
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

fn generate(rows: &[Row], numbers: &BTreeMap<String, u16>) -> String {
    let mut variants = String::new();
    let mut by_number = vec![
        "None".to_owned();
        numbers
            .values()
            .max()
            .map_or(0, |highest| usize::from(*highest) + 1)
    ];
    let mut overloads = BTreeMap::<(&str, &str), Vec<String>>::new();
    for row in rows {
        let (variant, number) = (camel_case(&row.name), numbers[&row.name]);
        let (family, name) = row.name.split_once('.').unwrap_or(("", &row.name));
        let name = if name.contains("::") {
            name
        } else {
            name.split(':').next().unwrap_or(name)
        };
        variants += &format!("{variant} = {number},\n");
        overloads
            .entry((family, name))
            .or_default()
            .push(format!("Intrinsic::{variant}"));
        let (lowering, portable) = row
            .lowering
            .split_once(" => ")
            .unwrap_or((&row.lowering, ""));
        by_number[usize::from(number)] = format!(
            "Some(Row {{ intrinsic: Intrinsic::{variant}, key: {:?}, name: {name:?}, is_method: {}, vulkan_only: {}, \
             signature: {:?}, traits: Traits {{ {} ..Traits::NONE }}, lowering: {}, portable: {portable:?} }})",
            row.name,
            !family.is_empty(),
            row.group == "vulkan",
            row.signature,
            row.traits
                .split_whitespace()
                .map(generate_trait)
                .collect::<String>(),
            generate_lowering(lowering),
        );
    }
    let arms: String = overloads
        .iter()
        .map(|(key, list)| format!("{key:?} => &[{}],\n", list.join(", ")))
        .collect();
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n#[repr(u16)]\npub enum Intrinsic {{\n{variants}}}\n\
         static ROWS: [Option<Row>; {}] = [\n{}\n];\n\
         pub fn overloads(family: &str, name: &str) -> &'static [Intrinsic] {{ match (family, name) {{\n{arms}_ => &[] }} }}\n",
        by_number.len(),
        by_number.join(",\n"),
    )
}

fn camel_case(name: &str) -> String {
    let words = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}

fn generate_trait(word: &str) -> String {
    match word.split_once('=') {
        Some(("cap", capability)) => format!("capability: Some(Capability::{capability}), "),
        Some(("in", stages)) => format!(
            "stages: {:?}, ",
            stages.replace("workgroup", "compute,amplification,mesh")
        ),
        _ if ["each", "effect", "ends", "derivative", "input"].contains(&word) => {
            format!("{word}: true, ")
        }
        _ if ["scalar", "vector", "wide", "square"].contains(&word) => {
            format!("shapes: Shapes::{}, ", camel_case(word))
        }
        _ => format!("class: Class::{}, ", camel_case(word)),
    }
}

fn generate_lowering(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    // For float, signed and unsigned operands; the last one named serves the rest.
    let by_class = |prefix: &str| {
        let names: Vec<&str> = words[1].split(',').collect();
        let choices = (0..3).map(|class| match names[class.min(names.len() - 1)] {
            "-" => "None".to_owned(),
            name => format!("Some({prefix}::{name})"),
        });
        format!("[{}]", choices.collect::<Vec<_>>().join(", "))
    };
    let operand = |word: &&str| match word.split_at(1) {
        ("$", index) => format!("Operand::Argument({index}), "),
        ("*", index) => format!("Operand::Loaded({index}), "),
        ("@", value) => format!("Operand::Constant({value}), "),
        (_, value) => format!("Operand::Literal({value}), "),
    };
    match words[0] {
        "{" => format!("Lowering::Body({:?})", &text[1..text.len() - 1]),
        "glsl" => format!("Lowering::Glsl({})", by_class("GlslStd450Op")),
        "op" => {
            format!(
                "Lowering::Core({}, &[{}])",
                by_class("Op"),
                words[2..].iter().map(operand).collect::<String>()
            )
        }
        "atomic" => format!("Lowering::Atomic({})", by_class("Op")),
        "image" => format!(
            "Lowering::Image(Op::{}, {})",
            words[1],
            words.get(2).unwrap_or(&"0")
        ),
        "builtin" => format!("Lowering::Builtin(BuiltIn::{})", words[1]),
        other => format!("Lowering::{}", camel_case(other)),
    }
}
