//! How well arguments fit a function's parameters, ranked as DXC ranks them.
//!
//! A conversion goes in two steps, through the type that an operator would compute in. `int` to
//! `uint` is a change of sign and then nothing, and `float` to `int` is nothing and then a cast.
//! An overload's score counts its arguments' steps of each kind, and the worst kind decides first.

use super::Checker;
use super::operators::common_prim;
use super::types::{Type, TypeId};
use crate::intrinsics::Mode;
use crate::vocabulary::Prim;

/// What passing arguments costs. The overload with the least cost is called.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    truncations: u32,
    /// How many conversions have each kind of step, the worst kind first: a first step that is a
    /// cast, a second that is a cast, then changes of sign, then promotions.
    steps: [u32; 6],
    splats: u32,
    /// Settles the ties that DXC refuses as ambiguous, by how far apart the types are.
    pub distance: u32,
}

/// The kinds of step, the worst first.
#[derive(Clone, Copy)]
enum Step {
    Cast,
    SignChange,
    Promotion,
}

fn is_promotion(from: Prim, to: Prim) -> bool {
    use Prim::*;
    matches!(
        (from, to),
        (MinFloat, Float16 | Half | Float | Double)
            | (Float16, Half | Float | Double)
            | (Half, Float | Double)
            | (Float, Double)
            | (Int16 | Uint16, Int | Uint | Int64 | Uint64)
            | (Int | Uint, Int64 | Uint64)
            | (MinInt, Int | Int64)
            | (MinUint, Uint | Uint64)
    )
}

/// `None` for a step that is free.
fn step(from: Prim, to: Prim) -> Option<Step> {
    use Prim::*;
    match (from, to) {
        _ if from == to => None,
        (LiteralInt, Int16 | Uint16 | Int | Uint | Int64 | Uint64) => None,
        (LiteralFloat, Float16 | Half | Float | Double) => None,
        _ if is_promotion(from, to) => Some(Step::Promotion),
        (Int16, Uint16) | (Uint16, Int16) | (Int, Uint) | (Uint, Int) => Some(Step::SignChange),
        (Int64, Uint64) | (Uint64, Int64) => Some(Step::SignChange),
        _ => Some(Step::Cast),
    }
}

impl Checker<'_, '_> {
    /// Adds the cost of passing an `argument` for a parameter of type `ty`. `None` if it cannot be.
    pub(super) fn add_argument(
        &self,
        cost: &mut Cost,
        argument: TypeId,
        ty: TypeId,
        mode: Mode,
    ) -> Option<()> {
        if mode == Mode::In || self.types.path_to_base(argument, ty).is_some() {
            return self.add_conversion(cost, argument, ty);
        }
        if mode == Mode::Reference || self.types.numeric(ty).is_none() {
            return None;
        }
        // The way out must exist, but DXC counts only the way in, even for an `out` parameter.
        let way_out = self.conversion_cost(ty, argument)?;
        let way_in = self.add_conversion(cost, argument, ty);
        if way_in.is_none() && mode == Mode::Out {
            cost.truncations += 1;
            cost.distance += way_out;
            return Some(());
        }
        way_in
    }

    fn add_conversion(&self, cost: &mut Cost, from: TypeId, to: TypeId) -> Option<()> {
        cost.distance += self.conversion_cost(from, to)?;
        if from == to {
            return Some(());
        }
        let (Some((from_prim, from_shape)), Some((to_prim, to_shape))) =
            (self.types.numeric(from), self.types.numeric(to))
        else {
            return Some(());
        };
        cost.truncations += u32::from(to_shape.count() < from_shape.count());
        cost.splats += u32::from(to_shape.count() > from_shape.count());
        let is_enum = |ty| matches!(self.types.get(ty), Type::Enum(_));
        let between = common_prim(from_prim, to_prim);
        let steps = if is_enum(from) || is_enum(to) {
            [
                Some(Step::Cast),
                (to_prim == Prim::Bool || is_enum(to)).then_some(Step::Cast),
            ]
        } else {
            [step(from_prim, between), step(between, to_prim)]
        };
        for (position, step) in steps.into_iter().enumerate() {
            if let Some(step) = step {
                cost.steps[2 * step as usize + position] += 1;
            }
        }
        Some(())
    }
}
