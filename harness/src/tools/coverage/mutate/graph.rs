//! Builds the graph of what flows where in a plan's shaders. [`super::flow`] has an example.

use super::program::Program;
use super::roles::{chosen_values, free_operands, shift_mask};
use super::site::Site;
use crate::model::plan::{Descriptor, Plan};
use crate::spirv::{Block, Id, Instruction};
use hlslc::builtins::{Direction, Stage};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use std::collections::{HashMap, HashSet};

// The position of the operand that each kind of instruction writes, or decides by.
const CONDITION: usize = 0;
const STORED_VALUE: usize = 1;
const WRITTEN_TEXEL: usize = 2;
const ATOMIC_VALUE: usize = 3;

/// A node of the graph: something that holds a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    /// What can exist twice: a value, a local variable, or a function's result.
    Local { program: usize, id: Id },
    /// Another variable of one program, or the branch that ends a block.
    Single { program: usize, id: Id },
    /// The plan's buffer with this index.
    Buffer(usize),
    /// Every image of the plan.
    Images,
    /// What passes at one location to the stage `reader`, or with no reader to a colour target.
    Varying {
        pass: usize,
        reader: Option<Stage>,
        location: u32,
    },
    /// Every payload, attribute and callable's data of a pass.
    Payloads { pass: usize },
    /// Every use at which a wrong value could make the shader undefined.
    Steers,
}

/// Each edge leads from a holder to one that depends on it.
#[derive(Default)]
pub(super) struct Graph {
    pub edges: Vec<(Holder, Holder)>,
    /// Edges that say only what a branch decides. Both copies follow the same path, so these edges
    /// double nothing.
    pub decisions: Vec<(Holder, Holder)>,
    /// From an index, or another operand that keeps its true value, to the result that it selects.
    pub lookups: Vec<(Holder, Holder)>,
}

/// An operand that is written to something that exists only once.
pub(super) struct SingleWrite<'a> {
    pub instruction: &'a Instruction,
    pub operand: usize,
    pub to: Holder,
}

/// Adds one program to the graph.
pub(super) struct GraphBuilder<'a> {
    plan: &'a Plan,
    programs: &'a [Program],
    program: &'a Program,
    /// The position of `program` in `programs`.
    position: usize,
    pub graph: &'a mut Graph,
    /// Joins each pointer parameter to the variables passed for it, so that they are one holder.
    aliases: HashMap<Id, Id>,
    /// Local variables that an instruction uses in a way that cannot be repeated on a copy.
    pub opaque: HashSet<Holder>,
    pub writes: Vec<SingleWrite<'a>>,
}

