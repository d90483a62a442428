//! A generated program, in no language.
//!
//! It is well defined by its making: variables start with values, indices and shifts are masked,
//! divisors are never zero, loops are counted, and only statements have effects. Its floats are
//! whole numbers so small that every arrangement of their arithmetic is exact. So each value, of
//! whatever type, is an `i128` here.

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
}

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
    Select(Box<[Expr; 3]>),
    /// A matrix times a column.
    Product(Place, Box<Expr>),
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
    /// `floor(x * 0.25)`.
    Quarter,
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
    Dot,
    /// Whether any component of the first is less.
    AnyLess,
}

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
    /// The sum of small values, as the greatest inclusive prefix.
    Prefix,
    /// How many are not zero.
    Count,
    /// The sum, of values that each lane reads from itself.
    ReadOwnLane,
}

pub(super) struct Function {
    pub parameters: Vec<usize>,
    /// Whether the first parameter is `inout`.
    pub changes_first: bool,
    pub locals: Vec<usize>,
    /// It ends with a `return`.
    pub body: Vec<Statement>,
}

#[derive(Default)]
pub(super) struct Program {
    pub structs: Vec<Type>,
    pub variables: Vec<Variable>,
    /// Each calls only earlier ones.
    pub functions: Vec<Function>,
    pub locals: Vec<usize>,
    pub phases: Vec<Phase>,
}

impl Program {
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
            width: self.width,
            node: Node::Unary(op, Box::new(self)),
        }
    }

    pub fn binary(self, op: Binary, other: Expr) -> Expr {
        use Binary::*;
        let (scalar, width) = match op {
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | AnyLess => {
                (Scalar::Bool, 1)
            }
            Dot => (self.scalar, 1),
            _ => (self.scalar, self.width),
        };
        Expr {
            scalar,
            width,
            node: Node::Binary(op, Box::new([self, other])),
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
