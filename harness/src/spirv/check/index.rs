//! One pass over a module, keeping what the rules ask about.

use super::Finding;
use crate::spirv::words::{self, RawInstruction, string};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Index<'a> {
    pub spirv_minor: u32,
    pub vulkan_memory_model: bool,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// Outside functions.
    pub globals: Vec<RawInstruction<'a>>,
    pub functions: HashMap<u32, Vec<RawInstruction<'a>>>,
    /// By an id and, for a struct, a member.
    pub builtins: HashMap<(u32, Option<u32>), u32>,
    /// Each pointer to an input or an output.
    pub pointers: HashMap<u32, Pointer>,
    decorations: HashSet<(u32, Option<u32>, u32)>,
    modes: HashSet<(u32, u32)>,
    definitions: HashMap<u32, RawInstruction<'a>>,
    names: HashMap<u32, String>,
}

pub(super) struct EntryPoint<'a> {
    pub model: u32,
    pub function: u32,
    pub name: String,
    pub interface: &'a [u32],
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    /// The variable or parameter that it comes from.
    pub root: u32,
    pub is_output: bool,
    /// The first indices that lead to it: enough to find the member in an array of blocks.
    pub indices: [Option<u32>; 2],
}

impl<'a> Index<'a> {
    pub fn of(words: &'a [u32]) -> Result<Index<'a>, String> {
        let (spirv_minor, instructions) = words::split(words)?;
        let mut module = Index {
            spirv_minor,
            ..Index::default()
        };
        let mut function = None;
        for instruction in instructions {
            module.read(instruction);
            if let (Op::Function, &[_, id, ..]) = (instruction.op, instruction.operands) {
                function = Some(id);
            }
            match function {
                Some(id) => module.functions.entry(id).or_default().push(instruction),
                None => module.globals.push(instruction),
            }
            function = function.filter(|_| instruction.op != Op::FunctionEnd);
        }
        // A module cut between two instructions would otherwise pass.
        let calls = module
            .functions
            .values()
            .flatten()
            .filter(|instruction| instruction.op == Op::FunctionCall);
        let callees = calls.filter_map(|call| call.operands.get(2));
        let mut needed = module
            .entry_points
            .iter()
            .map(|entry| &entry.function)
            .chain(callees);
        match function.is_none()
            && !module.functions.is_empty()
            && needed.all(|id| module.functions.contains_key(id))
        {
            true => Ok(module),
            false => Err("the module is truncated: a function is missing or unfinished".into()),
        }
    }

    fn read(&mut self, instruction: RawInstruction<'a>) {
        match (instruction.op, instruction.operands) {
            (Op::Capability, &[capability]) => {
                self.vulkan_memory_model |= capability == Capability::VulkanMemoryModel as u32
            }
            (Op::EntryPoint, &[model, function, ref rest @ ..]) => {
                let (name, interface) = string(rest);
                self.entry_points.push(EntryPoint {
                    model,
                    function,
                    name,
                    interface,
                });
            }
            (Op::ExecutionMode, &[function, mode, ..]) => _ = self.modes.insert((function, mode)),
            (Op::Name, [id, name @ ..]) => _ = self.names.insert(*id, string(name).0),
            (Op::Decorate, &[id, decoration, ref values @ ..]) => {
                self.decorate(id, None, decoration, values)
            }
            (Op::MemberDecorate, &[id, member, decoration, ref values @ ..]) => {
                self.decorate(id, Some(member), decoration, values)
            }
            (Op::GroupDecorate, &[group, ref targets @ ..]) => targets
                .iter()
                .for_each(|&target| self.copy_decorations(group, target)),
            _ => {}
        }
        let Some((result_type, id)) = result(instruction) else {
            return;
        };
        self.definitions.insert(id, instruction);
        if let Some(pointer) =
            result_type.and_then(|result_type| self.pointer(instruction, result_type, id))
        {
            self.pointers.insert(id, pointer);
        }
    }

    fn decorate(&mut self, id: u32, member: Option<u32>, decoration: u32, values: &[u32]) {
        self.decorations.insert((id, member, decoration));
        if let (Some(Decoration::BuiltIn), &[number]) = (Decoration::from_u32(decoration), values) {
            self.builtins.insert((id, member), number);
        }
    }

    fn copy_decorations(&mut self, group: u32, target: u32) {
        for decoration in [Decoration::BuiltIn, Decoration::Volatile, Decoration::Flat] {
            if self.has_decoration(group, None, decoration) {
                let number = self.builtins.get(&(group, None)).copied();
                self.decorate(target, None, decoration as u32, number.as_slice());
            }
        }
    }

    fn pointer(&self, instruction: RawInstruction, result_type: u32, id: u32) -> Option<Pointer> {
        let derived = |base: &u32, more: &[u32]| {
            let base = *self.pointers.get(base)?;
            let mut indices = base
                .indices
                .into_iter()
                .flatten()
                .chain(more.iter().copied());
            Some(Pointer {
                indices: [indices.next(), indices.next()],
                ..base
            })
        };
        match (instruction.op, &instruction.operands[2..]) {
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, [base, indices @ ..]) => {
                derived(base, indices)
            }
            (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [base, _, indices @ ..]) => {
                derived(base, indices)
            }
            (Op::Variable | Op::FunctionParameter, _) => {
                let (Op::TypePointer, &[_, class, _]) = self.definition(result_type)? else {
                    return None;
                };
                let is_output = class == StorageClass::Output as u32;
                // Older OpenCL compilers put builtins in other storage classes.
                let is_input =
                    class == StorageClass::Input as u32 || self.builtins.contains_key(&(id, None));
                (is_input || is_output).then_some(Pointer {
                    root: id,
                    is_output,
                    indices: [None; 2],
                })
            }
            _ => None,
        }
    }

