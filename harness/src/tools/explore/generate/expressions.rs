//! Random types, places and expressions.

use super::Generator;
use super::program::*;

/// The most floats that are multiplied together. With leaves of at most 32, no result or partial
/// result is beyond 2^24.
const FLOAT_DEGREE: u32 = 3;
const FLOAT_DEPTH: u32 = 3;

impl Generator {
    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())].clone()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    /// `least_bits` keeps small integers out of buffers, where they would need further features.
    pub fn integer_type(&mut self, least_bits: u32) -> Scalar {
        let widths = [
            (32, true),
            (32, true),
            (16, self.mix.has_16_bits),
            (64, self.mix.has_64_bits),
        ];
        let widths: Vec<_> = widths
            .into_iter()
            .filter(|&(bits, is_on)| is_on && bits >= least_bits)
            .collect();
        Scalar::Int {
            bits: self.pick(&widths).0,
            is_signed: self.random.bool(),
        }
    }

    pub fn width(&mut self) -> usize {
        if self.mix.has_vectors {
            self.pick(&[1, 1, 2, 3, 4])
        } else {
            1
        }
    }

    pub fn new_type(&mut self, depth: u32, least_bits: u32) -> Type {
        match self.random.u32(..6) {
            0 | 1 if depth > 0 && self.mix.has_aggregates => Type::Array(
                Box::new(self.new_type(depth - 1, least_bits)),
                self.random.usize(2..=3),
            ),
            2 if depth > 0 && self.mix.has_aggregates => {
                self.new_struct(Vec::new(), depth - 1, least_bits)
            }
            3 if depth > 0 && self.mix.has_floats => Type::Matrix {
                rows: self.random.usize(2..=3),
                columns: self.random.usize(2..=4),
            },
            4 if self.mix.has_floats => Type::Vector(Scalar::Float, self.width()),
            _ => Type::Vector(self.integer_type(least_bits), self.width()),
        }
    }

    /// A struct that starts with `members`.
    pub fn new_struct(&mut self, mut members: Vec<Type>, depth: u32, least_bits: u32) -> Type {
        for _ in 0..self.random.usize(1..=3) {
            members.push(self.new_type(depth, least_bits));
        }
        let kind = Type::Struct(self.program.structs.len(), members);
        self.program.structs.push(kind.clone());
        kind
    }

    /// Small numbers, and those at the edges of their type, are the likeliest.
    pub fn number(&mut self, scalar: Scalar) -> i128 {
        let Scalar::Int { bits, .. } = scalar else {
            return scalar.wrap(self.random.i128(-8..=8));
        };
        scalar.wrap(match self.random.u32(..6) {
            0 => (1 << self.random.u32(..=bits)) - self.random.i128(0..=1),
            1 => (1 << (bits - 1)) + self.random.i128(-1..=1),
            2 => self.random.i64(..).into(),
            3 => self.random.i128(-9..0),
            _ => self.random.i128(0..20),
        })
    }

    pub fn values(&mut self, kind: &Type) -> Vec<i128> {
        kind.scalars()
            .into_iter()
            .map(|scalar| self.number(scalar))
            .collect()
    }

    /// A step into a value of this type.
    pub fn step(&mut self, whole: &Type, depth: u32) -> Step {
        let count = whole.parts().len();
        if matches!(whole, Type::Struct(..)) || depth == 0 || self.random.bool() {
            return Step::Fixed(self.random.usize(..count));
        }
        Step::Dynamic(
            self.integer(UINT, 1, depth - 1)
                .with(Binary::Remainder, count as i128),
        )
    }

    /// A scalar or a vector in one of `variables`, with its type.
    pub fn place_in(&mut self, variables: &[usize], depth: u32) -> (Place, Scalar, usize) {
        let mut place = Place::from(self.pick(variables));
        loop {
            match self.program.type_of(&place) {
                Type::Vector(scalar, width)
                    if width == 1 || self.mix.has_vectors && self.random.bool() =>
                {
                    return (place, scalar, width);
                }
                whole => place.steps.push(self.step(&whole, depth)),
            }
        }
    }

    /// What a variable holds, with `width` components.
    fn read(&mut self, width: usize, depth: u32) -> Expr {
        let (place, scalar, own_width) = self.place_in(&self.scope.readable.clone(), depth);
        let read = Expr {
            scalar,
            width: own_width,
            node: Node::Read(place),
        };
        let node = match own_width {
            1 if width == 1 => return read,
            1 => Node::Construct(vec![read; width]),
            _ => Node::Swizzle(
                Box::new(read),
                (0..width).map(|_| self.random.usize(..own_width)).collect(),
            ),
        };
        Expr {
            scalar,
            width,
            node,
        }
    }

    fn leaf(&mut self, scalar: Scalar, width: usize, depth: u32) -> Expr {
        let own = match self.random.u32(..8) {
            0 | 1 => {
                return Expr {
                    scalar,
                    width,
                    node: Node::Literal(self.values(&Type::Vector(scalar, width))),
                };
            }
            2 | 3 if width == 1 => Expr::of(Node::Input(self.random.usize(..self.inputs))),
            4 if width == 1 && self.scope.loops > 0 => {
                Expr::of(Node::Counter(self.random.usize(..self.scope.loops)))
            }
            _ => self.read(width, depth),
        };
        own.converted(scalar)
    }

    pub fn integer(&mut self, scalar: Scalar, width: usize, depth: u32) -> Expr {
        use Binary::*;
        let (Scalar::Int { bits, is_signed }, Some(below)) = (scalar, depth.checked_sub(1)) else {
            return self.leaf(scalar, width, 0);
        };
        let choice = self.random.u32(..22);
        let mut operand = || self.integer(scalar, width, below);
        match choice {
            0..=6 => {
                let [left, right] = [operand(), operand()];
                left.binary(
                    self.pick(&[Add, Subtract, Multiply, And, Or, Xor, Min, Max]),
                    right,
                )
            }
            7 | 8 => {
                let [left, right] = [operand(), operand().with(And, i128::from(bits) - 1)];
                left.binary(self.pick(&[ShiftLeft, ShiftRight]), right)
            }
            9 | 10 => {
                let [left, right] = [operand(), operand()];
                self.division(left, right)
            }
            11 => {
                let own = operand();
                let all = [Unary::Negate, Unary::Complement, Unary::Abs, Unary::Sign];
                own.unary(self.pick(&all[..if is_signed { 4 } else { 2 }]))
            }
            12 if bits == 32 => {
                let own = operand();
                let all = [
                    Unary::HighestBit,
                    Unary::LowestBit,
                    Unary::CountBits,
                    Unary::ReverseBits,
                ];
                own.unary(self.pick(&all[..if is_signed { 2 } else { 4 }]))
            }
            13 => {
                let [a, b] = [operand(), operand()];
                let condition = match width > 1 && self.random.bool() {
                    true => self.comparison(width, below),
                    false => self.condition(below),
                };
                Expr::ternary(Ternary::Select, [condition, a, b])
            }
            14 | 15 => {
                let other = self.integer_type(16);
                self.integer(other, width, below).converted(scalar)
            }
            16 if width > 1 => Expr {
                scalar,
                width,
                node: Node::Construct((0..width).map(|_| self.integer(scalar, 1, below)).collect()),
            },
            16 => self.condition(below).converted(scalar),
            17 | 18 if self.mix.has_floats => self
                .float(width, FLOAT_DEGREE, depth.min(FLOAT_DEPTH))
                .converted(scalar),
            19 => {
                let [a, b, c] = [(); 3].map(|()| self.integer(scalar, width, below));
                if self.random.bool() {
                    return Expr::ternary(Ternary::MultiplyAdd, [a, b, c]);
                }
                let least = b
                    .with(And, 15)
                    .with(Subtract, if is_signed { 9 } else { 0 });
                Expr::ternary(Ternary::Clamp, [a, least, c.with(And, 255).with(Add, 15)])
            }
            20 if bits == 32 && self.mix.has_floats => {
                // A float holds any 24 bits exactly.
                let own = self.integer(scalar, width, below);
                let exact = own.with(And, !255);
                let all = [Unary::ThroughFloat, Unary::FloatBits];
                exact.unary(self.pick(&all))
            }
            _ => self.leaf(scalar, width, depth),
        }
    }

    /// No divisor is 0 or -1, and a signed remainder has no negative operand.
    fn division(&mut self, left: Expr, right: Expr) -> Expr {
        use Binary::*;
        let op = self.pick(&[Divide, Remainder]);
        let Scalar::Int {
            bits,
            is_signed: true,
        } = left.scalar
        else {
            return left.binary(op, right.with(Or, 1));
        };
        let positive = right.with(And, 255).with(Add, 2);
        match op {
            Remainder => left.with(And, (1 << (bits - 1)) - 1).binary(op, positive),
            _ if self.random.bool() => left.binary(op, positive.unary(Unary::Negate)),
            _ => left.binary(op, positive),
        }
    }

    /// A float from -32 to 31, which is all that a variable may hold.
    pub fn small_float(&mut self, width: usize, depth: u32) -> Expr {
        match self.read(width, depth) {
            read if read.scalar == Scalar::Float => read,
            _ => self
                .integer(INT, width, depth)
                .with(Binary::And, 63)
                .with(Binary::Subtract, 32)
                .converted(Scalar::Float),
        }
    }

    fn float(&mut self, width: usize, degree: u32, depth: u32) -> Expr {
        use Binary::*;
        let Some(below) = depth.checked_sub(1) else {
            return self.small_float(width, 0);
        };
        match self.random.u32(..10) {
            0 | 1 if degree > 1 => self
                .float(width, 1, below)
                .binary(Multiply, self.float(width, degree - 1, below)),
            2 if degree > 1 && width == 1 => {
                let length = self.random.usize(2..=4);
                self.float(length, 1, below)
                    .binary(Dot, self.float(length, degree - 1, below))
            }
            3 | 4
                if degree > 1
                    && let Some(product) = self.product(degree, below) =>
            {
                let components = (0..width)
                    .map(|_| self.random.usize(..product.width))
                    .collect();
                Expr {
                    scalar: Scalar::Float,
                    width,
                    node: Node::Swizzle(Box::new(product), components),
                }
            }
            5 | 6 => {
                use Unary::*;
                let op = self.pick(&[Negate, Abs, Sign, QuarterDown, QuarterUp, QuarterToZero]);
                self.float(width, degree, below).unary(op)
            }
            7 if degree > 1 && self.random.bool() => {
                let operands = [1, degree - 1, degree].map(|own| self.float(width, own, below));
                Expr::ternary(Ternary::MultiplyAdd, operands)
            }
            7 => {
                let [value, a, b] = [degree, 1, 1].map(|own| self.float(width, own, below));
                let least = a.unary(Unary::Abs).unary(Unary::Negate);
                Expr::ternary(Ternary::Clamp, [value, least, b.unary(Unary::Abs)])
            }
            _ => self.float(width, degree, below).binary(
                self.pick(&[Add, Subtract, Min, Max]),
                self.float(width, degree, below),
            ),
        }
    }

    /// `None` where there is no matrix to read.
    fn product(&mut self, degree: u32, depth: u32) -> Option<Expr> {
        use ProductForm::*;
        let (matrix, rows, columns) = self.matrix()?;
        let all = [Column, Column, Row, Transposed, Squared];
        let form = self.pick(&all[..if degree > 2 { 5 } else { 4 }]);
        let (length, width, own_degree) = match form {
            Column => (columns, rows, 1),
            Row | Transposed => (rows, columns, 1),
            Squared => (rows, rows, 2),
        };
        let vector = Box::new(self.float(length, degree - own_degree, depth));
        Some(Expr {
            scalar: Scalar::Float,
            width,
            node: Node::Product(form, matrix, vector),
        })
    }

    /// A matrix that can be read, with its rows and columns.
    fn matrix(&mut self) -> Option<(Place, usize, usize)> {
        let mut all = self.fixed_places(&self.scope.readable);
        self.random.shuffle(&mut all);
        all.into_iter().find_map(|(place, kind)| match kind {
            Type::Matrix { rows, columns } => Some((place, rows, columns)),
            _ => None,
        })
    }

    /// Every variable and part of one, down to vectors, with its type.
    pub fn fixed_places(&self, variables: &[usize]) -> Vec<(Place, Type)> {
        let mut all: Vec<_> = variables
            .iter()
            .map(|&it| (Place::from(it), self.program.variables[it].kind.clone()))
            .collect();
        let mut next = 0;
        while let Some((place, kind)) = all.get(next).cloned() {
            next += 1;
            for (index, part) in kind
                .parts()
                .into_iter()
                .enumerate()
                .filter(|_| !matches!(kind, Type::Vector(..)))
            {
                let steps = [&place.steps[..], &[Step::Fixed(index)]].concat();
                all.push((Place { steps, ..place }, part));
            }
        }
        all
    }

    pub fn condition(&mut self, depth: u32) -> Expr {
        use Binary::*;
        let below = depth.saturating_sub(1);
        match self.random.u32(..10) {
            0 | 1 if depth > 0 => {
                let op = self.pick(&[Both, Either, BothAtOnce, EitherAtOnce, Equal, NotEqual]);
                self.condition(below).binary(op, self.condition(below))
            }
            2 if depth > 0 => self.condition(below).unary(Unary::Not),
            3 if self.mix.has_vectors => {
                let width = self.random.usize(2..=4);
                self.comparison(width, below)
                    .unary(self.pick(&[Unary::Any, Unary::All]))
            }
            // Neighbouring invocations part on these.
            4 | 5 => Expr::of(Node::Input(self.random.usize(..self.inputs)))
                .binary(Add, self.integer(UINT, 1, below))
                .with(And, 3)
                .with(self.pick(&COMPARISONS), 1),
            _ => self.comparison(1, below),
        }
    }

    /// Random operands are seldom equal, which is all that tells `<` from `<=`. So some comparisons
    /// have the first operand as a bound of the second.
    fn comparison(&mut self, width: usize, depth: u32) -> Expr {
        let (scalar, op) = (self.integer_type(16), self.pick(&COMPARISONS));
        let [left, mut right] = match self.mix.has_floats && self.random.bool() {
            true => [(); 2].map(|()| self.float(width, 2, depth.min(FLOAT_DEPTH))),
            false => [(); 2].map(|()| self.integer(scalar, width, depth)),
        };
        if self.one_in(3) {
            right = right.binary(self.pick(&[Binary::Min, Binary::Max]), left.clone());
        }
        left.binary(op, right)
    }
}
