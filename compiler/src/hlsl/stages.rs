//! Entry points: their attributes and signatures in each stage.

use super::Writer;
use super::interface::{Holder, has_mode};
use crate::builtins::Stage;
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Entry, Function, Op, Stmt, Value};
use rspirv::spirv::{ExecutionMode, StorageClass};

/// The execution modes that are written as `[outputtopology]` in any stage.
const TOPOLOGIES: [ExecutionMode; 5] = [
    ExecutionMode::VertexOrderCw,
    ExecutionMode::VertexOrderCcw,
    ExecutionMode::PointMode,
    ExecutionMode::OutputLinesEXT,
    ExecutionMode::OutputTrianglesEXT,
];

/// The execution modes that become attributes of their own, or that HLSL implies. `{}` is the
/// operands.
fn attribute(mode: ExecutionMode, stage: Stage) -> Option<&'static str> {
    use ExecutionMode::*;
    Some(match (mode, stage) {
        (LocalSize, _) => "[numthreads({})]\n",
        (EarlyFragmentTests, _) => "[earlydepthstencil]\n",
        (PostDepthCoverage, _) => "[[vk::post_depth_coverage]]\n",
        (Triangles, Stage::Hull | Stage::Domain) => "[domain(\"tri\")]\n",
        (Quads, _) => "[domain(\"quad\")]\n",
        (Isolines, _) => "[domain(\"isoline\")]\n",
        (SpacingEqual, _) => "[partitioning(\"integer\")]\n",
        (SpacingFractionalEven, _) => "[partitioning(\"fractional_even\")]\n",
        (SpacingFractionalOdd, _) => "[partitioning(\"fractional_odd\")]\n",
        (VertexOrderCw, _) => "[outputtopology(\"triangle_cw\")]\n",
        (VertexOrderCcw, _) => "[outputtopology(\"triangle_ccw\")]\n",
        (PointMode, _) | (OutputPoints, Stage::Mesh) => "[outputtopology(\"point\")]\n",
        (OutputLinesEXT, _) => "[outputtopology(\"line\")]\n",
        (OutputTrianglesEXT, _) => "[outputtopology(\"triangle\")]\n",
        (OutputVertices, Stage::Hull) => "[outputcontrolpoints({})]\n",
        (OutputVertices, Stage::Geometry) => "[maxvertexcount({})]\n",
        (Invocations, _) => "[instance({})]\n",
        (
            OriginUpperLeft | DepthReplacing | DepthGreater | DepthLess | StencilRefReplacingEXT,
            _,
        ) => "",
        (
            OutputVertices | OutputPrimitivesEXT | OutputPoints | OutputLineStrip
            | OutputTriangleStrip,
            _,
        ) => "",
        (
            InputPoints | InputLines | InputLinesAdjacency | Triangles | InputTrianglesAdjacency,
            _,
        ) => "",
        // Flags set these, and the output is compiled with flags of its own.
        (
            SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero | MaximallyReconvergesKHR,
            _,
        ) => "",
        _ => return None,
    })
}

fn globals_of(function: &Function, block: &ir::Block) -> Vec<ir::GlobalId> {
    let mut globals = Vec::new();
    function.each_inst_in(block, |inst| {
        globals.extend(inst.arguments.iter().filter_map(|value| {
            if let Value::Global(global) = value {
                Some(*global)
            } else {
                None
            }
        }));
    });
    globals
}

