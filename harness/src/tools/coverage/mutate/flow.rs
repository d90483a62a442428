//! Follows values through all of a plan's shaders, to find which uses of an input may see a wrong value.
//!
//! One graph answers two questions. Forwards from the builtin: which values and local variables need a second copy?
//! Backwards from every use that steers (an index, a loop's condition, a ray's direction): what must stay true? Buffers,
//! varyings, payloads and branches exist only once, so one of those takes the wrong value only if nothing steers by it.

use super::program::{Program, id_at};
use super::roles::{chosen_values, free_operands, shift_mask};
use super::site::Site;
use crate::model::plan::{Descriptor, Plan};
use crate::spirv::words::within;
use hlslc::builtins::{Direction, Stage};
use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};

/// A block's label, and an instruction's index in it.
pub(super) type Place = (Word, usize);

#[derive(Default)]
pub(super) struct Flow {
    /// The values, local pointers and parameters that have a second copy, and the functions that return one.
    pub doubled: HashSet<Word>,
    /// The operand of each instruction that takes the second copy in place of the first.
    pub sinks: HashMap<Place, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// Of the program with this index: a value, a local variable, or a function's result.
    Local(usize, Word),
    /// Of that program: another variable, or the branch that ends a block.
    Single(usize, Word),
    Buffer(usize),
    Images,
    /// A pass, the stage that reads it, and a location.
    Varying(usize, Option<Stage>, Option<u32>),
    /// Every payload, attribute and callable's data of a pass.
    Payloads(usize),
    Steers,
}

#[derive(Default)]
struct Graph {
    edges: Vec<(Node, Node)>,
    /// Edges that say only what a branch decides. Both copies follow the same path, so these double nothing.
    decisions: Vec<(Node, Node)>,
}

/// Adds one program to the graph.
struct Reader<'a> {
    plan: &'a Plan,
    programs: &'a [Program],
    index: usize,
    graph: &'a mut Graph,
    /// Pointer parameters and the variables passed for them are one node.
    aliases: HashMap<Word, Word>,
    /// Local variables that an instruction uses in a way that cannot be repeated on a copy.
    opaque: HashSet<Node>,
    /// Each operand that is written to something that exists once.
    writes: Vec<(Place, usize, Word, Node)>,
}

pub(super) fn analyse(plan: &Plan, programs: &[Program], target: usize, site: &Site) -> Flow {
    let mut graph = Graph::default();
    for index in (0..programs.len()).filter(|&index| index != target) {
        Reader::read(plan, programs, index, &mut graph);
    }
    let reader = Reader::read(plan, programs, target, &mut graph);
    let (program, Graph { edges, decisions }) = (&programs[target], &*reader.graph);
    let steering = reach(
        [Node::Steers],
        edges.iter().chain(decisions).map(|&(from, to)| (to, from)),
    );
    let loads = program
        .body()
        .filter(|it| site.access(program, it).is_some())
        .filter_map(|load| load.result_id);
    let sources = loads
        .chain(site.is_constant(program).then_some(site.id))
        .map(|id| Node::Local(target, id));
    let can_double =
        |(_, to): &(Node, Node)| matches!(to, Node::Local(..)) && !reader.opaque.contains(to);
    let reached = reach(sources, edges.iter().copied().filter(can_double));
    let is_doubled = |&id: &Word| reached.contains(&reader.node(id));
    let doubled: HashSet<_> = program
        .module
        .all_inst_iter()
        .filter_map(|it| it.result_id)
        .filter(is_doubled)
        .collect();
    let sinks = reader
        .writes
        .iter()
        .filter(|(_, _, value, to)| doubled.contains(value) && !steering.contains(to));
    Flow {
        sinks: sinks
            .map(|&(place, operand, ..)| (place, operand))
            .collect(),
        doubled,
    }
}

fn reach(
    from: impl IntoIterator<Item = Node>,
    edges: impl Iterator<Item = (Node, Node)>,
) -> HashSet<Node> {
    let mut successors = HashMap::<Node, Vec<Node>>::new();
    edges.for_each(|(from, to)| successors.entry(from).or_default().push(to));
    let (mut pending, mut reached) = (Vec::from_iter(from), HashSet::new());
    while let Some(node) = pending.pop() {
        reached.insert(node);
        pending.extend(successors.remove(&node).unwrap_or_default());
    }
    reached
}

