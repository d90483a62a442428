//! The wrong value of an input.

use super::Mutant;
use super::program::Program;
use super::site::{Site, SiteScalar, Subscript};
use crate::spirv::{Editor, Id};
use hlslc::builtins::{Builtin, Component, Direction, Stage};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

pub(super) enum WrongInput<'a> {
    /// The true value, for the control.
    Right,
    /// The scalar at these indices is nudged.
    Component(&'a [u32]),
    Zero,
    /// Another input is read.
    Variable(Site),
    /// WorkgroupSize is read, which is no variable. These are its three constants.
    WorkgroupSize(Vec<Id>),
}

impl<'a> WrongInput<'a> {
    /// Declares what the wrong value needs.
    pub fn new(
        program: &Program,
        editor: &mut Editor,
        site: &Site,
        mutant: &'a Mutant,
    ) -> Result<WrongInput<'a>, String> {
        Ok(match mutant {
            Mutant::Control | Mutant::Mode(_) => WrongInput::Right,
            Mutant::Component(indices) => WrongInput::Component(indices),
            Mutant::Zero => WrongInput::Zero,
            Mutant::Swap(number) if *number == BuiltIn::WorkgroupSize as u32 => {
                WrongInput::WorkgroupSize(workgroup_size(program, editor)?)
            }
            Mutant::Swap(number) => {
                let other = Builtin::by_number(*number).expect("a swap comes from the table");
                WrongInput::Variable(declare_input(program, editor, site, other))
            }
        })
    }

    /// The wrong value of one scalar, or `None` if the mutant leaves that scalar right.
    pub fn of(&self, editor: &mut Editor, scalar: &SiteScalar) -> Option<Id> {
        let value = match self {
            WrongInput::Right => scalar.value,
            WrongInput::Component(wanted) => {
                scalar.if_at(editor, wanted, |editor| scalar.nudged(editor))?
            }
            WrongInput::Zero => editor.declare(Op::ConstantNull, Some(scalar.scalar_type), []),
            WrongInput::Variable(other) => load_same_scalar(editor, other, scalar),
            WrongInput::WorkgroupSize(sizes) => {
                let uint = editor.uint_type();
                let uint3 = editor.declare(Op::TypeVector, None, [uint, 3]);
                let vector = editor.emit(Op::CompositeConstruct, uint3, sizes.clone());
                let axis = scalar.subscripts[0].id(editor);
                editor.emit(Op::VectorExtractDynamic, uint, [vector, axis])
            }
        };
        // Another input may have the other signedness.
        if editor.definition(value)?.result_type != Some(scalar.scalar_type) {
            return Some(editor.emit(Op::Bitcast, scalar.scalar_type, [value]));
        }
        Some(value)
    }
}

/// Loads the scalar of the input `other` that has the same vertex and subscripts as `scalar`.
fn load_same_scalar(editor: &mut Editor, other: &Site, scalar: &SiteScalar) -> Id {
    let mut subscripts = Vec::from_iter(scalar.vertex);
    subscripts.extend(other.member.map(Subscript::Known));
    subscripts.extend(scalar.subscripts);
    let mut chain = vec![other.id];
    chain.extend(subscripts.iter().map(|subscript| subscript.id(editor)));

    let scalar_type = editor.index.scalar_type(other.value_type);
    let pointer_type = editor.pointer_type(StorageClass::Input, scalar_type);
    let pointer = if subscripts.is_empty() {
        other.id
    } else {
        editor.emit(Op::AccessChain, pointer_type, chain)
    };
    editor.emit(Op::Load, scalar_type, [pointer])
}

fn workgroup_size(program: &Program, editor: &mut Editor) -> Result<Vec<Id>, String> {
    if let Some(sizes) = program.mode(ExecutionMode::LocalSize) {
        return Ok(sizes.iter().map(|&size| editor.uint(size)).collect());
    }
    match program.mode(ExecutionMode::LocalSizeId) {
        Some(constants) => Ok(constants.to_vec()),
        None => Err("the module states no workgroup size".into()),
    }
}

/// The input `builtin`, with all that it requires. If the program lacks it, it is declared with
/// the type of `like`.
fn declare_input(
    program: &Program,
    editor: &mut Editor,
    like: &Site,
    builtin: &'static Builtin,
) -> Site {
    let stage = program.stage;
    editor.raise_version(builtin.requirements(stage, 0).spirv_minor);
    let requirements = builtin.requirements(stage, editor.minor_version());
    for capability in requirements.capabilities {
        editor.require_capability(capability);
    }
    for extension in requirements.extensions {
        editor.require_extension(extension);
    }
    let site = Site::find(program, builtin.number, Direction::In)
        .unwrap_or_else(|| new_input(editor, like, builtin));
    editor.list_in_interfaces(site.id, StorageClass::Input);
    let is_integer = matches!(builtin.shape.component, Component::Int | Component::Uint);
    if stage == Stage::Pixel && is_integer {
        editor.decorate(site.id, Decoration::Flat, &[]);
    }
    let demotes =
        editor.minor_version() >= 6 && program.body().any(|it| it.is(Op::DemoteToHelperInvocation));
    if builtin.is_volatile(stage, demotes) {
        editor.decorate(site.id, Decoration::Volatile, &[]);
    }
    site
}

fn new_input(editor: &mut Editor, like: &Site, builtin: &'static Builtin) -> Site {
    let held = match editor.index.pointer_type(like.id) {
        Some(pointer) if like.member.is_none() => pointer.pointee,
        _ => like.value_type,
    };
    let id = editor.variable(StorageClass::Input, held, None);
    editor.decorate(id, Decoration::BuiltIn, &[builtin.number]);
    Site {
        builtin,
        id,
        member: None,
        ..like.clone()
    }
}
