//! Reads `table.def` and gives its rows their stable numbers.

use std::collections::BTreeMap;

/// One row of the table, as the text of its four columns.
pub struct Row {
    pub name: String,
    pub signature: String,
    pub traits: String,
    pub lowering: String,
}

impl Row {
    /// The family, for a method, and the name in HLSL: `Mipped.Sample:tag` gives `Mipped` and
    /// `Sample`.
    pub fn family_and_name(&self) -> (Option<&str>, &str) {
        let (family, tagged) = match self.name.split_once('.') {
            Some((family, tagged)) => (Some(family), tagged),
            None => (None, self.name.as_str()),
        };
        match tagged.rsplit_once(':') {
            // The two colons of `vk::name` start no tag.
            Some((name, _)) if !name.ends_with(':') => (family, name),
            _ => (family, tagged),
        }
    }
}

/// The table's rows, or what is wrong with its layout.
pub fn read(text: &str) -> Result<Vec<Row>, String> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        let is_heading = line.starts_with('[') && line.ends_with(']');
        if line.trim().is_empty() || line.starts_with('#') || is_heading {
            continue;
        }
        match lines.last_mut() {
            Some(last) if line.starts_with(' ') => *last += &format!(" {}", line.trim()),
            _ => lines.push(line.to_owned()),
        }
    }
    let mut rows: Vec<Row> = Vec::new();
    for line in &lines {
        let columns: Vec<String> = line
            .splitn(4, '|')
            .map(|column| column.trim().to_owned())
            .collect();
        let Ok([name, signature, traits, lowering]) = <[String; 4]>::try_from(columns) else {
            return Err(format!("this row does not have four columns: {line}"));
        };
        if rows.iter().any(|row| row.name == name) {
            return Err(format!("`{name}` has two rows"));
        }
        rows.push(Row {
            name,
            signature,
            traits,
            lowering,
        });
    }
    Ok(rows)
}

/// The `opcodes.json` that `rows` call for. Names in `committed` keep their numbers, also when they
/// have no row any more, and each new name takes the next number after the highest.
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
