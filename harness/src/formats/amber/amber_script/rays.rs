//! Acceleration structures, and the commands of a ray-tracing pipeline.

use super::buffers::number;
use super::pipelines::place_shader;
use super::{Named, Parser};
use crate::formats::amber::script::{GroupPlace, Pipeline, Rays};
use crate::formats::amber::tokens::Result;
use crate::formats::amber::types::Number;
use crate::model::plan::{AccelerationStructure, Geometry, Instance, Primitives};

const OPAQUE: u32 = 1;
const NO_DUPLICATE_ANY_HIT: u32 = 2;
const LIBRARY: u32 = 0x800;

/// With the values of `VkGeometryInstanceFlagBitsKHR`.
const INSTANCE_FLAGS: [(&str, u32); 6] = [
    ("TRIANGLE_FACING_CULL_DISABLE", 1),
    ("TRIANGLE_FLIP_FACING", 2),
    ("FORCE_OPAQUE", 4),
    ("FORCE_NO_OPAQUE", 8),
    ("FORCE_OPACITY_MICROMAP_2_STATE", 16),
    ("DISABLE_OPACITY_MICROMAPS", 32),
];

/// Libraries that link one another could otherwise double in number with each pipeline.
const MAX_LIBRARIES: usize = 100;

impl<'a> Parser<'a> {
    pub(super) fn acceleration_structure(&mut self) -> Result<()> {
        let levels = [
            ("BOTTOM_LEVEL", Named::BottomLevel),
            ("TOP_LEVEL", Named::TopLevel),
        ];
        let level = self.tokens.choice(&levels)?;
        let name = self.new_name(level)?;
        if level == Named::BottomLevel {
            let geometries = self.bottom_level()?;
            self.declare(level, name, self.bottom_levels.len());
            self.bottom_levels.push(geometries);
        } else {
            let scene = self.top_level_structure(name)?;
            self.declare(level, name, self.script.scenes.len());
            self.script.scenes.push(scene);
        }
        Ok(())
    }

    fn bottom_level(&mut self) -> Result<Vec<Geometry>> {
        let mut geometries: Vec<Geometry> = Vec::new();
        self.block("ACCELERATION_STRUCTURE", |parser, word| {
            if word != "GEOMETRY" {
                return parser.unknown(word, "a bottom-level structure");
            }
            let geometry = parser.geometry()?;
            let kind = |it: &Geometry| std::mem::discriminant(&it.primitives);
            if geometries
                .first()
                .is_some_and(|first| kind(first) != kind(&geometry))
            {
                return parser
                    .tokens
                    .fail("one structure cannot hold both triangles and boxes");
            }
            geometries.push(geometry);
            Ok(())
        })?;
        Ok(geometries)
    }

    fn geometry(&mut self) -> Result<Geometry> {
        let has_triangles = self
            .tokens
            .choice(&[("TRIANGLES", true), ("AABBS", false)])?;
        let (mut coordinates, mut flags) = (Vec::new(), 0);
        self.block("GEOMETRY", |parser, word| {
            match word {
                "FLAGS" => {
                    flags |= parser.flags(&[
                        ("OPAQUE", OPAQUE),
                        ("NO_DUPLICATE_ANY_HIT", NO_DUPLICATE_ANY_HIT),
                    ])?
                }
                _ => coordinates.push(number(&parser.tokens, word)?.to_f64() as f32),
            }
            Ok(())
        })?;
        let each = if has_triangles { 9 } else { 6 };
        if coordinates.is_empty() || !coordinates.len().is_multiple_of(each) {
            return self.tokens.fail(format!(
                "each primitive of this geometry takes {each} numbers"
            ));
        }
        let primitives = match has_triangles {
            true => Primitives::Triangles {
                vertices: coordinates.as_chunks().0.to_vec(),
                indices: None,
                transform: None,
            },
            false => Primitives::Boxes(coordinates.as_chunks().0.to_vec()),
        };
        Ok(Geometry {
            primitives,
            opaque: flags & OPAQUE != 0,
            may_repeat_any_hit: flags & NO_DUPLICATE_ANY_HIT == 0,
        })
    }

    /// Reads flags by their names or as numbers: the rest of this line, or else a block.
    fn flags(&mut self, known: &[(&str, u32)]) -> Result<u32> {
        let mut flags = 0;
        let mut add = |parser: &mut Self, word: &str| {
            let named = known
                .iter()
                .find(|(name, _)| *name == word)
                .map(|(_, bit)| *bit);
            let bits = named.or_else(|| Number::parse(word)?.to_integer());
            flags |= bits.ok_or_else(|| parser.tokens.unexpected("a flag", word))?;
            Ok(())
        };
        if self.tokens.peek().is_none() {
            self.block("FLAGS", |parser, word| add(parser, word))?;
        } else {
            while let Some(word) = self.tokens.next().filter(|&word| word != "END") {
                add(self, word)?;
            }
        }
        Ok(flags)
    }

