//! Finds the entry points. Their signatures are checked as they are lowered.

use super::Checker;
use super::hir::{Entry, FunctionId};
use super::scope::{Callee, Entity, ScopeId};
use crate::builtins::Stage;
use crate::diagnostic::{Result, Span};
use crate::parse::ast::Modifier;

impl<'a> Checker<'a, '_> {
    /// The entry points, and the functions that the module exports.
    pub(super) fn entries(&mut self) -> Result<(Vec<Entry<'a>>, Vec<FunctionId>)> {
        let options = self.options;
        if let Some(stage) = options.stage {
            let function = self.only_definition(&options.entry, Span::NONE, "the entry point")?;
            let name = self.arena.alloc_str(
                options
                    .entry_name_in_module
                    .as_ref()
                    .unwrap_or(&options.entry),
            );
            return Ok((vec![self.entry(function, stage, name)?], Vec::new()));
        }
        let (mut entries, mut exports) = (Vec::new(), Vec::new());
        for index in 0..self.functions.len() {
            let function = &self.functions[index];
            match function.result.attributes.stage {
                _ if function.body.is_none() => {}
                Some(stage) => {
                    entries.push(self.entry(FunctionId(index), stage, function.name.text)?)
                }
                None if !function.result.modifiers.has(Modifier::Export) => {}
                None if options.is_universal => exports.push(FunctionId(index)),
                None => {
                    let message = "`export` is ignored: Vulkan has no linking, which needs \
                                   `-fspv-target-env=universal1.5`";
                    self.diagnostics.warning(function.name.span, message);
                }
            }
        }
        if entries.is_empty() && exports.is_empty() {
            return Err(self.error(
                Span::NONE,
                "a library needs at least one function with a `[shader(…)]` attribute",
            ));
        }
        Ok((entries, exports))
    }

    fn entry(&mut self, function: FunctionId, stage: Stage, name: &'a str) -> Result<Entry<'a>> {
        let result = self.functions[function.0].result;
        if self.functions[function.0].this.is_some() {
            return Err(self.error(result.name.span, "a method cannot be an entry point"));
        }
        let patch_function = match result.attributes.patch_function {
            Some(name) if stage == Stage::Hull => {
                Some(self.only_definition(name.text, name.span, "the patch constant function")?)
            }
            _ => None,
        };
        Ok(Entry {
            function,
            stage,
            name,
            patch_function,
        })
    }

    /// `name` may be qualified by namespaces.
    fn only_definition(&mut self, name: &str, span: Span, what: &str) -> Result<FunctionId> {
        let found = name.split("::").try_fold(
            Entity::Namespace(ScopeId::ROOT),
            |outer, segment| match outer {
                Entity::Namespace(scope) => self.member_of(scope, segment),
                _ => None,
            },
        );
        let overloads = if let Some(Entity::Functions(overloads)) = found {
            overloads
        } else {
            &[]
        };
        let mut defined = overloads.iter().filter_map(|callee| match *callee {
            Callee::Function(id) if self.functions[id.0].body.is_some() => Some(id),
            _ => None,
        });
        match (defined.next(), defined.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(self.error(span, format!("{what} `{name}` is not defined"))),
            (Some(_), Some(second)) => Err(self.error(
                self.functions[second.0].name.span,
                format!("{what} `{name}` is overloaded"),
            )),
        }
    }
}
