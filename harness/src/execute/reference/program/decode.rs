//! Turns instructions into steps.

use super::layout::{Layout, MAX_CELLS, MatrixLayout};
use super::{Decorations, Detail, Move, Operand, Program, Step};
use crate::execute::reference::float::{FloatMode, Rounding};
use crate::execute::reference::stop::{Result, Stop, unsupported};
use crate::execute::reference::value::{Reason, Site, Value};
use crate::model::plan::{Pass, Shader};
use crate::spirv::{DeclaredEntry, Id, Index, Instruction, Type};
use hlslc::builtins::Stage;
use rspirv::spirv::{Decoration, ExecutionMode, GlslStd450Op, Op};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub(super) struct Decoder<'a> {
    pub index: &'a Index,
    pub entry: &'a DeclaredEntry,
    pub pass: &'a Pass,
    pub shader: &'a Shader,
    pub program: Program,
    /// The site of the module's first word.
    first_site: Site,
    pub operands: HashMap<Id, Operand>,
    pub sizes: HashMap<Id, usize>,
    pub type_layouts: HashMap<(Id, bool, MatrixLayout), Rc<Layout>>,
    /// What a pointer points to, where its type does not say it all.
    pub pointees: HashMap<Id, Rc<Layout>>,
    /// The index of each function in [`Program::functions`].
    pub functions: HashMap<Id, usize>,
    /// The values that are decorated NonUniform, and the handles and pointers that they come from.
    pub non_uniform: HashSet<Id>,
    pub has_explicit_shared: bool,
}

impl Program {
    pub fn decode(
        index: &Index,
        pass: &Pass,
        shader: &Shader,
        first_site: Site,
    ) -> Result<Program> {
        let Some(entry) = index.entry(shader.stage, &shader.entry) else {
            return unsupported("a module without its entry point");
        };
        let is_mode =
            |it: &&Instruction| it.is(Op::ExecutionMode) && it.operands[0] == entry.function;
        let modes = index.globals().filter(is_mode);
        let modes: Vec<_> = modes
            .map(|it| (it.operands[1], it.operands[2..].to_vec()))
            .collect();
        let bindings = pass.bindings.iter();
        let program = Program {
            stage: shader.stage,
            steps: Vec::new(),
            blocks: Vec::new(),
            functions: Vec::new(),
            // The first cell of each space is where a null pointer points.
            slots: vec![Value::default()],
            globals: Vec::new(),
            shared: vec![Value::default()],
            shared_variables: Vec::new(),
            explicit_shared: (0, false),
            inputs: Vec::new(),
            outputs: Vec::new(),
            descriptors: bindings
                .flat_map(|it| it.descriptors.iter().copied())
                .collect(),
            written: Vec::new(),
            workgroup_size: [1; 3],
            required_subgroup_size: shader.required_subgroup_size,
            float_modes: [16, 32, 64].map(|width| float_mode(&modes, width)),
            modes,
        };
        let mut decoder = Decoder {
            index,
            entry,
            pass,
            shader,
            program,
            first_site,
            operands: HashMap::new(),
            sizes: HashMap::new(),
            type_layouts: HashMap::new(),
            pointees: HashMap::new(),
            functions: HashMap::new(),
            non_uniform: super::pointers::non_uniform_values(index),
            has_explicit_shared: super::variables::has_explicit_shared(index),
        };
        decoder.read_workgroup_size()?;
        decoder.read_interface()?;
        decoder.read_functions()?;
        Ok(decoder.program)
    }
}

fn float_mode(modes: &[(u32, Vec<u32>)], width: u32) -> FloatMode {
    let has = |mode: ExecutionMode| modes.contains(&(mode as u32, vec![width]));
    let flushes = has(ExecutionMode::DenormFlushToZero);
    let to_nearest = has(ExecutionMode::RoundingModeRTE).then_some(Rounding::ToNearest);
    FloatMode {
        preserves_non_finite: has(ExecutionMode::SignedZeroInfNanPreserve),
        flushes_denormals: (flushes || has(ExecutionMode::DenormPreserve)).then_some(flushes),
        rounding: to_nearest.or(has(ExecutionMode::RoundingModeRTZ).then_some(Rounding::ToZero)),
    }
}

impl<'a> Decoder<'a> {
    pub fn site(&self, instruction: &Instruction) -> Site {
        self.first_site + instruction.offset as Site
    }

    /// Whether the invocations of a workgroup or a patch write one set of outputs together.
    pub fn shares_outputs(&self) -> bool {
        matches!(self.program.stage, Stage::Hull | Stage::Mesh)
    }

