//! The steps whose result follows from their operands alone.

mod floats;
mod functions;
mod integers;
mod vectors;

pub(super) use integers::combine_integers;

use super::choices::Chooser;
use super::float::{FloatMode, Floats, Real};
use super::program::{Detail, Move, Operand, Step};
use super::stop::{Result, Stop};
use super::value::{Doubt, Mask, Reason, Value, has_lane, lanes};

/// The slots of every lane of a subgroup. The lanes of one slot lie side by side.
#[derive(Clone)]
pub(super) struct Registers {
    values: Vec<Value>,
    lanes: usize,
}

impl Registers {
    /// Each lane starts with `slots`.
    pub fn new(slots: &[Value], lanes: usize) -> Registers {
        let mut values = Vec::with_capacity(slots.len() * lanes);
        for &slot in slots {
            values.extend(std::iter::repeat_n(slot, lanes));
        }
        Registers { values, lanes }
    }

    pub fn of_one_lane(values: Vec<Value>) -> Registers {
        Registers { values, lanes: 1 }
    }

    pub fn into_values(self) -> Vec<Value> {
        self.values
    }

    pub fn slots(&self) -> usize {
        self.values.len() / self.lanes
    }

    #[inline(always)]
    pub fn get(&self, slot: usize, lane: usize) -> Value {
        self.values[slot * self.lanes + lane]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, lane: usize, value: Value) {
        self.values[slot * self.lanes + lane] = value;
    }

    /// Gives every lane the value.
    pub fn fill(&mut self, slot: usize, value: Value) {
        self.values[slot * self.lanes..][..self.lanes].fill(value);
    }

    pub fn all(&self, operand: Operand, lane: usize) -> impl Iterator<Item = Value> {
        (0..operand.len).map(move |part| self.get(operand.slot + part, lane))
    }

    /// Takes no more of `values` than the operand has room for.
    pub fn set_all(
        &mut self,
        operand: Operand,
        lane: usize,
        values: impl IntoIterator<Item = Value>,
    ) {
        for (part, value) in (0..operand.len).zip(values) {
            self.set(operand.slot + part, lane, value);
        }
    }

    pub fn copy(&mut self, moves: &[Move], active: Mask) {
        for &Move { from, to, len } in moves {
            for part in 0..len {
                for lane in lanes(active) {
                    self.set(to + part, lane, self.get(from + part, lane));
                }
            }
        }
    }
}

/// One step, for the lanes that run it.
pub(super) struct Computation<'a> {
    pub registers: &'a mut Registers,
    pub step: &'a Step,
    pub active: Mask,
    pub helpers: Mask,
    pub float_modes: &'a [FloatMode; 3],
    pub chooser: &'a Chooser,
}

/// What a lane gets from an operation that may be undefined. A helper gets poison, since whether it
/// exists at all is the device's choice, and it has no effect.
#[inline(always)]
pub(super) fn excused(
    result: Result<Value>,
    helpers: Mask,
    lane: usize,
    step: &Step,
) -> Result<Value> {
    match result {
        Ok(value) => Ok(value),
        Err(Stop::Undefined(_)) if has_lane(helpers, lane) => {
            Ok(Value::poison(Reason::Helper, step.site))
        }
        Err(stop) => Err(stop.in_lane(lane)),
    }
}

impl<'a> Computation<'a> {
    pub fn run(&mut self) -> Result<()> {
        match &self.step.detail {
            Detail::Moves(moves) => {
                self.registers.copy(moves, self.active);
                Ok(())
            }
            Detail::Glsl(function) => self.function(*function),
            _ => self.integer_step(),
        }
    }

    fn doubt(&self, reason: Reason) -> Doubt {
        Doubt::new(reason, self.step.site)
    }

    /// The arithmetic of this step on floats of this width.
    pub fn floats(&self, width: u8) -> Floats<'a> {
        let mut mode = self.float_modes[usize::from(width / 32)];
        mode.rounding = self.step.decorations.rounding.or(mode.rounding);
        let is_relaxed = self.step.decorations.is_relaxed && width == 32;
        Floats {
            width,
            mode,
            is_relaxed,
            site: self.step.site,
            chooser: self.chooser,
        }
    }

    /// The width of the first argument's scalars.
    fn width(&self) -> u8 {
        self.step
            .arguments
            .first()
            .map_or(32, |first| first.scalar.width)
    }

    /// Applies `operation` component by component. A scalar argument serves every component.
    #[inline(always)]
    fn map<const N: usize>(
        &mut self,
        operation: impl Fn([Value; N]) -> Result<Value>,
    ) -> Result<()> {
        let Step {
            result, arguments, ..
        } = self.step;
        for part in 0..result.len {
            let slots: [usize; N] =
                std::array::from_fn(|at| arguments[at].slot + part.min(arguments[at].len - 1));
            for lane in lanes(self.active) {
                let value = operation(slots.map(|slot| self.registers.get(slot, lane)));
                let value = excused(value, self.helpers, lane, self.step)?;
                self.registers.set(result.slot + part, lane, value);
            }
        }
        Ok(())
    }

    /// As [`Self::map`], for floats of one width.
    #[inline(always)]
    fn map_floats<const N: usize>(
        &mut self,
        operation: impl Fn(&Floats, [Real; N]) -> Real,
    ) -> Result<()> {
        let floats = self.floats(self.width());
        self.map(|values: [Value; N]| {
            Ok(floats.write(operation(&floats, values.map(|it| floats.read(it)))))
        })
    }

    /// Applies `operation` to the whole of each argument.
    fn map_whole(&mut self, operation: impl Fn(&[Vec<Value>]) -> Result<Vec<Value>>) -> Result<()> {
        let step = self.step;
        let mut arguments = vec![Vec::new(); step.arguments.len()];
        for lane in lanes(self.active) {
            for (values, &operand) in arguments.iter_mut().zip(&step.arguments) {
                values.clear();
                values.extend(self.registers.all(operand, lane));
            }
            let values = match operation(&arguments) {
                Ok(values) => values,
                Err(stop) => vec![excused(Err(stop), self.helpers, lane, step)?; step.result.len],
            };
            self.registers.set_all(step.result, lane, values);
        }
        Ok(())
    }

    /// As [`Self::map_whole`], for floats of one width.
    fn map_whole_floats(
        &mut self,
        operation: impl Fn(&Floats, &[Vec<Real>]) -> Vec<Real>,
    ) -> Result<()> {
        let floats = self.floats(self.width());
        self.map_whole(|arguments| {
            let read = |values: &Vec<Value>| values.iter().map(|&it| floats.read(it)).collect();
            let arguments: Vec<Vec<Real>> = arguments.iter().map(read).collect();
            Ok(operation(&floats, &arguments)
                .into_iter()
                .map(|it| floats.write(it))
                .collect())
        })
    }
}

/// The doubt of an integer that is made from these values.
#[inline(always)]
pub(super) fn joint_doubt(values: &[Value]) -> Doubt {
    let mut joint = Doubt::NONE;
    for value in values {
        if !value.doubt.is_exact() {
            joint = joint.or(value.doubt.as_bits());
        }
    }
    joint
}
