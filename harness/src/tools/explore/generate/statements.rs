//! Random statements, functions and phases.

use super::Generator;
use super::program::*;
use super::waves::{MOST_IN_A_WAVE, WAVES};
use hlslc::builtins::Stage;

const MOST_NESTING: usize = 3;
const MOST_LOOPS: usize = 2;
/// Drivers inline every call, so each one multiplies the code.
const MOST_CALLS_IN_A_FUNCTION: usize = 2;
/// How many of a variable's scalars the sum takes in, at most.
const MOST_NOTED: usize = 3;

/// What the statement that is being made can use.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub readable: Vec<usize>,
    writable: Vec<usize>,
    /// The first is a `uint`, and the others are one of each type in [`Generator::local_types`].
    locals: Vec<usize>,
    pub loops: usize,
    nesting: usize,
    can_break: bool,
    can_return: bool,
}

impl Generator {
    pub fn fill_program(&mut self) {
        let word = Type::Vector(UINT, 1);
        let mut first_seen = vec![word.clone()];
        first_seen.extend(self.mix.has_atomics.then_some(Type::Vector(INT, 1)));
        let seen = self.new_struct(first_seen, 2, 32);
        let given = match self.mix.is_packed {
            true => self.packed_buffer(),
            false => self.new_struct(vec![word.clone()], 2, 32),
        };
        let constants = self.new_struct(vec![word.clone()], 1, 32);
        self.local_types = (0..self.random.usize(1..=3))
            .map(|_| self.new_type(2, 16))
            .collect();
        // A local of a buffer's type is copied whole, from one layout to another.
        let shared = self.pick(&[seen.parts(), given.parts()].concat());
        self.local_types.push(shared);
        for (kind, storage) in [
            (seen, Storage::Seen),
            (given, Storage::Given),
            (constants, Storage::Constants),
            (word, Storage::Static),
        ] {
            self.new_variable(kind, storage);
        }
        let kind = self.pick(&self.local_types.clone());
        let other_static = self.new_variable(kind, Storage::Static);
        let mut globals = Scope {
            readable: vec![GIVEN, CONSTANTS, other_static],
            writable: vec![other_static, SEEN],
            ..Scope::default()
        };
        // Where a stage repeats an invocation, the second would see what the first has stored.
        globals.readable.extend(self.runs_once().then_some(SEEN));
        for number in 0..self.mix.functions {
            let function = self.function(&globals);
            self.program.functions.insert(number, function);
        }
        self.enter(&globals, &[]);
        self.program.phases = self.entry_point(other_static);
        self.program.tidy();
    }

    fn runs_once(&self) -> bool {
        matches!(
            self.host,
            Stage::Compute | Stage::Amplification | Stage::RayGeneration
        )
    }

    fn new_variable(&mut self, kind: Type, storage: Storage) -> usize {
        let first_values = match storage {
            Storage::Seen => vec![vec![0; kind.scalars().len()]],
            Storage::Given => vec![self.values(&kind), self.values(&kind)],
            _ => vec![self.values(&kind)],
        };
        self.program.add_variable(kind, storage, first_values)
    }

    /// Starts a function.
    fn enter(&mut self, globals: &Scope, parameters: &[usize]) {
        let kinds = [vec![Type::Vector(UINT, 1)], self.local_types.clone()].concat();
        let locals: Vec<_> = kinds
            .into_iter()
            .map(|kind| self.new_variable(kind, Storage::Local))
            .collect();
        self.scope = globals.clone();
        self.scope.readable.extend(locals.iter().chain(parameters));
        self.scope.writable.extend(locals.iter().chain(parameters));
        (self.scope.locals, self.calls) = (locals, 0);
    }

    fn function(&mut self, globals: &Scope) -> Function {
        let mut parameters = Vec::new();
        for _ in 0..self.random.usize(..=2) {
            let kind = self.pick(&self.local_types.clone());
            parameters.push(self.new_variable(kind, Storage::Local));
        }
        self.enter(globals, &parameters);
        self.scope.can_return = true;
        let mut body = self.statements(self.mix.statements / 2 + 1);
        body.push(Statement::Return(self.word()));
        Function {
            changes_first: !parameters.is_empty() && self.random.bool(),
            parameters,
            locals: self.scope.locals.clone(),
            body,
        }
    }

