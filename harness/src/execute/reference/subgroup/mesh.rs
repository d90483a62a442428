//! The rules on how a mesh shader uses its outputs.

use super::Subgroup;
use crate::execute::reference::memory::Touch;
use crate::execute::reference::program::Variable;
use crate::execute::reference::stop::{Result, Rule};
use crate::execute::reference::value::has_lane;

impl Subgroup {
    /// `cell` lies in the output `variable`.
    pub(super) fn check_mesh_output(
        &self,
        variable: &Variable,
        cell: usize,
        lane: usize,
        touch: Touch,
    ) -> Result<()> {
        let name = &variable.name;
        if !touch.writes() {
            return Rule::MeshOrder.broken(format!("the output `{name}` is read"));
        }
        if !has_lane(self.counted, lane) {
            return Rule::MeshOrder.broken(format!(
                "the output `{name}` is written before the counts are set"
            ));
        }
        let mut ports = self.program.outputs.iter();
        let is_per_primitive =
            ports.any(|port| variable.cells.contains(&port.cell) && port.is_of_mesh_primitive());
        let (index, count) = (
            (cell - variable.cells.start) / variable.element.unwrap_or(usize::MAX),
            self.counts[1],
        );
        if is_per_primitive && index >= count as usize {
            return Rule::MeshCounts.broken(format!(
                "`{name}` is written for primitive {index} of {count}"
            ));
        }
        Ok(())
    }
}
