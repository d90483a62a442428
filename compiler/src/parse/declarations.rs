//! Declarations: variables, functions, buffers, namespaces and templates.

use super::ast::*;
use super::{Class, Parser};
use crate::diagnostic::Result;
use crate::preprocess::lexer::{self, TokenKind};
use crate::vocabulary::RegisterClass;

impl<'a> Parser<'a, '_> {
    /// Reads up to the end of the file or, if `braced`, a closing brace.
    pub(super) fn items(&mut self, braced: bool, in_struct: bool) -> &'a [Item<'a>] {
        let mut items = Vec::new();
        loop {
            self.take_pragmas();
            let (start, chain) = (self.position, self.chain);
            match self.peek().text {
                _ if self.peek().kind == TokenKind::End => break,
                "}" if braced => break,
                ";" => self.position += 1,
                "public" | "private" | "protected" if in_struct && self.ahead(1).is(":") => {
                    self.position += 2
                }
                _ => match self
                    .attributes()
                    .and_then(|attributes| self.item(attributes, false))
                {
                    Ok(item) => items.push(item),
                    Err(_) => self.recover(start, chain),
                },
            }
        }
        self.keep_all(&items)
    }

    /// An earlier error that ran to the end of the file explains a missing brace too.
    pub(super) fn close_brace(&mut self) -> Result<()> {
        match self.failed {
            Some(reported) if self.peek().kind == TokenKind::End => Err(reported),
            _ => self.expect("}"),
        }
    }

    fn braced_items(&mut self) -> Result<&'a [Item<'a>]> {
        self.expect("{")?;
        let items = self.nested(|this| Ok(this.items(true, false)))?;
        self.close_brace().map(|()| items)
    }

    pub(super) fn item(
        &mut self,
        attributes: &'a [Attribute<'a>],
        is_template: bool,
    ) -> Result<Item<'a>> {
        match self.peek().text {
            "namespace" => {
                self.next();
                let name = if self.at_name() {
                    Some(self.name()?)
                } else {
                    None
                };
                Ok(Item::Namespace(name, self.scoped(Self::braced_items)?))
            }
            "cbuffer" | "tbuffer" => {
                let is_texture = self.next().is("tbuffer");
                let name = self.name()?;
                let register = self.annotations()?.register;
                let members = self.braced_items()?;
                Ok(Item::Buffer(self.keep(Buffer {
                    attributes,
                    is_texture,
                    name,
                    register,
                    members,
                })))
            }
            "template" => self.nested(|this| this.scoped(|this| this.template(attributes))),
            "typedef" => {
                self.next();
                let ty = self.type_name()?;
                let first = self.path(false)?;
                let variables = self.variables(attributes, ty, first, Class::TYPE)?;
                Ok(Item::Alias(variables))
            }
            "using" => self.using(is_template),
            "_Static_assert" | "static_assert" => {
                self.next();
                self.expect("(")?;
                let (condition, message) = match *self.list(")", Self::assignment)? {
                    [
                        condition,
                        Expr {
                            kind: ExprKind::String(message),
                            ..
                        },
                    ] => (condition, Some(message)),
                    [condition] => (condition, None),
                    _ => {
                        return Err(self.error(
                            self.peek().span,
                            "an assertion takes a condition and a string",
                        ));
                    }
                };
                self.end_of_statement()
                    .map(|()| Item::StaticAssert(self.keep(condition), message))
            }
            "operator" => self.conversion_operator(attributes),
            _ if self.at_effect_block() => Ok(self.effect_block()),
            _ => self.variables_or_function(attributes, is_template),
        }
    }

    /// Whether a technique or a block of render states of the effects framework starts here.
    fn at_effect_block(&self) -> bool {
        let is_named_block = self.ahead(2).is("{") || self.ahead(2).is("<");
        match self.peek().text {
            "technique" | "Technique" | "technique10" | "technique11" => {
                is_named_block || self.ahead(1).is("{")
            }
            "BlendState" | "DepthStencilState" | "RasterizerState" => is_named_block,
            _ => false,
        }
    }

    /// Skips the block, which declares nothing.
    fn effect_block(&mut self) -> Item<'a> {
        self.next();
        if !self.peek().is("{") {
            self.next();
        }
        self.skip_effect_syntax();
        Item::Namespace(None, &[])
    }

    fn skip_effect_syntax(&mut self) {
        for (open, close) in [("<", ">"), ("{", "}")] {
            if self.peek().is(open) && self.open_blocks == 0 {
                self.diagnostics
                    .warning(self.peek().span, "effect syntax is ignored");
                self.skip_group(open, close);
            }
        }
    }

    /// `operator float() { … }`
    fn conversion_operator(&mut self, attributes: &'a [Attribute<'a>]) -> Result<Item<'a>> {
        let start = self.position;
        self.next();
        let result = self.type_name()?;
        self.position = start;
        let path = self.path(false)?;
        let message =
            "as in DXC, no cast or conversion calls this operator: a cast takes the fields";
        self.diagnostics.warning(path.span, message);
        if !self.peek().is("(") {
            return Err(self.expected("`(`"));
        }
        self.scoped(|this| this.function(attributes, result, path))
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter<'a>> {
        let is_template = self.eat("template");
        if is_template {
            self.scoped(|this| this.angle_list(Self::template_parameter))?;
        }
        let is_type = matches!(self.peek().text, "typename" | "class")
            && !matches!(self.ahead(2).text, "::" | "<");
        let kind = match (is_type, is_template) {
            (true, true) => TemplateParameterKind::Template,
            (true, false) => TemplateParameterKind::Type,
            (false, true) => return Err(self.expected("`class`")),
            (false, false) => TemplateParameterKind::Value(self.type_name()?),
        };
        self.position += usize::from(is_type);
        if self.peek().is("...") {
            return Err(self.error(self.peek().span, "variadic templates are not supported"));
        }
        let name = if self.at_name() {
            self.name()?
        } else {
            Name {
                text: "",
                span: self.peek().span,
            }
        };
        self.declare_local(
            name.text,
            Class {
                is_type,
                is_template,
            },
        );
        let default = if self.eat("=") {
            Some(self.type_or_value()?)
        } else {
            None
        };
        Ok(TemplateParameter {
            name,
            kind,
            default,
        })
    }

    fn template(&mut self, outer: &'a [Attribute<'a>]) -> Result<Item<'a>> {
        self.next();
        let parameters = self.angle_list(Self::template_parameter)?;
        let inner = self.attributes()?;
        if matches!(self.peek().text, "struct" | "class")
            && matches!(self.ahead(2).text, "{" | ":" | ";")
        {
            self.declare(
                self.ahead(1).text,
                Class {
                    is_type: true,
                    is_template: true,
                },
            );
        }
        let item = self.item(self.keep_all(&[outer, inner].concat()), true)?;
        Ok(Item::Template(parameters, self.keep(item)))
    }

    fn using(&mut self, is_template: bool) -> Result<Item<'a>> {
        self.next();
        let is_namespace = self.eat("namespace");
        let path = self.path(false)?;
        let attributes = self.attributes()?;
        let item = if is_namespace {
            Item::UsingNamespace(self.keep(path))
        } else if self.eat("=") {
            let ty = self.abstract_type()?;
            self.declare(
                path.last.name.text,
                Class {
                    is_type: true,
                    is_template,
                },
            );
            let declarator = Declarator {
                path,
                dimensions: &[],
                annotations: Annotations::default(),
                initialiser: None,
            };
            Item::Alias(self.keep(Variables {
                attributes,
                ty,
                declarators: self.keep_all(&[declarator]),
            }))
        } else {
            Item::Using(self.keep(path))
        };
        self.end_of_statement().map(|()| item)
    }

    fn variables_or_function(
        &mut self,
        mut attributes: &'a [Attribute<'a>],
        is_template: bool,
    ) -> Result<Item<'a>> {
        let ty = self.type_name()?;
        if matches!(ty.base, TypeBase::Struct(_) | TypeBase::Enum(_)) && self.eat(";") {
            return Ok(Item::Variables(self.keep(Variables {
                attributes,
                ty,
                declarators: &[],
            })));
        }
        if self.peek().is("[") && self.ahead(1).is("[") {
            let more = self.attributes()?;
            attributes = self.keep_all(&[attributes, more].concat());
        }
        let path = self.declared_path(self.peek().is(":"))?;
        if is_template {
            self.declare(
                path.last.name.text,
                Class {
                    is_type: false,
                    is_template,
                },
            );
        }
        if self.peek().is("(") {
            return self.scoped(|this| this.function(attributes, ty, path));
        }
        self.variables(
            attributes,
            ty,
            path,
            Class {
                is_type: false,
                is_template,
            },
        )
        .map(Item::Variables)
    }

    fn declared_path(&mut self, is_unnamed: bool) -> Result<Path<'a>> {
        if matches!(self.peek().text, "*" | "&") {
            return Err(self.error(self.peek().span, "HLSL has no pointers or references"));
        }
        if !is_unnamed {
            return self.path(false);
        }
        let span = self.at(self.position.saturating_sub(1)).span;
        let last = Segment {
            name: Name { text: "", span },
            arguments: None,
        };
        Ok(Path {
            from_root: false,
            qualifiers: &[],
            last,
            span,
        })
    }

    fn variables(
        &mut self,
        attributes: &'a [Attribute<'a>],
        ty: TypeName<'a>,
        mut path: Path<'a>,
        class: Class,
    ) -> Result<&'a Variables<'a>> {
        let mut declarators = Vec::new();
        loop {
            self.declare(path.last.name.text, class);
            declarators.push(self.declarator(path)?);
            if !self.eat(",") {
                self.end_of_statement()?;
                return Ok(self.keep(Variables {
                    attributes,
                    ty,
                    declarators: self.keep_all(&declarators),
                }));
            }
            path = self.declared_path(false)?;
        }
    }

    fn declarator(&mut self, path: Path<'a>) -> Result<Declarator<'a>> {
        let dimensions = self.dimensions()?;
        let annotations = self.annotations()?;
        self.skip_effect_syntax();
        let initialiser = if self.eat("=") {
            Some(self.assignment()?)
        } else {
            None
        };
        Ok(Declarator {
            path,
            dimensions,
            annotations,
            initialiser,
        })
    }

    /// A parameter, or a variable declared in a condition.
    pub(super) fn single_variable(&mut self) -> Result<Variables<'a>> {
        let attributes = self.attributes()?;
        let ty = self.type_name()?;
        let path = self.declared_path(!self.at_name())?;
        self.declare_local(path.last.name.text, Class::VALUE);
        let declarator = self.declarator(path)?;
        Ok(Variables {
            attributes,
            ty,
            declarators: self.keep_all(&[declarator]),
        })
    }

    fn function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        result: TypeName<'a>,
        path: Path<'a>,
    ) -> Result<Item<'a>> {
        self.next();
        if self.peek().is("void") && self.ahead(1).is(")") {
            self.next();
        }
        let parameters = self.list(")", Self::single_variable)?;
        let result = TypeName {
            dimensions: self.dimensions()?,
            ..result
        };
        self.eat("const");
        let semantic = self.annotations()?.semantic;
        let body = if self.eat(";") {
            None
        } else {
            Some(self.block()?)
        };
        Ok(Item::Function(self.keep(Function {
            attributes,
            result,
            path,
            parameters,
            semantic,
            body,
        })))
    }

    fn annotations(&mut self) -> Result<Annotations<'a>> {
        let mut annotations = Annotations::default();
        while self.eat(":") {
            let token = *self.peek();
            match token.text {
                "register" => annotations.register = self.register()?.or(annotations.register),
                "packoffset" => annotations.pack_offset = Some(self.pack_offset()?),
                // Payload access qualifiers only help DXIL's optimiser.
                "read" | "write" if self.ahead(1).is("(") => {
                    self.next();
                    self.skip_group("(", ")");
                }
                _ if self.at_name()
                    && !matches!(self.ahead(1).text, "::" | "(" | "+" | "-" | "*" | "/") =>
                {
                    annotations.semantic = Some(self.name()?);
                }
                _ => {
                    let width = self.conditional()?;
                    annotations.bit_width = Some(self.keep(width));
                }
            }
        }
        Ok(annotations)
    }

    /// `None` where it is for a named profile, which DXC ignores.
    fn register(&mut self) -> Result<Option<Register>> {
        self.next();
        self.expect("(")?;
        let mut register = Register {
            slot: None,
            space: None,
        };
        let mut for_profile = false;
        self.list(")", |this| {
            let name = this.name()?;
            let text = name.text.to_ascii_lowercase();
            let number = |prefix: usize| text.get(prefix..)?.parse::<u32>().ok();
            let class = text.chars().next().and_then(RegisterClass::from_letter);
            match (class, number(1), number(5)) {
                (_, _, Some(space)) if text.starts_with("space") => register.space = Some(space),
                (Some(class), Some(mut number), _) => {
                    if this.eat("[") {
                        let offset = lexer::integer(this.peek().text)
                            .ok_or_else(|| this.expected("an integer"))?;
                        number = number.wrapping_add(offset.0 as u32);
                        this.next();
                        this.expect("]")?;
                    }
                    register.slot = Some((class, number));
                }
                _ if text.get(1..2) == Some("s") && this.peek().is(",") => for_profile = true,
                _ => {
                    return Err(this.error(
                        name.span,
                        "expected a register such as `t0`, or a space such as `space1`",
                    ));
                }
            }
            Ok(())
        })?;
        Ok((!for_profile).then_some(register))
    }

    fn pack_offset(&mut self) -> Result<u32> {
        self.next();
        self.expect("(")?;
        let register = self.name()?;
        let row = register
            .text
            .strip_prefix(['c', 'C'])
            .and_then(|digits| digits.parse::<u16>().ok());
        let component = match self.eat(".") {
            true => Some(self.name()?.text)
                .filter(|text| text.len() == 1)
                .and_then(|text| "xyzwrgba".find(text)),
            false => Some(0),
        };
        let (Some(row), Some(component)) = (row, component) else {
            return Err(self.error(
                self.since(register.span),
                "expected an offset such as `c1` or `c1.y`",
            ));
        };
        self.expect(")")
            .map(|()| u32::from(row) * 16 + component as u32 % 4 * 4)
    }

    pub(super) fn attributes(&mut self) -> Result<&'a [Attribute<'a>]> {
        let mut attributes = Vec::new();
        while self.eat("[") {
            let doubled = self.eat("[");
            attributes.extend(self.list("]", Self::attribute)?);
            if doubled {
                self.expect("]")?;
            }
        }
        Ok(self.keep_all(&attributes))
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        let start = self.peek().span;
        let mut name = self.name()?.text.to_ascii_lowercase();
        if self.eat("::") {
            name = format!("{name}::{}", self.name()?.text.to_ascii_lowercase());
        }
        let arguments = if self.eat("(") {
            self.list(")", Self::assignment)?
        } else {
            &[]
        };
        Ok(Attribute {
            name: self.arena.alloc_str(&name),
            arguments,
            span: self.since(start),
        })
    }
}
