//! The instructions that pass values between the lanes of a subgroup. Every result is open, since
//! it rests on which invocations share one.

use super::Subgroup;
use crate::execute::reference::compute::{combine_integers, joint_doubt};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Operand, Step};
use crate::execute::reference::stop::{Result, Rule, unsupported};
use crate::execute::reference::value::{
    Doubt, Mask, Reason, Value, first_lanes, has_lane, lanes, ones,
};
use rspirv::spirv::{GroupOperation, Op};

pub(super) fn is_subgroup_operation(op: Op) -> bool {
    use Op::*;
    (GroupNonUniformElect as u32..=GroupNonUniformQuadSwap as u32).contains(&(op as u32))
        || matches!(
            op,
            GroupNonUniformRotateKHR
                | GroupNonUniformQuadAllKHR
                | GroupNonUniformQuadAnyKHR
                | GroupNonUniformPartitionEXT
        )
}

fn words_of(mask: Mask, doubt: Doubt) -> Vec<Value> {
    Vec::from([0, 32, 64, 96].map(|shift| Value::exact((mask >> shift) as u32).doubted(doubt)))
}

impl Subgroup {
    pub(super) fn subgroup_operation(&mut self, machine: &Machine, step: &Step) -> Result<()> {
        // All but these three start with a scope.
        let has_scope = !matches!(
            step.op,
            Op::GroupNonUniformQuadAllKHR
                | Op::GroupNonUniformQuadAnyKHR
                | Op::GroupNonUniformPartitionEXT
        );
        let arguments = &step.arguments[usize::from(has_scope)..];
        let open = Doubt::new(Reason::Subgroup, step.site);
        for lane in lanes(self.active) {
            let values = self
                .across_lanes(machine, step, arguments, lane)
                .map_err(|stop| stop.in_lane(lane))?;
            self.registers.set_all(
                step.result,
                lane,
                values.into_iter().map(|it| it.doubted(open)),
            );
        }
        Ok(())
    }

    /// The lanes that a ballot names, of those that a subgroup has.
    fn ballot(&self, operand: Operand, lane: usize) -> (Mask, Doubt) {
        let words: Vec<_> = self
            .registers
            .all(operand, lane)
            .take(self.size.div_ceil(32))
            .collect();
        let mask = words
            .iter()
            .rev()
            .fold(0, |mask, word| mask << 32 | Mask::from(word.bits));
        (mask & first_lanes(self.size), joint_doubt(&words))
    }

    /// The lanes of `among` that pass a test of an operand, and the doubt on the operand in them
    /// all.
    fn lanes_where(
        &self,
        operand: Operand,
        among: Mask,
        test: impl Fn(usize) -> bool,
    ) -> (Mask, Doubt) {
        let values: Vec<_> = lanes(among & !self.helpers)
            .flat_map(|lane| self.registers.all(operand, lane))
            .collect();
        (
            lanes(among)
                .filter(|&lane| test(lane))
                .fold(0, |mask, lane| mask | 1 << lane),
            joint_doubt(&values),
        )
    }

    fn are_equal(&self, operand: Operand, a: usize, b: usize) -> bool {
        let number = |value: Value| Real::of(value, operand.scalar.width).value;
        let mut pairs = self
            .registers
            .all(operand, a)
            .zip(self.registers.all(operand, b));
        pairs.all(|(a, b)| {
            if operand.scalar.is_float {
                number(a) == number(b)
            } else {
                a.bits == b.bits
            }
        })
    }

    fn across_lanes(
        &self,
        machine: &Machine,
        step: &Step,
        arguments: &[Operand],
        lane: usize,
    ) -> Result<Vec<Value>> {
        use Op::*;
        let (active, first) = (self.active, self.active.trailing_zeros() as usize);
        let number = |index: usize| self.get(arguments[index], lane).bits as usize;
        let is_true = |other: usize| self.get(arguments[0], other).is_true();
        let truth = |holds: bool, doubt: Doubt| vec![Value::exact(holds).doubted(doubt)];
        let uniform = |index: usize, among: Mask| match lanes(among)
            .all(|it| self.are_equal(arguments[index], lane, it))
        {
            true => Ok(number(index)),
            false => Rule::GroupOperand
                .broken(format!("the lanes give Op{:?} different operands", step.op)),
        };
        let quad = active & 0xF << (lane & !3);
        let source = match step.op {
            GroupNonUniformElect => return Ok(truth(lane == first, Doubt::NONE)),
            GroupNonUniformAll
            | GroupNonUniformAny
            | GroupNonUniformQuadAllKHR
            | GroupNonUniformQuadAnyKHR => {
                let among = if matches!(step.op, GroupNonUniformAll | GroupNonUniformAny) {
                    active
                } else {
                    quad
                };
                let (voting, doubt) = self.lanes_where(arguments[0], among, is_true);
                let needs_all = matches!(step.op, GroupNonUniformAll | GroupNonUniformQuadAllKHR);
                return Ok(truth(
                    if needs_all {
                        voting == among
                    } else {
                        voting != 0
                    },
                    doubt,
                ));
            }
            GroupNonUniformAllEqual | GroupNonUniformPartitionEXT => {
                let (equal, doubt) = self.lanes_where(arguments[0], active, |other| {
                    self.are_equal(arguments[0], lane, other)
                });
                return Ok(if step.op == GroupNonUniformAllEqual {
                    truth(equal == active, doubt)
                } else {
                    words_of(equal | 1 << lane, doubt)
                });
            }
            GroupNonUniformBallot => {
                let (voting, doubt) = self.lanes_where(arguments[0], active, is_true);
                return Ok(words_of(voting, doubt));
            }
            GroupNonUniformInverseBallot
            | GroupNonUniformBallotBitExtract
            | GroupNonUniformBallotBitCount
            | GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB => {
                if step.op == GroupNonUniformInverseBallot {
                    uniform(0, active)?;
                }
                return Ok(vec![self.read_ballot(step, arguments, lane)]);
            }
            GroupNonUniformBroadcastFirst => first,
            GroupNonUniformBroadcast => uniform(1, active)?,
            GroupNonUniformShuffle => number(1),
            GroupNonUniformShuffleXor => lane ^ number(1),
            GroupNonUniformShuffleUp => lane.wrapping_sub(number(1)),
            GroupNonUniformShuffleDown => lane.saturating_add(number(1)),
            GroupNonUniformQuadBroadcast => match uniform(1, quad)? {
                index @ 0..4 => lane & !3 | index,
                _ => usize::MAX,
            },
            GroupNonUniformQuadSwap => lane ^ (number(1) + 1),
            GroupNonUniformRotateKHR => {
                let size = if arguments.len() > 2 {
                    self.cluster_size(number(2))?
                } else {
                    self.size
                };
                lane / size * size + lane.wrapping_add(uniform(1, active)?) % size
            }
            _ => return self.reduce(machine, step, arguments, lane),
        };
        if !has_lane(active, source) {
            return Ok(vec![
                Value::poison(Reason::InactiveLane, step.site);
                step.result.len
            ]);
        }
        let doubt = arguments
            .get(1)
            .map_or(Doubt::NONE, |&index| self.get(index, lane).doubt);
        Ok(self
            .registers
            .all(arguments[0], source)
            .map(|it| it.doubted(doubt))
            .collect())
    }

