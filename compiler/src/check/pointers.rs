//! Buffer device addresses: `vk::BufferPointer`, `vk::RawBufferLoad` and `vk::RawBufferStore`.
//!
//! A pointer is a scoped enum over `uint64_t`, which gives it the right layout and only explicit
//! conversions.

use super::Checker;
use super::calls::Site;
use super::hir::{Expr, ExprKind};
use super::templates::Argument;
use super::types::{Enum, EnumId, Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::vocabulary::Prim;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    to: TypeId,
    /// 0 where it is not stated.
    alignment: i128,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn pointer_type(&mut self, arguments: &[Argument]) -> Option<Type<'a>> {
        let pointer = match *arguments {
            [Argument::Type(to)] => Pointer { to, alignment: 0 },
            [Argument::Type(to), Argument::Value(alignment @ 0..)] => Pointer { to, alignment },
            _ => return None,
        };
        let known = self
            .pointers
            .iter()
            .find(|(_, known)| *known == pointer)
            .map(|found| found.0);
        Some(Type::Enum(known.unwrap_or_else(|| {
            let name = self.arena.alloc_str(&format!(
                "vk::BufferPointer<{:.120}>",
                self.types.name(pointer.to)
            ));
            self.types.enums.push(Enum {
                name,
                prim: Prim::Uint64,
                scoped: true,
                has_unsigned_bitfields: false,
            });
            self.pointers
                .push((EnumId(self.types.enums.len() - 1), pointer));
            EnumId(self.types.enums.len() - 1)
        })))
    }

    fn as_pointer(&self, value: Expr) -> Option<Pointer> {
        self.pointers
            .iter()
            .find(|(index, _)| Type::Enum(*index) == self.types.get(value.ty))
            .map(|found| found.1)
    }

    fn at_address(&mut self, address: Expr<'a>, ty: TypeId, span: Span) -> Result<Expr<'a>> {
        self.require_storable(ty, span)?;
        if self.types.summary(ty).has_objects || !self.types.summary(ty).has_data {
            return Err(self.error(
                span,
                format!("`{}` cannot be in a buffer", self.types.name(ty)),
            ));
        }
        let wide = self.types.scalar(Prim::Uint64);
        let address = self.cast(address, wide)?;
        Ok(self.node(ExprKind::AtAddress(address), ty, span))
    }

    /// `None` unless the call is `Get` on a pointer or, if `in_vk`, one of the functions on
    /// addresses.
    pub(super) fn address_call(
        &mut self,
        site: Site<'a, '_>,
        in_vk: bool,
    ) -> Option<Result<Expr<'a>>> {
        if let (Some(receiver), "Get", []) = (site.receiver, site.name.text, site.arguments) {
            return Some(self.at_address(receiver, self.as_pointer(receiver)?.to, site.span));
        }
        if !in_vk {
            return None;
        }
        let stated = site.explicit.first().and_then(|argument| argument.ty());
        // An alignment is only a promise, and accesses claim no more than their scalars need.
        Some(match (site.name.text, site.arguments) {
            ("RawBufferLoad", [address] | [address, _]) => self
                .at_address(*address, stated.unwrap_or(TypeId::UINT), site.span)
                .map(|place| self.node(ExprKind::Convert(place), place.ty, site.span)),
            ("RawBufferStore", [address, value] | [address, value, _]) => {
                let ty = stated.unwrap_or_else(|| self.concrete_type(value.ty));
                self.at_address(*address, ty, site.span).and_then(|place| {
                    let kind = ExprKind::Assign(place, self.convert(*value, ty)?);
                    let stored = self.node(kind, ty, site.span);
                    self.cast(stored, TypeId::VOID)
                })
            }
            ("static_pointer_cast" | "reinterpret_pointer_cast", [pointer]) => {
                self.pointer_cast(*pointer, site)
            }
            _ => return None,
        })
    }

    fn pointer_cast(&mut self, pointer: Expr<'a>, site: Site<'a, '_>) -> Result<Expr<'a>> {
        let ty = self
            .pointer_type(site.explicit)
            .map(|ty| self.types.intern(ty));
        let result = ty.map(|ty| self.node(ExprKind::Convert(pointer), ty, site.span));
        let Some((result, (from, to))) = result.and_then(|result| {
            Some((
                result,
                self.as_pointer(pointer).zip(self.as_pointer(result))?,
            ))
        }) else {
            return Err(self.no_overload(site, Span::NONE));
        };
        if from.alignment != 0 && to.alignment > from.alignment {
            return Err(self.error(site.span, "a cast cannot raise a pointer's alignment"));
        }
        // Only a first base is at the same address.
        let is_base = self
            .types
            .path_to_base(from.to, to.to)
            .is_some_and(|path| path.iter().all(|field| *field == 0));
        if site.name.text == "static_pointer_cast" && !is_base {
            return Err(self.error(
                site.span,
                format!(
                    "`{}` is not a base of `{}`",
                    self.types.name(to.to),
                    self.types.name(from.to)
                ),
            ));
        }
        Ok(result)
    }
}
