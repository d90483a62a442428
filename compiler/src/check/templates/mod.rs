//! Templates. An instance is its declaration checked anew, in a scope where the parameters have
//! their values.

mod deduction;

use super::Checker;
use super::scope::{Callee, Entity, ScopeId};
use super::types::TypeId;
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::options::Language;
use crate::parse::ast::{
    self, ExprKind, Item, Segment, TemplateArgument, TemplateParameter, TemplateParameterKind,
    TypeBase,
};
use crate::vocabulary::Shape;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(TypeId),
    Value(i128),
    Template(TemplateId),
}

impl Argument {
    pub fn ty(self) -> Option<TypeId> {
        if let Argument::Type(ty) = self {
            Some(ty)
        } else {
            None
        }
    }
}

/// A template's own declaration, or one of its specialisations.
#[derive(Clone, Copy)]
struct TemplatePattern<'a> {
    parameters: &'a [TemplateParameter<'a>],
    item: &'a Item<'a>,
    scope: ScopeId,
}

pub struct Template<'a> {
    primary: TemplatePattern<'a>,
    /// The specialisations that have parameters.
    partial: Vec<TemplatePattern<'a>>,
    /// Specialisations without an index, until the template is next used and their arguments are
    /// worked out.
    unindexed: Vec<TemplatePattern<'a>>,
    explicit: FxHashMap<Vec<Argument>, TemplatePattern<'a>>,
    /// Methods and statics that are defined outside the struct.
    outer_members: Vec<TemplatePattern<'a>>,
    owner: Option<TypeId>,
    instances: FxHashMap<Vec<Argument>, Entity<'a>>,
}

/// An index into the checker's templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateId(usize);

