//! Calls: constructors, overload resolution, methods and overloaded operators.

use super::Checker;
use super::expressions::is_place;
use super::hir::{Expr, ExprKind, FunctionId, LocalId};
use super::ranking::Cost;
use super::scope::{Callee, Entity};
use super::templates::Argument;
use super::types::{Type, TypeId};
use crate::diagnostic::{Reported, Result, Span};
use crate::intrinsics::Mode;
use crate::parse::ast::{self, Name};

/// What a call is given.
#[derive(Clone, Copy)]
pub struct Site<'a, 's> {
    pub name: Name<'a>,
    pub explicit: &'s [Argument],
    pub receiver: Option<Expr<'a>>,
    pub arguments: &'s [Expr<'a>],
    pub span: Span,
}

#[derive(Clone, Copy)]
struct Match {
    function: FunctionId,
    /// The cost of the conversions, then how general a template it is.
    rank: (Cost, usize),
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr<'a>,
        written: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Result<Expr<'a>> {
        let arguments: Vec<_> = written.iter().map(|argument| self.expr(argument)).collect();
        let arguments = arguments.into_iter().collect::<Result<Vec<_>>>()?;
        let object = match callee.kind {
            ast::ExprKind::Path(path) => {
                let found = self.find(path)?;
                if let Err(undeclared) = found
                    && let Some(qualified) = self.builtin_type(&path.last, undeclared)?
                {
                    return self.constructor(qualified.ty, arguments, span);
                }
                let overloads = match found {
                    Ok(Entity::Type(qualified)) => {
                        return self.constructor(qualified.ty, arguments, span);
                    }
                    Ok(Entity::Functions(overloads)) => overloads,
                    Err(undeclared) if !undeclared.may_be_builtin => {
                        return Err(self.undeclared(path.last.name));
                    }
                    Err(_) if !path.is_plain() => &[],
                    Err(_) => {
                        let beside =
                            |argument: &Expr| self.beside_type(argument.ty, path.last.name.text);
                        arguments.iter().find_map(beside).unwrap_or_default()
                    }
                    Ok(value) => {
                        let object = self.value_of(value, path.last.name)?;
                        return self.call_object(object, &arguments, span);
                    }
                };
                let explicit = self.template_arguments(path.last.arguments.unwrap_or_default())?;
                let site = Site {
                    name: path.last.name,
                    explicit: &explicit,
                    receiver: None,
                    arguments: &arguments,
                    span,
                };
                return self.call_by_name(
                    overloads,
                    site,
                    found.is_err_and(|undeclared| undeclared.in_vk),
                    path.qualifiers.is_empty(),
                );
            }
            ast::ExprKind::Member(base, path) => {
                let base = self.expr(base)?;
                let base = self.contents_if_constant_buffer(base);
                let explicit = self.template_arguments(path.last.arguments.unwrap_or_default())?;
                let site = Site {
                    name: path.last.name,
                    explicit: &explicit,
                    receiver: Some(base),
                    arguments: &arguments,
                    span,
                };
                if let Some(place) = self.address_call(site, false) {
                    return place;
                }
                if let Some(overload) = self.best_intrinsic(site, false) {
                    let call = self.call_intrinsic(overload?, site)?;
                    return self.with_stated_order(call, path.last.arguments);
                }
                match self.member_entity(base, path)? {
                    Entity::Functions(overloads) => return self.call_best(overloads, site),
                    _ => self.member_of_value(base, path, callee.span)?,
                }
            }
            _ => self.expr(callee)?,
        };
        self.call_object(object, &arguments, span)
    }

    fn call_object(
        &mut self,
        object: Expr<'a>,
        arguments: &[Expr<'a>],
        span: Span,
    ) -> Result<Expr<'a>> {
        let call = self.overloaded_operator("()", object, arguments, span);
        call.unwrap_or_else(|| {
            Err(self.error(
                object.span,
                format!("`{}` cannot be called", self.types.name(object.ty)),
            ))
        })
    }

    fn constructor(
        &mut self,
        ty: TypeId,
        arguments: Vec<Expr<'a>>,
        span: Span,
    ) -> Result<Expr<'a>> {
        match (&arguments[..], self.types.get(ty)) {
            ([only], _)
                if self.types.summary(only.ty).leaves != self.types.summary(ty).leaves
                    || self.types.numeric(ty).is_none() =>
            {
                self.cast(*only, ty)
            }
            ([only], Type::Enum(_)) => self.cast(*only, ty),
            (_, Type::Numeric(..)) => self.construct(ty, arguments, span),
            _ => Err(self.error(
                span,
                format!(
                    "`{}` has no constructor; use a list in braces",
                    self.types.name(ty)
                ),
            )),
        }
    }

    /// As in DXC, an intrinsic that takes the arguments wins over the user's functions of its name,
    /// unless they are methods or the call names their namespace.
    fn call_by_name(
        &mut self,
        overloads: &'a [Callee],
        site: Site<'a, '_>,
        in_vk: bool,
        unqualified: bool,
    ) -> Result<Expr<'a>> {
        if let Some(place) = self.intrinsic_place(site) {
            return Ok(place);
        }
        if overloads.is_empty()
            && let Some(call) = self
                .debug_instruction(site)
                .or_else(|| self.address_call(site, in_vk))
        {
            return call;
        }
        let own = self
            .matches(overloads, site)
            .first()
            .map(|best| best.function);
        let is_method = own.is_some_and(|id| self.functions[id.0].this.is_some());
        if (unqualified && !is_method) || overloads.is_empty() {
            let was_muted = self.diagnostics.muted;
            self.diagnostics.muted |= !overloads.is_empty();
            let intrinsic = self.best_intrinsic(site, in_vk);
            self.diagnostics.muted = was_muted;
            match intrinsic {
                Some(Ok(overload)) => {
                    if own.is_some() {
                        let message = format!(
                            "as in DXC, this calls the intrinsic `{}`, and not the function of that name",
                            site.name.text
                        );
                        self.diagnostics.difference(site.span, &message);
                    }
                    return self.call_intrinsic(overload, site);
                }
                Some(Err(reported)) if overloads.is_empty() => return Err(reported),
                None if overloads.is_empty() => return Err(self.undeclared(site.name)),
                _ => {}
            }
        }
        self.call_best(overloads, site)
    }

    /// `None` unless `left` is a struct with such an operator.
    pub(super) fn overloaded_operator(
        &mut self,
        symbol: &str,
        left: Expr<'a>,
        rest: &[Expr<'a>],
        span: Span,
    ) -> Option<Result<Expr<'a>>> {
        let Type::Struct(_) = self.types.get(left.ty) else {
            return None;
        };
        let text = &*self.arena.alloc_str(&format!("operator{symbol}"));
        let Entity::Functions(overloads) =
            self.member_of(*self.type_scopes.get(&left.ty)?, text)?
        else {
            return None;
        };
        Some(self.call_best(
            overloads,
            Site {
                name: Name { text, span },
                explicit: &[],
                receiver: Some(left),
                arguments: rest,
                span,
            },
        ))
    }

    /// The overloads that can take the arguments, best first.
    fn matches(&mut self, overloads: &[Callee], site: Site<'a, '_>) -> Vec<Match> {
        let types: Vec<_> = site.arguments.iter().map(|argument| argument.ty).collect();
        let candidates = overloads.iter().filter_map(|callee| {
            let (function, generality) = match *callee {
                Callee::Function(_) if !site.explicit.is_empty() => return None,
                Callee::Function(id) => (id, 0),
                Callee::Template(id) => (
                    self.instantiate_call(id, site.explicit, &types, site.span)?,
                    self.generality(id),
                ),
            };
            let parameters = self.functions[function.0].parameters;
            self.sources[function.0]
                .defaults
                .get(types.len()..)
                .filter(|rest| rest.iter().all(Option::is_some))?;
            let mut cost = Cost::default();
            for (argument, wanted) in types.iter().zip(parameters) {
                self.add_argument(&mut cost, *argument, wanted.ty, wanted.mode)?;
            }
            Some(Match {
                function,
                rank: (cost, generality),
            })
        });
        let mut matches: Vec<_> = candidates.collect();
        matches.sort_by_key(|found| found.rank);
        matches.dedup_by_key(|found| found.function);
        matches
    }

    pub(super) fn no_overload(&mut self, site: Site, declared: Span) -> Reported {
        let types: Vec<_> = site
            .arguments
            .iter()
            .map(|argument| self.types.name(argument.ty))
            .collect();
        let message = format!("`{}` does not take ({})", site.name.text, types.join(", "));
        self.diagnostics
            .error_beside(site.span, message, declared, "declared here")
    }

    fn call_best(&mut self, overloads: &[Callee], site: Site<'a, '_>) -> Result<Expr<'a>> {
        match self.matches(overloads, site)[..] {
            [] => {
                let declared = if let [Callee::Function(only)] = overloads {
                    self.functions[only.0].name.span
                } else {
                    Span::NONE
                };
                Err(self.no_overload(site, declared))
            }
            [best, second, ..] if best.rank == second.rank => {
                let message = format!(
                    "this call fits several overloads of `{}` equally well",
                    site.name.text
                );
                Err(self.diagnostics.error_beside(
                    site.span,
                    message,
                    self.functions[second.function.0].name.span,
                    "one of them",
                ))
            }
            [best, ..] => self.call_function(best.function, site),
        }
    }

    fn call_function(&mut self, id: FunctionId, site: Site<'a, '_>) -> Result<Expr<'a>> {
        self.queue_body(id);
        let function = &self.functions[id.0];
        let (parameters, result, owner) = (function.parameters, function.result.ty, function.this);
        let is_instruction = function.result.attributes.instruction.is_some();
        if matches!(self.types.get(result), Type::Struct(_)) {
            self.require_storable(result, site.span)?;
        }
        let this = match owner {
            Some(owner) => {
                let object = site
                    .receiver
                    .map_or_else(|| self.this(site.name.span), Ok)?;
                self.note_passed_on(object, (id, None));
                Some(self.as_base(object, owner, site.name.span)?)
            }
            None => None,
        };
        let mut arguments = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let argument = match site.arguments.get(index) {
                Some(argument) => *argument,
                None => self.default_argument(id, index, site.span)?,
            };
            let argument = self.pass(argument, parameter.ty, parameter.mode)?;
            match parameter.mode {
                Mode::In => {}
                _ if is_instruction => self.note_address_taken(argument),
                _ => self.note_passed_on(argument, (id, Some(LocalId(index)))),
            }
            if parameter.attributes.literal
                && self
                    .constant_of(argument)
                    .is_none_or(|bits| bits.len() != 1)
            {
                return Err(self.error(
                    argument.span,
                    "the argument for a `vk::ext_literal` parameter must be a constant scalar",
                ));
            }
            arguments.push(argument);
        }
        self.warn_of_effects_in_arguments(parameters, &arguments);
        if let Some(definition) = self.functions[id.0].result.attributes.type_definition {
            return self.define_type(definition, parameters, &arguments, site.span);
        }
        let call = self.node(
            ExprKind::Call {
                function: id,
                this,
                arguments: self.keep_all(&arguments),
            },
            result,
            site.span,
        );
        Ok(match site.receiver {
            // The object that a static method is called on is still evaluated.
            Some(unused) if this.is_none() => {
                self.node(ExprKind::Sequence(unused, call), result, site.span)
            }
            _ => call,
        })
    }

    fn default_argument(&mut self, id: FunctionId, index: usize, span: Span) -> Result<Expr<'a>> {
        // Taken out while it is checked, so that a default that calls its own function ends in an
        // error.
        let default = self.sources[id.0].defaults[index]
            .take()
            .ok_or_else(|| self.error(span, "an argument is missing"))?;
        self.effort.open_default_arguments += 1;
        let value = self.within(self.sources[id.0].scope, |this| {
            this.initialiser(default, this.functions[id.0].parameters[index].ty)
        });
        self.effort.open_default_arguments -= 1;
        self.sources[id.0].defaults[index] = Some(default);
        value
    }

    /// Prepares an argument whose type is known to fit.
    pub(super) fn pass(&mut self, argument: Expr<'a>, ty: TypeId, mode: Mode) -> Result<Expr<'a>> {
        match mode {
            Mode::In => return self.convert(argument, ty),
            Mode::Reference if !is_place(argument) => {
                return Err(self.error(argument.span, "this argument must be a variable"));
            }
            Mode::Reference => self.note_address_taken(argument),
            // DXC lets a global resource stand for an `inout` parameter, which is how people mark
            // one that is written to.
            Mode::InOut if self.types.summary(ty).has_objects && is_place(argument) => {}
            Mode::Out | Mode::InOut => self.require_writable(argument)?,
        }
        Ok(if self.types.path_to_base(argument.ty, ty).is_some() {
            self.converted(argument, ty)
        } else {
            argument
        })
    }
}
