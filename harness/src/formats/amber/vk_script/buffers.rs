//! The commands on buffers: `ssbo`, `uniform` and `probe ssbo`.

use super::Parser;
use crate::formats::amber::checks::{Check, Comparison};
use crate::formats::amber::script::{Action, Buffer, Contents, PushConstants, check_numbers};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::formats::amber::types::{Element, Padding, Type};
use crate::model::plan::Descriptor;
use crate::spirv::reflect::{Number, Scalar};

/// No device takes as many, and the run then skips.
const MAX_PUSH_CONSTANT_BYTES: usize = 1 << 16;

type Place = (u32, u32);

impl Parser {
    /// `ssbo BINDING SIZE` has no action: the buffer has its size from the start.
    pub(super) fn storage_buffer(&mut self, tokens: &mut Tokens) -> Result<Option<Action>> {
        let buffer = self.bound_buffer(place(tokens)?, |it| Descriptor::StorageBuffer(it.into()));
        if tokens.takes("subdata") {
            return self.write(buffer, Padding::Std430, tokens).map(Some);
        }
        self.script.buffers[buffer].count = tokens.integer::<u32>()? as usize;
        Ok(None)
    }

    pub(super) fn uniform(&mut self, tokens: &mut Tokens) -> Result<Option<Action>> {
        if tokens.takes("ubo") {
            let buffer =
                self.bound_buffer(place(tokens)?, |it| Descriptor::UniformBuffer(it.into()));
            return self.write(buffer, Padding::Std140, tokens).map(Some);
        }
        let own = tokens.parse("a type", glsl_type)?;
        if *self.push_constant_type.get_or_insert_with(|| own.clone()) != own {
            return tokens.fail("all push constants must have one type");
        }
        let (offset, bytes) = values(&own.element(Padding::Std430), tokens)?;
        let end = offset + bytes.len();
        if end > MAX_PUSH_CONSTANT_BYTES {
            return tokens.fail("push constants reach past the limit of 64 KiB");
        }
        if let PushConstants::Bytes(all) = &mut self.pipeline.push_constants {
            all.resize(all.len().max(end), 0);
            all[offset..end].copy_from_slice(&bytes);
        }
        Ok(None)
    }

    pub(super) fn probe_buffer(&mut self, tokens: &mut Tokens) -> Result<Check> {
        let own = tokens.parse("a type", glsl_type)?;
        let (set, binding) = place(tokens)?;
        let Some(buffer) = self.buffer_at((set, binding)) else {
            return tokens.fail(format!("there is no buffer at {set}:{binding}"));
        };
        let element = self.give_type(buffer, own, tokens)?;
        let offset = tokens.integer::<u32>()? as usize;
        let (comparison, is_fuzzy) = tokens.choice(&[
            ("==", (Comparison::Equal, false)),
            ("~=", (Comparison::Equal, true)),
            ("!=", (Comparison::NotEqual, false)),
            ("<", (Comparison::Less, false)),
            ("<=", (Comparison::LessOrEqual, false)),
            (">", (Comparison::Greater, false)),
            (">=", (Comparison::GreaterOrEqual, false)),
        ])?;
        let numbers = tokens.numbers()?;
        check_numbers(&element, &numbers).map_err(|message| tokens.fault(message))?;
        let tolerances = if is_fuzzy {
            self.tolerances.clone()
        } else {
            Vec::new()
        };
        Ok(Check::Numbers {
            buffer,
            offset,
            comparison,
            tolerances,
            numbers,
        })
    }

    fn buffer_at(&self, place: Place) -> Option<usize> {
        Some(
            self.pipeline.bindings.get(&place)?[0]
                .buffer_range()?
                .buffer,
        )
    }

