//! Asks a compiler whether it has what a source [needs](CompilerNeed).
//!
//! A skip must not hide a fault, so only a plain refusal counts as a lack. A compiler that takes
//! the probe and miscompiles it, or that crashes on it, is judged on the case. So is one that
//! refuses even an empty shader.

use super::dialect::Dialect;
use super::{Compiler, Route, build_id, flag_values};
use crate::model::compiler_needs::{CompilerNeed, Evidence};
use crate::model::outcome::{Kind, Outcome, SkipCause, first_error};
use crate::model::source::{Code, Language, Source};
use hlslc::builtins::Stage;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

const EMPTY_SHADER: &str = "[numthreads(1, 1, 1)] void main() {}";
const EMPTY_GLSL: &str = "#version 460\nvoid main() {}";

impl Compiler {
    /// The error is the skip that names the first need that the compiler lacks. The hlslc in this
    /// program is never asked: it must have them all.
    pub(super) fn check_needs(&self, source: &Source) -> Result<(), Outcome> {
        let Route::External(program) = &self.route else {
            return Ok(());
        };
        let lacking = source
            .needs
            .iter()
            .find_map(|need| Some((need, self.lacks(program, need)?)));
        match lacking {
            None => Ok(()),
            Some((need, why)) => Err(Outcome::skip(
                SkipCause::Compiler,
                format!("{} lacks {need}: {why}", self.name()),
            )),
        }
    }

    /// Fails if the compiler takes not even an empty shader, as with a mistyped flag.
    pub(crate) fn check_works(&self) -> Result<(), Outcome> {
        let source = match self.language() {
            Language::Hlsl => Source {
                flags: ["-T", "cs_6_0", "-E", "main"].map(String::from).into(),
                ..probe("-T cs_6_0", EMPTY_SHADER)
            },
            Language::Glsl => Source {
                stage: Some(Stage::Compute),
                ..Source::new("empty.glsl".into(), Code::Glsl(EMPTY_GLSL.into()))
            },
        };
        self.compile(&source).map(drop)
    }

    /// What shows that the compiler lacks the need, if it does.
    fn lacks(&self, program: &Path, need: &CompilerNeed) -> Option<String> {
        let refusal = match need {
            CompilerNeed::ShaderModel(model) => {
                let flags = format!("-T cs_{}", model.replace('.', "_"));
                self.refusal(program, &flags, EMPTY_SHADER)?
            }
            CompilerNeed::Feature(feature) => match feature.evidence {
                Evidence::Compiles { flags, text } => self.refusal(program, flags, text)?,
                Evidence::TakesDxcFlags => {
                    return (Dialect::of(program) != Dialect::Dxc)
                        .then(|| "it has other flags than DXC".into());
                }
            },
        };
        let takes_anything = self.refusal(program, "-T cs_6_0", EMPTY_SHADER).is_none();
        takes_anything.then_some(refusal)
    }

    /// The compiler's first error, if it refuses the shader. A skip quotes it, since an internal
    /// error may end as a refusal does. Each build of a compiler is asked each question once.
    fn refusal(&self, program: &Path, flags: &str, text: &'static str) -> Option<String> {
        type Answers = HashMap<(String, &'static str), Arc<OnceLock<Option<String>>>>;
        static ANSWERS: LazyLock<Mutex<Answers>> = LazyLock::new(Mutex::default);

        let asked = format!("{program:?} {} {:?} {flags}", build_id(program), self.flags);
        let answer = {
            let mut answers = ANSWERS.lock().expect("nothing panics under this lock");
            answers.entry((asked, text)).or_default().clone()
        };
        let ask = || {
            let probe = probe(flags, text);
            let failure = self.translate(&probe, &probe.flags).err()?;
            let said = failure
                .message
                .split_once('\n')
                .map_or(&*failure.message, |it| it.1);
            (failure.kind == Kind::CompileError).then(|| first_error(said).trim().to_owned())
        };
        answer.get_or_init(ask).clone()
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
