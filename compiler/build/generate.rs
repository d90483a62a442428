//! Resolves the rows of `table.def` into Rust, in the types of `src/intrinsics`.
//!
//! The table's own words and its structure are checked here. The names of families and of SPIR-V's
//! opcodes, capabilities and builtins become paths, which rustc checks.

use super::table::Row;
use super::vocabulary::{Shape, numeric_type};
use std::collections::BTreeMap;

/// Rust source, or a description of the mistake that prevents it.
type Generated = Result<String, String>;

/// A body names its parameters `a` to `h`.
const BODY_PARAMETERS: usize = 8;

const FLAGS: &str = "each effect ends derivative input vulkan";
const SHAPE_SETS: &str = "scalar vector wide square";
const SCALAR_SETS: &str = "any bool numeric real float float16 float32 double \
    int int16 int32 uint32 int64 bits16 bits32";
const ROLES: &str = "coordinate position gradient bias level clamp reference offset \
    texel texelAndLevel sample status extent";

/// The `Intrinsic` enum, the array of rows, and the function that finds a name's overloads.
pub fn generate(rows: &[Row], numbers: &BTreeMap<String, u16>) -> Generated {
    let count = numbers
        .values()
        .max()
        .map_or(0, |highest| usize::from(*highest) + 1);
    let mut by_number = vec!["None".to_owned(); count];
    let mut variants = String::new();
    let mut overloads = BTreeMap::<(Option<&str>, &str), Vec<String>>::new();
    for row in rows {
        let (variant, number) = (camel_case(&row.name), numbers[&row.name]);
        variants += &format!("{variant} = {number},\n");
        let same_name = overloads.entry(row.family_and_name()).or_default();
        same_name.push(format!("Intrinsic::{variant}"));
        let resolved = resolve(row).map_err(|mistake| format!("`{}`: {mistake}", row.name))?;
        by_number[usize::from(number)] = format!("Some({resolved})");
    }
    let mut arms = String::new();
    for ((family, name), list) in overloads {
        let family = family.map_or("None".into(), |family| format!("Some(Family::{family})"));
        arms += &format!("({family}, {name:?}) => &[{}],\n", list.join(", "));
    }
    Ok(format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n#[repr(u16)]\n\
         pub enum Intrinsic {{\n{variants}}}\n\
         static ROWS: [Option<Row>; {count}] = [\n{}\n];\n\
         pub fn overloads(family: Option<Family>, name: &str) -> &'static [Intrinsic] {{\n\
         match (family, name) {{\n{arms}_ => &[] }} }}\n",
        by_number.join(",\n"),
    ))
}

fn resolve(row: &Row) -> Generated {
    let (family, name) = row.family_and_name();
    let is_method = family.is_some();
    let signature = row
        .signature
        .strip_suffix(')')
        .and_then(|rest| rest.split_once('('));
    let (result, list) = signature.ok_or("a signature is written `result(parameters)`")?;
    let parameters = parameters(list, is_method)?;
    let argument_count = parameters.len() + usize::from(is_method);
    let (lowering_text, portable) = match row.lowering.split_once(" => ") {
        Some((lowering, portable)) => (lowering, Some(portable)),
        None => (row.lowering.as_str(), None),
    };
    for after_dollar in portable.unwrap_or_default().split('$').skip(1) {
        let mut digits = after_dollar.split(|character: char| !character.is_ascii_digit());
        argument_position(digits.next().unwrap_or_default(), argument_count)?;
    }
    let is_body = lowering_text.starts_with('{');
    if is_body && parameters.len() > BODY_PARAMETERS {
        return Err(format!("a body takes at most {BODY_PARAMETERS} parameters"));
    }
    if is_among(&row.traits, "each") != (is_body && lowering_text.contains('@')) {
        return Err("`each` and a body that uses `@` go together".into());
    }
    Ok(format!(
        "Row {{ intrinsic: Intrinsic::{}, key: {:?}, name: {name:?}, is_method: {is_method}, \
         result: {}, parameters: &[{}], traits: {}, lowering: {}, portable: {portable:?} }}",
        camel_case(&row.name),
        row.name,
        pattern(result, is_method)?,
        parameters.join(", "),
        traits(&row.traits)?,
        lowering(lowering_text, argument_count)?,
    ))
}

