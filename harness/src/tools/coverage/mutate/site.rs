//! Where a builtin lies in a program, and how to change its scalars within any value that is loaded
//! or stored there.

use super::program::Program;
use crate::spirv::{Annotated, Editor, Id, Index, Instruction, Type};
use hlslc::builtins::{Builtin, Direction};
use rspirv::spirv::{BuiltIn, Op, StorageClass};

#[derive(Clone)]
pub(super) struct Site {
    pub builtin: &'static Builtin,
    pub direction: Direction,
    /// The variable, or for WorkgroupSize the constant.
    pub id: Id,
    /// Whether the first subscript chooses a vertex or a primitive.
    pub is_arrayed: bool,
    /// The member that is the builtin, where the variable holds a block.
    pub member: Option<u32>,
    /// The builtin's type for one vertex or primitive.
    pub value_type: Id,
}

/// An index into a composite.
#[derive(Clone, Copy)]
pub(super) enum Subscript {
    Known(u32),
    Computed(Id),
}

/// One scalar of a builtin.
pub(super) struct SiteScalar<'a> {
    pub value: Id,
    pub scalar_type: Id,
    pub vertex: Option<Subscript>,
    /// Where the scalar lies within [`Site::value_type`].
    pub subscripts: &'a [Subscript],
}

/// Gives a scalar's replacement, or `None` to leave the scalar as it is.
pub(super) type Replacer<'r> = dyn Fn(&mut Editor, &SiteScalar) -> Option<Id> + 'r;

/// Whether the builtin lists the vertices of each of a mesh's primitives.
pub(super) fn is_index_list(builtin: &Builtin) -> bool {
    use BuiltIn::{PrimitiveLineIndicesEXT, PrimitivePointIndicesEXT, PrimitiveTriangleIndicesEXT};
    matches!(
        BuiltIn::from_u32(builtin.number),
        Some(PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT)
    )
}

impl Site {
    pub fn find(program: &Program, number: u32, direction: Direction) -> Option<Site> {
        let builtin = Builtin::by_number(number)?;
        let globals = program.index.globals().filter_map(|global| global.result);
        let sites = globals.filter_map(|id| Site::at(program, id, builtin, direction));
        // A library may have a variable for each of its entry points.
        sites.max_by_key(|site| site.is_used(program))
    }

    /// The site, if the global `id` is the builtin or holds it.
    fn at(
        program: &Program,
        id: Id,
        builtin: &'static Builtin,
        direction: Direction,
    ) -> Option<Site> {
        let index = &program.index;
        let is_arrayed = is_index_list(builtin) || builtin.is_arrayed(program.stage, direction);
        let class = match direction {
            Direction::In => StorageClass::Input,
            Direction::Out => StorageClass::Output,
        };
        let held = match index.pointer_type(id) {
            Some(pointer) if pointer.class != class => return None,
            Some(pointer) if is_arrayed => index.part_types(pointer.pointee).next()?,
            Some(pointer) => pointer.pointee,
            None => index.type_of(id)?,
        };
        let whole = Site {
            builtin,
            direction,
            id,
            is_arrayed,
            member: None,
            value_type: held,
        };
        for (member, &value_type) in (0..).zip(index.member_types(held)) {
            if index.builtin(Annotated::Member(held, member)) == Some(builtin.number) {
                return Some(Site {
                    member: Some(member),
                    value_type,
                    ..whole
                });
            }
        }
        (index.builtin(id) == Some(builtin.number)).then_some(whole)
    }

    pub fn is_constant(&self, program: &Program) -> bool {
        program.index.pointer(self.id).is_none()
    }

    pub fn is_used(&self, program: &Program) -> bool {
        if self.is_constant(program) {
            let mut used = program.body().flat_map(|it| program.index.used_ids(it));
            return used.any(|id| id == self.id);
        }
        program.body().any(|it| self.access(program, it).is_some())
    }

    /// The values by which an input enters the program: its loads, or the constant itself.
    pub fn read_values(&self, program: &Program) -> Vec<Id> {
        if self.is_constant(program) {
            return vec![self.id];
        }
        let loads = program
            .body()
            .filter(|it| self.access(program, it).is_some());
        loads.filter_map(|load| load.result).collect()
    }

    /// The subscripts from the variable, if this instruction loads the input or stores the output.
    pub fn access(&self, program: &Program, instruction: &Instruction) -> Option<Vec<Subscript>> {
        let op = match self.direction {
            Direction::In => Op::Load,
            Direction::Out => Op::Store,
        };
        if !instruction.is(op) {
            return None;
        }
        let pointer = program.index.pointer(instruction.operands[0])?;
        let subscript = |&id: &Id| match program.index.constant(id) {
            Some(value) => Subscript::Known(value),
            None => Subscript::Computed(id),
        };
        let subscripts: Vec<_> = pointer.indices.iter().map(subscript).collect();
        (pointer.root == self.id && self.may_hold(&subscripts)).then_some(subscripts)
    }

