//! The commands that do something: `RUN`, `CLEAR`, `COPY`, `EXPECT` and `REPEAT`.

use super::{Named, Parser};
use crate::formats::amber::checks::*;
use crate::formats::amber::script::*;
use crate::formats::amber::tokens::{Result, Tokens};
use crate::model::plan::Topology;

impl Parser<'_> {
    pub(super) fn repeat(&mut self) -> Result<()> {
        let (line, count) = (self.tokens.line(), self.tokens.positive()?);
        let mut steps = Vec::new();
        self.block("REPEAT", |parser, command| {
            steps.push(parser.step(command)?);
            parser.tokens.end_line()
        })?;
        self.script.steps.push(Step {
            line,
            action: Action::Repeat { count, steps },
        });
        Ok(())
    }

    pub(super) fn step(&mut self, command: &str) -> Result<Step> {
        let line = self.tokens.line();
        let action = match command {
            "RUN" => self.run()?,
            "EXPECT" => Action::Check(self.expectation()?),
            "COPY" => self.copy()?,
            "CLEAR" => Action::Clear {
                pipeline: self.graphics_pipeline()?,
            },
            "CLEAR_COLOR" => Action::SetClearColor {
                pipeline: self.graphics_pipeline()?,
                color: self.tokens.several(channel)?,
            },
            "CLEAR_DEPTH" => Action::SetClearDepth {
                pipeline: self.graphics_pipeline()?,
                depth: self.tokens.float()?,
            },
            "CLEAR_STENCIL" => Action::SetClearStencil {
                pipeline: self.graphics_pipeline()?,
                stencil: self.tokens.integer()?,
            },
            _ => {
                return self
                    .tokens
                    .fail(format!("`{command}` is not a command that may stand here"));
            }
        };
        Ok(Step { line, action })
    }

    fn graphics_pipeline(&mut self) -> Result<usize> {
        let pipeline = self.named(Named::Pipeline)?;
        match self.script.pipelines[pipeline].kind {
            PipelineKind::Graphics => Ok(pipeline),
            _ => self.tokens.fail("only a graphics pipeline can be cleared"),
        }
    }

    /// The destination takes the origin's size.
    fn copy(&mut self) -> Result<Action> {
        let from = self.named(Named::Buffer)?;
        self.tokens.expect("TO")?;
        let to = self.named(Named::Buffer)?;
        let Ok([origin, destination]) = self.script.buffers.get_disjoint_mut([from, to]) else {
            return self.tokens.fail("a buffer cannot be copied to itself");
        };
        if origin.declared == destination.declared {
            destination.padding = origin.padding;
        }
        if origin.element().size != destination.element().size {
            return self
                .tokens
                .fail("a copy needs two buffers of one data type");
        }
        (destination.kind, destination.extent) = (origin.kind, origin.extent);
        destination.count = origin.count;
        Ok(Action::Copy { from, to })
    }

    fn run(&mut self) -> Result<Action> {
        // Nothing is timed, and the work is the same.
        self.tokens.takes("TIMED_EXECUTION");
        let index = self.named(Named::Pipeline)?;
        let (tokens, pipeline) = (&mut self.tokens, &self.script.pipelines[index]);
        let work = match pipeline.kind {
            PipelineKind::Compute => Work::Dispatch(tokens.several(Tokens::integer)?),
            PipelineKind::Graphics => Work::Draw(drawing(tokens, pipeline, &self.script.buffers)?),
            PipelineKind::RayTracing => trace(tokens, &pipeline.rays)?,
        };
        Ok(Action::Run {
            pipeline: index,
            work,
        })
    }

    fn expectation(&mut self) -> Result<Check> {
        let buffer = self.named(Named::Buffer)?;
        let measure: fn(f64) -> Measure =
            match self.tokens.word("IDX, or a comparison of buffers")? {
                "IDX" => return self.expectation_at(buffer),
                "EQ_BUFFER" => {
                    let other = self.named(Named::Buffer)?;
                    return Ok(Check::Buffers {
                        buffer,
                        other,
                        measure: Measure::Equal,
                    });
                }
                "RMSE_BUFFER" => Measure::RootMeanSquare,
                "EQ_HISTOGRAM_EMD_BUFFER" => Measure::EarthMovers,
                other => return self.unknown(other, "EXPECT"),
            };
        let other = self.named(Named::Buffer)?;
        self.tokens.expect("TOLERANCE")?;
        Ok(Check::Buffers {
            buffer,
            other,
            measure: measure(self.tokens.float()?.into()),
        })
    }

    fn expectation_at(&mut self, buffer: usize) -> Result<Check> {
        let tokens = &mut self.tokens;
        let x: u32 = tokens.integer()?;
        if tokens.has_number() {
            let y = tokens.integer()?;
            tokens.expect("SIZE")?;
            let [width, height] = tokens.several(Tokens::positive)?;
            let channels = tokens.choice(&[("EQ_RGB", 3), ("EQ_RGBA", 4)])?;
            let color = (0..channels)
                .map(|_| channel(tokens))
                .collect::<Result<_>>()?;
            let area = Area::Pixels([x, y, width, height]);
            return Ok(Check::Color {
                buffer,
                area,
                color,
                tolerances: tolerances(tokens)?
                    .into_iter()
                    .map(Tolerance::of_levels)
                    .collect(),
            });
        }
        let tolerances = tolerances(tokens)?;
        let comparison = tokens.choice(&[
            ("EQ", Comparison::Equal),
            ("NE", Comparison::NotEqual),
            ("LT", Comparison::Less),
            ("LE", Comparison::LessOrEqual),
            ("GT", Comparison::Greater),
            ("GE", Comparison::GreaterOrEqual),
        ])?;
        if !tolerances.is_empty() && comparison != Comparison::Equal {
            return tokens.fail("only EQ takes a TOLERANCE");
        }
        let numbers = tokens.numbers()?;
        self.here(check_numbers(
            &self.script.buffers[buffer].element(),
            &numbers,
        ))?;
        Ok(Check::Numbers {
            buffer,
            offset: x as usize,
            comparison,
            tolerances,
            numbers,
        })
    }
}

