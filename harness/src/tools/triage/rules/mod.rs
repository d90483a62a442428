//! From the evidence to a ruling. A rule names a party only where the others are ruled out.
//!
//! The reference splits the question in two. A module that is sound there and fails on a driver is
//! the driver's fault. One that fails there is the fault of its compiler or of its source, and only
//! another compiler of that very source can tell which.

#[cfg(test)]
mod tests;
mod vote;

use super::evidence::{Departure, Evidence, Flakiness, Given, Kin, Likeness, Peer, Standing};
use super::verdict::{Blame, Confidence};
use crate::judge::allowed::Promise;
use crate::model::outcome::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ruling {
    pub reason: Reason,
    pub is_certain: bool,
    /// The route or the device that the reason speaks of, beside the suspect.
    pub witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Witness {
    Route(usize),
    Device(usize),
}

/// Each reason has one party.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    Passes,
    Flaky,

    CompilerCrashes,
    InvalidModule,
    RefusesRightSource,
    UndefinedBesideRight,
    WrongBesideRight,
    OpenBesideSound,
    EndlessBesideRight,
    InvalidUseBesideRight,
    GeneratedTwinIsRight,
    VotedCompiler,

    DriverFails,
    DriverDeviates(Departure),
    VotedDriver,

    BadCheck,
    GivenSpirvRefused,
    SourceRefused,
    UndefinedSource,
    OverspecifiedSource,
    CompilersAgree,
    TwinAgrees,
    TwinDisagrees,
    WrongAlone,
    InvalidUse,
    VotedCase,

    NotRun,
    Machine,
    NotValidated,
    GivenShaderRefused(Given),
    MayBeInlineSpirv,
    OnlyLenientAccepts,
    OnlyOptimisedIsRight,
    CompilersDisagree,
    DriverPassesWrongCase,
    WithinError,
    DriversAgree,
    MayBothBeRight,
    NoVote,
}

impl Reason {
    pub fn blame(self) -> Blame {
        use Reason::*;
        match self {
            Passes => Blame::None,
            Flaky => Blame::Flaky,
            CompilerCrashes
            | InvalidModule
            | RefusesRightSource
            | UndefinedBesideRight
            | WrongBesideRight
            | OpenBesideSound
            | EndlessBesideRight
            | InvalidUseBesideRight
            | GeneratedTwinIsRight
            | VotedCompiler => Blame::Compiler,
            DriverFails | DriverDeviates(_) | VotedDriver => Blame::Driver,
            BadCheck | GivenSpirvRefused | SourceRefused | UndefinedSource
            | OverspecifiedSource | CompilersAgree | TwinAgrees | TwinDisagrees | WrongAlone
            | InvalidUse | VotedCase => Blame::Case,
            NotRun
            | Machine
            | NotValidated
            | GivenShaderRefused(_)
            | MayBeInlineSpirv
            | OnlyLenientAccepts
            | OnlyOptimisedIsRight
            | CompilersDisagree
            | DriverPassesWrongCase
            | WithinError
            | DriversAgree
            | MayBothBeRight
            | NoVote => Blame::Unknown,
        }
    }

    fn ruling(self) -> Ruling {
        Ruling {
            reason: self,
            is_certain: false,
            witness: None,
        }
    }

    fn beside(self, peer: &Peer) -> Ruling {
        Ruling {
            witness: Some(Witness::Route(peer.route)),
            ..self.ruling()
        }
    }
}

impl Ruling {
    fn certain_if(self, is_certain: bool) -> Ruling {
        Ruling { is_certain, ..self }
    }

    pub fn confidence(&self) -> Option<Confidence> {
        match self.reason.blame() {
            Blame::None | Blame::Flaky | Blame::Unknown => None,
            _ if self.is_certain => Some(Confidence::Certain),
            _ => Some(Confidence::Likely),
        }
    }
}

pub(super) fn decide(evidence: &Evidence) -> Ruling {
    use Reason::*;
    let ruling = decide_by_sources(evidence);
    let is_right_twin = |it: &Peer| it.kin == Kin::Twin && it.standing == Standing::Sound;
    // No one has made a slip in a generated source, so the one compiler that differs is suspected.
    let is_compiler_alone = evidence.is_generated
        && evidence.peer(is_right_twin).is_some()
        && evidence.seconder().is_none();
    match ruling.reason {
        TwinDisagrees | UndefinedSource | SourceRefused if is_compiler_alone => {
            GeneratedTwinIsRight.ruling()
        }
        _ => ruling,
    }
}

