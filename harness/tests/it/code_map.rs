//! The tables in `docs/architecture.md` list the source folders, and dependencies follow their
//! order.

use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;

/// The names in the first column of the table for `source_folder`, in order.
fn listed_parts(map: &str, source_folder: &str) -> Vec<String> {
    let heading = format!("| In `{source_folder}`");
    let rows = map.lines().skip_while(|line| !line.starts_with(&heading));
    let first_cells = rows.skip(2).map_while(|row| row.split('|').nth(1));
    first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .map(str::to_owned)
        .collect()
}

/// The top-level modules that `text` names, outside its comments and tests. The text is of a
/// module that lies `depth` levels below the crate's root.
fn used_parts(text: &str, depth: usize) -> BTreeSet<String> {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code: String = lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let from_root = format!(r"(?:crate::|(?:super::){{{depth}}})(\w+|\{{[^;]*\}})");
    let mut used = BTreeSet::new();
    for found in Regex::new(&from_root).unwrap().captures_iter(&code) {
        let paths = found[1].split(['{', ',', '}']);
        let first_segments = paths.flat_map(|path| path.trim().split("::").next());
        used.extend(first_segments.map(str::to_owned));
    }
    used
}

fn check(source_folder: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let map = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let order = listed_parts(&map, source_folder);
    let folder = root.join(source_folder);
    let (mut present, mut faults) = (BTreeSet::new(), Vec::new());
    for entry in walkdir::WalkDir::new(&folder) {
        let path = entry.unwrap().into_path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.ends_with(".rs") || ["lib.rs", "main.rs", "tests.rs"].contains(&name) {
            continue;
        }
        let inside = path.strip_prefix(&folder).unwrap().with_extension("");
        let part = inside.iter().next().unwrap().to_str().unwrap().to_owned();
        let depth = inside.iter().filter(|segment| *segment != "mod").count();
        let later: Vec<_> = order.iter().skip_while(|it| **it != part).skip(1).collect();
        for used in used_parts(&std::fs::read_to_string(&path).unwrap(), depth) {
            if later.contains(&&used) {
                faults.push(format!("{} uses {used}", path.display()));
            }
        }
        present.insert(part);
    }
    assert_eq!(BTreeSet::from_iter(order), present);
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn the_compiler_follows_the_code_map() {
    check("compiler/src");
}

#[test]
fn the_harness_follows_the_code_map() {
    check("harness/src");
}

#[test]
fn a_dependency_is_seen_however_its_path_is_spelt() {
    let text = "use crate::{run::Device, tools};\nuse super::super::cli;\nuse super::near;\n\
                // crate::judge\nfn f() { crate::model::g() }";
    let used = used_parts(text, 2);
    for part in ["run", "tools", "cli", "model"] {
        assert!(used.contains(part), "{part} is not in {used:?}");
    }
    assert!(!used.contains("near") && !used.contains("judge"));
}
