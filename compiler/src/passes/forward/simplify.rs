//! Algebra on one instruction, beyond the folding that `-O0` also does. No rule changes a float's
//! value, apart from computing a function of constants more exactly than a device need.

use crate::intrinsics::{Intrinsic, Lowering};
use crate::ir::fold::{self, constant_part};
use crate::ir::{Function, Inst, Module, Op, Value};
use crate::scalar::{BinaryOp, Scalar, UnaryOp};
use rspirv::spirv::GlslStd450Op;
use smallvec::SmallVec;

/// Returns the value that `inst` equals, if one exists. Otherwise `inst` may have become simpler.
pub fn simplify(module: &mut Module, function: &Function, inst: &mut Inst) -> Option<Value> {
    match inst.op {
        Op::Access => {
            for index in &mut inst.arguments[1..] {
                *index = without_change_of_sign(module, function, *index);
            }
            None
        }
        Op::Binary(op) => binary(module, function, inst, op),
        Op::Unary(op) => unary(module, function, inst, op),
        Op::Convert | Op::Bitcast => conversion(module, function, inst),
        Op::Select => select(module, inst),
        Op::Shuffle(outer) => {
            let source = function.definition(inst.arguments[0])?;
            let Op::Shuffle(inner) = source.op else {
                return None;
            };
            inst.op = Op::Shuffle(outer.map(|lane| inner[usize::from(lane)]));
            inst.arguments[0] = source.arguments[0];
            fold::fold(module, function, inst)
        }
        Op::Intrinsic(intrinsic) => constant_call(module, function, inst, intrinsic),
        _ => None,
    }
}

/// The bits of each component of a constant scalar or vector.
fn components(module: &mut Module, value: Value) -> Option<SmallVec<[u64; 4]>> {
    let Value::Constant(id) = value else {
        return None;
    };
    let (_, width) = module.as_vector(module.constant(id).ty)?;
    if width == 1 {
        return Some(SmallVec::from_slice(&[module.known(value)?]));
    }
    let component = |index| {
        let part = constant_part(module, value, index)?;
        module.known(Value::Constant(part))
    };
    (0..width.into()).map(component).collect()
}

/// The bits that every component of a constant has.
fn uniform(module: &mut Module, value: Value) -> Option<u64> {
    let bits = components(module, value)?;
    bits.iter()
        .all(|other| *other == bits[0])
        .then_some(bits[0])
}

/// The operand of a conversion between integers of one width, or else `value` itself.
fn without_change_of_sign(module: &Module, function: &Function, value: Value) -> Value {
    let Some(inst) = function
        .definition(value)
        .filter(|inst| matches!(inst.op, Op::Convert | Op::Bitcast))
    else {
        return value;
    };
    let from = module.as_vector(module.type_of(function, inst.arguments[0]));
    match (from, module.as_vector(inst.ty)) {
        (Some((from, _)), Some((to, _)))
            if from.is_integer() && to.is_integer() && from.bits() == to.bits() =>
        {
            inst.arguments[0]
        }
        _ => value,
    }
}

fn binary(
    module: &mut Module,
    function: &Function,
    inst: &mut Inst,
    op: BinaryOp,
) -> Option<Value> {
    use BinaryOp::*;
    let (scalar, _) = module.as_vector(module.type_of(function, inst.arguments[0]))?;
    let commutes = matches!(op, Add | Mul | And | Or | Xor | Eq | Ne);
    if commutes && matches!(inst.arguments[0], Value::Constant(_)) {
        inst.arguments.swap(0, 1);
    }
    let [left, right] = [inst.arguments[0], inst.arguments[1]];
    let known = uniform(module, right)?;
    if scalar.is_float() {
        let is_identity = match op {
            Mul | Div => known == scalar.encode_float(1.0),
            Sub => known == 0,
            _ => false,
        };
        return (is_identity && !module.precise).then_some(left);
    }
    let all_ones = scalar.wrap(u64::MAX);
    match (op, known) {
        (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) => Some(left),
        (Mul | And, 0) => Some(right),
        (And, _) if known == all_ones => Some(left),
        (Or, _) if known == all_ones => Some(right),
        (Ne, 0) => {
            let source = function
                .definition(left)
                .filter(|source| source.op == Op::Convert)?;
            (module.type_of(function, source.arguments[0]) == inst.ty)
                .then_some(source.arguments[0])
        }
        (Add | Mul | And | Or | Xor, _) => {
            let source = function
                .definition(left)
                .filter(|source| source.op == inst.op)?;
            let mut constants =
                Inst::new(inst.op, inst.ty, &[source.arguments[1], right], inst.span);
            inst.arguments[1] = fold::fold(module, function, &mut constants)?;
            inst.arguments[0] = source.arguments[0];
            binary(module, function, inst, op)
        }
        _ => None,
    }
}

fn unary(module: &Module, function: &Function, inst: &mut Inst, op: UnaryOp) -> Option<Value> {
    use BinaryOp::*;
    let source = function.definition(inst.arguments[0])?;
    if source.op == inst.op {
        return Some(source.arguments[0]);
    }
    let (UnaryOp::Not, Op::Binary(comparison)) = (op, source.op) else {
        return None;
    };
    let (scalar, _) = module.as_vector(module.type_of(function, source.arguments[0]))?;
    inst.op = Op::Binary(match comparison {
        Eq => Ne,
        Ne => Eq,
        // A NaN is neither less nor greater.
        _ if scalar.is_float() => return None,
        Lt => Ge,
        Le => Gt,
        Gt => Le,
        Ge => Lt,
        _ => return None,
    });
    inst.arguments = source.arguments.clone();
    None
}