fn decide_by_sources(evidence: &Evidence) -> Ruling {
    let kind = evidence.kind;
    if kind == Kind::Skip {
        return Reason::NotRun.ruling();
    }
    if matches!(kind, Kind::BadCheck | Kind::Unreadable) {
        return Reason::BadCheck.ruling();
    }
    if kind.is_failure() && (!kind.is_tested_failure() || evidence.is_machine_short) {
        return Reason::Machine.ruling();
    }
    if evidence.flakiness == Some(Flakiness::Modules) {
        return Reason::Flaky.ruling();
    }
    let is_firm = matches!(
        evidence.departure,
        Some(Departure::Breaks(Promise::Exact | Promise::Bounded))
    );
    match evidence.standing {
        Standing::Refused(kind) => evidence.without_module(kind),
        Standing::Undefined => evidence.undefined(),
        _ if kind == Kind::Validation => evidence.invalid_use(),
        standing if standing.is_defined() && ends_without_results(kind) => {
            evidence.against_driver(Reason::DriverFails)
        }
        Standing::ComparesPoison => evidence.undefined(),
        Standing::Wrong { .. } if kind == Kind::Pass => Reason::DriverPassesWrongCase.ruling(),
        Standing::Wrong { is_exact } => evidence.wrong(is_exact, is_firm),
        Standing::Overspecified { passes_nominally } if !is_firm => {
            evidence.overspecified(passes_nominally)
        }
        _ if kind == Kind::Pass => Reason::Passes.ruling(),
        Standing::Sound | Standing::Overspecified { .. } => match evidence.departure {
            Some(departure) => evidence.against_driver(Reason::DriverDeviates(departure)),
            None => Reason::NoVote.ruling(),
        },
        _ if evidence.flakiness.is_some() => Reason::Flaky.ruling(),
        Standing::Unfinished | Standing::Unsupported => vote::decide(evidence),
    }
}

fn ends_without_results(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Crash | DeviceLost | Timeout | VulkanError | OutOfMemory
    )
}

impl Evidence {
    fn peer(&self, is_it: impl Fn(&Peer) -> bool) -> Option<&Peer> {
        self.peers.iter().find(|peer| is_it(peer))
    }

    /// The best of the routes that are right with the same source.
    fn right_peer(&self) -> Option<&Peer> {
        let right = self
            .peers
            .iter()
            .filter(|it| it.has_same_source() && it.is_right());
        right.min_by_key(|it| {
            (
                it.kin == Kin::Lenient,
                it.standing != Standing::Sound,
                !it.is_unoptimised,
            )
        })
    }

    /// An independent compiler whose module fails on the reference as the suspect's does.
    fn seconder(&self) -> Option<&Peer> {
        let alike = self
            .peers
            .iter()
            .filter(|it| it.is_independent() && it.agrees_on_reference);
        alike.min_by_key(|it| it.kin == Kin::Lenient)
    }

    /// The suspect gave no module that could run.
    fn without_module(&self, kind: Kind) -> Ruling {
        match self.refused {
            Some(Given::Spirv) => return Reason::GivenSpirvRefused.ruling(),
            Some(given) => return Reason::GivenShaderRefused(given).ruling(),
            None => {}
        }
        let is_invalid = matches!(kind, Kind::InvalidModule | Kind::BrokenRule);
        let has_module =
            |it: &Peer| it.kin == Kin::Independent && !matches!(it.standing, Standing::Refused(_));
        match self.right_peer() {
            _ if kind == Kind::CompilerCrash => Reason::CompilerCrashes.ruling().certain_if(true),
            Some(right) if is_invalid => Reason::InvalidModule
                .beside(right)
                .certain_if(right.kin != Kin::Lenient),
            Some(right) if right.kin == Kin::Lenient => Reason::OnlyLenientAccepts.beside(right),
            Some(right) => Reason::RefusesRightSource.beside(right),
            None => match (self.seconder(), self.peer(has_module)) {
                (Some(seconder), _) => Reason::SourceRefused.beside(seconder),
                _ if is_invalid && self.has_inline_spirv => Reason::MayBeInlineSpirv.ruling(),
                _ if is_invalid => Reason::InvalidModule.ruling(),
                (_, Some(other)) => Reason::CompilersDisagree.beside(other),
                _ if kind == Kind::CompilerTimeout => Reason::NoVote.ruling(),
                _ => Reason::SourceRefused.ruling(),
            },
        }
    }

    fn undefined(&self) -> Ruling {
        let is_sound_as_written = |it: &Peer| {
            it.has_same_source() && it.is_unoptimised && it.standing.is_defined() && it.is_right()
        };
        let is_right_on_reference =
            |it: &Peer| it.has_same_source() && it.standing.is_defined() && it.is_right();
        match (self.peer(is_sound_as_written), self.seconder()) {
            (Some(_), Some(seconder)) => Reason::CompilersDisagree.beside(seconder),
            (Some(right), None) => Reason::UndefinedBesideRight
                .beside(right)
                .certain_if(right.standing == Standing::Sound),
            (None, Some(seconder)) => Reason::UndefinedSource.beside(seconder).certain_if(true),
            (None, None) => match self.peer(is_right_on_reference) {
                Some(optimised) => Reason::OnlyOptimisedIsRight.beside(optimised),
                None => {
                    match self.peer(|it| it.kin == Kin::Independent && it.standing.is_defined()) {
                        Some(other) if other.standing != Standing::ComparesPoison => {
                            Reason::CompilersDisagree.beside(other)
                        }
                        _ => Reason::UndefinedSource.ruling(),
                    }
                }
            },
        }
    }

