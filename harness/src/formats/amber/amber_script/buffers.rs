//! `STRUCT`, `BUFFER`, `IMAGE` and `SAMPLER`.

use super::{Named, Parser};
use crate::formats::amber::script::{Buffer, Contents};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::formats::amber::types::{Number, Padding, Struct, Type};
use crate::model::plan::{AddressMode, CompareOp, Filter, Format, ImageKind, Sampler};
use crate::spirv::reflect::{self, Scalar};
use crate::support::yaml;
use std::sync::Arc;

/// Structs that hold one another could otherwise double in size with each few lines.
const MAX_STRUCT_PARTS: usize = 1000;

impl<'a> Parser<'a> {
    pub(super) fn structure(&mut self) -> Result<()> {
        let name = self.new_name(Named::Struct)?;
        let mut own = Struct {
            members: Vec::new(),
            stride: None,
        };
        if self.tokens.takes("STRIDE") {
            own.stride = Some(self.tokens.positive()? as usize);
        }
        self.block("STRUCT", |parser, word| {
            let member = parser.data_type(word)?;
            parser.tokens.word("the member's name")?;
            let mut offset = None;
            while let Some(key) = parser.tokens.next() {
                match key {
                    "OFFSET" => offset = Some(parser.tokens.integer::<u32>()? as usize),
                    // Amber reads these, and lays the member out without them.
                    "ARRAY_STRIDE" | "MATRIX_STRIDE" => _ = parser.tokens.positive()?,
                    _ => return parser.unknown(key, "a member of a STRUCT"),
                }
            }
            own.members.push((member, offset));
            Ok(())
        })?;
        let is_empty = own.members.is_empty();
        let own = Type::Struct(Arc::new(own));
        if is_empty || own.parts() > MAX_STRUCT_PARTS {
            return self.tokens.fail(format!(
                "a struct has from 1 to {MAX_STRUCT_PARTS} members, with those of its members"
            ));
        }
        self.declare(Named::Struct, name, self.structs.len());
        self.structs.push(own);
        Ok(())
    }

    fn data_type(&self, word: &'a str) -> Result<Type> {
        let declared = self.names.get(&(Named::Struct, word));
        let known = declared.map(|&index| self.structs[index].clone());
        let known = known.or_else(|| Format::from_name(word).map(Type::Texel));
        let known = known.or_else(|| numbers_type(word));
        known.ok_or_else(|| self.tokens.unexpected("a data type or a format", word))
    }

    pub(super) fn next_type(&mut self) -> Result<Type> {
        let word = self.tokens.word("a data type or a format")?;
        self.data_type(word)
    }

    pub(super) fn buffer(&mut self) -> Result<()> {
        let name = self.new_name(Named::Buffer)?;
        let needs_contents = self
            .tokens
            .choice(&[("DATA_TYPE", true), ("FORMAT", false)])?;
        let mut buffer = Buffer::new(name, self.next_type()?);
        if needs_contents && self.tokens.peek().is_none() {
            return self
                .tokens
                .fail("a buffer of a DATA_TYPE needs a SIZE or DATA");
        }
        while let Some(key) = self.tokens.next() {
            match key {
                "STD140" => buffer.padding = Padding::Std140,
                "STD430" => buffer.padding = Padding::Std430,
                "SIZE" => buffer.count = self.tokens.integer::<u32>()? as usize,
                _ => self.buffer_key(key, &mut buffer)?,
            }
        }
        self.add_buffer(name, buffer);
        Ok(())
    }

    pub(super) fn image(&mut self) -> Result<()> {
        let name = self.new_name(Named::Buffer)?;
        let mut image = Buffer::new(name, Type::Texel(Format::S8Uint));
        let mut given = Vec::new();
        while let Some(key) = self.tokens.next() {
            match key {
                "DATA_TYPE" | "FORMAT" => image.declared = self.next_type()?,
                "DIM_1D" => image.kind = ImageKind::D1,
                "DIM_2D" => image.kind = ImageKind::D2,
                "DIM_3D" => image.kind = ImageKind::D3,
                _ => self.buffer_key(key, &mut image)?,
            }
            given.push(key);
        }
        let has = |key| given.contains(&key);
        let rules = [
            (has("DATA_TYPE") || has("FORMAT"), "a FORMAT or a DATA_TYPE"),
            (has("WIDTH"), "a WIDTH"),
            (
                has("HEIGHT") || !has("DIM_2D") && !has("DIM_3D"),
                "a HEIGHT",
            ),
            (has("DEPTH") || !has("DIM_3D"), "a DEPTH"),
        ];
        if let Some((_, lacking)) = rules.iter().find(|(holds, _)| !holds) {
            return self.tokens.fail(format!("the image needs {lacking}"));
        }
        let count = image.count;
        image.set_extent(image.extent);
        if count != image.count {
            let texels = image.count;
            return self.tokens.fail(format!(
                "the image has {texels} texels, and data for {count}"
            ));
        }
        self.add_buffer(name, image);
        Ok(())
    }

