//! The sections `[vertex data]` and `[indices]`.

use super::Parser;
use crate::formats::amber::script::{Buffer, VertexData};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::formats::amber::types::{Number, Type};
use crate::model::plan::{Format, Numeric};
use crate::spirv::reflect;

impl Parser {
    pub(super) fn indices(&mut self, tokens: &mut Tokens) -> Result<()> {
        let mut indices = Vec::new();
        while let Some(word) = tokens.next_on_any_line() {
            let index = Number::parse(word).filter(|it| it.to_integer::<u32>().is_some());
            indices.push(index.ok_or_else(|| tokens.unexpected("an index", word))?);
        }
        let mut buffer = Buffer::new("indices", Type::scalar(reflect::Number::Uint, 32));
        buffer
            .set_numbers(indices)
            .map_err(|message| tokens.fault(message))?;
        self.pipeline.index_data = Some(self.script.buffers.len());
        self.script.buffers.push(buffer);
        Ok(())
    }

    pub(super) fn vertex_data(&mut self, tokens: &mut Tokens) -> Result<()> {
        let mut columns = Vec::new();
        let mut heading = tokens.next_on_any_line();
        while let Some(word) = heading {
            let what = "a heading such as 0/R32G32_SFLOAT or 0/float/vec2";
            let (location, format) = column(word).ok_or_else(|| tokens.unexpected(what, word))?;
            columns.push((location, format, Vec::new()));
            heading = tokens.next();
        }
        while tokens.skip_empty_lines() {
            for (_, format, numbers) in &mut columns {
                let (scalar, count) = format.numbers();
                for _ in 0..count {
                    let read = |word| Number::parse(word).filter(|it| it.suits(scalar));
                    numbers.push(tokens.parse(&format!("a value of {format}"), read)?);
                }
            }
            tokens.end_line()?;
        }
        for (location, format, numbers) in columns {
            let mut data = Buffer::new(format!("attribute {location}"), Type::Texel(format));
            data.set_numbers(numbers)
                .map_err(|message| tokens.fault(message))?;
            self.pipeline.vertex_data.push(VertexData {
                buffer: self.script.buffers.len(),
                location,
                per_instance: false,
                format,
                offset: 0,
                stride: None,
            });
            self.script.buffers.push(data);
        }
        Ok(())
    }
}

/// A column's location and format.
fn column(heading: &str) -> Option<(u32, Format)> {
    let (location, format) = heading.split_once('/')?;
    let format = match format.split_once('/') {
        Some((storage, glsl)) => gl_format(storage, glsl)?,
        None => Format::from_name(format)?,
    };
    Some((location.parse().ok()?, format))
}

/// The format that stores OpenGL's type `storage`, in as many channels as the type `glsl` has.
fn gl_format(storage: &str, glsl: &str) -> Option<Format> {
    let (bits, numeric) = match storage {
        "byte" => (8, Numeric::Sint),
        "ubyte" => (8, Numeric::Uint),
        "short" => (16, Numeric::Sint),
        "ushort" => (16, Numeric::Uint),
        "int" => (32, Numeric::Sint),
        "uint" => (32, Numeric::Uint),
        "half" => (16, Numeric::Float),
        "float" => (32, Numeric::Float),
        "double" => (64, Numeric::Float),
        _ => return None,
    };
    let Type::Numbers {
        rows, columns: 1, ..
    } = super::buffers::glsl_type(glsl)?
    else {
        return None;
    };
    Some(Format::Color {
        channels: rows as u8,
        bits,
        numeric,
    })
}
