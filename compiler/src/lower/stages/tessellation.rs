//! Hull and domain shaders. SPIR-V has one function where HLSL has two, so the wrapper runs the
//! main function, waits for the whole patch, and lets the first invocation run the patch constant
//! function.

use super::{Lowerer, Wire};
use crate::builtins::{Direction, Stage};
use crate::check::hir::{self, Attributes, Parameter};
use crate::check::types::TypeId;
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::Op;
use crate::lower::signature::{Node, Port};
use crate::scalar::BinaryOp;
use crate::vocabulary::ObjectKind;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode};
use std::mem::take;
use std::rc::Rc;

/// A patch's variables, its vertices' type, and how many there are.
pub type Patch = (Rc<Node>, TypeId, u32);

impl<'a> Lowerer<'a, '_> {
    pub(super) fn tessellation_modes(&mut self, attributes: &Attributes) -> Result<()> {
        use ExecutionMode::*;
        // Vulkan takes the domain from either stage, so a hull shader may leave it out.
        if attributes.domain.is_some() || self.entry.stage == Stage::Domain {
            let domain = self.needed(attributes.domain, "domain")?;
            let domain = self.mode_named(
                domain,
                &[("tri", Triangles), ("quad", Quads), ("isoline", Isolines)],
            )?;
            self.entry.set(domain, &[]);
        }
        if self.entry.stage == Stage::Domain {
            return Ok(());
        }
        if let Some(spacing) = attributes
            .partitioning
            .filter(|spacing| spacing.text == "pow2")
        {
            return Err(self.error(
                spacing.span,
                "`pow2` partitioning has no equivalent in Vulkan",
            ));
        }
        let choices = [
            ("integer", SpacingEqual),
            ("fractional_even", SpacingFractionalEven),
            ("fractional_odd", SpacingFractionalOdd),
        ];
        let spacing = attributes
            .partitioning
            .map_or(Ok(SpacingEqual), |spacing| {
                self.mode_named(spacing, &choices)
            })?;
        self.entry.set(spacing, &[]);
        let topology = self.needed(attributes.output_topology, "outputtopology")?;
        let choices = [
            ("point", Some(PointMode)),
            ("line", None),
            ("triangle_cw", Some(VertexOrderCw)),
            ("triangle_ccw", Some(VertexOrderCcw)),
        ];
        self.mode_named(topology, &choices)?
            .inspect(|mode| self.entry.set(*mode, &[]));
        let count = self.needed(attributes.control_points, "outputcontrolpoints")?;
        self.entry.set(OutputVertices, &[count]);
        Ok(())
    }

    /// `patches` are the main function's input and output.
    pub(super) fn patch_parameter(
        &mut self,
        parameter: &Parameter<'a>,
        patches: &[Option<Patch>],
        input: &mut Port,
    ) -> Result<Option<Wire>> {
        let patch = self.types.object(parameter.ty).filter(|object| {
            matches!(
                object.kind,
                ObjectKind::InputPatch | ObjectKind::OutputPatch
            )
        });
        let Some(patch) = patch else {
            input.decoration = (self.entry.stage == Stage::Domain).then_some(Decoration::Patch);
            return Ok(None);
        };
        let is_output = patch.kind == ObjectKind::OutputPatch && self.entry.stage == Stage::Hull;
        match patches.get(usize::from(is_output)).and_then(Option::as_ref) {
            Some((node, ty, count)) if *ty == patch.element && *count == patch.count => {
                Ok(Some(Wire::Vertices(node.clone(), patch.count)))
            }
            None if !is_output => self.vertex_inputs(parameter, patch.count).map(Some),
            _ => Err(self.error(
                parameter.name.span,
                "this patch does not match the main function's",
            )),
        }
    }

    pub(super) fn hull_shader(&mut self, entry: &hir::Entry<'a>) -> Result<()> {
        let main = &self.functions[entry.function.0];
        let patch_function = self.needed(entry.patch_function, "patchconstantfunc")?;
        let points = self.wire(
            entry.function,
            Port {
                count: main.result.attributes.control_points,
                ..Port::new(Direction::Out)
            },
            &[],
        )?;
        let input =
            points.parameters.iter().zip(main.parameters).find_map(
                |(wire, parameter)| match wire {
                    Wire::Vertices(node, count) => {
                        Some((node.clone(), self.element_type(parameter.ty), *count))
                    }
                    _ => None,
                },
            );
        let patches = [
            input,
            points.result.clone().map(|node| {
                (
                    node,
                    main.result.ty,
                    main.result.attributes.control_points.unwrap_or(0),
                )
            }),
        ];
        self.entry.in_patch_function = true;
        let constants = self.wire(
            patch_function,
            Port {
                decoration: Some(Decoration::Patch),
                ..Port::new(Direction::Out)
            },
            &patches,
        )?;
        self.finish_interface()?;

        let invocation = self.read_builtin(BuiltIn::InvocationId, TypeId::UINT)?;
        self.call_wired(&points, Some(invocation))?;
        self.emit_effect(Op::Intrinsic(Intrinsic::PatchBarrier), &[]);
        let (zero, boolean) = (self.module.uint(0), self.value_type(TypeId::BOOL));
        let is_first = self.emit(Op::Binary(BinaryOp::Eq), boolean, &[invocation, zero]);
        self.only_if(is_first, |this| {
            this.with_own_statics(|this| this.call_wired(&constants, None))
        })
    }

    /// In Direct3D the two functions run apart, so neither sees what the other does to a static.
    /// What `build` calls therefore gets variables of its own, initialised afresh.
    fn with_own_statics(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.finish_functions()?;
        let globals = self.globals;
        let is_static =
            |id: &hir::GlobalId| matches!(globals[id.0].kind, hir::GlobalKind::Static(_));
        let variables: Vec<_> = self.variables.extract_if(|id, _| is_static(id)).collect();
        let instances = take(&mut self.entry.instances);
        let initialisers = take(&mut self.entry.initialisers);
        let flags = take(&mut self.entry.pending_flags);
        let (mut calls, ()) = self.block(build)?;
        self.finish_functions()?;
        self.run_initialisers();
        self.body.block.append(&mut calls);
        self.variables.retain(|id, _| !is_static(id));
        self.variables.extend(variables);
        self.entry.instances = instances;
        self.entry.initialisers = initialisers;
        self.entry.pending_flags = flags;
        Ok(())
    }
}