    /// The buffer at `place`, which is added if there is none.
    fn bound_buffer(&mut self, place: Place, descriptor: fn(usize) -> Descriptor) -> usize {
        self.buffer_at(place).unwrap_or_else(|| {
            let index = self.script.buffers.len();
            self.script.buffers.push(Buffer {
                contents: Contents::Numbers(Vec::new()),
                ..Buffer::new(
                    format!("binding {}:{}", place.0, place.1),
                    Type::scalar(Number::Sint, 8),
                )
            });
            self.pipeline
                .bindings
                .insert(place, vec![descriptor(index)]);
            index
        })
    }

    /// The first command that names a type for a buffer decides it.
    fn give_type(&mut self, index: usize, own: Type, tokens: &Tokens) -> Result<Element> {
        let buffer = &mut self.script.buffers[index];
        if self.typed_buffers.insert(index) {
            buffer.declared = own;
        } else if buffer.declared != own {
            return tokens.fail(format!(
                "an earlier command gave `{}` another type",
                buffer.name
            ));
        }
        Ok(buffer.element())
    }

    fn write(&mut self, buffer: usize, padding: Padding, tokens: &mut Tokens) -> Result<Action> {
        self.script.buffers[buffer].padding = padding;
        let own = tokens.parse("a type", glsl_type)?;
        let (offset, bytes) = values(&self.give_type(buffer, own, tokens)?, tokens)?;
        Ok(Action::Write {
            buffer,
            offset,
            bytes,
        })
    }
}

/// Reads `BINDING` or `SET:BINDING`.
fn place(tokens: &mut Tokens) -> Result<Place> {
    tokens.parse("a binding, such as 2 or 1:2", |word| {
        let (set, binding) = word.split_once(':').unwrap_or(("0", word));
        Some((set.parse().ok()?, binding.parse().ok()?))
    })
}

/// Reads an offset, and the values that lie there.
fn values(element: &Element, tokens: &mut Tokens) -> Result<(usize, Vec<u8>)> {
    let offset = tokens.integer::<u32>()? as usize;
    if !offset.is_multiple_of(element.size) {
        return tokens.fail(format!(
            "the offset is not a multiple of {}, the type's size",
            element.size
        ));
    }
    let numbers = tokens.numbers()?;
    check_numbers(element, &numbers).map_err(|message| tokens.fault(message))?;
    let rows = element.fields.last().map_or(1, |last| last.component + 1);
    if !numbers.len().is_multiple_of(rows) {
        return tokens.fail(format!("the number of values is not a multiple of {rows}"));
    }
    Ok((
        offset,
        element.encode(element.count_for(numbers.len()), numbers.into_iter()),
    ))
}

/// A type such as `uint16_t`, `i8vec3` or `dmat2x4`.
pub(super) fn glsl_type(word: &str) -> Option<Type> {
    let side = |text: &str| text.parse().ok().filter(|side| (2..=4).contains(side));
    let (prefix, rows, columns) = if let Some((prefix, rows)) = word.split_once("vec") {
        (prefix, if rows.is_empty() { 4 } else { side(rows)? }, 1)
    } else if let Some((prefix @ ("" | "d"), shape)) = word.split_once("mat") {
        let shape = if shape.is_empty() { "4" } else { shape };
        let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
        (prefix, side(rows)?, side(columns)?)
    } else {
        (word.strip_suffix("_t").unwrap_or(word), 1, 1)
    };
    let (kind, bits) = prefix.split_at(
        prefix
            .find(|it: char| it.is_ascii_digit())
            .unwrap_or(prefix.len()),
    );
    let (number, usual_bits) = match (kind, rows) {
        ("float", 1) | ("" | "f", 2..) => (Number::Float, 32),
        ("double", 1) | ("d", 2..) => (Number::Float, 64),
        ("int", 1) | ("i", 2..) => (Number::Sint, 32),
        ("uint", 1) | ("u", 2..) => (Number::Uint, 32),
        _ => return None,
    };
    let bits = if bits.is_empty() {
        usual_bits
    } else {
        bits.parse().ok()?
    };
    let exists = [16, 32, 64].contains(&bits) || bits == 8 && number != Number::Float;
    exists.then(|| Type::numbers(Scalar { number, bits }, rows, columns))
}