impl Writer<'_> {
    pub(super) fn entry_point(&mut self, entry: &Entry, name: &str) -> Result<String> {
        let module = self.module;
        let (function, order) = (
            &module.functions[entry.function],
            module.reached_from([entry.function]),
        );
        self.span = function.span;
        let mut used = entry.interface.clone();
        used.extend(
            order
                .iter()
                .map(|id| &module.functions[*id])
                .flat_map(|function| globals_of(function, &function.body)),
        );
        let mut seen = rustc_hash::FxHashSet::default();
        used.retain(|global| seen.insert(*global));
        self.declare_interface(entry, name, &used)?;
        let mut attributes = self.attributes(entry)?;
        let (parameters, returns) = self.signature(entry);
        self.functions.clear();
        let mut text = String::new();
        for id in order.iter().filter(|id| **id != entry.function) {
            let helper = &module.functions[*id];
            let mut needs_structs = globals_of(helper, &helper.body)
                .iter()
                .any(|global| self.interface.homes.contains_key(global));
            helper.each_inst(|inst| {
                needs_structs |= matches!(inst.op, Op::Call(callee) if self.functions[&callee].1)
            });
            let name = self.names.claim(&helper.name);
            text += &self.helper(helper, &name, needs_structs)?;
            self.functions.insert(*id, (name, needs_structs));
        }
        if entry.stage != Stage::Hull {
            return Ok(text
                + &self.entry_function(
                    function,
                    &function.body,
                    &format!("{attributes}{{}} {name}({parameters})"),
                    returns,
                )?);
        }
        let (points, constants) = self.hull_phases(function)?;
        let patch_function = self.names.claim(&format!("{name}_constants"));
        let outputs = self.patch_parameter(Holder::Points, "const OutputPatch");
        text += &self.entry_function(
            function,
            &constants,
            &format!("{{}} {patch_function}({})", self.patch_parameters(&outputs)),
            Some(Holder::Output),
        )?;
        attributes += &format!("[patchconstantfunc(\"{patch_function}\")]\n");
        self.interface.own_point = Some(self.names.claim("own_point"));
        Ok(text
            + &self.entry_function(
                function,
                &points,
                &format!("{attributes}{{}} {name}({parameters})"),
                Some(Holder::Points),
            )?)
    }

    fn attributes(&mut self, entry: &Entry) -> Result<String> {
        let stage = if entry.stage == Stage::RayGeneration {
            "raygeneration"
        } else {
            entry.stage.name()
        };
        let mut text = if self.is_library {
            format!("[shader(\"{stage}\")]\n")
        } else {
            String::new()
        };
        for mode in &entry.modes {
            let known = ExecutionMode::from_u32(mode.number);
            let Some(template) = known.and_then(|mode| attribute(mode, entry.stage)) else {
                return Err(self.not_portable(&format!(
                    "the execution mode {}",
                    known.map_or(mode.number.to_string(), |mode| format!("{mode:?}"))
                )));
            };
            let operands: Vec<_> = ir::find(&entry.modes, mode.number)
                .unwrap_or_default()
                .iter()
                .map(u32::to_string)
                .collect();
            text += &template.replace("{}", &operands.join(", "));
        }
        let has_topology = TOPOLOGIES.iter().any(|mode| has_mode(entry, *mode));
        if entry.stage == Stage::Hull && !has_topology {
            text += "[outputtopology(\"line\")]\n";
        }
        Ok(text)
    }

    /// A parameter that is an array of `holder`'s struct, as in `triangle Vertex corners[3]`.
    fn array_parameter(&self, holder: Holder, qualifier: &str) -> String {
        let holder = &self.interface.structs[holder as usize];
        let length = holder.length.max(1);
        format!(
            "{qualifier} {} {}[{length}]",
            holder.type_name, holder.variable
        )
    }

    /// A parameter that is a patch of `holder`'s struct, as in `InputPatch<Vertex, 3> corners`.
    fn patch_parameter(&self, holder: Holder, template: &str) -> String {
        let holder = &self.interface.structs[holder as usize];
        let length = holder.length.max(1);
        format!(
            "{template}<{}, {length}> {}",
            holder.type_name, holder.variable
        )
    }

    pub(super) fn plain_parameter(&self, holder: Holder) -> Option<String> {
        let holder = &self.interface.structs[holder as usize];
        (!holder.members.is_empty()).then(|| format!("{} {}", holder.type_name, holder.variable))
    }

    fn patch_parameters(&self, outputs: &str) -> String {
        let outputs = self
            .plain_parameter(Holder::Points)
            .map(|_| outputs.to_owned());
        let parameters = [
            self.plain_parameter(Holder::Vertices)
                .map(|_| self.patch_parameter(Holder::Vertices, "InputPatch")),
            outputs,
        ];
        let inputs = self
            .interface
            .loose_inputs(Some(Holder::Output))
            .map(|input| input.declaration.clone());
        parameters
            .into_iter()
            .flatten()
            .chain(inputs)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Declares the structs. Returns the parameters, and the struct that the entry point returns.
    fn signature(&mut self, entry: &Entry) -> (String, Option<Holder>) {
        use ExecutionMode::*;
        let count = |mode: ExecutionMode| {
            ir::find(&entry.modes, mode as u32)
                .and_then(<[u32]>::first)
                .copied()
                .unwrap_or(1)
        };
        let first_of = |choices: &[(ExecutionMode, &'static str, u32)]| {
            *choices
                .iter()
                .find(|choice| has_mode(entry, choice.0))
                .unwrap_or(&choices[0])
        };
        (
            self.interface.structs[Holder::Points as usize].length,
            self.interface.structs[Holder::Primitives as usize].length,
        ) = (count(OutputVertices), count(OutputPrimitivesEXT));
        let mut parameters = Vec::new();
        let mut always_declared: &[Holder] = &[];
        match entry.stage {
            Stage::Geometry => {
                let primitives = [
                    (InputPoints, "point", 1),
                    (InputLines, "line", 2),
                    (Triangles, "triangle", 3),
                    (InputLinesAdjacency, "lineadj", 4),
                    (InputTrianglesAdjacency, "triangleadj", 6),
                ];
                let (_, primitive, length) = first_of(&primitives);
                let (_, stream, _) = first_of(&[
                    (OutputPoints, "Point", 1),
                    (OutputLineStrip, "Line", 2),
                    (OutputTriangleStrip, "Triangle", 3),
                ]);
                (
                    self.interface.structs[Holder::Vertices as usize].length,
                    self.interface.stream,
                ) = (length, self.names.claim("stream"));
                parameters.push(self.array_parameter(Holder::Vertices, primitive));
                parameters.push(format!(
                    "inout {stream}Stream<{}> {}",
                    self.interface.structs[Holder::Output as usize].type_name,
                    self.interface.stream
                ));
                always_declared = &[Holder::Vertices, Holder::Output];
            }
            Stage::Hull | Stage::Domain => {
                let kind = if entry.stage == Stage::Hull {
                    "InputPatch"
                } else {
                    "const OutputPatch"
                };
                parameters.extend(
                    self.plain_parameter(Holder::Vertices)
                        .map(|_| self.patch_parameter(Holder::Vertices, kind)),
                );
            }
            Stage::Mesh => {
                parameters.push(self.array_parameter(Holder::Points, "out vertices"));
                parameters.extend(
                    self.plain_parameter(Holder::Primitives)
                        .map(|_| self.array_parameter(Holder::Primitives, "out primitives")),
                );
                always_declared = &[Holder::Points];
            }
            _ => {}
        }
        for (index, holder) in self.interface.structs.iter().enumerate() {
            if !holder.members.is_empty()
                || always_declared.iter().any(|kept| *kept as usize == index)
            {
                self.declarations +=
                    &format!("struct {} {{\n{}}};\n", holder.type_name, holder.members);
            }
        }
        match &self.interface.loose_inputs[..] {
            [] => parameters.extend(self.plain_parameter(Holder::Input)),
            inputs => parameters.extend(inputs.iter().map(|input| input.declaration.clone())),
        }
        parameters.append(&mut self.interface.parameters);
        (
            parameters.join(", "),
            (entry.stage != Stage::Geometry).then_some(Holder::Output),
        )
    }

    /// Undoes the wrapper: what comes before its barrier is the main function, and the `if` after
    /// it the patch constant function.
    fn hull_phases(&mut self, function: &Function) -> Result<(ir::Block, ir::Block)> {
        let is_barrier = |stmt: &Stmt| match *stmt {
            Stmt::Inst(id) => function.insts[id].op == Op::Intrinsic(Intrinsic::PatchBarrier),
            _ => false,
        };
        let phases = match function
            .body
            .iter()
            .position(is_barrier)
            .map(|at| (&function.body[..at], &function.body[at + 1..]))
        {
            Some((points, [Stmt::Inst(_), Stmt::If { yes, .. }])) => {
                Some((points.into(), yes.clone()))
            }
            Some((points, [] | [Stmt::Inst(_)])) => Some((points.into(), ir::Block::new())),
            _ => None,
        };
        let shares_a_static = |(points, constants): &(ir::Block, ir::Block)| {
            let mut written = Vec::new();
            function.each_inst_in(points, |inst| {
                written.extend((inst.op == Op::Store).then(|| function.root(inst.arguments[0])))
            });
            let is_static =
                |global: &ir::GlobalId| self.module.global_type(*global).0 == StorageClass::Private;
            globals_of(function, constants)
                .iter()
                .any(|global| is_static(global) && written.contains(&Value::Global(*global)))
        };
        phases
            .filter(|phases| !shares_a_static(phases))
            .ok_or_else(|| {
                self.not_portable("a hull shader whose two functions are not independent")
            })
    }
}
