//! Turns an outcome into a status, by all that the run was told to expect.

mod deqp;
pub(crate) mod file;
pub(crate) mod update;

pub(crate) use deqp::{Baseline, NEWLY_SKIPPED, NameList};

use crate::model::outcome::{Kind, Status};
use file::{Entry, Expect};

#[derive(Debug, Default)]
pub(crate) struct Expectations {
    pub baseline: Baseline,
    pub skips: NameList,
    pub flakes: NameList,
    /// The entries that apply to this device and compiler.
    pub entries: Vec<Entry>,
}

impl Expectations {
    /// Logs store this hash, and `--resume` and `merge` compare it. It is of the `Debug` text, so
    /// the names of these types and of their fields must stay.
    pub fn hash(&self) -> String {
        let Expectations {
            baseline,
            skips,
            flakes,
            entries,
        } = self;
        crate::support::files::hash([format!(
            "{baseline:?} {:?} {:?} {entries:?}",
            skips.patterns(),
            flakes.patterns()
        )])
    }

    fn entries_for(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.covers(name))
    }

    fn reason(&self, name: &str, expect: Expect) -> Option<String> {
        self.entries_for(name)
            .find(|entry| entry.expect == expect)
            .map(|entry| entry.reason.clone())
    }

    /// Why the case is not to be run.
    pub fn skip(&self, name: &str) -> Option<String> {
        match self.reason(name, Expect::Skip) {
            None if self.skips.contains(name) => Some("on the skip list".to_owned()),
            reason => reason,
        }
    }

    /// Why the case's failures do not count, if it is a known flake.
    pub fn flake(&self, name: &str) -> Option<String> {
        match self.reason(name, Expect::Flake) {
            None if self.flakes.contains(name) => Some("on the flake list".to_owned()),
            reason => reason,
        }
    }

    /// The status, and why. `own` is the case's own reason to expect a failure.
    pub fn status(&self, name: &str, kind: Kind, own: Option<String>) -> (Status, Option<String>) {
        if kind.is_failure() && !kind.is_tested_failure() {
            return (kind.status(), None);
        }
        let (status, note) = self
            .known_failure(name, kind, own)
            .unwrap_or_else(|| self.baseline.status(name, kind));
        match self.flake(name) {
            Some(reason) if status.is_surprise() => (Status::KnownFlake, Some(reason)),
            _ => (status, note),
        }
    }

    /// The status by the entries and the case's own reason, or `None` if the baseline decides.
    fn known_failure(
        &self,
        name: &str,
        kind: Kind,
        own: Option<String>,
    ) -> Option<(Status, Option<String>)> {
        if let Some(reason) = self.reason(name, Expect::Failure(kind)) {
            return Some((Status::ExpectedFail, Some(reason)));
        }
        let other = self
            .entries_for(name)
            .find(|entry| matches!(entry.expect, Expect::Failure(_)));
        let other = other.map(|entry| format!("expected {}: {}", entry.expect, entry.reason));
        match (kind, own, other) {
            (Kind::Skip, ..) | (_, None, None) => None,
            (Kind::Pass, own, other) => Some((Status::ImprovedToPass, other.or(own))),
            (_, Some(own), _) => Some((Status::ExpectedFail, Some(own))),
            (_, None, other) => match self.baseline.status(name, kind) {
                known @ (Status::ExpectedFail, _) => Some(known),
                _ => Some((kind.status(), other)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expecting(expect: Expect) -> Expectations {
        let entry = Entry {
            reason: "why".into(),
            when: Default::default(),
            expect,
            cases: vec!["pixel/*".into()],
        };
        Expectations {
            entries: vec![entry],
            ..Default::default()
        }
    }

    #[test]
    fn a_known_failure_excuses_only_its_own_kind_and_cases() {
        let known = expecting(Expect::Failure(Kind::Mismatch));
        let status = |name, kind| known.status(name, kind, None).0;
        assert_eq!(status("pixel/a", Kind::Mismatch), Status::ExpectedFail);
        assert_eq!(status("pixel/a", Kind::Crash), Status::Crash);
        assert_eq!(status("pixel/a", Kind::Validation), Status::Fail);
        assert_eq!(status("pixel/a", Kind::Pass), Status::ImprovedToPass);
        assert_eq!(status("pixel/a", Kind::Skip), Status::Skip);
        assert_eq!(status("vertex/a", Kind::Mismatch), Status::Fail);
    }

    #[test]
    fn nothing_excuses_a_fault_of_the_case_or_of_the_harness() {
        let own = || Some("XFAIL".to_owned());
        for expect in [Expect::Failure(Kind::Mismatch), Expect::Flake] {
            for kind in [
                Kind::BadCheck,
                Kind::Unreadable,
                Kind::HarnessError,
                Kind::Wedged,
            ] {
                let (status, _) = expecting(expect).status("pixel/a", kind, own());
                assert!(status.is_surprise(), "{expect} excuses {kind:?}");
            }
        }
    }

    #[test]
    fn a_known_flake_may_pass_or_fail_but_must_be_readable() {
        let known = expecting(Expect::Flake);
        let statuses = [Kind::Pass, Kind::Crash, Kind::Unreadable]
            .map(|kind| known.status("pixel/a", kind, None).0);
        assert_eq!(statuses, [Status::Pass, Status::KnownFlake, Status::Fail]);
    }
}
