//! One shader of a plan. Its module is cut down to one entry point, so that changing a function
//! affects no other stage.

use crate::model::plan::Plan;
use crate::spirv::{Editor, Function, Id, Index, Instruction};
use hlslc::builtins::Stage;
use rspirv::spirv::ExecutionMode;

pub(super) struct Program {
    pub pass: usize,
    /// The position among the shaders of the pass.
    pub shader: usize,
    pub stage: Stage,
    pub index: Index,
}

impl Program {
    pub fn all_of(plan: &Plan) -> Result<Vec<Program>, String> {
        let modules = plan.modules.iter().map(|module| Index::of(&module.words));
        let modules: Vec<Index> = modules.collect::<Result<_, _>>()?;
        let mut programs = Vec::new();
        for (pass, shaders) in plan.passes.iter().map(|pass| &pass.shaders).enumerate() {
            for (position, shader) in shaders.iter().enumerate() {
                programs.push(Program {
                    pass,
                    shader: position,
                    stage: shader.stage,
                    index: only_entry_point(&modules[shader.module], shader.stage, &shader.entry)?,
                });
            }
        }
        Ok(programs)
    }

    /// The instructions of every block of every function.
    pub fn body(&self) -> impl Iterator<Item = &Instruction> {
        self.index.functions().flat_map(Function::body)
    }

    pub fn writes_resources(&self) -> bool {
        self.body().any(|it| self.index.writes_resource(it))
    }

    /// The parameters of an execution mode, if the entry point has that mode.
    pub fn mode(&self, mode: ExecutionMode) -> Option<&[u32]> {
        self.index.mode(&self.index.entries()[0], mode)
    }

    /// Each argument of a call, with the callee's parameter that takes it.
    pub fn arguments(&self, call: &Instruction) -> Vec<(Id, Id)> {
        let callee = self.index.function(call.operands[0]);
        let parameters = callee.into_iter().flat_map(Function::parameters);
        let arguments = call.operands[1..].iter().copied();
        arguments
            .zip(parameters.filter_map(|it| it.result))
            .collect()
    }

    /// Whether a graphics pass runs this program before `other`.
    pub fn runs_before(&self, other: &Program) -> bool {
        self.pass == other.pass
            && self.stage != Stage::Pixel
            && (other.stage == Stage::Pixel || self.stage < other.stage)
    }
}

fn only_entry_point(module: &Index, stage: Stage, name: &str) -> Result<Index, String> {
    let Some(entry) = module.entry(stage, name) else {
        return Err(format!(
            "the module has no {} entry point `{name}`",
            stage.name()
        ));
    };
    let mut editor = Editor::new(module);
    editor.keep_only_entry(entry);
    Index::of(&editor.finish()?.words)
}
