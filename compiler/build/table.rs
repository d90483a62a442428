//! Reads `table.def` and gives its rows their stable numbers.

use std::collections::BTreeMap;

pub struct Row {
    pub group: String,
    pub name: String,
    pub signature: String,
    pub traits: String,
    pub lowering: String,
}

pub fn read(text: &str) -> Vec<Row> {
    let mut lines: Vec<String> = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    {
        match lines.last_mut().filter(|_| line.starts_with(' ')) {
            Some(last) => *last += &format!(" {}", line.trim()),
            None => lines.push(line.to_owned()),
        }
    }
    let mut group = "";
    let mut rows: Vec<Row> = Vec::new();
    for line in &lines {
        if let Some(heading) = line.strip_prefix('[') {
            group = heading.trim_end_matches(']');
            continue;
        }
        let columns: Vec<String> = line
            .splitn(4, '|')
            .map(|column| column.trim().to_owned())
            .collect();
        let Ok([name, signature, traits, lowering]) = <[String; 4]>::try_from(columns) else {
            panic!("this row does not have four columns: {line}");
        };
        assert!(
            rows.iter().all(|row| row.name != name),
            "`{name}` has two rows"
        );
        rows.push(Row {
            group: group.to_owned(),
            name,
            signature,
            traits,
            lowering,
        });
    }
    rows
}

/// The `opcodes.json` that `rows` call for. Names in `committed` keep their numbers, also when they have no row any
/// more, and each new name takes the next number after the highest.
pub fn number(rows: &[Row], committed: &str) -> BTreeMap<String, u16> {
    let file: serde_json::Value = serde_json::from_str(committed).expect("opcodes.json is JSON");
    assert_eq!(file["version"], 1, "opcodes.json has an unknown version");
    let mut numbers: BTreeMap<String, u16> = serde_json::from_value(file["opcodes"].clone())
        .expect("opcodes.json maps names to numbers");
    let distinct: std::collections::BTreeSet<_> = numbers.values().collect();
    assert_eq!(
        distinct.len(),
        numbers.len(),
        "opcodes.json gives one number to two names"
    );
    for row in rows {
        let next = numbers.values().max().map_or(0, |highest| highest + 1);
        numbers.entry(row.name.clone()).or_insert(next);
    }
    numbers
}

/// In the order of the numbers, so that a new name adds one line at the end.
pub fn to_json(numbers: &BTreeMap<String, u16>) -> String {
    let mut entries: Vec<_> = numbers.iter().collect();
    entries.sort_by_key(|(_, number)| **number);
    let lines: Vec<_> = entries
        .iter()
        .map(|(name, number)| format!("    \"{name}\": {number}"))
        .collect();
    format!(
        "{{\n  \"version\": 1,\n  \"opcodes\": {{\n{}\n  }}\n}}\n",
        lines.join(",\n")
    )
}
