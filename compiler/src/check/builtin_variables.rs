//! The rules for `vk::ext_builtin_input` and `vk::ext_builtin_output`. Which stages may use a
//! builtin is settled later, for each entry point.

use super::Checker;
use super::hir::{
    Attributes, Expr, ExprKind, FunctionId, Global, GlobalId, GlobalKind, LocalId, Stmt,
};
use super::type_names::Declared;
use super::types::{Type, TypeId, Types};
use crate::builtins::{self, Array, Builtin, Component, Direction, Rate};
use crate::diagnostic::{Result, Span};
use crate::intrinsics::Mode;
use crate::parse::ast::{Modifier, Name};
use crate::scalar::Scalar;
use crate::vocabulary::Shape;
use rspirv::spirv::BuiltIn;

impl Types<'_> {
    /// Whether `ty` is the builtin's type or, if `arrayed`, an array of it.
    pub fn fits_builtin(&self, ty: TypeId, shape: builtins::Shape, arrayed: bool) -> bool {
        match (self.get(ty), shape.array) {
            (Type::Array(element, Some(_)), _) if arrayed => {
                self.fits_builtin(element, shape, false)
            }
            _ if arrayed => false,
            (Type::Array(element, Some(length)), wanted)
                if wanted == Array::AnyLength || wanted == Array::Of(length) =>
            {
                self.fits_builtin(
                    element,
                    builtins::Shape {
                        array: Array::No,
                        ..shape
                    },
                    false,
                )
            }
            (_, Array::No) => self.numeric(ty).is_some_and(|(prim, found)| {
                let component_fits = matches!(
                    (shape.component, prim.machine()),
                    (Component::Bool, Scalar::Bool)
                        | (Component::Float, Scalar::F32)
                        | (Component::Int | Component::Uint, Scalar::I32 | Scalar::U32)
                );
                component_fits
                    && match found {
                        Shape::Matrix(rows, columns) => {
                            (rows, columns) == (shape.columns, shape.width)
                        }
                        _ => shape.columns == 1 && found.count() == shape.width.into(),
                    }
            }),
            _ => false,
        }
    }
}

