//! What a program gives, from its meaning alone. No compiler and no SPIR-V has a part in it, so it
//! is a third opinion beside the driver's and the reference's.

use super::program::*;

/// One invocation, from its start to its end.
pub(super) struct Invocation {
    inputs: Vec<u32>,
    /// The scalars of each variable.
    pub memory: Vec<Vec<i128>>,
    counters: Vec<i128>,
    /// The last value that it gave the stage's builtin output.
    pub put: u32,
    pub is_discarded: bool,
    /// What it has added to each of [`TOTALS`].
    pub totals: [u32; 6],
}

/// How a statement ends.
#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(i128),
    Discard,
}

/// The builtin output starts with this.
pub(super) const FIRST_PUT: u32 = 1;

pub(super) fn join(total: usize, a: u32, b: u32) -> u32 {
    binary(TOTALS[total].0, a.into(), b.into()) as u32
}

/// Runs the invocations of one workgroup.
pub(super) fn run(program: &Program, phases: &[Phase], group: &mut [Invocation]) {
    for phase in phases {
        let words = |group: &[Invocation], value: &Expr| -> Vec<u32> {
            group.iter().map(|it| it.word(program, value)).collect()
        };
        match phase {
            Phase::Alone(statements) => {
                for own in group.iter_mut().filter(|it| !it.is_discarded) {
                    own.is_discarded = own.block(program, statements) == Flow::Discard;
                }
            }
            Phase::Exchange { value, from, to } => {
                let (shared, sources) = (words(group, value), words(group, from));
                for (own, source) in group.iter_mut().zip(sources) {
                    own.memory[*to] = vec![shared[source as usize % shared.len()].into()];
                }
            }
            Phase::Gather { total, value, to } => {
                let all = words(group, value)
                    .into_iter()
                    .fold(TOTALS[*total].1, |a, b| join(*total, a, b));
                group
                    .iter_mut()
                    .for_each(|own| own.memory[*to] = vec![all.into()]);
            }
            Phase::Wave(form, value) => {
                for own in group.iter_mut() {
                    match (*form, own.word(program, value)) {
                        (WaveForm::Reduce(total), word) => own.add_to(total, word),
                        (WaveForm::Prefix | WaveForm::ReadOwnLane, word) => own.add_to(0, word),
                        (WaveForm::Count, word) => own.add_to(0, (word != 0).into()),
                    }
                }
            }
            Phase::Repeat(turns, phases) => (0..*turns).for_each(|_| run(program, phases, group)),
        }
    }
}

impl Invocation {
    pub fn new(program: &Program, slot: usize, inputs: Vec<u32>) -> Invocation {
        let first = |it: &Variable| it.first_values[slot % it.first_values.len()].clone();
        Invocation {
            inputs,
            memory: program.variables.iter().map(first).collect(),
            counters: Vec::new(),
            put: FIRST_PUT,
            is_discarded: false,
            totals: TOTALS.map(|(_, first)| first),
        }
    }

    pub fn outcome(&self) -> u32 {
        self.memory[SUM][0] as u32
    }

    fn add_to(&mut self, total: usize, word: u32) {
        self.totals[total] = join(total, self.totals[total], word);
    }

    fn block(&mut self, program: &Program, statements: &[Statement]) -> Flow {
        let mut flows = statements.iter().map(|it| self.statement(program, it));
        flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    fn statement(&mut self, program: &Program, statement: &Statement) -> Flow {
        match statement {
            Statement::Assign(place, op, value) => {
                let mut values = self.value(program, value);
                if let Some(op) = op {
                    let pairs = self.read(program, place).into_iter().zip(values);
                    values = pairs
                        .map(|(old, new)| value.scalar.wrap(binary(*op, old, new)))
                        .collect();
                }
                self.write(program, place, &values);
            }
            Statement::Copy { to, from } => self.write(program, to, &self.read(program, from)),
            Statement::Call {
                result,
                function,
                arguments,
            } => return self.call(program, &program.functions[*function], arguments, *result),
            Statement::If(condition, then, _) if self.word(program, condition) != 0 => {
                return self.block(program, then);
            }
            Statement::If(_, _, otherwise) => return self.block(program, otherwise),
            Statement::Loop(form, turns, body) => {
                return self.repeat(program, *form, self.word(program, turns), body);
            }
            Statement::Switch(selector, cases) => {
                let first = (self.word(program, selector) as usize).min(cases.len() - 1);
                let mut flows = cases[first..].iter().map(|case| self.block(program, case));
                return flows
                    .find(|flow| *flow != Flow::Next)
                    .filter(|flow| *flow != Flow::Break)
                    .unwrap_or(Flow::Next);
            }
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Return(value) => return Flow::Return(self.word(program, value).into()),
            Statement::Discard => return Flow::Discard,
            Statement::Put(value) => self.put = self.word(program, value),
            Statement::Atomic(total, value) => self.add_to(*total, self.word(program, value)),
        }
        Flow::Next
    }

    fn repeat(
        &mut self,
        program: &Program,
        form: LoopForm,
        turns: u32,
        body: &[Statement],
    ) -> Flow {
        let counts = match form {
            LoopForm::For => 0..turns,
            LoopForm::While => 1..turns + 1,
            LoopForm::Do => 1..turns.max(1) + 1,
        };
        for count in counts {
            self.counters.push(count.into());
            let flow = self.block(program, body);
            self.counters.pop();
            match flow {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                Flow::Return(_) | Flow::Discard => return flow,
            }
        }
        Flow::Next
    }

    fn call(
        &mut self,
        program: &Program,
        function: &Function,
        arguments: &[usize],
        result: usize,
    ) -> Flow {
        for &local in &function.locals {
            self.memory[local].clone_from(&program.variables[local].first_values[0]);
        }
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            self.memory[parameter] = self.memory[argument].clone();
        }
        let callers_counters = std::mem::take(&mut self.counters);
        let Flow::Return(value) = self.block(program, &function.body) else {
            return Flow::Discard;
        };
        self.counters = callers_counters;
        if function.changes_first {
            self.memory[arguments[0]] = self.memory[function.parameters[0]].clone();
        }
        self.memory[result] = vec![value];
        Flow::Next
    }

