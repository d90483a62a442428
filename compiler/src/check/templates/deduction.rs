//! Finds template arguments from a call's arguments, and the specialisation that fits given ones.

use super::{
    Argument, Template, TemplateId, TemplatePattern, declared_segment, is_forward_declaration,
};
use crate::check::Checker;
use crate::check::hir::FunctionId;
use crate::check::scope::{Callee, Entity, ScopeId};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::parse::ast::{self, ExprKind, Item, TemplateArgument, TemplateParameter, TypeBase};
use crate::vocabulary::Shape;

/// What deduction has found for each parameter so far.
struct Deduction<'a> {
    parameters: &'a [TemplateParameter<'a>],
    found: Vec<Option<Argument>>,
    /// The first few were written out, and arguments convert to them.
    explicit: usize,
    conflict: bool,
}

impl Deduction<'_> {
    /// Returns whether `path` names a parameter.
    fn bind(&mut self, path: &ast::Path, argument: Argument) -> bool {
        let index = self
            .parameters
            .iter()
            .position(|parameter| path.is_plain() && parameter.name.text == path.last.name.text);
        if let Some(index) = index.filter(|index| *index >= self.explicit) {
            self.conflict |= *self.found[index].get_or_insert(argument) != argument;
        }
        index.is_some()
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn best_specialisation(
        &mut self,
        template: TemplateId,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(&'a Item<'a>, ScopeId)> {
        if let Some(&pattern) = self.templates[template.0].explicit.get(arguments) {
            return Some((pattern.item, self.new_scope(pattern.scope)));
        }
        let matches = self.templates[template.0]
            .partial
            .clone()
            .into_iter()
            .filter_map(|pattern| {
                let written = declared_segment(pattern.item)?.arguments?;
                let parameters = pattern.parameters;
                let mut deduction = Deduction {
                    parameters,
                    found: vec![None; parameters.len()],
                    explicit: 0,
                    conflict: false,
                };
                let unconstrained = written
                    .iter()
                    .zip(arguments)
                    .filter(|(written, actual)| self.deduce(written, **actual, &mut deduction))
                    .count();
                let scope = self.quietly(|this| {
                    let scope = this.bind_parameters(pattern, &deduction.found, span)?.0;
                    Ok(
                        (this.arguments_of(template, written, scope, span)? == arguments)
                            .then_some(scope),
                    )
                })??;
                Some(((unconstrained, parameters.len()), pattern.item, scope))
            });
        matches
            .min_by_key(|found| found.0)
            .map(|(_, item, scope)| (item, scope))
    }

    pub(super) fn index_explicit_specialisations(&mut self, template: TemplateId, span: Span) {
        let mut unknown = Vec::new();
        // Taken out one by one, since their arguments may name other instances of this template.
        while let Some(pattern) = self.templates[template.0].unindexed.pop() {
            let written = declared_segment(pattern.item)
                .and_then(|segment| segment.arguments)
                .unwrap_or_default();
            match self.quietly(|this| this.arguments_of(template, written, pattern.scope, span)) {
                Some(arguments) => {
                    let known = self.templates[template.0]
                        .explicit
                        .entry(arguments)
                        .or_insert(pattern);
                    if is_forward_declaration(known.item) {
                        *known = pattern;
                    }
                }
                None => unknown.push(pattern),
            }
        }
        self.templates[template.0].unindexed = unknown;
    }

    /// What a specialisation gives the template's parameters, defaults included.
    fn arguments_of(
        &mut self,
        template: TemplateId,
        written: &'a [TemplateArgument<'a>],
        scope: ScopeId,
        span: Span,
    ) -> Result<Vec<Argument>> {
        let given: Vec<_> = self
            .within(scope, |this| this.template_arguments(written))?
            .into_iter()
            .map(Some)
            .collect();
        self.bind_parameters(self.templates[template.0].primary, &given, span)
            .map(|bound| bound.1)
    }

    /// Matches what is written against what is given. Returns whether the former is a bare
    /// parameter.
    fn deduce(
        &mut self,
        written: &TemplateArgument<'a>,
        actual: Argument,
        deduction: &mut Deduction,
    ) -> bool {
        match (written, actual) {
            (
                TemplateArgument::Value(ast::Expr {
                    kind: ExprKind::Path(path),
                    ..
                }),
                _,
            ) => deduction.bind(path, actual),
            (TemplateArgument::Type(name), Argument::Type(ty)) => {
                self.deduce_type(name, name.dimensions, ty, deduction)
            }
            _ => false,
        }
    }

    fn deduce_type(
        &mut self,
        name: &ast::TypeName<'a>,
        dimensions: ast::Dimensions<'a>,
        mut ty: TypeId,
        deduction: &mut Deduction,
    ) -> bool {
        for dimension in dimensions {
            let Type::Array(element, length) = self.types.get(ty) else {
                return false;
            };
            if let (Some(written), Some(length)) = (dimension, length) {
                self.deduce(
                    &TemplateArgument::Value(*written),
                    Argument::Value(length.into()),
                    deduction,
                );
            }
            ty = element;
        }
        let TypeBase::Path(path) = &name.base else {
            return false;
        };
        let Some(written) = path.last.arguments else {
            return deduction.bind(path, Argument::Type(ty)) && dimensions.is_empty();
        };
        if let Some((template, _)) = self.origins.get(&ty) {
            deduction.bind(path, Argument::Template(*template));
        }
        let number = |value: u32| Argument::Value(value.into());
        let actual = match self.types.get(ty) {
            Type::Numeric(prim, shape) => {
                let scalar = Argument::Type(self.types.scalar(prim));
                match shape {
                    Shape::Vector(width) if path.last.name.text != "matrix" => {
                        vec![scalar, number(width.into())]
                    }
                    Shape::Matrix(rows, columns) if path.last.name.text != "vector" => {
                        vec![scalar, number(rows.into()), number(columns.into())]
                    }
                    _ => Vec::new(),
                }
            }
            Type::Object(object) if object.element == TypeId::VOID => vec![number(object.count)],
            Type::Object(object) => vec![Argument::Type(object.element), number(object.count)],
            _ => self
                .origins
                .get(&ty)
                .map(|origin| origin.1.clone())
                .unwrap_or_default(),
        };
        for (written, actual) in written.iter().zip(actual) {
            self.deduce(written, actual, deduction);
        }
        false
    }

    pub(super) fn deduce_call(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        span: Span,
    ) -> Option<Vec<Argument>> {
        let pattern = self.templates[template.0].primary;
        let Item::Function(function) = pattern.item else {
            return None;
        };
        let mut found: Vec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(pattern.parameters.len().max(explicit.len()), None);
        let mut deduction = Deduction {
            parameters: pattern.parameters,
            found,
            explicit: explicit.len(),
            conflict: false,
        };
        // A literal adapts to what the other arguments say, so it only fills gaps.
        let mut conflict = false;
        for literals in [false, true] {
            conflict |= deduction.conflict;
            for (parameter, ty) in function.parameters.iter().zip(types) {
                let concrete = self.concrete_type(*ty);
                if (concrete != *ty) == literals {
                    self.deduce_type(
                        &parameter.ty,
                        parameter.declarators[0].dimensions,
                        concrete,
                        &mut deduction,
                    );
                }
            }
        }
        let fits = !conflict && types.len() <= function.parameters.len();
        let (_, arguments) =
            self.quietly(|this| this.bind_parameters(pattern, &deduction.found, span))?;
        fits.then_some(arguments)
    }

    /// The instance that a call with arguments of these types would use, if there is one.
    pub(in crate::check) fn instantiate_call(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let arguments = self.deduce_call(template, explicit, types, span)?;
        if let Some(Entity::Functions([Callee::Function(id)])) =
            self.templates[template.0].instances.get(&arguments)
        {
            return Some(*id);
        }
        let Template { primary, owner, .. } = self.templates[template.0];
        let Item::Function(function) = primary.item else {
            return None;
        };
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        let id = self.quietly(|this| {
            let scope = this.bind_parameters(primary, &given, span)?.0;
            this.deeper(span, |this| {
                this.within(scope, |this| this.add_function(function, owner))
            })
        })?;
        let instance = Entity::Functions(self.keep_all(&[Callee::Function(id)]));
        self.templates[template.0]
            .instances
            .insert(arguments, instance);
        Some(id)
    }

    /// Among templates that fit equally well, the one with the fewest bare parameters in its
    /// signature wins.
    pub(in crate::check) fn generality(&self, template: TemplateId) -> usize {
        let TemplatePattern {
            parameters,
            item: Item::Function(function),
            ..
        } = self.templates[template.0].primary
        else {
            return 0;
        };
        let is_bare = |parameter: &&ast::Variables| match parameter.ty.base {
            TypeBase::Path(path) if parameter.declarators[0].dimensions.is_empty() => parameters
                .iter()
                .any(|candidate| candidate.name.text == path.last.name.text),
            _ => false,
        };
        1 + function.parameters.iter().filter(is_bare).count()
    }
}