/// A channel that is written from 0 to 255.
fn channel(tokens: &mut Tokens) -> Result<f32> {
    Ok(f32::from(tokens.integer::<u8>()?) / 255.0)
}

fn tolerances(tokens: &mut Tokens) -> Result<Vec<Tolerance>> {
    if !tokens.takes("TOLERANCE") {
        return Ok(Vec::new());
    }
    Tolerance::read_all(tokens)
}

fn drawing(tokens: &mut Tokens, pipeline: &Pipeline, buffers: &[Buffer]) -> Result<Drawing> {
    let kind = tokens.word("DRAW_RECT, DRAW_GRID or DRAW_ARRAY")?;
    let most_vertex_buffers = match kind {
        "DRAW_ARRAY" => return array(tokens, pipeline, buffers),
        "DRAW_RECT" => 1,
        "DRAW_GRID" => 0,
        _ => return Err(tokens.unexpected("DRAW_RECT, DRAW_GRID or DRAW_ARRAY", kind)),
    };
    if pipeline.vertex_data.len() > most_vertex_buffers {
        return tokens.fail(format!(
            "{kind} gives only a position, and the pipeline has VERTEX_DATA"
        ));
    }
    tokens.expect("POS")?;
    let [x, y] = tokens.several(Tokens::float)?;
    tokens.expect("SIZE")?;
    let [width, height] = tokens.several(Tokens::float)?;
    let area = normalised([x, y, width, height], pipeline.framebuffer_size);
    if kind == "DRAW_RECT" {
        return Ok(Drawing::Rectangle {
            area,
            topology: Topology::TriangleStrip,
        });
    }
    tokens.expect("CELLS")?;
    Ok(Drawing::Grid {
        area,
        cells: tokens.several(Tokens::positive)?,
    })
}

fn array(tokens: &mut Tokens, pipeline: &Pipeline, buffers: &[Buffer]) -> Result<Drawing> {
    tokens.expect("AS")?;
    let topology = tokens.parse("a topology", |name| pipeline.state.topology(name))?;
    let (mut is_indexed, mut first, mut count) = (false, 0, None);
    let (mut first_instance, mut instances) = (0, 1);
    while let Some(key) = tokens.next() {
        match key {
            "INDEXED" => is_indexed = true,
            "START_IDX" => first = tokens.integer()?,
            "COUNT" => count = Some(tokens.positive()?),
            "START_INSTANCE" => first_instance = tokens.integer()?,
            "INSTANCE_COUNT" => instances = tokens.positive()?,
            _ => return tokens.fail(format!("`{key}` is not known in DRAW_ARRAY")),
        }
    }
    let (source, command) = match is_indexed {
        true => (pipeline.index_data, "INDEX_DATA"),
        false => (
            pipeline.vertex_data.first().map(|data| data.buffer),
            "VERTEX_DATA",
        ),
    };
    let Some(source) = source.map(|index| &buffers[index]) else {
        return tokens.fail(format!("the draw needs a pipeline with {command}"));
    };
    let available = u32::try_from(source.count)
        .unwrap_or(u32::MAX)
        .saturating_sub(first);
    let count = count.unwrap_or(available);
    if count > available || count == 0 {
        return tokens.fail(format!(
            "the draw reaches past the end of `{}`",
            source.name
        ));
    }
    Ok(Drawing::Array {
        topology,
        is_indexed,
        first,
        count,
        first_instance,
        instances,
    })
}

fn trace(tokens: &mut Tokens, rays: &Rays) -> Result<Work> {
    if rays.is_library {
        return tokens.fail("a library cannot be run");
    }
    let mut tables: [Vec<GroupPlace>; 4] = Default::default();
    while !tokens.has_number() {
        let kind = tokens.choice(&[("RAYGEN", 0), ("MISS", 1), ("HIT", 2), ("CALL", 3)])?;
        let what = "a shader binding table of the pipeline";
        tables[kind] = tokens.parse(what, |name| rays.tables.get(name))?.clone();
    }
    if tables[0].len() != 1 {
        return tokens.fail("the run needs a RAYGEN table of one group");
    }
    Ok(Work::Trace {
        tables,
        size: tokens.several(Tokens::integer)?,
    })
}
