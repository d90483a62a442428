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
        Min | Max | Dot | AnyLess => return None,
    })
}

impl Printer<'_> {
    pub(super) fn name(&self, variable: usize) -> String {
        match variable {
            SEEN => "seen[slot]".into(),
            GIVEN => "given[slot % 2u]".into(),
            CONSTANTS => "constants".into(),
            SUM => "sum".into(),
            _ => format!("v{variable}"),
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
            Node::Unary(op, operand) => {
                let operand = self.expr(operand);
                let on_bits =
                    |hlsl, glsl| format!("{own_type}({}({operand}))", self.either(hlsl, glsl));
                match op {
                    Unary::Negate => format!("(-{operand})"),
                    Unary::Complement => format!("(~{operand})"),
                    Unary::Not => format!("(!{operand})"),
                    Unary::Abs => format!("abs({operand})"),
                    Unary::Quarter => format!("floor({operand} * 0.25f)"),
                    Unary::CountBits => on_bits("countbits", "bitCount"),
                    Unary::ReverseBits => on_bits("reversebits", "bitfieldReverse"),
                    Unary::HighestBit => on_bits("firstbithigh", "findMSB"),
                    Unary::LowestBit => on_bits("firstbitlow", "findLSB"),
                }
            }
            Node::Binary(op, operands) => {
                let [a, b] = operands.each_ref().map(|it| self.expr(it));
                match (operator(*op), op) {
                    (Some(operator), _) => format!("({a} {operator} {b})"),
                    (_, Binary::Min) => format!("min({a}, {b})"),
                    (_, Binary::Max) => format!("max({a}, {b})"),
                    (_, Binary::Dot) => format!("dot({a}, {b})"),
                    _ => self.either(
                        format!("any({a} < {b})"),
                        format!("any(lessThan({a}, {b}))"),
                    ),
                }
            }
            Node::Select(operands) => {
                let [condition, a, b] = operands.each_ref().map(|it| self.expr(it));
                format!("({condition} ? {a} : {b})")
            }
            // What HLSL calls a row, GLSL calls a column.
            Node::Product(matrix, column) => {
                let (matrix, column) = (self.place(matrix), self.expr(column));
                self.either(
                    format!("mul({matrix}, {column})"),
                    format!("({column} * {matrix})"),
                )
            }
        }
    }
}