    /// Whether the part of the variable at these subscripts is in the builtin, or contains it.
    fn may_hold(&self, subscripts: &[Subscript]) -> bool {
        match (self.member, subscripts.get(usize::from(self.is_arrayed))) {
            (Some(member), Some(&Subscript::Known(chosen))) => member == chosen,
            _ => true,
        }
    }

    /// The indices of each of the builtin's scalars.
    pub fn components(&self, program: &Program) -> Vec<Vec<u32>> {
        let mut components = Vec::new();
        list_scalars(&program.index, self.value_type, Vec::new(), &mut components);
        components
    }

    /// A copy of `value`, which lies at `subscripts` from the variable, with the builtin's scalars
    /// replaced. `None` if none is replaced. The new code goes at the editor's cursor.
    pub fn replace_scalars(
        &self,
        editor: &mut Editor,
        value: Id,
        subscripts: &[Subscript],
        replacer: &Replacer,
    ) -> Option<Id> {
        if !self.may_hold(subscripts) {
            return None;
        }
        let (index, value_type) = (editor.index, editor.definition(value)?.result_type?);
        let part_types = index.part_types(value_type);
        if part_types.len() == 0 {
            let (vertex, rest) = subscripts.split_at_checked(usize::from(self.is_arrayed))?;
            let scalar = SiteScalar {
                value,
                scalar_type: value_type,
                vertex: vertex.first().copied(),
                subscripts: rest.get(usize::from(self.member.is_some())..)?,
            };
            return replacer(editor, &scalar);
        }
        let mut parts = Vec::new();
        let mut is_changed = false;
        for (position, part_type) in (0..).zip(part_types) {
            let part = editor.emit(Op::CompositeExtract, part_type, [value, position]);
            let to_part = [subscripts, &[Subscript::Known(position)]].concat();
            let changed = self.replace_scalars(editor, part, &to_part, replacer);
            is_changed |= changed.is_some();
            parts.push(changed.unwrap_or(part));
        }
        is_changed.then(|| editor.emit(Op::CompositeConstruct, value_type, parts))
    }
}

/// Adds the indices of each scalar of a value that lies at `path`.
fn list_scalars(index: &Index, value_type: Id, path: Vec<u32>, found: &mut Vec<Vec<u32>>) {
    let part_types = index.part_types(value_type);
    if part_types.len() == 0 {
        return found.push(path);
    }
    for (position, part_type) in (0..).zip(part_types) {
        list_scalars(index, part_type, [&path[..], &[position]].concat(), found);
    }
}

impl Subscript {
    pub fn id(self, editor: &mut Editor) -> Id {
        match self {
            Subscript::Known(value) => editor.uint(value),
            Subscript::Computed(id) => id,
        }
    }
}

impl SiteScalar<'_> {
    /// What `other` gives, if this scalar is the component at `wanted`. With a computed subscript
    /// that is known only when the shader runs, so the new code selects.
    pub fn if_at(
        &self,
        editor: &mut Editor,
        wanted: &[u32],
        other: impl FnOnce(&mut Editor) -> Id,
    ) -> Option<Id> {
        let mut comparisons = Vec::new();
        for (&subscript, &wanted) in self.subscripts.iter().zip(wanted) {
            match subscript {
                Subscript::Known(value) if value != wanted => return None,
                Subscript::Known(_) => {}
                Subscript::Computed(id) => comparisons.push((id, wanted)),
            }
        }
        let mut result = other(editor);
        for (computed, wanted) in comparisons {
            let (bool_type, wanted) = (editor.bool_type(), editor.uint(wanted));
            let is_it = editor.emit(Op::IEqual, bool_type, [computed, wanted]);
            result = editor.emit(Op::Select, self.scalar_type, [is_it, result, self.value]);
        }
        Some(result)
    }

    /// A value near this scalar's.
    pub fn nudged(&self, editor: &mut Editor) -> Id {
        let (op, step) = match editor.index.type_by_id(self.scalar_type) {
            Type::Bool => return editor.emit(Op::LogicalNot, self.scalar_type, [self.value]),
            Type::Float { .. } => (Op::FAdd, 0.25f32.to_bits()),
            _ => (Op::IAdd, 1),
        };
        editor.emit_with_constant(op, self.scalar_type, self.value, step)
    }
}