impl<'a> GraphBuilder<'a> {
    pub fn add_program(
        plan: &'a Plan,
        programs: &'a [Program],
        position: usize,
        graph: &'a mut Graph,
    ) -> GraphBuilder<'a> {
        let program = &programs[position];
        let mut builder = GraphBuilder {
            plan,
            programs,
            program,
            position,
            graph,
            aliases: HashMap::new(),
            opaque: HashSet::new(),
            writes: Vec::new(),
        };
        builder.find_aliases();
        for function in program.index.functions() {
            for block in function.blocks() {
                for instruction in block.instructions {
                    builder.add_instruction(function.id, block, instruction);
                }
            }
        }
        builder
    }

    fn find_aliases(&mut self) {
        for call in self.program.body().filter(|it| it.is(Op::FunctionCall)) {
            for (argument, parameter) in self.program.arguments(call) {
                let Some(pointer) = self.program.index.pointer(argument) else {
                    continue;
                };
                let (root, parameter) = (self.alias(pointer.root), self.alias(parameter));
                if root != parameter {
                    self.aliases.insert(parameter, root);
                }
            }
        }
    }

    /// The one id that stands for `root` and for all that are joined to it.
    fn alias(&self, mut root: Id) -> Id {
        while let Some(&next) = self.aliases.get(&root) {
            root = next;
        }
        root
    }

    /// A value's own holder, or for a pointer that of the memory that it points into.
    pub fn holder(&self, id: Id) -> Holder {
        let (index, program, pass) = (&self.program.index, self.position, self.program.pass);
        let Some(class) = index.pointer_type(id).map(|pointer| pointer.class) else {
            return Holder::Local { program, id };
        };
        let root = match index.pointer(id) {
            Some(pointer) => self.alias(pointer.root),
            None if class == StorageClass::Image => return Holder::Images,
            None => return Holder::Steers,
        };
        match (class, index.decoration_value(root, Decoration::Location)) {
            (StorageClass::Function | StorageClass::Private, _) => {
                Holder::Local { program, id: root }
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => {
                self.buffer(root).map_or(Holder::Steers, Holder::Buffer)
            }
            (StorageClass::Input, Some(location)) => {
                let reader = Some(self.program.stage);
                Holder::Varying {
                    pass,
                    reader,
                    location,
                }
            }
            (StorageClass::Output, Some(location)) => {
                let reader = self.later_programs().map(|later| later.stage).min();
                Holder::Varying {
                    pass,
                    reader,
                    location,
                }
            }
            (StorageClass::Output, None) if !self.is_harmless_position(id) => Holder::Steers,
            (
                StorageClass::RayPayloadKHR
                | StorageClass::IncomingRayPayloadKHR
                | StorageClass::CallableDataKHR
                | StorageClass::IncomingCallableDataKHR
                | StorageClass::HitAttributeKHR
                | StorageClass::TaskPayloadWorkgroupEXT,
                _,
            ) => Holder::Payloads { pass },
            _ => Holder::Single { program, id: root },
        }
    }

    /// The plan's buffer that is bound to a variable.
    fn buffer(&self, variable: Id) -> Option<usize> {
        let index = &self.program.index;
        let set = index.decoration_value(variable, Decoration::DescriptorSet)?;
        let binding = index.decoration_value(variable, Decoration::Binding)?;
        let mut bindings = self.plan.passes[self.program.pass].bindings.iter();
        match bindings
            .find(|it| (it.set, it.binding) == (set, binding))?
            .descriptors[0]
        {
            Descriptor::StorageBuffer(range) | Descriptor::UniformBuffer(range) => {
                Some(range.buffer)
            }
            _ => None,
        }
    }

    fn later_programs(&self) -> impl Iterator<Item = &Program> {
        self.programs
            .iter()
            .filter(|other| self.program.runs_before(other))
    }

    /// A wrong position only moves a primitive, unless a later stage stores something for each
    /// place that the primitive covers.
    fn is_harmless_position(&self, pointer: Id) -> bool {
        let program = self.program;
        let Some(position) = Site::find(program, BuiltIn::Position as u32, Direction::Out) else {
            return false;
        };
        let stores_position = |it: &Instruction| {
            it.written_pointer() == Some(pointer) && position.access(program, it).is_some()
        };
        program.body().any(stores_position) && !self.later_programs().any(Program::writes_resources)
    }

    fn add_edge(&mut self, from: Id, to: Holder) {
        self.graph.edges.push((self.holder(from), to));
    }

    fn add_write(&mut self, instruction: &'a Instruction, operand: usize, to: Holder) {
        self.add_edge(instruction.operands[operand], to);
        if !matches!(to, Holder::Local { .. }) {
            self.writes.push(SingleWrite {
                instruction,
                operand,
                to,
            });
        }
    }

    fn add_lookups(&mut self, keys: &[Id], found: Holder) {
        for &key in keys {
            self.graph.lookups.push((self.holder(key), found));
        }
    }

    fn steer_by(&mut self, ids: &[Id]) {
        for &id in ids {
            let holder = self.holder(id);
            // A payload is only handed over by the instruction that names it.
            if !matches!(holder, Holder::Payloads { .. }) {
                self.add_edge(id, Holder::Steers);
            }
            if self.program.index.pointer_type(id).is_some() {
                self.opaque.insert(holder);
            }
        }
    }

    fn add_instruction(&mut self, function: Id, block: Block, instruction: &'a Instruction) {
        let index = &self.program.index;
        let result = Holder::Local {
            program: self.position,
            id: instruction.result.unwrap_or(0),
        };
        if let Some(free) = free_operands(index, instruction) {
            let free = free + usize::from(shift_mask(index, instruction).is_some());
            for position in index.id_positions(instruction) {
                let id = instruction.operands[position];
                if position < free {
                    self.add_edge(id, result);
                } else {
                    self.steer_by(&[id]);
                    self.add_lookups(&[id], result);
                }
            }
            return;
        }
        let ids: Vec<Id> = index.used_ids(instruction).collect();
        // An unknown instruction may do anything with its operands.
        let Some(op) = instruction.op() else {
            return self.steer_by(&ids);
        };
        match op {
            Op::Variable => {}
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::CopyObject
            | Op::ImageTexelPointer
            | Op::ArrayLength => self.steer_by(&ids[1..]),
            Op::Load => {
                self.add_edge(ids[0], result);
                if let Some(pointer) = index.pointer(ids[0]) {
                    self.add_lookups(&pointer.indices, result);
                }
            }
            Op::Store => self.add_write(instruction, STORED_VALUE, self.holder(ids[0])),
            Op::CopyMemory => self.add_edge(ids[1], self.holder(ids[0])),
            Op::AtomicStore => self.add_write(instruction, ATOMIC_VALUE, self.holder(ids[0])),
            _ if instruction.is_within(Op::AtomicLoad, Op::AtomicXor) => {
                self.add_edge(ids[0], result);
                if op == Op::AtomicExchange || instruction.is_within(Op::AtomicIAdd, Op::AtomicXor)
                {
                    self.add_write(instruction, ATOMIC_VALUE, self.holder(ids[0]));
                }
            }
            Op::ImageWrite => {
                self.steer_by(&ids[..WRITTEN_TEXEL]);
                self.add_write(instruction, WRITTEN_TEXEL, Holder::Images);
            }
            Op::FunctionCall => {
                self.add_edge(ids[0], result);
                for (argument, parameter) in self.program.arguments(instruction) {
                    self.add_edge(argument, self.holder(parameter));
                }
            }
            Op::ReturnValue => self.add_edge(ids[0], self.holder(function)),
            Op::BranchConditional => self.add_branch(block, instruction),
            _ => {
                if instruction.is_within(Op::ImageSampleImplicitLod, Op::ImageRead) {
                    self.graph.edges.push((Holder::Images, result));
                    self.add_lookups(&ids, result);
                }
                self.steer_by(&ids);
            }
        }
    }

    /// A branch steers, unless it only chooses between values.
    fn add_branch(&mut self, block: Block, instruction: &'a Instruction) {
        let branch = Holder::Single {
            program: self.position,
            id: block.label,
        };
        self.add_write(instruction, CONDITION, branch);
        let Some(chosen) = chosen_values(&self.program.index, block) else {
            return self.graph.decisions.push((branch, Holder::Steers));
        };
        for id in chosen {
            self.graph.decisions.push((branch, self.holder(id)));
        }
    }
}
