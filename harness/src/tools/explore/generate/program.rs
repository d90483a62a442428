//! A generated program, in no language.
//!
//! It is well defined by its making: variables start with values, indices and shifts are masked,
//! divisors are never zero, loops are counted, and only statements have effects. Its floats are
//! whole numbers so small that every arrangement of their arithmetic is exact. So each value, of
//! whatever type, is an `i128` here.

use super::packed::Packing;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Bool,
    Int { bits: u32, is_signed: bool },
    Float,
}

pub(super) const UINT: Scalar = Scalar::Int {
    bits: 32,
    is_signed: false,
};
pub(super) const INT: Scalar = Scalar::Int {
    bits: 32,
    is_signed: true,
};

impl Scalar {
    /// The value that `number` has in this type.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Scalar::Bool => (number != 0).into(),
            Scalar::Float => number,
            Scalar::Int {
                bits,
                is_signed: true,
            } => number << (128 - bits) >> (128 - bits),
            Scalar::Int {
                bits,
                is_signed: false,
            } => number & ((1 << bits) - 1),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// A scalar is a vector of one.
    Vector(Scalar, usize),
    /// Of floats.
    Matrix {
        rows: usize,
        columns: usize,
    },
    Array(Box<Type>, usize),
    /// With its number among the program's structs.
    Struct(usize, Vec<Type>),
}

impl Type {
    /// A scalar has none.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Vector(_, 1) => Vec::new(),
            Type::Vector(scalar, width) => vec![Type::Vector(*scalar, 1); *width],
            Type::Matrix { rows, columns } => vec![Type::Vector(Scalar::Float, *columns); *rows],
            Type::Array(element, count) => vec![(**element).clone(); *count],
            Type::Struct(_, members) => members.clone(),
        }
    }

    /// The type of each scalar in it, in order.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Type::Vector(scalar, width) => vec![*scalar; *width],
            _ => self.parts().iter().flat_map(Type::scalars).collect(),
        }
    }

    /// Each part with its own run of `values`.
    pub fn split<'a>(&self, mut values: &'a [i128]) -> Vec<(Type, &'a [i128])> {
        let with_values = |part: Type| {
            let own;
            (own, values) = values.split_at(part.scalars().len());
            (part, own)
        };
        self.parts().into_iter().map(with_values).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// A parameter, or a variable of a function.
    Local,
    Static,
    /// One of two elements of a storage buffer.
    Given,
    /// The constant buffer.
    Constants,
    /// The invocation's own element of the buffer that is compared.
    Seen,
    /// A member of the invocation's own element of the buffer `values`, which only
    /// [shrinking](super::shrink) adds. It is either read or written, never both.
    Value,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub kind: Type,
    pub storage: Storage,
    /// An invocation starts with the one that its slot selects.
    pub first_values: Vec<Vec<i128>>,
}

/// The variables that every program has, by their indices.
pub(super) const SEEN: usize = 0;
pub(super) const GIVEN: usize = 1;
pub(super) const CONSTANTS: usize = 2;
/// A static that ends as a hash of all the others. It is the program's outcome.
pub(super) const SUM: usize = 3;

#[derive(Clone)]
pub(super) struct Place {
    pub variable: usize,
    pub steps: Vec<Step>,
}

