//! Keeps the time and memory that a text takes in step with its size. serde_yaml's own guards do not: it counts aliases
//! and not what they stand for, and it checks depth only after a scan whose time grows with the square of it.

use super::events::{self, Event};
use std::collections::HashMap;

/// The same as serde_yaml's.
const MAX_DEPTH: usize = 128;
const MAX_ALIASED_BYTES: usize = 1 << 20;

/// The error has the line at which a limit is passed. Syntax errors are left to serde_yaml.
pub(super) fn check(text: &str) -> Result<(), (usize, String)> {
    let has_aliases = text.contains('&') && text.contains('*');
    if !has_aliases && text.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count() <= MAX_DEPTH {
        return Ok(());
    }
    // Sizes count a byte for each value, and its text.
    let (mut total, mut aliased) = (0, 0);
    let (mut open, mut anchored) = (Vec::new(), HashMap::new());
    events::try_for_each(text, |event| {
        match event {
            Event::Scalar { anchor, bytes } => {
                total += 1 + bytes;
                anchored.extend(anchor.map(|name| (name, Some(1 + bytes))));
            }
            Event::Start { anchor } => {
                anchored.extend(anchor.clone().map(|name| (name, None)));
                open.push((anchor, total));
                total += 1;
            }
            Event::End => {
                // An anchor of the same name inside it is the later one, and stays.
                if let Some((Some(name), start)) = open.pop() {
                    anchored.entry(name).or_default().get_or_insert(total - start);
                }
            }
            Event::Alias { anchor } => {
                let size = anchor.and_then(|name| anchored.get(&name).copied()).unwrap_or(Some(0));
                let size = size.ok_or("this alias lies inside the value that it stands for")?;
                (total, aliased) = (total + size, aliased + size);
            }
        }
        if open.len() > MAX_DEPTH {
            Err(format!("lists and maps nest deeper than the limit of {MAX_DEPTH}"))
        } else if aliased > MAX_ALIASED_BYTES {
            Err("the aliases together stand for more than the limit of 1 MiB".into())
        } else {
            Ok(())
        }
    })
}
