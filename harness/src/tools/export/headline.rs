//! What a report says first: the fault in one line, and the rule that it breaks.

use super::markdown::Report;
use crate::judge::allowed::Promise;
use crate::model::outcome::{Kind, first_error};
use crate::model::plan::Module;
use crate::spirv::Index;
use crate::tools::lab::Written;
use crate::tools::triage::{Blame, interface};
use hlslc::builtins::{Builtin, Direction};
use rspirv::spirv::BuiltIn;

const BUILTINS_NAMED: usize = 3;

impl Report<'_> {
    pub fn title(&self) -> String {
        let (survey, trial) = (self.survey, self.survey.studied());
        let info = survey.lab.devices[trial.device].info();
        let (name, driver) = (
            survey.lab.case.name(),
            format!("{} {}", info.driver, info.driver_version),
        );
        let (compiler, shader) = (
            survey.route_name(trial.route),
            describe_shaders(&trial.attempt.modules),
        );
        let call = self
            .trace
            .call
            .as_ref()
            .map_or(String::new(), |call| format!(" in {call}"));
        match (
            self.verdict.blame,
            trial.kind(),
            self.verdict.deviations.first(),
        ) {
            (Blame::Driver, Kind::Crash, _) => {
                format!("{driver} crashes{call} on a valid {shader}")
            }
            (Blame::Driver, Kind::Timeout, _) => {
                format!("{driver} hangs{call} on a valid {shader}")
            }
            (Blame::Driver, Kind::DeviceLost, _) => {
                format!("{driver} loses the device on a valid {shader}")
            }
            (Blame::Driver, Kind::Mismatch, Some(wrong)) => format!(
                "{driver} gives {} in place of {} in a {shader}",
                wrong.actual_value(),
                wrong.expected.spelled()
            ),
            (Blame::Driver, Kind::Mismatch, None) => {
                format!("{driver} gives wrong values in a {shader}")
            }
            (Blame::Driver, ..) => format!("{driver} returns an error on a valid {shader}"),
            (Blame::Compiler, Kind::CompilerCrash, _) => format!("{compiler} crashes on {name}"),
            (Blame::Compiler, Kind::CompilerTimeout, _) => format!("{compiler} hangs on {name}"),
            (Blame::Compiler, Kind::CompileError, _) => {
                let error = first_error(&trial.attempt.outcome.message).trim();
                format!("{compiler} refuses the valid source of {name}: {error}")
            }
            (Blame::Compiler, Kind::InvalidModule | Kind::BrokenRule, _) => {
                format!("{compiler} emits invalid SPIR-V for a {shader}")
            }
            (Blame::Compiler, ..) => format!("{compiler} miscompiles a {shader}"),
            (Blame::Flaky, ..) => format!(
                "{name} fails in {} of {} runs on {driver}",
                trial.failures, trial.runs
            ),
            (Blame::Case, ..) => {
                format!("{name} is not a valid test, and shows no fault of a driver or a compiler")
            }
            (Blame::None, ..) => format!("{name} passes on {driver}"),
            (Blame::Unknown, kind, _) => format!(
                "{name} ends in {} on {driver}, and whose fault that is is not known",
                kind.name()
            ),
        }
    }

    /// `None` where no driver or compiler is shown to break one.
    pub(super) fn rule(&self) -> Option<String> {
        let trial = self.survey.studied();
        let builtins = named_builtins(&trial.attempt.modules);
        let names: Vec<_> = builtins.iter().map(|(_, name)| *name).collect();
        let sources = match &names[..] {
            [] => "SPIR-V, \"Instructions\"".to_owned(),
            names => format!(
                "SPIR-V, \"Instructions\"; Vulkan, \"Built-In Variables\", on {}",
                names.join(", ")
            ),
        };
        let promise = self
            .verdict
            .deviations
            .first()
            .map(|it| it.expected.promise);
        Some(match (self.verdict.blame, trial.kind(), promise) {
            (Blame::Driver, Kind::Mismatch, Some(Promise::Exact)) => format!(
                "The expected values follow from the module and its inputs alone \
                 ({sources}). No step on the way to them is undefined, approximate or \
                 left to the implementation."
            ),
            (Blame::Driver, Kind::Mismatch, Some(Promise::Bounded)) => {
                "The values lie further from the true ones than twice the error that \
                 Vulkan allows their operations (Vulkan, \"Precision and Operation of \
                 SPIR-V Instructions\"). That bound is an estimate, since a driver may \
                 reassociate."
                    .into()
            }
            (Blame::Driver, Kind::Mismatch, _) => format!(
                "The expected values hold under each choice of an implementation that the \
                 reference tried ({sources})."
            ),
            (Blame::Driver, ..) => {
                "Vulkan lets a driver fail only where an application breaks a rule \
                 (Vulkan, \"Valid Usage\"). This module is valid, and runs to its end \
                 with no undefined behaviour."
                    .into()
            }
            (Blame::Compiler, Kind::InvalidModule | Kind::BrokenRule | Kind::Validation, _) => {
                "A compiler that succeeds must give a valid module. The message below \
                 names the rule that this one breaks."
                    .into()
            }
            (
                Blame::Compiler,
                Kind::CompilerCrash | Kind::CompilerTimeout | Kind::CompileError,
                _,
            ) => "A compiler must translate a valid source, and refuse any other with a \
                 message."
                .into(),
            (Blame::Compiler, ..) if self.survey.lab.written != Written::Spirv => {
                "A module must mean what its source means. Run by the specification, with \
                 no driver, this one does not give what another compilation of the same \
                 source gives."
                    .into()
            }
            _ => return None,
        })
    }
}

/// The builtins that tell these modules from others: all but Position and VertexIndex.
fn named_builtins(modules: &[Module]) -> Vec<(Direction, &'static str)> {
    let is_usual =
        |number| number == BuiltIn::Position as u32 || number == BuiltIn::VertexIndex as u32;
    let mut named = Vec::new();
    for cell in interface::builtins(modules)
        .into_iter()
        .rev()
        .filter(|it| !is_usual(it.builtin))
    {
        let own = Builtin::by_number(cell.builtin).map(|it| (cell.direction, it.name));
        named.extend(own.filter(|it| !named.contains(it)));
    }
    named
}

/// Such as "mesh and pixel shader that writes CullPrimitiveEXT".
fn describe_shaders(modules: &[Module]) -> String {
    let indices: Vec<_> = modules.iter().flat_map(|it| Index::of(&it.words)).collect();
    let mut stages: Vec<_> = indices
        .iter()
        .flat_map(|it| it.entries())
        .filter_map(|it| it.stage)
        .collect();
    stages.sort();
    stages.dedup();
    let stages: Vec<_> = stages.iter().map(|it| it.name()).collect();
    let what = match stages[..] {
        [] => "shader".to_owned(),
        [only] => format!("{only} shader"),
        _ => format!("{} pipeline", stages.join("/")),
    };
    let uses = named_builtins(modules)
        .into_iter()
        .take(BUILTINS_NAMED)
        .map(|(direction, name)| match direction {
            Direction::In => format!("reads {name}"),
            Direction::Out => format!("writes {name}"),
        });
    match uses.collect::<Vec<_>>().join(" and ") {
        uses if uses.is_empty() => what,
        uses => format!("{what} that {uses}"),
    }
}
