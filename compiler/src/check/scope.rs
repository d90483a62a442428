//! Scopes, and what a name means in them.

use super::Checker;
use super::hir::{Expr, FunctionId};
use super::templates::TemplateId;
use super::type_names::Qualified;
use super::types::TypeId;
use crate::diagnostic::{Reported, Result, Span};
use crate::limits;
use crate::parse::ast::{Name, Path, Segment};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(usize);

impl ScopeId {
    /// What the language declares. The bodies of intrinsics see this and nothing of the user's.
    pub const PRELUDE: ScopeId = ScopeId(0);
    pub const ROOT: ScopeId = ScopeId(1);
    pub const VK: ScopeId = ScopeId(2);
}

#[derive(Default)]
pub struct Scope<'a> {
    parent: Option<ScopeId>,
    names: FxHashMap<&'a str, (Entity<'a>, Span)>,
    /// Base classes, and namespaces named by `using`.
    imports: Vec<ScopeId>,
}

impl Scope<'_> {
    pub fn initial() -> Vec<Self> {
        let child = |parent| Scope {
            parent: Some(parent),
            ..Scope::default()
        };
        let mut scopes = vec![
            Scope::default(),
            child(ScopeId::PRELUDE),
            child(ScopeId::ROOT),
        ];
        scopes[ScopeId::ROOT.0]
            .names
            .insert("vk", (Entity::Namespace(ScopeId::VK), Span::NONE));
        scopes
    }
}

