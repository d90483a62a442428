//! Instructions. What is written means the same in HLSL 2018 and 2021, so vectors never meet `?:`,
//! `&&` or `select`.

use super::Writer;
use super::declarations::numeric_name;
use super::interface::Holder;
use crate::diagnostic::Result;
use crate::ir::{Function, Inst, InstId, Op, Type, Value};
use crate::scalar::{BinaryOp, Scalar, UnaryOp};

pub const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

impl Writer<'_> {
    pub(super) fn value(&mut self, function: &Function, value: Value) -> Result<String> {
        match (value, self.body.values.get(&value)) {
            _ if self
                .module
                .as_pointer(self.module.type_of(function, value))
                .is_some() =>
            {
                self.lvalue(function, value)
            }
            (Value::Constant(id), _) => self.constant(id),
            (_, Some(name)) => Ok(name.clone()),
            _ => {
                Err(self.not_portable("a value that passes between a hull shader's two functions"))
            }
        }
    }

    /// Declares the instruction's result, with a value or for an `out` argument to fill.
    pub(super) fn declare_result(
        &mut self,
        function: &Function,
        id: InstId,
        value: Option<&str>,
    ) -> Result<String> {
        let (ty, name) = (function.insts[id].ty, self.names.claim("v"));
        let is_float = self
            .module
            .as_vector(ty)
            .is_some_and(|(scalar, _)| scalar.is_float())
            || matches!(self.module.ty(ty), Type::Matrix(..));
        let precise = if self.module.precise && is_float {
            "precise "
        } else {
            ""
        };
        let line = format!(
            "{precise}{}{};",
            self.declaration(ty, &name)?,
            value.map_or(String::new(), |value| format!(" = {value}"))
        );
        self.line(&line);
        self.body.values.insert(Value::Inst(id), name.clone());
        Ok(name)
    }

    pub(super) fn finish(
        &mut self,
        function: &Function,
        id: InstId,
        expression: &str,
    ) -> Result<()> {
        if *self.module.ty(function.insts[id].ty) == Type::Void {
            self.line(&format!("{expression};"));
            return Ok(());
        }
        self.declare_result(function, id, Some(expression))
            .map(drop)
    }

    pub(super) fn instruction(&mut self, function: &Function, id: InstId) -> Result<()> {
        let inst = &function.insts[id];
        self.span = inst.span;
        let expression = match inst.op {
            Op::Access => return Ok(()),
            Op::Load => self.load(function, inst.arguments[0])?,
            Op::Store => {
                return self
                    .value(function, inst.arguments[1])
                    .and_then(|value| self.store(function, inst.arguments[0], &value));
            }
            Op::Handle => "0u".into(),
            Op::Intrinsic(intrinsic) => return self.intrinsic(function, id, intrinsic),
            Op::Inline(_) => return Err(self.not_portable("an inline SPIR-V instruction")),
            _ => {
                let arguments = inst
                    .arguments
                    .iter()
                    .map(|argument| self.value(function, *argument))
                    .collect::<Result<Vec<_>>>()?;
                match self.operation(function, inst, arguments)? {
                    Ok(expression) => expression,
                    Err(double) => {
                        let words = self.declare_result(function, id, None)?;
                        self.line(&format!("asuint({double}, {words}.x, {words}.y);"));
                        return Ok(());
                    }
                }
            }
        };
        self.finish(function, id, &expression)
    }

    /// The inner error is a `double` to split into words, which takes a statement.
    fn operation(
        &mut self,
        function: &Function,
        inst: &Inst,
        mut arguments: Vec<String>,
    ) -> Result<std::result::Result<String, String>> {
        let from = inst
            .arguments
            .first()
            .map(|first| self.module.type_of(function, *first))
            .unwrap_or(inst.ty);
        let (scalar, _) = self.module.as_vector(from).unwrap_or((Scalar::U32, 1));
        let (to, width) = self.module.as_vector(inst.ty).unwrap_or((Scalar::U32, 1));
        let each = |write: &dyn Fn(&[String]) -> String| {
            let component = |index: usize| {
                write(
                    &arguments
                        .iter()
                        .map(|argument| format!("{argument}.{}", COMPONENTS[index]))
                        .collect::<Vec<_>>(),
                )
            };
            if width == 1 {
                write(&arguments)
            } else {
                format!(
                    "{}({})",
                    numeric_name(to, width),
                    (0..width.into())
                        .map(component)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
        };
        Ok(Ok(match (inst.op, &arguments[..]) {
            (Op::Extract(index), [whole]) => match self.module.ty(from) {
                Type::Struct(_) => format!("{whole}{}", self.member_suffix(from, index as usize)?),
                Type::Vector(..) => format!("{whole}.{}", COMPONENTS[index as usize]),
                _ => format!("{whole}[{index}]"),
            },
            (Op::Construct, parts)
                if matches!(
                    self.module.ty(inst.ty),
                    Type::Array { .. } | Type::Struct(_)
                ) =>
            {
                format!("{{ {} }}", parts.join(", "))
            }
            (Op::Construct | Op::Convert, parts) => {
                format!("{}({})", self.type_name(inst.ty)?, parts.join(", "))
            }
            (Op::Shuffle(components), [vector]) => {
                format!(
                    "{vector}.{}",
                    components[..width.into()]
                        .iter()
                        .map(|index| COMPONENTS[usize::from(*index)])
                        .collect::<String>()
                )
            }
            (Op::Unary(UnaryOp::Neg), [operand]) => format!("-{operand}"),
            (Op::Unary(UnaryOp::Not), [operand]) => {
                format!(
                    "{}{operand}",
                    if scalar == Scalar::Bool { "!" } else { "~" }
                )
            }
            (Op::Binary(BinaryOp::And), _) if scalar == Scalar::Bool => {
                each(&|operands| operands.join(" && "))
            }
            (Op::Binary(BinaryOp::Or), _) if scalar == Scalar::Bool => {
                each(&|operands| operands.join(" || "))
            }
            (Op::Binary(BinaryOp::Xor), operands) if scalar == Scalar::Bool => {
                operands.join(" != ")
            }
            // glslang's `%` takes the sign of the divisor.
            (Op::Binary(BinaryOp::Rem), [left, right]) if scalar.is_signed() => {
                format!("{left} - {left} / {right} * {right}")
            }
            (Op::Binary(op), operands) => operands.join(&format!(" {} ", op.symbol())),
            (Op::Select, _) => {
                each(&|operands| format!("{} ? {} : {}", operands[0], operands[1], operands[2]))
            }
            (Op::Bitcast, [operand]) => match (scalar, to) {
                (Scalar::F64, Scalar::U32) if width == 2 => return Ok(Err(operand.clone())),
                (Scalar::U32, Scalar::F64) if width == 1 => {
                    format!("asdouble({operand}.x, {operand}.y)")
                }
                (Scalar::I64 | Scalar::U64, Scalar::U32) if width == 2 => {
                    format!("uint2(uint({operand}), uint({operand} >> 32))")
                }
                (Scalar::U32, Scalar::I64 | Scalar::U64) if width == 1 => {
                    format!("uint64_t({operand}.x) | uint64_t({operand}.y) << 32")
                }
                _ if scalar.bits() == to.bits() && to.bits() < 64 => {
                    format!(
                        "as{}({operand})",
                        numeric_name(to, 1).trim_end_matches("_t")
                    )
                }
                _ => return Err(self.not_portable("this bitcast")),
            },
            (Op::Call(callee), _) => {
                let (name, needs_structs) = &self.functions[&callee];
                let structs = [Holder::Input, Holder::Output]
                    .map(|holder| &self.interface.structs[holder as usize]);
                arguments.extend(
                    structs
                        .iter()
                        .filter(|holder| *needs_structs && !holder.members.is_empty())
                        .map(|holder| holder.variable.clone()),
                );
                format!("{name}({})", arguments.join(", "))
            }
            // What is left of a handle is an index.
            (_, operands) => operands.join(" + "),
        }))
    }
}
