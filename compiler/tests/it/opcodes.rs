//! The intrinsic table and its numbers, by the code that the build script runs.

#[path = "../../build/generate.rs"]
mod generate;
#[path = "../../build/table.rs"]
mod table;
#[expect(dead_code, reason = "the table needs only the names of numeric types")]
#[path = "../../src/vocabulary.rs"]
mod vocabulary;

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
        table::to_json(&table::number(&table::read(TABLE).unwrap(), COMMITTED)),
        COMMITTED
    );
}

#[test]
fn a_row_in_the_middle_changes_the_meaning_of_no_committed_ir() {
    let (before, after) = (
        table::number(&[], COMMITTED),
        table::number(&table::read(&with_a_new_row()).unwrap(), COMMITTED),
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
    let mut rows = table::read(&with_a_new_row()).unwrap();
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
    for row in table::read(TABLE).unwrap() {
        let name = row.family_and_name().1.trim_start_matches("vk::");
        let is_internal = name.starts_with("__");
        assert!(
            is_internal || shaders.contains(&format!("{name}(")),
            "no shader calls `{name}`"
        );
    }
}

#[test]
fn a_mistake_in_a_row_is_refused_by_name() {
    let build = |text: &str| {
        let rows = table::read(text)?;
        generate::generate(&rows, &table::number(&rows, COMMITTED))
    };
    build(TABLE).unwrap();
    for (row, mistake) in [
        ("f | T(flaot) | | custom", "`f`: unknown type `flaot`"),
        ("f | uint2@(T) | | custom", "unknown type `uint2@`"),
        ("f | T(T | | custom", "`result(parameters)`"),
        ("f | T(otu T) | | custom", "`otu` is not `out`"),
        ("f | T(coordinate) | | custom", "only a method has"),
        ("f | T(T) | reel | custom", "unknown trait `reel`"),
        (
            "f | T(T) | real int | custom",
            "`int` repeats or contradicts",
        ),
        ("f | T(T) | in=pixle | custom", "unknown stage `pixle`"),
        ("f | T(T) | each | { return a; }", "`each` and a body"),
        ("f | T(T) | | { r@ = a@; }", "`each` and a body"),
        ("f | T(T) | | { return a;", "never closed"),
        ("f | T(T, T, T, T, T, T, T, T, T) | | { }", "at most 8"),
        ("f | T(T) | | glsl Sin Cos", "unknown lowering"),
        ("f | T(T) | | glsl A,B,C,D", "more than three"),
        ("f | T(T) | | op Any $1", "no argument `1`"),
        ("f | T(T) | | op Any %0", "unknown operand `%0`"),
        ("f | T(T) | | op Any => g($1)", "no argument `1`"),
        ("f | T(T) | custom", "four columns"),
        ("f | T() | | custom\nf | T() | | custom", "`f` has two rows"),
    ] {
        let message = build(row).expect_err(row);
        assert!(message.contains(mistake), "{row}: {message}");
    }
}

/// IR text names an intrinsic by its number alone, so a released number must keep its row.
#[test]
fn released_numbers_keep_their_rows() {
    let released = table::number(&[], include_str!("../released/opcodes.json"));
    let committed = table::number(&[], COMMITTED);
    let rows = table::read(TABLE).unwrap();
    // These had bodies in HLSL, so no IR ever named them.
    let retired = [
        "RWBytes.InterlockedMin:signed",
        "RWBytes.InterlockedMax:signed",
    ];
    assert_eq!(released.len(), 344);
    for (name, number) in released {
        assert_eq!(committed.get(&name), Some(&number), "`{name}`");
        assert!(
            rows.iter().any(|row| row.name == name) || retired.contains(&name.as_str()),
            "`{name}` has lost its row"
        );
    }
}
