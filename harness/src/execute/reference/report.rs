//! Puts what a run found into words.

use super::machine::Machine;
use super::memory::Memory;
use super::stop::Violation;
use super::value::{Class, Doubt, Reason, Site};
use crate::model::plan::{Certainty, Doubted, ReadResource, Readback, Remarks, Shader, Texels};
use rspirv::spirv::Op;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

/// The shader that a range of sites belongs to.
pub(super) struct Origin {
    pub sites: Range<Site>,
    pub shader: Shader,
}

/// What a person calls an invocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Name {
    Nobody,
    InWorkgroup {
        local: [u32; 3],
        workgroup: [u32; 3],
    },
    Vertex {
        index: u32,
        instance: u32,
    },
    OfPrimitive {
        invocation: u32,
        primitive: u32,
    },
    Fragment {
        x: u32,
        y: u32,
        sample: u32,
        primitive: u32,
    },
    Ray {
        launch: [u32; 3],
    },
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |[x, y, z]: [u32; 3]| format!("({x},{y},{z})");
        match *self {
            Name::Nobody => f.write_str("the pipeline"),
            Name::InWorkgroup { local, workgroup } => {
                write!(
                    f,
                    "invocation {} of workgroup {}",
                    place(local),
                    place(workgroup)
                )
            }
            Name::Vertex { index, instance } => write!(f, "vertex {index} of instance {instance}"),
            Name::OfPrimitive {
                invocation,
                primitive,
            } => write!(f, "invocation {invocation} of primitive {primitive}"),
            Name::Fragment {
                x,
                y,
                sample,
                primitive,
            } => {
                write!(
                    f,
                    "the fragment at ({x},{y}), sample {sample}, of primitive {primitive}"
                )
            }
            Name::Ray { launch } => write!(f, "the launch {}", place(launch)),
        }
    }
}

impl Machine<'_> {
    fn origin(&self, site: Site) -> Option<&Origin> {
        self.origins
            .iter()
            .find(|origin| site != 0 && origin.sites.contains(&site))
    }

    fn shader_at(&self, site: Site) -> Option<String> {
        let shader = &self.origin(site)?.shader;
        Some(format!("{} shader `{}`", shader.stage.name(), shader.entry))
    }

    /// The source line of a site, or else its instruction and its offset.
    fn place(&self, site: Site) -> String {
        let Some(origin) = self.origin(site) else {
            return "a fixed-function stage".into();
        };
        let (index, offset) = (
            &self.indices[origin.shader.module],
            (site - origin.sites.start) as usize,
        );
        let position = index
            .instructions()
            .partition_point(|it| it.offset < offset);
        let instruction = index.instructions().get(position);
        let variable = instruction.filter(|it| it.is(Op::Variable));
        if let Some(name) = variable.and_then(|it| index.name(it.result?)) {
            return format!("the variable `{name}`");
        }
        if let Some(mut line) = index.source_line(position) {
            let folder = std::env::current_dir().unwrap_or_default();
            if let Ok(inside) = Path::new(&line.file).strip_prefix(folder) {
                line.file = inside.display().to_string();
            }
            return line.to_string();
        }
        match instruction.and_then(|it| it.op()) {
            Some(op) => format!("Op{op:?}, byte {}", 4 * offset),
            None => format!("byte {}", 4 * offset),
        }
    }

    fn explain(&self, doubt: Doubt) -> String {
        let explained = doubt
            .cause()
            .map(|(reason, site)| format!("{reason}, at {}", self.place(site)));
        explained.unwrap_or_default()
    }

    pub fn describe(&self, violation: &Violation) -> String {
        let mut text = violation.what.clone();
        if let Some(shader) = violation
            .actors
            .last()
            .and_then(|actor| self.shader_at(actor.site))
        {
            text += &format!(", in {shader}");
        }
        for actor in &violation.actors {
            let name = self.clock.invocations[actor.invocation as usize].name;
            text += &format!(
                "\n  {} by {name}, at {}",
                actor.verb,
                self.place(actor.site)
            );
        }
        if !violation.poison.is_exact() {
            text += &format!(
                "\n  The value is poison since {}",
                self.explain(violation.poison)
            );
        }
        format!("{text}\n  {}", violation.rule)
    }

    /// The bytes of a memory that are not exact, by their cause.
    fn doubts_in(&self, memory: &Memory, resource: ReadResource) -> Vec<Doubted> {
        let mut by_cause = BTreeMap::new();
        for (offset, doubt) in memory.doubts.changed() {
            let cause = doubt.cause().map(|(reason, site)| (reason as u8, site));
            let doubted = by_cause.entry(cause).or_insert_with(|| Doubted {
                resource,
                bytes: Vec::new(),
                certainty: match doubt.class() {
                    Class::Poison => Certainty::Poison,
                    Class::Open => Certainty::Open,
                    _ => Certainty::Bounded,
                },
                radius: 0.0,
                is_tried: matches!(
                    doubt.cause(),
                    Some((Reason::Subgroup | Reason::Edge | Reason::ZeroSign, _))
                ),
                cause: self.explain(doubt),
            });
            doubted.radius = doubted.radius.max(doubt.radius);
            match doubted.bytes.last_mut() {
                Some(last) if last.end == offset => last.end += 1,
                _ => doubted.bytes.push(offset..offset + 1),
            }
        }
        by_cause.into_values().collect()
    }

    pub fn into_readback(mut self) -> Readback {
        let warnings = self.warnings.iter().map(|it| self.describe(it)).collect();
        let mut remarks = Remarks {
            warnings,
            doubts: Vec::new(),
        };
        let plan = self.plan;
        let mut take = |memory: usize, resource: ReadResource, is_wanted: bool| {
            if !is_wanted {
                return Vec::new();
            }
            remarks
                .doubts
                .extend(self.doubts_in(&self.memories[memory], resource));
            std::mem::take(&mut self.memories[memory].bytes)
        };
        let mut readback = Readback::default();
        for (index, buffer) in plan.buffers.iter().enumerate() {
            readback
                .buffers
                .push(take(index, ReadResource::Buffer(index), buffer.read_back));
        }
        for (index, image) in plan.images.iter().enumerate() {
            let memory = plan.buffers.len() + index;
            readback.images.push(Texels {
                data: take(memory, ReadResource::Image(index), image.read_back),
                stencil: take(
                    memory + plan.images.len(),
                    ReadResource::Stencil(index),
                    image.read_back,
                ),
            });
        }
        Readback {
            remarks,
            ..readback
        }
    }
}
