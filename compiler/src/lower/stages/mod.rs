//! Entry points. A generated wrapper takes and returns nothing: it runs the static initialisers,
//! reads the inputs, calls the source's function, and writes the outputs.

mod geometry;
mod mesh;
mod ray;
mod tessellation;

use super::calls::{Instance, Job};
use super::places::{Place, PlaceKind};
use super::signature::{Distance, Node, Port};
use super::varyings::Varying;
use super::{Body, Lowerer};
use crate::builtins::{Direction, Stage};
use crate::check::hir::{self, Attributes, ExprKind, GlobalId, GlobalKind, Parameter};
use crate::check::types::TypeId;
use crate::diagnostic::{Result, Span};
use crate::intrinsics::{Intrinsic, Mode};
use crate::ir::{self, Annotation, Op, Value};
use crate::options::Denormals;
use rspirv::spirv::{Capability, ExecutionMode};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A semantic's name and index, its direction and stream, whether it is per patch, and its blend
/// index.
type SemanticKey = (String, u32, Direction, Option<u32>, bool, Option<u32>);

/// What is known of the entry point being lowered.
pub struct EntryState<'a> {
    pub stage: Stage,
    pub name: &'a str,
    pub span: Span,
    pub no_attributes: &'a Attributes<'a>,
    pub modes: Vec<Annotation>,
    pub interface: Vec<ir::GlobalId>,
    pub builtins: FxHashMap<(u32, Direction), Place>,
    pub varyings: Vec<Varying<'a>>,
    pub distances: Vec<Distance>,
    pub semantics: FxHashMap<SemanticKey, Span>,
    /// Whether a patch constant function is being declared. It may name again the semantics that
    /// the main function did.
    pub in_patch_function: bool,
    pub instances: FxHashMap<Instance, ir::FunctionId>,
    pub jobs: Vec<(ir::FunctionId, Job)>,
    /// The function that initialises each static that is used, in order of declaration.
    pub initialisers: BTreeMap<GlobalId, ir::FunctionId>,
    pub pending_flags: FxHashMap<GlobalId, ir::GlobalId>,
    pub push_constants: Option<GlobalId>,
    pub streams: Vec<(TypeId, Rc<Node>)>,
    pub mesh_outputs: Vec<Rc<Node>>,
    pub task_payload: Option<ir::GlobalId>,
    /// The `groupshared` variable that is `task_payload` itself.
    pub shared_payload: Option<GlobalId>,
    /// Whether it uses a rasteriser-ordered view.
    pub is_ordered: bool,
}

impl EntryState<'_> {
    pub fn new(stage: Stage) -> Self {
        static NO_ATTRIBUTES: std::sync::LazyLock<Attributes> =
            std::sync::LazyLock::new(Attributes::default);
        EntryState {
            stage,
            name: "",
            span: Span::NONE,
            no_attributes: &NO_ATTRIBUTES,
            modes: Vec::new(),
            interface: Vec::new(),
            builtins: FxHashMap::default(),
            varyings: Vec::new(),
            distances: Vec::new(),
            semantics: FxHashMap::default(),
            in_patch_function: false,
            instances: FxHashMap::default(),
            jobs: Vec::new(),
            initialisers: BTreeMap::new(),
            pending_flags: FxHashMap::default(),
            push_constants: None,
            streams: Vec::new(),
            mesh_outputs: Vec::new(),
            task_payload: None,
            shared_payload: None,
            is_ordered: false,
        }
    }

    pub fn add_mode(&mut self, mode: Annotation) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    fn set(&mut self, mode: ExecutionMode, literals: &[u32]) {
        self.add_mode(Annotation::new(mode as u32, literals));
    }
}

/// Where one parameter's value comes from and goes to.
enum Wire {
    /// The input and the output.
    Plain(Option<Node>, Option<Node>),
    /// An array over vertices, and its length.
    Vertices(Rc<Node>, u32),
    Given(Place),
}

