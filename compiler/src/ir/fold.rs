//! Simplifies one instruction from its operands alone. It never looks into memory, so no input is
//! ever folded.

use super::*;
use crate::scalar::Scalar;

/// Returns the value that `inst` equals, if one exists. Otherwise `inst` may have become a simpler
/// instruction.
pub fn fold(module: &mut Module, function: &Function, inst: &mut Inst) -> Option<Value> {
    if matches!(inst.op, Op::Load | Op::Store) {
        return None;
    }
    let first = *inst.arguments.first()?;
    let source = function.definition(first);
    let from = module.type_of(function, first);
    match (inst.op, source.map(|source| (source.op, &source.arguments))) {
        (Op::Access, _) if inst.arguments.len() == 1 => Some(first),
        (Op::Access, Some((Op::Access, outer))) => {
            inst.arguments = outer.iter().chain(&inst.arguments[1..]).copied().collect();
            None
        }
        (Op::Extract(index), Some((Op::Construct, parts))) => parts.get(index as usize).copied(),
        (Op::Extract(index), Some((Op::Shuffle(components), vector))) => {
            (inst.op, inst.arguments[0]) =
                (Op::Extract(components[index as usize].into()), vector[0]);
            fold(module, function, inst)
        }
        (Op::Extract(index), _) => constant_part(module, first, index).map(Value::Constant),
        (Op::Construct, _) => construct(module, function, inst),
        (Op::Shuffle(components), _) => {
            let components = &components[..module.part_count(inst.ty) as usize];
            if from == inst.ty && components.iter().copied().eq(0..components.len() as u8) {
                return Some(first);
            }
            let parts = components.iter().map(|index| match source {
                Some(Inst {
                    op: Op::Construct,
                    arguments,
                    ..
                }) => Some(arguments[usize::from(*index)]),
                _ => constant_part(module, first, (*index).into()).map(Value::Constant),
            });
            (inst.arguments, inst.op) = (parts.collect::<Option<_>>()?, Op::Construct);
            construct(module, function, inst)
        }
        (Op::Convert | Op::Bitcast, _) if from == inst.ty => Some(first),
        (Op::Convert, _) => componentwise(module, function, inst, |from, to, bits| {
            // The device gets to answer for a float that does not fit.
            from.fits(to, bits[0]).then(|| from.convert(to, bits[0]))
        }),
        (Op::Bitcast, _) if module.part_count(from) == module.part_count(inst.ty) => {
            componentwise(module, function, inst, |_, _, bits| Some(bits[0]))
        }
        (Op::Unary(op), _) => componentwise(module, function, inst, |scalar, _, bits| {
            Some(scalar.unary(op, bits[0]))
        }),
        (Op::Binary(op), _) => componentwise(module, function, inst, |scalar, _, bits| {
            scalar.binary(op, bits[0], bits[1])
        }),
        (Op::Select, _) => module
            .known(first)
            .map(|test| inst.arguments[if test == 0 { 2 } else { 1 }]),
        (Op::HandleAt, _) if module.known(inst.arguments[1]) == Some(0) => Some(first),
        (Op::HandleIndex, Some((Op::Handle, _))) => Some(module.uint(0)),
        (Op::HandleIndex, Some((Op::HandleAt, operands))) => {
            direct_global(function, operands[0]).map(|_| operands[1])
        }
        _ => None,
    }
}

/// The global whose own handle `handle` is.
pub fn direct_global(function: &Function, handle: Value) -> Option<GlobalId> {
    match function.definition(handle)? {
        Inst {
            op: Op::Handle,
            arguments,
            ..
        } => match arguments[0] {
            Value::Global(global) => Some(global),
            _ => None,
        },
        _ => None,
    }
}

pub fn constant_part(module: &mut Module, value: Value, index: u32) -> Option<ConstantId> {
    let Value::Constant(id) = value else {
        return None;
    };
    let constant = module.constant(id);
    match &constant.kind {
        ConstantKind::Composite(parts) => parts.get(index as usize).copied(),
        ConstantKind::Zero if index < module.part_count(constant.ty) => {
            let ty = module.part_type(constant.ty, index)?;
            Some(module.zero(ty))
        }
        _ => None,
    }
}

fn construct(module: &mut Module, function: &Function, inst: &Inst) -> Option<Value> {
    let constant = |value: &Value| match *value {
        Value::Constant(id)
            if !matches!(
                module.constant(id).kind,
                ConstantKind::Specialisation { .. }
            ) =>
        {
            Some(id)
        }
        _ => None,
    };
    if let Some(parts) = inst.arguments.iter().map(constant).collect() {
        return Some(composite(module, inst.ty, parts));
    }
    // The parts of one value, in order, are that value.
    let whole = *function.definition(inst.arguments[0])?.arguments.first()?;
    let is_part = |(index, part): (usize, &Value)| {
        function
            .definition(*part)
            .is_some_and(|part| part.op == Op::Extract(index as u32) && part.arguments[0] == whole)
    };
    (module.type_of(function, whole) == inst.ty && inst.arguments.iter().enumerate().all(is_part))
        .then_some(whole)
}

pub fn composite(module: &mut Module, ty: TypeId, parts: Vec<ConstantId>) -> Value {
    let is_zero = parts.iter().all(|part| {
        matches!(
            module.constant(*part).kind,
            ConstantKind::Zero | ConstantKind::Scalar(0)
        )
    });
    Value::Constant(module.add_constant(
        ty,
        if is_zero {
            ConstantKind::Zero
        } else {
            ConstantKind::Composite(parts)
        },
    ))
}

/// `compute` gets the operands' scalar, the result's, and one component of each operand.
pub fn componentwise(
    module: &mut Module,
    function: &Function,
    inst: &Inst,
    compute: impl Fn(Scalar, Scalar, &[u64]) -> Option<u64>,
) -> Option<Value> {
    if !inst
        .arguments
        .iter()
        .all(|argument| matches!(argument, Value::Constant(_)))
    {
        return None;
    }
    let (from, _) = module.as_vector(module.type_of(function, inst.arguments[0]))?;
    let (to, width) = module.as_vector(inst.ty)?;
    let scalar_type = module.scalar(to);
    let mut parts = Vec::new();
    for index in 0..width.into() {
        let operands = inst.arguments.iter().map(|argument| {
            let component = if width == 1 {
                *argument
            } else {
                Value::Constant(constant_part(module, *argument, index)?)
            };
            module.known(component)
        });
        let bits = compute(from, to, &operands.collect::<Option<SmallVec<[u64; 2]>>>()?)?;
        parts.push(module.add_constant(scalar_type, ConstantKind::Scalar(bits)));
    }
    Some(if width == 1 {
        Value::Constant(parts[0])
    } else {
        composite(module, inst.ty, parts)
    })
}
