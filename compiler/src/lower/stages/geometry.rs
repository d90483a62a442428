//! Geometry shaders. A stream's value is its number; appending to it writes that stream's outputs
//! and emits them.

use super::{Lowerer, Wire};
use crate::builtins::Direction;
use crate::check::hir::{Attributes, Expr, Parameter};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Op};
use crate::lower::places::Place;
use crate::lower::signature::Port;
use crate::parse::ast::Modifier;
use crate::scalar::BinaryOp;
use crate::vocabulary::ObjectKind;
use rspirv::spirv::ExecutionMode;
use std::rc::Rc;

const PRIMITIVES: [(Modifier, ExecutionMode, u32); 5] = [
    (Modifier::Point, ExecutionMode::InputPoints, 1),
    (Modifier::Line, ExecutionMode::InputLines, 2),
    (Modifier::Triangle, ExecutionMode::Triangles, 3),
    (
        Modifier::LineAdjacency,
        ExecutionMode::InputLinesAdjacency,
        4,
    ),
    (
        Modifier::TriangleAdjacency,
        ExecutionMode::InputTrianglesAdjacency,
        6,
    ),
];

const STRIPS: [ExecutionMode; 3] = [
    ExecutionMode::OutputPoints,
    ExecutionMode::OutputLineStrip,
    ExecutionMode::OutputTriangleStrip,
];

impl<'a> Lowerer<'a, '_> {
    pub(super) fn geometry_modes(&mut self, attributes: &Attributes) -> Result<()> {
        let count = self.needed(attributes.max_vertices, "maxvertexcount")?;
        self.entry.set(ExecutionMode::OutputVertices, &[count]);
        self.entry.set(
            ExecutionMode::Invocations,
            &[attributes.instances.unwrap_or(1)],
        );
        Ok(())
    }

    /// Sets `mode`, unless another of `choices` is set.
    fn choose(
        &mut self,
        mode: ExecutionMode,
        choices: &[ExecutionMode],
        parameter: &Parameter,
    ) -> Result<()> {
        if choices
            .iter()
            .any(|other| *other != mode && ir::find(&self.entry.modes, *other as u32).is_some())
        {
            return Err(self.error(
                parameter.name.span,
                "a geometry shader takes one kind of primitive, and emits one kind",
            ));
        }
        self.entry.set(mode, &[]);
        Ok(())
    }

    /// A shader that names no primitive, or has no stream, takes or emits points.
    pub(super) fn default_primitives(&mut self) {
        for choices in [&PRIMITIVES.map(|primitive| primitive.1)[..], &STRIPS] {
            if !choices
                .iter()
                .any(|mode| ir::find(&self.entry.modes, *mode as u32).is_some())
            {
                self.entry.set(choices[0], &[]);
            }
        }
    }

    pub(super) fn geometry_parameter(&mut self, parameter: &Parameter<'a>) -> Result<Option<Wire>> {
        if let Some(stream) = self.types.object(parameter.ty)
            && let ObjectKind::Stream(vertices) = stream.kind
        {
            self.choose(STRIPS[usize::from(vertices) - 1], &STRIPS, parameter)?;
            let number = self.entry.streams.len() as u32;
            let node = self.declare_parameter(
                parameter,
                stream.element,
                Port {
                    stream: (number > 0).then_some(number),
                    ..Port::new(Direction::Out)
                },
            )?;
            self.entry.streams.push((stream.element, Rc::new(node)));
            return Ok(Some(Wire::Given(Place::value(
                self.module.uint(number),
                parameter.ty,
            ))));
        }
        let Some((_, mode, count)) = PRIMITIVES
            .into_iter()
            .find(|primitive| parameter.modifiers.has(primitive.0))
        else {
            return Ok(None);
        };
        self.choose(mode, &PRIMITIVES.map(|primitive| primitive.1), parameter)?;
        if !matches!(self.types.get(parameter.ty), Type::Array(_, Some(length)) if length == count)
        {
            return Err(self.error(
                parameter.name.span,
                format!("this primitive is an array of {count} vertices"),
            ));
        }
        self.vertex_inputs(parameter, count).map(Some)
    }

    /// `Append` has a vertex after the stream, and `RestartStrip` has not.
    pub(in crate::lower) fn stream_method(&mut self, arguments: &[Expr<'a>]) -> Result<()> {
        let (stream, element) = (
            self.value(arguments[0])?,
            self.element_type(arguments[0].ty),
        );
        let vertex = arguments
            .get(1)
            .map(|vertex| self.value(*vertex))
            .transpose()?;
        let streams = self.entry.streams.clone();
        for (number, (_, node)) in streams
            .iter()
            .enumerate()
            .filter(|(_, found)| found.0 == element)
        {
            let (number, boolean) = (
                self.module.uint(number as u32),
                self.value_type(TypeId::BOOL),
            );
            let act = |this: &mut Self| {
                if let Some(vertex) = vertex {
                    let outputs = this.interface_place(node, element, None)?;
                    this.store(&outputs, vertex)?;
                }
                match (streams.len(), vertex) {
                    (1, Some(_)) => this.emit_effect(Op::Intrinsic(Intrinsic::EmitVertex), &[]),
                    (1, None) => this.emit_effect(Op::Intrinsic(Intrinsic::EndPrimitive), &[]),
                    (_, Some(_)) => {
                        this.emit_effect(Op::Intrinsic(Intrinsic::EmitStreamVertex), &[number])
                    }
                    (_, None) => {
                        this.emit_effect(Op::Intrinsic(Intrinsic::EndStreamPrimitive), &[number])
                    }
                }
                Ok(())
            };
            if streams.len() == 1 {
                return act(self);
            }
            let is_this_one = self.emit(Op::Binary(BinaryOp::Eq), boolean, &[stream, number]);
            self.only_if(is_this_one, act)?;
        }
        Ok(())
    }
}
