//! Expressions as text. Every literal has its type spelled out, so that the two languages' rules
//! of conversion have nothing to decide.

use super::Printer;
use crate::tools::explore::generate::program::*;

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

pub(super) fn operator(op: Binary) -> Option<&'static str> {
    use Binary::*;
    Some(match op {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
        And => "&",
        Or => "|",
        Xor => "^",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        Less => "<",
        LessOrEqual => "<=",
        Greater => ">",
        GreaterOrEqual => ">=",
        Equal => "==",
        NotEqual => "!=",
        Both => "&&",
        Either => "||",
        Min | Max | Dot | BothAtOnce | EitherAtOnce => return None,
    })
}

impl Printer<'_> {
    pub(super) fn name(&self, variable: usize) -> String {
        let Variable {
            storage,
            first_values,
            ..
        } = &self.program.variables[variable];
        // A pixel's helpers have slots past the last.
        let element = match first_values.len() {
            1 => "0".to_owned(),
            count if self.has_helpers || *storage == Storage::Given => format!("slot % {count}u"),
            _ => "slot".to_owned(),
        };
        match storage {
            Storage::Seen => "seen[slot]".into(),
            Storage::Given => format!("given[{element}]"),
            Storage::Constants => "constants".into(),
            Storage::Value => format!("values[{element}].v{variable}"),
            Storage::Static if variable == SUM => "sum".into(),
            Storage::Static | Storage::Local => format!("v{variable}"),
        }
    }

    pub(super) fn vector_name(&self, scalar: Scalar, width: usize) -> String {
        let (own, vector) = match scalar {
            Scalar::Bool => ("bool".to_owned(), "b".to_owned()),
            Scalar::Float => ("float".to_owned(), String::new()),
            Scalar::Int { bits, is_signed } => {
                let (name, letter) = if is_signed {
                    ("int", "i")
                } else {
                    ("uint", "u")
                };
                match bits {
                    32 => (name.to_owned(), letter.to_owned()),
                    _ => (format!("{name}{bits}_t"), format!("{letter}{bits}")),
                }
            }
        };
        match width {
            1 => own,
            _ => self.either(format!("{own}{width}"), format!("{vector}vec{width}")),
        }
    }

    pub(super) fn literal(&self, scalar: Scalar, values: &[i128]) -> String {
        let number = |&value: &i128| match scalar {
            Scalar::Float => format!("{value}.0f"),
            Scalar::Int { bits: 64, .. } if value.abs() > i32::MAX.into() => {
                format!("{:#x}{}", value as u64, self.either("ull", "ul"))
            }
            _ if value.abs() > i32::MAX.into() => format!("{:#x}u", value as u32),
            UINT => format!("{value}u"),
            _ => value.to_string(),
        };
        let numbers: Vec<_> = values.iter().map(number).collect();
        match (scalar, values.len()) {
            (UINT, 1) => numbers.concat(),
            (_, width) => format!(
                "{}({})",
                self.vector_name(scalar, width),
                numbers.join(", ")
            ),
        }
    }

    pub(super) fn place(&self, place: &Place) -> String {
        let (mut text, mut kind) = (
            self.name(place.variable),
            self.program.variables[place.variable].kind.clone(),
        );
        for step in &place.steps {
            let (own, index) = match (step, &kind) {
                (Step::Fixed(index), Type::Struct(..)) => (format!(".m{index}"), *index),
                (Step::Fixed(index), Type::Vector(..)) => {
                    (format!(".{}", COMPONENTS[*index]), *index)
                }
                (Step::Fixed(index), _) => (format!("[{index}]"), *index),
                (Step::Dynamic(index), _) => (format!("[{}]", self.expr(index)), 0),
            };
            text += &own;
            kind = kind.parts().swap_remove(index);
        }
        text
    }

    pub(super) fn expr(&self, expr: &Expr) -> String {
        let own_type = self.vector_name(expr.scalar, expr.width);
        match &expr.node {
            Node::Literal(values) => self.literal(expr.scalar, values),
            Node::Input(index) => self.inputs[*index].to_owned(),
            Node::Counter(depth) => format!("i{depth}"),
            Node::Read(place) => self.place(place),
            Node::Construct(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| self.expr(it)).collect();
                format!("{own_type}({})", parts.join(", "))
            }
            Node::Swizzle(whole, components) => format!(
                "{}.{}",
                self.expr(whole),
                String::from_iter(components.iter().map(|&it| COMPONENTS[it]))
            ),
            Node::Unary(op, operand) => self.unary(*op, operand),
            Node::Binary(op, operands) => self.binary(*op, operands),
            Node::Ternary(op, operands) => {
                let [a, b, c] = operands.each_ref().map(|it| self.expr(it));
                match op {
                    Ternary::Select if operands[0].width == 1 => format!("({a} ? {b} : {c})"),
                    Ternary::Select => self.either(
                        format!("select({a}, {b}, {c})"),
                        format!("mix({c}, {b}, {a})"),
                    ),
                    Ternary::Clamp => format!("clamp({a}, {b}, {c})"),
                    Ternary::MultiplyAdd if expr.scalar == Scalar::Float => {
                        format!("{}({a}, {b}, {c})", self.either("mad", "fma"))
                    }
                    Ternary::MultiplyAdd => {
                        self.either(format!("mad({a}, {b}, {c})"), format!("({a} * {b} + {c})"))
                    }
                }
            }
            Node::Product(form, matrix, vector) => {
                let (matrix, vector) = (self.place(matrix), self.expr(vector));
                let transposed = format!("transpose({matrix})");
                // What HLSL calls a row, GLSL calls a column.
                let mul = |a: &str, b: &str| {
                    self.either(format!("mul({a}, {b})"), format!("({b} * {a})"))
                };
                match form {
                    ProductForm::Column => mul(&matrix, &vector),
                    ProductForm::Row => mul(&vector, &matrix),
                    ProductForm::Transposed => mul(&transposed, &vector),
                    ProductForm::Squared => mul(&mul(&matrix, &transposed), &vector),
                }
            }
            Node::Watched(watched) => self.expr(watched),
        }
    }

    fn unary(&self, op: Unary, operand: &Expr) -> String {
        let [own_type, floats] =
            [operand.scalar, Scalar::Float].map(|it| self.vector_name(it, operand.width));
        let (is_signed, operand) = (operand.scalar == INT, self.expr(operand));
        let converted = |hlsl, glsl| format!("{own_type}({}({operand}))", self.either(hlsl, glsl));
        match op {
            Unary::Negate => format!("(-{operand})"),
            Unary::Complement => format!("(~{operand})"),
            Unary::Not => format!("(!{operand})"),
            Unary::Abs => format!("abs({operand})"),
            Unary::Any => format!("any({operand})"),
            Unary::All => format!("all({operand})"),
            Unary::QuarterDown => format!("floor({operand} * 0.25f)"),
            Unary::QuarterUp => format!("ceil({operand} * 0.25f)"),
            Unary::QuarterToZero => format!("trunc({operand} * 0.25f)"),
            Unary::Sign => converted("sign", "sign"),
            Unary::CountBits => converted("countbits", "bitCount"),
            Unary::ReverseBits => converted("reversebits", "bitfieldReverse"),
            Unary::HighestBit => converted("firstbithigh", "findMSB"),
            Unary::LowestBit => converted("firstbitlow", "findLSB"),
            Unary::ThroughFloat => format!("{own_type}({floats}({operand}))"),
            Unary::FloatBits => {
                let function = match is_signed {
                    true => self.either("asint", "floatBitsToInt"),
                    false => self.either("asuint", "floatBitsToUint"),
                };
                format!("{function}({floats}({operand}))")
            }
        }
    }

    fn binary(&self, op: Binary, operands: &[Expr; 2]) -> String {
        use Binary::*;
        let [a, b] = operands.each_ref().map(|it| self.expr(it));
        let is_by_function = self.either(false, operands[0].width > 1);
        let function = match op {
            Less if is_by_function => "lessThan",
            LessOrEqual if is_by_function => "lessThanEqual",
            Greater if is_by_function => "greaterThan",
            GreaterOrEqual if is_by_function => "greaterThanEqual",
            Equal if is_by_function => "equal",
            NotEqual if is_by_function => "notEqual",
            // No operand has an effect, so a short circuit changes nothing.
            BothAtOnce => return self.either(format!("and({a}, {b})"), format!("({a} && {b})")),
            EitherAtOnce => return self.either(format!("or({a}, {b})"), format!("({a} || {b})")),
            Min => "min",
            Max => "max",
            Dot => "dot",
            _ => {
                return format!(
                    "({a} {} {b})",
                    operator(op).expect("the others are named above")
                );
            }
        };
        format!("{function}({a}, {b})")
    }
}
