//! The task and mesh shaders.

use super::{Pipeline, Primitive, Varyings};
use crate::execute::reference::group::{Group, no_services};
use crate::execute::reference::machine::{Machine, position, volume};
use crate::execute::reference::program::{Port, Program};
use crate::execute::reference::stop::{Result, Rule, poison_decides, unsupported};
use crate::execute::reference::subgroup::Subgroup;
use crate::execute::reference::value::{Reason, Value, lanes};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, ExecutionMode as Mode, Op, StorageClass};
use std::rc::Rc;

const PAYLOAD: StorageClass = StorageClass::TaskPayloadWorkgroupEXT;

/// Runs a workgroup, and returns the counts that it gives to `op`.
fn run_for_counts(machine: &mut Machine, group: &mut Group, op: Op) -> Result<[u32; 3]> {
    let mut counts = [0; 3];
    group.run(machine, &mut |machine, subgroup, step| {
        let Some(lane) = lanes(subgroup.active).next().filter(|_| step.op == op) else {
            return no_services(machine, subgroup, step);
        };
        for (count, &operand) in counts.iter_mut().zip(&step.arguments) {
            let value = subgroup.get(operand, lane);
            if value.is_poison() {
                return poison_decides("a count", value.doubt);
            }
            *count = value.bits as u32;
        }
        if subgroup.counted != 0 || subgroup.active != subgroup.launched {
            return Rule::MeshOrder
                .broken("the counts are given twice, or in divergent control flow");
        }
        (subgroup.counted, subgroup.counts) = (subgroup.active, counts);
        Ok(())
    })?;
    let has_counted = |subgroup: &Subgroup| subgroup.counted != 0;
    if group.subgroups.iter().any(has_counted) && !group.subgroups.iter().all(has_counted) {
        return Rule::MeshOrder.broken("only part of a workgroup gives the counts");
    }
    Ok(counts)
}

impl Pipeline<'_> {
    pub(super) fn draw_tasks(&mut self, machine: &mut Machine, counts: [u32; 3]) -> Result<()> {
        let Some(task) = self.program(Stage::Amplification) else {
            return self.draw_meshes(machine, counts, &[]);
        };
        let mut group = self.take_group(machine, &task, volume(task.workgroup_size))?;
        for index in 0..volume(counts) {
            group.start_workgroup(machine, position(index, counts), counts, |builtin| {
                self.draw_input(builtin)
            })?;
            let meshes = run_for_counts(machine, &mut group, Op::EmitMeshTasksEXT)?;
            self.draw_meshes(
                machine,
                meshes,
                &group.shared.cells[task.only_variable(PAYLOAD)],
            )?;
        }
        self.idle.push(group);
        Ok(())
    }

    fn draw_meshes(
        &mut self,
        machine: &mut Machine,
        counts: [u32; 3],
        payload: &[Value],
    ) -> Result<()> {
        let Some(mesh) = self.program(Stage::Mesh) else {
            return unsupported("a draw of meshes with no mesh shader");
        };
        let mut group = self.take_group(machine, &mesh, volume(mesh.workgroup_size))?;
        for index in 0..volume(counts) {
            group.start_workgroup(machine, position(index, counts), counts, |builtin| {
                self.draw_input(builtin)
            })?;
            for (cell, value) in mesh.only_variable(PAYLOAD).zip(payload) {
                group.shared.cells[cell] = *value;
            }
            let [vertices, primitives, _] =
                run_for_counts(machine, &mut group, Op::SetMeshOutputsEXT)?;
            if Some(vertices) > mesh.mode(Mode::OutputVertices)
                || Some(primitives) > mesh.mode(Mode::OutputPrimitivesEXT)
            {
                return Rule::MeshCounts.broken(format!(
                    "{vertices} vertices and {primitives} primitives are more than are declared"
                ));
            }
            let vertex = |index| {
                Rc::new(Varyings::of_group(&group, index, |port| {
                    !port.is_of_mesh_primitive()
                }))
            };
            let vertices: Vec<_> = (0..vertices as usize).map(vertex).collect();
            for id in 0..primitives {
                let own = Varyings::of_group(&group, id as usize, Port::is_of_mesh_primitive);
                let is_culled = own
                    .builtin(BuiltIn::CullPrimitiveEXT, 0)
                    .is_some_and(Value::is_true);
                if !is_culled && !self.state.viewports.is_empty() {
                    let vertices = corners(&mesh, &own, &vertices)?;
                    self.fragments
                        .rasterise(machine, &Primitive { vertices, own, id })?;
                }
            }
        }
        self.idle.push(group);
        Ok(())
    }
}

fn corners(
    mesh: &Program,
    primitive: &Varyings,
    vertices: &[Rc<Varyings>],
) -> Result<Vec<Rc<Varyings>>> {
    let (builtin, count) = match () {
        _ if mesh.has_mode(Mode::OutputPoints) => (BuiltIn::PrimitivePointIndicesEXT, 1),
        _ if mesh.has_mode(Mode::OutputLinesEXT) => (BuiltIn::PrimitiveLineIndicesEXT, 2),
        _ => (BuiltIn::PrimitiveTriangleIndicesEXT, 3),
    };
    let corner = |part| {
        let index = primitive
            .builtin(builtin, part)
            .unwrap_or(Value::poison(Reason::Unwritten, 0));
        match vertices.get(index.bits as usize) {
            _ if index.is_poison() => poison_decides("a primitive's vertex", index.doubt),
            Some(vertex) => Ok(vertex.clone()),
            None => Rule::MeshCounts.broken(format!(
                "a primitive has vertex {} of {}",
                index.bits,
                vertices.len()
            )),
        }
    };
    (0..count).map(corner).collect()
}