fn declared_segment<'a>(item: &Item<'a>) -> Option<Segment<'a>> {
    match item {
        Item::Function(function) if function.path.is_plain() => Some(function.path.last),
        Item::Variables(variables) | Item::Alias(variables) => {
            match (variables.ty.base, variables.declarators) {
                (TypeBase::Struct(definition), []) => definition.name,
                (_, [only]) if only.path.is_plain() => Some(only.path.last),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_forward_declaration(item: &Item) -> bool {
    match item {
        Item::Function(function) => function.body.is_none(),
        Item::Variables(variables) => matches!(
            variables.ty.base,
            TypeBase::Struct(ast::Struct { members: None, .. })
        ),
        _ => false,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        item: &'a Item<'a>,
        owner: Option<TypeId>,
    ) -> Result<()> {
        let Some(Segment { name, arguments }) = declared_segment(item) else {
            return self.outer_member(TemplatePattern {
                parameters,
                item,
                scope: self.scope,
            });
        };
        if self.options.language < Language::Hlsl2021 {
            return Err(self.error(name.span, "templates need `-HV 2021` or later"));
        }
        let pattern = TemplatePattern {
            parameters,
            item,
            scope: self.scope,
        };
        let id = TemplateId(self.templates.len());
        let entity = match (item, self.declared_in(self.scope, name.text)) {
            (Item::Function(function), _) if parameters.is_empty() => {
                return self.specialise_function(function, owner);
            }
            (Item::Function(function), earlier) => {
                if let Some(declared) = self.prototype_of(function, parameters.len(), earlier) {
                    self.templates[declared.0].primary = pattern;
                    return Ok(());
                }
                Entity::Functions(self.keep_all(&[Callee::Template(id)]))
            }
            (_, Some(Entity::Template(primary))) if arguments.is_some() => {
                let Template {
                    partial, unindexed, ..
                } = &mut self.templates[primary.0];
                if parameters.is_empty() {
                    unindexed
                } else {
                    partial
                }
                .push(pattern);
                return Ok(());
            }
            (_, Some(Entity::Template(declared)))
                if is_forward_declaration(self.templates[declared.0].primary.item) =>
            {
                self.templates[declared.0].primary = pattern;
                return Ok(());
            }
            _ if arguments.is_some() => {
                return Err(
                    self.error(name.span, format!("`{}` is not a template here", name.text))
                );
            }
            _ => Entity::Template(id),
        };
        self.templates.push(Template {
            primary: pattern,
            partial: Vec::new(),
            unindexed: Vec::new(),
            explicit: FxHashMap::default(),
            outer_members: Vec::new(),
            owner,
            instances: FxHashMap::default(),
        });
        self.declare(name, entity)
    }

    /// `template <typename T> T Box<T>::get() { … }`, for the instances so far and those to come.
    fn outer_member(&mut self, pattern: TemplatePattern<'a>) -> Result<()> {
        let path = match pattern.item {
            Item::Function(function) => Some(function.path),
            Item::Variables(variables) => variables
                .declarators
                .first()
                .map(|declarator| declarator.path),
            _ => None,
        };
        let owner = path
            .and_then(|path| path.qualifiers.last())
            .filter(|owner| owner.arguments.is_some());
        let Some(Entity::Template(template)) = owner.and_then(|owner| self.lookup(owner.name.text))
        else {
            let span = path.map(|path| path.span).or(pattern
                .parameters
                .first()
                .map(|parameter| parameter.name.span));
            return Err(self.error(
                span.unwrap_or(Span::NONE),
                "a member template must be defined inside its struct",
            ));
        };
        if pattern.parameters.is_empty() {
            return self.item(pattern.item, None);
        }
        self.templates[template.0].outer_members.push(pattern);
        let instances: Vec<_> = self.templates[template.0]
            .instances
            .keys()
            .cloned()
            .collect();
        instances.iter().try_for_each(|arguments| {
            self.deeper(Span::NONE, |this| {
                this.define_outer_member(pattern, arguments)
            })
        })
    }

    fn define_outer_member(
        &mut self,
        pattern: TemplatePattern<'a>,
        arguments: &[Argument],
    ) -> Result<()> {
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        let scope = self
            .bind_parameters(pattern, &given, pattern.parameters[0].name.span)?
            .0;
        self.within(scope, |this| this.item(pattern.item, None))
    }

    fn prototype_of(
        &self,
        function: &ast::Function,
        arity: usize,
        earlier: Option<Entity>,
    ) -> Option<TemplateId> {
        let Some(Entity::Functions(overloads)) = earlier else {
            return None;
        };
        overloads.iter().find_map(|callee| match *callee {
            Callee::Template(id) => match self.templates[id.0].primary {
                TemplatePattern {
                    item: Item::Function(declared),
                    parameters,
                    ..
                } if declared.body.is_none()
                    && declared.attributes.is_empty()
                    && (parameters.len(), declared.parameters.len())
                        == (arity, function.parameters.len()) =>
                {
                    Some(id)
                }
                _ => None,
            },
            Callee::Function(_) => None,
        })
    }

    /// `template <> int f<int>(int x) { … }`
    fn specialise_function(
        &mut self,
        function: &'a ast::Function<'a>,
        owner: Option<TypeId>,
    ) -> Result<()> {
        let Segment { name, arguments } = function.path.last;
        let explicit = self.template_arguments(arguments.unwrap_or_default())?;
        let id = self.add_function(function, owner)?;
        let types: Vec<_> = self.functions[id.0]
            .parameters
            .iter()
            .map(|parameter| parameter.ty)
            .collect();
        let overloads = if let Some(Entity::Functions(overloads)) = self.lookup(name.text) {
            overloads
        } else {
            &[]
        };
        for callee in overloads {
            if let Callee::Template(template) = *callee
                && let Some(arguments) = self.deduce_call(template, &explicit, &types, name.span)
            {
                let instance = Entity::Functions(self.keep_all(&[Callee::Function(id)]));
                self.templates[template.0]
                    .instances
                    .insert(arguments, instance);
                self.queue_body(id);
                return Ok(());
            }
        }
        Err(self.error(
            name.span,
            format!("no template `{}` matches this specialisation", name.text),
        ))
    }

    pub(super) fn template_arguments(
        &mut self,
        written: &'a [TemplateArgument<'a>],
    ) -> Result<Vec<Argument>> {
        written
            .iter()
            .map(|argument| self.template_argument(argument))
            .collect()
    }

    fn template_argument(&mut self, written: &TemplateArgument<'a>) -> Result<Argument> {
        let named = match written {
            TemplateArgument::Type(ast::TypeName {
                base: TypeBase::Path(path),
                dimensions: [],
                ..
            }) => Some(path),
            TemplateArgument::Value(ast::Expr {
                kind: ExprKind::Path(path),
                ..
            }) => Some(*path),
            _ => None,
        };
        if let Some(path) = named
            && path.last.arguments.is_none()
        {
            let found = match self.qualifying_scope(path)? {
                Some(scope) => self.member_of(scope, path.last.name.text),
                None => self.lookup(path.last.name.text),
            };
            if let Some(Entity::Template(template)) = found {
                return Ok(Argument::Template(template));
            }
        }
        // The parser cannot know which of the two a dependent name is.
        match (named.map(|path| self.resolve(path)).transpose()?, written) {
            (Some(Entity::Type(qualified)), _) => Ok(Argument::Type(qualified.ty)),
            (Some(Entity::Value(value)), _) => self.integer_of(value).map(Argument::Value),
            (_, TemplateArgument::Type(name)) => Ok(Argument::Type(self.type_name(name)?.ty)),
            (_, TemplateArgument::Value(value)) => {
                self.constant_integer(value).map(Argument::Value)
            }
        }
    }

    /// A scope with the parameters bound, and all the arguments, defaults included.
    fn bind_parameters(
        &mut self,
        pattern: TemplatePattern<'a>,
        given: &[Option<Argument>],
        span: Span,
    ) -> Result<(ScopeId, Vec<Argument>)> {
        if given.len() > pattern.parameters.len() {
            return Err(self.error(span, "too many template arguments"));
        }
        let scope = self.new_scope(pattern.scope);
        let mut arguments = Vec::new();
        for (index, parameter) in pattern.parameters.iter().enumerate() {
            self.spend_on_node(span)?;
            let argument = match (given.get(index).copied().flatten(), &parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => {
                    self.within(scope, |this| this.template_argument(default))?
                }
                (None, None) => {
                    return Err(
                        self.error(span, format!("no argument for `{}`", parameter.name.text))
                    );
                }
            };
            let (entity, argument) = match (argument, &parameter.kind) {
                (Argument::Type(ty), TemplateParameterKind::Type) => {
                    (Entity::Type(ty.into()), argument)
                }
                (Argument::Template(id), TemplateParameterKind::Template) => {
                    (Entity::Template(id), argument)
                }
                (Argument::Value(value), TemplateParameterKind::Value(ty)) => {
                    let ty = self.within(scope, |this| this.type_name(ty))?.ty;
                    let scalar = self.types.numeric(ty).filter(|(prim, shape)| {
                        *shape == Shape::Scalar && !prim.machine().is_float()
                    });
                    let scalar = scalar
                        .ok_or_else(|| {
                            self.error(parameter.name.span, "a template's value must be an integer")
                        })?
                        .0
                        .machine();
                    let bits = crate::scalar::Scalar::I64.convert(scalar, value as u64);
                    (
                        Entity::Value(self.constant(ty, bits, span)),
                        Argument::Value(scalar.integer_value(bits)),
                    )
                }
                (_, kind) => {
                    let wanted = match kind {
                        TemplateParameterKind::Type => "a type",
                        TemplateParameterKind::Value(_) => "a value",
                        TemplateParameterKind::Template => "a template",
                    };
                    return Err(self.error(
                        span,
                        format!(
                            "the argument for `{}` must be {wanted}",
                            parameter.name.text
                        ),
                    ));
                }
            };
            self.bind(scope, parameter.name, entity);
            arguments.push(argument);
        }
        Ok((scope, arguments))
    }

    fn quietly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let was_muted = std::mem::replace(&mut self.diagnostics.muted, true);
        let outcome = attempt(self);
        self.diagnostics.muted = was_muted;
        outcome.ok()
    }

    fn deeper<T>(
        &mut self,
        span: Span,
        instantiate: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.instances += 1;
        if self.template_depth >= limits::TEMPLATE_DEPTH
            || self.instances > limits::TEMPLATE_INSTANCES
        {
            let (depth, count) = (limits::TEMPLATE_DEPTH, limits::TEMPLATE_INSTANCES);
            return Err(self.give_up(
                span,
                format!("templates pass the limit of {depth} levels or {count} instances"),
            ));
        }
        self.template_depth += 1;
        let outcome = instantiate(self);
        self.template_depth -= 1;
        outcome
    }

    /// The instance of a struct, alias or variable template that `segment` names.
    pub(super) fn instantiate_named(
        &mut self,
        template: TemplateId,
        segment: &Segment<'a>,
    ) -> Result<Entity<'a>> {
        // `segment` may name the template through a parameter.
        let name = ast::Name {
            text: self.template_name(template),
            ..segment.name
        };
        let given: Vec<_> = self
            .template_arguments(segment.arguments.unwrap_or_default())?
            .into_iter()
            .map(Some)
            .collect();
        let primary = self.templates[template.0].primary;
        let (scope, arguments) = self.deeper(name.span, |this| {
            this.index_explicit_specialisations(template, name.span);
            this.bind_parameters(primary, &given, name.span)
        })?;
        if let Some(instance) = self.templates[template.0].instances.get(&arguments) {
            self.instances -= 1;
            return Ok(*instance);
        }
        self.deeper(name.span, |this| {
            let (item, scope) = this
                .best_specialisation(template, &arguments, name.span)
                .unwrap_or((primary.item, scope));
            let Item::Variables(ast::Variables {
                ty:
                    ast::TypeName {
                        base: TypeBase::Struct(definition),
                        ..
                    },
                ..
            }) = item
            else {
                this.within(scope, |this| this.item(item, None))?;
                let instance = match this.declared_in(scope, name.text) {
                    Some(Entity::Broken(reported)) => return Err(reported),
                    found => found.ok_or_else(|| this.undeclared(name))?,
                };
                this.templates[template.0]
                    .instances
                    .insert(arguments, instance);
                return Ok(instance);
            };
            let shown: Vec<_> = arguments
                .iter()
                .map(|argument| this.describe(*argument))
                .collect();
            let ty = this.new_struct(this.arena.alloc_str(&format!(
                "{}<{}>",
                name.text,
                shown.join(", ")
            )));
            this.templates[template.0]
                .instances
                .insert(arguments.clone(), Entity::Type(ty.into()));
            this.origins.insert(ty, (template, arguments.clone()));
            // An error inside a struct is an error, even while a signature that names it is only
            // being tried.
            let was_muted = std::mem::take(&mut this.diagnostics.muted);
            let is_primary = std::ptr::eq(item, primary.item);
            let defined = this
                .within(scope, |this| this.define_struct(ty, definition))
                .and_then(|()| {
                    if is_primary {
                        for member in this.templates[template.0].outer_members.clone() {
                            this.define_outer_member(member, &arguments)?;
                        }
                    }
                    Ok(())
                });
            this.diagnostics.muted = was_muted;
            defined.map(|()| Entity::Type(ty.into()))
        })
    }

    fn template_name(&self, template: TemplateId) -> &'a str {
        declared_segment(self.templates[template.0].primary.item)
            .map_or("", |segment| segment.name.text)
    }

    fn describe(&self, argument: Argument) -> String {
        match argument {
            // Names of nested instances can double at each level.
            Argument::Type(ty) => self.types.name(ty).chars().take(120).collect(),
            Argument::Value(value) => value.to_string(),
            Argument::Template(id) => self.template_name(id).to_owned(),
        }
    }
}
