//! The numbers of the intrinsics, by the code that the build script runs.

#[expect(dead_code, reason = "the build script uses the rest")]
#[path = "../../build/table.rs"]
mod table;

const TABLE: &str = include_str!("../../src/intrinsics/table.def");
const COMMITTED: &str = include_str!("../../src/intrinsics/opcodes.json");

fn with_a_new_row() -> String {
    let changed = TABLE.replacen(
        "\nceil ",
        "\ncbrt | T(T) | float | { return pow(a, 1.0 / 3); }\nceil ",
        1,
    );
    assert_ne!(changed, TABLE);
    changed
}

#[test]
fn the_committed_file_is_what_the_table_gives() {
    assert_eq!(
        table::to_json(&table::number(&table::read(TABLE), COMMITTED)),
        COMMITTED
    );
}

#[test]
fn a_row_in_the_middle_changes_the_meaning_of_no_committed_ir() {
    let (before, after) = (
        table::number(&[], COMMITTED),
        table::number(&table::read(&with_a_new_row()), COMMITTED),
    );
    assert_eq!(after["cbrt"], before.values().max().unwrap() + 1);
    assert!(before.iter().all(|(name, number)| after[name] == *number));
    let mut uses = 0;
    for (path, ir) in super::files("passes", ".ir") {
        for (_, rest) in ir.lines().filter_map(|line| line.split_once("intrinsic ")) {
            let (number, name) = (
                rest.split_once('(').unwrap().0,
                rest.split_once("// ").unwrap().1,
            );
            assert_eq!(after[name].to_string(), number, "{}", path.display());
            uses += 1;
        }
    }
    assert!(uses > 10);
}

#[test]
fn reordering_changes_nothing_and_a_removed_number_stays_reserved() {
    let committed = table::number(&[], COMMITTED);
    let highest = committed.iter().max_by_key(|(_, number)| **number).unwrap();
    let mut rows = table::read(&with_a_new_row());
    rows.reverse();
    rows.retain(|row| row.name != *highest.0);
    let mut numbers = table::number(&rows, COMMITTED);
    assert_eq!(numbers.remove("cbrt"), Some(highest.1 + 1));
    assert_eq!(numbers, committed);
}

/// The table's bodies are checked only where they are used.
#[test]
fn every_intrinsic_is_called_by_some_test_shader() {
    let shaders: String = super::files("shaders", ".hlsl")
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    let names = table::read(TABLE).into_iter().map(|row| {
        row.name
            .rsplit('.')
            .next()
            .unwrap()
            .replace("vk::", "")
            .split(':')
            .next()
            .unwrap()
            .to_owned()
    });
    let uncalled: Vec<_> = names
        .filter(|name| !name.starts_with("__") && !shaders.contains(&format!("{name}(")))
        .collect();
    assert_eq!(uncalled, [""; 0]);
}
