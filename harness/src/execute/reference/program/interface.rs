//! The inputs and the outputs of an entry point, scalar by scalar.

use super::decode::Decoder;
use crate::execute::reference::stop::{Result, unsupported};
use crate::execute::reference::value::Scalar;
use crate::spirv::{Annotated, Id, Type};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, Decoration, StorageClass};

/// What matches an output with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Key {
    /// `index` is 1 for the second source of blending.
    Location {
        location: u32,
        component: u32,
        index: u32,
    },
    /// With the number of the scalar in the builtin.
    BuiltIn(BuiltIn, usize),
}

impl Key {
    pub fn builtin(self) -> Option<BuiltIn> {
        match self {
            Key::BuiltIn(builtin, _) => Some(builtin),
            Key::Location { .. } => None,
        }
    }
}

/// Where in a pixel an input is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in super::super) enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}

/// One scalar of the interface.
#[derive(Clone, Copy, Debug)]
pub(in super::super) struct Port {
    pub key: Key,
    pub scalar: Scalar,
    /// Its slot, or for an output that a workgroup shares, its cell.
    pub cell: usize,
    /// Where it has an element for each vertex or primitive: how many, and the cells between them.
    pub elements: Option<(usize, usize)>,
    pub is_flat: bool,
    pub has_perspective: bool,
    pub is_per_primitive: bool,
    pub sampling: Sampling,
}

impl Port {
    /// Whether a mesh shader has this output for each primitive, and not for each vertex.
    pub fn is_of_mesh_primitive(&self) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        self.is_per_primitive
            || self
                .key
                .builtin()
                .is_some_and(|it| !matches!(it, Position | PointSize | ClipDistance | CullDistance))
    }
}

impl Decoder<'_> {
    pub fn read_interface(&mut self) -> Result<()> {
        for &variable in &self.entry.interface {
            let own = self.pointer_type(variable)?;
            if !matches!(own.class, StorageClass::Input | StorageClass::Output) {
                continue;
            }
            let mut port = Port {
                key: Key::Location {
                    location: 0,
                    component: 0,
                    index: 0,
                },
                scalar: Scalar::default(),
                cell: self.constant(variable)? as usize,
                elements: None,
                is_flat: false,
                has_perspective: true,
                is_per_primitive: false,
                sampling: Sampling::Center,
            };
            self.decorate(&mut port, variable.into())?;
            let mut own_type = own.pointee;
            if self.is_arrayed(variable, own.class, port.key)
                && let Some((element, Some(count))) = self.repeated(own_type)?
            {
                port.elements = Some((count as usize, self.cells(element)?));
                own_type = element;
            }
            let mut ports = Vec::new();
            self.list_ports(own_type, &mut port, &mut ports)?;
            match own.class {
                StorageClass::Input => self.program.inputs.extend(ports),
                _ => self.program.outputs.extend(ports),
            }
        }
        Ok(())
    }

    /// Whether the variable's outer array counts vertices or primitives.
    fn is_arrayed(&self, variable: Id, class: StorageClass, key: Key) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let has = |decoration| self.index.has_decoration(variable, decoration);
        let is_patch_block = || {
            let block = self.index.pointer_type(variable).map_or(0, |it| it.pointee);
            let block = self.index.element_type(block).unwrap_or(block);
            self.index
                .has_decoration(Annotated::Member(block, 0), Decoration::Patch)
        };
        let is_of_vertex = match key.builtin() {
            Some(builtin) => matches!(builtin, Position | PointSize | ClipDistance | CullDistance),
            None => !has(Decoration::Patch) && !is_patch_block(),
        };
        let is_array = || {
            let pointer = self.index.pointer_type(variable);
            pointer.is_some_and(|it| self.index.element_type(it.pointee).is_some())
        };
        is_array()
            && match (self.program.stage, class) {
                (Stage::Hull, _) | (Stage::Domain | Stage::Geometry, StorageClass::Input) => {
                    is_of_vertex
                }
                (Stage::Mesh, StorageClass::Output) => true,
                _ => has(Decoration::PerVertexKHR),
            }
    }

    fn decorate(&self, port: &mut Port, target: Annotated) -> Result<()> {
        let has = |decoration| self.index.has_decoration(target, decoration);
        let number = |decoration| self.index.decoration_value(target, decoration);
        if let Some(number) = self.index.builtin(target) {
            match BuiltIn::from_u32(number) {
                Some(builtin) => port.key = Key::BuiltIn(builtin, 0),
                None => return unsupported(format!("the builtin {number}")),
            }
        } else if let Key::Location {
            location,
            component,
            index,
        } = &mut port.key
        {
            *location = number(Decoration::Location).unwrap_or(*location);
            *component = number(Decoration::Component).unwrap_or(0);
            *index = number(Decoration::Index).unwrap_or(*index);
        }
        port.is_flat |= has(Decoration::Flat);
        port.has_perspective &= !has(Decoration::NoPerspective);
        port.is_per_primitive |= has(Decoration::PerPrimitiveEXT);
        if has(Decoration::Sample) {
            port.sampling = Sampling::Sample;
        } else if has(Decoration::Centroid) {
            port.sampling = Sampling::Centroid;
        }
        Ok(())
    }

    /// `next` is the port of the type's first scalar, and is moved on past its last.
    fn list_ports(&mut self, id: Id, next: &mut Port, ports: &mut Vec<Port>) -> Result<()> {
        let index = self.index;
        match (index.type_by_id(id), self.repeated(id)?) {
            (Type::Struct { members }, _) => {
                for (number, &member) in (0..).zip(members) {
                    let mut own = *next;
                    self.decorate(&mut own, Annotated::Member(id, number))?;
                    self.list_ports(member, &mut own, ports)?;
                    next.cell = own.cell;
                    if own.key.builtin().is_none() {
                        next.key = own.key;
                    }
                }
            }
            (Type::Array { .. } | Type::Matrix { .. }, Some((part, count))) => {
                for _ in 0..count.unwrap_or(0) {
                    self.list_ports(part, next, ports)?;
                }
            }
            _ => list_vector(self.scalar(id), self.cells(id)?, next, ports),
        }
        Ok(())
    }
}

/// A scalar or a vector starts a location, and one of 64 bits takes two components for each.
fn list_vector(scalar: Scalar, count: usize, next: &mut Port, ports: &mut Vec<Port>) {
    let size = if scalar.width == 64 { 2 } else { 1 };
    for position in 0..count {
        let key = match next.key {
            Key::BuiltIn(builtin, first) => Key::BuiltIn(builtin, first + position),
            Key::Location {
                location,
                component,
                index,
            } => {
                let at = component + position as u32 * size;
                Key::Location {
                    location: location + at / 4,
                    component: at % 4,
                    index,
                }
            }
        };
        ports.push(Port {
            key,
            scalar,
            cell: next.cell + position,
            ..*next
        });
    }
    next.cell += count;
    match &mut next.key {
        Key::BuiltIn(_, first) => *first += count,
        Key::Location {
            location,
            component,
            ..
        } => {
            *location += (*component + count as u32 * size).div_ceil(4);
        }
    }
}