    fn read_ballot(&self, step: &Step, arguments: &[Operand], lane: usize) -> Value {
        let (mask, doubt) = self.ballot(arguments[0], lane);
        let number = match step.op {
            Op::GroupNonUniformInverseBallot => Some(has_lane(mask, lane).into()),
            Op::GroupNonUniformBallotBitExtract => {
                let index = self.get(arguments[1], lane).bits as usize;
                (index < self.size).then(|| has_lane(mask, index).into())
            }
            Op::GroupNonUniformBallotBitCount => Some((mask & scanned(step, lane)).count_ones()),
            Op::GroupNonUniformBallotFindLSB => (mask != 0).then(|| mask.trailing_zeros()),
            _ => mask.checked_ilog2(),
        };
        number
            .map_or(Value::poison(Reason::InactiveLane, step.site), Value::exact)
            .doubted(doubt)
    }

    fn cluster_size(&self, size: usize) -> Result<usize> {
        if size.is_power_of_two() && size <= self.size {
            return Ok(size);
        }
        Rule::GroupOperand.broken(format!(
            "a cluster of {size} does not fit a subgroup of {}",
            self.size
        ))
    }

    fn reduce(
        &self,
        machine: &Machine,
        step: &Step,
        arguments: &[Operand],
        lane: usize,
    ) -> Result<Vec<Value>> {
        let mut among = self.active & scanned(step, lane);
        match (GroupOperation::from_u32(step.literals[0]), arguments.get(1)) {
            (Some(GroupOperation::ClusteredReduce), Some(&size)) => {
                let size = self.cluster_size(self.get(size, lane).bits as usize)?;
                among &= first_lanes(size) << (lane / size * size);
            }
            (_, Some(&partition)) => among &= self.ballot(partition, lane).0,
            _ => {}
        }
        let scalar = step.result.scalar;
        let floats = self.floats(machine, step, scalar.width);
        let mut results = Vec::new();
        for slot in arguments[0].slot..arguments[0].slot + step.result.len {
            let mut values = lanes(among).map(|other| self.registers.get(slot, other));
            let first = values.next().unwrap_or_else(|| identity(step.op, &floats));
            match values.try_fold(first, |total, value| {
                combine(step.op, total, value, &floats)
            }) {
                Some(total) => results.push(total),
                None => return unsupported(format!("Op{:?}", step.op)),
            }
        }
        Ok(results)
    }
}

/// The lanes that a reduction or a scan takes in for `lane`.
fn scanned(step: &Step, lane: usize) -> Mask {
    use GroupOperation::*;
    match GroupOperation::from_u32(step.literals[0]) {
        Some(InclusiveScan | PartitionedInclusiveScanEXT) => first_lanes(lane + 1),
        Some(ExclusiveScan | PartitionedExclusiveScanEXT) => first_lanes(lane),
        _ => Mask::MAX,
    }
}

fn combine(op: Op, a: Value, b: Value, floats: &Floats) -> Option<Value> {
    let operation = match op {
        Op::GroupNonUniformFAdd => Floats::add,
        Op::GroupNonUniformFMul => Floats::multiply,
        Op::GroupNonUniformFMin => Floats::min,
        Op::GroupNonUniformFMax => Floats::max,
        _ => return combine_integers(op, a, b, floats.width),
    };
    Some(floats.write(operation(floats, floats.read(a), floats.read(b))))
}

/// What a scan of no lanes gives. `floats` has the width, also of an integer.
fn identity(op: Op, floats: &Floats) -> Value {
    use Op::*;
    let all = ones(floats.width);
    match op {
        GroupNonUniformFMul => floats.write(Real::exact(1.0)),
        GroupNonUniformFMin => floats.write(Real::exact(f64::INFINITY)),
        GroupNonUniformFMax => floats.write(Real::exact(f64::NEG_INFINITY)),
        GroupNonUniformIMul => Value::exact(1u32),
        GroupNonUniformSMin => Value::exact(all >> 1),
        GroupNonUniformSMax => Value::exact(all ^ all >> 1),
        GroupNonUniformUMin | GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => {
            Value::exact(all)
        }
        _ => Value::exact(0u32),
    }
}
