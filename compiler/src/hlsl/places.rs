//! Pointers as lvalues.

use super::Writer;
use super::interface::{Holder, Home};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{Function, GlobalId, Inst, Op, Type, TypeId, Value};
use rspirv::spirv::{BuiltIn, Decoration, StorageClass};

/// An index, as text and, if it is constant, as a number.
#[derive(Clone)]
pub struct Index {
    text: String,
    known: Option<u32>,
    is_invocation: bool,
}

impl Index {
    fn constant(number: u32) -> Index {
        Index {
            text: number.to_string(),
            known: Some(number),
            is_invocation: false,
        }
    }
}

impl Writer<'_> {
    fn chain(&mut self, function: &Function, pointer: Value) -> Result<(Value, Vec<Index>)> {
        let (root, indices) = function.chain(pointer);
        let mut spelt = Vec::new();
        for &index in &indices {
            let text = self.value(function, index)?;
            spelt.push(match self.module.known(index) {
                Some(known) => Index::constant(known as u32),
                None => Index {
                    text,
                    known: None,
                    is_invocation: self.is_invocation_id(function, index),
                },
            });
        }
        Ok((root, spelt))
    }

    /// Whether `value` is a load of the InvocationId builtin.
    fn is_invocation_id(&self, function: &Function, value: Value) -> bool {
        let Some(Inst {
            op: Op::Load,
            arguments,
            ..
        }) = function.definition(value)
        else {
            return false;
        };
        let Value::Global(global) = arguments[0] else {
            return false;
        };
        self.module.globals[global].literal(Decoration::BuiltIn)
            == Some(BuiltIn::InvocationId as u32)
    }

    pub(super) fn lvalue(&mut self, function: &Function, pointer: Value) -> Result<String> {
        let (root, indices) = self.chain(function, pointer)?;
        self.spell(function, root, &indices)?
            .ok_or_else(|| self.not_portable("this use of a whole array of inputs or outputs"))
    }

    pub(super) fn load(&mut self, function: &Function, pointer: Value) -> Result<String> {
        let (root, indices) = self.chain(function, pointer)?;
        self.load_parts(function, root, indices, self.pointee(function, pointer))
    }

    fn load_parts(
        &mut self,
        function: &Function,
        root: Value,
        indices: Vec<Index>,
        ty: TypeId,
    ) -> Result<String> {
        if let Some(whole) = self.spell(function, root, &indices)? {
            return Ok(whole);
        }
        let parts = self
            .elements(ty, &indices)
            .map(|(indices, element)| self.load_parts(function, root, indices, element));
        Ok(format!(
            "{{ {} }}",
            parts.collect::<Result<Vec<_>>>()?.join(", ")
        ))
    }

    pub(super) fn store(&mut self, function: &Function, pointer: Value, value: &str) -> Result<()> {
        let (root, indices) = self.chain(function, pointer)?;
        self.store_parts(
            function,
            root,
            indices,
            self.pointee(function, pointer),
            value,
        )
    }

    fn store_parts(
        &mut self,
        function: &Function,
        root: Value,
        indices: Vec<Index>,
        ty: TypeId,
        value: &str,
    ) -> Result<()> {
        // A variable index cannot choose among vectors, and within one it may read the others,
        // which a mesh shader may not.
        if let (
            Some(count @ 2..),
            Type::Scalar(_),
            [
                outer @ ..,
                Index {
                    text, known: None, ..
                },
            ],
        ) = (self.lane_count(root), self.module.ty(ty), &indices[..])
        {
            for lane in 0..count {
                let place =
                    self.spell(function, root, &[outer, &[Index::constant(lane)]].concat())?;
                self.line(&format!(
                    "if ({text} == {lane}) {} = {value};",
                    place.expect("a lane is in one piece")
                ));
            }
            return Ok(());
        }
        if let Some(whole) = self.spell(function, root, &indices)? {
            self.line(&format!("{whole} = {value};"));
            return Ok(());
        }
        let mut elements = self.elements(ty, &indices).enumerate();
        elements.try_for_each(|(position, (indices, element))| {
            self.store_parts(
                function,
                root,
                indices,
                element,
                &format!("{value}[{position}]"),
            )
        })
    }

    fn lane_count(&self, root: Value) -> Option<u32> {
        let Value::Global(global) = root else {
            return None;
        };
        let Home::Lanes(_, lanes) = self.interface.homes.get(&global)? else {
            return None;
        };
        Some(lanes.iter().map(|(_, width)| width).sum())
    }

    fn elements(
        &self,
        ty: TypeId,
        outer: &[Index],
    ) -> impl Iterator<Item = (Vec<Index>, TypeId)> + use<> {
        let ((element, length), outer) = (
            if let Type::Array {
                element, length, ..
            } = *self.module.ty(ty)
            {
                (element, length)
            } else {
                (ty, 0)
            },
            outer.to_vec(),
        );
        (0..length).map(move |index| ([&outer[..], &[Index::constant(index)]].concat(), element))
    }

    /// `None` for an array that HLSL does not hold in one piece.
    fn spell(
        &mut self,
        function: &Function,
        root: Value,
        indices: &[Index],
    ) -> Result<Option<String>> {
        let home = if let Value::Global(global) = root {
            self.interface.homes.get(&global).cloned()
        } else {
            None
        };
        let (text, used) = match home {
            Some(home) => match self.spell_home(home, indices)? {
                Some(found) => found,
                None => return Ok(None),
            },
            None => (self.root_name(function, root)?, 0),
        };
        let mut ty = self.pointee(function, root);
        let is_resource = match root {
            Value::Global(global) => self.module.globals[global].has(Decoration::Binding),
            _ => false,
        };
        let is_resource_array = is_resource && matches!(self.module.ty(ty), Type::Array { .. });
        let mut text = text;
        for (position, index) in indices.iter().enumerate() {
            let is_descriptor = is_resource_array
                && position == 0
                && index.known.is_none()
                && self.module.non_uniform;
            let (suffix, part) = match *self.module.ty(ty) {
                Type::Struct(ref definition) => {
                    let member = index.known.unwrap_or(0) as usize;
                    let is_the_buffer = self.structured_member(ty).is_some();
                    (
                        if is_the_buffer {
                            String::new()
                        } else {
                            self.member_suffix(ty, member)?
                        },
                        definition.members[member].ty,
                    )
                }
                Type::Array { element, .. } if is_descriptor => (
                    format!("[NonUniformResourceIndex({})]", index.text),
                    element,
                ),
                Type::Array { element, .. } => (format!("[{}]", index.text), element),
                // Only vectors and scalars follow, and neither has members.
                _ => (format!("[{}]", index.text), ty),
            };
            text += if position >= used { &suffix } else { "" };
            ty = part;
        }
        Ok(Some(text))
    }

    pub(super) fn member_suffix(&mut self, ty: TypeId, member: usize) -> Result<String> {
        self.type_parts(ty)?;
        Ok(format!(".{}", self.types[&ty].1[member]))
    }

    fn root_name(&mut self, function: &Function, root: Value) -> Result<String> {
        if let Some(name) = self.body.values.get(&root) {
            return Ok(name.clone());
        }
        let wanted = match (root, function.definition(root)) {
            (Value::Local(index), _) => &function.locals[index].name,
            (Value::Global(global), _) if !self.is_ray_query(global) => return self.global(global),
            (Value::Global(global), _) => &self.module.globals[global].name,
            (
                _,
                Some(Inst {
                    op: Op::Intrinsic(Intrinsic::StoragePointer),
                    arguments,
                    ..
                }),
            ) => {
                return Ok(format!(
                    "{}[{}]",
                    self.lvalue(function, arguments[0])?,
                    self.value(function, arguments[1])?
                ));
            }
            _ => return Err(self.not_portable("this pointer")),
        };
        let name = self.names.claim(wanted);
        let declaration = self.declaration(self.pointee(function, root), &name)?;
        self.body.variables += &format!("    {declaration};\n");
        self.body.values.insert(root, name.clone());
        Ok(name)
    }

    /// HLSL has these only as locals.
    fn is_ray_query(&self, global: GlobalId) -> bool {
        let (space, ty) = self.module.global_type(global);
        let element = if let Type::Array { element, .. } = *self.module.ty(ty) {
            element
        } else {
            ty
        };
        space == StorageClass::Private && *self.module.ty(element) == Type::RayQuery
    }

    /// The text, and how many of the indices it accounts for.
    fn spell_home(&mut self, home: Home, indices: &[Index]) -> Result<Option<(String, usize)>> {
        let holder = match &home {
            Home::Expression(text) => return Ok(Some((text.clone(), 0))),
            Home::AtVertices(name) => {
                let input = &self.interface.structs[Holder::Input as usize].variable;
                return Ok(indices.first().map(|vertex| {
                    (
                        format!("GetAttributeAtVertex({input}.{name}, {})", vertex.text),
                        1,
                    )
                }));
            }
            Home::Member(holder, _) | Home::Lanes(holder, _) | Home::Shortened(holder, ..) => {
                *holder
            }
        };
        let variable = &self.interface.structs[holder as usize].variable;
        let (base, used) = match (holder, indices.first(), &self.interface.own_point) {
            (Holder::Input | Holder::Output, ..) => (variable.clone(), 0),
            (_, None, _) => return Ok(None),
            (Holder::Points, Some(index), Some(own)) if index.is_invocation => (own.clone(), 1),
            (Holder::Points, _, Some(_)) => {
                return Err(self.not_portable(
                    "a hull shader's access to a control point that may be another's",
                ));
            }
            (_, Some(index), _) => (format!("{variable}[{}]", index.text), 1),
        };
        let member = match (home, indices.get(used)) {
            (Home::Member(_, name), _) => return Ok(Some((format!("{base}.{name}"), used))),
            (_, None) => return Ok(None),
            (Home::Shortened(_, name, length), Some(index))
                if index.known.unwrap_or(0) < length =>
            {
                Some(format!("{name}[{}]", index.text))
            }
            (Home::Lanes(_, lanes), Some(index)) => match (&lanes[..], index.known) {
                ([(name, 1)], _) => Some(name.clone()),
                ([(name, _)], None) => Some(format!("{name}[{}]", index.text)),
                (_, known) => known.and_then(|known| {
                    let (name, width) = lanes.get(known as usize / 4)?;
                    Some(if *width == 1 {
                        name.clone()
                    } else {
                        format!("{name}[{}]", known % 4)
                    })
                }),
            },
            _ => None,
        };
        let member = member.ok_or_else(|| self.not_portable("this element of a builtin array"))?;
        Ok(Some((format!("{base}.{member}"), used + 1)))
    }
}
