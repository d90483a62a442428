//! An entry point's parameters as module-scope inputs and outputs. Structs are taken apart, and
//! each leaf becomes a builtin or a variable with a location.
//!
//! ```text
//! struct Out { float4 at : SV_Position; float2 uv[2] : UV; float3 clip : SV_ClipDistance; };
//! Out main();
//! ```
//!
//! In a vertex shader the result becomes this tree of [`Node`]s:
//!
//! ```text
//! Parts
//!   Builtin     the variable Position
//!   Varying     `out.var.UV`, which takes the semantics UV0 and UV1 and two locations
//!   Distance    elements 0 to 2 of the one ClipDistance array, which other leaves may share
//! ```
//!
//! [`Lowerer::interface_place`] then presents the tree as one place of type `Out`, so the wrapper
//! around the entry point stores the result as it would to any variable.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::builtins::{Array, Builtin, Component, Direction, Stage, TABLE};
use crate::check::hir::{self, Attributes};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::ir::{Annotation, Op, Value};
use crate::parse::ast::{Modifier, Modifiers, Name};
use crate::scalar::{BinaryOp, Scalar};
use crate::vocabulary::Shape;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode};
use std::rc::Rc;

pub enum Node {
    Parts(Vec<Node>),
    /// The variable, and whether it is an array over vertices.
    Varying(Place, bool),
    Builtin(&'static Builtin, Direction, Place),
    /// A clip or cull distance, by its position in [`super::stages::EntryState::distances`].
    Distance(usize),
}

/// Where in the pipeline a parameter sits.
#[derive(Clone, Copy)]
pub struct Port {
    pub direction: Direction,
    /// The length of the arrays, for per-vertex and per-primitive data.
    pub count: Option<u32>,
    pub decoration: Option<Decoration>,
    pub stream: Option<u32>,
}

impl Port {
    pub fn new(direction: Direction) -> Port {
        Port {
            direction,
            count: None,
            decoration: None,
            stream: None,
        }
    }
}

/// One leaf of a parameter.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub span: Span,
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub attributes: &'a Attributes<'a>,
    /// The name, and the index that ends it.
    pub semantic: (&'a str, u32),
    pub location: Option<u32>,
}

/// What a struct hands on to its fields, counting upwards.
#[derive(Default)]
struct Inherited<'a> {
    semantic: Option<(&'a str, u32)>,
    location: Option<u32>,
}

pub struct Distance {
    builtin: &'static Builtin,
    port: Port,
    index: u32,
    count: u32,
    span: Span,
}

/// System values that pass between stages as ordinary data where Vulkan has no builtin for them.
const PASSED_ALONG: [&str; 10] = [
    "SV_Position",
    "SV_ClipDistance",
    "SV_CullDistance",
    "SV_InstanceID",
    "SV_VertexID",
    "SV_PrimitiveID",
    "SV_IsFrontFace",
    "SV_RenderTargetArrayIndex",
    "SV_ViewportArrayIndex",
    "SV_ShadingRate",
];

fn split_semantic(semantic: Name<'_>) -> (&str, u32) {
    let name = semantic
        .text
        .trim_end_matches(|character: char| character.is_ascii_digit());
    (name, semantic.text[name.len()..].parse().unwrap_or(0))
}

impl<'a> Lowerer<'a, '_> {
    /// `ty` is the parameter's type or, where the port is arrayed, its element's.
    pub(super) fn declare_parameter(
        &mut self,
        parameter: &hir::Parameter<'a>,
        ty: TypeId,
        port: Port,
    ) -> Result<Node> {
        let leaf = Leaf {
            span: parameter.name.span,
            ty,
            modifiers: parameter.modifiers,
            attributes: parameter.attributes,
            semantic: ("", 0),
            location: None,
        };
        self.declare_part(leaf, parameter.semantic, port, &mut Inherited::default())
    }

