//! Chooses one SPIR-V instruction for several of the IR's. The IR builds every vector from scalars
//! and has no scaling of a vector, which keeps its passes simple.
//!
//! | In the IR | In SPIR-V |
//! |---|---|
//! | `construct(a.x, a.y, b.z)` | `OpVectorShuffle` |
//! | `construct(a.x, s, a.z)` | `OpCompositeInsert` |
//! | `construct(a.x, a.y, s)`, where `a` has two components | `OpCompositeConstruct` of `a` and `s`
//! | | `mul(a, construct(s, s))` | `OpVectorTimesScalar` |

use super::{Id, Words, Writer};
use crate::ir::graph::Graph;
use crate::ir::{self, Arguments, Function, Inst, InstId, Module, Table, Type, Value, table};
use crate::scalar::{BinaryOp, UnaryOp};
use rspirv::spirv::Op;
use smallvec::smallvec;

/// An instruction whose operands are values and then literals.
struct Selected {
    op: Op,
    values: Arguments,
    literals: Words,
}

/// The instructions that need not be written, since those that used them have taken them in.
pub struct Selection {
    is_used: Table<InstId, bool>,
}

impl Selection {
    pub fn of(module: &Module, function: &Function, graph: &Graph) -> Selection {
        let mut is_used: Table<InstId, bool> = table![false; function.insts.len()];
        let mark = |is_used: &mut Table<InstId, bool>, values: &[Value]| {
            for value in values {
                if let Value::Inst(id) = value {
                    is_used[*id] = true;
                }
            }
        };
        // Backwards, so that each instruction comes after all that use it.
        for &label in graph.order.iter().rev() {
            mark(&mut is_used, graph.blocks[label].exit.operand().as_slice());
            for &id in graph.insts(label).iter().rev() {
                let inst = &function.insts[id];
                is_used[id] |= !matches!(
                    inst.op,
                    ir::Op::Extract(_) | ir::Op::Construct | ir::Op::Unary(UnaryOp::Not)
                );
                if is_used[id] {
                    match select(module, function, inst) {
                        Some(selected) => mark(&mut is_used, &selected.values),
                        None => mark(&mut is_used, &inst.arguments),
                    }
                }
            }
        }
        Selection { is_used }
    }

    pub fn is_absorbed(&self, id: InstId) -> bool {
        !self.is_used[id]
    }
}

fn select(module: &Module, function: &Function, inst: &Inst) -> Option<Selected> {
    if !matches!(inst.op, ir::Op::Construct | ir::Op::Binary(BinaryOp::Mul)) {
        return None;
    }
    let Type::Vector(scalar, _) = module.ty(inst.ty) else {
        return None;
    };
    match inst.op {
        ir::Op::Construct => {
            let lanes: smallvec::SmallVec<[Lane; 4]> = inst
                .arguments
                .iter()
                .map(|part| lane(module, function, *part))
                .collect();
            shuffle(&lanes)
                .or_else(|| insertion(inst, &lanes))
                .or_else(|| concatenation(inst, &lanes))
        }
        _ if scalar.is_float() => scaling(module, function, inst),
        _ => None,
    }
}

/// Where a scalar was extracted from, if that is a vector.
type Lane = Option<Component>;

#[derive(Clone, Copy, PartialEq)]
struct Component {
    vector: Value,
    width: u32,
    index: u32,
}

fn lane(module: &Module, function: &Function, scalar: Value) -> Lane {
    let source = function.definition(scalar)?;
    let ir::Op::Extract(index) = source.op else {
        return None;
    };
    let vector = source.arguments[0];
    let (_, width) = module.as_vector(module.type_of(function, vector))?;
    Some(Component {
        vector,
        width: width.into(),
        index,
    })
}

fn shuffle(lanes: &[Lane]) -> Option<Selected> {
    let first = lanes[0]?;
    let (mut second, mut literals) = (None, Words::new());
    for lane in lanes {
        let lane = (*lane)?;
        if lane.vector == first.vector {
            literals.push(lane.index);
        } else if *second.get_or_insert(lane.vector) == lane.vector {
            literals.push(first.width + lane.index);
        } else {
            return None;
        }
    }
    Some(Selected {
        op: Op::VectorShuffle,
        values: smallvec![first.vector, second.unwrap_or(first.vector)],
        literals,
    })
}

fn insertion(inst: &Inst, lanes: &[Lane]) -> Option<Selected> {
    let width = lanes.len() as u32;
    let stays = |index: u32| {
        lanes[index as usize].filter(|lane| lane.index == index && lane.width == width)
    };
    let vector = (0..width).find_map(stays)?.vector;
    let mut changed =
        (0..width).filter(|index| stays(*index).is_none_or(|lane| lane.vector != vector));
    let (Some(index), None) = (changed.next(), changed.next()) else {
        return None;
    };
    Some(Selected {
        op: Op::CompositeInsert,
        values: smallvec![inst.arguments[index as usize], vector],
        literals: smallvec![index],
    })
}

fn concatenation(inst: &Inst, lanes: &[Lane]) -> Option<Selected> {
    let (mut values, mut position) = (Arguments::new(), 0);
    while position < lanes.len() {
        let follows_whole = |first: &Component| {
            (0..first.width).all(|index| {
                lanes.get(position + index as usize) == Some(&Some(Component { index, ..*first }))
            })
        };
        let whole = lanes[position].filter(follows_whole);
        values.push(whole.map_or(inst.arguments[position], |first| first.vector));
        position += whole.map_or(1, |first| first.width as usize);
    }
    (values.len() < lanes.len()).then(|| Selected {
        op: Op::CompositeConstruct,
        values,
        literals: Words::new(),
    })
}

fn scaling(module: &Module, function: &Function, inst: &Inst) -> Option<Selected> {
    let repeated = |value: Value| match value {
        Value::Constant(id) => match &module.constant(id).kind {
            ir::ConstantKind::Composite(parts) if parts.iter().all(|part| *part == parts[0]) => {
                Some(Value::Constant(parts[0]))
            }
            _ => None,
        },
        _ => {
            let source = function
                .definition(value)
                .filter(|source| source.op == ir::Op::Construct)?;
            let first = source.arguments[0];
            source
                .arguments
                .iter()
                .all(|part| *part == first)
                .then_some(first)
        }
    };
    let [left, right] = [inst.arguments[0], inst.arguments[1]];
    let values = match repeated(right) {
        Some(factor) => smallvec![left, factor],
        None => smallvec![right, repeated(left)?],
    };
    Some(Selected {
        op: Op::VectorTimesScalar,
        values,
        literals: Words::new(),
    })
}

impl Writer<'_> {
    /// Writes `inst` in its shorter form, if it has one.
    pub(super) fn selected(&mut self, function: &Function, inst: &Inst) -> Option<Id> {
        let selected = select(self.module, function, inst)?;
        let mut words: Words = selected
            .values
            .iter()
            .map(|value| self.value(function, *value))
            .collect();
        words.extend(selected.literals);
        let ty = self.ty(inst.ty);
        Some(self.arithmetic(selected.op, ty, &words))
    }
}