#[derive(Clone, Copy)]
pub enum Entity<'a> {
    Value(Expr<'a>),
    Local(FunctionId, Expr<'a>),
    /// The struct that declares it, and its index there.
    Field(TypeId, usize),
    Type(Qualified),
    Namespace(ScopeId),
    Functions(&'a [Callee]),
    /// A template of a struct, an alias or a variable.
    Template(TemplateId),
    /// A name whose declaration has an error, which its uses do not repeat.
    Broken(Reported),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

/// The last segment of a path that names nothing declared. It may still be a built-in type or
/// function.
#[derive(Clone, Copy)]
pub struct Undeclared {
    pub may_be_builtin: bool,
    pub in_vk: bool,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        ScopeId(self.scopes.len() - 1)
    }

    pub(super) fn within<T>(&mut self, scope: ScopeId, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = inner(self);
        self.scope = outer;
        result
    }

    pub(super) fn in_new_scope<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(self.scope);
        self.within(scope, inner)
    }

    pub(super) fn import(&mut self, into: ScopeId, scope: ScopeId) {
        self.scopes[into.0].imports.push(scope);
    }

    pub(super) fn namespace(&mut self, name: Option<Name<'a>>) -> Result<ScopeId> {
        let Some(name) = name else {
            return Ok(self.scope);
        };
        if let Some(Entity::Namespace(scope)) = self.declared_in(self.scope, name.text) {
            return Ok(scope);
        }
        let scope = self.new_scope(self.scope);
        self.declare(name, Entity::Namespace(scope)).map(|()| scope)
    }

    /// Functions join the overloads of their name; anything else must be the first.
    pub(super) fn declare(&mut self, name: Name<'a>, entity: Entity<'a>) -> Result<()> {
        self.spend_on_name(name.span)?;
        let entity = match (
            self.scopes[self.scope.0].names.get(name.text).copied(),
            entity,
        ) {
            _ if name.text.is_empty() => return Ok(()),
            (Some((Entity::Functions(earlier), _)), Entity::Functions(new)) => {
                if earlier.len() + new.len() > limits::OVERLOADS {
                    let message = format!(
                        "`{}` passes the limit of {} overloads",
                        name.text,
                        limits::OVERLOADS
                    );
                    return Err(self.error(name.span, message));
                }
                Entity::Functions(self.keep_all(&[earlier, new].concat()))
            }
            (Some((Entity::Type(earlier), _)), Entity::Type(new)) if earlier.ty == new.ty => entity,
            // As in C++, a variable may hide a struct: `ConstantBuffer<Scene> Scene;`.
            (Some((Entity::Type(hidden), _)), Entity::Value(_) | Entity::Local(..))
                if self.type_scopes.contains_key(&hidden.ty) =>
            {
                entity
            }
            (None | Some((Entity::Broken(_), _)), _) => entity,
            (Some((_, earlier)), _) => {
                let message = format!("`{}` is already declared", name.text);
                return Err(self.diagnostics.error_beside(
                    name.span,
                    message,
                    earlier,
                    "declared here",
                ));
            }
        };
        self.bind(self.scope, name, entity);
        Ok(())
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: Name<'a>, entity: Entity<'a>) {
        self.scopes[scope.0]
            .names
            .insert(name.text, (entity, name.span));
    }

    pub(super) fn declared_in(&self, scope: ScopeId, name: &str) -> Option<Entity<'a>> {
        self.scopes[scope.0].names.get(name).map(|found| found.0)
    }

    pub(super) fn member_of(&self, scope: ScopeId, name: &str) -> Option<Entity<'a>> {
        let own = self.declared_in(scope, name);
        if own.is_some() || self.scopes[scope.0].imports.is_empty() {
            return own;
        }
        // Namespaces can import each other.
        let (mut reached, mut seen) = (vec![scope], FxHashSet::from_iter([scope]));
        let mut next = 0;
        while let Some(&scope) = reached.get(next) {
            if let Some(entity) = self.declared_in(scope, name) {
                return Some(entity);
            }
            reached.extend(
                self.scopes[scope.0]
                    .imports
                    .iter()
                    .filter(|import| seen.insert(**import)),
            );
            next += 1;
        }
        None
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Entity<'a>> {
        let mut scopes =
            std::iter::successors(Some(self.scope), |scope| self.scopes[scope.0].parent);
        scopes.find_map(|scope| self.member_of(scope, name))
    }

    /// The functions of that name in the namespace of an argument's type, which C++ also searches.
    pub(super) fn beside_type(&self, ty: TypeId, name: &str) -> Option<&'a [Callee]> {
        let first = self.scopes[self.type_scopes.get(&ty)?.0].parent;
        let mut scopes = std::iter::successors(first, |scope| self.scopes[scope.0].parent);
        if let Entity::Functions(overloads) =
            scopes.find_map(|scope| self.declared_in(scope, name))?
        {
            Some(overloads)
        } else {
            None
        }
    }

    /// The scope that a path's qualifiers name; `None` if it has none.
    pub(super) fn qualifying_scope(&mut self, path: &Path<'a>) -> Result<Option<ScopeId>> {
        let mut scope = path.from_root.then_some(ScopeId::ROOT);
        for segment in path.qualifiers {
            let name = segment.name;
            let entity = self
                .segment_in(scope, segment)?
                .ok_or_else(|| self.undeclared(name))?;
            let inner = match entity {
                Entity::Namespace(inner) => Some(inner),
                Entity::Type(qualified) => self.type_scopes.get(&qualified.ty).copied(),
                _ => None,
            };
            scope =
                Some(inner.ok_or_else(|| {
                    self.error(name.span, format!("`{}` has no members", name.text))
                })?);
        }
        Ok(scope)
    }

    fn segment_in(
        &mut self,
        scope: Option<ScopeId>,
        segment: &Segment<'a>,
    ) -> Result<Option<Entity<'a>>> {
        let found = match scope {
            Some(scope) => self.member_of(scope, segment.name.text),
            None => self.lookup(segment.name.text),
        };
        let template = match (found, segment.arguments) {
            (Some(Entity::Broken(reported)), _) => return Err(reported),
            (Some(Entity::Template(template)), _) => template,
            // Inside a template's instance, its name alone means that instance.
            (Some(Entity::Type(own)), Some(_)) if self.origins.contains_key(&own.ty) => {
                self.origins[&own.ty].0
            }
            (None, _) if matches!(scope, None | Some(ScopeId::ROOT | ScopeId::VK)) => {
                return self.predeclared(segment.name, scope == Some(ScopeId::VK));
            }
            _ => return Ok(found),
        };
        self.instantiate_named(template, segment).map(Some)
    }

    pub(super) fn find(
        &mut self,
        path: &Path<'a>,
    ) -> Result<std::result::Result<Entity<'a>, Undeclared>> {
        let scope = self.qualifying_scope(path)?;
        let in_vk = scope == Some(ScopeId::VK);
        let may_be_builtin = in_vk || matches!(scope, None | Some(ScopeId::ROOT));
        Ok(self.segment_in(scope, &path.last)?.ok_or(Undeclared {
            may_be_builtin,
            in_vk,
        }))
    }

    pub(super) fn resolve(&mut self, path: &Path<'a>) -> Result<Entity<'a>> {
        match self.find(path)? {
            Ok(entity) => Ok(entity),
            Err(undeclared) => match self.builtin_type(&path.last, undeclared)? {
                Some(ty) => Ok(Entity::Type(ty)),
                None => Err(self.undeclared(path.last.name)),
            },
        }
    }

    pub(super) fn undeclared(&mut self, name: Name) -> Reported {
        let message = super::prelude::why_absent(name.text)
            .unwrap_or_else(|| format!("`{}` is not declared", name.text));
        self.error(name.span, message)
    }
}