    pub(super) fn add_buffer(&mut self, name: &'a str, buffer: Buffer) -> usize {
        let index = self.script.buffers.len();
        self.declare(Named::Buffer, name, index);
        self.script.buffers.push(buffer);
        index
    }

    /// A key that buffers and images share.
    fn buffer_key(&mut self, key: &str, buffer: &mut Buffer) -> Result<()> {
        match key {
            "WIDTH" | "HEIGHT" | "DEPTH" => {
                let mut extent = buffer.extent;
                let axis = usize::from(key != "WIDTH") + usize::from(key == "DEPTH");
                extent[axis] = self.tokens.positive()?;
                buffer.set_extent(extent);
            }
            "MIP_LEVELS" => {
                let is_possible = |levels: &u32| (1..=u32::BITS).contains(levels);
                let read = |word: &str| word.parse().ok().filter(is_possible);
                buffer.mip_levels = self.tokens.parse("from 1 to 32 mip levels", read)?;
            }
            "SAMPLES" => {
                let is_possible = |samples: &u32| samples.is_power_of_two() && *samples <= 64;
                let read = |word: &str| word.parse().ok().filter(is_possible);
                buffer.samples = self.tokens.parse("a power of two up to 64", read)?;
            }
            "FILL" => buffer.contents = Contents::Fill(self.value_for(buffer)?),
            "SERIES_FROM" => {
                if buffer.element().fields.len() > 1 {
                    return self.tokens.fail("a series needs a type of one number");
                }
                let start = self.value_for(buffer)?;
                self.tokens.expect("INC_BY")?;
                buffer.contents = Contents::Series {
                    start,
                    step: self.value_for(buffer)?,
                };
            }
            "DATA" => {
                let mut numbers = Vec::new();
                self.block("DATA", |parser, word| {
                    numbers.push(number(&parser.tokens, word)?);
                    Ok(())
                })?;
                self.here(buffer.set_numbers(numbers))?;
            }
            "FILE" => self.buffer_file(buffer)?,
            _ => return self.unknown(key, "a buffer or an image"),
        }
        Ok(())
    }

    /// A number for every field of the buffer.
    fn value_for(&mut self, buffer: &Buffer) -> Result<Number> {
        let value = self.tokens.number()?;
        if buffer
            .element()
            .fields
            .iter()
            .any(|field| !value.suits(field.scalar))
        {
            return self
                .tokens
                .fail(format!("{value} is not an integer, as the type requires"));
        }
        Ok(value)
    }

    fn buffer_file(&mut self, buffer: &mut Buffer) -> Result<()> {
        if self.tokens.takes("TEXT") {
            let path = self.file()?;
            let text = self.here(yaml::read_text(&path))?;
            let numbers = numbers_of(&text)
                .map_err(|fault| format!("{}:{}: {}", path.display(), fault.line, fault.message));
            let numbers = self.here(numbers)?;
            self.here(buffer.set_numbers(numbers))?;
        } else if self.tokens.takes("BINARY") {
            let path = self.file()?;
            buffer.count = self.here(path.metadata())?.len() as usize / buffer.element().size;
            buffer.contents = Contents::BinaryFile(path);
        } else {
            self.tokens.takes("PNG");
            let path = self.file()?;
            let (width, height) = self.here(image::image_dimensions(&path))?;
            if buffer.element().size != 4 {
                return self.tokens.fail("a PNG needs a format of four bytes");
            }
            buffer.set_extent([width, height, 1]);
            buffer.contents = Contents::PngFile(path);
        }
        Ok(())
    }

