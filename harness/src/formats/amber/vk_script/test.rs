//! The section `[test]`: its draws, clears and probes.

use super::{FIRST_PIPELINE, FRAMEBUFFER, Parser, STAGES, state};
use crate::formats::amber::checks::{Area, Check, Tolerance};
use crate::formats::amber::script::{Action, Drawing, Step, Work, normalised};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::model::plan::Topology;
use hlslc::builtins::Stage;

impl Parser {
    pub(super) fn test(&mut self, tokens: &mut Tokens) -> Result<()> {
        while let Some(command) = tokens.next_on_any_line() {
            let line = tokens.line();
            let action = self.command(command, tokens)?;
            self.script
                .steps
                .extend(action.map(|action| Step { line, action }));
            tokens.end_line()?;
        }
        Ok(())
    }

    /// A command that only changes the state has no action.
    fn command(&mut self, command: &str, tokens: &mut Tokens) -> Result<Option<Action>> {
        match command {
            "ssbo" => return self.storage_buffer(tokens),
            "uniform" => return self.uniform(tokens),
            "clear" => return clear(tokens).map(Some),
            "probe" | "relative" => {
                return Ok(Some(Action::Check(
                    self.probe(command == "relative", tokens)?,
                )));
            }
            "draw" => {
                let drawing = self.drawing(tokens)?;
                return self.run(Stage::Vertex, Work::Draw(drawing), tokens);
            }
            "compute" if tokens.peek() != Some("entrypoint") => {
                let groups = tokens.several(Tokens::integer)?;
                return self.run(Stage::Compute, Work::Dispatch(groups), tokens);
            }
            "vertex" | "tessellation" | "geometry" | "fragment" | "compute" => {
                self.entry_point(command, tokens)?
            }
            "tolerance" => {
                self.tolerances = Tolerance::read_all(tokens)?;
                if ![1, 4].contains(&self.tolerances.len()) {
                    return tokens.fail("there is one tolerance, or four");
                }
            }
            "patch" => {
                tokens.expect("parameter")?;
                tokens.expect("vertices")?;
                self.pipeline.state.patch_points = Some(tokens.positive()?);
            }
            _ => state::set(&mut self.pipeline.state, command, tokens)?,
        }
        Ok(None)
    }

    fn run(&mut self, needed: Stage, work: Work, tokens: &Tokens) -> Result<Option<Action>> {
        if !self.has(needed) {
            return tokens.fail(format!("the script has no {} shader", needed.name()));
        }
        let pipelines = &mut self.script.pipelines;
        if pipelines.last() != Some(&self.pipeline) {
            pipelines.push(self.pipeline.clone());
        }
        Ok(Some(Action::Run {
            pipeline: pipelines.len() - 1,
            work,
        }))
    }

    fn entry_point(&mut self, first_word: &str, tokens: &mut Tokens) -> Result<()> {
        let name = match first_word {
            "tessellation" => format!("{first_word} {}", tokens.word("control or evaluation")?),
            _ => first_word.to_owned(),
        };
        let stage = STAGES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, stage)| *stage);
        let shader = self
            .pipeline
            .shaders
            .iter_mut()
            .find(|shader| Some(shader.stage) == stage);
        let shader =
            shader.ok_or_else(|| tokens.fault(format!("the script has no {name} shader")))?;
        tokens.expect("entrypoint")?;
        shader.entry = tokens.word("the entry point's name")?.to_owned();
        Ok(())
    }

    fn drawing(&self, tokens: &mut Tokens) -> Result<Drawing> {
        let is_rectangle = tokens.choice(&[("rect", true), ("arrays", false)])?;
        let names = if is_rectangle {
            ["ortho", "patch"]
        } else {
            ["indexed", "instanced"]
        };
        let mut given = [false; 2];
        while let Some(modifier) = names.iter().position(|name| tokens.takes(name)) {
            given[modifier] = true;
        }
        if is_rectangle {
            self.rectangle(given, tokens)
        } else {
            self.array(given, tokens)
        }
    }

    fn rectangle(&self, [is_ortho, is_patch]: [bool; 2], tokens: &mut Tokens) -> Result<Drawing> {
        if self.pipeline.vertex_data.len() > 1 {
            return tokens.fail("a rectangle gives only a position, and there is more vertex data");
        }
        let area = tokens.several(Tokens::float)?;
        Ok(Drawing::Rectangle {
            area: if is_ortho {
                normalised(area, self.pipeline.framebuffer_size)
            } else {
                area
            },
            topology: match is_patch {
                true => Topology::Patches(self.pipeline.state.patch_points.unwrap_or(4)),
                false => Topology::TriangleStrip,
            },
        })
    }

    fn array(&self, [is_indexed, is_instanced]: [bool; 2], tokens: &mut Tokens) -> Result<Drawing> {
        let topology = tokens.parse("a topology", |name| self.pipeline.state.topology(name))?;
        let [first, count] = tokens.several(Tokens::integer)?;
        let instances = if is_instanced && tokens.has_number() {
            tokens.integer()?
        } else {
            1
        };
        Ok(Drawing::Array {
            topology,
            is_indexed,
            first,
            count,
            first_instance: 0,
            instances,
        })
    }

    fn probe(&mut self, is_relative: bool, tokens: &mut Tokens) -> Result<Check> {
        if is_relative {
            tokens.expect("probe")?;
        } else if tokens.takes("ssbo") {
            return self.probe_buffer(tokens);
        }
        let is_whole = tokens.takes("all");
        let has_size = !is_whole && tokens.takes("rect");
        let channels = tokens.choice(&[("rgb", 3), ("rgba", 4)])?;
        let area = if is_whole {
            Area::WHOLE
        } else {
            let numbers = tuple(tokens, if has_size { 4 } else { 2 })?;
            if numbers.iter().any(|number| *number < 0.0) {
                return tokens.fail("a probe's place and size cannot be negative");
            }
            let (corner, size) = ([numbers[0], numbers[1]], numbers[2..].try_into().ok());
            let [width, height] = size.unwrap_or([1.0; 2]);
            match is_relative {
                true => Area::Relative { corner, size },
                false => Area::Pixels([corner[0], corner[1], width, height].map(|it| it as u32)),
            }
        };
        let color = tuple(tokens, channels)?;
        Ok(Check::Color {
            buffer: FRAMEBUFFER,
            area,
            color,
            tolerances: self.tolerances.clone(),
        })
    }
}

/// Reads `count` numbers, which may stand in brackets and have commas between them.
fn tuple(tokens: &mut Tokens, count: usize) -> Result<Vec<f32>> {
    let is_bracketed = tokens.takes("(");
    let mut numbers = vec![tokens.float()?];
    while numbers.len() < count {
        tokens.takes(",");
        numbers.push(tokens.float()?);
    }
    if is_bracketed {
        tokens.expect(")")?;
    }
    Ok(numbers)
}

fn clear(tokens: &mut Tokens) -> Result<Action> {
    let pipeline = FIRST_PIPELINE;
    Ok(match tokens.next() {
        None => Action::Clear { pipeline },
        Some("color") => Action::SetClearColor {
            pipeline,
            color: tokens.several(Tokens::float)?,
        },
        Some("depth") => Action::SetClearDepth {
            pipeline,
            depth: tokens.float()?,
        },
        Some("stencil") => Action::SetClearStencil {
            pipeline,
            stencil: tokens.stencil_bits()?,
        },
        Some(word) => return Err(tokens.unexpected("color, depth or stencil", word)),
    })
}
