//! Machine scalars and their arithmetic, which the checker and the optimiser share. A value is its
//! bits, zero-extended.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// A scalar without its width, which is all that the choice of most instructions depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Logical on `bool`, bitwise on integers.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub const ALL: [BinaryOp; 16] = {
        use BinaryOp::*;
        [
            Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Eq, Ne, Lt, Le, Gt, Ge,
        ]
    };

    pub fn symbol(self) -> &'static str {
        [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=",
        ][self as usize]
    }

    pub fn from_symbol(symbol: &str) -> Option<BinaryOp> {
        BinaryOp::ALL.into_iter().find(|op| op.symbol() == symbol)
    }

    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }
}

impl Scalar {
    pub const ALL: [Scalar; 10] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    /// A `bool` takes 32 wherever it has a size.
    pub fn bits(self) -> u32 {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 16,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => 32,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub fn kind(self) -> ScalarKind {
        match self {
            Scalar::Bool => ScalarKind::Bool,
            Scalar::I16 | Scalar::I32 | Scalar::I64 => ScalarKind::Signed,
            Scalar::U16 | Scalar::U32 | Scalar::U64 => ScalarKind::Unsigned,
            Scalar::F16 | Scalar::F32 | Scalar::F64 => ScalarKind::Float,
        }
    }

    pub fn is_float(self) -> bool {
        self.kind() == ScalarKind::Float
    }

    pub fn is_signed(self) -> bool {
        self.kind() == ScalarKind::Signed
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Scalar::Bool
    }

    pub fn integer(bits: u32, signed: bool) -> Scalar {
        match (bits, signed) {
            (16, true) => Scalar::I16,
            (16, false) => Scalar::U16,
            (64, true) => Scalar::I64,
            (64, false) => Scalar::U64,
            (_, true) => Scalar::I32,
            (_, false) => Scalar::U32,
        }
    }

    pub fn wrap(self, value: u64) -> u64 {
        if self == Scalar::Bool {
            value & 1
        } else {
            value & (u64::MAX >> (64 - self.bits()))
        }
    }

    /// The number that an integer or `bool` stands for.
    pub fn integer_value(self, value: u64) -> i128 {
        let unused = 64 - self.bits();
        if self.is_signed() {
            i128::from(((value << unused) as i64) >> unused)
        } else {
            i128::from(value)
        }
    }

    pub fn float_value(self, value: u64) -> f64 {
        match self {
            Scalar::F16 => f16::from_bits(value as u16).to_f64(),
            Scalar::F32 => f64::from(f32::from_bits(value as u32)),
            Scalar::F64 => f64::from_bits(value),
            _ => self.integer_value(value) as f64,
        }
    }

    pub fn encode_float(self, value: f64) -> u64 {
        match self {
            Scalar::Bool => u64::from(value != 0.0),
            Scalar::F16 => u64::from(f16::from_f64(value).to_bits()),
            Scalar::F32 => u64::from((value as f32).to_bits()),
            Scalar::F64 => value.to_bits(),
            _ => self.wrap(value as i128 as u64),
        }
    }

    /// Vulkan leaves the conversion of a float to an integer that cannot hold it undefined.
    pub fn fits(self, to: Scalar, value: u64) -> bool {
        !self.is_float()
            || !to.is_integer()
            || to.float_value(self.convert(to, value)) == self.float_value(value).trunc()
    }

    pub fn convert(self, to: Scalar, value: u64) -> u64 {
        if self == to {
            return value;
        }
        if self.is_float() {
            return to.encode_float(self.float_value(value));
        }
        let number = self.integer_value(value);
        match to {
            Scalar::Bool => u64::from(number != 0),
            // Going through f64 would round a 64-bit integer twice.
            Scalar::F32 => u64::from((number as f32).to_bits()),
            Scalar::F16 | Scalar::F64 => to.encode_float(number as f64),
            _ => to.wrap(number as u64),
        }
    }

    pub fn unary(self, op: UnaryOp, value: u64) -> u64 {
        match op {
            UnaryOp::Neg if self.is_float() => value ^ (1 << (self.bits() - 1)),
            UnaryOp::Neg => self.wrap(value.wrapping_neg()),
            UnaryOp::Not => self.wrap(!value),
        }
    }

    /// `None` where the result is undefined, as for an integer division by zero.
    pub fn binary(self, op: BinaryOp, left: u64, right: u64) -> Option<u64> {
        if op.is_comparison() {
            let order = match self.is_float() {
                true => self.float_value(left).partial_cmp(&self.float_value(right)),
                false => Some(self.integer_value(left).cmp(&self.integer_value(right))),
            };
            let holds = order.map_or(op == BinaryOp::Ne, |order| match op {
                BinaryOp::Eq => order.is_eq(),
                BinaryOp::Ne => order.is_ne(),
                BinaryOp::Lt => order.is_lt(),
                BinaryOp::Le => order.is_le(),
                BinaryOp::Gt => order.is_gt(),
                _ => order.is_ge(),
            });
            return Some(u64::from(holds));
        }
        if self.is_float() {
            let (a, b) = (self.float_value(left), self.float_value(right));
            return Some(self.encode_float(match op {
                BinaryOp::Add => a + b,
                BinaryOp::Sub => a - b,
                BinaryOp::Mul => a * b,
                BinaryOp::Div => a / b,
                BinaryOp::Rem => a % b,
                _ => return None,
            }));
        }
        let (a, b) = (self.integer_value(left), self.integer_value(right));
        let count = right as u32 & (self.bits() - 1);
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div => a.checked_div(b)?,
            BinaryOp::Rem => a.checked_rem(b)?,
            BinaryOp::Shl => a << count,
            BinaryOp::Shr => a >> count,
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            _ => a ^ b,
        };
        Some(self.wrap(result as u64))
    }
}
