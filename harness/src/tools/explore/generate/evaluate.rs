//! What a program gives, from its meaning alone. No compiler and no SPIR-V has a part in it, so it
//! is a third opinion beside the driver's and the reference's.
//!
//! A generated program always has a meaning, but shrinking may take it away, as by removing the
//! mask from a shift. So a function here gives `None` where the languages promise nothing.

use super::program::*;
use super::waves::{MOST_IN_A_WAVE, WAVES};

/// The builtin output starts with this.
pub(super) const FIRST_PUT: u32 = 1;
/// The greatest magnitude of an integer that becomes a float to compute with.
const MOST_CONVERTED: i128 = 32;
const MOST_TURNS: u32 = 4;

/// One invocation, from its start to its end.
pub(super) struct Invocation<'a> {
    program: &'a Program,
    inputs: Vec<u32>,
    /// The scalars of each variable.
    pub memory: Vec<Vec<i128>>,
    counters: Vec<i128>,
    /// The last value that it gave the stage's builtin output.
    pub put: u32,
    pub is_discarded: bool,
    /// What it has added to each of [`TOTALS`].
    pub totals: [u32; 6],
    /// Each value of the [`Node::Watched`], in order.
    pub watched: Vec<Vec<i128>>,
    /// How many scalars it has computed or moved.
    pub effort: u64,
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

pub(super) fn join(total: usize, a: u32, b: u32) -> u32 {
    let joined = binary(TOTALS[total].0, UINT, a.into(), b.into());
    joined.expect("these operations take any operands") as u32
}

/// Runs the invocations of one workgroup.
pub(super) fn run(phases: &[Phase], group: &mut [Invocation]) -> Option<()> {
    let words = |group: &mut [Invocation], value: &Expr| -> Option<Vec<u32>> {
        group.iter_mut().map(|it| it.word(value)).collect()
    };
    for phase in phases {
        match phase {
            Phase::Alone(statements) => {
                for own in group.iter_mut().filter(|it| !it.is_discarded) {
                    own.is_discarded = own.block(statements)? == Flow::Discard;
                }
            }
            Phase::Exchange { value, from, to } => {
                let (shared, sources) = (words(group, value)?, words(group, from)?);
                for (own, source) in group.iter_mut().zip(sources) {
                    own.memory[*to] = vec![shared[source as usize % shared.len()].into()];
                }
            }
            Phase::Gather { total, value, to } => {
                let words = words(group, value)?.into_iter();
                let all = words.fold(TOTALS[*total].1, |a, b| join(*total, a, b));
                group
                    .iter_mut()
                    .for_each(|own| own.memory[*to] = vec![all.into()]);
            }
            Phase::Wave(form, value) => {
                for own in group.iter_mut() {
                    match (*form, own.word(value)?) {
                        (WaveForm::Reduce(total), word) => own.add_to(total, word),
                        (WaveForm::Composed(_), word) if word > MOST_IN_A_WAVE => return None,
                        (WaveForm::Composed(row), word) => {
                            own.add_to(WAVES[row].total, (WAVES[row].each)(word))
                        }
                    }
                }
            }
            Phase::Repeat(turns, phases) => (0..*turns).try_for_each(|_| run(phases, group))?,
        }
    }
    Some(())
}

