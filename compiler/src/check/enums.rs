//! The definitions of enums.

use super::Checker;
use super::scope::Entity;
use super::types::{Enum, EnumId, Type, TypeId};
use crate::diagnostic::Result;
use crate::parse::ast;
use crate::vocabulary::{Prim, Shape};

/// The first of C++'s choices for an enum with no stated type that holds all of the values.
fn prim_holding(values: &[i128]) -> Prim {
    let all_fit = |fits: fn(i128) -> bool| values.iter().copied().all(fits);
    if all_fit(|value| i32::try_from(value).is_ok()) {
        Prim::Int
    } else if all_fit(|value| u32::try_from(value).is_ok()) {
        Prim::Uint
    } else if all_fit(|value| i64::try_from(value).is_ok()) {
        Prim::Int64
    } else {
        Prim::Uint64
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn enum_type(&mut self, definition: &'a ast::Enum<'a>) -> Result<TypeId> {
        let stated = match &definition.underlying {
            Some(underlying) => Some(self.underlying_prim(underlying)?),
            None => definition.scoped.then_some(Prim::Int),
        };
        let id = EnumId(self.types.enums.len());
        self.types.enums.push(Enum {
            name: definition.name.map_or("anonymous enum", |name| name.text),
            prim: stated.unwrap_or(Prim::Int),
            scoped: definition.scoped,
            has_unsigned_bitfields: false,
        });
        let ty = self.types.intern(Type::Enum(id));
        let members = self.new_scope(self.scope);
        self.type_scopes.insert(ty, members);
        if let Some(name) = definition.name {
            self.declare(name, Entity::Type(ty.into()))?;
        }

        let values = self.enumerator_values(definition, stated)?;
        let prim = stated.unwrap_or_else(|| prim_holding(&values));
        let complete = &mut self.types.enums[id.0];
        complete.prim = prim;
        complete.has_unsigned_bitfields = stated.is_none() && values.iter().all(|it| *it >= 0);
        for ((name, _), value) in definition.enumerators.iter().zip(values) {
            let typed = self.constant(ty, prim.machine().wrap(value as u64), name.span);
            self.bind(members, *name, Entity::Value(typed));
            if !definition.scoped {
                self.declare(*name, Entity::Value(typed))?;
            }
        }
        Ok(ty)
    }

    fn underlying_prim(&mut self, underlying: &ast::TypeName<'a>) -> Result<Prim> {
        let ty = self.type_name(underlying)?.ty;
        match self.types.get(ty) {
            Type::Numeric(prim, Shape::Scalar) if prim.machine().is_integer() => Ok(prim),
            _ => Err(self.error(
                underlying.span,
                "an enum's underlying type must be an integer",
            )),
        }
    }

    /// Until the closing brace, an enumerator is a plain integer.
    fn enumerator_values(
        &mut self,
        definition: &'a ast::Enum<'a>,
        stated: Option<Prim>,
    ) -> Result<Vec<i128>> {
        let while_open = self.new_scope(self.scope);
        let mut values: Vec<i128> = Vec::new();
        for (name, written) in definition.enumerators {
            let value = match written {
                Some(written) => self.within(while_open, |this| this.constant_integer(written))?,
                None => values.last().map_or(0, |last| last + 1),
            };
            values.push(value);
            let prim = stated.unwrap_or_else(|| prim_holding(&[value]));
            let ty = self.types.scalar(prim);
            let plain = self.constant(ty, prim.machine().wrap(value as u64), name.span);
            self.within(while_open, |this| this.declare(*name, Entity::Value(plain)))?;
        }
        Ok(values)
    }
}
