//! A plan as AmberScript, by google/amber's `docs/amber_script.md`. An error names what Amber
//! cannot express.

mod pipeline;

use crate::judge::outputs::{Outputs, differences};
use crate::model::plan::*;
use crate::spirv::requirements::Requirements;
use hlslc::builtins::Stage;
use std::collections::BTreeSet;

/// The most words of one resource that a script expects.
const MAX_EXPECTED_WORDS: usize = 256;

/// The features of shaders that `DEVICE_FEATURE` knows, under the prefix that it wants.
const FEATURES: [(&str, &str); 5] = [
    (
        "",
        "geometryShader tessellationShader sampleRateShading shaderFloat64 shaderInt64 \
         shaderInt16 shaderClipDistance shaderCullDistance shaderImageGatherExtended \
         shaderStorageImageExtendedFormats shaderResourceMinLod multiViewport \
         shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat \
         shaderTessellationAndGeometryPointSize shaderUniformBufferArrayDynamicIndexing \
         shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing \
         shaderStorageImageArrayDynamicIndexing",
    ),
    (
        "VariablePointerFeatures.",
        "variablePointers variablePointersStorageBuffer",
    ),
    ("Float16Int8Features.", "shaderFloat16 shaderInt8"),
    (
        "Storage8BitFeatures.",
        "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8",
    ),
    (
        "Storage16BitFeatures.",
        "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 \
         storageInputOutput16",
    ),
];

/// What Amber cannot express, such as "multiview".
type Lack = String;

pub(super) struct Script {
    pub text: String,
    /// False if the script only runs the work, since no passing run wrote anything.
    pub expects_values: bool,
}

/// `right` is what a passing run read back, and `wrong` what a failing one did.
pub(super) fn script(
    plan: &Plan,
    right: Option<&Outputs>,
    wrong: Option<&Outputs>,
) -> Result<Script, Lack> {
    if !plan
        .commands
        .iter()
        .cloned()
        .eq((0..plan.passes.len()).map(Command::Run))
    {
        return Err("commands between its passes".into());
    }
    if plan.has_addresses() {
        return Err("a buffer's device address".into());
    }
    let mut writer = Writer {
        plan,
        needs: BTreeSet::new(),
        declared: BTreeSet::new(),
        declarations: String::new(),
    };
    let passes: Vec<_> = plan
        .passes
        .iter()
        .enumerate()
        .map(|(index, pass)| writer.pass(index, pass))
        .collect::<Result<_, _>>()?;
    writer.need_if(plan.robust_access, "robustBufferAccess");
    let expectations = right
        .map(|right| writer.expectations(right, wrong))
        .transpose()?
        .unwrap_or_default();
    let needs: String = writer
        .needs
        .iter()
        .map(|line| format!("{line}\n"))
        .collect();
    let text = format!(
        "#!amber\n\n{needs}\n{}\n{}{expectations}",
        writer.declarations,
        passes.concat()
    );
    Ok(Script {
        text,
        expects_values: !expectations.is_empty(),
    })
}

struct Writer<'a> {
    plan: &'a Plan,
    needs: BTreeSet<String>,
    declared: BTreeSet<String>,
    declarations: String,
}

const WORDS: Format = Format::Color {
    channels: 1,
    bits: 32,
    numeric: Numeric::Uint,
};

/// Amber reads data by its type, and has no way to give a float's bits.
fn values(bytes: &[u8], format: Format) -> Result<String, Lack> {
    let value = |word: &[u8; 4]| match format {
        Format::Color {
            bits: 32,
            numeric: Numeric::Uint,
            ..
        } => Ok(u32::from_le_bytes(*word).to_string()),
        Format::Color {
            bits: 32,
            numeric: Numeric::Sint,
            ..
        } => Ok(i32::from_le_bytes(*word).to_string()),
        Format::Color {
            bits: 32,
            numeric: Numeric::Float,
            ..
        } => match f32::from_le_bytes(*word) {
            float if !float.is_finite() => Err("a NaN or an infinity in typed data".to_owned()),
            float if float.fract() == 0.0 => Ok(format!("{float:.1}")),
            float => Ok(float.to_string()),
        },
        _ => Err(format!("the exact bytes of {format}")),
    };
    let padded = [bytes, &[0; 3]].concat();
    let values: Vec<_> = padded
        .as_chunks()
        .0
        .iter()
        .map(value)
        .collect::<Result<_, _>>()?;
    Ok(values
        .chunks(16)
        .map(|line| line.join(" "))
        .collect::<Vec<_>>()
        .join("\n"))
}

