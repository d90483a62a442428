//! A graphics pass, primitive by primitive:
//!
//! ```text
//! assembly → vertex → tessellation → geometry ─┐
//!                              task → mesh ────┴→ clip → raster → fragment → output
//! ```

mod assembly;
mod clip;
mod fragment;
mod geometry;
mod mesh;
mod output;
mod raster;
mod tessellation;
mod tessellator;
mod vertex;

use super::group::Group;
use super::machine::Machine;
use super::program::{Key, Port, Program};
use super::stop::Result;
use super::subgroup::Subgroup;
use super::value::{Doubt, Value};
use crate::model::plan::{DrawRecord, Graphics};
use fragment::Fragments;
use hlslc::builtins::Stage;
use rspirv::spirv::BuiltIn;
use std::rc::Rc;

/// The outputs of one vertex, patch or primitive.
#[derive(Clone, Default)]
struct Varyings(Vec<(Key, Value)>);

impl Varyings {
    fn of_lane(subgroup: &Subgroup, lane: usize) -> Varyings {
        let ports = subgroup.program.outputs.iter();
        Varyings(
            ports
                .map(|port| (port.key, subgroup.registers.get(port.cell, lane)))
                .collect(),
        )
    }

    /// One element of the chosen outputs, of those that a group shares.
    fn of_group(group: &Group, element: usize, is_chosen: impl Fn(&Port) -> bool) -> Varyings {
        let ports = group.program.outputs.iter().filter(|port| is_chosen(port));
        let read = |port: &Port| {
            let (count, stride) = port.elements.unwrap_or((1, 0));
            (element < count).then(|| (port.key, group.shared.cells[port.cell + element * stride]))
        };
        Varyings(ports.filter_map(read).collect())
    }

    fn doubted(mut self, doubt: Doubt) -> Varyings {
        for (_, value) in &mut self.0 {
            *value = value.doubted(doubt);
        }
        self
    }

    fn get(&self, key: Key) -> Option<Value> {
        self.0
            .iter()
            .find(|(own, _)| *own == key)
            .map(|(_, value)| *value)
    }

    fn builtin(&self, builtin: BuiltIn, part: usize) -> Option<Value> {
        self.get(Key::BuiltIn(builtin, part))
    }
}

#[derive(Clone)]
struct Primitive {
    /// The provoking vertex comes first.
    vertices: Vec<Rc<Varyings>>,
    /// What a mesh shader writes for the primitive as a whole.
    own: Varyings,
    id: u32,
}

impl Primitive {
    fn new(vertices: Vec<Rc<Varyings>>, id: u32) -> Primitive {
        Primitive {
            vertices,
            own: Varyings::default(),
            id,
        }
    }

    /// An output that is not interpolated.
    fn flat(&self, key: Key) -> Option<Value> {
        self.own.get(key).or_else(|| self.vertices[0].get(key))
    }
}

/// The stages of a pass, and where it is in its draws.
struct Pipeline<'a> {
    state: &'a Graphics,
    programs: &'a [Rc<Program>],
    /// The groups that are not running, kept for their next use.
    idle: Vec<Group>,
    fragments: Fragments<'a>,
    view: u32,
    draw_index: u32,
}

pub(super) fn draw(
    machine: &mut Machine,
    state: &Graphics,
    programs: &[Rc<Program>],
) -> Result<()> {
    let fragments = Fragments::new(machine, state, programs)?;
    let mut pipeline = Pipeline {
        state,
        programs,
        idle: Vec::new(),
        fragments,
        view: 0,
        draw_index: 0,
    };
    for draw in &state.draws {
        for (index, &record) in (0..).zip(&draw.records) {
            pipeline.draw_index = if draw.indirect { index } else { 0 };
            for view in (0..u32::BITS).filter(|view| state.view_mask.max(1) >> view & 1 != 0) {
                (pipeline.view, pipeline.fragments.view) = (view, view);
                match record {
                    DrawRecord::MeshTasks { groups } => pipeline.draw_tasks(machine, groups)?,
                    _ => pipeline.draw_vertices(machine, record, draw.indices)?,
                }
            }
        }
    }
    output::resolve(machine, state)
}

impl Pipeline<'_> {
    fn program(&self, stage: Stage) -> Option<Rc<Program>> {
        self.programs
            .iter()
            .find(|program| program.stage == stage)
            .cloned()
    }

    /// An idle group of the program, or else a new one with room for `capacity` invocations.
    fn take_group(
        &mut self,
        machine: &Machine,
        program: &Rc<Program>,
        capacity: usize,
    ) -> Result<Group> {
        match self
            .idle
            .iter()
            .position(|group| Rc::ptr_eq(&group.program, program))
        {
            Some(position) => Ok(self.idle.swap_remove(position)),
            None => {
                let whole_subgroup = Group::subgroup_size(machine, program);
                Group::new(machine, program, capacity.max(whole_subgroup))
            }
        }
    }

    /// The builtins that are the same for a whole draw.
    fn draw_input(&self, builtin: BuiltIn) -> Option<u32> {
        match builtin {
            BuiltIn::ViewIndex => Some(self.view),
            BuiltIn::DrawIndex => Some(self.draw_index),
            _ => None,
        }
    }
}
