//! Intrinsics that the table defines in HLSL. Each overload that is used becomes a function.

use super::Checker;
use super::calls::Site;
use super::hir::{Expr, ExprKind, Function, FunctionId, Parameter};
use super::intrinsics::Overload;
use super::scope::{Entity, ScopeId};
use super::types::TypeId;
use crate::diagnostic::{Result, Span};
use crate::intrinsics::{Mode, Pattern};
use crate::parse::ast::{Item, Modifiers, Name};
use crate::vocabulary::{Prim, Shape};

const PARAMETER_NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

/// The types that a body can name, with their patterns.
const TYPE_NAMES: [(&str, Pattern); 5] = [
    ("T", Pattern::Generic),
    ("U", Pattern::GenericShape(Prim::Uint)),
    ("I", Pattern::GenericShape(Prim::Int)),
    ("E", Pattern::Element),
    ("X", Pattern::Free),
];

/// What `@` stands for, for each component.
fn selectors(shape: Shape) -> Vec<String> {
    match shape {
        Shape::Scalar => vec![String::new()],
        Shape::Vector(width) => (0..width).map(|index| format!("[{index}]")).collect(),
        Shape::Matrix(rows, columns) => (0..rows * columns)
            .map(|index| format!("[{}][{}]", index / columns, index % columns))
            .collect(),
    }
}

impl<'a> Checker<'a, '_> {
    /// `__contents(buffer)` and `__counter(buffer)`, which name memory.
    pub(super) fn intrinsic_place(&mut self, site: Site<'a, '_>) -> Option<Expr<'a>> {
        match (site.name.text, site.arguments) {
            ("__contents", [buffer]) if self.in_intrinsic_body() => Some(self.contents(*buffer)),
            ("__counter", [buffer]) if self.in_intrinsic_body() => {
                Some(self.node(ExprKind::Counter(*buffer), TypeId::INT, site.span))
            }
            _ => None,
        }
    }

    pub(super) fn intrinsic_body(
        &mut self,
        overload: Overload,
        text: &str,
        span: Span,
    ) -> Result<FunctionId> {
        if let Some(id) = self.intrinsic_bodies.get(&overload) {
            return Ok(*id);
        }
        let row = overload.intrinsic.row();
        let attributes = self.no_attributes;
        let parameter = |text, ty, mode| Parameter {
            name: Name { text, span },
            ty,
            mode,
            modifiers: Modifiers::default(),
            semantic: None,
            attributes,
        };
        let result = parameter(
            row.name,
            self.pattern_type(row.result, overload, span)?,
            Mode::Out,
        );
        let mut parameters: Vec<_> = overload
            .receiver
            .map(|ty| parameter("self", ty, Mode::In))
            .into_iter()
            .collect();
        let mut source = String::from("void f() {");
        for (index, wanted) in row.parameters(None).enumerate() {
            if index < overload.argument_count {
                parameters.push(parameter(
                    PARAMETER_NAMES[index],
                    self.pattern_type(wanted.pattern, overload, span)?,
                    wanted.mode,
                ));
            } else {
                source += &format!("{} {};", wanted.spelling, PARAMETER_NAMES[index]);
            }
        }
        let components = if row.traits.each {
            selectors(overload.generic.1)
        } else {
            vec![String::new()]
        };
        let collects = row.traits.each && result.ty != TypeId::VOID;
        source += if collects { "R r = (R)0;" } else { "" };
        source.extend(
            components
                .iter()
                .map(|selector| format!("{{{}}}", text.replace('@', selector))),
        );
        source += if collects { "return r; }" } else { "}" };

        let scope = self.new_scope(ScopeId::PRELUDE);
        self.bind(
            scope,
            Name { text: "R", span },
            Entity::Type(result.ty.into()),
        );
        for (text, pattern) in TYPE_NAMES {
            let ty = self.pattern_type(pattern, overload, span)?;
            self.bind(scope, Name { text, span }, Entity::Type(ty.into()));
        }
        if let Some(object) = overload.receiver.and_then(|ty| self.types.object(ty)) {
            let count = self.constant(TypeId::UINT, object.count.into(), span);
            self.bind(scope, Name { text: "N", span }, Entity::Value(count));
        }
        let [Item::Function(parsed)] = self.parse_own(
            self.arena.alloc_str(&source),
            &["T", "U", "I", "E", "X", "R"],
            span,
        )?
        else {
            unreachable!("the text above is one function")
        };
        let parameters = self.keep_all(&parameters);
        let function = Function {
            name: result.name,
            this: None,
            parameters,
            result,
            locals: &[],
            body: None,
            is_intrinsic: true,
        };
        let id = self.within(scope, |this| {
            this.push_function(function, parsed.body, Vec::new())
        });
        self.intrinsic_bodies.insert(overload, id);
        self.queue_body(id);
        Ok(id)
    }
}