impl From<usize> for Place {
    fn from(variable: usize) -> Place {
        Place {
            variable,
            steps: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub(super) enum Step {
    Fixed(usize),
    Dynamic(Expr),
}

#[derive(Clone)]
pub(super) struct Expr {
    pub scalar: Scalar,
    pub width: usize,
    pub node: Node,
}

#[derive(Clone)]
pub(super) enum Node {
    Literal(Vec<i128>),
    /// One of the stage's builtin inputs.
    Input(usize),
    /// The counter of the loop at this depth.
    Counter(usize),
    Read(Place),
    /// From scalars, or from one vector of another type.
    Construct(Vec<Expr>),
    Swizzle(Box<Expr>, Vec<usize>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Ternary(Ternary, Box<[Expr; 3]>),
    /// Of a matrix and a vector.
    Product(ProductForm, Place, Box<Expr>),
    /// The expression itself. The evaluator notes each value that it takes.
    Watched(Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProductForm {
    /// `M v`
    Column,
    /// `v M`
    Row,
    /// `transpose(M) v`
    Transposed,
    /// `(M transpose(M)) v`
    Squared,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ternary {
    /// By one condition, or by one for each component.
    Select,
    Clamp,
    MultiplyAdd,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unary {
    Negate,
    Complement,
    Not,
    Abs,
    CountBits,
    ReverseBits,
    HighestBit,
    LowestBit,
    Sign,
    Any,
    All,
    /// `floor(x * 0.25)`, and the same with `ceil` and with `trunc`.
    QuarterDown,
    QuarterUp,
    QuarterToZero,
    /// An integer becomes a float, and then an integer again.
    ThroughFloat,
    /// The bits of the float that an integer converts to.
    FloatBits,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Both,
    Either,
    /// As `Both` and `Either`, with no short circuit.
    BothAtOnce,
    EitherAtOnce,
    Dot,
}

pub(super) const COMPARISONS: [Binary; 6] = {
    use Binary::*;
    [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual]
};

/// The atomic operation on each element of the buffer `totals`, with the element's first value.
/// Only the first two give another result where a stage repeats an invocation.
pub(super) const TOTALS: [(Binary, u32); 6] = [
    (Binary::Add, 0),
    (Binary::Xor, 0),
    (Binary::Or, 0),
    (Binary::And, u32::MAX),
    (Binary::Min, u32::MAX),
    (Binary::Max, 0),
];

#[derive(Clone)]
pub(super) enum Statement {
    /// With an operator, as in `+=`.
    Assign(Place, Option<Binary>, Expr),
    /// To a place of the same type.
    Copy {
        to: Place,
        from: Place,
    },
    /// The result and the arguments are variables.
    Call {
        result: usize,
        function: usize,
        arguments: Vec<usize>,
    },
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// With the number of turns.
    Loop(LoopForm, Expr, Vec<Statement>),
    /// The last case is `default`, and one with no jump falls through.
    Switch(Expr, Vec<Vec<Statement>>),
    Break,
    Continue,
    Return(Expr),
    Discard,
    /// Gives the stage's builtin output a value.
    Put(Expr),
    /// On this element of [`TOTALS`].
    Atomic(usize, Expr),
    /// An atomic on a place that no other invocation touches, so that its old value is known. That
    /// goes to the variable `old`.
    OwnAtomic {
        form: AtomicForm,
        place: Place,
        value: Expr,
        old: usize,
    },
}

#[derive(Clone)]
pub(super) enum AtomicForm {
    /// With the operation of this element of [`TOTALS`].
    Join(usize),
    Exchange,
    ExchangeIfEqual(Expr),
}

/// A `for` counts from 0. The others count from 1, and a `do` makes one turn at the least.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoopForm {
    For,
    While,
    Do,
}

/// A step of the entry point, which all invocations reach together. Only there does Vulkan promise
/// that they have reconverged.
#[derive(Clone)]
pub(super) enum Phase {
    Alone(Vec<Statement>),
    /// Each invocation shares a value, and takes that of the one that `from` names.
    Exchange {
        value: Expr,
        from: Expr,
        to: usize,
    },
    /// The workgroup's values are joined by an atomic of [`TOTALS`] in shared memory.
    Gather {
        total: usize,
        value: Expr,
        to: usize,
    },
    /// Each subgroup joins its values, and one lane adds that to an element of [`TOTALS`].
    Wave(WaveForm, Expr),
    Repeat(u32, Vec<Phase>),
}

#[derive(Clone, Copy)]
pub(super) enum WaveForm {
    Reduce(usize),
    /// The row of [`WAVES`](super::waves::WAVES).
    Composed(usize),
}

#[derive(Clone)]
pub(super) struct Function {
    pub parameters: Vec<usize>,
    /// Whether the first parameter is `inout`.
    pub changes_first: bool,
    pub locals: Vec<usize>,
    /// It ends with a `return`.
    pub body: Vec<Statement>,
}

#[derive(Clone, Default)]
pub(super) struct Program {
    pub structs: Vec<Type>,
    pub variables: Vec<Variable>,
    /// By their numbers. Each calls only earlier ones.
    pub functions: BTreeMap<usize, Function>,
    pub phases: Vec<Phase>,
    /// The variables that the code names, as of the last [`Program::tidy`].
    pub used: BTreeSet<usize>,
    /// How the buffer `given` lies in memory, where the compiler has no say in that.
    pub packing: Option<Packing>,
}

impl Program {
    pub fn add_variable(
        &mut self,
        kind: Type,
        storage: Storage,
        first_values: Vec<Vec<i128>>,
    ) -> usize {
        self.variables.push(Variable {
            kind,
            storage,
            first_values,
        });
        self.variables.len() - 1
    }

    pub fn used_in(&self, storage: Storage) -> Vec<usize> {
        let used = self.used.iter().copied();
        used.filter(|&it| self.variables[it].storage == storage)
            .collect()
    }

    /// The members of an element of the buffer `values`.
    pub fn values(&self) -> Vec<usize> {
        self.used_in(Storage::Value)
    }

    pub fn type_of(&self, place: &Place) -> Type {
        let part = |whole: Type, step: &Step| match step {
            Step::Fixed(index) => whole.parts().swap_remove(*index),
            Step::Dynamic(_) => whole.parts().swap_remove(0),
        };
        place
            .steps
            .iter()
            .fold(self.variables[place.variable].kind.clone(), part)
    }
}

impl Expr {
    pub fn literal(scalar: Scalar, width: usize, value: i128) -> Expr {
        Expr {
            scalar,
            width,
            node: Node::Literal(vec![scalar.wrap(value); width]),
        }
    }

    /// A `uint`.
    pub fn of(node: Node) -> Expr {
        Expr {
            scalar: UINT,
            width: 1,
            node,
        }
    }

    pub fn unary(self, op: Unary) -> Expr {
        Expr {
            scalar: self.scalar,
            width: if matches!(op, Unary::Any | Unary::All) {
                1
            } else {
                self.width
            },
            node: Node::Unary(op, Box::new(self)),
        }
    }

    pub fn binary(self, op: Binary, other: Expr) -> Expr {
        Expr {
            scalar: if COMPARISONS.contains(&op) {
                Scalar::Bool
            } else {
                self.scalar
            },
            width: if op == Binary::Dot { 1 } else { self.width },
            node: Node::Binary(op, Box::new([self, other])),
        }
    }

    pub fn ternary(op: Ternary, operands: [Expr; 3]) -> Expr {
        Expr {
            scalar: operands[2].scalar,
            width: operands[2].width,
            node: Node::Ternary(op, Box::new(operands)),
        }
    }

    /// `self op value`, in every component.
    pub fn with(self, op: Binary, value: i128) -> Expr {
        let other = Expr::literal(self.scalar, self.width, value);
        self.binary(op, other)
    }

    /// A float goes through `int`, since a negative one does not fit an unsigned type.
    pub fn converted(self, scalar: Scalar) -> Expr {
        match self.scalar {
            own if own == scalar => self,
            Scalar::Float if scalar != INT => self.converted(INT).converted(scalar),
            _ => Expr {
                scalar,
                width: self.width,
                node: Node::Construct(vec![self]),
            },
        }
    }
}