    pub(super) fn sampler(&mut self) -> Result<()> {
        const ADDRESS_MODES: [(&str, AddressMode); 6] = [
            ("repeat", AddressMode::Repeat),
            ("mirrored_repeat", AddressMode::Mirror),
            ("clamp_to_edge", AddressMode::Clamp),
            ("clamp_to_border", AddressMode::Border),
            ("mirror_clamp_to_edge", AddressMode::MirrorOnce),
            ("mirrored_clamp_to_edge", AddressMode::MirrorOnce),
        ];
        let name = self.new_name(Named::Sampler)?;
        let mut sampler = Sampler {
            min_filter: Filter::Nearest,
            mag_filter: Filter::Nearest,
            mip_filter: Filter::Nearest,
            address: [AddressMode::Repeat; 3],
            border: Default::default(),
            unnormalized: false,
            lod_bias: 0.0,
            lod_range: [0.0, 1.0],
            compare: None,
        };
        let (mut compares, mut comparison) = (false, CompareOp::Never);
        while let Some(key) = self.tokens.next() {
            let tokens = &mut self.tokens;
            match key {
                "MAG_FILTER" => sampler.mag_filter = tokens.named("a filter")?,
                "MIN_FILTER" => sampler.min_filter = tokens.named("a filter")?,
                "ADDRESS_MODE_U" => sampler.address[0] = tokens.choice(&ADDRESS_MODES)?,
                "ADDRESS_MODE_V" => sampler.address[1] = tokens.choice(&ADDRESS_MODES)?,
                "ADDRESS_MODE_W" => sampler.address[2] = tokens.choice(&ADDRESS_MODES)?,
                "BORDER_COLOR" => sampler.border = tokens.named("a border colour")?,
                "MIN_LOD" => sampler.lod_range[0] = tokens.float()?,
                "MAX_LOD" => sampler.lod_range[1] = tokens.float()?,
                "NORMALIZED_COORDS" => sampler.unnormalized = false,
                "UNNORMALIZED_COORDS" => sampler.unnormalized = true,
                "COMPARE" => compares = tokens.switch()?,
                "COMPARE_OP" => comparison = tokens.named("a comparison")?,
                _ => return self.unknown(key, "a SAMPLER"),
            }
        }
        if sampler.unnormalized {
            sampler.lod_range = [0.0; 2];
        }
        if sampler.lod_range[0] > sampler.lod_range[1] {
            return self.tokens.fail("MAX_LOD is less than MIN_LOD");
        }
        sampler.compare = compares.then_some(comparison);
        self.declare(Named::Sampler, name, self.script.samplers.len());
        self.script.samplers.push(sampler);
        Ok(())
    }
}

pub(super) fn number(tokens: &Tokens, word: &str) -> Result<Number> {
    Number::parse(word).ok_or_else(|| tokens.unexpected("a number", word))
}

fn numbers_of(text: &str) -> Result<Vec<Number>> {
    let (mut tokens, mut numbers) = (Tokens::new(text, 1), Vec::new());
    while let Some(word) = tokens.next_on_any_line() {
        numbers.push(number(&tokens, word)?);
    }
    Ok(numbers)
}

/// A type such as `float`, `vec3<uint16>` or `mat2x4<float>[]`.
fn numbers_type(word: &str) -> Option<Type> {
    let (word, is_array) = word
        .strip_suffix("[]")
        .map_or((word, false), |inner| (inner, true));
    let (shape, scalar) = word
        .strip_suffix('>')
        .map_or(Some(("", word)), |it| it.split_once('<'))?;
    let side = |digit: u8| {
        (b'2'..=b'4')
            .contains(&digit)
            .then(|| usize::from(digit - b'0'))
    };
    let (rows, columns) = match *shape.as_bytes() {
        [] => (1, 1),
        [b'v', b'e', b'c', rows] => (side(rows)?, 1),
        [b'm', b'a', b't', columns, b'x', rows] => (side(rows)?, side(columns)?),
        _ => return None,
    };
    let (number, bits) = match scalar {
        "float16" => (reflect::Number::Float, "16"),
        "float" => (reflect::Number::Float, "32"),
        "double" => (reflect::Number::Float, "64"),
        _ if scalar.starts_with('u') => (reflect::Number::Uint, scalar.strip_prefix("uint")?),
        _ => (reflect::Number::Sint, scalar.strip_prefix("int")?),
    };
    let bits = bits
        .parse()
        .ok()
        .filter(|bits| [8, 16, 32, 64].contains(bits))?;
    Some(Type::Numbers {
        scalar: Scalar { number, bits },
        rows,
        columns,
        is_array,
    })
}
