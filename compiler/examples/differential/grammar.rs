//! Expands the rules of `grammar.txt` at random.

use std::collections::HashMap;

struct Choice {
    text: &'static str,
    /// Whether it may be taken past the depth limit.
    is_shallow: bool,
}

pub struct Grammar {
    rules: HashMap<&'static str, Vec<Choice>>,
}

impl Grammar {
    pub fn new() -> Grammar {
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        let mut rule = "";
        for line in include_str!("grammar.txt").lines() {
            if let Some(name) = line
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']'))
            {
                rule = name;
            } else if !line.is_empty() && !line.starts_with('#') {
                let shallow = line.strip_prefix(". ");
                rules.entry(rule).or_default().push(Choice {
                    text: shallow.unwrap_or(line),
                    is_shallow: shallow.is_some(),
                });
            }
        }
        Grammar { rules }
    }

    /// One text that `rule` stands for, with at most `depth` levels of choices that are not
    /// shallow.
    pub fn expand(&self, rule: &str, depth: u32, random: &mut fastrand::Rng) -> String {
        let allowed: Vec<_> = self.rules[rule]
            .iter()
            .filter(|choice| depth > 0 || choice.is_shallow)
            .collect();
        let choice = allowed[random.usize(..allowed.len())];
        let depth = depth - u32::from(!choice.is_shallow);
        let mut pieces = choice.text.split('<');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('>') {
                Some((inner, rest)) if self.rules.contains_key(inner) => {
                    text += &self.expand(inner, depth, random);
                    text += rest;
                }
                _ => text += &format!("<{piece}"),
            }
        }
        text
    }
}
