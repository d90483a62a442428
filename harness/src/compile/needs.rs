//! Asks a compiler whether it has what a source [needs](CompilerNeed).
//!
//! A skip must not hide a fault, so only a plain refusal counts as a lack. A compiler that takes
//! the probe and miscompiles it, or that crashes on it, is judged on the case. So is one that
//! refuses even an empty shader.

use super::dialect::Dialect;
use super::{Compiler, Route, build_id, flag_values};
use crate::model::compiler_needs::{CompilerNeed, Evidence};
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::source::{Code, Source};
use hlslc::builtins::Stage;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

const EMPTY_SHADER: &str = "[numthreads(1, 1, 1)] void main() {}";

impl Compiler {
    /// The error is the skip that names the first need that the compiler lacks. The hlslc in this
    /// program is never asked: it must have them all.
    pub(super) fn check_needs(&self, source: &Source) -> Result<(), Outcome> {
        let Route::External(program) = &self.route else {
            return Ok(());
        };
        match source.needs.iter().find(|need| self.lacks(program, need)) {
            None => Ok(()),
            Some(need) => Err(Outcome::skip(
                SkipCause::Compiler,
                format!("{} lacks {need}", self.name()),
            )),
        }
    }

    fn lacks(&self, program: &Path, need: &CompilerNeed) -> bool {
        let is_refused = match need {
            CompilerNeed::ShaderModel(model) => {
                let flags = format!("-T cs_{}", model.replace('.', "_"));
                self.refuses(program, &flags, EMPTY_SHADER)
            }
            CompilerNeed::Feature(feature) => match feature.evidence {
                Evidence::Compiles { flags, text } => self.refuses(program, flags, text),
                Evidence::TakesDxcFlags => return Dialect::of(program) != Dialect::Dxc,
            },
        };
        is_refused && !self.refuses(program, "-T cs_6_0", EMPTY_SHADER)
    }

    /// Each build of a compiler is asked each question once.
    fn refuses(&self, program: &Path, flags: &str, text: &'static str) -> bool {
        type Answers = HashMap<(String, &'static str), Arc<OnceLock<bool>>>;
        static ANSWERS: LazyLock<Mutex<Answers>> = LazyLock::new(Mutex::default);

        let asked = format!("{program:?} {} {:?} {flags}", build_id(program), self.flags);
        let answer = {
            let mut answers = ANSWERS.lock().expect("nothing panics under this lock");
            answers.entry((asked, text)).or_default().clone()
        };
        *answer.get_or_init(|| {
            let probe = probe(flags, text);
            let outcome = self.translate(&probe, &probe.flags);
            outcome.is_err_and(|failure| failure.kind == Kind::CompileError)
        })
    }
}

/// Warnings are errors, since a compiler only warns of an attribute that it does not know.
fn probe(flags: &str, text: &str) -> Source {
    let words = flags.split(' ').chain(["-E", "main", "-WX"]);
    let flags: Vec<_> = words.map(String::from).collect();
    let profile = flag_values(&flags, "-T")[0];
    Source {
        stage: Stage::all().find(|stage| profile.starts_with(stage.profile())),
        flags,
        ..Source::new("need.hlsl".into(), Code::Hlsl(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::compiler_needs::FEATURES;

    /// A mistake in a probe would make every compiler skip its cases.
    #[test]
    fn hlslc_takes_every_probe_and_the_docs_list_it() {
        let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/compilers.md");
        let docs = std::fs::read_to_string(docs).unwrap();
        for feature in FEATURES {
            assert!(docs.contains(&format!("| `{}` |", feature.name)));
            if let Evidence::Compiles { flags, text } = feature.evidence {
                let compiled = Compiler::new(Route::Hlslc).compile(&probe(flags, text));
                assert_eq!(compiled.err(), None, "{}", feature.name);
            }
        }
    }
}