    /// The opcode and all of the operands.
    pub fn definition(&self, id: u32) -> Option<(Op, &'a [u32])> {
        self.definitions
            .get(&id)
            .map(|instruction| (instruction.op, instruction.operands))
    }

    pub fn has_decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> bool {
        self.decorations.contains(&(id, member, decoration as u32))
    }

    pub fn has_mode(&self, entry: &EntryPoint, mode: rspirv::spirv::ExecutionMode) -> bool {
        self.modes.contains(&(entry.function, mode as u32))
    }

    /// The value of an integer constant that fits a word.
    pub fn constant(&self, id: u32) -> Option<u32> {
        match self.definition(id)? {
            (Op::Constant, &[_, _, value] | &[_, _, value, 0]) => Some(value),
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    /// The type that a variable holds.
    pub fn pointee(&self, variable: u32) -> Option<u32> {
        match self.definition(*self.definition(variable)?.1.first()?)? {
            (Op::TypePointer, &[_, _, pointee]) => Some(pointee),
            _ => None,
        }
    }

    /// The instructions of `root` and of all that it calls.
    pub fn call_tree(&self, root: u32) -> Vec<RawInstruction<'a>> {
        let (mut pending, mut seen, mut tree) = (vec![root], HashSet::from([root]), Vec::new());
        while let Some(function) = pending.pop() {
            for &instruction in self.functions.get(&function).into_iter().flatten() {
                if let (Op::FunctionCall, &[_, _, callee, ..]) =
                    (instruction.op, instruction.operands)
                {
                    pending.extend(seen.insert(callee).then_some(callee));
                }
                tree.push(instruction);
            }
        }
        tree
    }

    /// Such as `%12 (position)`.
    pub fn name(&self, id: u32) -> String {
        match self.names.get(&id).filter(|name| !name.is_empty()) {
            Some(name) => format!("%{id} ({})", name.escape_debug()),
            None => format!("%{id}"),
        }
    }

    pub fn builtin_name(&self, variable: u32) -> Option<String> {
        let number = *self.builtins.get(&(variable, None))?;
        Some(
            BuiltIn::from_u32(number)
                .map_or_else(|| number.to_string(), |builtin| format!("{builtin:?}")),
        )
    }

    /// A finding at the instruction that defines `id`.
    pub fn finding_at(&self, id: u32, message: String) -> Finding {
        Finding {
            offset: self
                .definitions
                .get(&id)
                .map_or(0, |instruction| instruction.offset * 4),
            message,
        }
    }
}

/// A finding that starts with the instruction, such as `%7 = OpBitcast`.
pub(super) fn finding(instruction: RawInstruction, what_it_does: &str) -> Finding {
    let assigned = result(instruction)
        .map(|(_, id)| format!("%{id} = "))
        .unwrap_or_default();
    Finding {
        offset: instruction.offset * 4,
        message: format!("{assigned}Op{:?} {what_it_does}", instruction.op),
    }
}

/// The result's type, where it has one, and its id.
fn result(instruction: RawInstruction) -> Option<(Option<u32>, u32)> {
    match (
        INSTRUCTION_TABLE.get(instruction.op).operands.first()?.kind,
        instruction.operands,
    ) {
        (OperandKind::IdResultType, &[result_type, id, ..]) => Some((Some(result_type), id)),
        (OperandKind::IdResult, &[id, ..]) => Some((None, id)),
        _ => None,
    }
}