impl<'a> Invocation<'a> {
    pub fn new(program: &'a Program, slot: usize, inputs: Vec<u32>) -> Invocation<'a> {
        let first = |it: &Variable| it.first_values[slot % it.first_values.len()].clone();
        Invocation {
            program,
            inputs,
            memory: program.variables.iter().map(first).collect(),
            counters: Vec::new(),
            put: FIRST_PUT,
            is_discarded: false,
            totals: TOTALS.map(|(_, first)| first),
            watched: Vec::new(),
            effort: 0,
        }
    }

    pub fn outcome(&self) -> u32 {
        self.memory[SUM][0] as u32
    }

    fn add_to(&mut self, total: usize, word: u32) {
        self.totals[total] = join(total, self.totals[total], word);
    }

    fn block(&mut self, statements: &[Statement]) -> Option<Flow> {
        for statement in statements {
            match self.statement(statement)? {
                Flow::Next => {}
                jump => return Some(jump),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Option<Flow> {
        match statement {
            Statement::Assign(place, op, value) => {
                let mut values = self.value(value)?;
                if let Some(op) = op {
                    values = each_pair(*op, value.scalar, self.read(place)?, values)?;
                    values
                        .iter_mut()
                        .for_each(|it| *it = value.scalar.wrap(*it));
                }
                self.write(place, &values)?;
            }
            Statement::Copy { to, from } => {
                let values = self.read(from)?;
                self.write(to, &values)?;
            }
            Statement::Call {
                result,
                function,
                arguments,
            } => {
                return self.call(&self.program.functions[function], arguments, *result);
            }
            Statement::If(condition, then, otherwise) => {
                let is_true = self.word(condition)? != 0;
                return self.block(if is_true { then } else { otherwise });
            }
            Statement::Loop(form, turns, body) => {
                let turns = self.word(turns).filter(|&it| it <= MOST_TURNS)?;
                return self.repeat(*form, turns, body);
            }
            Statement::Switch(selector, cases) => {
                let first = (self.word(selector)? as usize).min(cases.len() - 1);
                for case in &cases[first..] {
                    match self.block(case)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        jump => return Some(jump),
                    }
                }
            }
            Statement::Break => return Some(Flow::Break),
            Statement::Continue => return Some(Flow::Continue),
            Statement::Return(value) => return Some(Flow::Return(self.word(value)?.into())),
            Statement::Discard => return Some(Flow::Discard),
            Statement::Put(value) => self.put = self.word(value)?,
            Statement::Atomic(total, value) => {
                let word = self.word(value)?;
                self.add_to(*total, word);
            }
            Statement::OwnAtomic {
                form,
                place,
                value,
                old,
            } => {
                let (before, given) = (self.read(place)?[0], self.value(value)?[0]);
                let after = match form {
                    AtomicForm::Join(total) => {
                        binary(TOTALS[*total].0, value.scalar, before, given)?
                    }
                    AtomicForm::ExchangeIfEqual(wanted) if self.value(wanted)?[0] != before => {
                        before
                    }
                    AtomicForm::Exchange | AtomicForm::ExchangeIfEqual(_) => given,
                };
                self.write(place, &[value.scalar.wrap(after)])?;
                self.memory[*old] = vec![UINT.wrap(before)];
            }
        }
        Some(Flow::Next)
    }

    fn repeat(&mut self, form: LoopForm, turns: u32, body: &[Statement]) -> Option<Flow> {
        let counts = match form {
            LoopForm::For => 0..turns,
            LoopForm::While => 1..turns + 1,
            LoopForm::Do => 1..turns.max(1) + 1,
        };
        for count in counts {
            self.counters.push(count.into());
            let flow = self.block(body)?;
            self.counters.pop();
            match flow {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                Flow::Return(_) | Flow::Discard => return Some(flow),
            }
        }
        Some(Flow::Next)
    }

    fn call(&mut self, function: &Function, arguments: &[usize], result: usize) -> Option<Flow> {
        for &local in &function.locals {
            self.write(
                &local.into(),
                &self.program.variables[local].first_values[0],
            )?;
        }
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            let values = self.read(&argument.into())?;
            self.write(&parameter.into(), &values)?;
        }
        let callers_counters = std::mem::take(&mut self.counters);
        let Flow::Return(value) = self.block(&function.body)? else {
            return Some(Flow::Discard);
        };
        self.counters = callers_counters;
        if function.changes_first {
            self.memory[arguments[0]] = self.memory[function.parameters[0]].clone();
        }
        self.memory[result] = vec![value];
        Some(Flow::Next)
    }

    /// Where a place's scalars lie in its variable.
    fn range(&mut self, place: &Place) -> Option<std::ops::Range<usize>> {
        let (mut kind, mut start) = (self.program.variables[place.variable].kind.clone(), 0);
        for step in &place.steps {
            let index = match step {
                Step::Fixed(index) => *index,
                Step::Dynamic(index) => self.word(index)? as usize,
            };
            let parts = kind.parts();
            kind = parts.get(index)?.clone();
            start += parts[..index]
                .iter()
                .map(|it| it.scalars().len())
                .sum::<usize>();
        }
        let length = kind.scalars().len();
        self.effort += length as u64;
        Some(start..start + length)
    }

    fn read(&mut self, place: &Place) -> Option<Vec<i128>> {
        let range = self.range(place)?;
        Some(self.memory[place.variable][range].to_vec())
    }

    fn write(&mut self, place: &Place, values: &[i128]) -> Option<()> {
        let range = self.range(place)?;
        self.memory[place.variable][range].copy_from_slice(values);
        Some(())
    }

    fn word(&mut self, expr: &Expr) -> Option<u32> {
        Some(self.value(expr)?[0] as u32)
    }

    fn value(&mut self, expr: &Expr) -> Option<Vec<i128>> {
        self.effort += expr.width as u64;
        let values = match &expr.node {
            Node::Literal(values) => values.clone(),
            Node::Input(index) => vec![self.inputs[*index].into()],
            Node::Counter(depth) => vec![self.counters[*depth]],
            Node::Read(place) => self.read(place)?,
            Node::Construct(parts) => {
                let mut values = Vec::new();
                for part in parts {
                    values.extend(self.value(part)?);
                }
                let becomes_float =
                    expr.scalar == Scalar::Float && parts[0].scalar != Scalar::Float;
                if becomes_float && values.iter().any(|it| it.abs() > MOST_CONVERTED) {
                    return None;
                }
                values
            }
            Node::Swizzle(whole, components) => {
                let whole = self.value(whole)?;
                components.iter().map(|&it| whole[it]).collect()
            }
            Node::Unary(op, operand) => {
                let values = self.value(operand)?;
                match op {
                    Unary::Any => vec![values.contains(&1).into()],
                    Unary::All => vec![(!values.contains(&0)).into()],
                    _ => values
                        .into_iter()
                        .map(|it| unary(*op, expr.scalar, it))
                        .collect::<Option<_>>()?,
                }
            }
            Node::Binary(op, operands) => {
                let (a, b) = (self.value(&operands[0])?, self.value(&operands[1])?);
                let values = each_pair(*op, operands[0].scalar, a, b)?;
                if *op == Binary::Dot {
                    vec![values.iter().sum()]
                } else {
                    values
                }
            }
            Node::Ternary(op, operands) => {
                let [a, b, c] = operands.each_ref().map(|it| self.value(it));
                // One condition may choose for every component.
                let (a, b, c) = (a?.into_iter().cycle(), b?, c?);
                let all = a.zip(b).zip(c).map(|((a, b), c)| ternary(*op, a, b, c));
                all.collect::<Option<_>>()?
            }
            Node::Product(form, matrix, vector) => {
                let columns = self.program.type_of(matrix).parts()[0].scalars().len();
                product(*form, &self.read(matrix)?, columns, &self.value(vector)?)
            }
            Node::Watched(watched) => {
                let values = self.value(watched)?;
                self.watched.push(values.clone());
                values
            }
        };
        Some(values.into_iter().map(|it| expr.scalar.wrap(it)).collect())
    }
}

/// Those on bits are only made for 32 of them.
fn unary(op: Unary, scalar: Scalar, x: i128) -> Option<i128> {
    let is_exact_float = x as f32 as i128 == x;
    Some(match op {
        Unary::Negate => -x,
        Unary::Complement => !x,
        Unary::Not => (x == 0).into(),
        Unary::Abs => x.abs(),
        Unary::Sign => x.signum(),
        Unary::Any | Unary::All => x,
        Unary::CountBits => (x as u32).count_ones().into(),
        Unary::ReverseBits => (x as u32).reverse_bits().into(),
        Unary::HighestBit => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        Unary::LowestBit if x == 0 => -1,
        Unary::LowestBit => x.trailing_zeros().into(),
        Unary::QuarterDown => x.div_euclid(4),
        Unary::QuarterUp => -(-x).div_euclid(4),
        Unary::QuarterToZero => x / 4,
        Unary::ThroughFloat | Unary::FloatBits if !is_exact_float => return None,
        Unary::ThroughFloat => x,
        Unary::FloatBits => scalar.wrap((x as f32).to_bits().into()),
    })
}

fn each_pair(op: Binary, scalar: Scalar, a: Vec<i128>, b: Vec<i128>) -> Option<Vec<i128>> {
    let pairs = a.into_iter().zip(b);
    pairs.map(|(a, b)| binary(op, scalar, a, b)).collect()
}

/// `scalar` is the operands' type.
fn binary(op: Binary, scalar: Scalar, a: i128, b: i128) -> Option<i128> {
    use Binary::*;
    let is_shift_count =
        matches!(scalar, Scalar::Int { bits, .. } if (0..bits.into()).contains(&b));
    Some(match op {
        Add => a + b,
        Subtract => a - b,
        Multiply | Dot => a.wrapping_mul(b),
        Divide => a.checked_div(b).filter(|&it| scalar.wrap(it) == it)?,
        Remainder if a < 0 || b <= 0 => return None,
        Remainder => a % b,
        And | Both | BothAtOnce => a & b,
        Or | Either | EitherAtOnce => a | b,
        Xor => a ^ b,
        ShiftLeft | ShiftRight if !is_shift_count => return None,
        ShiftLeft => a << b,
        ShiftRight => a >> b,
        Min => a.min(b),
        Max => a.max(b),
        Less => (a < b).into(),
        LessOrEqual => (a <= b).into(),
        Greater => (a > b).into(),
        GreaterOrEqual => (a >= b).into(),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
    })
}

fn ternary(op: Ternary, a: i128, b: i128, c: i128) -> Option<i128> {
    match op {
        Ternary::Select => Some(if a != 0 { b } else { c }),
        Ternary::Clamp => (b <= c).then(|| a.clamp(b, c)),
        Ternary::MultiplyAdd => Some(a.wrapping_mul(b).wrapping_add(c)),
    }
}

/// `matrix` holds one row after another.
fn product(form: ProductForm, matrix: &[i128], columns: usize, vector: &[i128]) -> Vec<i128> {
    let rows = || matrix.chunks(columns);
    match form {
        ProductForm::Column => rows()
            .map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
            .collect(),
        ProductForm::Row | ProductForm::Transposed => {
            let sum = |column| {
                rows()
                    .zip(vector)
                    .map(|(row, b): (&[i128], _)| row[column] * b)
                    .sum()
            };
            (0..columns).map(|column: usize| sum(column)).collect()
        }
        ProductForm::Squared => {
            let inner = product(ProductForm::Transposed, matrix, columns, vector);
            product(ProductForm::Column, matrix, columns, &inner)
        }
    }
}
