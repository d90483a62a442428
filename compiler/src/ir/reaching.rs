//! Which stores each load of a local can see, for the locals that are only loaded and stored whole.
//!
//! ```text
//! store(x, 1)                  // s1
//! if test { store(x, 2) }      // s2
//! a = load(x)                  // sees a phi of s1 and s2, in the block after the `if`
//! ```
//!
//! Each local is followed backwards from its loads, so a phi is made only where a load needs it.

use super::graph::Graph;
use super::*;

/// A variable that is live across many blocks takes time in proportion. Past this many steps for
/// each instruction, the remaining locals are not followed, so that time stays linear.
const STEPS_PER_INSTRUCTION: usize = 64;

/// Where a local's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Unset,
    Store(InstId),
    Phi(PhiId),
}

pub struct Phi {
    pub block: LabelId,
    pub local: LocalId,
    /// One for each of the block's predecessors.
    pub sources: SmallVec<[Source; 2]>,
}

#[derive(Default)]
pub struct Reaching {
    is_followed: Table<LocalId, bool>,
    loads: Table<InstId, Source>,
    pub phis: Table<PhiId, Phi>,
}

/// A load or a store, and the block that it is in.
type Use = (LabelId, InstId);

impl Reaching {
    pub fn of(module: &Module, function: &Function, graph: &Graph) -> Reaching {
        let mut search = Search {
            function,
            graph,
            found: Reaching {
                is_followed: table![false; function.locals.len()],
                loads: table![Source::Unset; function.insts.len()],
                phis: Table::new(),
            },
            at_start: table![None; graph.blocks.len()],
            last_store: table![None; graph.blocks.len()],
            steps_left: STEPS_PER_INSTRUCTION * graph.insts.len(),
        };
        // In order of first use, so that the result does not depend on how the locals are numbered.
        let mut uses = whole_uses(module, function, graph);
        for id in &graph.insts {
            if let Some(&Value::Local(local)) = function.insts[*id].arguments.first()
                && !uses[local].is_empty()
                && search.steps_left > 0
            {
                search.follow(local, &std::mem::take(&mut uses[local]));
            }
        }
        search.found
    }

    /// Whether `inst` loads or stores a local that is followed.
    pub fn covers(&self, inst: &Inst) -> bool {
        match (inst.op, inst.arguments.first()) {
            (Op::Load | Op::Store, Some(Value::Local(local))) => {
                self.is_followed.get(*local) == Some(&true)
            }
            _ => false,
        }
    }

    /// What a load that is covered sees.
    pub fn seen_by(&self, load: InstId) -> Source {
        self.loads[load]
    }
}

/// The loads and stores of each local, in order. A local that has any other use, or that holds an
/// array or a struct, has none listed.
fn whole_uses(module: &Module, function: &Function, graph: &Graph) -> Table<LocalId, Vec<Use>> {
    let is_numeric = |local: &Variable| {
        let held = module.as_pointer(local.ty).map(|(_, held)| module.ty(held));
        held.is_some_and(|ty| ty.scalar().is_some() || *ty == Type::Handle)
    };
    let mut is_whole: Table<LocalId, bool> = function.locals.iter().map(is_numeric).collect();
    let mut uses: Table<LocalId, Vec<Use>> = table![Vec::new(); function.locals.len()];
    for &label in &graph.order {
        for &id in graph.insts(label) {
            let inst = &function.insts[id];
            for (position, argument) in inst.arguments.iter().enumerate() {
                let Value::Local(local) = *argument else {
                    continue;
                };
                is_whole[local] &= position == 0 && matches!(inst.op, Op::Load | Op::Store);
                if is_whole[local] {
                    uses[local].push((label, id));
                } else {
                    uses[local].clear();
                }
            }
        }
    }
    uses
}

struct Search<'s> {
    function: &'s Function,
    graph: &'s Graph,
    found: Reaching,
    /// What the current local holds at the start of each block where it is live.
    at_start: Table<LabelId, Option<Source>>,
    /// Each block's last store to the current local.
    last_store: Table<LabelId, Option<InstId>>,
    steps_left: usize,
}

