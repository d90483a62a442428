//! What differs between two runs, and so may have changed a case's result.

use super::events::Run;
use crate::model::device::{ChangedVariable, Setup};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Suspect {
    Driver,
    Compiler,
    Case,
    Module,
    Environment,
    Validation,
}

pub(crate) struct Changes<'a> {
    pub suspects: Vec<Suspect>,
    pub variables: Vec<ChangedVariable<'a>>,
    /// Whether both runs have the case's modules, and they are the same.
    pub has_same_modules: bool,
}

impl<'a> Changes<'a> {
    /// Both runs must have the case `name`.
    pub fn between(old: &'a Run, new: &'a Run, name: &str) -> Changes<'a> {
        let modules =
            |run: &'a Run| Some(&run.results.get(name)?.modules).filter(|it| !it.is_empty());
        let same_modules = modules(old).zip(modules(new)).map(|(old, new)| old == new);
        let is_refused = |run: &Run| {
            run.results
                .get(name)
                .is_some_and(|it| it.outcome.kind.is_compilers())
        };
        let has_lost_modules =
            |from, to| modules(from).is_some() && modules(to).is_none() && is_refused(to);
        let has_other_modules =
            same_modules == Some(false) || has_lost_modules(old, new) || has_lost_modules(new, old);
        let (old, new) = (&old.header, &new.header);
        let has_other_driver = !old.device.is_same_as(&new.device) || old.has_other_build(new);
        let mut variables = old.changed_variables(new);
        // A path that leads to another driver is no second suspect.
        variables.retain(|it| Setup::is_switch(it.name) || !has_other_driver);
        let validation = [old, new].map(|it| (it.validation_layer, it.spirv_val));
        let suspects = [
            (Suspect::Driver, has_other_driver),
            (Suspect::Compiler, old.compiler != new.compiler),
            (Suspect::Case, old.cases.get(name) != new.cases.get(name)),
            (Suspect::Module, has_other_modules),
            (Suspect::Environment, !variables.is_empty()),
            (Suspect::Validation, validation[0] != validation[1]),
        ];
        Changes {
            suspects: suspects.iter().filter(|it| it.1).map(|it| it.0).collect(),
            variables,
            has_same_modules: same_modules == Some(true),
        }
    }
}

impl fmt::Display for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.suspects.is_empty() {
            return f.write_str("nothing changed");
        }
        let variables: Vec<_> = self.variables.iter().map(|it| it.name).collect();
        let name = |suspect: &Suspect| match suspect {
            Suspect::Environment => format!("{suspect} ({})", variables.join(", ")),
            _ => suspect.to_string(),
        };
        let names: Vec<_> = self.suspects.iter().map(name).collect();
        let same = if self.has_same_modules {
            "; same module"
        } else {
            ""
        };
        write!(f, "changed: {}{same}", names.join(", "))
    }
}
