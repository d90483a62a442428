//! Inputs and outputs that are not builtins, and their locations, which match DXC's.

use super::Lowerer;
use super::places::Place;
use super::signature::{Leaf, Node, Port};
use crate::builtins::{Direction, Stage};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::ir::{self, Annotation, Value};
use crate::limits;
use crate::parse::ast::Modifier;
use crate::scalar::Scalar;
use crate::vocabulary::{Prim, Shape};
use rspirv::spirv::Decoration;
use rustc_hash::FxHashMap;

pub struct Varying<'a> {
    variable: ir::GlobalId,
    leaf: Leaf<'a>,
    port: Port,
}

impl Leaf<'_> {
    /// The semantic as DXC writes it in names: without an index of 0.
    fn spelling(&self) -> String {
        match self.semantic {
            (name, 0) => name.to_owned(),
            (name, index) => format!("{name}{index}"),
        }
    }

    fn is_target(&self) -> bool {
        self.semantic.0.eq_ignore_ascii_case("SV_Target")
    }
}

impl<'a> Lowerer<'a, '_> {
    /// How many semantic indices a type takes: one for each row.
    pub(super) fn semantic_count(&self, ty: TypeId) -> u32 {
        match self.types.get(ty) {
            Type::Array(element, length) => self.semantic_count(element) * length.unwrap_or(1),
            Type::Numeric(_, Shape::Matrix(rows @ 2.., 2..)) => rows.into(),
            _ => 1,
        }
    }

    pub(super) fn location_count(&self, ty: TypeId) -> u32 {
        let rows = self.semantic_count(ty);
        let bits = self
            .types
            .machine(self.types.innermost(ty))
            .map_or(32, Scalar::bits);
        rows * (self.types.summary(ty).leaves as u32 / rows * bits).div_ceil(128)
    }

    pub(super) fn claim_semantic(&mut self, leaf: Leaf, port: Port) -> Result<()> {
        let is_patch = port.decoration == Some(Decoration::Patch);
        let key = (
            leaf.semantic.0.to_ascii_uppercase(),
            leaf.semantic.1,
            port.direction,
            port.stream,
            is_patch,
            leaf.attributes.index,
        );
        match self.entry.semantics.insert(key, leaf.span) {
            Some(earlier) if !self.entry.in_patch_function => Err(self.diagnostics.error_beside(
                leaf.span,
                format!("the semantic `{}` is used twice", leaf.spelling()),
                earlier,
                "first here",
            )),
            _ => Ok(()),
        }
    }

    /// What `-fspv-reflect` adds.
    pub(super) fn reflected(&mut self, leaf: Leaf) -> Option<Annotation> {
        let operands = ir::Operands::Strings(vec![leaf.spelling()]);
        (self.options.reflect && !leaf.semantic.0.is_empty()).then_some(Annotation {
            number: Decoration::UserSemantic as u32,
            operands,
        })
    }

    fn with_bools_as_integers(&mut self, ty: TypeId) -> TypeId {
        match self.types.get(ty) {
            Type::Array(element, length) => {
                let element = self.with_bools_as_integers(element);
                self.types.intern(Type::Array(element, length))
            }
            Type::Numeric(Prim::Bool, _) => self.with_prim(ty, Prim::Uint),
            _ => ty,
        }
    }

    pub(super) fn declare_varying(&mut self, leaf: Leaf<'a>, port: Port) -> Result<Node> {
        self.claim_semantic(leaf, port)?;
        let mut ty = self.with_bools_as_integers(leaf.ty);
        if port.count.is_some() {
            ty = self.types.intern(Type::Array(ty, port.count));
        }
        let mut decorations = super::decorations(leaf.attributes);
        decorations.extend(self.reflected(leaf));
        decorations.extend(
            self.interpolation(leaf, port)?
                .into_iter()
                .chain(port.decoration)
                .map(|plain| Annotation::decoration(plain, &[])),
        );
        decorations.extend(
            port.stream
                .map(|stream| Annotation::decoration(Decoration::Stream, &[stream])),
        );
        decorations.extend(
            leaf.attributes
                .component
                .map(|component| Annotation::decoration(Decoration::Component, &[component])),
        );
        if let Some(index) = leaf.attributes.index {
            if !leaf.is_target() || leaf.location.unwrap_or(0) != 0 {
                return Err(self.error(
                    leaf.span,
                    "`vk::index` is for a pixel shader's output at location 0",
                ));
            }
            decorations.push(Annotation::decoration(Decoration::Index, &[index]));
        }
        let (lowered, prefix) = (
            self.value_type(ty),
            if port.direction == Direction::In {
                "in"
            } else {
                "out"
            },
        );
        let variable = self.module.add_global(
            &format!("{prefix}.var.{}", leaf.spelling()),
            super::builtins::space(port.direction),
            lowered,
        );
        self.module.globals[variable].decorations = decorations;
        self.entry.interface.push(variable);
        self.entry.varyings.push(Varying {
            variable,
            leaf,
            port,
        });
        Ok(Node::Varying(
            Place::memory(Value::Global(variable), ty),
            port.count.is_some(),
        ))
    }

    fn interpolation(&mut self, leaf: Leaf, port: Port) -> Result<Vec<Decoration>> {
        if (self.entry.stage, port.direction) != (Stage::Pixel, Direction::In) {
            return Ok(Vec::new());
        }
        let has = |modifier| leaf.modifiers.has(modifier);
        let mut asked = Vec::new();
        if has(Modifier::NoPerspective) {
            asked.push(Decoration::NoPerspective);
        }
        if has(Modifier::Sample) {
            asked.push(Decoration::Sample);
        } else if has(Modifier::Centroid) {
            asked.push(Decoration::Centroid);
        }
        let can_interpolate = matches!(
            self.types.machine(self.types.innermost(leaf.ty)),
            Some(Scalar::F16 | Scalar::F32)
        );
        if !can_interpolate && (has(Modifier::Linear) || !asked.is_empty()) {
            return Err(self.error(
                leaf.span,
                format!("`{}` cannot be interpolated", self.types.name(leaf.ty)),
            ));
        }
        Ok(if can_interpolate && !has(Modifier::NoInterpolation) {
            asked
        } else {
            vec![Decoration::Flat]
        })
    }

    /// `-pack-optimized`: each varying goes in the first locations that have enough components
    /// left, those of a patch first.
    fn pack_locations(&mut self, mut varyings: Vec<Varying>) -> Result<()> {
        varyings.sort_by_key(|varying| varying.port.decoration != Some(Decoration::Patch));
        // How many components of each location are taken.
        let mut taken: Vec<u32> = Vec::new();
        for Varying { variable, leaf, .. } in varyings {
            let count = self.location_count(leaf.ty) as usize;
            if taken.len() + count > limits::PACKED_LOCATIONS {
                let message = format!(
                    "this passes the limit of {} packed locations",
                    limits::PACKED_LOCATIONS
                );
                return Err(self.error(leaf.span, message));
            }
            let is_wide = self
                .types
                .machine(self.types.innermost(leaf.ty))
                .is_some_and(|scalar| scalar.bits() == 64);
            let scalars = self.types.summary(leaf.ty).leaves as u32 / self.semantic_count(leaf.ty);
            let element = self.value_type(self.types.innermost(leaf.ty));
            let width = match self.module.ty(element) {
                // A matrix's locations cannot be shared.
                ir::Type::Matrix(..) => 4,
                _ if is_wide => (2 * scalars).min(4),
                _ => scalars,
            };
            let has_room = |locations: &[u32]| locations.iter().all(|used| used + width <= 4);
            let location = taken
                .windows(count)
                .position(has_room)
                .unwrap_or(taken.len());
            taken.resize(taken.len().max(location + count), 0);
            let locations = &mut taken[location..][..count];
            let used = locations.iter().copied().max().unwrap_or(0);
            let component = if is_wide {
                used.next_multiple_of(2)
            } else {
                used
            };
            locations.fill(component + width);
            let global = &mut self.module.globals[variable];
            global.decorate(Decoration::Location, &[location as u32]);
            if component > 0 {
                global.decorate(Decoration::Component, &[component]);
            }
        }
        Ok(())
    }

    pub(super) fn assign_locations(&mut self, direction: Direction) -> Result<()> {
        let mut varyings: Vec<_> = self
            .entry
            .varyings
            .extract_if(.., |varying| varying.port.direction == direction)
            .collect();
        let explicit = varyings
            .iter()
            .find(|varying| varying.leaf.location.is_some());
        if let Some((explicit, implicit)) = explicit.zip(
            varyings
                .iter()
                .find(|varying| varying.leaf.location.is_none()),
        ) {
            let message =
                "this needs a `vk::location`: either all inputs or outputs have one, or none";
            return Err(self.diagnostics.error_beside(
                implicit.leaf.span,
                message,
                explicit.leaf.span,
                "this has one",
            ));
        }
        // The two tessellation stages split their data differently between parameters, so only
        // names can match them.
        let is_between_tessellation = matches!(
            (self.entry.stage, direction),
            (Stage::Hull, Direction::Out) | (Stage::Domain, Direction::In)
        );
        // A vertex shader's inputs and a pixel shader's outputs are the application's to lay out.
        let faces_the_application = matches!(
            (self.entry.stage, direction),
            (Stage::Vertex, Direction::In) | (Stage::Pixel, Direction::Out)
        );
        if self.options.pack_signatures
            && explicit.is_none()
            && !self.options.alphabetical_locations
            && !faces_the_application
        {
            return self.pack_locations(varyings);
        }
        if self.options.alphabetical_locations || is_between_tessellation {
            varyings.sort_by_cached_key(|varying| varying.leaf.spelling());
        }
        let (mut next, mut owners) = (0, FxHashMap::default());
        for Varying { variable, leaf, .. } in varyings {
            let first = leaf.location.unwrap_or(if leaf.is_target() {
                leaf.semantic.1
            } else {
                next
            });
            let count = self.location_count(leaf.ty);
            if owners.len() + count as usize > limits::LOCATIONS {
                return Err(self.error(
                    leaf.span,
                    format!("this passes the limit of {} locations", limits::LOCATIONS),
                ));
            }
            next = first.saturating_add(count);
            for location in first..next {
                if let Some(owner) = owners.insert(
                    (
                        location,
                        leaf.attributes.index.unwrap_or(0),
                        leaf.attributes.component.unwrap_or(0),
                    ),
                    leaf.span,
                ) {
                    return Err(self.diagnostics.error_beside(
                        leaf.span,
                        format!("location {location} is already taken"),
                        owner,
                        "by this",
                    ));
                }
            }
            self.module.globals[variable].decorate(Decoration::Location, &[first]);
        }
        Ok(())
    }
}
