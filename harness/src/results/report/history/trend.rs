//! What a case's results over several nights amount to.

use crate::model::outcome::{Kind, Status};
use crate::results::events::Row;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Trend {
    Broke,
    Flaky,
    Failing,
    Changed,
    Steady,
}

/// The trend over one device's nights, with the last good night and the first bad one of a failure
/// that lasts.
pub(super) fn trend(rows: &[Option<Row>]) -> (Trend, Option<[usize; 2]>) {
    // Each night on which the case ran, and whether it passed.
    let mut verdicts = Vec::new();
    for (night, row) in rows.iter().enumerate() {
        if let Some(row) = row
            && row.status != Status::Missing
            && let Some(result) = row.result
            && result.outcome.kind != Kind::Skip
        {
            verdicts.push((night, result.outcome.kind == Kind::Pass));
        }
    }
    // The first night of each stretch with one verdict.
    let streaks: Vec<_> = verdicts
        .chunk_by(|a, b| a.1 == b.1)
        .map(|streak| streak[0])
        .collect();
    let statuses: BTreeSet<_> = rows.iter().flatten().map(|row| row.status).collect();
    // One bad spell that was fixed is not flakiness.
    let bad_spells = streaks.iter().filter(|(_, passed)| !passed).count();
    match streaks[..] {
        _ if bad_spells > 1 || statuses.iter().any(|status| status.is_flake()) => {
            (Trend::Flaky, None)
        }
        [.., _, (bad, false)] => {
            let good = verdicts.iter().rfind(|(_, passed)| *passed);
            (Trend::Broke, good.map(|(good, _)| [*good, bad]))
        }
        [(_, false)] => (Trend::Failing, None),
        _ if statuses.len() > 1 || statuses.iter().any(|status| status.is_surprise()) => {
            (Trend::Changed, None)
        }
        _ => (Trend::Steady, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::events::testing::run_of;

    #[test]
    fn each_pattern_of_nights_has_its_trend() {
        for (marks, expected) in [
            ("...", (Trend::Steady, None)),
            (".FF", (Trend::Broke, Some([0, 1]))),
            ("..-MF", (Trend::Broke, Some([1, 4]))),
            (".F.", (Trend::Changed, None)),
            (".F.F", (Trend::Flaky, None)),
            (".~.", (Trend::Flaky, None)),
            ("FFF", (Trend::Failing, None)),
            ("..-", (Trend::Changed, None)),
        ] {
            let result = |mark| match mark {
                '.' => (Status::Pass, Kind::Pass),
                '-' => (Status::Skip, Kind::Skip),
                '~' => (Status::Flake, Kind::Mismatch),
                'M' => (Status::Missing, Kind::Wedged),
                _ => (Status::Fail, Kind::Mismatch),
            };
            let run = run_of(&Vec::from_iter(marks.chars().map(result)));
            assert_eq!(
                trend(&Vec::from_iter(run.rows().map(Some))),
                expected,
                "{marks}"
            );
        }
    }
}
