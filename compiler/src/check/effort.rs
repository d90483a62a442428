//! Bounds the work that is not in step with the source's length: templates and default arguments
//! are checked again at each use, and a cast of a few tokens can name millions of scalars.

use super::Checker;
use super::types::TypeId;
use crate::diagnostic::{Reported, Result, Span};
use crate::limits;

#[derive(Default)]
pub struct Effort {
    pub open_default_arguments: u32,
    expression_depth: u32,
    repeated_nodes: usize,
    names: usize,
    scalars: u64,
    /// Once a limit is passed, nothing more is checked.
    exhausted: Option<Reported>,
}

impl Checker<'_, '_> {
    /// Counts one declaration, statement or expression.
    pub(super) fn spend_on_node(&mut self, span: Span) -> Result<()> {
        self.effort.exhausted.map_or(Ok(()), Err)?;
        self.effort.repeated_nodes +=
            usize::from(self.template_depth + self.effort.open_default_arguments > 0);
        if self.effort.repeated_nodes > limits::REPEATED_NODES {
            let limit = limits::REPEATED_NODES;
            return Err(self.give_up(
                span,
                format!(
                    "templates and default arguments expand past the limit of {limit} expressions"
                ),
            ));
        }
        Ok(())
    }

    /// Counts one name, which takes far more memory than the two tokens that may declare it.
    pub(super) fn spend_on_name(&mut self, span: Span) -> Result<()> {
        self.effort.names += 1;
        if self.effort.names > limits::NAMES {
            let message = format!("the source passes the limit of {} names", limits::NAMES);
            return Err(self.give_up(span, message));
        }
        Ok(())
    }

    /// Counts the scalars of an array or a struct that is built from others.
    pub(super) fn spend_on_scalars(&mut self, ty: TypeId, span: Span) -> Result<()> {
        if self.types.numeric(ty).is_none() {
            // Reaching a scalar takes longer the deeper it lies.
            let summary = self.types.summary(ty);
            self.effort.scalars += summary.leaves * u64::from(summary.depth.div_ceil(2));
        }
        if self.effort.scalars > limits::CONVERTED_SCALARS {
            let limit = limits::CONVERTED_SCALARS;
            return Err(self.give_up(
                span,
                format!("casts and initialisers together pass the limit of {limit} scalars"),
            ));
        }
        Ok(())
    }

    pub(super) fn in_expression<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.spend_on_node(span)?;
        if self.effort.expression_depth >= limits::EXPRESSION_DEPTH {
            let limit = limits::EXPRESSION_DEPTH;
            return Err(self.give_up(
                span,
                format!("operators and calls build on each other past the limit of {limit}"),
            ));
        }
        self.effort.expression_depth += 1;
        let outcome = check(self);
        self.effort.expression_depth -= 1;
        outcome
    }

    pub(super) fn give_up(&mut self, span: Span, message: String) -> Reported {
        // This is an error even while a template is only being tried.
        let was_muted = std::mem::take(&mut self.diagnostics.muted);
        let reported = self
            .effort
            .exhausted
            .unwrap_or_else(|| self.error(span, message));
        self.diagnostics.muted = was_muted;
        *self.effort.exhausted.insert(reported)
    }
}
