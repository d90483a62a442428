use super::*;
use crate::tools::triage::evidence::Elsewhere;
use Kin::*;
use Standing::*;

const WRONG: Standing = Wrong { is_exact: true };
const OPEN: Standing = Overspecified {
    passes_nominally: true,
};
const EXACT: Departure = Departure::Breaks(Promise::Exact);

/// A peer whose standing is the suspect's fails as the suspect does. Only hlslc's unoptimised
/// route is independent or a sibling here.
fn evidence(kind: Kind, standing: Standing, peers: &[(Kin, Standing)]) -> Evidence {
    let peer = |&(kin, own): &(Kin, Standing)| Peer {
        route: 1,
        kin,
        standing: own,
        is_unoptimised: kin != Lenient,
        agrees_on_reference: own == standing && own != Sound,
        on_device: if own == standing {
            Likeness::FailsAlike
        } else {
            Likeness::Passes
        },
    };
    Evidence {
        kind,
        flakiness: None,
        is_machine_short: false,
        refused: None,
        has_inline_spirv: false,
        is_generated: false,
        is_validated: true,
        standing,
        has_warnings: false,
        departure: None,
        peers: peers.iter().map(peer).collect(),
        elsewhere: Vec::new(),
    }
}

fn elsewhere(result: Likeness) -> Vec<Elsewhere> {
    vec![Elsewhere {
        device: 1,
        is_other_driver: true,
        result,
        may_both_be_right: false,
        has_passing_peer: true,
    }]
}

#[track_caller]
fn check(evidence: Evidence, verdict: &str) {
    let ruling = decide(&evidence);
    let confidence = ruling.confidence().map(|it| format!(" {it}"));
    let said = format!(
        "{}{}",
        ruling.reason.blame(),
        confidence.unwrap_or_default()
    );
    assert_eq!(said, verdict, "{ruling:?} from {evidence:#?}");
}

#[test]
fn only_a_compiler_of_the_same_source_convicts_a_compiler() {
    let table: [(Standing, &[_], _); _] = [
        (WRONG, &[], "case likely"),
        (WRONG, &[(Twin, Sound)], "case likely"),
        (
            WRONG,
            &[(Sibling, WRONG), (Lenient, WRONG), (Twin, Sound)],
            "case certain",
        ),
        (
            Wrong { is_exact: false },
            &[(Independent, Wrong { is_exact: false })],
            "case likely",
        ),
        (WRONG, &[(Independent, Sound)], "compiler certain"),
        (WRONG, &[(Sibling, Sound)], "compiler certain"),
        (WRONG, &[(Lenient, Sound)], "unknown"),
        (WRONG, &[(Lenient, Sound), (Twin, Sound)], "compiler likely"),
        (
            WRONG,
            &[(Independent, Sound), (Lenient, WRONG)],
            "compiler likely",
        ),
        (
            WRONG,
            &[(Lenient, Sound), (Independent, WRONG)],
            "case likely",
        ),
        (
            WRONG,
            &[(Independent, Wrong { is_exact: false })],
            "unknown",
        ),
        (Undefined, &[], "case likely"),
        (Undefined, &[(Twin, Sound)], "case likely"),
        (Undefined, &[(Lenient, Undefined)], "case certain"),
        (Undefined, &[(Independent, Sound)], "compiler certain"),
        (Undefined, &[(Lenient, Sound)], "unknown"),
        (ComparesPoison, &[(Sibling, ComparesPoison)], "case likely"),
        (OPEN, &[(Lenient, Sound)], "case likely"),
        (OPEN, &[(Lenient, Sound), (Independent, Sound)], "unknown"),
        (OPEN, &[(Independent, OPEN)], "case likely"),
        (
            Overspecified {
                passes_nominally: false,
            },
            &[(Independent, Sound)],
            "compiler likely",
        ),
    ];
    for (standing, peers, verdict) in table {
        check(evidence(Kind::Mismatch, standing, peers), verdict);
    }
}

#[test]
fn a_missing_module_is_the_compilers_fault_only_where_the_source_is_cleared() {
    use Kind::{CompileError, CompilerCrash, InvalidModule};
    let table: [(Kind, &[_], _); 9] = [
        (CompilerCrash, &[], "compiler certain"),
        (InvalidModule, &[(Independent, Sound)], "compiler certain"),
        (InvalidModule, &[], "compiler likely"),
        (
            InvalidModule,
            &[(Lenient, Refused(InvalidModule))],
            "case likely",
        ),
        (CompileError, &[(Independent, Sound)], "compiler likely"),
        (CompileError, &[(Lenient, Sound)], "unknown"),
        (CompileError, &[(Independent, WRONG)], "unknown"),
        (CompileError, &[(Twin, Sound)], "case likely"),
        (
            CompileError,
            &[(Independent, Refused(CompileError))],
            "case likely",
        ),
    ];
    for (kind, peers, verdict) in table {
        check(evidence(kind, Refused(kind), peers), verdict);
    }
    let invalid = || evidence(InvalidModule, Refused(InvalidModule), &[]);
    check(
        Evidence {
            has_inline_spirv: true,
            ..invalid()
        },
        "unknown",
    );
    check(
        Evidence {
            refused: Some(Given::Spirv),
            ..invalid()
        },
        "case likely",
    );
    check(
        Evidence {
            is_machine_short: true,
            ..invalid()
        },
        "unknown",
    );
}

