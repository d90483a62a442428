//! Entry points: their interfaces and execution modes, and what their stages and builtins require.

use super::Writer;
use super::sections::Section;
use crate::builtins::{Builtin, Stage};
use crate::ir::{self, Annotation, Entry, Operands, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass};
use std::collections::BTreeSet;

pub fn workgroup_size(entry: &Entry) -> Option<[u32; 3]> {
    ir::find(&entry.modes, ExecutionMode::LocalSize as u32)?
        .try_into()
        .ok()
}

impl<'w> Writer<'w> {
    pub(super) fn entry_point(&mut self, entry: &'w Entry) {
        let module = self.module;
        let span = module.functions[entry.function].span;
        (self.span, self.workgroup_size) = (span, workgroup_size(entry));
        self.require(match entry.stage {
            Stage::Vertex | Stage::Pixel | Stage::Compute => Capability::Shader,
            Stage::Hull | Stage::Domain => Capability::Tessellation,
            Stage::Geometry => Capability::Geometry,
            Stage::Amplification | Stage::Mesh => Capability::MeshShadingEXT,
            _ => Capability::RayTracingKHR,
        });
        let (mut used, mut takes_derivatives) =
            (BTreeSet::from_iter(entry.interface.iter().copied()), false);
        if self.options.preserve_bindings {
            used.extend(
                module
                    .globals
                    .keys()
                    .filter(|id| module.globals[*id].has(Decoration::Binding)),
            );
        }
        for id in module.reached_from([entry.function]) {
            self.function(id);
            module.functions[id].each_inst(|inst| {
                // A handle alone is only an index, so it does not use its global.
                if inst.op == ir::Op::Handle {
                    return;
                }
                for argument in &inst.arguments {
                    if let Value::Global(global) = argument {
                        used.insert(*global);
                    }
                }
                if let ir::Op::Intrinsic(intrinsic) = inst.op {
                    takes_derivatives |= intrinsic.row().traits.derivative;
                }
            });
        }
        self.span = span;
        let mut modes = entry.modes.clone();
        if takes_derivatives && let Some(size) = self.workgroup_size {
            modes.extend(self.derivative_group(size));
        }
        self.describe_entry_point(&module.functions[entry.function]);
        let function = self.functions[entry.function];
        let mut declaration = vec![
            Operand::ExecutionModel(entry.stage.execution_model()),
            Operand::IdRef(function),
            entry.name.as_str().into(),
        ];
        for global in used {
            let id = self.global(global);
            if module.spirv_minor >= 4
                || matches!(
                    module.global_type(global).0,
                    StorageClass::Input | StorageClass::Output
                )
            {
                declaration.push(Operand::IdRef(id));
            }
            if let Some(builtin) = module.globals[global]
                .literal(Decoration::BuiltIn)
                .and_then(Builtin::by_number)
            {
                self.require_builtin(builtin, entry.stage);
                modes.extend(
                    builtin
                        .mode
                        .map(|mode| Annotation::new(mode as u32, &[]))
                        .filter(|mode| !modes.contains(mode)),
                );
            }
        }
        self.out.add_operands(
            Section::EntryPoints,
            Op::EntryPoint,
            None,
            None,
            declaration,
        );
        for mode in &modes {
            self.require_for_mode(mode.number);
            let op = if matches!(mode.operands, Operands::Constants(_)) {
                Op::ExecutionModeId
            } else {
                Op::ExecutionMode
            };
            self.annotation(Section::Modes, op, &[function], mode);
        }
    }

    fn require_builtin(&mut self, builtin: &Builtin, stage: Stage) {
        let requirements = builtin.requirements(stage, self.module.spirv_minor);
        requirements
            .capabilities
            .into_iter()
            .for_each(|capability| self.require(capability));
        requirements
            .extensions
            .into_iter()
            .for_each(|extension| self.require_extension(extension));
    }

    /// Shader model 6.6 groups threads by fours in one dimension, and by squares in more.
    fn derivative_group(&mut self, size: [u32; 3]) -> Option<Annotation> {
        let mode = match size {
            [x, 1, 1] if x % 4 == 0 => ExecutionMode::DerivativeGroupLinearKHR,
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => ExecutionMode::DerivativeGroupQuadsKHR,
            _ => {
                self.diagnostics.error(
                    self.span,
                    "derivatives need `numthreads` of (4n, 1, 1), or with even x and y",
                );
                return None;
            }
        };
        Some(Annotation::new(mode as u32, &[]))
    }
}