fn parameters(list: &str, is_method: bool) -> Result<Vec<String>, String> {
    let mut parameters = Vec::new();
    let mut optional = false;
    for text in list.split_terminator(", ") {
        optional |= text.starts_with('?');
        let text = text.trim_start_matches('?');
        let (mode, spelling) = match text.split_once(' ') {
            Some(("out", spelling)) => ("Out", spelling),
            Some(("inout", spelling)) => ("InOut", spelling),
            Some(("ref", spelling)) => ("Reference", spelling),
            Some((other, _)) => return Err(format!("`{other}` is not `out`, `inout` or `ref`")),
            None if text == "status" => ("Out", text),
            None => ("In", text),
        };
        parameters.push(format!(
            "RowParameter {{ pattern: {}, spelling: {spelling:?}, mode: Mode::{mode}, \
             optional: {optional} }}",
            pattern(spelling, is_method)?
        ));
    }
    Ok(parameters)
}

fn pattern(text: &str, is_method: bool) -> Generated {
    let is_role = is_among(ROLES, text);
    if !is_method && (is_role || matches!(text, "E" | "E4")) {
        return Err(format!(
            "`{text}` depends on a receiver, which only a method has"
        ));
    }
    let variant = match text {
        "void" => "Void".into(),
        "T" => "Generic".into(),
        "S" => "GenericVector(1)".into(),
        "T3" => "GenericVector(3)".into(),
        "T4" => "GenericVector(4)".into(),
        "transposed" => "Transposed".into(),
        "E" => "Element".into(),
        "E4" => "FourElements".into(),
        "X" => "Free".into(),
        "RayDesc" => "RayDesc".into(),
        "RaytracingAccelerationStructure" => "AccelerationStructure".into(),
        "sampler" => "Sampler { comparison: false }".into(),
        "comparer" => "Sampler { comparison: true }".into(),
        _ if is_role => format!("Role(Role::{})", camel_case(text)),
        _ => match (
            numeric_type(text),
            text.strip_suffix('@').and_then(numeric_type),
        ) {
            (Some((prim, shape)), _) => format!("Numeric(Prim::{prim:?}, Shape::{shape:?})"),
            (_, Some((prim, Shape::Scalar))) => format!("GenericShape(Prim::{prim:?})"),
            _ => return Err(format!("unknown type `{text}`")),
        },
    };
    Ok(format!("Pattern::{variant}"))
}

fn traits(text: &str) -> Generated {
    let mut fields = BTreeMap::new();
    for word in text.split_whitespace() {
        let (field, value) = match word.split_once('=') {
            Some(("cap", name)) => ("capability", format!("Some(Capability::{name})")),
            Some(("in", names)) => ("stages", format!("Some(&[{}])", stages(names)?)),
            _ if is_among(FLAGS, word) => (word, "true".into()),
            _ if is_among(SHAPE_SETS, word) => {
                ("shapes", format!("ShapeSet::{}", camel_case(word)))
            }
            _ if is_among(SCALAR_SETS, word) => {
                ("scalars", format!("ScalarSet::{}", camel_case(word)))
            }
            _ => return Err(format!("unknown trait `{word}`")),
        };
        if fields.insert(field, value).is_some() {
            return Err(format!("`{word}` repeats or contradicts an earlier trait"));
        }
    }
    let mut source = String::from("Traits { ");
    for (field, value) in fields {
        source += &format!("{field}: {value}, ");
    }
    Ok(source + "..Traits::NONE }")
}

