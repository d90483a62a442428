//! Reads the attributes of declarations and statements.

use super::Checker;
use super::hir::{Attributes, Operands};
use crate::builtins::{Builtin, Direction, Stage};
use crate::diagnostic::Result;
use crate::parse::ast::{Attribute, Expr, ExprKind, Name};
use crate::vocabulary::Hint;
use rspirv::spirv::{ExecutionMode, ImageFormat, StorageClass};

/// Attributes that mean something only to Direct3D or to DXC's optimiser.
const IGNORED: &[&str] = &[
    "rootsignature",
    "maxtessfactor",
    "waveopsincludehelperlanes",
    "raypayload",
    "allow_uav_condition",
    "fastopt",
    "forcecase",
    "call",
    "maybe_unused",
    "nodiscard",
];

fn plain_mode(name: &str) -> Option<ExecutionMode> {
    Some(match name {
        "earlydepthstencil" => ExecutionMode::EarlyFragmentTests,
        "vk::post_depth_coverage" => ExecutionMode::PostDepthCoverage,
        "vk::early_and_late_tests" => ExecutionMode::EarlyAndLateFragmentTestsAMD,
        "vk::depth_unchanged" => ExecutionMode::DepthUnchanged,
        "vk::stencil_ref_unchanged_front" => ExecutionMode::StencilRefUnchangedFrontAMD,
        "vk::stencil_ref_greater_equal_front" => ExecutionMode::StencilRefGreaterFrontAMD,
        "vk::stencil_ref_less_equal_front" => ExecutionMode::StencilRefLessFrontAMD,
        "vk::stencil_ref_unchanged_back" => ExecutionMode::StencilRefUnchangedBackAMD,
        "vk::stencil_ref_greater_equal_back" => ExecutionMode::StencilRefGreaterBackAMD,
        "vk::stencil_ref_less_equal_back" => ExecutionMode::StencilRefLessBackAMD,
        _ => return None,
    })
}

