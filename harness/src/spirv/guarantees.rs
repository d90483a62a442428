//! The execution modes that only ask the device for a guarantee. A module without one is still
//! valid, and computes the same wherever the device happens to behave as the mode would demand.

use super::instruction::read_string;
use super::{Editor, Index, Instruction, Module};
use rspirv::spirv::{ExecutionMode, Op};

pub(crate) struct Guarantee {
    /// The device's feature that gives it.
    pub feature: &'static str,
    extension: &'static str,
    mode: ExecutionMode,
}

pub(crate) const UNIFORM_CONTROL_FLOW: Guarantee = Guarantee {
    feature: "shaderSubgroupUniformControlFlow",
    extension: "SPV_KHR_subgroup_uniform_control_flow",
    mode: ExecutionMode::SubgroupUniformControlFlowKHR,
};

pub(crate) const MAXIMAL_RECONVERGENCE: Guarantee = Guarantee {
    feature: "shaderMaximalReconvergence",
    extension: "SPV_KHR_maximal_reconvergence",
    mode: ExecutionMode::MaximallyReconvergesKHR,
};

pub(crate) const GUARANTEES: [Guarantee; 2] = [UNIFORM_CONTROL_FLOW, MAXIMAL_RECONVERGENCE];

impl Guarantee {
    /// The module without its request for this guarantee, if it makes one.
    pub fn removed_from(&self, module: &Module) -> Option<Module> {
        self.edit_requests(module, |editor, request| editor.remove(request))
    }

    /// The module with a request for `other` in place of its request for this, if it makes one.
    pub fn exchanged_in(&self, module: &Module, other: &Guarantee) -> Option<Module> {
        self.edit_requests(module, |editor, request| {
            if request.is(Op::Extension) {
                editor.remove(request);
                editor.require_extension(other.extension);
            } else {
                editor.edit(request).operands[1] = other.mode as u32;
            }
        })
    }

    fn edit_requests(
        &self,
        module: &Module,
        edit: impl Fn(&mut Editor, &Instruction),
    ) -> Option<Module> {
        let index = Index::of(&module.words).ok()?;
        let asks = |instruction: &&Instruction| match instruction.op() {
            Some(Op::Extension) => read_string(&instruction.operands).0 == self.extension,
            Some(Op::ExecutionMode) => instruction.operands[1] == self.mode as u32,
            _ => false,
        };
        let mut requests = index.instructions().iter().filter(asks).peekable();
        requests.peek()?;
        let mut editor = Editor::new(&index);
        requests.for_each(|request| edit(&mut editor, request));
        editor.finish().ok()
    }
}
