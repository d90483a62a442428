//! `actual.yaml`: all that a failed case read back, in the format of a golden.

use super::write::write_value;
use super::{Golden, MAX_TEXT_BYTES, RAW, VERSION};
use crate::judge::compare::{ALL, Observed, Rule, Value, quoted};
use crate::model::file_names::ACTUAL;
use crate::model::values::NamedValues;
use crate::support::output;
use std::path::Path;

const DERIVATION: &str = "Read back by one run, and not derived from the specification.";

/// A resource is written as numbers if it is no larger than this.
const MAX_RESOURCE_BYTES: usize = 1 << 20;

const DIFFERENCES_SHOWN: usize = 16;

/// Writes `actual.yaml` in `folder`, with a raw file beside it for each large resource.
pub(crate) fn write_actual(folder: &Path, results: Vec<NamedValues>) -> anyhow::Result<()> {
    let mut text = format!("golden_version: {VERSION}\nderivation: {DERIVATION}\nresults:");
    text += if results.is_empty() { " {}\n" } else { "\n" };
    for (index, values) in results.into_iter().enumerate() {
        let observed = Observed {
            name: &values.name,
            rule: &Rule {
                as_set: values.is_set,
                ..Rule::default()
            },
            shape: values.shape,
            bytes: values.bytes,
            addresses: values.addresses,
        };
        let mut entry = String::new();
        if observed.bytes.len() <= MAX_RESOURCE_BYTES {
            write_value(&mut entry, &observed.to_value(), 4);
        }
        if entry.is_empty() || text.len() + entry.len() > MAX_TEXT_BYTES {
            let file = format!("actual.{index}.bin");
            output::write(&folder.join(&file), observed.bytes)?;
            entry = format!(" {}\n", Value::single(RAW, Value::Word(file)));
        }
        text += &format!("  {}:{entry}", quoted(observed.name));
    }
    output::write(&folder.join(ACTUAL), text)
}

/// A line for each of the first values that differ between the `actual.yaml` of two folders, such
/// as `seen[3].size: 4 -> 5`. It is `None` where either has no such file.
pub(crate) fn changed_values(old_folder: &Path, new_folder: &Path) -> Option<Vec<String>> {
    let old = Golden::read(&old_folder.join(ACTUAL)).ok()??;
    let new = Golden::read(&new_folder.join(ACTUAL)).ok()??;
    let mut changes = Changes::default();
    for (name, before) in old.results.iter() {
        let Some(after) = new.results.get(name) else {
            changes.add(|| format!("{name}: no longer read back"));
            continue;
        };
        match (old.file_of(before, RAW), new.file_of(after, RAW)) {
            (Some(before), Some(after)) => {
                changes.in_bytes(
                    name,
                    &std::fs::read(before).ok()?,
                    &std::fs::read(after).ok()?,
                );
            }
            _ => changes.in_values(name, before, after),
        }
    }
    for name in new.results.keys() {
        if old.results.get(name).is_none() {
            changes.add(|| format!("{name}: newly read back"));
        }
    }
    if changes.count > DIFFERENCES_SHOWN {
        let more = changes.count - DIFFERENCES_SHOWN;
        changes.lines.push(format!("and {more} more"));
    }
    Some(changes.lines)
}

#[derive(Default)]
struct Changes {
    lines: Vec<String>,
    count: usize,
}

impl Changes {
    fn add(&mut self, line: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= DIFFERENCES_SHOWN {
            self.lines.push(line());
        }
    }

    fn in_bytes(&mut self, name: &str, old: &[u8], new: &[u8]) {
        if old.len() != new.len() {
            self.add(|| format!("{name}: {} bytes -> {} bytes", old.len(), new.len()));
        }
        let word = |bytes: &[u8]| {
            let digits = bytes.iter().rev().map(|byte| format!("{byte:02x}"));
            digits.collect::<String>()
        };
        for (index, (old, new)) in old.chunks(4).zip(new.chunks(4)).enumerate() {
            if old != new {
                let at = 4 * index;
                self.add(|| format!("{name} at byte {at}: 0x{} -> 0x{}", word(old), word(new)));
            }
        }
    }

    fn in_values(&mut self, path: &str, old: &Value, new: &Value) {
        match (old, new) {
            (Value::List(before), Value::List(after)) if before.len() != after.len() => {}
            (Value::List(items), _) | (_, Value::List(items)) => {
                for index in 0..items.len() {
                    self.in_values(
                        &format!("{path}[{index}]"),
                        item(old, index),
                        item(new, index),
                    );
                }
                return;
            }
            _ if old.only(ALL).is_some() || new.only(ALL).is_some() => {
                return self.in_values(&format!("{path}[all]"), item(old, 0), item(new, 0));
            }
            (Value::Map(before), Value::Map(after)) if !before.keys().eq(after.keys()) => {}
            (Value::Map(fields), _) | (_, Value::Map(fields)) => {
                for key in fields.keys() {
                    self.in_values(&format!("{path}.{key}"), field(old, key), field(new, key));
                }
                return;
            }
            // As text, a NaN equals a NaN, and -0.0 is not 0.0.
            _ if old.to_string() == new.to_string() => return,
            _ => {}
        }
        let [old, new] = [old, new].map(Value::abridged);
        self.add(|| {
            format!(
                "{path}: {} -> {}",
                old.trim_matches('`'),
                new.trim_matches('`')
            )
        });
    }
}

/// One item of a list, however the list is written.
fn item(list: &Value, index: usize) -> &Value {
    match list {
        Value::List(items) => &items[index],
        _ => list.only(ALL).unwrap_or(list),
    }
}

/// One field of a struct, which may be written as `poison`.
fn field<'a>(fields: &'a Value, key: &str) -> &'a Value {
    match fields {
        Value::Map(map) => map.get(key).unwrap_or(fields),
        _ => fields,
    }
}