    /// Where a place's scalars lie in its variable.
    fn range(&self, program: &Program, place: &Place) -> std::ops::Range<usize> {
        let (mut kind, mut start) = (program.variables[place.variable].kind.clone(), 0);
        for step in &place.steps {
            let index = match step {
                Step::Fixed(index) => *index,
                Step::Dynamic(index) => self.word(program, index) as usize,
            };
            let mut parts = kind.parts();
            start += parts[..index]
                .iter()
                .map(|it| it.scalars().len())
                .sum::<usize>();
            kind = parts.swap_remove(index);
        }
        start..start + kind.scalars().len()
    }

    fn read(&self, program: &Program, place: &Place) -> Vec<i128> {
        self.memory[place.variable][self.range(program, place)].to_vec()
    }

    fn write(&mut self, program: &Program, place: &Place, values: &[i128]) {
        let range = self.range(program, place);
        self.memory[place.variable][range].copy_from_slice(values);
    }

    fn word(&self, program: &Program, expr: &Expr) -> u32 {
        self.value(program, expr)[0] as u32
    }

    fn value(&self, program: &Program, expr: &Expr) -> Vec<i128> {
        let of = |expr| self.value(program, expr);
        let dot = |a: &[i128], b: &[i128]| a.iter().zip(b).map(|(a, b)| a * b).sum();
        let values = match &expr.node {
            Node::Literal(values) => values.clone(),
            Node::Input(index) => vec![self.inputs[*index].into()],
            Node::Counter(depth) => vec![self.counters[*depth]],
            Node::Read(place) => self.read(program, place),
            Node::Construct(parts) => parts.iter().flat_map(of).collect(),
            Node::Swizzle(whole, components) => {
                let whole = of(whole);
                components.iter().map(|&it| whole[it]).collect()
            }
            Node::Unary(op, operand) => of(operand).into_iter().map(|it| unary(*op, it)).collect(),
            Node::Binary(op, operands) => {
                let (a, b) = (of(&operands[0]), of(&operands[1]));
                match op {
                    Binary::Dot => vec![dot(&a, &b)],
                    Binary::AnyLess => vec![a.iter().zip(&b).any(|(a, b)| a < b).into()],
                    _ => a
                        .into_iter()
                        .zip(b)
                        .map(|(a, b)| binary(*op, a, b))
                        .collect(),
                }
            }
            Node::Select(operands) => of(&operands[if of(&operands[0])[0] != 0 { 1 } else { 2 }]),
            Node::Product(matrix, column) => {
                let column = of(column);
                self.read(program, matrix)
                    .chunks(column.len())
                    .map(|row| dot(row, &column))
                    .collect()
            }
        };
        values.into_iter().map(|it| expr.scalar.wrap(it)).collect()
    }
}

/// Those on bits are only made for 32 of them.
fn unary(op: Unary, x: i128) -> i128 {
    match op {
        Unary::Negate => -x,
        Unary::Complement => !x,
        Unary::Not => (x == 0).into(),
        Unary::Abs => x.abs(),
        Unary::CountBits => (x as u32).count_ones().into(),
        Unary::ReverseBits => (x as u32).reverse_bits().into(),
        Unary::HighestBit => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        Unary::LowestBit if x == 0 => -1,
        Unary::LowestBit => x.trailing_zeros().into(),
        Unary::Quarter => x.div_euclid(4),
    }
}

fn binary(op: Binary, a: i128, b: i128) -> i128 {
    match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply | Binary::Dot => a.wrapping_mul(b),
        Binary::Divide => a / b,
        Binary::Remainder => a % b,
        Binary::And | Binary::Both => a & b,
        Binary::Or | Binary::Either => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a << b,
        Binary::ShiftRight => a >> b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less | Binary::AnyLess => (a < b).into(),
        Binary::LessOrEqual => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::GreaterOrEqual => (a >= b).into(),
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
    }
}