    fn entry_point(&mut self, other_static: usize) -> Vec<Phase> {
        let first_of = |variable| Place {
            variable,
            steps: vec![Step::Fixed(0)],
        };
        let start = [GIVEN, CONSTANTS].map(|it| note(Expr::of(Node::Read(first_of(it)))));
        let mut phases = vec![
            Phase::Alone(start.into()),
            Phase::Alone(self.statements(self.mix.statements)),
        ];
        for _ in 0..self.mix.joint_phases {
            let mut joint = vec![self.joint_phase(), Phase::Alone(self.statements(2))];
            if self.one_in(4) {
                joint = vec![Phase::Repeat(self.random.u32(2..=3), joint)];
            }
            phases.extend(joint);
        }
        let mut end: Vec<_> = self
            .program
            .functions
            .len()
            .checked_sub(1)
            .map(|last| self.call(last))
            .into_iter()
            .collect();
        for variable in self.scope.locals.clone().into_iter().chain([other_static]) {
            for _ in 0..self.program.variables[variable]
                .kind
                .scalars()
                .len()
                .min(MOST_NOTED)
            {
                end.push(self.note_part_of(variable));
            }
        }
        let sum = Expr::of(Node::Read(SUM.into()));
        end.extend([
            Statement::Atomic(TOTALS.len() - 1, sum.clone()),
            Statement::Assign(first_of(SEEN), None, sum),
        ]);
        phases.push(Phase::Alone(end));
        phases
    }

    fn note_part_of(&mut self, variable: usize) -> Statement {
        let (mut place, scalar, width) = self.place_in(&[variable], 0);
        place
            .steps
            .extend((width > 1).then(|| Step::Fixed(self.random.usize(..width))));
        let read = Expr {
            scalar,
            width: 1,
            node: Node::Read(place),
        };
        note(
            match scalar {
                Scalar::Int { bits: 64, .. } if self.random.bool() => {
                    read.with(Binary::ShiftRight, 32)
                }
                _ => read,
            }
            .converted(UINT),
        )
    }

    fn joint_phase(&mut self) -> Phase {
        let (value, to, total) = (
            self.word(),
            self.scope.locals[0],
            self.random.usize(..TOTALS.len()),
        );
        match self.random.u32(..if self.mix.has_waves { 7 } else { 2 }) {
            0 => Phase::Exchange {
                value,
                from: self.word(),
                to,
            },
            1 => Phase::Gather { total, value, to },
            2 => Phase::Wave(WaveForm::Reduce(total), value),
            _ => Phase::Wave(
                WaveForm::Composed(self.random.usize(..WAVES.len())),
                value.with(Binary::And, MOST_IN_A_WAVE.into()),
            ),
        }
    }

    fn word(&mut self) -> Expr {
        self.integer(UINT, 1, self.mix.depth)
    }

    fn statements(&mut self, count: usize) -> Vec<Statement> {
        (0..count).map(|_| self.statement()).collect()
    }

    /// A nested block, which may end with a jump.
    fn block(&mut self, change: impl Fn(&mut Scope)) -> Vec<Statement> {
        let outer = self.scope.clone();
        self.scope.nesting += 1;
        change(&mut self.scope);
        let count = self.random.usize(1..=2);
        let mut block = self.statements(count);
        match self.random.u32(..12) {
            0 | 1 if self.scope.can_break => block.push(Statement::Break),
            2 | 3 if self.scope.loops > 0 => block.push(Statement::Continue),
            4 | 5 if self.scope.can_return => block.push(Statement::Return(self.word())),
            _ => {}
        }
        self.scope = outer;
        block
    }

