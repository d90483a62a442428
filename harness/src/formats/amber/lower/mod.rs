//! Turns a script into a [`Plan`], and into the checks that its readback must satisfy.

mod contents;
mod draws;
mod memory;
mod passes;
mod rays;

use super::checks::{Check, Comparison, Measure};
use super::judge::Colors;
use super::script::{Action, Script, Step};
use super::shaders::Sources;
use super::tokens::Fault;
use crate::model::case::{NO_CHECK, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;
use crate::model::plan::{ClearValue, Command, DepthRules, Plan};
use crate::spirv::reflect::{Number, Scalar};
use memory::{Access, Memory, Snapshot};
use std::collections::HashMap;

/// Of the steps that run, with `REPEAT` written out.
const MAX_STEPS: usize = 100_000;

pub(super) struct Lowered<'a> {
    /// It has no modules yet.
    pub plan: Plan,
    pub observations: Vec<Observation<'a>>,
}

/// One check, at one of the times that the script comes to it.
pub(super) struct Observation<'a> {
    pub check: &'a Check,
    line: usize,
    /// Which round of its `REPEAT` this is, from 1.
    round: Option<u32>,
    /// The contents of [`Check::buffers`] at that time.
    pub seen: Vec<Snapshot>,
}

impl Lowered<'_> {
    /// Why the checks would hold whatever the device did, if that is so.
    pub fn weakness(&self) -> Option<&'static str> {
        let Plan {
            passes, commands, ..
        } = &self.plan;
        let clears = commands
            .iter()
            .any(|it| matches!(it, Command::Clear { .. }));
        if self.observations.is_empty() {
            Some(NO_CHECK)
        } else if !self.observations.iter().any(Observation::sees_the_device) {
            Some("it checks nothing that the device could have changed")
        } else if !clears && passes.iter().all(|pass| pass.work.is_empty()) {
            Some("it checks nothing, since it clears, dispatches, draws and traces nothing")
        } else {
            None
        }
    }
}

impl Observation<'_> {
    fn sees_the_device(&self) -> bool {
        let is_with_itself =
            matches!(self.check, Check::Buffers { buffer, other, .. } if buffer == other);
        !is_with_itself && self.seen.iter().any(Snapshot::is_from_device)
    }

    pub fn subject(&self, buffer: &str) -> String {
        let round = self
            .round
            .map(|round| format!(", round {round}"))
            .unwrap_or_default();
        format!("{buffer} at line {}{round}", self.line)
    }
}

/// Why a script gives no plan.
pub(super) enum Refusal {
    Fault(Fault),
    NotRun(NotRun),
}

/// A [`Refusal`] that has no line yet.
enum Problem {
    Wrong(String),
    NotRun(NotRun),
}

impl<T: Into<String>> From<T> for Problem {
    fn from(message: T) -> Problem {
        Problem::Wrong(message.into())
    }
}

type Result<T> = std::result::Result<T, Problem>;

pub(super) fn lower<'a>(
    script: &'a Script,
    device: &'a DeviceInfo,
) -> std::result::Result<Lowered<'a>, Refusal> {
    let plan = Plan {
        samplers: script.samplers.clone(),
        acceleration_structures: script.scenes.clone(),
        robust_access: script.needs.has("robustBufferAccess"),
        depth_rules: DepthRules {
            unrestricted_range: script.needs.has("VK_EXT_depth_range_unrestricted"),
            clamp_zero_one: script.needs.has("depthClampZeroOne"),
        },
        ..Plan::default()
    };
    let mut lowering = Lowering {
        script,
        device,
        sources: Sources::of(script),
        memory: Memory::new(&script.buffers, plan),
        clears: HashMap::new(),
        generated_vertices: HashMap::new(),
        checks: Vec::new(),
        steps_taken: 0,
    };
    let lowered = lowering.steps(&script.steps, None);
    if let Some(why) = lowering.memory.shortage.take() {
        return Err(Refusal::NotRun(NotRun::Skip(SkipCause::Tool, why)));
    }
    lowered?;
    let (plan, snapshots) = lowering.memory.finish();
    let observe = |(observation, indices): (Observation<'a>, Vec<usize>)| Observation {
        seen: indices
            .into_iter()
            .map(|index| snapshots[index].clone())
            .collect(),
        ..observation
    };
    Ok(Lowered {
        plan,
        observations: lowering.checks.into_iter().map(observe).collect(),
    })
}