impl Search<'_> {
    fn follow(&mut self, local: LocalId, uses: &[Use]) {
        let mut exposed = Vec::new();
        for &(label, id) in uses {
            match (self.function.insts[id].op, self.last_store[label]) {
                (Op::Store, _) => self.last_store[label] = Some(id),
                (_, Some(store)) => self.found.loads[id] = Source::Store(store),
                (_, None) => exposed.push((label, id)),
            }
        }
        let live = self.live_blocks(&exposed);
        if self.place_phis(local, &live).is_some() {
            self.found.is_followed[local] = true;
            for (label, id) in exposed {
                self.found.loads[id] = self.at_start[label].unwrap_or(Source::Unset);
            }
        }
        for label in live {
            self.at_start[label] = None;
        }
        for (label, _) in uses {
            self.last_store[*label] = None;
        }
    }

    /// The blocks from whose start a load can be reached without passing a store, in order.
    fn live_blocks(&mut self, exposed: &[Use]) -> Vec<LabelId> {
        let mut pending: Vec<_> = exposed.iter().map(|(label, _)| *label).collect();
        let mut live = Vec::new();
        while let Some(label) = pending.pop() {
            if self.at_start[label].replace(Source::Unset).is_none() {
                live.push(label);
                let predecessors = self.graph.blocks[label].predecessors.iter();
                pending.extend(predecessors.filter(|from| self.last_store[**from].is_none()));
            }
        }
        live.sort_unstable_by_key(|label| self.graph.blocks[*label].position);
        live
    }

    fn at_end(&self, label: LabelId) -> Source {
        match self.last_store[label] {
            Some(store) => Source::Store(store),
            None => self.at_start[label].unwrap_or(Source::Unset),
        }
    }

    /// Sets `at_start` for the live blocks. At first no loop is taken to change the local. Each
    /// round gives a phi to the loops that the round before showed to do so. `None` if the steps
    /// run out.
    fn place_phis(&mut self, local: LocalId, live: &[LabelId]) -> Option<()> {
        let (blocks, first_phi) = (&self.graph.blocks, self.found.phis.len());
        let mut changing_loops = rustc_hash::FxHashSet::default();
        loop {
            self.found.phis.truncate(first_phi);
            let steps = live
                .iter()
                .map(|label| 1 + blocks[*label].predecessors.len())
                .sum();
            self.steps_left = self.steps_left.saturating_sub(steps);
            if self.steps_left == 0 {
                return None;
            }
            for &label in live {
                let block = &blocks[label];
                let earlier = block
                    .predecessors
                    .iter()
                    .filter(|from| blocks[**from].position < block.position);
                let mut sources = earlier.map(|from| self.at_end(*from));
                let first = sources.next().unwrap_or(Source::Unset);
                let agree =
                    sources.all(|source| source == first) && !changing_loops.contains(&label);
                self.at_start[label] = Some(if agree {
                    first
                } else {
                    let phi = Phi {
                        block: label,
                        local,
                        sources: SmallVec::new(),
                    };
                    Source::Phi(self.found.phis.push_and_get_key(phi))
                });
            }
            let known = changing_loops.len();
            for &label in live {
                // A loop's latch is the last block to go to its header.
                if let Some(&latch) = blocks[label].predecessors.last()
                    && blocks[latch].position > blocks[label].position
                    && Some(self.at_end(latch)) != self.at_start[label]
                {
                    changing_loops.insert(label);
                }
            }
            if changing_loops.len() == known {
                break;
            }
        }
        for id in (first_phi..self.found.phis.len()).map(PhiId::from) {
            let predecessors = &blocks[self.found.phis[id].block].predecessors;
            self.found.phis[id].sources =
                predecessors.iter().map(|from| self.at_end(*from)).collect();
        }
        Some(())
    }
}
