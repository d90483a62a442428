//! Gives every variable that has no initial value, and every `OpUndef`, a chosen one.

use super::{Fill, Instrumenter};
use crate::spirv::{Id, Instruction, PointerType, Type};
use hlslc::builtins::Stage;
use rspirv::spirv::{MemorySemantics, Op, Scope, StorageClass};

/// A longer array is left as it is.
const MAX_FILLED_ELEMENTS: usize = 4096;
const GARBAGE: u8 = 93;

impl Instrumenter<'_> {
    /// The constant that fills a type. `None` for a type that has no constants.
    fn filler(&mut self, id: Id) -> Option<Id> {
        if !self.fillers.contains_key(&id) {
            let filler = self.new_filler(id);
            self.fillers.insert(id, filler);
        }
        self.fillers[&id]
    }

    fn new_filler(&mut self, id: Id) -> Option<Id> {
        let value = match self.fill {
            Fill::Zeros => 0,
            Fill::Garbage => GARBAGE,
        };
        let index = self.index;
        let is_fillable = (1..=MAX_FILLED_ELEMENTS).contains(&index.part_types(id).len());
        let (op, operands) = match index.type_by_id(id) {
            Type::Int { .. } => return Some(self.integer(id, value.into())),
            Type::Bool if value == 0 => (Op::ConstantFalse, Vec::new()),
            Type::Bool => (Op::ConstantTrue, Vec::new()),
            Type::Float { bits: 16, .. } => {
                (Op::Constant, vec![half::f16::from(value).to_bits().into()])
            }
            Type::Float { bits: 32, .. } => (Op::Constant, vec![f32::from(value).to_bits()]),
            Type::Float { bits: 64, .. } => {
                let bits = f64::from(value).to_bits();
                (Op::Constant, vec![bits as u32, (bits >> 32) as u32])
            }
            whole if is_fillable || matches!(whole, Type::Struct { .. }) => {
                let parts = index.part_types(id).map(|part| self.filler(part));
                (Op::ConstantComposite, parts.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(self.editor.declare(op, Some(id), operands))
    }

    /// `instruction` with a value, if it is a variable that needs one or an `OpUndef`.
    pub(super) fn filled(&mut self, instruction: &Instruction) -> Option<Instruction> {
        let (result_type, result) = (instruction.result_type, instruction.result);
        match (instruction.op()?, &instruction.operands[..]) {
            (Op::Undef, _) => {
                let value = self.filler(result_type?)?;
                Some(Instruction::new(
                    Op::CopyObject,
                    result_type,
                    result,
                    [value],
                ))
            }
            (Op::Variable, &[class]) => {
                let pointer = self.index.pointer_type(result?)?;
                if !self.is_own_memory(pointer) {
                    return None;
                }
                let value = self.filler(pointer.pointee)?;
                Some(Instruction::new(
                    Op::Variable,
                    result_type,
                    result,
                    [class, value],
                ))
            }
            _ => None,
        }
    }

    /// Whether a variable belongs to one invocation. Only vertex and pixel shaders have outputs
    /// that do, and a block of builtins has members that need not be written.
    fn is_own_memory(&self, variable: PointerType) -> bool {
        let mut stages = self.index.entries().iter().map(|entry| entry.stage);
        match variable.class {
            StorageClass::Function | StorageClass::Private => true,
            StorageClass::Output => {
                !matches!(self.index.type_by_id(variable.pointee), Type::Struct { .. })
                    && stages.all(|stage| matches!(stage, Some(Stage::Vertex | Stage::Pixel)))
            }
            _ => false,
        }
    }

    /// A variable must follow the new constant that fills it, and debug information must follow the
    /// variable. So both move to the end of the globals.
    pub(super) fn fill_globals(&mut self) {
        for global in self.index.globals().filter(|it| it.is(Op::Undef)) {
            self.fill_undefined_global(global);
        }
        for moved in [Op::Variable, Op::ExtInst] {
            for global in self.index.globals().filter(|it| it.is(moved)) {
                let filled = self.filled(global).unwrap_or_else(|| global.clone());
                self.editor.remove(global);
                self.editor.add_global(filled);
            }
        }
    }

    /// A global cannot be a copy, so a constant takes its id. That constant comes after its own
    /// parts, which is too late for another global that uses it.
    fn fill_undefined_global(&mut self, undefined: &Instruction) -> Option<()> {
        let index = self.index;
        let definitions = index.globals().filter(|it| it.result.is_some());
        let mut used = definitions.flat_map(|it| index.used_ids(it));
        if used.any(|id| Some(id) == undefined.result) {
            return None;
        }
        let value = self.filler(undefined.result_type?)?;
        let mut constant = self.editor.definition(value)?.clone();
        constant.result = undefined.result;
        self.editor.remove(undefined);
        self.editor.add_global(constant);
        Some(())
    }

    /// At the start of a compute shader, every invocation fills the group's memory and waits for
    /// the others.
    pub(super) fn fill_shared_memory(&mut self, function: Id) -> Option<()> {
        let index = self.index;
        let entry = index
            .entries()
            .iter()
            .find(|entry| entry.function == function)?;
        let is_listed = |id: &Id| index.minor_version() < 4 || entry.interface.contains(id);
        let shared = index
            .globals()
            .filter(|it| it.is(Op::Variable) && it.operands == [StorageClass::Workgroup as u32]);
        let shared: Vec<Id> = shared
            .filter_map(|it| it.result)
            .filter(is_listed)
            .collect();
        if shared.is_empty() || entry.stage != Some(Stage::Compute) {
            return None;
        }
        for variable in shared {
            if let Some(value) = self.filler(index.pointer_type(variable)?.pointee) {
                self.editor.emit_store(variable, value);
            }
        }
        let scope = self.editor.uint(Scope::Workgroup as u32);
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        let operands = [scope, scope, self.editor.uint(semantics.bits())];
        self.editor
            .insert(Instruction::new(Op::ControlBarrier, None, None, operands));
        Some(())
    }
}
