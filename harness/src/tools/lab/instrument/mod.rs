//! Rewrites a module so that it fills its uninitialised memory, and raises a flag in a buffer of
//! its own at each [`super::Hazard`]. It adds no control flow: a check stores to the element
//! `failed ? hazard : 0`.

mod checks;
mod filling;

use super::Fill;
use crate::spirv::{Annotated, Editor, Id, Index, Type};
use rspirv::spirv::{Decoration, Op, StorageClass};
use std::collections::HashMap;

pub(super) const FLAGS: u32 = 8;

pub(super) fn instrument(words: &[u32], binding: u32, fill: Fill) -> Result<Vec<u32>, String> {
    let index = Index::of(words)?;
    let mut instrumenter = Instrumenter::new(&index, binding, fill);
    instrumenter.fill_globals();
    for function in index.functions() {
        instrumenter.instrument_function(function);
    }
    Ok(instrumenter.editor.finish()?.words)
}

struct Instrumenter<'a> {
    index: &'a Index,
    editor: Editor<'a>,
    fill: Fill,
    /// The constant that fills each type.
    fillers: HashMap<Id, Option<Id>>,
    /// The buffer of flags.
    flags: Id,
    flags_class: StorageClass,
    /// The variable that counts the turns of all loops.
    iterations: Id,
}

/// An integer or a vector of integers.
#[derive(Clone, Copy, PartialEq)]
struct IntegerShape {
    bits: u32,
    count: u32,
}

impl<'a> Instrumenter<'a> {
    fn new(index: &'a Index, binding: u32, fill: Fill) -> Instrumenter<'a> {
        let mut editor = Editor::new(index);
        let (flags_class, block_decoration) = if index.minor_version() >= 3 {
            (StorageClass::StorageBuffer, Decoration::Block)
        } else {
            (StorageClass::Uniform, Decoration::BufferBlock)
        };
        let (uint, count, zero) = (editor.uint_type(), editor.uint(FLAGS), editor.uint(0));
        let array = editor.define(Op::TypeArray, None, [uint, count]);
        let block = editor.define(Op::TypeStruct, None, [array]);
        let flags = editor.variable(flags_class, block, None);
        let iterations = editor.variable(StorageClass::Private, uint, Some(zero));
        editor.decorate(array, Decoration::ArrayStride, &[4]);
        editor.decorate(block, block_decoration, &[]);
        editor.decorate(Annotated::Member(block, 0), Decoration::Offset, &[0]);
        editor.decorate(flags, Decoration::DescriptorSet, &[0]);
        editor.decorate(flags, Decoration::Binding, &[binding]);
        Instrumenter {
            index,
            editor,
            fill,
            fillers: HashMap::new(),
            flags,
            flags_class,
            iterations,
        }
    }

    /// The type of a value, old or new.
    fn type_of(&self, value: Id) -> Option<Id> {
        self.editor.definition(value)?.result_type
    }

    fn integer_shape(&self, id: Id) -> Option<IntegerShape> {
        match Type::declared_by(self.editor.definition(id)?) {
            Type::Int { bits, .. } => Some(IntegerShape { bits, count: 1 }),
            Type::Vector { component, count } => Some(IntegerShape {
                count,
                ..self.integer_shape(component)?
            }),
            _ => None,
        }
    }

    /// A constant of an integer type. In a vector, each component has the value.
    fn integer(&mut self, id: Id, value: u32) -> Id {
        match self.index.type_by_id(id) {
            Type::Vector { component, count } => {
                let components = vec![self.integer(component, value); count as usize];
                self.editor
                    .declare(Op::ConstantComposite, Some(id), components)
            }
            Type::Int { bits: 64, .. } => self.editor.declare(Op::Constant, Some(id), [value, 0]),
            _ => self.editor.constant(id, value),
        }
    }
}