fn attribute_name(direction: Direction) -> &'static str {
    match direction {
        Direction::In => "vk::ext_builtin_input",
        Direction::Out => "vk::ext_builtin_output",
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn refuse_ext_builtin(&mut self, attributes: &Attributes, what: &str) -> Result<()> {
        let Some((_, direction, span)) = attributes.ext_builtin else {
            return Ok(());
        };
        let name = attribute_name(direction);
        Err(self.error(
            span,
            format!("`{name}` is for a global variable or a function, not {what}"),
        ))
    }

    pub(super) fn builtin_variable(
        &mut self,
        declared: &Declared<'a>,
        direction: Direction,
    ) -> Result<GlobalId> {
        let (name, has) = (declared.name, |modifier| declared.modifiers.has(modifier));
        let complaint = match direction {
            _ if has(Modifier::Static) == has(Modifier::Extern)
                || has(Modifier::GroupShared)
                || has(Modifier::Uniform) =>
            {
                Some("a builtin variable must be `static` or `extern`")
            }
            _ if has(Modifier::Extern) && self.options.static_builtins_only => Some(
                "`--static-builtins-only` refuses an `extern` builtin, \
                 which DXC and clang do not take",
            ),
            Direction::In if !has(Modifier::Const) => Some("a builtin input must be `const`"),
            Direction::Out if has(Modifier::Const) => Some("a builtin output cannot be `const`"),
            _ => None,
        };
        if let Some(complaint) = complaint {
            return Err(self.error(name.span, complaint));
        }
        if let Some(initialiser) = declared.declarator.initialiser {
            return Err(self.error(
                initialiser.span,
                "a builtin variable cannot have an initialiser",
            ));
        }
        let ty = self.stated_type(declared)?;
        self.add_builtin(Global {
            name,
            ty,
            kind: GlobalKind::Static(None),
            modifiers: declared.modifiers,
            attributes: declared.attributes,
        })
    }

    /// Gives `T get()` or `void set(T)` a variable, and the body that reads or writes it.
    pub(super) fn builtin_accessor(
        &mut self,
        id: FunctionId,
        direction: Direction,
        has_body: bool,
    ) -> Result<()> {
        let function = &self.functions[id.0];
        let (name, result) = (function.name, function.result);
        let ty = match (direction, function.parameters) {
            _ if self.options.static_builtins_only => {
                Err("`--static-builtins-only` refuses a builtin function, \
                 which DXC and clang do not take")
            }
            _ if has_body => Err("a builtin function cannot have a body"),
            _ if function.this.is_some() => Err("a builtin function cannot be a method"),
            (Direction::In, []) if result.ty != TypeId::VOID => Ok(result.ty),
            (Direction::In, _) => {
                Err("a builtin input function takes nothing and returns the value: `T get();`")
            }
            (Direction::Out, [value]) if result.ty == TypeId::VOID && value.mode == Mode::In => {
                Ok(value.ty)
            }
            (Direction::Out, _) => Err(
                "a builtin output function takes the value and returns nothing: \
                 `void set(T value);`",
            ),
        };
        let ty = ty.map_err(|complaint| self.error(name.span, complaint))?;
        let kind = GlobalKind::Static(None);
        let global = self.add_builtin(Global {
            name,
            ty,
            kind,
            modifiers: result.modifiers,
            attributes: result.attributes,
        })?;
        let variable = self.node(ExprKind::Global(global), ty, name.span);
        let statement = match direction {
            Direction::In => Stmt::Return(Some(variable)),
            Direction::Out => {
                let value: Expr = self.node(ExprKind::Local(LocalId(0)), ty, name.span);
                Stmt::Expr(self.node(ExprKind::Assign(variable, value), ty, name.span))
            }
        };
        let (body, locals) = (self.keep_all(&[statement]), self.parameter_locals(id));
        let locals = self.keep_all(&locals);
        let function = &mut self.functions[id.0];
        (function.body, function.locals, function.is_intrinsic) = (Some(body), locals, true);
        Ok(())
    }

    fn add_builtin(&mut self, global: Global<'a>) -> Result<GlobalId> {
        let Global {
            name,
            ty,
            attributes,
            ..
        } = global;
        let (number, direction, span) = attributes.ext_builtin.expect("callers saw the attribute");
        self.require_storable(ty, name.span)?;
        match Builtin::by_number(number) {
            Some(builtin) => self.check_known_builtin(builtin, direction, ty, name, span)?,
            None if self.types.summary(ty).has_objects => {
                return Err(self.error(name.span, "a builtin cannot hold a resource"));
            }
            None => {}
        }
        for earlier in &self.globals {
            let message = match earlier.kind {
                GlobalKind::Builtin(same, way)
                    if same == number && way == direction && earlier.ty != ty =>
                {
                    format!(
                        "builtin {number} is declared as `{}` and as `{}`",
                        self.types.name(earlier.ty),
                        self.types.name(ty)
                    )
                }
                GlobalKind::Builtin(same, way)
                    if same == number
                        && way != direction
                        && Builtin::by_number(number).is_none() =>
                {
                    format!("builtin {number} is declared as both an input and an output")
                }
                _ => continue,
            };
            return Err(self.diagnostics.error_beside(
                name.span,
                message,
                earlier.name.span,
                "first declared here",
            ));
        }
        self.asks_if_helper |= number == BuiltIn::HelperInvocation as u32;
        self.globals.push(Global {
            kind: GlobalKind::Builtin(number, direction),
            ..global
        });
        Ok(GlobalId(self.globals.len() - 1))
    }

    fn check_known_builtin(
        &mut self,
        builtin: &Builtin,
        direction: Direction,
        ty: TypeId,
        name: Name,
        at: Span,
    ) -> Result<()> {
        let stages = builtin.stages(direction);
        if stages.is_empty() {
            let only = if direction == Direction::In {
                "an output"
            } else {
                "an input"
            };
            return Err(self.error(
                at,
                format!("the builtin {} is only ever {only}", builtin.name),
            ));
        }
        if stages.iter().any(|stage| {
            self.types
                .fits_builtin(ty, builtin.shape, builtin.is_arrayed(*stage, direction))
        }) {
            return Ok(());
        }
        let or_array = match builtin.rate {
            Rate::Vertex => ", or an array of those where a stage has several vertices",
            Rate::Primitive if direction == Direction::Out => {
                ", or an array of those in a mesh shader"
            }
            _ => "",
        };
        let found = self.types.name(ty);
        Err(self.error(
            name.span,
            format!(
                "the builtin {} is `{}`{or_array}, not `{found}`",
                builtin.name, builtin.shape
            ),
        ))
    }
}
