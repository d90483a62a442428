//! Keeps the time and memory that a text takes in step with its size. serde_yaml's own guards do
//! not: they count aliases and not what those stand for, and check the depth only after a scan
//! whose time grows with its square. serde_yaml does not expose the parser's events, so this module
//! gets them from another port of libyaml.

use libyaml_safer::{EventData, Parser};
use std::collections::HashMap;
use std::io::BufReader;

/// The same limit on nesting as serde_yaml has.
pub(super) const MAX_DEPTH: usize = 128;
const MAX_ALIASED_BYTES: usize = 1 << 20;

/// The error has the line at which a limit is passed. Syntax errors are left to serde_yaml.
pub(super) fn check(text: &str) -> Result<(), (usize, String)> {
    let has_aliases = text.contains('&') && text.contains('*');
    let may_be_deep = text
        .bytes()
        .filter(|byte| matches!(byte, b'[' | b'{'))
        .count()
        > MAX_DEPTH;
    if !(has_aliases || may_be_deep || cfg!(fuzzing)) {
        return Ok(());
    }
    // The port panics on a comma right after a tag, and on some texts that end inside a line.
    let text = if text.contains('!') {
        text.replace(',', " ,")
    } else {
        text.to_owned()
    } + "\n";
    let mut parser = Parser::new();
    parser.set_input(BufReader::new(text.as_bytes()));
    let mut sizes = Sizes::default();
    for event in parser.map_while(Result::ok) {
        let line = event.start_mark.line as usize + 1;
        sizes.add(event.data).map_err(|message| (line, message))?;
    }
    Ok(())
}

/// The sizes of what has been parsed. A value counts as one byte plus its text.
#[derive(Default)]
struct Sizes {
    total: usize,
    aliased: usize,
    /// The lists and maps that have not ended, each with its anchor and the total before it.
    open: Vec<(Option<String>, usize)>,
    /// The size of each anchored value, or `None` while that value is open.
    anchored: HashMap<String, Option<usize>>,
}

impl Sizes {
    fn add(&mut self, event: EventData) -> Result<(), String> {
        match event {
            EventData::Scalar { anchor, value, .. } => {
                self.total += 1 + value.len();
                if let Some(name) = anchor {
                    self.anchored.insert(name, Some(1 + value.len()));
                }
            }
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => {
                if self.open.len() == MAX_DEPTH {
                    return Err(format!(
                        "lists and maps nest deeper than the limit of {MAX_DEPTH}"
                    ));
                }
                if let Some(name) = &anchor {
                    self.anchored.insert(name.clone(), None);
                }
                self.open.push((anchor, self.total));
                self.total += 1;
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                // An anchor of the same name inside this value is the later one, and stays.
                if let Some((Some(name), start)) = self.open.pop() {
                    self.anchored
                        .entry(name)
                        .or_default()
                        .get_or_insert(self.total - start);
                }
            }
            EventData::Alias { anchor } => {
                let size = self.anchored.get(&anchor).copied().unwrap_or(Some(0));
                let size = size.ok_or("this alias lies inside the value that it stands for")?;
                self.total += size;
                self.aliased += size;
                if self.aliased > MAX_ALIASED_BYTES {
                    return Err(
                        "the aliases together stand for more than the limit of 1 MiB".into(),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_is_kept_from_its_panics() {
        for ending in ["b: |\n  text", "b: \"\\", "b: [!tag, 1]"] {
            assert_eq!(check(&format!("a: [&a 1, *a]\n{ending}")), Ok(()));
        }
    }
}
