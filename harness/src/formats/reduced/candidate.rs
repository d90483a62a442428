//! A case on its way to being reduced, and what shows that it still fails.

use super::{Frozen, stored_plan};
use crate::judge::outputs::Difference;
use crate::model::case::Source;
use crate::support::files;
use std::collections::BTreeSet;

#[derive(Clone, PartialEq)]
pub(crate) struct Candidate {
    pub sources: Vec<Source>,
    pub frozen: Frozen,
}

impl Candidate {
    /// A library stands once for each of its stages, and is edited as one.
    pub fn with_text(&self, index: usize, text: String) -> Candidate {
        let mut edited = self.clone();
        edited
            .sources
            .iter_mut()
            .filter(|source| **source == self.sources[index])
            .for_each(|source| source.text = text.clone());
        edited
    }

    pub fn lines(&self) -> usize {
        self.sources
            .iter()
            .map(|source| &source.text)
            .collect::<BTreeSet<_>>()
            .iter()
            .map(|text| text.lines().count())
            .sum()
    }

    pub fn hash(&self) -> String {
        let stored = stored_plan::File::from(self.frozen.clone());
        let plan = postcard::to_stdvec(&stored).unwrap_or_default();
        files::hash(
            self.sources
                .iter()
                .map(|source| source.text.as_bytes())
                .chain([&plan[..]]),
        )
    }
}

/// The words that a right run must read back.
pub(crate) struct Proof {
    pub words: Vec<Difference>,
    /// The failure is smaller than unspecified precision could explain.
    pub is_exact: bool,
}
