//! Where the reference cannot run a case, drivers and compilers vote. Nothing has then looked for
//! undefined behaviour, so no ruling here is certain.

use super::{Reason, Ruling, Witness};
use crate::model::outcome::Kind;
use crate::tools::triage::evidence::{Elsewhere, Evidence, Kin, Likeness, Peer, Standing};

pub(super) fn decide(evidence: &Evidence) -> Ruling {
    let at = |reason: Reason, other: &Elsewhere| Ruling {
        witness: Some(Witness::Device(other.device)),
        ..reason.ruling()
    };
    let elsewhere = |is_it: fn(&Elsewhere) -> bool| evidence.elsewhere.iter().find(|it| is_it(it));
    if let Some(other) = elsewhere(|it| it.result == Likeness::Passes) {
        return match other.may_both_be_right {
            _ if !evidence.is_validated => Reason::NotValidated.ruling(),
            // The driver has refused the work, or the machine had no room for it.
            _ if matches!(evidence.kind, Kind::VulkanError | Kind::OutOfMemory) => {
                Reason::NoVote.ruling()
            }
            true => at(Reason::MayBothBeRight, other),
            false => at(Reason::VotedDriver, other),
        };
    }
    let passes = |it: &Peer| it.has_same_source() && it.on_device == Likeness::Passes;
    let is_sound_as_written = |it: &Peer| it.is_unoptimised && it.standing == Standing::Sound;
    if evidence.standing == Standing::Unfinished
        && let Some(right) = evidence.peer(|it| passes(it) && is_sound_as_written(it))
    {
        return Reason::EndlessBesideRight.beside(right);
    }
    let passing = evidence.peer(passes);
    let alike = evidence.peer(|it| it.kin != Kin::Sibling && it.on_device == Likeness::FailsAlike);
    let second_driver = elsewhere(|it| it.is_other_driver && it.result == Likeness::FailsAlike);
    match (passing, second_driver) {
        (Some(passing), Some(other)) if other.has_passing_peer => {
            Reason::VotedCompiler.beside(passing)
        }
        (None, Some(other))
            if evidence.kind == Kind::Mismatch
                && (alike.is_some() || evidence.peers.is_empty()) =>
        {
            at(Reason::VotedCase, other)
        }
        _ => Reason::NoVote.ruling(),
    }
}
