//! Derivatives. Lanes 0 and 1 of a quad are its upper row, and 0 and 2 its left column.

use super::Subgroup;
use crate::execute::reference::compute::excused;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::Step;
use crate::execute::reference::stop::{Result, Rule};
use crate::execute::reference::value::{Reason, lanes};
use rspirv::spirv::Op;

impl Subgroup {
    pub(super) fn has_whole_quad(&self, lane: usize) -> bool {
        self.active >> (lane & !3) & 0xF == 0xF
    }

    /// How a slot changes along x and along y, in the row and the column of `lane`.
    pub(super) fn slopes(&self, floats: &Floats, slot: usize, lane: usize) -> [Real; 2] {
        let at = |lane: usize| floats.read(self.registers.get(slot, lane));
        [1, 2].map(|bit| floats.subtract(at(lane | bit), at(lane & !bit)))
    }

    /// A coarse derivative may be either of the two fine ones.
    fn coarse_slopes(&self, floats: &Floats, slot: usize, lane: usize) -> [Real; 2] {
        let [first, last] = [lane & !3, lane | 3].map(|corner| self.slopes(floats, slot, corner));
        [0, 1].map(|axis| {
            let (first, last) = (first[axis], last[axis]);
            let chosen = if floats.chooser.lean() == 0.0 {
                first
            } else {
                last
            };
            let doubt = first.doubt.or(last.doubt);
            match (first.value - last.value).abs() <= first.radius() + last.radius() {
                true => Real { doubt, ..chosen },
                false => Real {
                    doubt: doubt.or(floats.doubt(Reason::Derivative)),
                    ..chosen
                },
            }
        })
    }

    pub(super) fn derivative(&mut self, machine: &Machine, step: &Step) -> Result<()> {
        use Op::*;
        let floats = self.floats(machine, step, step.result.scalar.width);
        for lane in lanes(self.active) {
            for part in 0..step.result.len {
                let slot = step.arguments[0].slot + part;
                let value = if self.has_whole_quad(lane) {
                    let [x, y] = match step.op {
                        DPdxFine | DPdyFine | FwidthFine => self.slopes(&floats, slot, lane),
                        _ => self.coarse_slopes(&floats, slot, lane),
                    };
                    Ok(floats.write(match step.op {
                        DPdx | DPdxFine | DPdxCoarse => x,
                        DPdy | DPdyFine | DPdyCoarse => y,
                        _ => floats.add(x.abs(), y.abs()),
                    }))
                } else {
                    Rule::DivergentDerivative.broken("a derivative in divergent control flow")
                };
                self.registers.set(
                    step.result.slot + part,
                    lane,
                    excused(value, self.helpers, lane, step)?,
                );
            }
        }
        Ok(())
    }
}
