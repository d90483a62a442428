//! A plan as AmberScript, by google/amber's `docs/amber_script.md`. An error names what Amber
//! cannot express.

mod adapt;
mod draws;
mod expect;
mod needs;
mod pipeline;
mod rays;
#[cfg(test)]
mod tests;

pub(super) use adapt::adapted;
pub(super) use expect::{Expectations, strangers_in_sets};

use crate::formats::replay::AMBER;
use crate::judge::compare::numeric;
use crate::model::device::DeviceInfo;
use crate::model::plan::*;
use crate::spirv::reflect::Number;
use needs::Needs;
use std::collections::{BTreeMap, BTreeSet};

/// What Amber cannot express, such as "multiview".
pub(super) type Lack = String;

const WORDS: Format = Format::Color {
    channels: 1,
    bits: 32,
    numeric: Numeric::Uint,
};
const FLOATS: Format = Format::Color {
    channels: 1,
    bits: 32,
    numeric: Numeric::Float,
};

pub(super) struct Script {
    pub text: String,
    pub expects_values: bool,
    /// The features that the modules need, and that Amber cannot enable.
    pub features_left_off: Vec<String>,
}

/// The command that runs a script with these modules. Amber asks for Vulkan 1.1 unless it is told.
pub(super) fn command(modules: &[Module], file: &str) -> Vec<String> {
    let spirv = modules.iter().map(Module::minor_version).max().unwrap_or(0);
    let vulkan = match spirv {
        ..=3 => "1.1",
        4 | 5 => "1.2",
        _ => "1.3",
    };
    [
        "amber",
        "-d",
        "-v",
        vulkan,
        "-t",
        &format!("spv1.{spirv}"),
        file,
    ]
    .map(str::to_owned)
    .into()
}

/// `plan` is [`adapted`], and runs on `device`. `stated` are the case's own requirements.
pub(super) fn script(
    plan: &Plan,
    expectations: &Expectations,
    stated: &[String],
    device: &DeviceInfo,
) -> Result<Script, Lack> {
    refuse_if(plan.has_addresses(), "a buffer's device address")?;
    let mut writer = Writer {
        plan,
        expectations,
        declared: BTreeSet::new(),
        declarations: String::new(),
        resources: BTreeMap::new(),
    };
    let (mut pipelines, mut commands, mut runs) = (String::new(), String::new(), BTreeMap::new());
    for command in &plan.commands {
        let &Command::Run(index) = command else {
            continue;
        };
        if let std::collections::btree_map::Entry::Vacant(first) = runs.entry(index) {
            let pass = writer.pass(index)?;
            pipelines += &pass.pipeline;
            commands += &pass.clear;
            first.insert(pass.run);
        }
        commands += &runs[&index];
    }
    let (needs, expects) = (Needs::of(plan, stated, device)?, writer.expect_lines());
    let lines: String = needs.lines.iter().map(|line| format!("{line}\n")).collect();
    let (command, declarations) = (command(&plan.modules, AMBER).join(" "), writer.declarations);
    Ok(Script {
        text: format!(
            "#!amber\n# {command}\n\n{lines}\n{declarations}\n{pipelines}{commands}\n{expects}"
        ),
        expects_values: !expects.is_empty(),
        features_left_off: needs.left_off,
    })
}

struct Writer<'a> {
    plan: &'a Plan,
    expectations: &'a Expectations,
    declared: BTreeSet<String>,
    declarations: String,
    /// The name and the type of each buffer and image that an `EXPECT` can check.
    resources: BTreeMap<ReadResource, (String, Format)>,
}

fn refuse_if(condition: bool, what: &str) -> Result<(), Lack> {
    if condition {
        Err(what.to_owned())
    } else {
        Ok(())
    }
}

/// Amber takes a number for a float only if it has a point.
fn number(float: impl std::fmt::Debug) -> String {
    match format!("{float:?}") {
        text if text.contains('.') => text,
        text => text.replace('e', ".0e"),
    }
}

