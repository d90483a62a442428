//! The resources of a skeleton. All start as zeros, which are safe as indices and as loop counts.

use super::shader_file::Shader;
use crate::formats::suite::spec::FormatName;
use crate::judge::compare::{ALL, Value, quoted};
use crate::model::plan::{Format, Numeric};
use crate::spirv::reflect::{
    DeclaredImage, Layout, Number, Reflection, Resource, ResourceKind, Scalar,
};
use crate::support::yaml::Map;
use anyhow::{Context, Result, ensure};
use rspirv::spirv::{Dim, ImageFormat};
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

/// An array has at least this many elements, and one for each invocation of a workgroup.
const ELEMENTS: u32 = 16;
/// The width and height of every image.
pub(super) const SIDE: u32 = 4;
const MAX_DESCRIPTORS: u32 = 1024;
/// How many pointers deep the buffers go. Further pointers are null.
const MAX_POINTER_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Section {
    Buffers,
    Images,
    Samplers,
    Scenes,
    Bind,
}

#[derive(Default)]
pub(super) struct Resources {
    /// Each is a key of a section, and its value as YAML.
    entries: Vec<(Section, String, String)>,
    /// The set and binding of each resource so far, and whether it is a sampler, with its kind and
    /// its name.
    slots: HashMap<(u32, u32, bool), (Discriminant<ResourceKind>, String)>,
    push_constants: Option<Value>,
    elements: u32,
    /// The types of the pointers that lead to the buffer that is being described.
    followed: Vec<u32>,
    /// The names that go under `expect`.
    pub outputs: Vec<String>,
}

impl Resources {
    pub fn add_those_of(&mut self, shader: &Shader) -> Result<()> {
        let Shader { reflection, entry } = shader;
        self.elements = entry.invocations.max(ELEMENTS);
        let mut used: Vec<_> = entry
            .resources
            .iter()
            .map(|&it| &reflection.resources[it])
            .collect();
        // A sampler may share the binding of an image, which then names it.
        used.sort_by_key(|it| it.kind != ResourceKind::Sampler);
        for &resource in &used {
            // A case gives a buffer its counter unasked, whatever the compiler calls that.
            if let Some(counted) = resource.name.strip_prefix("counter.var.")
                && resource.count == Some(1)
                && used
                    .iter()
                    .any(|it| it.name == counted && it.name == identifier(counted))
            {
                let name = format!("{counted}.counter");
                if !self.outputs.contains(&name) {
                    self.outputs.push(name);
                }
                continue;
            }
            let is_sampler = resource.kind == ResourceKind::Sampler;
            let Resource { set, binding, .. } = *resource;
            let (slot, kind) = ((set, binding, is_sampler), discriminant(&resource.kind));
            if let Some((first_kind, first)) = self.slots.get(&slot) {
                let is_sampled = |kind| {
                    [
                        ResourceKind::SampledImage,
                        ResourceKind::CombinedImageSampler,
                    ]
                    .iter()
                    .any(|it| discriminant(it) == kind)
                };
                ensure!(
                    *first_kind == kind || is_sampled(*first_kind) && is_sampled(kind),
                    "`{first}` and `{}` are both at set {set}, binding {binding}, and no one \
                     descriptor serves both. In HLSL, flags such as -fvk-u-shift part them",
                    resource.name
                );
            } else {
                self.slots.insert(slot, (kind, resource.name.clone()));
                self.add_resource(resource, reflection)?;
            }
        }
        if let (None, Some(block)) = (&self.push_constants, &entry.push_constants) {
            self.push_constants = Some(self.zeros(block, None, "", reflection));
        }
        Ok(())
    }

    /// The keys from `buffers` to `push_constants`.
    pub fn sections(&self) -> String {
        use Section::*;
        let mut text = String::new();
        for section in [Buffers, Images, Samplers, Scenes, Bind] {
            let mut heading = Some(format!("{section}:\n"));
            for (_, key, value) in self.entries.iter().filter(|entry| entry.0 == section) {
                text.extend(heading.take());
                text += &format!("  {}: {value}\n", quoted(key));
            }
        }
        text.extend(
            self.push_constants
                .iter()
                .map(|it| format!("push_constants: {it}\n")),
        );
        text
    }