impl<'a> Reader<'a> {
    fn read(
        plan: &'a Plan,
        programs: &'a [Program],
        index: usize,
        graph: &'a mut Graph,
    ) -> Reader<'a> {
        let (aliases, opaque, writes) = Default::default();
        let mut reader = Reader {
            plan,
            programs,
            index,
            graph,
            aliases,
            opaque,
            writes,
        };
        let program = reader.program();
        for call in program
            .body()
            .filter(|it| it.class.opcode == Op::FunctionCall)
        {
            for (argument, parameter) in reader.arguments(call) {
                if let Some(&(root, _)) = program.path(argument) {
                    let (root, parameter) = (reader.alias(root), reader.alias(parameter));
                    reader
                        .aliases
                        .extend((root != parameter).then_some((parameter, root)));
                }
            }
        }
        for function in &program.module.functions {
            for block in &function.blocks {
                (0..block.instructions.len())
                    .for_each(|position| reader.instruction(function, block, position));
            }
        }
        reader
    }

    fn program(&self) -> &'a Program {
        &self.programs[self.index]
    }

    fn arguments(&self, call: &Instruction) -> Vec<(Word, Word)> {
        let parameters = self
            .program()
            .function(id_at(call, 0))
            .into_iter()
            .flat_map(|callee| &callee.parameters);
        call.operands[1..]
            .iter()
            .filter_map(Operand::id_ref_any)
            .zip(parameters.filter_map(|it| it.result_id))
            .collect()
    }

    fn alias(&self, root: Word) -> Word {
        std::iter::successors(Some(root), |root| self.aliases.get(root).copied())
            .last()
            .unwrap_or(root)
    }

    /// A value's own node, or that of the memory that a pointer points into.
    fn node(&self, id: Word) -> Node {
        let program = self.program();
        let Some((class, _)) = program.pointer_type(id) else {
            return Node::Local(self.index, id);
        };
        let Some(root) = program.path(id).map(|&(root, _)| self.alias(root)) else {
            return if class == StorageClass::Image {
                Node::Images
            } else {
                Node::Steers
            };
        };
        let location = || program.decoration(root, Decoration::Location);
        match class {
            StorageClass::Function | StorageClass::Private => Node::Local(self.index, root),
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                self.buffer(root).map_or(Node::Steers, Node::Buffer)
            }
            StorageClass::Input if location().is_some() => {
                Node::Varying(program.pass, Some(program.stage), location())
            }
            StorageClass::Output if location().is_some() => Node::Varying(
                program.pass,
                self.later().map(|later| later.stage).min(),
                location(),
            ),
            StorageClass::Output if !self.is_harmless_position(id) => Node::Steers,
            StorageClass::RayPayloadKHR
            | StorageClass::IncomingRayPayloadKHR
            | StorageClass::CallableDataKHR
            | StorageClass::IncomingCallableDataKHR
            | StorageClass::HitAttributeKHR
            | StorageClass::TaskPayloadWorkgroupEXT => Node::Payloads(program.pass),
            _ => Node::Single(self.index, root),
        }
    }

    fn buffer(&self, variable: Word) -> Option<usize> {
        let program = self.program();
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding]
            .map(|it| program.decoration(variable, it));
        let bindings = &self.plan.passes[program.pass].bindings;
        match bindings
            .iter()
            .find(|it| (Some(it.set), Some(it.binding)) == (set, binding))?
            .descriptors[0]
        {
            Descriptor::StorageBuffer(range) | Descriptor::UniformBuffer(range) => {
                Some(range.buffer)
            }
            _ => None,
        }
    }

    /// The stages that a graphics pass runs after this one.
    fn later(&self) -> impl Iterator<Item = &'a Program> {
        let own = self.program();
        let is_later =
            move |other: Stage| other != own.stage && (other == Stage::Pixel || own.stage < other);
        self.programs.iter().filter(move |other| {
            other.pass == own.pass && own.stage != Stage::Pixel && is_later(other.stage)
        })
    }

    /// A wrong position only moves a primitive, unless a later stage stores something for each place.
    fn is_harmless_position(&self, pointer: Word) -> bool {
        let program = self.program();
        let is_position = Site::find(program, BuiltIn::Position as u32, Direction::Out)
            .is_some_and(|site| {
                let mut stores = program
                    .body()
                    .filter(|it| it.class.opcode == Op::Store && id_at(it, 0) == pointer);
                stores.any(|store| site.access(program, store).is_some())
            });
        is_position && !self.later().any(Program::writes_resources)
    }

    fn edge(&mut self, from: Word, to: Node) {
        self.graph.edges.push((self.node(from), to));
    }

    fn write(&mut self, place: Place, instruction: &Instruction, operand: usize, to: Node) {
        self.edge(id_at(instruction, operand), to);
        if !matches!(to, Node::Local(..)) {
            self.writes
                .push((place, operand, id_at(instruction, operand), to));
        }
    }

    fn steer_by(&mut self, operands: &[Operand]) {
        for id in operands.iter().filter_map(Operand::id_ref_any) {
            // A payload is only handed over by the instruction that names it.
            if !matches!(self.node(id), Node::Payloads(_)) {
                self.edge(id, Node::Steers);
            }
            if self.program().pointer_type(id).is_some() {
                self.opaque.insert(self.node(id));
            }
        }
    }

    fn instruction(&mut self, function: &Function, block: &Block, position: usize) {
        let (instruction, place) = (
            &block.instructions[position],
            (block.label_id().unwrap_or(0), position),
        );
        let (operands, first) = (&instruction.operands[..], id_at(instruction, 0));
        let result = Node::Local(self.index, instruction.result_id.unwrap_or(0));
        if let Some(free) = free_operands(self.program(), instruction) {
            let free = free + usize::from(shift_mask(self.program(), instruction).is_some());
            operands[..free]
                .iter()
                .filter_map(Operand::id_ref_any)
                .for_each(|id| self.edge(id, result));
            return self.steer_by(&operands[free..]);
        }
        match instruction.class.opcode {
            Op::Variable => {}
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::CopyObject
            | Op::ImageTexelPointer
            | Op::ArrayLength => {
                self.steer_by(&operands[1..]);
            }
            Op::Load => self.edge(first, result),
            Op::Store => self.write(place, instruction, 1, self.node(first)),
            Op::CopyMemory => self.edge(id_at(instruction, 1), self.node(first)),
            Op::AtomicStore => self.write(place, instruction, 3, self.node(first)),
            op if within(op, Op::AtomicLoad, Op::AtomicXor) => {
                self.edge(first, result);
                if op == Op::AtomicExchange || within(op, Op::AtomicIAdd, Op::AtomicXor) {
                    self.write(place, instruction, 3, self.node(first));
                }
            }
            Op::ImageWrite => {
                self.steer_by(&operands[..2]);
                self.write(place, instruction, 2, Node::Images);
            }
            Op::FunctionCall => {
                self.edge(first, result);
                self.arguments(instruction)
                    .into_iter()
                    .for_each(|(argument, parameter)| self.edge(argument, self.node(parameter)));
            }
            Op::ReturnValue => self.edge(first, self.node(function.def_id().unwrap_or(0))),
            Op::BranchConditional => {
                let branch = Node::Single(self.index, place.0);
                self.write(place, instruction, 0, branch);
                let decided = chosen_values(self.program(), function, block)
                    .map(|ids| ids.into_iter().map(|id| self.node(id)));
                let decided: Vec<_> = decided.map_or(vec![Node::Steers], Iterator::collect);
                self.graph
                    .decisions
                    .extend(decided.into_iter().map(|node| (branch, node)));
            }
            op => {
                if within(op, Op::ImageSampleImplicitLod, Op::ImageRead) {
                    self.graph.edges.push((Node::Images, result));
                }
                self.steer_by(operands);
            }
        }
    }
}
