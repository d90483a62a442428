//! Dependencies run one way, in the order of the tables in `docs/architecture.md`.

use regex::Regex;
use std::path::Path;

fn check(source_folder: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let map = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = map
        .lines()
        .skip_while(|line| !line.starts_with(&format!("| In `{source_folder}`")))
        .skip(2);
    let first_cells = rows.map_while(|row| row.split('|').nth(1));
    let order: Vec<_> = first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect();

    let paths = Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let (folder, mut faults) = (root.join(source_folder), Vec::new());
    for entry in walkdir::WalkDir::new(&folder) {
        let path = entry.unwrap().into_path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.ends_with(".rs") || ["lib.rs", "main.rs", "tests.rs"].contains(&name) {
            continue;
        }
        let module = path
            .strip_prefix(&folder)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let position = order
            .iter()
            .position(|listed| *listed == module.trim_end_matches(".rs"));
        let later = &order[position
            .unwrap_or_else(|| panic!("the code map lacks {source_folder}/{module}"))
            + 1..];
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: String = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        for found in paths.captures_iter(&code) {
            let used = found[1]
                .split(['{', ',', '}'])
                .flat_map(|path| path.trim().split("::").next());
            faults.extend(
                used.filter(|it| later.contains(it))
                    .map(|it| format!("{} uses {it}", path.display())),
            );
        }
    }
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