    /// Returns the name, which is `wanted` unless that is taken.
    pub fn add(&mut self, section: Section, wanted: &str, keys: &str) -> String {
        let mut name = wanted.to_owned();
        for number in 2.. {
            if self.entries.iter().all(|entry| entry.1 != name) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        self.entries
            .push((section, name.clone(), format!("{{ {keys} }}")));
        name
    }

    fn add_resource(&mut self, resource: &Resource, reflection: &Reflection) -> Result<()> {
        let Resource { set, binding, .. } = *resource;
        let count = resource.count.unwrap_or(1);
        ensure!(
            count <= MAX_DESCRIPTORS,
            "set {set}, binding {binding} is an array of over {MAX_DESCRIPTORS} resources"
        );
        let mut wanted = identifier(&resource.name);
        if wanted.is_empty() {
            wanted = format!("set{set}_binding{binding}");
        }
        let mut names = Vec::new();
        for _ in 0..count {
            let (section, keys) = self.describe(resource, &wanted, reflection)?;
            names.push(self.add(section, &wanted, &keys));
        }
        use ResourceKind::{StorageBuffer, StorageImage, StorageTexelBuffer};
        if matches!(
            resource.kind,
            StorageBuffer(_) | StorageImage | StorageTexelBuffer
        ) && !resource.is_read_only
        {
            self.outputs.extend(names.iter().cloned());
        }
        if names != [resource.name.as_str()] {
            let key = format!("{set}:{binding}");
            let mut words: Vec<_> = names.into_iter().map(Value::Word).collect();
            let value = if count == 1 {
                words.remove(0)
            } else {
                Value::List(words)
            };
            self.entries.retain(|entry| entry.1 != key);
            self.entries.push((Section::Bind, key, value.to_string()));
        }
        Ok(())
    }

    /// The section and the keys of one descriptor's resource.
    fn describe(
        &mut self,
        resource: &Resource,
        name: &str,
        reflection: &Reflection,
    ) -> Result<(Section, String)> {
        let image = || {
            resource
                .image
                .with_context(|| format!("`{name}` has no known type"))
        };
        Ok(match &resource.kind {
            ResourceKind::UniformBuffer(block) | ResourceKind::StorageBuffer(block) => {
                (Section::Buffers, self.block_keys(block, name, reflection))
            }
            ResourceKind::UniformTexelBuffer | ResourceKind::StorageTexelBuffer => {
                let (format, count) = (format_of(image()?), self.elements);
                (
                    Section::Buffers,
                    format!("format: {format}, count: {count}, fill: 0"),
                )
            }
            ResourceKind::Sampler => (Section::Samplers, "filter: nearest".into()),
            ResourceKind::AccelerationStructure => (
                Section::Scenes,
                "models: { triangle: [{ triangles: [[0, 0, 1], [1, 0, 1], [0, 1, 1]] }] }".into(),
            ),
            _ => {
                let mut keys = image_keys(image()?);
                if resource.kind == ResourceKind::CombinedImageSampler
                    || self
                        .slots
                        .contains_key(&(resource.set, resource.binding, true))
                {
                    let state = if image()?.is_depth {
                        "compare: less"
                    } else {
                        "filter: nearest"
                    };
                    let sampler = self.add(Section::Samplers, &format!("{name}_sampler"), state);
                    keys += &format!(", sampler: {}", quoted(&sampler));
                }
                (Section::Images, keys)
            }
        })
    }

    fn block_keys(&mut self, block: &Layout, name: &str, reflection: &Reflection) -> String {
        let count = self.elements;
        if let (Some((element, _)), Layout::Struct(members)) = (block.structured_element(), block) {
            let fill = self.zeros(element, members[0].pointer, name, reflection);
            return format!("count: {count}, fill: {fill}");
        }
        let data = self.zeros(block, None, name, reflection);
        if block.ends_in_a_runtime_array() {
            return format!("count: {count}, data: {data}");
        }
        format!("data: {data}")
    }

    /// A value that shows the fields of `layout`. A pointer gets a buffer, named after its `field`.
    fn zeros(
        &mut self,
        layout: &Layout,
        pointer: Option<u32>,
        field: &str,
        reflection: &Reflection,
    ) -> Value {
        if layout.can_hold_an_address()
            && let Some(buffer) = pointer.and_then(|it| self.add_pointee(it, field, reflection))
        {
            return Value::Word(format!("$address({buffer})"));
        }
        match layout {
            Layout::Scalar(_) => Value::Int(0),
            Layout::Vector { count, .. } => Value::List(vec![Value::Int(0); *count]),
            Layout::Array { element, .. } => {
                Value::single(ALL, self.zeros(element, pointer, field, reflection))
            }
            Layout::Struct(members) => {
                let mut fields = Vec::new();
                for member in members {
                    let value =
                        self.zeros(&member.layout, member.pointer, &member.name, reflection);
                    fields.push((member.name.clone(), value));
                }
                Value::Map(Map(fields))
            }
        }
    }

    /// Adds a buffer for a pointer, and returns its name. A linked list ends after one node.
    fn add_pointee(
        &mut self,
        pointer: u32,
        field: &str,
        reflection: &Reflection,
    ) -> Option<String> {
        let pointee = reflection.pointees.get(&pointer)?;
        if self.followed.contains(&pointer) || self.followed.len() == MAX_POINTER_DEPTH {
            return None;
        }
        self.followed.push(pointer);
        let wanted = format!("at_{}", identifier(field));
        let keys = if pointee.layout.ends_in_a_runtime_array() {
            self.block_keys(&pointee.layout, &wanted, reflection)
        } else {
            let fill = self.zeros(&pointee.layout, pointee.pointer, &wanted, reflection);
            format!("count: {}, fill: {fill}", self.elements)
        };
        self.followed.pop();
        let name = self.add(Section::Buffers, &wanted, &keys);
        self.outputs.push(name.clone());
        Some(name)
    }
}

fn identifier(name: &str) -> String {
    let plain = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    plain.trim_matches('_').to_owned()
}

fn image_keys(image: DeclaredImage) -> String {
    let size = match image.dim {
        Dim::Dim1D => vec![SIDE],
        Dim::Dim3D => vec![SIDE; 3],
        _ => vec![SIDE; 2],
    };
    let mut keys = format!("format: {}, size: {size:?}", format_of(image));
    keys += match (image.dim, image.is_arrayed) {
        (Dim::DimCube, true) => ", kind: cube_array, layers: 6",
        (Dim::DimCube, false) => ", kind: cube",
        (_, true) => ", layers: 2",
        (_, false) => "",
    };
    if image.is_multisampled {
        keys += ", samples: 4";
    }
    if image.scalar.bits < 64 {
        return keys + ", clear: 0";
    }
    // Such an image cannot be cleared, and its data has a list for each dimension.
    let has_layers = image.is_arrayed || matches!(image.dim, Dim::Dim3D | Dim::DimCube);
    let row = Value::single(ALL, Value::single(ALL, Value::Int(0)));
    let data = if has_layers {
        Value::single(ALL, row)
    } else {
        row
    };
    format!("{keys}, data: {data}")
}

/// The format that the module names, or else one that holds whatever the shader reads or writes.
fn format_of(image: DeclaredImage) -> String {
    if image.is_depth && image.format == ImageFormat::Unknown {
        return FormatName(Format::D32Float).into();
    }
    if let Some(format) = Format::declared_as(image.format) {
        return FormatName(format).into();
    }
    match image.scalar.bits {
        64 => plain_format(image.scalar, 1),
        _ => plain_format(
            Scalar {
                bits: 32,
                ..image.scalar
            },
            4,
        ),
    }
}

/// The format of `channels` numbers of this type.
pub(super) fn plain_format(scalar: Scalar, channels: usize) -> String {
    let numeric = match scalar.number {
        Number::Uint => Numeric::Uint,
        Number::Sint => Numeric::Sint,
        Number::Float => Numeric::Float,
    };
    let (channels, bits) = (channels.min(4) as u8, scalar.bits);
    FormatName(Format::Color {
        channels,
        bits,
        numeric,
    })
    .into()
}
