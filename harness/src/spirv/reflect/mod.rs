//! What a module offers and expects: entry points, stage variables, builtins and resources.

mod layout;
mod reader;
#[cfg(test)]
mod tests;
mod usage;

#[cfg(test)]
pub use layout::Member;
pub use layout::{Layout, Number, Scalar};

use hlslc::builtins::{Direction, Stage};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    /// Those of Vulkan's stages: an OpenCL kernel is left out.
    pub entry_points: Vec<EntryPoint>,
    /// Every one that is declared, used or not.
    pub resources: Vec<Resource>,
    pub specialization_constants: Vec<SpecializationConstant>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// Those that are not builtins, by location.
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    pub builtins: Vec<DeclaredBuiltin>,
    /// The indices in [`Reflection::resources`] of those that its call tree uses.
    pub resources: Vec<usize>,
    pub push_constants: Option<Arc<Layout>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StageVariable {
    /// `in.var.SEMANTIC` or `out.var.SEMANTIC` from hlslc and DXC.
    pub name: String,
    pub location: u32,
    pub layout: Arc<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredBuiltin {
    pub number: u32,
    pub direction: Direction,
    /// Whether the entry point's call tree reads this input, or writes this output.
    pub used: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// The variable's name. Where a block has none, that of its one runtime array, or else of its type.
    /// A counter is `counter.var.NAME`.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    /// The number of descriptors, or `None` for an unbounded array.
    pub count: Option<u32>,
    pub kind: ResourceKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// With the layout of the whole block: see [`Layout::structured_element`].
    UniformBuffer(Arc<Layout>),
    StorageBuffer(Arc<Layout>),
    UniformTexelBuffer,
    StorageTexelBuffer,
    SampledImage,
    StorageImage,
    /// With its input attachment index.
    InputAttachment(u32),
    Sampler,
    CombinedImageSampler,
    AccelerationStructure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    pub id: u32,
    pub name: String,
    pub scalar: Scalar,
}

impl Reflection {
    pub fn of(words: &[u32]) -> Result<Reflection, String> {
        let module = crate::spirv::load(words)
            .map_err(|error| format!("the module is not SPIR-V: {error}"))?;
        reader::reflect(&module)
    }

    /// The entry point of this stage and name, or else the stage's only one: GLSL's is always `main`.
    pub fn entry_point(&self, stage: Stage, name: &str) -> Option<&EntryPoint> {
        let of_stage: Vec<_> = self
            .entry_points
            .iter()
            .filter(|entry| entry.stage == stage)
            .collect();
        match of_stage[..] {
            [only] => Some(only),
            _ => of_stage.into_iter().find(|entry| entry.name == name),
        }
    }
}

impl EntryPoint {
    pub fn uses_builtin(&self, number: u32, direction: Direction) -> bool {
        self.builtins.contains(&DeclaredBuiltin {
            number,
            direction,
            used: true,
        })
    }
}

/// An id, or one member of a struct type.
type Target = (Word, Option<u32>);

/// A module's names, and its decorations with their first operand.
#[derive(Default)]
struct Annotations<'a> {
    names: HashMap<Target, &'a str>,
    decorations: HashMap<(Target, Decoration), Option<u32>>,
}

impl<'a> Annotations<'a> {
    fn of(module: &'a Module) -> Self {
        let mut notes = Annotations::default();
        for instruction in module.debug_names.iter().chain(&module.annotations) {
            match split_target(instruction) {
                Some((target, [Operand::LiteralString(name)])) if !name.is_empty() => {
                    notes.names.insert(target, name);
                }
                Some((target, [Operand::Decoration(decoration), operands @ ..])) => {
                    notes
                        .decorations
                        .insert((target, *decoration), operands.first().and_then(literal));
                }
                _ => {}
            }
        }
        notes
    }

    fn name(&self, id: Word, member: Option<u32>) -> Option<&'a str> {
        self.names.get(&(id, member)).copied()
    }

    fn has(&self, id: Word, member: Option<u32>, decoration: Decoration) -> bool {
        self.decorations.contains_key(&((id, member), decoration))
    }

    fn number(&self, id: Word, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        *self.decorations.get(&((id, member), decoration))?
    }
}

fn split_target(instruction: &Instruction) -> Option<(Target, &[Operand])> {
    match (instruction.class.opcode, instruction.operands.as_slice()) {
        (Op::Name | Op::Decorate, [Operand::IdRef(id), rest @ ..]) => Some(((*id, None), rest)),
        (
            Op::MemberName | Op::MemberDecorate,
            [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..],
        ) => Some(((*id, Some(*member)), rest)),
        _ => None,
    }
}

fn literal(operand: &Operand) -> Option<u32> {
    match *operand {
        Operand::LiteralBit32(value) => Some(value),
        Operand::LiteralBit64(value) => value.try_into().ok(),
        Operand::BuiltIn(builtin) => Some(builtin as u32),
        _ => None,
    }
}