fn stages(names: &str) -> Generated {
    let mut source = String::new();
    for name in names.split(',') {
        let variants: &[&str] = match name {
            "vertex" => &["Vertex"],
            "hull" => &["Hull"],
            "domain" => &["Domain"],
            "geometry" => &["Geometry"],
            "pixel" => &["Pixel"],
            "compute" => &["Compute"],
            "amplification" => &["Amplification"],
            "mesh" => &["Mesh"],
            "workgroup" => &["Compute", "Amplification", "Mesh"],
            "raygen" => &["RayGeneration"],
            "intersection" => &["Intersection"],
            "anyhit" => &["AnyHit"],
            "closesthit" => &["ClosestHit"],
            "miss" => &["Miss"],
            "callable" => &["Callable"],
            _ => return Err(format!("unknown stage `{name}`")),
        };
        for variant in variants {
            source += &format!("Stage::{variant}, ");
        }
    }
    Ok(source)
}

fn lowering(text: &str, argument_count: usize) -> Generated {
    if let Some(rest) = text.strip_prefix('{') {
        let body = rest.strip_suffix('}').ok_or("the body is never closed")?;
        return Ok(format!("Lowering::Body({body:?})"));
    }
    let variant = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["glsl", names] => format!("Glsl({})", by_kind("GlslStd450Op", names)?),
        ["op", names, ref words @ ..] => {
            let mut operands = Vec::new();
            for word in words {
                operands.push(operand(word, argument_count)?);
            }
            format!(
                "Core({}, &[{}])",
                by_kind("Op", names)?,
                operands.join(", ")
            )
        }
        ["atomic", names] => format!("Atomic({})", by_kind("Op", names)?),
        ["image", name] => format!("Image(Op::{name}, 0)"),
        ["image", name, component @ ("0" | "1" | "2" | "3")] => {
            format!("Image(Op::{name}, {component})")
        }
        ["builtin", name] => format!("Builtin(BuiltIn::{name})"),
        ["bitcast"] => "Bitcast".into(),
        ["custom"] => "Custom".into(),
        _ => return Err(format!("unknown lowering `{text}`")),
    };
    Ok(format!("Lowering::{variant}"))
}

/// `names` are for float, signed and unsigned operands. The last one given serves the rest.
fn by_kind(enumeration: &str, names: &str) -> Generated {
    let choices = match names.split(',').collect::<Vec<_>>()[..] {
        [all] => [all; 3],
        [float, integer] => [float, integer, integer],
        [float, signed, unsigned] => [float, signed, unsigned],
        _ => return Err(format!("`{names}` names more than three instructions")),
    };
    let [float, signed, unsigned] = choices.map(|name| match name {
        "-" => "None".to_owned(),
        _ => format!("Some({enumeration}::{name})"),
    });
    Ok(format!(
        "ByKind {{ float: {float}, signed: {signed}, unsigned: {unsigned} }}"
    ))
}

fn operand(word: &str, argument_count: usize) -> Generated {
    let variant = match word.split_at_checked(1) {
        Some(("$", digits)) => format!("Argument({})", argument_position(digits, argument_count)?),
        Some(("*", digits)) => format!("Loaded({})", argument_position(digits, argument_count)?),
        Some(("@", value)) => format!("Constant({value})"),
        Some(("#", value)) => format!("Literal({value})"),
        _ => return Err(format!("unknown operand `{word}`")),
    };
    Ok(format!("Operand::{variant}"))
}

fn argument_position(digits: &str, argument_count: usize) -> Result<usize, String> {
    match digits.parse() {
        Ok(position) if position < argument_count => Ok(position),
        _ => Err(format!("there is no argument `{digits}`")),
    }
}

fn is_among(words: &str, wanted: &str) -> bool {
    words.split_whitespace().any(|word| word == wanted)
}

fn camel_case(name: &str) -> String {
    let mut joined = String::new();
    for word in name.split(|character: char| !character.is_ascii_alphanumeric()) {
        if let Some((first, rest)) = word.split_at_checked(1) {
            joined += &first.to_uppercase();
            joined += rest;
        }
    }
    joined
}