fn image_format(name: &str) -> Option<ImageFormat> {
    let name = match name {
        "r11g11b10f" => "r11fg11fb10f",
        other => other,
    };
    (0..)
        .map_while(ImageFormat::from_u32)
        .find(|format| format!("{format:?}").eq_ignore_ascii_case(name))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn attributes(
        &mut self,
        written: &'a [Attribute<'a>],
    ) -> Result<&'a Attributes<'a>> {
        if written.is_empty() {
            return Ok(self.no_attributes);
        }
        let mut all = Attributes::default();
        for attribute in written {
            self.attribute(attribute, &mut all)?;
        }
        Ok(self.arena.alloc(all))
    }

    fn attribute(&mut self, attribute: &Attribute<'a>, all: &mut Attributes<'a>) -> Result<()> {
        match (attribute.name, attribute.arguments) {
            ("vk::location", [value]) => all.location = Some(self.word(value)?),
            ("vk::index", [value]) => {
                all.index = Some(self.constant_in(value, 0, 1, "a blend index")?)
            }
            ("vk::component", [value]) => {
                all.component = Some(self.constant_in(value, 0, 3, "a component")?)
            }
            ("vk::offset", [value]) => all.offset = Some(self.word(value)?),
            ("vk::binding", [binding]) => all.binding = Some((self.word(binding)?, None)),
            ("vk::binding", [binding, set]) => {
                all.binding = Some((self.word(binding)?, Some(self.word(set)?)))
            }
            ("vk::counter_binding", [value]) => all.counter_binding = Some(self.word(value)?),
            ("vk::input_attachment_index", [value]) => {
                all.input_attachment = Some(self.word(value)?)
            }
            ("vk::constant_id", [value]) => all.constant_id = Some(self.word(value)?),
            ("vk::combinedimagesampler", []) => all.combined_image_sampler = true,
            ("vk::push_constant", []) => all.storage_class = Some(StorageClass::PushConstant),
            ("vk::shader_record_ext", []) => {
                all.storage_class = Some(StorageClass::ShaderRecordBufferKHR)
            }
            ("vk::image_format", [name]) => {
                all.image_format = Some(self.named(name, "an image format", image_format)?)
            }
            ("vk::builtin", [name]) => {
                let by_name = |name: &str| {
                    Builtin::by_name(if name == "ViewportMask" {
                        "ViewportMaskNV"
                    } else {
                        name
                    })
                };
                all.builtin = Some(self.named(name, "a builtin", by_name)?);
            }
            ("vk::ext_builtin_input" | "vk::ext_builtin_output", _) => {
                self.ext_builtin(attribute, all)?
            }
            ("vk::ext_storage_class", [value]) => {
                let class = StorageClass::from_u32(self.word(value)?);
                all.storage_class =
                    Some(class.ok_or_else(|| self.error(value.span, "unknown storage class"))?);
            }
            ("vk::ext_capability", [value]) => {
                all.capabilities = self.appended(all.capabilities, |this| this.word(value))?
            }
            ("vk::ext_extension", [name]) => {
                all.extensions = self.appended(all.extensions, |this| Ok(this.text(name)?.text))?;
            }
            (
                "vk::ext_decorate" | "vk::ext_decorate_id" | "vk::ext_decorate_string",
                [number, operands @ ..],
            ) => {
                let decoration = |this: &mut Self| {
                    Ok((this.word(number)?, this.operands(attribute.name, operands)?))
                };
                all.decorations = self.appended(all.decorations, decoration)?;
            }
            ("vk::ext_type_def", [number, opcode]) => {
                all.type_definition = Some((self.word(number)?, self.word(opcode)?))
            }
            ("vk::ext_instruction", [opcode]) => all.instruction = Some((self.word(opcode)?, "")),
            ("vk::ext_instruction", [opcode, set]) => {
                all.instruction = Some((self.word(opcode)?, self.text(set)?.text))
            }
            // No access through a pointer is ever reordered or merged.
            ("vk::aliased_pointer", []) => {}
            ("vk::ext_literal", []) => all.literal = true,
            ("vk::ext_reference", []) => all.reference = true,
            ("vk::spvexecutionmode", [mode]) => {
                all.modes = self.appended(all.modes, |this| this.execution_mode(mode))?
            }
            ("wavesize", _) => self.diagnostics.warning(
                attribute.span,
                "`WaveSize` is ignored: in Vulkan the pipeline asks for a size",
            ),
            ("noinline", []) => all.no_inline = true,
            ("shader", [stage]) => {
                let by_name = |name: &str| {
                    Stage::from_name(if name == "raygeneration" {
                        "raygen"
                    } else {
                        name
                    })
                };
                if self.text(stage)?.text == "node" {
                    return Err(self.error(
                        stage.span,
                        "`node` shaders are not implemented: hlslc does not support work graphs",
                    ));
                }
                all.stage = Some(self.named(stage, "a stage", by_name)?);
            }
            ("numthreads", [x, y, z]) => {
                let mut size = |axis| self.constant_in(axis, 1, 1 << 16, "a group's size");
                all.threads = Some([size(x)?, size(y)?, size(z)?]);
            }
            ("domain", [name]) => all.domain = Some(self.text(name)?),
            ("partitioning", [name]) => all.partitioning = Some(self.text(name)?),
            ("outputtopology", [name]) => all.output_topology = Some(self.text(name)?),
            ("patchconstantfunc", [name]) => all.patch_function = Some(self.text(name)?),
            ("outputcontrolpoints", [count]) => {
                all.control_points = Some(self.constant_in(count, 1, 32, "a patch's size")?)
            }
            ("maxvertexcount", [count]) => {
                all.max_vertices = Some(self.constant_in(count, 1, 1024, "a vertex count")?)
            }
            ("instance", [count]) => {
                all.instances = Some(self.constant_in(count, 1, 127, "an instance count")?)
            }
            (name, _) => match plain_mode(name) {
                Some(mode) => all.modes = self.appended(all.modes, |_| Ok(mode as u32))?,
                None => self.unrecognised(attribute)?,
            },
        }
        Ok(())
    }

    fn ext_builtin(&mut self, attribute: &Attribute<'a>, all: &mut Attributes<'a>) -> Result<()> {
        let [number] = attribute.arguments else {
            return Err(self.error(
                attribute.span,
                format!(
                    "`{}` takes one argument, the builtin's number",
                    attribute.name
                ),
            ));
        };
        if let Some((_, _, earlier)) = all.ext_builtin {
            let message = "a declaration is one builtin, either an input or an output";
            return Err(self.diagnostics.error_beside(
                attribute.span,
                message,
                earlier,
                "already a builtin",
            ));
        }
        let direction = if attribute.name == "vk::ext_builtin_input" {
            Direction::In
        } else {
            Direction::Out
        };
        all.ext_builtin = Some((self.word(number)?, direction, attribute.span));
        Ok(())
    }

    /// DXC ignores what it does not know with a warning. In `vk::`, and for attributes that define
    /// an entry point, that would compile to something other than what was meant.
    fn unrecognised(&mut self, attribute: &Attribute) -> Result<()> {
        let name = attribute.name;
        if name.starts_with("vk::")
            || [
                "numthreads",
                "shader",
                "domain",
                "instance",
                "maxvertexcount",
            ]
            .contains(&name)
        {
            return Err(self.error(
                attribute.span,
                format!("`{name}` is not implemented, or not with these arguments"),
            ));
        }
        if !IGNORED.contains(&name) {
            self.diagnostics.warning(
                attribute.span,
                format!("the unknown attribute `{name}` is ignored"),
            );
        }
        Ok(())
    }

    pub(super) fn hint(&mut self, attributes: &[Attribute<'a>]) -> Result<Hint> {
        let mut hint = Hint::None;
        for attribute in attributes {
            match attribute.name {
                "unroll" | "flatten" => hint = Hint::Straighten,
                "loop" | "branch" => hint = Hint::Keep,
                _ => self.unrecognised(attribute)?,
            }
        }
        Ok(hint)
    }

    fn appended<T: Copy>(
        &mut self,
        list: &[T],
        item: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        let item = item(self)?;
        Ok(self.keep_all(&[list, &[item]].concat()))
    }

    fn word(&mut self, value: &Expr<'a>) -> Result<u32> {
        self.constant_in(value, 0, u32::MAX, "this")
    }

    fn text(&mut self, value: &Expr<'a>) -> Result<Name<'a>> {
        match value.kind {
            ExprKind::String(text) => Ok(Name {
                text,
                span: value.span,
            }),
            _ => Err(self.error(value.span, "expected a string")),
        }
    }

    fn named<T>(
        &mut self,
        value: &Expr<'a>,
        what: &str,
        by_name: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let name = self.text(value)?.text;
        by_name(name).ok_or_else(|| self.error(value.span, format!("`{name}` is not {what}")))
    }

    pub(super) fn execution_mode(&mut self, value: &Expr<'a>) -> Result<u32> {
        let number = self.word(value)?;
        ExecutionMode::from_u32(number)
            .map(|_| number)
            .ok_or_else(|| self.error(value.span, "unknown execution mode"))
    }

    /// The operands of `vk::ext_decorate` or `vk::ext_execution_mode`, whose suffix says how they
    /// are encoded.
    pub(super) fn operands(&mut self, name: &str, written: &[Expr<'a>]) -> Result<Operands<'a>> {
        if name.ends_with("_string") {
            let strings: Result<Vec<_>> = written
                .iter()
                .map(|operand| Ok(self.text(operand)?.text))
                .collect();
            return Ok(Operands::Strings(self.keep_all(&strings?)));
        }
        let mut words = Vec::new();
        for operand in written {
            let operand = self.expr(operand)?;
            let operand = self.concrete(operand)?;
            match self.constant_of(operand) {
                Some([bits]) => words.push(*bits as u32),
                _ => return Err(self.error(operand.span, "expected a constant scalar")),
            }
        }
        let words = self.keep_all(&words);
        Ok(if name.ends_with("_id") {
            Operands::Constants(words)
        } else {
            Operands::Literals(words)
        })
    }
}