struct Wiring {
    function: hir::FunctionId,
    parameters: Vec<Wire>,
    result: Option<Rc<Node>>,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn entry_point(&mut self, entry: &hir::Entry<'a>) -> Result<()> {
        let function = &self.functions[entry.function.0];
        self.span = function.name.span;
        self.entry = EntryState {
            name: entry.name,
            span: self.span,
            ..EntryState::new(entry.stage)
        };
        self.body = Body::new(ir::Function::new(entry.name, self.module.void(), self.span));
        self.open_scope(&format!("{}.wrapper", entry.name), &[]);
        self.stage_modes(function.result.attributes)?;
        if entry.stage == Stage::Amplification {
            self.entry.shared_payload = self.shared_payload_of(entry.function);
        }
        if entry.stage == Stage::Hull {
            self.hull_shader(entry)?;
        } else {
            let wiring = self.wire(entry.function, Port::new(Direction::Out), &[])?;
            self.finish_interface()?;
            self.call_wired(&wiring, None)?;
        }
        self.schedule_initialisers_with_effects()?;
        self.finish_functions()?;
        match entry.stage {
            Stage::Geometry => self.default_primitives(),
            Stage::Mesh => self.default_mesh_counts(),
            _ => {}
        }
        self.refuse_conflicting_modes()?;
        let (mut prologue, ()) = self.block(|this| {
            this.run_initialisers();
            Ok(())
        })?;
        if self.entry.is_ordered && entry.stage == Stage::Pixel {
            self.entry.set(ExecutionMode::PixelInterlockOrderedEXT, &[]);
            let (begin, ()) = self.block(|this| {
                this.emit_effect(Op::Intrinsic(Intrinsic::BeginInterlock), &[]);
                Ok(())
            })?;
            prologue.splice(0..0, begin);
            self.emit_effect(Op::Intrinsic(Intrinsic::EndInterlock), &[]);
        }
        prologue.append(&mut self.body.block);
        let function = self.module.functions.push_and_get_key(ir::Function {
            body: prologue,
            ..self.body.function.clone()
        });
        let (modes, interface) = (
            std::mem::take(&mut self.entry.modes),
            std::mem::take(&mut self.entry.interface),
        );

        self.module.entries.push(ir::Entry {
            name: entry.name.to_owned(),
            stage: entry.stage,
            function,
            modes,
            interface,
        });
        Ok(())
    }

    fn run_initialisers(&mut self) {
        // Inlined with no place of their own, the initialisers keep theirs.
        let outer = std::mem::take(&mut self.span);
        for function in self.entry.initialisers.clone().into_values() {
            self.emit_effect(Op::Call(function), &[]);
        }
        self.span = outer;
    }

    /// A static whose initialiser calls a function runs it even if nothing uses the variable.
    fn schedule_initialisers_with_effects(&mut self) -> Result<()> {
        let is_library = self.options.stage.is_none();
        if is_library {
            return Ok(());
        }
        for (index, global) in self.globals.iter().enumerate() {
            if let GlobalKind::Static(Some(hir::Expr {
                kind: ExprKind::Call { function, .. },
                ..
            })) = global.kind
                && self.functions[function.0].body.is_some()
                && !self.functions[function.0].is_intrinsic
            {
                self.global(GlobalId(index))?;
            }
        }
        Ok(())
    }