/// Amber reads data by its type, and has no way to give a float's bits.
fn values(bytes: &[u8], format: Format) -> Result<String, Lack> {
    refuse_if(
        matches!(format, Format::Packed { .. })
            || format.has_stencil()
            || format == Format::D24Unorm,
        &format!("the exact bytes of {format}"),
    )?;
    let scalar = format.numbers().0;
    let value = |own: &[u8]| {
        let bits = own
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let (value, unused) = (numeric(bits, scalar), 64 - scalar.bits);
        match (scalar.number, scalar.bits) {
            (Number::Uint, _) => Ok(bits.to_string()),
            (Number::Sint, _) => Ok(((bits << unused).cast_signed() >> unused).to_string()),
            _ if !value.is_finite() => Err("a NaN or an infinity in typed data".to_owned()),
            (_, 32) => Ok(number(value as f32)),
            _ => Ok(number(value)),
        }
    };
    let values: Vec<_> = bytes
        .chunks(scalar.bytes())
        .map(value)
        .collect::<Result<_, _>>()?;
    let lines: Vec<_> = values.chunks(16).map(|line| line.join(" ")).collect();
    Ok(lines.join("\n"))
}

impl Writer<'_> {
    /// Declares `name` with `KEYWORD name text`, unless that is done.
    fn declare(&mut self, keyword: &str, name: String, text: String) -> String {
        if self.declared.insert(name.clone()) {
            let space = if text.starts_with('\n') { "" } else { " " };
            self.declarations += &format!("{keyword} {name}{space}{text}\n");
        }
        name
    }

    /// The resource's own name, with a number that keeps it apart from the others and from Amber's
    /// words.
    fn name_of(&self, resource: ReadResource) -> String {
        let (own, number) = match resource {
            ReadResource::Buffer(index) => (&self.plan.buffers[index].name, index),
            ReadResource::Image(index) | ReadResource::Stencil(index) => (
                &self.plan.images[index].name,
                self.plan.buffers.len() + index,
            ),
        };
        let plain = own.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let start = if plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
            ""
        } else {
            "data"
        };
        format!("{start}{plain}_{number}")
    }

    fn data(&mut self, name: String, bytes: &[u8], format: Format) -> Result<String, Lack> {
        let data_type = match format {
            WORDS => "uint32".to_owned(),
            FLOATS => "float".to_owned(),
            _ => format.to_string(),
        };
        let whole = [
            bytes,
            &vec![0; bytes.len().next_multiple_of(format.bytes()) - bytes.len()],
        ]
        .concat();
        let (size, count) = (format.numbers().0.bytes(), whole.len() / format.bytes());
        let text = match whole.get(..size) {
            Some(first) if count > 1 && whole.chunks(size).all(|it| it == first) => {
                format!("SIZE {count} FILL {}", values(first, format)?)
            }
            _ => format!("DATA\n{}\nEND", values(&whole, format)?),
        };
        Ok(self.declare("BUFFER", name, format!("DATA_TYPE {data_type} {text}")))
    }

    /// A buffer with no format is floats if only floats are checked in it, and otherwise words.
    fn buffer(&mut self, index: usize, format: Option<Format>) -> Result<String, Lack> {
        let (resource, data) = (ReadResource::Buffer(index), &self.plan.buffers[index].data);
        if let Some((name, known)) = self.resources.get(&resource) {
            refuse_if(
                format.is_some_and(|it| it != *known),
                "one buffer with two formats",
            )?;
            return Ok(name.clone());
        }
        let is_floats = self.expectations.are_floats(index) && values(data, FLOATS).is_ok();
        let format = format.unwrap_or(if is_floats { FLOATS } else { WORDS });
        let name = self.data(self.name_of(resource), data, format)?;
        self.resources.insert(resource, (name.clone(), format));
        Ok(name)
    }
}