    fn statement(&mut self) -> Statement {
        let can_nest = self.mix.has_control_flow && self.scope.nesting < MOST_NESTING;
        match self.random.u32(..20) {
            0..=3 if can_nest => {
                let (condition, then) = (self.condition(self.mix.depth), self.block(|_| {}));
                Statement::If(
                    condition,
                    then,
                    if self.random.bool() {
                        self.block(|_| {})
                    } else {
                        Vec::new()
                    },
                )
            }
            4..=6 if can_nest && self.scope.loops < MOST_LOOPS => {
                let turns = match self.random.bool() {
                    true => Expr::literal(UINT, 1, self.random.i128(1..=4)),
                    false => self.integer(UINT, 1, 1).with(Binary::And, 3),
                };
                let body =
                    self.block(|scope| (scope.loops, scope.can_break) = (scope.loops + 1, true));
                Statement::Loop(
                    self.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::Do]),
                    turns,
                    body,
                )
            }
            7 if can_nest => self.switch(),
            8 | 9
                if !self.program.functions.is_empty() && self.calls < MOST_CALLS_IN_A_FUNCTION =>
            {
                let function = self.random.usize(..self.program.functions.len());
                self.call(function)
            }
            10 => self.copy(),
            11 => Statement::Put(self.word()),
            12 if self.mix.has_atomics => {
                let first = if self.runs_once() { 0 } else { 2 };
                Statement::Atomic(self.random.usize(first..TOTALS.len()), self.word())
            }
            13 if self.host == Stage::Pixel && self.random.bool() => Statement::If(
                self.word().with(Binary::And, 7).with(Binary::Equal, 5),
                vec![Statement::Discard],
                Vec::new(),
            ),
            13 if self.mix.has_atomics && self.runs_once() => self.own_atomic(),
            14 | 15 => note(self.word()),
            _ => self.assignment(),
        }
    }

    fn switch(&mut self) -> Statement {
        let (selector, mut cases) = (self.integer(UINT, 1, 1).with(Binary::And, 3), Vec::new());
        for later in (0..self.random.usize(2..=4)).rev() {
            let mut case = self.block(|scope| scope.can_break = true);
            let has_jump = matches!(
                case.last(),
                Some(Statement::Break | Statement::Continue | Statement::Return(_))
            );
            if !has_jump && (later == 0 || !self.one_in(4)) {
                case.push(Statement::Break);
            }
            cases.push(case);
        }
        Statement::Switch(selector, cases)
    }

    fn call(&mut self, function: usize) -> Statement {
        self.calls += 1;
        let (variables, locals) = (&self.program.variables, &self.scope.locals);
        let argument = |&parameter: &usize| {
            locals[1..]
                .iter()
                .copied()
                .find(|&it| variables[it].kind == variables[parameter].kind)
        };
        let arguments = self.program.functions[&function]
            .parameters
            .iter()
            .filter_map(argument)
            .collect();
        Statement::Call {
            result: locals[0],
            function,
            arguments,
        }
    }

    fn own_atomic(&mut self) -> Statement {
        // `seen` starts with a `uint` and an `int`.
        let (member, scalar) = self.pick(&[(0, UINT), (1, INT)]);
        let place = Place {
            variable: SEEN,
            steps: vec![Step::Fixed(member)],
        };
        let form = match self.random.usize(..TOTALS.len() + 2) {
            total if total < TOTALS.len() => AtomicForm::Join(total),
            _ if self.random.bool() => AtomicForm::Exchange,
            _ => {
                let held = Expr {
                    scalar,
                    width: 1,
                    node: Node::Read(place.clone()),
                };
                let error = self.integer(scalar, 1, 1).with(Binary::And, 1);
                AtomicForm::ExchangeIfEqual(held.binary(Binary::Xor, error))
            }
        };
        let value = self.integer(scalar, 1, self.mix.depth);
        Statement::OwnAtomic {
            form,
            place,
            value,
            old: self.scope.locals[0],
        }
    }

    fn copy(&mut self) -> Statement {
        let (to, kind) = self.pick(&self.fixed_places(&self.scope.writable));
        let mut sources = self.fixed_places(&self.scope.readable);
        sources.retain(|(from, own)| *own == kind && from.variable != to.variable);
        if sources.is_empty() {
            return self.assignment();
        }
        Statement::Copy {
            to,
            from: self.pick(&sources).0,
        }
    }

    fn assignment(&mut self) -> Statement {
        use Binary::*;
        let (place, scalar, width) =
            self.place_in(&self.scope.writable.clone(), self.mix.depth.min(2));
        if scalar == Scalar::Float {
            return Statement::Assign(place, None, self.small_float(width, self.mix.depth));
        }
        let is_compound = self.scope.readable.contains(&place.variable) && self.random.bool();
        let op = is_compound.then(|| self.pick(&[Add, Subtract, Multiply, Xor, Or, And]));
        Statement::Assign(place, op, self.integer(scalar, width, self.mix.depth))
    }
}

/// Takes a value into the sum.
fn note(value: Expr) -> Statement {
    let sum = Expr::of(Node::Read(SUM.into())).with(Binary::Multiply, 31);
    Statement::Assign(SUM.into(), None, sum.binary(Binary::Xor, value))
}
