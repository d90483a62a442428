//! Finds the `out` and `inout` parameters that must be the caller's own memory, not a copy.
//!
//! HLSL copies such arguments in and out. But an atomic on a copy would be lost, so a parameter
//! that reaches an atomic or `vk::ext_reference`, directly or through calls, keeps its address.
//! The payload of `DispatchMesh` is likewise better not copied, so its calls are noted here too.

use super::Checker;
use super::hir::{Expr, ExprKind, FunctionId, GlobalKind, LocalId, MeshDispatch};
use rspirv::spirv::StorageClass;
use rustc_hash::{FxHashMap, FxHashSet};

/// A function and one of its parameters, or `None` for `this`.
pub type Receiver = (FunctionId, Option<LocalId>);

#[derive(Default)]
pub struct Addresses {
    /// The parameters whose address an instruction takes.
    taken: Vec<Receiver>,
    /// For each parameter, the callers' parameters that are passed to it.
    sources: FxHashMap<Receiver, Vec<Receiver>>,
}

impl Addresses {
    pub fn needed(mut self) -> FxHashSet<Receiver> {
        let mut needed = FxHashSet::default();
        while let Some(receiver) = self.taken.pop() {
            needed.insert(receiver);
            self.taken
                .extend(self.sources.remove(&receiver).unwrap_or_default());
        }
        needed
    }
}

impl Checker<'_, '_> {
    /// The parameter of the current function that `place` is a part of.
    fn receiver_of(&self, place: Expr) -> Option<Receiver> {
        let function = self.body.function?;
        match *place.kind {
            ExprKind::This => Some((function, None)),
            ExprKind::Local(local) => Some((function, Some(local))),
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => {
                self.receiver_of(whole)
            }
            _ => None,
        }
    }

    pub(super) fn note_address_taken(&mut self, place: Expr) {
        let receiver = self.receiver_of(place);
        self.addresses.taken.extend(receiver);
    }

    pub(super) fn note_dispatch(&mut self, payload: Expr) {
        let shared_payload = match *payload.kind {
            ExprKind::Global(id) => {
                let kind = self.globals[id.0].kind;
                matches!(kind, GlobalKind::Stored(StorageClass::Workgroup)).then_some(id)
            }
            _ => None,
        };
        self.dispatches.push(MeshDispatch {
            caller: self.body.function,
            shared_payload,
        });
    }

    pub(super) fn note_passed_on(&mut self, place: Expr, to: Receiver) {
        if let Some(source) = self.receiver_of(place) {
            self.addresses.sources.entry(to).or_default().push(source);
        }
    }
}
