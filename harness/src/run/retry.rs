//! What a later try of a case means for its earlier result.

use super::Attempt;
use crate::model::outcome::{Kind, Outcome, Status};
use crate::results::events::CaseResult;

/// How often a surprise must go as expected to be a flake. A compiler is given the same input each
/// time and is quick to ask, so one that fails every other time is not let off.
pub(super) fn tries_needed(first: &CaseResult) -> usize {
    if first.outcome.kind.is_compilers() {
        3
    } else {
        1
    }
}

/// The final result of a surprise, from the status and the outcome of each later try. It is `None`
/// where one of those could not be tested.
pub(super) fn settle(first: &CaseResult, later: &[(Status, Outcome)]) -> Option<CaseResult> {
    if later.iter().any(|(status, _)| *status == Status::Missing) {
        return None;
    }
    let (mut status, (last_status, last)) = (first.status, later.last()?);
    let clean = later.iter().filter(|it| it.0.is_as_expected()).count();
    let remark = if clean == later.len() {
        status = Status::Flake;
        Some(format!(
            "{} at first, and {last_status} when run again, alone",
            first.status
        ))
    } else if clean > 0 {
        let tries = later.len() + 1;
        Some(format!("it failed in {} of {tries} tries", tries - clean))
    } else {
        (last.kind != first.outcome.kind).then(|| format!("when run again, alone: {last}"))
    };
    let note = match (&first.note, remark) {
        (Some(note), Some(remark)) if status != Status::Flake => Some(format!("{note}; {remark}")),
        (note, remark) => remark.or(note.clone()),
    };
    Some(CaseResult {
        status,
        note,
        provisional: false,
        ..first.clone()
    })
}

/// Whether a result from before a resumption still holds, now that its case has been `prepared`
/// again. No list of files can say so: a header may be named by a macro, and a wrapper may start
/// any compiler. The modules can.
pub(super) fn is_current(result: &CaseResult, prepared: &Attempt) -> bool {
    let kind = result.outcome.kind;
    if result.provisional && kind.is_compilers() {
        // Its later tries compile it again, and this one must not make a flake look like a pass.
        return true;
    }
    let ends_alike = match prepared.plan {
        Some(_) => {
            result.status == Status::Flake || !kind.is_compilers() && kind != Kind::Interface
        }
        None => prepared.outcome.signature() == result.outcome.signature(),
    };
    ends_alike && prepared.module_hashes() == result.modules
}

#[cfg(test)]
mod tests {
    use super::*;
    use Status::{Crash, ExpectedFail, Fail, Flake, Missing, Pass, Skip, Warn};

    #[test]
    fn a_surprise_is_a_flake_only_if_every_later_try_goes_as_expected() {
        let first = CaseResult::new("case", Outcome::new(Kind::CompilerCrash, ""));
        let rows: [(&[Status], _); 7] = [
            (&[Pass, Pass, Pass], Some(Flake)),
            (&[Warn], Some(Flake)),
            (&[ExpectedFail], Some(Flake)),
            (&[Pass, Crash], Some(Crash)),
            (&[Fail], Some(Crash)),
            (&[Skip], Some(Crash)),
            (&[Pass, Missing], None),
        ];
        for (statuses, settled) in rows {
            let later: Vec<_> = statuses
                .iter()
                .map(|it| (*it, Outcome::new(Kind::Pass, "")))
                .collect();
            assert_eq!(
                settle(&first, &later).map(|it| it.status),
                settled,
                "{statuses:?}"
            );
        }
    }
}
