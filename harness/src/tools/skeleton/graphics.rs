//! The draw of a skeleton: its attributes and targets, and a shader for the stage that is missing.

use super::resources::{Resources, SIDE, Section, plain_format};
use super::shader_file::Shader;
use crate::judge::compare::quoted;
use crate::spirv::reflect::{Layout, Number, Scalar, StageVariable};
use hlslc::builtins::{Direction, Stage};
use rspirv::spirv::BuiltIn;
use std::collections::BTreeMap;

const FLOAT: Scalar = Scalar {
    number: Number::Float,
    bits: 32,
};
/// No device has more, so a module that asks for more is refused when it runs.
const MAX_LOCATIONS: u32 = 256;

const WHITE: &str = "#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
";

pub(super) struct Draw {
    /// The case's keys, a line each.
    pub keys: String,
    /// The stage that the shaders lack, and GLSL for it.
    pub companion: Option<(Stage, String)>,
}

/// The type and the count of the numbers at each location.
type Locations = BTreeMap<u32, (Scalar, usize)>;

/// The same for each location and first component.
type Slots = BTreeMap<(u32, u32), (Scalar, usize)>;

/// Adds the targets to `resources`.
pub(super) fn draw(shaders: &[Shader], resources: &mut Resources) -> Draw {
    let entry = |stage| {
        shaders
            .iter()
            .map(|it| &it.entry)
            .find(|it| it.stage == stage)
    };
    let mut keys = String::new();
    let mut companion = None;
    match (
        entry(Stage::Vertex),
        entry(Stage::Mesh),
        entry(Stage::Pixel),
    ) {
        (Some(vertex), ..) => keys += &attributes(&locations(&vertex.inputs)),
        (None, None, Some(pixel)) => {
            companion = Some((Stage::Vertex, cover(&slots(&pixel.inputs))))
        }
        _ => {}
    }
    let outputs = match entry(Stage::Pixel) {
        Some(pixel) => locations(&pixel.outputs),
        None => {
            companion = Some((Stage::Pixel, WHITE.to_owned()));
            Locations::from([(0, (FLOAT, 4))])
        }
    };
    let mut add_target = |wanted: &str, keys: &str| {
        let keys = format!("{keys}, size: [{SIDE}, {SIDE}]");
        let name = resources.add(Section::Images, wanted, &keys);
        resources.outputs.push(name.clone());
        quoted(&name)
    };
    let mut targets = Vec::new();
    for (&location, &(scalar, count)) in &outputs {
        // Few devices render to three channels.
        let format = plain_format(Scalar { bits: 32, ..scalar }, count.next_power_of_two());
        targets.resize(location as usize, "null".to_owned());
        targets.push(add_target(
            &format!("target{location}"),
            &format!("format: {format}, clear: 0"),
        ));
    }
    if !targets.is_empty() {
        keys += &format!("targets: [{}]\n", targets.join(", "));
    }
    let depth = BuiltIn::FragDepth as u32;
    if entry(Stage::Pixel).is_some_and(|pixel| pixel.uses_builtin(depth, Direction::Out)) {
        keys += &format!(
            "depth_stencil: {{ image: {} }}\n",
            add_target("depth", "format: d32_float")
        );
    }
    keys += match entry(Stage::Mesh) {
        Some(_) => "draw: { groups: [1, 1, 1] }\n",
        None => "draw: { vertices: 3 }\n",
    };
    Draw { keys, companion }
}

/// An attribute or a target holds all the components of its location.
fn locations(variables: &[StageVariable]) -> Locations {
    let mut all = Locations::new();
    for ((location, component), (scalar, count)) in slots(variables) {
        // A number of 64 bits takes two components.
        let before = component.min(3) as usize / scalar.bytes().div_ceil(4);
        all.insert(location, (scalar, before + count));
    }
    all
}

fn slots(variables: &[StageVariable]) -> Slots {
    let mut all = Slots::new();
    for variable in variables {
        let mut next = variable.location;
        place(&variable.layout, &mut next, variable.component, &mut all);
    }
    all
}

/// A matrix, an array or a struct takes one location after another.
fn place(layout: &Layout, next: &mut u32, component: u32, all: &mut Slots) {
    let (scalar, count) = match layout {
        _ if *next >= MAX_LOCATIONS => return,
        Layout::Scalar(scalar) => (*scalar, 1),
        Layout::Vector { scalar, count, .. } => (*scalar, *count),
        Layout::Array { element, count, .. } => {
            for _ in 0..count.unwrap_or(0).min(MAX_LOCATIONS as usize) {
                place(element, next, component, all);
            }
            return;
        }
        Layout::Struct(members) => {
            for member in members {
                place(&member.layout, next, component, all);
            }
            return;
        }
    };
    all.entry((*next, component)).or_insert((scalar, count));
    *next += (scalar.bytes() * count).div_ceil(16) as u32;
}

/// The first attribute of two or more floats is likely the position, so it gets a triangle that
/// covers the target.
fn attributes(inputs: &Locations) -> String {
    let mut text = String::new();
    let mut has_position = false;
    for (location, &(scalar, count)) in inputs {
        let is_position = !has_position && scalar.number == Number::Float && count >= 2;
        has_position |= is_position;
        let corner = |[x, y]: [i32; 2]| match count {
            1 => "0".to_owned(),
            _ if is_position => format!("{:?}", &[x, y, 0, 1][..count.min(4)]),
            _ => format!("{:?}", vec![0; count]),
        };
        let data = [[-1, -1], [3, -1], [-1, 3]].map(corner).join(", ");
        let format = plain_format(scalar, count);
        text += &format!("  - {{ location: {location}, format: {format}, data: [{data}] }}\n");
    }
    if text.is_empty() {
        text
    } else {
        format!("attributes:\n{text}")
    }
}

/// A vertex shader whose one triangle covers the target, and that gives each input zero.
fn cover(inputs: &Slots) -> String {
    let (mut declarations, mut assignments) = (String::new(), String::new());
    if inputs.values().any(|(scalar, _)| scalar.bits != 32) {
        declarations += "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
    }
    for (&(location, component), &(scalar, count)) in inputs {
        let (mut place, mut name) = (format!("location = {location}"), format!("value{location}"));
        if component > 0 {
            place += &format!(", component = {component}");
            name += &format!("_{component}");
        }
        let type_name = glsl_type(scalar, count);
        declarations += &format!("layout({place}) out {type_name} {name};\n");
        assignments += &format!("    {name} = {type_name}(0);\n");
    }
    format!(
        "#version 450\n{declarations}\nvoid main() {{\n    \
         gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);\n\
         {assignments}}}\n"
    )
}

fn glsl_type(Scalar { number, bits }: Scalar, count: usize) -> String {
    let (name, letter) = match number {
        Number::Uint => ("uint", "u"),
        Number::Sint => ("int", "i"),
        Number::Float => ("float", "f"),
    };
    match (bits, count) {
        (32, 1) => name.to_owned(),
        (32, _) => format!("{}vec{count}", letter.trim_matches('f')),
        (_, 1) => format!("{name}{bits}_t"),
        _ => format!("{letter}{bits}vec{count}"),
    }
}