impl Writer<'_> {
    fn need_if(&mut self, needed: bool, feature: &str) {
        self.needs
            .extend(needed.then(|| format!("DEVICE_FEATURE {feature}")));
    }

    /// Declares `name` with `KEYWORD name text`, unless that is done.
    fn declare(&mut self, keyword: &str, name: String, text: String) -> String {
        if self.declared.insert(name.clone()) {
            self.declarations += &format!("{keyword} {name} {text}\n");
        }
        name
    }

    fn data(&mut self, name: String, bytes: &[u8], format: Format) -> Result<String, Lack> {
        let ty = if format == WORDS {
            "uint32".to_owned()
        } else {
            format.to_string()
        };
        Ok(self.declare(
            "BUFFER",
            name,
            format!("DATA_TYPE {ty} DATA\n{}\nEND", values(bytes, format)?),
        ))
    }

    fn buffer(&mut self, index: usize, format: Format) -> Result<String, Lack> {
        self.data(
            format!("buffer_{index}"),
            &self.plan.buffers[index].data,
            format,
        )
    }

    /// Declares the shader, and returns the line that attaches it.
    fn shader(&mut self, name: String, shader: &Shader) -> Result<String, Lack> {
        let kind = match shader.stage {
            Stage::Vertex => "vertex",
            Stage::Hull => "tessellation_control",
            Stage::Domain => "tessellation_evaluation",
            Stage::Geometry => "geometry",
            Stage::Pixel => "fragment",
            Stage::Compute => "compute",
            other => return Err(format!("the {} stage", other.name())),
        };
        let module = &self.plan.modules[shader.module];
        let requirements = Requirements::read(&module.words).map_err(|_| "this module")?;
        for any_of in requirements
            .of_module()
            .map_err(|_| "this module's capabilities")?
        {
            let line = |name: &&str| {
                // Enabling this extension enables its feature.
                let name = if *name == "shaderDrawParameters" {
                    &"VK_KHR_shader_draw_parameters"
                } else {
                    name
                };
                let known = FEATURES
                    .iter()
                    .find(|(_, names)| names.split_whitespace().any(|known| known == *name));
                let extension = || {
                    name.starts_with("VK_")
                        .then(|| format!("DEVICE_EXTENSION {name}"))
                };
                known
                    .map(|(prefix, _)| format!("DEVICE_FEATURE {prefix}{name}"))
                    .or_else(extension)
            };
            // A version of Vulkan, and the subgroup operations, need no enabling.
            if !any_of
                .iter()
                .any(|name| name.starts_with("VK_VERSION") || name.starts_with("VK_SUBGROUP"))
                && !any_of.is_empty()
            {
                self.needs.insert(
                    any_of
                        .iter()
                        .find_map(line)
                        .ok_or_else(|| format!("the feature {}", any_of[0]))?,
                );
            }
        }
        let stores = requirements
            .of_entry_point(shader.stage, &shader.entry)
            .is_some_and(|usage| usage.stores);
        self.need_if(
            stores && shader.stage == Stage::Pixel,
            "fragmentStoresAndAtomics",
        );
        self.need_if(
            stores && shader.stage < Stage::Pixel,
            "vertexPipelineStoresAndAtomics",
        );

        // Amber's source ends at the first `END`, which only a name could hold.
        let text = module.disassembly();
        let lines: String = text
            .lines()
            .filter(|line| !line.contains("END"))
            .map(|line| format!("{line}\n"))
            .collect();
        let version = (module.words[1] >> 8) & 0xff;
        let name = self.declare(
            &format!("SHADER {kind}"),
            name,
            format!("SPIRV-ASM TARGET_ENV spv1.{version}\n{lines}END\n"),
        );
        let mut line = format!("  ATTACH {name} ENTRY_POINT {}", shader.entry);
        for (id, bytes) in &shader.specialization {
            let word: [u8; 4] = bytes[..]
                .try_into()
                .map_err(|_| "a specialisation constant that is not 32 bits wide")?;
            line += &format!(" SPECIALIZE {id} AS uint32 {}", u32::from_le_bytes(word));
        }
        if shader.full_subgroups || shader.varying_subgroup_size {
            return Err("this control of subgroups".into());
        }
        if let Some(size) = shader.required_subgroup_size {
            self.need_if(true, "SubgroupSizeControl.subgroupSizeControl");
            self.needs
                .insert("DEVICE_EXTENSION VK_EXT_subgroup_size_control".into());
            line += &format!("\n  SUBGROUP {name}\n    REQUIRED_SIZE {size}\n  END");
        }
        Ok(line + "\n")
    }

    /// The `EXPECT` lines for the words that the failing run got wrong, or else for those that the
    /// passing run wrote.
    fn expectations(&self, right: &Outputs, wrong: Option<&Outputs>) -> Result<String, Lack> {
        let mut words = wrong
            .map(|wrong| differences(self.plan, right, wrong))
            .unwrap_or_default();
        if words.iter().any(|word| !word.may_be_precision) {
            words.retain(|word| !word.may_be_precision);
        } else if words.is_empty() {
            words = differences(
                self.plan,
                right,
                &crate::judge::outputs::initial_outputs(self.plan),
            );
        }
        let mut lines = String::new();
        for words in words.chunk_by(|a, b| a.name == b.name) {
            let buffer = self
                .plan
                .buffers
                .iter()
                .position(|buffer| buffer.read_back && buffer.name == words[0].name);
            let image = self
                .plan
                .images
                .iter()
                .position(|image| image.read_back && image.name == words[0].name);
            let (name, format) = match (buffer, image) {
                (Some(index), _) => (format!("buffer_{index}"), self.texel_format(index)),
                (_, Some(index)) => (format!("image_{index}"), self.plan.images[index].format),
                _ => continue,
            };
            if !self.declared.contains(&name) {
                continue;
            }
            for word in words.iter().take(MAX_EXPECTED_WORDS) {
                lines += &match (format, image) {
                    (
                        Format::Color {
                            channels: 4,
                            bits: 8,
                            numeric: Numeric::Unorm,
                        },
                        Some(index),
                    ) => {
                        let (pixel, width) =
                            (word.offset / 4, self.plan.images[index].extent[0] as usize);
                        let [r, g, b, a] = word.expected.to_le_bytes();
                        format!(
                            "EXPECT {name} IDX {} {} SIZE 1 1 EQ_RGBA {r} {g} {b} {a}\n",
                            pixel % width,
                            pixel / width
                        )
                    }
                    _ => {
                        // Amber compares whole texels.
                        let start = word.offset / format.bytes() * format.bytes();
                        let texel = right[&word.name]
                            .get(start..start + format.bytes())
                            .unwrap_or(&right[&word.name][start..]);
                        let line =
                            format!("EXPECT {name} IDX {start} EQ {}\n", values(texel, format)?);
                        if lines.ends_with(&line) {
                            continue;
                        } else {
                            line
                        }
                    }
                };
            }
        }
        Ok(lines)
    }

    fn texel_format(&self, buffer: usize) -> Format {
        let typed = self
            .plan
            .descriptors()
            .find_map(|descriptor| match descriptor {
                Descriptor::StorageTexelBuffer(index, format) if index == buffer => Some(format),
                _ => None,
            });
        typed.unwrap_or(WORDS)
    }
}
