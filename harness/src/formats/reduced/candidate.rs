//! A case on its way to being reduced, and what shows that it still fails.

use super::{Frozen, stored_plan};
use crate::judge::outputs::Difference;
use crate::model::source::Source;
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
        let (old, new) = (&self.sources[index], self.sources[index].with_text(text));
        let mut edited = self.clone();
        for source in &mut edited.sources {
            if source == old {
                source.clone_from(&new);
            }
        }
        edited
    }

    pub fn lines(&self) -> usize {
        let texts: BTreeSet<_> = self.sources.iter().map(Source::text).collect();
        texts.iter().map(|text| text.lines().count()).sum()
    }

    pub fn hash(&self) -> String {
        let stored = stored_plan::File::from(self.frozen.clone());
        let plan = postcard::to_stdvec(&stored).unwrap_or_default();
        let texts: Vec<_> = self.sources.iter().map(Source::text).collect();
        files::hash(texts.iter().map(|text| text.as_bytes()).chain([&plan[..]]))
    }
}

/// The words that a right run must read back.
pub(crate) struct Proof {
    pub words: Vec<Difference>,
    /// The failure is smaller than unspecified precision could explain.
    pub is_exact: bool,
}
