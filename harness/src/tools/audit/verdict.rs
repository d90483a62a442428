//! From the runs of one case on the reference to its verdict.

use crate::model::outcome::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Soundness {
    /// It passes under every choice.
    Sound,
    Undefined,
    /// It expects more than the specification promises.
    Overspecified,
    /// No choice gives what it expects.
    Wrong,
    /// The reference could not run it to its end.
    Unsupported,
}

pub(super) struct Evidence {
    /// How each run ended, the nominal one first.
    pub kinds: Vec<Kind>,
    /// Whether the nominal run misses a number that no conformant device could give.
    pub is_out_of_reach: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Ruling {
    pub soundness: Soundness,
    /// The run that shows it.
    pub run: usize,
}

pub(super) fn decide(evidence: &Evidence) -> Ruling {
    let first = |kind| evidence.kinds.iter().position(|&it| it == kind);
    // A case may rule a choice out, as by asking for a size of subgroup.
    let is_cut_short = |(run, &kind): (usize, &Kind)| match kind {
        Kind::Pass | Kind::Mismatch => false,
        Kind::Skip => run == 0,
        _ => true,
    };
    let cut_short = evidence.kinds.iter().enumerate().position(is_cut_short);
    let (soundness, run) = match (first(Kind::Undefined), first(Kind::Mismatch), cut_short) {
        (Some(run), ..) => (Soundness::Undefined, run),
        (_, Some(run), _) if first(Kind::Pass).is_none() && evidence.is_out_of_reach => {
            (Soundness::Wrong, run)
        }
        (_, Some(run), _) => (Soundness::Overspecified, run),
        (_, _, Some(run)) => (Soundness::Unsupported, run),
        _ => (Soundness::Sound, 0),
    };
    Ruling { soundness, run }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Kind::{CompileError, Mismatch, Pass, Skip, Timeout};
    use Soundness::*;

    #[test]
    fn each_pattern_of_runs_has_its_verdict() {
        let table: [(&[Kind], bool, Soundness, usize); 12] = [
            (&[Pass, Pass], false, Sound, 0),
            (&[Pass, Skip, Pass], false, Sound, 0),
            (&[Kind::Undefined], false, Undefined, 0),
            (&[Pass, Mismatch, Kind::Undefined], false, Undefined, 2),
            (&[Pass, Pass, Mismatch], false, Overspecified, 2),
            (&[Mismatch, Pass], true, Overspecified, 0),
            (&[Mismatch, Mismatch], false, Overspecified, 0),
            (&[Mismatch, Mismatch], true, Wrong, 0),
            (&[Mismatch, Timeout], true, Wrong, 0),
            (&[Pass, Timeout], false, Unsupported, 1),
            (&[Skip], false, Unsupported, 0),
            (&[CompileError], false, Unsupported, 0),
        ];
        for (kinds, is_out_of_reach, soundness, run) in table {
            let evidence = Evidence {
                kinds: kinds.to_vec(),
                is_out_of_reach,
            };
            assert_eq!(decide(&evidence), Ruling { soundness, run }, "{kinds:?}");
        }
    }
}