    /// `has_deviated` says that the driver does not give the reference's values either.
    fn wrong(&self, is_exact: bool, has_deviated: bool) -> Ruling {
        let is_certain = is_exact && !has_deviated;
        let twin = self.peer(|it| it.kin == Kin::Twin && it.standing.is_defined());
        let seconder = self.seconder();
        if let Some(right) = self.right_peer() {
            // A lenient front end has rules of its own, such as an `&&` that always evaluates both sides.
            return match (right.kin, seconder) {
                (Kin::Lenient, Some(seconder)) => Reason::CompilersAgree.beside(seconder),
                (Kin::Lenient, None) if twin.is_some_and(Peer::is_right) => {
                    Reason::WrongBesideRight.beside(right)
                }
                (Kin::Lenient, None) => Reason::CompilersDisagree.beside(right),
                _ => Reason::WrongBesideRight.beside(right).certain_if(
                    is_certain && seconder.is_none() && right.standing == Standing::Sound,
                ),
            };
        }
        let dissenter = self.peer(|it| it.kin == Kin::Independent && it.standing.is_defined());
        match (seconder, dissenter, twin) {
            (Some(seconder), ..) => Reason::CompilersAgree
                .beside(seconder)
                .certain_if(is_certain),
            (_, _, Some(twin)) if twin.agrees_on_reference => Reason::TwinAgrees.beside(twin),
            (_, Some(dissenter), _) => Reason::CompilersDisagree.beside(dissenter),
            (_, _, Some(twin)) => Reason::TwinDisagrees.beside(twin),
            _ => Reason::WrongAlone.ruling(),
        }
    }

    fn overspecified(&self, passes_nominally: bool) -> Ruling {
        let sound = self
            .peers
            .iter()
            .filter(|it| it.has_same_source() && it.standing == Standing::Sound);
        let sound = sound.max_by_key(|it| it.is_unoptimised);
        let is_alike = |it: &Peer| {
            it.is_independent() && matches!(it.standing, Standing::Overspecified { .. })
        };
        match (sound, self.peer(is_alike)) {
            (Some(sound), None) if !passes_nominally && sound.is_unoptimised => {
                Reason::OpenBesideSound.beside(sound)
            }
            (Some(sound), None) if !passes_nominally || sound.is_unoptimised => {
                Reason::CompilersDisagree.beside(sound)
            }
            // Whether a value is open may rest on an estimate of its error.
            (_, Some(alike)) => Reason::OverspecifiedSource.beside(alike),
            _ => Reason::OverspecifiedSource.ruling(),
        }
    }

    /// The validation layer objects.
    fn invalid_use(&self) -> Ruling {
        let passing = self.peer(|it| it.has_same_source() && it.on_device == Likeness::Passes);
        let alike = self.peer(|it| it.kin != Kin::Sibling && it.on_device == Likeness::FailsAlike);
        match (passing, alike) {
            _ if self.flakiness.is_some() => Reason::Flaky.ruling(),
            (Some(passing), _) if passing.kin == Kin::Lenient => {
                Reason::OnlyLenientAccepts.beside(passing)
            }
            (Some(passing), _) => Reason::InvalidUseBesideRight.beside(passing),
            (None, Some(alike)) => Reason::InvalidUse.beside(alike),
            (None, None) if self.peers.is_empty() => Reason::InvalidUse.ruling(),
            (None, None) => Reason::NoVote.ruling(),
        }
    }

    /// The module is well defined, and the driver fails with it.
    fn against_driver(&self, reason: Reason) -> Ruling {
        let seconder = self
            .elsewhere
            .iter()
            .find(|it| it.is_other_driver && it.result == Likeness::FailsAlike);
        let witness = seconder.map(|it| Witness::Device(it.device));
        let is_exact = match reason {
            _ if self.flakiness.is_some() => return Reason::Flaky.ruling(),
            _ if !self.is_validated => return Reason::NotValidated.ruling(),
            Reason::DriverDeviates(Departure::WithinError) => return Reason::WithinError.ruling(),
            Reason::DriverDeviates(Departure::Breaks(Promise::Exact)) => true,
            // The reference has only tried some choices, and two drivers show another.
            Reason::DriverDeviates(_) if seconder.is_some() => {
                return Ruling {
                    witness,
                    ..Reason::DriversAgree.ruling()
                };
            }
            Reason::DriverDeviates(_) => false,
            // A device may be slower or smaller than the work needs.
            _ => matches!(self.kind, Kind::Crash | Kind::DeviceLost),
        };
        Ruling {
            reason,
            is_certain: is_exact && !self.has_warnings && seconder.is_none(),
            witness,
        }
    }
}
