//! One buffer behind two descriptors. Unless a module declares that, a driver may take a write
//! through one to leave the other as it was.

use super::Visit;
use crate::model::plan::Pass;
use crate::spirv::{Index, Instruction};
use rspirv::spirv::{Decoration, Op};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(in super::super) struct Aliases {
    /// The buffers that are bound more than once.
    watched: HashSet<usize>,
    /// By invocation, buffer and offset: the last write, and its descriptor.
    writes: HashMap<(u32, usize, usize), (Visit, u64)>,
}

impl Aliases {
    /// `modules` are those of the plan.
    pub fn of(pass: &Pass, modules: &[Index]) -> Aliases {
        let descriptors = pass.bindings.iter().flat_map(|it| &it.descriptors);
        let (buffers, mut seen) = (
            descriptors.filter_map(|it| Some(it.buffer_range()?.buffer)),
            HashSet::new(),
        );
        let mut watched: HashSet<_> = buffers.filter(|&buffer| !seen.insert(buffer)).collect();
        let is_aliased = |it: &Instruction| {
            it.is(Op::Decorate) && it.operands.get(1) == Some(&(Decoration::Aliased as u32))
        };
        watched.retain(|_| {
            !pass
                .shaders
                .iter()
                .any(|it| modules[it.module].instructions().iter().any(is_aliased))
        });
        Aliases {
            watched,
            writes: HashMap::new(),
        }
    }

    /// Gives the invocation's earlier write of this place through another descriptor.
    pub fn record(
        &mut self,
        buffer: usize,
        offset: usize,
        descriptor: u64,
        visit: Visit,
    ) -> Option<Visit> {
        if !self.watched.contains(&buffer) {
            return None;
        }
        let key = (visit.invocation, buffer, offset);
        let earlier = match visit.touch.writes() {
            true => self.writes.insert(key, (visit, descriptor)),
            false => self.writes.get(&key).copied(),
        };
        earlier
            .filter(|&(_, own)| own != descriptor)
            .map(|(write, _)| write)
    }
}