    fn declare_part(
        &mut self,
        leaf: Leaf<'a>,
        semantic: Option<Name<'a>>,
        port: Port,
        outer: &mut Inherited<'a>,
    ) -> Result<Node> {
        self.emitted += 16;
        self.enforce_instruction_limit()?;
        self.require(leaf.attributes);
        let mut inner = Inherited {
            semantic: outer.semantic.or(semantic.map(split_semantic)),
            location: leaf.attributes.location.or(outer.location),
        };
        let parts: Vec<_> = match self.types.get(leaf.ty) {
            Type::Struct(_) => {
                let part = |field: &crate::check::types::Field<'a>| {
                    (
                        Leaf {
                            span: field.name.span,
                            ty: field.ty,
                            modifiers: leaf.modifiers.union(field.modifiers),
                            attributes: field.attributes,
                            ..leaf
                        },
                        field.semantic,
                    )
                };
                self.types.fields(leaf.ty).iter().map(part).collect()
            }
            Type::Array(element, Some(length))
                if self.types.numeric(self.types.innermost(element)).is_none() =>
            {
                vec![
                    (
                        Leaf {
                            ty: element,
                            attributes: self.entry.no_attributes,
                            ..leaf
                        },
                        None
                    );
                    length as usize
                ]
            }
            _ => {
                let node = self.declare_leaf(leaf, port, &inner)?;
                let (rows, slots) = (self.semantic_count(leaf.ty), self.location_count(leaf.ty));
                if let Some((_, index)) = &mut outer.semantic {
                    *index = index.saturating_add(rows);
                }
                if let (Some(location), Node::Varying(..)) = (&mut outer.location, &node) {
                    *location = location.saturating_add(slots);
                }
                return Ok(node);
            }
        };
        let nodes: Vec<_> = parts
            .into_iter()
            .map(|(part, semantic)| self.declare_part(part, semantic, port, &mut inner))
            .collect();
        *outer = Inherited {
            semantic: outer.semantic.and(inner.semantic),
            location: outer.location.and(inner.location),
        };
        nodes.into_iter().collect::<Result<_>>().map(Node::Parts)
    }

    fn declare_leaf(&mut self, leaf: Leaf<'a>, port: Port, given: &Inherited<'a>) -> Result<Node> {
        let (span, stage) = (leaf.span, self.entry.stage);
        if self.types.numeric(self.types.innermost(leaf.ty)).is_none() {
            return Err(self.error(
                span,
                format!("`{}` cannot pass between stages", self.types.name(leaf.ty)),
            ));
        }
        if let Some(builtin) = leaf.attributes.builtin {
            if leaf.attributes.location.is_some() {
                return Err(self.error(span, "a builtin has no location"));
            }
            // A struct that two stages share may have it. The `verify` pass refuses a read.
            if builtin.is(BuiltIn::PointSize)
                && (stage, port.direction) == (Stage::Pixel, Direction::In)
            {
                let variable = self.builtin_variable(
                    builtin.number,
                    port.direction,
                    TypeId::FLOAT,
                    Vec::new(),
                );
                let PlaceKind::Memory(pointer, _) = variable.kind else {
                    unreachable!("a builtin's variable is memory")
                };
                self.entry
                    .interface
                    .retain(|id| Value::Global(*id) != pointer);
                return Ok(Node::Builtin(builtin, port.direction, variable));
            }
            self.require_builtin(builtin, port.direction, span)?;
            return self.declare_builtin(builtin, leaf, port, true);
        }
        let semantic = given.semantic.ok_or_else(|| {
            self.error(
                span,
                "this needs a semantic, since it is part of the entry point's interface",
            )
        })?;
        let leaf = Leaf {
            semantic,
            location: given.location,
            ..leaf
        };
        let is = |name: &str| semantic.0.eq_ignore_ascii_case(name);
        if let Some(builtin) = self.system_value(leaf, port) {
            return self.declare_builtin(builtin, leaf, port, false);
        }
        let is_system = semantic
            .0
            .get(..3)
            .is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"));
        let is_allowed = match (stage, port.direction) {
            (Stage::Pixel, Direction::Out) => is("SV_Target"),
            (Stage::Compute | Stage::Amplification | Stage::Mesh, Direction::In)
            | (Stage::Compute | Stage::Amplification, _) => false,
            (Stage::Hull, Direction::In) if port.count.is_none() => false,
            _ => !is_system || PASSED_ALONG.iter().any(|name| is(name)),
        };
        if !is_allowed {
            let what = if port.direction == Direction::In {
                "an input"
            } else {
                "an output"
            };
            let part = match stage {
                Stage::Hull if self.entry.in_patch_function => "'s patch constant function",
                Stage::Hull | Stage::Domain if port.count.is_some() => "'s control points",
                _ => "",
            };
            return Err(self.error(
                span,
                format!(
                    "`{}` is not {what} of a {} shader{part}",
                    semantic.0,
                    stage.name()
                ),
            ));
        }
        self.declare_varying(leaf, port)
    }

    fn system_value(&mut self, leaf: Leaf, port: Port) -> Option<&'static Builtin> {
        let stage = self.entry.stage;
        let is = |name: &str| leaf.semantic.0.eq_ignore_ascii_case(name);
        let promise = [
            ("SV_DepthGreaterEqual", ExecutionMode::DepthGreater),
            ("SV_DepthLessEqual", ExecutionMode::DepthLess),
        ];
        let promise = promise
            .into_iter()
            .find(|(name, _)| is(name))
            .map(|found| found.1);
        let is_named = |builtin: &Builtin| match builtin.enumerant() {
            Some(BuiltIn::FragDepth) if promise.is_some() => true,
            Some(BuiltIn::BaryCoordKHR) if leaf.modifiers.has(Modifier::NoPerspective) => false,
            _ => builtin.semantic(stage).is_some_and(is),
        };
        // Only the patch constant function has the tessellation factors, and it has no control
        // point.
        let is_misplaced = |builtin: &Builtin| match builtin.enumerant() {
            Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) => port.count.is_some(),
            Some(BuiltIn::InvocationId) => self.entry.in_patch_function,
            _ => false,
        };
        let fits = |builtin: &Builtin| {
            builtin.allows(stage, port.direction)
                && !is_misplaced(builtin)
                && (port.count.is_some() || !builtin.is_arrayed(stage, port.direction))
        };
        let builtin = TABLE
            .iter()
            .find(|builtin| is_named(builtin) && fits(builtin))?;
        if let Some(mode) = promise {
            self.entry.add_mode(Annotation::new(mode as u32, &[]));
        }
        Some(builtin)
    }

    /// A semantic's type may differ from the builtin's: it may be shorter, or a scalar where that
    /// is an array.
    fn declare_builtin(
        &mut self,
        builtin: &'static Builtin,
        leaf: Leaf<'a>,
        port: Port,
        is_exact: bool,
    ) -> Result<Node> {
        let count = self.types.summary(leaf.ty).leaves as u32;
        let scalar = self
            .types
            .machine(self.types.innermost(leaf.ty))
            .unwrap_or(Scalar::Bool);
        let is_distance = builtin.is(BuiltIn::ClipDistance) || builtin.is(BuiltIn::CullDistance);
        let kind_fits = match builtin.shape.component {
            Component::Float => {
                scalar.is_float() && (scalar != Scalar::F64 || port.direction == Direction::In)
            }
            Component::Bool if builtin.is(BuiltIn::FullyCoveredEXT) => scalar.is_integer(),
            Component::Bool => !scalar.is_float(),
            // Shaders written for FXC take thread ids as floats, and DXC converts them.
            Component::Int | Component::Uint => {
                let is_thread_id =
                    builtin.shape.width > 1 || builtin.is(BuiltIn::LocalInvocationIndex);
                scalar.is_integer() || (scalar.is_float() && is_thread_id)
            }
        };
        let width = u32::from(builtin.shape.width);
        let size_fits = match builtin.shape.array {
            Array::No
                if matches!(
                    self.types.numeric(leaf.ty),
                    None | Some((_, Shape::Matrix(2.., 2..)))
                ) =>
            {
                false
            }
            Array::No => count == width || (count < width && port.direction == Direction::In),
            Array::Of(length) => count <= length,
            Array::AnyLength => is_distance || count == 1,
        };
        let fits = if is_exact {
            self.types.fits_builtin(leaf.ty, builtin.shape, false)
        } else {
            kind_fits && size_fits
        };
        if !fits {
            let name = if is_exact {
                builtin.name
            } else {
                leaf.semantic.0
            };
            return Err(self.error(
                leaf.span,
                format!(
                    "{name} is a `{}` in Vulkan, which `{}` does not fit",
                    builtin.shape,
                    self.types.name(leaf.ty)
                ),
            ));
        }
        if !is_exact && port.decoration != Some(Decoration::Patch) {
            self.claim_semantic(leaf, port)?;
        }
        if is_distance {
            self.entry.distances.push(Distance {
                builtin,
                port,
                index: leaf.semantic.1,
                count,
                span: leaf.span,
            });
            return Ok(Node::Distance(self.entry.distances.len() - 1));
        }
        let mut decorations = super::decorations(leaf.attributes);
        let is_interpolated = matches!(
            builtin.enumerant(),
            Some(BuiltIn::FragCoord | BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)
        );
        if is_interpolated
            && !builtin.is(BuiltIn::FragCoord)
            && leaf.modifiers.has(Modifier::NoInterpolation)
        {
            return Err(self.error(leaf.span, "barycentrics cannot be `nointerpolation`"));
        }
        let mut decorate = |decoration| decorations.push(Annotation::decoration(decoration, &[]));
        if is_interpolated && leaf.modifiers.has(Modifier::Sample) {
            decorate(Decoration::Sample);
        } else if is_interpolated && leaf.modifiers.has(Modifier::Centroid) {
            decorate(Decoration::Centroid);
        }
        if builtin.is(BuiltIn::Position)
            && port.direction == Direction::Out
            && leaf.modifiers.has(Modifier::Precise)
        {
            decorate(Decoration::Invariant);
        }
        decorations.extend(self.reflected(leaf));
        let variable = self.sized_builtin(builtin, port, count, decorations, leaf.span)?;
        Ok(Node::Builtin(builtin, port.direction, variable))
    }

    /// The variable of a builtin, with room for the port's vertices and for `length` elements.
    pub(super) fn sized_builtin(
        &mut self,
        builtin: &Builtin,
        port: Port,
        length: u32,
        decorations: Vec<Annotation>,
        span: Span,
    ) -> Result<Place> {
        let mut ty = self.builtin_type(builtin, length);
        if builtin.is_arrayed(self.entry.stage, port.direction) {
            ty = self.types.intern(Type::Array(ty, port.count.or(Some(1))));
        }
        let variable = self.builtin_variable(builtin.number, port.direction, ty, decorations);
        if self.types.summary(variable.ty).leaves < self.types.summary(ty).leaves {
            let (declared, needed) = (self.types.name(variable.ty), self.types.name(ty));
            return Err(self.error(
                span,
                format!(
                    "the builtin {} is declared as `{declared}`, but this needs `{needed}`",
                    builtin.name
                ),
            ));
        }
        Ok(variable)
    }

    /// Distances fill one array tightly, in the order of their semantic indices.
    fn distance_place(
        &mut self,
        position: usize,
        ty: TypeId,
        vertex: Option<Value>,
    ) -> Result<Place> {
        let Distance {
            builtin,
            port,
            index,
            span,
            ..
        } = self.entry.distances[position];
        let (mut total, mut first) = (0, 0u32);
        for (other_position, other) in self.entry.distances.iter().enumerate() {
            let shares_the_array = other.builtin.number == builtin.number
                && other.port.direction == port.direction
                && other.port.stream == port.stream;
            if !shares_the_array {
                continue;
            }
            total += other.count;
            if (other.index, other_position) < (index, position) {
                first += other.count;
            }
        }
        let variable = self.sized_builtin(builtin, port, total, Vec::new(), span)?;
        let array = self.at_vertex(
            variable,
            builtin.is_arrayed(self.entry.stage, port.direction),
            vertex,
        )?;
        self.slice(&array, ty, &mut (first..))
    }

    /// Makes the variables of the distances, which exist whether or not they are used.
    pub(super) fn declare_distances(&mut self) -> Result<()> {
        for position in 0..self.entry.distances.len() {
            let first = self.module.uint(0);
            self.block(|this| this.distance_place(position, TypeId::FLOAT, Some(first)))?;
        }
        Ok(())
    }

    /// Elements of `array`, seen as a `ty`.
    fn slice(
        &mut self,
        array: &Place,
        ty: TypeId,
        indices: &mut std::ops::RangeFrom<u32>,
    ) -> Result<Place> {
        let (count, part) = match self.types.get(ty) {
            Type::Array(element, length) => (length.unwrap_or(0), element),
            Type::Numeric(prim, shape) if shape.count() > 1 => {
                (shape.count(), self.types.scalar(prim))
            }
            _ => {
                return Ok(seen_as(
                    self.element_at(array, indices.next().unwrap_or(0))?,
                    ty,
                ));
            }
        };
        Ok(Place {
            ty,
            kind: PlaceKind::Parts(
                (0..count)
                    .map(|_| self.slice(array, part, indices))
                    .collect::<Result<_>>()?,
            ),
        })
    }

    fn at_vertex(
        &mut self,
        variable: Place,
        is_arrayed: bool,
        vertex: Option<Value>,
    ) -> Result<Place> {
        match vertex {
            Some(vertex) if is_arrayed => self.element(&variable, vertex),
            _ => Ok(variable),
        }
    }

    /// The inputs or outputs of `node`, seen as the one value of type `ty` that the source
    /// declares.
    pub(super) fn interface_place(
        &mut self,
        node: &Node,
        ty: TypeId,
        vertex: Option<Value>,
    ) -> Result<Place> {
        match node {
            Node::Parts(nodes) => {
                let parts = nodes.iter().enumerate().map(|(index, node)| {
                    let part = self
                        .types
                        .fields(ty)
                        .get(index)
                        .map(|field| field.ty)
                        .unwrap_or_else(|| self.element_type(ty));
                    self.interface_place(node, part, vertex)
                });
                Ok(Place {
                    ty,
                    kind: PlaceKind::Parts(parts.collect::<Result<_>>()?),
                })
            }
            Node::Varying(variable, is_arrayed) => Ok(seen_as(
                self.at_vertex(variable.clone(), *is_arrayed, vertex)?,
                ty,
            )),
            Node::Distance(position) => self.distance_place(*position, ty, vertex),
            Node::Builtin(builtin, direction, variable) => {
                let place = self.at_vertex(
                    variable.clone(),
                    builtin.is_arrayed(self.entry.stage, *direction),
                    vertex,
                )?;
                if builtin.shape.array != Array::No {
                    return self.slice(&place, ty, &mut (0..));
                }
                Ok(seen_as(
                    self.as_direct3d_has_it(builtin, *direction, place)?,
                    ty,
                ))
            }
        }
    }

    /// Applies the flags that change what a semantic means.
    fn as_direct3d_has_it(
        &mut self,
        builtin: &Builtin,
        direction: Direction,
        place: Place,
    ) -> Result<Place> {
        let (options, ty) = (self.options, place.ty);
        let base = match builtin.enumerant() {
            Some(BuiltIn::VertexIndex) if options.subtract_base_vertex => BuiltIn::BaseVertex,
            Some(BuiltIn::InstanceIndex) if options.subtract_base_instance => BuiltIn::BaseInstance,
            Some(BuiltIn::Position)
                if options.invert_y
                    && direction == Direction::Out
                    && self.entry.stage != Stage::Hull =>
            {
                let mut parts = self.parts(&place)?;
                parts[1] = Place {
                    ty: parts[1].ty,
                    kind: PlaceKind::Negated(Rc::new(parts[1].clone())),
                };
                return Ok(Place {
                    ty,
                    kind: PlaceKind::Parts(parts.into()),
                });
            }
            Some(BuiltIn::FragCoord) if options.dx_position_w => {
                let mut parts = self.parts(&place)?;
                let operands = [
                    self.module
                        .scalar_constant(Scalar::F32, 1f32.to_bits().into()),
                    self.load(&parts[3])?,
                ];
                parts[3].kind = PlaceKind::Value(self.emit(
                    Op::Binary(BinaryOp::Div),
                    self.type_of(operands[0]),
                    &operands,
                ));
                return Ok(Place {
                    ty,
                    kind: PlaceKind::Parts(parts.into()),
                });
            }
            _ => return Ok(place),
        };
        let operands = [self.load(&place)?, self.read_builtin(base, ty)?];
        Ok(Place::value(
            self.emit(
                Op::Binary(BinaryOp::Sub),
                self.type_of(operands[0]),
                &operands,
            ),
            ty,
        ))
    }
}

fn seen_as(place: Place, ty: TypeId) -> Place {
    if place.ty == ty {
        place
    } else {
        Place {
            ty,
            kind: PlaceKind::Converted(Rc::new(place)),
        }
    }
}
