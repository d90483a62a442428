//! Finds which uses of an input may see a wrong value.
//!
//! A use *steers* if a wrong value there could make the shader undefined: an index, a loop's
//! condition, a ray's direction. Such a use must keep the true value. A value or a local variable
//! can simply exist twice. A buffer, a varying, a payload or a branch exists only once, so it takes
//! the wrong value only if nothing steers by it, in any of the plan's shaders.
//!
//! One [`Graph`] of what flows where decides both. For this shader,
//!
//! ```text
//! uint id = thread.x;                id ──→ twice ──→ the buffer `seen`
//! uint twice = 2 * id;               │
//! seen[id] = twice;                  └────→ steers
//! ```
//!
//! the search forwards from the builtin reaches `id` and `twice`, so both are *doubled*. The search
//! backwards from what steers reaches `id` and not the buffer, so the store is a *sink*: it takes
//! the second copy. The mutant is:
//!
//! ```text
//! uint id = thread.x,   id2 = wrong(thread.x);
//! uint twice = 2 * id,  twice2 = 2 * id2;
//! seen[id] = twice2;
//! ```
//!
//! If a later pass did `other[seen[0]] = 1`, the buffer would steer too. There would be no sink,
//! and this case could not prove the builtin.
//!
//! Nor is the store in `seen[0] = table[id] == id` a sink. Its value is *mixed*: it would compare
//! what the true value looks up with the wrong one, which no faulty driver does.

use super::graph::{Graph, GraphBuilder, Holder};
use super::program::Program;
use super::site::Site;
use crate::model::plan::Plan;
use crate::spirv::Id;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Flow {
    /// The values, local pointers and parameters that have a second copy, and the functions that
    /// return one.
    pub doubled: HashSet<Id>,
    /// The operand that takes the second copy in place of the first, by its instruction's offset.
    pub sinks: HashMap<usize, usize>,
    /// Whether a store would be a sink if its value were not mixed.
    pub has_mixed_records: bool,
    /// Whether any use keeps the true value.
    pub steers: bool,
}

/// The input at `site` belongs to `programs[mutated]`.
pub(super) fn analyse(plan: &Plan, programs: &[Program], mutated: usize, site: &Site) -> Flow {
    let mut graph = Graph::default();
    for other in (0..programs.len()).filter(|&other| other != mutated) {
        GraphBuilder::add_program(plan, programs, other, &mut graph);
    }
    let builder = GraphBuilder::add_program(plan, programs, mutated, &mut graph);
    let (program, graph) = (&programs[mutated], &*builder.graph);

    let all_edges = graph.edges.iter().chain(&graph.decisions);
    let steering = reach(
        vec![Holder::Steers],
        all_edges.map(|&(from, to)| (to, from)),
    );

    let sources = site.read_values(program).into_iter();
    let sources = sources.map(|id| Holder::Local {
        program: mutated,
        id,
    });
    let can_double =
        |to: &Holder| matches!(to, Holder::Local { .. }) && !builder.opaque.contains(to);
    let doubling_edges = graph.edges.iter().filter(|(_, to)| can_double(to));
    let reached = reach(sources.collect(), doubling_edges.copied());

    let looked_up = graph
        .lookups
        .iter()
        .filter(|(key, _)| reached.contains(key));
    let mixed = reach(
        looked_up.map(|&(_, found)| found).collect(),
        graph
            .edges
            .iter()
            .chain(&graph.decisions)
            .copied()
            .filter(|(_, to)| !matches!(to, Holder::Buffer(_) | Holder::Steers)),
    );

    let mut flow = Flow {
        steers: !reached.is_disjoint(&steering),
        ..Flow::default()
    };
    for id in program
        .index
        .instructions()
        .iter()
        .filter_map(|it| it.result)
    {
        if reached.contains(&builder.holder(id)) {
            flow.doubled.insert(id);
        }
    }
    for write in &builder.writes {
        let value = write.instruction.operands[write.operand];
        if flow.doubled.contains(&value) && !steering.contains(&write.to) {
            if mixed.contains(&builder.holder(value)) {
                flow.has_mixed_records = true;
            } else {
                flow.sinks.insert(write.instruction.offset, write.operand);
            }
        }
    }
    flow
}

/// The holders that the edges lead to from those in `pending`, which count too.
fn reach(
    mut pending: Vec<Holder>,
    edges: impl Iterator<Item = (Holder, Holder)>,
) -> HashSet<Holder> {
    let mut successors = HashMap::<Holder, Vec<Holder>>::new();
    for (from, to) in edges {
        successors.entry(from).or_default().push(to);
    }
    let mut reached = HashSet::new();
    while let Some(holder) = pending.pop() {
        reached.insert(holder);
        pending.extend(successors.remove(&holder).unwrap_or_default());
    }
    reached
}