#[test]
fn a_driver_is_blamed_only_for_what_the_specification_fixes() {
    let table = [
        (Kind::Pass, Sound, None, "none"),
        (Kind::Pass, Undefined, None, "case likely"),
        (Kind::Pass, WRONG, None, "unknown"),
        (Kind::HarnessError, Sound, None, "unknown"),
        (Kind::Crash, Sound, None, "driver certain"),
        (Kind::Crash, WRONG, None, "driver certain"),
        (Kind::Crash, Undefined, None, "case likely"),
        (Kind::Crash, Unsupported, None, "unknown"),
        (Kind::Timeout, Sound, None, "driver likely"),
        (Kind::Timeout, Unfinished, None, "unknown"),
        (Kind::Mismatch, Sound, Some(EXACT), "driver certain"),
        (
            Kind::Mismatch,
            Sound,
            Some(Departure::Breaks(Promise::Bounded)),
            "driver likely",
        ),
        (
            Kind::Mismatch,
            Sound,
            Some(Departure::Chosen),
            "driver likely",
        ),
        (
            Kind::Mismatch,
            Sound,
            Some(Departure::WithinError),
            "unknown",
        ),
        (Kind::Mismatch, OPEN, Some(EXACT), "driver certain"),
        (
            Kind::Mismatch,
            OPEN,
            Some(Departure::Breaks(Promise::Steady)),
            "case likely",
        ),
        (
            Kind::Mismatch,
            OPEN,
            Some(Departure::WithinError),
            "case likely",
        ),
    ];
    for (kind, standing, departure, verdict) in table {
        check(
            Evidence {
                departure,
                ..evidence(kind, standing, &[])
            },
            verdict,
        );
    }
    let deviating = |departure| Evidence {
        departure: Some(departure),
        ..evidence(Kind::Mismatch, Sound, &[])
    };
    let alike = || elsewhere(Likeness::FailsAlike);
    check(
        Evidence {
            is_validated: false,
            ..deviating(EXACT)
        },
        "unknown",
    );
    check(
        Evidence {
            has_warnings: true,
            ..deviating(EXACT)
        },
        "driver likely",
    );
    check(
        Evidence {
            flakiness: Some(Flakiness::Results),
            ..deviating(EXACT)
        },
        "flaky",
    );
    check(
        Evidence {
            elsewhere: alike(),
            ..deviating(EXACT)
        },
        "driver likely",
    );
    check(
        Evidence {
            elsewhere: alike(),
            ..deviating(Departure::Chosen)
        },
        "unknown",
    );
    let racing = evidence(Kind::Mismatch, Undefined, &[]);
    check(
        Evidence {
            flakiness: Some(Flakiness::Results),
            ..racing
        },
        "case likely",
    );
}

#[test]
fn a_vote_is_never_certain() {
    let table: [(Likeness, &[_], _); 5] = [
        (Likeness::Passes, &[], "driver likely"),
        (
            Likeness::FailsAlike,
            &[(Independent, Sound)],
            "compiler likely",
        ),
        (
            Likeness::FailsAlike,
            &[(Independent, Unsupported)],
            "case likely",
        ),
        (Likeness::FailsAlike, &[(Sibling, Unsupported)], "unknown"),
        (Likeness::Other, &[(Independent, Sound)], "unknown"),
    ];
    for (result, peers, verdict) in table {
        check(
            Evidence {
                elsewhere: elsewhere(result),
                ..evidence(Kind::Mismatch, Unsupported, peers)
            },
            verdict,
        );
    }
}

#[test]
fn a_generated_twin_speaks_against_a_compiler_that_no_other_seconds() {
    for (standing, peers, verdict) in [
        (WRONG, &[(Twin, Sound)][..], "compiler likely"),
        (Undefined, &[(Twin, Sound)], "compiler likely"),
        (WRONG, &[(Twin, WRONG)], "case likely"),
        (
            WRONG,
            &[(Independent, WRONG), (Twin, Sound)],
            "case certain",
        ),
    ] {
        check(
            Evidence {
                is_generated: true,
                ..evidence(Kind::Mismatch, standing, peers)
            },
            verdict,
        );
    }
}

#[test]
fn an_endless_module_is_the_compilers_fault_whichever_right_route_comes_first() {
    for unoptimised in [0, 1] {
        let mut endless = evidence(Kind::Timeout, Unfinished, &[(Sibling, Sound); 2]);
        endless.peers[1 - unoptimised].is_unoptimised = false;
        check(endless, "compiler likely");
    }
}
