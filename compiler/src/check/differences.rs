//! Warnings where hlslc means to differ from DXC, and a value could change. `docs/compiler.md` has
//! the table of differences.

use super::Checker;
use super::hir::{Expr, ExprKind, GlobalId, LocalId, Parameter};
use super::types::Type;
use crate::diagnostic::Span;
use crate::intrinsics::{Intrinsic, Mode};
use crate::scalar::BinaryOp;
use crate::vocabulary::Prim;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(LocalId),
    Global(GlobalId),
    This,
}

/// The variables in an expression, apart from those in its calls, whose arguments have been looked
/// at already.
#[derive(Default)]
struct Uses {
    named: FxHashSet<Variable>,
    changed: FxHashSet<Variable>,
}

impl Uses {
    fn of(expression: Expr) -> Uses {
        use ExprKind::*;
        let (mut uses, mut left) = (Uses::default(), vec![expression]);
        while let Some(next) = left.pop() {
            match *next.kind {
                Local(_) | Global(_) | This => uses.named.extend(variable_of(next)),
                Assign(target, value)
                | Update {
                    target,
                    operand: value,
                    ..
                } => {
                    uses.changed.extend(variable_of(target));
                    left.extend([target, value]);
                }
                Field(a, _)
                | Swizzle(a, _)
                | Contents(a)
                | Counter(a)
                | AtAddress(a)
                | Convert(a)
                | Unary(_, a) => left.push(a),
                Index(a, b) | Binary(_, a, b) | Sequence(a, b) => left.extend([a, b]),
                Texel(a, b, c) => left.extend([a, b].into_iter().chain(c)),
                Conditional(a, b, c) => left.extend([a, b, c]),
                Construct(parts) => left.extend(parts),
                Constant(_) | String(_) | Call { .. } | Debug(..) | Intrinsic(..) => {}
            }
        }
        uses
    }
}

/// The variable that a place is a part of.
fn variable_of(mut place: Expr) -> Option<Variable> {
    use ExprKind::*;
    loop {
        match *place.kind {
            Local(id) => return Some(Variable::Local(id)),
            Global(id) => return Some(Variable::Global(id)),
            This => return Some(Variable::This),
            Field(base, _) | Index(base, _) | Swizzle(base, _) | Contents(base) => place = base,
            _ => return None,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn warn_of_effects_in_arguments(
        &mut self,
        parameters: &[Parameter],
        arguments: &[Expr],
    ) {
        let uses: Vec<_> = arguments.iter().copied().map(Uses::of).collect();
        let mut naming_arguments = FxHashMap::<Variable, usize>::default();
        for variable in uses.iter().flat_map(|it| &it.named) {
            *naming_arguments.entry(*variable).or_default() += 1;
        }
        for ((uses, argument), parameter) in uses.iter().zip(arguments).zip(parameters) {
            let message = if uses.changed.iter().any(|it| naming_arguments[it] > 1) {
                "this argument changes a variable that another uses; they are evaluated from left \
                 to right, and in DXC's DXIL from right to left"
            } else if parameter.mode == Mode::InOut && !uses.changed.is_empty() {
                "this `inout` argument is evaluated once, and in DXC's DXIL twice"
            } else {
                continue;
            };
            self.diagnostics.difference(argument.span, message);
        }
    }

    pub(super) fn warn_of_indexed_swizzle(&mut self, target: Expr) {
        if let ExprKind::Index(base, _) = *target.kind
            && matches!(base.kind, ExprKind::Swizzle(..))
        {
            let message = "this writes to an element of a swizzle, and DXC loses such a write";
            self.diagnostics.difference(target.span, message);
        }
    }

    pub(super) fn warn_of_sign_of_enum(&mut self, op: BinaryOp, operands: [Expr; 2], span: Span) {
        let prim = |operand: &Expr| self.types.numeric(operand.ty).map(|(prim, _)| prim);
        let is_enum = |operand: &Expr| matches!(self.types.get(operand.ty), Type::Enum(_));
        let is_unsigned_enum =
            |it: &Expr| is_enum(it) && prim(it).is_some_and(|prim| !prim.machine().is_signed());
        let is_signed =
            |it: &Expr| !is_enum(it) && matches!(prim(it), Some(Prim::Int | Prim::Int16));
        let heeds_signs = matches!(op, BinaryOp::Div | BinaryOp::Rem)
            || (op.is_comparison() && !matches!(op, BinaryOp::Eq | BinaryOp::Ne));
        if heeds_signs && operands.iter().any(is_unsigned_enum) && operands.iter().any(is_signed) {
            let message = "this is unsigned, as its enum is, and in DXC signed";
            self.diagnostics.difference(span, message);
        }
    }

    pub(super) fn warn_of_logic_on_integers(&mut self, intrinsic: Intrinsic, arguments: &[Expr]) {
        let is_integer = |argument: &&Expr| {
            let prim = self.types.numeric(argument.ty).map(|(prim, _)| prim);
            prim.is_some_and(|prim| prim != Prim::Bool && prim.machine().is_integer())
        };
        if matches!(intrinsic, Intrinsic::And | Intrinsic::Or)
            && let Some(argument) = arguments.iter().find(is_integer)
        {
            let message = "this integer counts as a `bool`, and in DXC's DXIL bit by bit";
            self.diagnostics.difference(argument.span, message);
        }
    }
}