    fn top_level_structure(&mut self, name: &str) -> Result<AccelerationStructure> {
        let (mut instances, mut used) = (Vec::new(), Vec::new());
        self.block("ACCELERATION_STRUCTURE", |parser, word| {
            match word {
                "BOTTOM_LEVEL_INSTANCE" => {}
                "BLAS_INSTANCE" => parser.tokens.expect("USE")?,
                _ => return parser.unknown(word, "a top-level structure"),
            }
            let bottom = parser.named(Named::BottomLevel)?;
            let mut instance = Instance {
                bottom_level: used
                    .iter()
                    .position(|&it| it == bottom)
                    .unwrap_or(used.len()),
                transform: [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
                custom_index: 0,
                mask: u8::MAX,
                hit_group_offset: 0,
                flags: 0,
            };
            if instance.bottom_level == used.len() {
                used.push(bottom);
            }
            if word == "BOTTOM_LEVEL_INSTANCE" {
                parser.block(word, |parser, key| parser.instance_key(key, &mut instance))?;
            }
            instances.push(instance);
            Ok(())
        })?;
        let bottom_levels = used
            .iter()
            .map(|&it| self.bottom_levels[it].clone())
            .collect();
        Ok(AccelerationStructure {
            name: name.to_owned(),
            bottom_levels,
            instances,
        })
    }

    fn instance_key(&mut self, key: &str, instance: &mut Instance) -> Result<()> {
        let of_24_bits = |word| {
            Number::parse(word)?
                .to_integer()
                .filter(|it: &u32| *it < 1 << 24)
        };
        match key {
            "INDEX" => {
                instance.custom_index = self.tokens.parse("a number of 24 bits", of_24_bits)?
            }
            "OFFSET" => {
                instance.hit_group_offset = self.tokens.parse("a number of 24 bits", of_24_bits)?
            }
            "MASK" => instance.mask = self.tokens.integer()?,
            "FLAGS" => {
                let flags = self.flags(&INSTANCE_FLAGS)?.try_into();
                instance.flags = self.here(flags.map_err(|_| "an instance has 8 bits of flags"))?;
            }
            "TRANSFORM" => {
                let mut numbers = Vec::new();
                self.block(key, |parser, word| {
                    numbers.push(number(&parser.tokens, word)?.to_f64() as f32);
                    Ok(())
                })?;
                let transform = numbers.try_into().map_err(|_| "a transform has 12 numbers");
                instance.transform = self.here(transform)?;
            }
            _ => return self.unknown(key, "BOTTOM_LEVEL_INSTANCE"),
        }
        Ok(())
    }

    pub(super) fn ray_command(&mut self, command: &str, pipeline: &mut Pipeline) -> Result<()> {
        let rays = &mut pipeline.rays;
        match command {
            "SHADER_GROUP" => self.shader_group(pipeline)?,
            "SHADER_BINDING_TABLE" => self.binding_table(rays)?,
            "MAX_RAY_PAYLOAD_SIZE" => rays.max_payload_bytes = self.tokens.integer()?,
            "MAX_RAY_HIT_ATTRIBUTE_SIZE" => rays.max_attribute_bytes = self.tokens.integer()?,
            "MAX_RAY_RECURSION_DEPTH" => rays.max_recursion = Some(self.tokens.integer()?),
            "FLAGS" => match self.flags(&[("LIBRARY", LIBRARY)])? {
                0 => {}
                LIBRARY => rays.is_library = true,
                other => {
                    self.script.needs.not_implemented =
                        Some(format!("the pipeline flags {other:#x}"))
                }
            },
            "USE_LIBRARY" => {
                while self.tokens.peek().is_some() {
                    let library = self.named(Named::Pipeline)?;
                    if !self.script.pipelines[library].rays.is_library {
                        return self.tokens.fail("a library needs FLAGS LIBRARY");
                    }
                    rays.libraries.push(library);
                    if self.linked(rays).len() > MAX_LIBRARIES {
                        return self.tokens.fail(format!(
                            "a pipeline links at most {MAX_LIBRARIES} libraries"
                        ));
                    }
                }
            }
            _ => return self.unknown(command, "a ray-tracing pipeline"),
        }
        Ok(())
    }

    /// The libraries that a pipeline links, each followed by its own.
    fn linked(&self, rays: &Rays) -> Vec<usize> {
        let mut all = Vec::new();
        for &library in &rays.libraries {
            all.push(library);
            all.extend(self.linked(&self.script.pipelines[library].rays));
        }
        all
    }

    fn shader_group(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let name = self.tokens.word("the group's name")?;
        if pipeline.rays.groups.iter().any(|(known, _)| known == name) {
            return self
                .tokens
                .fail(format!("there is already a group named `{name}`"));
        }
        let mut places = Vec::new();
        while self.tokens.peek().is_some() {
            let shader = self.named(Named::Shader)?;
            let attached = pipeline
                .shaders
                .iter()
                .find(|attached| attached.shader == shader);
            let stage = self.script.shaders[shader]
                .stage
                .or(attached.map(|it| it.stage));
            let stage = self.here(stage.ok_or("a multi shader must be attached first"))?;
            places.push(self.here(place_shader(pipeline, shader, stage))?);
        }
        pipeline.rays.groups.push((name.to_owned(), places));
        Ok(())
    }

    fn binding_table(&mut self, rays: &mut Rays) -> Result<()> {
        let name = self.tokens.word("the table's name")?;
        let libraries = self.linked(rays);
        let mut records = Vec::new();
        self.block("SHADER_BINDING_TABLE", |parser, group| {
            let find = |pipeline: Option<usize>| {
                let holder = pipeline.map_or(&*rays, |it| &parser.script.pipelines[it].rays);
                let group = holder.groups.iter().position(|(known, _)| known == group)?;
                Some(GroupPlace { pipeline, group })
            };
            let found = find(None).or_else(|| libraries.iter().find_map(|&it| find(Some(it))));
            records.push(parser.here(found.ok_or(format!("there is no group named `{group}`")))?);
            Ok(())
        })?;
        rays.tables.insert(name.to_owned(), records);
        Ok(())
    }
}