    pub fn definition(&self, id: Id) -> Result<&'a Instruction> {
        let missing = || Stop::Unsupported(format!("a module that never defines %{id}"));
        self.index.definition(id).ok_or_else(missing)
    }

    pub fn type_of(&self, value: Id) -> Result<Id> {
        let untyped = || Stop::Unsupported(format!("a module that uses %{value} as a value"));
        self.index.type_of(value).ok_or_else(untyped)
    }

    /// New slots for a value of this type, which hold `fill`.
    pub fn allocate(&mut self, own_type: Id, fill: Value) -> Result<Operand> {
        let len = self.cells(own_type)?;
        let rows = match self.index.type_by_id(own_type) {
            Type::Matrix { column, .. } => self.cells(column)?,
            _ => len,
        };
        let slot = self.program.slots.len();
        if slot + len > MAX_CELLS {
            return Err(Stop::TooLarge(format!(
                "a shader has over {MAX_CELLS} scalars"
            )));
        }
        self.program.slots.resize(slot + len, fill);
        Ok(Operand {
            slot,
            len,
            scalar: self.scalar(own_type),
            rows,
        })
    }

    /// The slots of a value. A constant or a variable is set up when it is first asked for, so what
    /// the entry point does not use costs nothing.
    pub fn operand(&mut self, id: Id) -> Result<Operand> {
        if let Some(&known) = self.operands.get(&id) {
            return Ok(known);
        }
        let definition = self.definition(id)?;
        let undefined = Value::poison(Reason::Undef, self.site(definition));
        let operand = self.allocate(self.type_of(id)?, undefined)?;
        self.operands.insert(id, operand);
        match definition.op() {
            Some(Op::Variable) => self.place_variable(definition, operand)?,
            _ => self.evaluate_constant(definition, operand)?,
        }
        Ok(operand)
    }

    /// A step with the instruction's result, and nothing else yet.
    pub fn bare_step(&mut self, op: Op, instruction: &Instruction) -> Result<Step> {
        let mut step = Step {
            op,
            result: Operand::default(),
            arguments: Vec::new(),
            literals: Vec::new(),
            detail: Detail::None,
            decorations: Decorations::default(),
            site: self.site(instruction),
        };
        if let Some(id) = instruction.result {
            let has = |decoration| self.index.has_decoration(id, decoration);
            let modes = [
                Rounding::ToNearest,
                Rounding::ToZero,
                Rounding::Up,
                Rounding::Down,
            ];
            let rounding = self.index.decoration_value(id, Decoration::FPRoundingMode);
            step.decorations = Decorations {
                is_relaxed: has(Decoration::RelaxedPrecision),
                follows_arithmetic: op == Op::Bitcast
                    && self
                        .index
                        .definition(instruction.operands[0])
                        .is_some_and(is_arithmetic),
                no_signed_wrap: has(Decoration::NoSignedWrap),
                no_unsigned_wrap: has(Decoration::NoUnsignedWrap),
                rounding: rounding.and_then(|mode| modes.get(mode as usize).copied()),
            };
            step.result = self.operand(id)?;
        }
        Ok(step)
    }

    /// A step whose operands are sorted into values and literals.
    pub fn plain_step(&mut self, op: Op, instruction: &Instruction) -> Result<Step> {
        let mut step = self.bare_step(op, instruction)?;
        let positions = self.index.id_positions(instruction);
        for (position, &word) in instruction.operands.iter().enumerate() {
            if positions.contains(&position) {
                step.arguments.push(self.operand(word)?);
            } else {
                step.literals.push(word);
            }
        }
        Ok(step)
    }

    /// Adds the steps of an instruction that does not end a block.
    pub fn read_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        use Op::*;
        let Some(op) = instruction.op() else {
            return unsupported(format!("the opcode {}", instruction.opcode));
        };
        let step = match op {
            Nop | Line | NoLine | Undef | SelectionMerge | LoopMerge | AssumeTrueKHR => {
                return Ok(());
            }
            ExtInst | ExtInstWithForwardRefsKHR => match self.extended(instruction)? {
                Some(step) => step,
                None => return Ok(()),
            },
            Variable => self.start_variable(instruction)?,
            FunctionCall => self.call(instruction)?,
            CopyMemory => return self.copy_memory(instruction),
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                self.chain(op, instruction)?
            }
            _ => {
                let mut step = self.value_step(op, instruction)?;
                if let Detail::None = step.detail {
                    step.detail = self.pointer_detail(op, instruction, &step)?;
                }
                step
            }
        };
        self.program.steps.push(step);
        Ok(())
    }

    /// The step of an instruction that a specialisation constant may hold too.
    pub fn value_step(&mut self, op: Op, instruction: &Instruction) -> Result<Step> {
        let mut step = self.plain_step(op, instruction)?;
        let whole = |it: &Operand| (it.slot, it.len);
        let pieces: Vec<(usize, usize)> = match (op, &step.arguments[..]) {
            (Op::CopyObject | Op::CopyLogical | Op::ExpectKHR, [source, ..]) => {
                if let Some(layout) = self.pointees.get(&instruction.operands[0]).cloned() {
                    self.pointees
                        .extend(instruction.result.map(|id| (id, layout)));
                }
                vec![whole(source)]
            }
            (Op::CompositeConstruct, parts) => parts.iter().map(whole).collect(),
            (Op::CompositeExtract, [source]) => {
                let (_, offset) =
                    self.part(self.type_of(instruction.operands[0])?, &step.literals)?;
                vec![(source.slot + offset, step.result.len)]
            }
            (Op::CompositeInsert, [part, source]) => {
                let (_, start) =
                    self.part(self.type_of(instruction.operands[1])?, &step.literals)?;
                let end = start + part.len;
                vec![
                    (source.slot, start),
                    whole(part),
                    (source.slot + end, source.len - end),
                ]
            }
            (Op::VectorShuffle, [first, second]) => {
                let undefined = self.program.slots.len();
                self.program
                    .slots
                    .push(Value::poison(Reason::Undef, step.site));
                let slot = |&component: &u32| match component as usize {
                    _ if component == u32::MAX => (undefined, 1),
                    index if index < first.len => (first.slot + index, 1),
                    index => (second.slot + index - first.len, 1),
                };
                step.literals.iter().map(slot).collect()
            }
            (Op::Transpose, [matrix]) => {
                let columns = matrix.len / matrix.rows;
                let slot = |at: usize| (matrix.slot + at % columns * matrix.rows + at / columns, 1);
                (0..matrix.len).map(slot).collect()
            }
            _ => return Ok(step),
        };
        step.detail = Detail::Moves(gather(pieces, step.result.slot));
        Ok(step)
    }

    /// `None` for an instruction that has no meaning, such as debug information.
    fn extended(&mut self, instruction: &Instruction) -> Result<Option<Step>> {
        let set = self
            .index
            .imported_set(instruction.operands[0])
            .unwrap_or_default();
        if set.starts_with("NonSemantic.") {
            return Ok(None);
        }
        let function = GlslStd450Op::from_u32(instruction.operands[1]);
        let Some(function) = function.filter(|_| set == "GLSL.std.450") else {
            return unsupported(format!("the instructions of {set}"));
        };
        let mut step = self.bare_step(Op::ExtInst, instruction)?;
        for &argument in &instruction.operands[2..] {
            step.arguments.push(self.operand(argument)?);
        }
        step.detail = Detail::Glsl(function);
        if matches!(function, GlslStd450Op::Modf | GlslStd450Op::Frexp) {
            return self.through_struct(step, instruction).map(Some);
        }
        Ok(Some(step))
    }

    /// Modf and Frexp become the forms that give a struct, and a store of its second half.
    fn through_struct(&mut self, mut step: Step, instruction: &Instruction) -> Result<Step> {
        let (result, pointer) = (step.result, instruction.operands[3]);
        let both = self.allocate(self.type_of(instruction.operands[2])?, Value::default())?;
        let second = self.allocate(self.pointer_type(pointer)?.pointee, Value::default())?;
        step.result = Operand {
            len: 2 * both.len,
            ..both
        };
        step.arguments.truncate(1);
        self.program.steps.push(step);
        let store = self.store(instruction, pointer, second)?;
        self.program.steps.push(store);
        let mut first = self.bare_step(Op::CopyObject, instruction)?;
        first.detail = Detail::Moves(gather([(both.slot, both.len)], result.slot));
        Ok(first)
    }

    fn call(&mut self, instruction: &Instruction) -> Result<Step> {
        let mut step = self.bare_step(Op::FunctionCall, instruction)?;
        let callee = instruction.operands[0];
        let declared = self
            .index
            .function(callee)
            .into_iter()
            .flat_map(|it| it.parameters());
        let mut parameters = Vec::new();
        for (parameter, &argument) in declared
            .flat_map(|it| it.result)
            .zip(&instruction.operands[1..])
        {
            let (to, from) = (self.operand(parameter)?, self.operand(argument)?);
            parameters.push(Move {
                from: from.slot,
                to: to.slot,
                len: to.len,
            });
        }
        step.detail = Detail::Call {
            function: self.functions[&callee],
            parameters,
        };
        Ok(step)
    }
}

/// The moves that lay runs of slots end to end, from `to` on.
pub(super) fn gather(pieces: impl IntoIterator<Item = (usize, usize)>, mut to: usize) -> Vec<Move> {
    let mut moves = Vec::new();
    for (from, len) in pieces {
        moves.push(Move { from, to, len });
        to += len;
    }
    moves
}

fn is_arithmetic(instruction: &Instruction) -> bool {
    use Op::*;
    matches!(
        instruction.op(),
        Some(FAdd | FSub | FMul | FDiv | FNegate | FRem | FMod | Dot | VectorTimesScalar | ExtInst)
    )
}