    fn stage_modes(&mut self, attributes: &Attributes) -> Result<()> {
        let (stage, options) = (self.entry.stage, self.options);
        match stage {
            Stage::Pixel => self.entry.set(ExecutionMode::OriginUpperLeft, &[]),
            Stage::Compute | Stage::Amplification | Stage::Mesh => {
                let threads = self.needed(attributes.threads, "numthreads")?;
                self.entry.set(ExecutionMode::LocalSize, &threads);
            }
            _ => {}
        }
        match stage {
            Stage::Hull | Stage::Domain => self.tessellation_modes(attributes)?,
            Stage::Geometry => self.geometry_modes(attributes)?,
            Stage::Mesh => self.mesh_modes(attributes)?,
            _ => {}
        }
        let float_controls = [
            (
                options.ieee_strict,
                ExecutionMode::SignedZeroInfNanPreserve,
                Capability::SignedZeroInfNanPreserve,
            ),
            (
                options.denormals == Some(Denormals::Preserve),
                ExecutionMode::DenormPreserve,
                Capability::DenormPreserve,
            ),
            (
                options.denormals == Some(Denormals::FlushToZero),
                ExecutionMode::DenormFlushToZero,
                Capability::DenormFlushToZero,
            ),
        ];
        for (_, mode, capability) in float_controls.into_iter().filter(|control| control.0) {
            self.entry.set(mode, &[32]);
            self.module.capabilities.insert(capability as u32);
        }
        if options.maximal_reconvergence {
            self.entry.set(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        Ok(())
    }

    fn refuse_conflicting_modes(&mut self) -> Result<()> {
        use ExecutionMode::*;
        let groups = [
            [DepthGreater, DepthLess, DepthUnchanged],
            [
                StencilRefUnchangedFrontAMD,
                StencilRefGreaterFrontAMD,
                StencilRefLessFrontAMD,
            ],
            [
                StencilRefUnchangedBackAMD,
                StencilRefGreaterBackAMD,
                StencilRefLessBackAMD,
            ],
        ];
        for group in groups {
            if let [first, second, ..] = group
                .into_iter()
                .filter(|mode| ir::find(&self.entry.modes, *mode as u32).is_some())
                .collect::<Vec<_>>()[..]
            {
                return Err(self.error(
                    self.entry.span,
                    format!("an entry point cannot promise both {first:?} and {second:?}"),
                ));
            }
        }
        Ok(())
    }

    fn needed<T>(&mut self, value: Option<T>, attribute: &str) -> Result<T> {
        value.ok_or_else(|| {
            self.error(
                self.entry.span,
                format!(
                    "a {} shader needs the `{attribute}` attribute",
                    self.entry.stage.name()
                ),
            )
        })
    }

    /// Declares a function's parameters and result. `patches` are the arrays that a patch constant
    /// function receives.
    fn wire(
        &mut self,
        id: hir::FunctionId,
        output: Port,
        patches: &[Option<tessellation::Patch>],
    ) -> Result<Wiring> {
        let function = &self.functions[id.0];
        let returns = function.result.ty != TypeId::VOID;
        if returns
            && (self.entry.stage.is_ray_tracing()
                || matches!(self.entry.stage, Stage::Geometry | Stage::Mesh))
        {
            return Err(self.error(
                function.name.span,
                format!("a {} shader returns nothing", self.entry.stage.name()),
            ));
        }
        // As in DXC, the return value takes its locations before the `out` parameters do.
        let result = returns
            .then(|| self.declare_parameter(&function.result, function.result.ty, output))
            .transpose();
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|parameter| self.wire_parameter(parameter, output, patches))
            .collect();
        Ok(Wiring {
            function: id,
            parameters: parameters.into_iter().collect::<Result<_>>()?,
            result: result?.map(Rc::new),
        })
    }

    fn wire_parameter(
        &mut self,
        parameter: &Parameter<'a>,
        output: Port,
        patches: &[Option<tessellation::Patch>],
    ) -> Result<Wire> {
        let mut input = Port::new(Direction::In);
        let special = match self.entry.stage {
            Stage::Hull | Stage::Domain => self.patch_parameter(parameter, patches, &mut input)?,
            Stage::Geometry => self.geometry_parameter(parameter)?,
            Stage::Mesh => self.mesh_parameter(parameter)?,
            stage if stage.is_ray_tracing() => Some(self.ray_parameter(parameter)?),
            _ => None,
        };
        if let Some(wire) = special {
            return Ok(wire);
        }
        let mut declare = |applies: bool, port| {
            applies
                .then(|| self.declare_parameter(parameter, parameter.ty, port))
                .transpose()
        };
        Ok(Wire::Plain(
            declare(parameter.mode != Mode::Out, input)?,
            declare(parameter.mode != Mode::In, output)?,
        ))
    }

    /// An input that is an array of `count` vertices.
    fn vertex_inputs(&mut self, parameter: &Parameter<'a>, count: u32) -> Result<Wire> {
        let element = self.element_type(parameter.ty);
        let node = self.declare_parameter(
            parameter,
            element,
            Port {
                count: Some(count),
                ..Port::new(Direction::In)
            },
        )?;
        Ok(Wire::Vertices(Rc::new(node), count))
    }

    fn finish_interface(&mut self) -> Result<()> {
        self.declare_distances()?;
        self.assign_locations(Direction::In)
            .and(self.assign_locations(Direction::Out))
    }

    /// `vertex` is the element of the outputs to write, where they are arrays.
    fn call_wired(&mut self, wiring: &Wiring, vertex: Option<Value>) -> Result<()> {
        let function = &self.functions[wiring.function.0];
        let mut places = Vec::new();
        for (wire, parameter) in wiring.parameters.iter().zip(function.parameters) {
            let ty = parameter.ty;
            places.push(match wire {
                Wire::Given(place) => place.clone(),
                Wire::Plain(Some(input), None) => self.interface_place(input, ty, None)?,
                Wire::Plain(Some(input), Some(_)) => self
                    .interface_place(input, ty, None)
                    .and_then(|input| self.spill(&input))?,
                Wire::Plain(None, _) => self.temporary(parameter.name.text, ty),
                Wire::Vertices(node, count) => {
                    let element = self.element_type(ty);
                    let vertices = (0..*count).map(|index| {
                        let index = self.module.uint(index);
                        self.interface_place(node, element, Some(index))
                    });
                    Place {
                        ty,
                        kind: PlaceKind::Parts(vertices.collect::<Result<_>>()?),
                    }
                }
            });
        }
        let result = Place::value(
            self.invoke(wiring.function, None, places.clone())?,
            function.result.ty,
        );
        let outputs = wiring.parameters.iter().map(|wire| {
            if let Wire::Plain(_, output) = wire {
                output.as_ref()
            } else {
                None
            }
        });
        for (node, source) in outputs
            .zip(&places)
            .chain([(wiring.result.as_deref(), &result)])
        {
            if let Some(node) = node {
                let output = self.interface_place(node, source.ty, vertex)?;
                self.copy(&output, source)?;
            }
        }
        Ok(())
    }

    /// The mode that an attribute's string names.
    fn mode_named<T: Copy>(
        &mut self,
        name: crate::parse::ast::Name,
        choices: &[(&str, T)],
    ) -> Result<T> {
        choices
            .iter()
            .find(|choice| choice.0.eq_ignore_ascii_case(name.text))
            .map(|choice| choice.1)
            .ok_or_else(|| {
                let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                self.error(name.span, format!("expected one of {}", names.join(", ")))
            })
    }
}
