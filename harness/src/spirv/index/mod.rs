//! Everything that the harness asks of a module, worked out in one pass over its words.
//!
//! SPIR-V scatters the facts about one thing over several instructions, which refer to each other
//! by id. Take this store to a member of a buffer:
//!
//! ```text
//!            OpName %rows "rows"
//!            OpDecorate %rows Binding 2
//!   %block = OpTypeStruct %float %uint
//! %pointer = OpTypePointer StorageBuffer %block
//!    %rows = OpVariable %pointer StorageBuffer
//!            ...
//!  %member = OpAccessChain %to_uint %rows %one
//!            OpStore %member %value
//! ```
//!
//! The index leads from the store to all the rest:
//!
//! ```text
//! index.pointer(member)                            root: rows, indices: [one]
//! index.constant(one)                              1
//! index.pointer_type(rows)                         class: StorageBuffer, pointee: block
//! index.type_by_id(block)                          Struct { members: [float, uint] }
//! index.name(rows)                                 "rows"
//! index.decoration_value(rows, Binding)            2
//! ```
//!
//! A module need not be valid, and may hold instructions that are newer than rspirv's grammar.
//! [`Index::of`] refuses only what would make a walk panic or never end, so that callers may rely
//! on these things:
//!
//! - An instruction has the operands that its opcode requires.
//! - No id is defined twice. An id that is used may still lack a definition.
//! - No composite type contains itself, and none nests deeper than [`MAX_NESTING`].
//! - Every function ends, and every function that is called or is an entry point exists.

mod annotations;
mod functions;
mod lines;
mod pointers;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use annotations::Annotated;
pub(crate) use functions::{Block, Function};
pub(crate) use types::{ImageType, PointerType, Type};

use super::grammar;
use super::instruction::{Id, Instruction, ModuleHeader, read_string, split};
use hlslc::builtins::Stage;
use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel, Op};
use std::collections::HashMap;
use std::ops::Range;

/// SPIR-V allows 255 levels of structs. This leaves room for an array at each.
const MAX_NESTING: usize = 512;

pub(super) const TRUNCATED: &str = "the module is truncated: a function is missing or unfinished";

pub(crate) struct Index {
    pub(super) header: ModuleHeader,
    instructions: Vec<Instruction>,
    /// The position in `instructions` of each id's definition.
    definitions: HashMap<Id, usize>,
    /// The positions of each function, from `OpFunction` to `OpFunctionEnd`.
    functions: Vec<Range<usize>>,
    capabilities: Vec<u32>,
    extensions: Vec<String>,
    entries: Vec<DeclaredEntry>,
    /// The parameters of each execution mode, by the entry point's function and the mode.
    modes: HashMap<(Id, u32), Vec<u32>>,
    annotations: annotations::Annotations,
    pointers: HashMap<Id, pointers::Pointer>,
}

/// An entry point, as `OpEntryPoint` declares it.
pub(crate) struct DeclaredEntry {
    /// `None` for an execution model that is no stage of Vulkan's, such as an OpenCL kernel.
    pub stage: Option<Stage>,
    pub function: Id,
    pub name: String,
    pub interface: Vec<Id>,
}

impl Index {
    /// The error says why the words cannot be read.
    pub fn of(words: &[u32]) -> Result<Index, String> {
        let (header, instructions) = split(words)?;
        let mut index = Index {
            header,
            definitions: find_definitions(&instructions)?,
            functions: functions::find_functions(&instructions)?,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            entries: Vec::new(),
            modes: HashMap::new(),
            annotations: annotations::Annotations::of(&instructions),
            pointers: HashMap::new(),
            instructions,
        };
        index.read_preamble();
        index.check_nesting()?;
        index.check_calls()?;
        index.pointers = index.trace_pointers()?;
        Ok(index)
    }

    fn read_preamble(&mut self) {
        for instruction in &self.instructions {
            match (instruction.op(), &instruction.operands[..]) {
                (Some(Op::Capability), &[capability, ..]) => self.capabilities.push(capability),
                (Some(Op::Extension), name) => self.extensions.push(read_string(name).0),
                (Some(Op::EntryPoint), &[model, function, ref rest @ ..]) => {
                    let (name, interface) = read_string(rest);
                    self.entries.push(DeclaredEntry {
                        stage: ExecutionModel::from_u32(model)
                            .and_then(Stage::from_execution_model),
                        function,
                        name,
                        interface: interface.to_vec(),
                    });
                }
                (Some(Op::ExecutionMode | Op::ExecutionModeId), [function, mode, rest @ ..]) => {
                    self.modes.insert((*function, *mode), rest.to_vec());
                }
                _ => {}
            }
        }
    }

    /// The 3 of SPIR-V 1.3.
    pub fn minor_version(&self) -> u8 {
        self.header.minor_version()
    }

    /// The declared capabilities as numbers, since rspirv may not know them all.
    pub fn capabilities(&self) -> &[u32] {
        &self.capabilities
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    pub fn entries(&self) -> &[DeclaredEntry] {
        &self.entries
    }

    pub fn entry(&self, stage: Stage, name: &str) -> Option<&DeclaredEntry> {
        let is_it = |entry: &&DeclaredEntry| entry.stage == Some(stage) && entry.name == name;
        self.entries.iter().find(is_it)
    }

    /// The parameters of an execution mode, if the entry point has that mode.
    pub fn mode(&self, entry: &DeclaredEntry, mode: ExecutionMode) -> Option<&[u32]> {
        Some(self.modes.get(&(entry.function, mode as u32))?)
    }

    /// Every instruction, in the module's order.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        Some(&self.instructions[*self.definitions.get(&id)?])
    }

    /// Whether an instruction is a function of the extended set GLSL.std.450.
    pub fn is_glsl_function(&self, instruction: &Instruction) -> bool {
        instruction.is(Op::ExtInst)
            && self
                .imported_set(instruction.operands[0])
                .is_some_and(|set| set == "GLSL.std.450")
    }

    /// The positions in [`Instruction::operands`] that hold ids. Every word of an unknown
    /// instruction counts, since any of them may be an id.
    pub fn id_positions(&self, instruction: &Instruction) -> Vec<usize> {
        let mut case_words = 1;
        if instruction.is(Op::Switch)
            && let Some(selector) = self.type_of(instruction.operands[0])
            && let Type::Int { bits: 64, .. } = self.type_by_id(selector)
        {
            case_words = 2;
        }
        grammar::id_positions(instruction, case_words)
    }

    /// The ids that an instruction uses, apart from its result's type. See [`Self::id_positions`].
    pub fn used_ids(&self, instruction: &Instruction) -> impl Iterator<Item = Id> {
        let positions = self.id_positions(instruction);
        positions
            .into_iter()
            .map(|position| instruction.operands[position])
    }
}

fn find_definitions(instructions: &[Instruction]) -> Result<HashMap<Id, usize>, String> {
    let mut definitions = HashMap::with_capacity(instructions.len());
    for (position, instruction) in instructions.iter().enumerate() {
        if let Some(id) = instruction.result
            && definitions.insert(id, position).is_some()
        {
            return Err(format!("the module defines %{id} twice"));
        }
    }
    Ok(definitions)
}