struct Lowering<'a> {
    script: &'a Script,
    device: &'a DeviceInfo,
    sources: Sources<'a>,
    memory: Memory<'a>,
    /// By pipeline.
    clears: HashMap<usize, Clear>,
    /// The plan's buffer for the rectangle or grid of each line, which a `REPEAT` uses again.
    generated_vertices: HashMap<usize, usize>,
    /// Each with the indices of its snapshots, whose places are final only at the end.
    checks: Vec<(Observation<'a>, Vec<usize>)>,
    steps_taken: usize,
}

#[derive(Clone, Copy)]
struct Clear {
    color: [f32; 4],
    depth: f32,
    stencil: u8,
}

impl<'a> Lowering<'a> {
    fn steps(&mut self, steps: &'a [Step], round: Option<u32>) -> std::result::Result<(), Refusal> {
        for step in steps {
            self.step(step, round).map_err(|problem| match problem {
                Problem::Wrong(message) => Refusal::Fault(Fault {
                    line: step.line,
                    message,
                }),
                Problem::NotRun(not_run) => Refusal::NotRun(not_run),
            })?;
            if let Action::Repeat { count, steps } = &step.action
                && !steps.is_empty()
            {
                (1..=*count).try_for_each(|round| self.steps(steps, Some(round)))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, &Step { line, ref action }: &'a Step, round: Option<u32>) -> Result<()> {
        self.steps_taken += 1;
        if self.steps_taken > MAX_STEPS {
            return Err(
                format!("the script runs more than the limit of {MAX_STEPS} commands").into(),
            );
        }
        match *action {
            Action::SetClearColor { pipeline, color } => self.clear_values(pipeline).color = color,
            Action::SetClearDepth { pipeline, depth } => self.depth_clear(pipeline)?.depth = depth,
            Action::SetClearStencil { pipeline, stencil } => {
                self.depth_clear(pipeline)?.stencil = stencil
            }
            Action::Clear { pipeline } => self.clear(pipeline)?,
            Action::Copy { from, to } => self.memory.copy(from, to)?,
            Action::Write {
                buffer,
                offset,
                ref bytes,
            } => self.memory.write(buffer, offset, bytes)?,
            Action::Run { pipeline, ref work } => {
                self.run(&self.script.pipelines[pipeline], work, line)?
            }
            Action::Check(ref check) => {
                let snapshots = check
                    .buffers()
                    .into_iter()
                    .map(|it| self.memory.snapshot(it, line));
                let snapshots = snapshots.collect::<std::result::Result<_, _>>()?;
                self.check_fits(check)?;
                self.checks.push((
                    Observation {
                        check,
                        line,
                        round,
                        seen: Vec::new(),
                    },
                    snapshots,
                ));
            }
            Action::Repeat { .. } => {}
        }
        Ok(())
    }

    fn clear_values(&mut self, pipeline: usize) -> &mut Clear {
        let first = Clear {
            color: [0.0; 4],
            depth: 1.0,
            stencil: 0,
        };
        self.clears.entry(pipeline).or_insert(first)
    }

    fn depth_clear(&mut self, pipeline: usize) -> Result<&mut Clear> {
        match self.script.pipelines[pipeline].depth_stencil {
            Some(_) => Ok(self.clear_values(pipeline)),
            None => Err("the pipeline has no depth and stencil buffer to clear".into()),
        }
    }

    fn clear(&mut self, index: usize) -> Result<()> {
        let Clear {
            color,
            depth,
            stencil,
        } = *self.clear_values(index);
        let pipeline = &self.script.pipelines[index];
        // Amber gives these floats' bits to a target of integers too.
        let color = ClearValue::Color(color.map(f32::to_bits));
        let colors = pipeline
            .colors
            .values()
            .map(|it| (it.buffer, it.level, color));
        // Amber clears in a render pass, whose end resolves the cleared samples.
        let colors = colors.chain(pipeline.resolves.iter().map(|&it| (it, 0, color)));
        let depth = ClearValue::DepthStencil { depth, stencil };
        for (buffer, level, value) in colors.chain(pipeline.depth_stencil.map(|it| (it, 0, depth)))
        {
            let image = self.target(buffer, matches!(value, ClearValue::Color(_)))?;
            self.memory.plan.commands.push(Command::Clear {
                image,
                level,
                value,
            });
        }
        Ok(())
    }

    /// The image for an attachment, of colour or else of depth and stencil.
    fn target(&mut self, buffer: usize, is_color: bool) -> Result<usize> {
        let image = self.memory.image(buffer, Access::Write)?;
        let (name, format) = (
            &self.script.buffers[buffer].name,
            self.memory.plan.images[image].format,
        );
        if format.is_color() != is_color {
            return Err(
                format!("the format of `{name}`, {format}, does not suit its attachment").into(),
            );
        }
        Ok(image)
    }

    /// Refuses a check that does not lie within its buffers, or that could not fail.
    fn check_fits(&self, check: &Check) -> Result<()> {
        let own = check.buffers()[0];
        let (buffer, size) = (&self.script.buffers[own], self.memory.size(own));
        let (name, element) = (&buffer.name, buffer.element());
        let problem = match check {
            Check::Numbers { offset, .. } if !offset.is_multiple_of(element.size) => {
                format!(
                    "the offset is not a multiple of {}, the size of an element",
                    element.size
                )
            }
            Check::Numbers {
                offset, numbers, ..
            } if offset + element.count_for(numbers.len()) * element.size > size => {
                format!("the values reach past the end of `{name}`, which has {size} bytes")
            }
            Check::Color { .. } if Colors::of(buffer).is_none() => {
                format!("`{name}` holds no colours")
            }
            Check::Color { area, .. } => {
                let [width, height, _] = buffer.extent;
                let has_pixels =
                    (width as usize).saturating_mul(height as usize) <= size / element.size;
                if has_pixels && area.within(buffer.extent).is_some() {
                    return Ok(());
                }
                format!("the area is empty, or not within the {width}x{height} pixels of `{name}`")
            }
            Check::Buffers { other, measure, .. } => {
                let theirs = &self.script.buffers[*other];
                let byte = Scalar {
                    number: Number::Uint,
                    bits: 8,
                };
                let is_rgba8 =
                    element.size == 4 && element.fields.iter().all(|it| it.scalar == byte);
                if element != theirs.element()
                    || buffer.declared.format() != theirs.declared.format()
                {
                    format!("`{name}` and `{}` differ in their types", theirs.name)
                } else if size != self.memory.size(*other)
                    || buffer.extent[..2] != theirs.extent[..2]
                {
                    format!("`{name}` and `{}` differ in their sizes", theirs.name)
                } else if matches!(measure, Measure::EarthMovers(_)) && !is_rgba8 {
                    "histograms need four channels of 8 bits".into()
                } else {
                    return Ok(());
                }
            }
            Check::Numbers {
                comparison: Comparison::Equal | Comparison::NotEqual,
                numbers,
                ..
            } => {
                for (field, &number) in element.run().zip(numbers) {
                    number.check_fits(field.scalar)?;
                }
                return Ok(());
            }
            Check::Numbers { .. } => return Ok(()),
        };
        Err(problem.into())
    }
}
