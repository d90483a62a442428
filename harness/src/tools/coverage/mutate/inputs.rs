//! The wrong value of an input.

use super::Mutant;
use super::emit::{Emitter, add_once};
use super::site::{Index, Scalar, Site};
use hlslc::builtins::{Builtin, Component, Direction, Stage};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass, Word};

pub(super) enum WrongInput<'a> {
    Right,
    Component(&'a [u32]),
    Zero,
    /// Another input, and the type of its scalars.
    Variable(Site, Word),
    /// WorkgroupSize, which is no variable.
    Constants(Vec<Word>),
}

impl<'a> WrongInput<'a> {
    /// Declares what the wrong value needs.
    pub fn new(
        emitter: &mut Emitter,
        site: &Site,
        mutant: &'a Mutant,
    ) -> Result<WrongInput<'a>, String> {
        Ok(match mutant {
            Mutant::Control => WrongInput::Right,
            Mutant::Component(indices) => WrongInput::Component(indices),
            Mutant::Zero => WrongInput::Zero,
            Mutant::Swap(number) if *number == BuiltIn::WorkgroupSize as u32 => {
                WrongInput::Constants(workgroup_size(emitter)?)
            }
            Mutant::Swap(number) => {
                let other = declare(
                    emitter,
                    site,
                    Builtin::by_number(*number).expect("it is from the table"),
                );
                let scalar_type = emitter.program.scalar_of(other.value_type);
                WrongInput::Variable(other, scalar_type)
            }
        })
    }

    pub fn of(&self, emitter: &mut Emitter, scalar: &Scalar) -> Option<Word> {
        let value = match self {
            WrongInput::Right => return Some(scalar.value),
            WrongInput::Component(wanted) => {
                return scalar.if_at(emitter, wanted, |emitter| scalar.nudged(emitter));
            }
            WrongInput::Zero => {
                return Some(emitter.global(Op::ConstantNull, Some(scalar.scalar_type), vec![]));
            }
            WrongInput::Variable(other, scalar_type) => {
                let path = scalar
                    .vertex
                    .into_iter()
                    .chain(other.member.map(Index::Known))
                    .chain(scalar.indices.iter().copied());
                let path: Vec<_> = path.map(|index| index.id(emitter)).collect();
                let pointer_type = emitter.pointer_type(StorageClass::Input, *scalar_type);
                let pointer = match path.is_empty() {
                    true => other.id,
                    false => emitter.op(
                        Op::AccessChain,
                        pointer_type,
                        [other.id].into_iter().chain(path),
                    ),
                };
                (emitter.op(Op::Load, *scalar_type, [pointer]), *scalar_type)
            }
            WrongInput::Constants(sizes) => {
                let uint = emitter.uint_type();
                let vector_type = emitter.global(
                    Op::TypeVector,
                    None,
                    vec![Operand::IdRef(uint), Operand::LiteralBit32(3)],
                );
                let (vector, axis) = (
                    emitter.op(Op::CompositeConstruct, vector_type, sizes.clone()),
                    scalar.indices[0].id(emitter),
                );
                (
                    emitter.op(Op::VectorExtractDynamic, uint, [vector, axis]),
                    uint,
                )
            }
        };
        Some(match value {
            (value, own_type) if own_type == scalar.scalar_type => value,
            (value, _) => emitter.op(Op::Bitcast, scalar.scalar_type, [value]),
        })
    }
}

fn workgroup_size(emitter: &mut Emitter) -> Result<Vec<Word>, String> {
    let program = emitter.program;
    let sizes = program
        .mode(ExecutionMode::LocalSize)
        .or(program.mode(ExecutionMode::LocalSizeId));
    let size = |operand: &Operand| {
        operand
            .id_ref_any()
            .unwrap_or_else(|| emitter.uint(operand.unwrap_literal_bit32()))
    };
    Ok(sizes
        .ok_or("the module states no workgroup size")?
        .iter()
        .map(size)
        .collect())
}

/// The input `builtin`, declared like `like` if the program does not have it.
fn declare(emitter: &mut Emitter, like: &Site, builtin: &'static Builtin) -> Site {
    let (program, stage) = (emitter.program, emitter.program.stage);
    let minor = emitter.raise_version(builtin.requirements(stage, 0).spirv_minor);
    let requirements = builtin.requirements(stage, minor);
    for capability in requirements.capabilities {
        add_once(
            &mut emitter.module.capabilities,
            Op::Capability,
            vec![Operand::Capability(capability)],
        );
    }
    for extension in requirements.extensions {
        add_once(
            &mut emitter.module.extensions,
            Op::Extension,
            vec![Operand::LiteralString(extension.into())],
        );
    }
    let site = Site::find(program, builtin.number, Direction::In).unwrap_or_else(|| {
        let held = program
            .pointer_type(like.id)
            .map(|(_, held)| held)
            .filter(|_| like.member.is_none());
        let id = emitter.variable(StorageClass::Input, held.unwrap_or(like.value_type));
        emitter.decorate(
            id,
            Decoration::BuiltIn,
            BuiltIn::from_u32(builtin.number).map(Operand::BuiltIn),
        );
        Site {
            builtin,
            id,
            member: None,
            ..like.clone()
        }
    });
    emitter.list_in_interface(site.id, StorageClass::Input);
    if stage == Stage::Pixel && matches!(builtin.shape.component, Component::Int | Component::Uint)
    {
        emitter.decorate(site.id, Decoration::Flat, None);
    }
    let demotes = minor >= 6
        && program
            .body()
            .any(|it| it.class.opcode == Op::DemoteToHelperInvocation);
    if builtin.is_volatile(stage, demotes) {
        emitter.decorate(site.id, Decoration::Volatile, None);
    }
    site
}