/// Skips an earlier conversion that loses nothing which this one needs.
fn conversion(module: &mut Module, function: &Function, inst: &mut Inst) -> Option<Value> {
    let operand = inst.arguments[0];
    let source = function.definition(operand)?;
    let original = *source.arguments.first()?;
    let scalar = |ty| module.as_vector(ty).map(|(scalar, _)| scalar);
    let (from, between, to) = (
        scalar(module.type_of(function, original))?,
        scalar(source.ty)?,
        scalar(inst.ty)?,
    );
    let changes_sign = without_change_of_sign(module, function, operand) != operand;
    let is_skipped = match (source.op, inst.op) {
        (Op::Bitcast, Op::Bitcast) => from.bits() == between.bits() && between.bits() == to.bits(),
        (_, Op::Bitcast) => changes_sign && between.bits() == to.bits(),
        (Op::Convert, _) if from == Scalar::Bool => true,
        _ => changes_sign && !to.is_float() && to.bits() <= between.bits(),
    };
    if !is_skipped {
        return None;
    }
    inst.arguments[0] = original;
    fold::fold(module, function, inst)
}

fn select(module: &mut Module, inst: &mut Inst) -> Option<Value> {
    let [test, yes, no] = [inst.arguments[0], inst.arguments[1], inst.arguments[2]];
    if yes == no {
        return Some(yes);
    }
    if let Some(known) = uniform(module, test) {
        return Some(if known == 0 { no } else { yes });
    }
    if module.as_vector(inst.ty)?.0 == Scalar::Bool
        && (uniform(module, yes), uniform(module, no)) == (Some(1), Some(0))
    {
        return Some(test);
    }
    None
}

/// The value of a float intrinsic whose arguments are constants, if that is a finite number.
fn constant_call(
    module: &mut Module,
    function: &Function,
    inst: &Inst,
    intrinsic: Intrinsic,
) -> Option<Value> {
    if !inst
        .arguments
        .iter()
        .all(|argument| matches!(argument, Value::Constant(_)))
    {
        return None;
    }
    let (scalar, _) = module.as_vector(module.type_of(function, *inst.arguments.first()?))?;
    if intrinsic == Intrinsic::Dot {
        let (left, right) = (
            components(module, inst.arguments[0])?,
            components(module, inst.arguments[1])?,
        );
        let mut sum = 0;
        for (a, b) in left.into_iter().zip(right) {
            sum = scalar.binary(BinaryOp::Add, sum, scalar.binary(BinaryOp::Mul, a, b)?)?;
        }
        return Some(module.scalar_constant(scalar, sum));
    }
    let Lowering::Glsl(ops) = intrinsic.row().lowering else {
        return None;
    };
    let op = ops.choose(scalar.kind())?;
    if inst
        .arguments
        .iter()
        .any(|argument| module.type_of(function, *argument) != inst.ty)
    {
        return None;
    }
    fold::componentwise(module, function, inst, |_, _, bits| {
        if !scalar.is_float() {
            let numbers: SmallVec<[i128; 3]> = bits
                .iter()
                .map(|bits| scalar.integer_value(*bits))
                .collect();
            return integer_function(op, &numbers).map(|result| scalar.wrap(result as u64));
        }
        let numbers: SmallVec<[f64; 3]> =
            bits.iter().map(|bits| scalar.float_value(*bits)).collect();
        let result = scalar.encode_float(float_function(op, &numbers)?);
        let are_finite = numbers.iter().all(|number| number.is_finite())
            && scalar.float_value(result).is_finite();
        are_finite.then_some(result)
    })
}

fn integer_function(op: GlslStd450Op, numbers: &[i128]) -> Option<i128> {
    use GlslStd450Op::*;
    Some(match (op, numbers) {
        (SAbs, &[x]) => x.abs(),
        (SMin | UMin, &[x, y]) => x.min(y),
        (SMax | UMax, &[x, y]) => x.max(y),
        (SClamp | UClamp, &[x, low, high]) if low <= high => x.clamp(low, high),
        _ => return None,
    })
}

/// `None` where Vulkan leaves the result undefined, so that the device gets to answer.
fn float_function(op: GlslStd450Op, numbers: &[f64]) -> Option<f64> {
    use GlslStd450Op::*;
    Some(match (op, numbers) {
        (FAbs, &[x]) => x.abs(),
        (Floor, &[x]) => x.floor(),
        (Ceil, &[x]) => x.ceil(),
        (Trunc, &[x]) => x.trunc(),
        (RoundEven, &[x]) => x.round_ties_even(),
        (Fract, &[x]) => x - x.floor(),
        (Sqrt, &[x]) => x.sqrt(),
        (InverseSqrt, &[x]) => 1.0 / x.sqrt(),
        (Radians, &[x]) => x.to_radians(),
        (Degrees, &[x]) => x.to_degrees(),
        (Sin, &[x]) => x.sin(),
        (Cos, &[x]) => x.cos(),
        (Tan, &[x]) => x.tan(),
        (Exp, &[x]) => x.exp(),
        (Exp2, &[x]) => x.exp2(),
        (Log, &[x]) => x.ln(),
        (Log2, &[x]) => x.log2(),
        (Pow, &[x, y]) if x > 0.0 => x.powf(y),
        (NMin, &[x, y]) => {
            if y < x {
                y
            } else {
                x
            }
        }
        (NMax, &[x, y]) => {
            if x < y {
                y
            } else {
                x
            }
        }
        (NClamp, &[x, low, high]) if low <= high => x.clamp(low, high),
        (Step, &[edge, x]) => {
            if x < edge {
                0.0
            } else {
                1.0
            }
        }
        _ => return None,
    })
}
