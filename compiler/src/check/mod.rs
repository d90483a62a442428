//! Settles names, types, overloads, conversions and templates, and gives the program as a typed
//! tree.
//!
//! Declarations are checked in order. A function's body waits in a queue until the declaration
//! around it is complete, so that a method sees its whole struct and a template is checked only
//! when it is instantiated.

mod addresses;
mod attributes;
mod builtin_variables;
mod calls;
mod constants;
mod conversions;
mod differences;
mod effort;
mod entries;
mod enums;
mod expressions;
mod functions;
mod globals;
pub mod hir;
mod intrinsic_bodies;
mod intrinsics;
pub mod layout;
mod literals;
mod members;
mod operators;
mod pointers;
mod prelude;
mod ranking;
mod scope;
mod statements;
mod structs;
mod templates;
mod type_names;
pub mod types;

use crate::Options;
use crate::diagnostic::{Diagnostics, Reported, Result, Span};
use crate::parse::ast::{self, Item};
use bumpalo::Bump;
use hir::{Attributes, Expr, ExprKind, Function, FunctionId, Global, GlobalId, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Entity, Scope, ScopeId};
use std::collections::VecDeque;
use types::{TypeId, Types};

pub fn check<'a>(
    arena: &'a Bump,
    items: &'a [Item<'a>],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Program<'a>> {
    let mut checker = Checker {
        arena,
        options,
        diagnostics,
        types: Types::new(),
        globals: Vec::new(),
        resources: Vec::new(),
        functions: Vec::new(),
        sources: Vec::new(),
        templates: Vec::new(),
        template_depth: 0,
        instances: 0,
        effort: effort::Effort::default(),
        origins: FxHashMap::default(),
        pointers: Vec::new(),
        intrinsic_bodies: FxHashMap::default(),
        scopes: Scope::initial(),
        scope: ScopeId::ROOT,
        type_scopes: FxHashMap::default(),
        queue: VecDeque::new(),
        body: functions::Body::default(),
        open_buffer: None,
        default_buffer: None,
        addresses: addresses::Addresses::default(),
        no_attributes: arena.alloc(Attributes::default()),
        type_attributes: Vec::new(),
        coherent_types: FxHashSet::default(),
        counted: Vec::new(),
        dispatches: Vec::new(),
        defined_types: FxHashMap::default(),
        has_precise: false,
        has_discard: false,
        asks_if_helper: false,
    };
    checker.items(items);
    checker.diagnostics.status()?;
    let (entries, exports) = checker.entries()?;
    checker.check_queued_bodies();
    checker.diagnostics.status()?;
    let Checker {
        addresses,
        defined_types,
        coherent_types,
        counted,
        dispatches,
        types,
        globals,
        resources,
        functions,
        type_attributes,
        has_precise,
        has_discard,
        asks_if_helper,
        ..
    } = checker;
    Ok(Program {
        addressed: addresses.needed(),
        coherent_types,
        counted,
        dispatches,
        defined_types,
        exports,
        types,
        globals,
        resources,
        functions,
        entries,
        type_attributes,
        has_precise,
        has_discard,
        asks_if_helper,
    })
}

struct Checker<'a, 'c> {
    arena: &'a Bump,
    options: &'c Options,
    diagnostics: &'c mut Diagnostics,
    types: Types<'a>,
    globals: Vec<Global<'a>>,
    resources: Vec<GlobalId>,
    functions: Vec<Function<'a>>,
    /// For each function, the syntax that it comes from.
    sources: Vec<functions::Source<'a>>,
    templates: Vec<templates::Template<'a>>,
    template_depth: u32,
    instances: usize,
    effort: effort::Effort,
    /// The template and arguments that each struct instance came from.
    origins: FxHashMap<TypeId, (templates::TemplateId, Vec<templates::Argument>)>,
    /// Each `vk::BufferPointer`, with the index of its enum.
    pointers: Vec<(types::EnumId, pointers::Pointer)>,
    intrinsic_bodies: FxHashMap<intrinsics::Overload, FunctionId>,
    scopes: Vec<Scope<'a>>,
    scope: ScopeId,
    /// The members of structs and enums.
    type_scopes: FxHashMap<TypeId, ScopeId>,
    queue: VecDeque<FunctionId>,
    body: functions::Body<'a>,
    /// The `cbuffer` being declared.
    open_buffer: Option<GlobalId>,
    /// `$Globals`.
    default_buffer: Option<GlobalId>,
    addresses: addresses::Addresses,
    no_attributes: &'a Attributes<'a>,
    type_attributes: Vec<(TypeId, &'a Attributes<'a>)>,
    coherent_types: FxHashSet<TypeId>,
    counted: Vec<GlobalId>,
    dispatches: Vec<hir::MeshDispatch>,
    defined_types: FxHashMap<u32, types::SpirvType<'a>>,
    has_precise: bool,
    has_discard: bool,
    asks_if_helper: bool,
}

impl<'a> Checker<'a, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.diagnostics.error(span, message)
    }

    fn keep_all<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    /// Builds an expression, which becomes a constant if its operands are.
    fn node(&mut self, kind: ExprKind<'a>, ty: TypeId, span: Span) -> Expr<'a> {
        let kind = self.fold(&kind, ty).map_or(kind, ExprKind::Constant);
        Expr {
            kind: self.arena.alloc(kind),
            ty,
            span,
        }
    }

    /// The declarations of a namespace or a `cbuffer`.
    fn items(&mut self, items: &'a [Item<'a>]) {
        for item in items {
            // An error is on record, and the next declaration may have another.
            let _ = self.item(item, None);
            self.check_queued_bodies();
        }
    }

    /// `owner` is the struct that it is a member of.
    fn item(&mut self, item: &'a Item<'a>, owner: Option<TypeId>) -> Result<()> {
        self.spend_on_node(Span::NONE)?;
        match *item {
            Item::Variables(variables) => {
                self.each_declarator(variables, |this, variable| match owner {
                    Some(owner) if !variable.modifiers.has(ast::Modifier::Static) => {
                        this.field(owner, variable)
                    }
                    _ => this.global(variable, owner.is_some()),
                });
            }
            Item::Alias(aliases) => self.each_declarator(aliases, |this, declared| {
                this.alias(declared, aliases.ty.pragma_row_major)
            }),
            Item::Function(function) => self.function(function, owner)?,
            Item::Template(parameters, item) => self.template(parameters, item, owner)?,
            Item::Buffer(buffer) => self.buffer(buffer)?,
            Item::Namespace(name, items) => {
                let scope = self.namespace(name)?;
                self.within(scope, |this| this.items(items));
            }
            Item::UsingNamespace(path) => match self.resolve(path)? {
                Entity::Namespace(scope) => self.import(self.scope, scope),
                _ => return Err(self.error(path.span, "this is not a namespace")),
            },
            Item::Using(path) => {
                let entity = self.resolve(path)?;
                self.declare(path.last.name, entity)?;
            }
            Item::StaticAssert(condition, message) => {
                if self.constant_integer(condition)? == 0 {
                    return Err(self.error(
                        condition.span,
                        format!("assertion failed: {}", message.unwrap_or("false")),
                    ));
                }
            }
        }
        Ok(())
    }
}
