//! Mesh and amplification shaders. Many invocations write a mesh shader's outputs, so they are
//! never copied: the parameters stand for the variables themselves.

use super::{Lowerer, Wire};
use crate::builtins::{Builtin, Direction};
use crate::check::hir::{Attributes, Expr, FunctionId, GlobalId, Parameter};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Op, Value};
use crate::lower::places::{Place, PlaceKind};
use crate::lower::signature::{Node, Port};
use crate::parse::ast::Modifier;
use crate::scalar::BinaryOp;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};
use std::rc::Rc;

const TOPOLOGIES: [(&str, (ExecutionMode, &str)); 3] = [
    (
        "point",
        (ExecutionMode::OutputPoints, "PrimitivePointIndicesEXT"),
    ),
    (
        "line",
        (ExecutionMode::OutputLinesEXT, "PrimitiveLineIndicesEXT"),
    ),
    (
        "triangle",
        (
            ExecutionMode::OutputTrianglesEXT,
            "PrimitiveTriangleIndicesEXT",
        ),
    ),
];

impl<'a> Lowerer<'a, '_> {
    pub(super) fn mesh_modes(&mut self, attributes: &Attributes) -> Result<()> {
        let topology = self.needed(attributes.output_topology, "outputtopology")?;
        let (mode, _) = self.mode_named(topology, &TOPOLOGIES)?;
        self.entry.set(mode, &[]);
        Ok(())
    }

    /// Without parameters that give the counts, they come from the arrays of the builtins in use.
    pub(super) fn default_mesh_counts(&mut self) {
        for (mode, per_vertex) in [
            (ExecutionMode::OutputVertices, true),
            (ExecutionMode::OutputPrimitivesEXT, false),
        ] {
            let lengths = self
                .entry
                .builtins
                .iter()
                .filter_map(|(&(number, direction), place)| {
                    let is_per_vertex =
                        Builtin::by_number(number)?.rate == crate::builtins::Rate::Vertex;
                    let Type::Array(_, length) = self.types.get(place.ty) else {
                        return None;
                    };
                    if direction == Direction::Out && is_per_vertex == per_vertex {
                        length
                    } else {
                        None
                    }
                });
            let count = lengths.max().unwrap_or(1);
            if ir::find(&self.entry.modes, mode as u32).is_none() {
                self.entry.set(mode, &[count]);
            }
        }
    }

    pub(super) fn mesh_parameter(&mut self, parameter: &Parameter<'a>) -> Result<Option<Wire>> {
        let (span, has) = (parameter.name.span, |modifier| {
            parameter.modifiers.has(modifier)
        });
        if has(Modifier::Payload) {
            let ty = self.value_type(parameter.ty);
            let payload = self.module.add_global(
                parameter.name.text,
                StorageClass::TaskPayloadWorkgroupEXT,
                ty,
            );
            return Ok(Some(Wire::Given(Place::memory(
                Value::Global(payload),
                parameter.ty,
            ))));
        }
        if !(has(Modifier::Vertices) || has(Modifier::Indices) || has(Modifier::Primitives)) {
            return Ok(None);
        }
        let (Type::Array(element, Some(count)), true) =
            (self.types.get(parameter.ty), has(Modifier::Out))
        else {
            return Err(self.error(
                span,
                "a mesh shader's vertices, indices and primitives are `out` arrays",
            ));
        };
        let limit = if has(Modifier::Vertices) {
            ExecutionMode::OutputVertices
        } else {
            ExecutionMode::OutputPrimitivesEXT
        };
        if ir::find(&self.entry.modes, limit as u32).is_some_and(|earlier| earlier != [count]) {
            return Err(self.error(span, "the indices and the primitives must be equally many"));
        }
        self.entry.set(limit, &[count]);
        let decoration = has(Modifier::Primitives).then_some(Decoration::PerPrimitiveEXT);
        let port = Port {
            count: Some(count),
            decoration,
            ..Port::new(Direction::Out)
        };
        let node = Rc::new(if has(Modifier::Indices) {
            self.indices(parameter, port, count)?
        } else {
            self.declare_parameter(parameter, element, port)?
        });
        self.entry.mesh_outputs.push(node.clone());
        Ok(Some(Wire::Given(Place {
            ty: parameter.ty,
            kind: PlaceKind::Vertices(node),
        })))
    }

    fn indices(&mut self, parameter: &Parameter, port: Port, count: u32) -> Result<Node> {
        let topology = TOPOLOGIES
            .iter()
            .find(|(_, (mode, _))| ir::find(&self.entry.modes, *mode as u32).is_some());
        let builtin = topology
            .and_then(|(_, (_, name))| Builtin::by_name(name))
            .expect("the topology was set from this table");
        if !self.types.fits_builtin(parameter.ty, builtin.shape, false) {
            return Err(self.error(
                parameter.name.span,
                format!("the indices of this topology are `{}`", builtin.shape),
            ));
        }
        self.sized_builtin(builtin, port, count, Vec::new(), parameter.name.span)
            .map(|variable| Node::Varying(variable, true))
    }

    /// The `groupshared` variable that the entry point sends, where that is plain from the source:
    /// the entry point calls `DispatchMesh` itself, or there is only one call.
    pub(super) fn shared_payload_of(&self, entry: FunctionId) -> Option<GlobalId> {
        let dispatch = match self.dispatches {
            [only] => only,
            several => several.iter().find(|call| call.caller == Some(entry))?,
        };
        dispatch.shared_payload
    }

    /// The amplification shader's one variable in the payload's address space.
    pub(in crate::lower) fn task_payload(&mut self, name: &str, ty: TypeId) -> ir::GlobalId {
        let (space, lowered) = (StorageClass::TaskPayloadWorkgroupEXT, self.value_type(ty));
        *self
            .entry
            .task_payload
            .get_or_insert_with(|| self.module.add_global(name, space, lowered))
    }

    /// `OpEmitMeshTasksEXT` is a barrier, so a payload that is already in its address space needs
    /// no other.
    pub(in crate::lower) fn dispatch_mesh(&mut self, arguments: &[Expr<'a>]) -> Result<()> {
        let mut operands = self.values(&arguments[..3])?;
        let source = self.place(arguments[3])?;
        if let Some(shared) = self.entry.shared_payload {
            // The variable fixes the payload's type, even if this call is the first to be lowered.
            self.global(shared)?;
        }
        let payload = self.task_payload("payload", source.ty);
        if self.module.global_type(payload).1 != self.value_type(source.ty) {
            return Err(self.error(
                arguments[3].span,
                "an amplification shader has one type of payload",
            ));
        }
        let payload = Value::Global(payload);
        if !matches!(source.kind, PlaceKind::Memory(pointer, _) if pointer == payload) {
            self.copy_once(&Place::memory(payload, source.ty), &source)?;
        }
        operands.push(payload);
        self.emit_effect(Op::Intrinsic(Intrinsic::DispatchMesh), &operands);
        Ok(())
    }

    /// The workgroup's first invocation copies, once all have finished writing. If every
    /// invocation did, they would race.
    fn copy_once(&mut self, to: &Place, from: &Place) -> Result<()> {
        let barrier = Intrinsic::GroupMemoryBarrierWithGroupSync;
        self.emit_effect(Op::Intrinsic(barrier), &[]);
        let index = self.read_builtin(BuiltIn::LocalInvocationIndex, TypeId::UINT)?;
        let (zero, boolean) = (self.module.uint(0), self.value_type(TypeId::BOOL));
        let is_first = self.emit(Op::Binary(BinaryOp::Eq), boolean, &[index, zero]);
        self.only_if(is_first, |this| this.copy(to, from))
    }
}
