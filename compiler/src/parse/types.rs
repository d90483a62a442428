//! Paths, type names, and the definitions of structs and enums.

use super::ast::*;
use super::{Class, Parser, is_keyword};
use crate::diagnostic::Result;
use crate::preprocess::lexer::TokenKind;

/// What could be a type name, found by looking ahead.
pub struct Lookahead {
    pub end: usize,
    pub is_type: bool,
}

impl<'a> Parser<'a, '_> {
    /// Most modifiers are ordinary names unless a name follows, as in `float sample`.
    fn modifier_at(&self, position: usize) -> Option<Modifier> {
        let (token, next) = (self.at(position), self.at(position + 1));
        if token.kind != TokenKind::Name {
            return None;
        }
        let modifier = Modifier::from_keyword(token.text)?;
        (is_keyword(token.text) || next.kind == TokenKind::Name).then_some(modifier)
    }

    fn modifiers(&mut self, mut modifiers: Modifiers) -> Modifiers {
        while let Some(modifier) = self.modifier_at(self.position) {
            modifiers = modifiers.with(modifier);
            self.position += 1;
        }
        modifiers
    }

    pub(super) fn look_for_type(&self, start: usize) -> Option<Lookahead> {
        let mut end = start;
        while self.modifier_at(end).is_some()
            || matches!(self.at(end).text, "typename" | "struct" | "class" | "enum")
        {
            end += 1;
        }
        let certain = end > start;
        match self.at(end).text {
            "unsigned" => {
                return Some(Lookahead {
                    end: end + 1,
                    is_type: true,
                });
            }
            "decltype" | "__decltype" => {
                return Some(Lookahead {
                    end: end + 1,
                    is_type: true,
                });
            }
            "::" => end += 1,
            _ => {}
        }
        let mut qualified = self.at(start).is("::");
        loop {
            let dependent = self.at(end).is("template");
            end += usize::from(dependent);
            if !self.is_name_at(end) {
                return certain.then_some(Lookahead { end, is_type: true });
            }
            let class = self.class_of(self.at(end).text, qualified);
            end += 1;
            if (class.is_template || dependent) && self.at(end).is("<") {
                // `>>` can close this list and the one around it.
                let (after, closes_outer) = self.end_of_angles(end)?;
                end = after - usize::from(closes_outer);
            }
            if !self.at(end).is("::") {
                return Some(Lookahead {
                    end,
                    is_type: certain || class.is_type,
                });
            }
            (end, qualified) = (end + 1, true);
        }
    }

    fn end_of_angles(&self, mut position: usize) -> Option<(usize, bool)> {
        let (mut angles, mut brackets) = (0, 0);
        loop {
            match self.at(position).text {
                "(" | "[" => brackets += 1,
                ")" | "]" if brackets > 0 => brackets -= 1,
                ")" | "]" | ";" | "{" | "" => return None,
                "<" if brackets == 0 => angles += 1,
                ">" if brackets == 0 => angles -= 1,
                ">>" if brackets == 0 => angles -= 2,
                _ => {}
            }
            position += 1;
            if angles <= 0 {
                return Some((position, angles < 0));
            }
        }
    }

    pub(super) fn path(&mut self, after_dot: bool) -> Result<Path<'a>> {
        let start = self.peek().span;
        let from_root = self.eat("::");
        let mut qualifiers = Vec::new();
        loop {
            let last = self.segment(after_dot || from_root || !qualifiers.is_empty(), after_dot)?;
            if !self.eat("::") {
                return Ok(Path {
                    from_root,
                    qualifiers: self.keep_all(&qualifiers),
                    last,
                    span: self.since(start),
                });
            }
            qualifiers.push(last);
        }
    }

    fn segment(&mut self, qualified: bool, after_dot: bool) -> Result<Segment<'a>> {
        let dependent = self.eat("template");
        let name = if self.peek().is("operator") {
            self.operator_name()?
        } else {
            self.name()?
        };
        // A field may share its name with a template, so after a dot the list must be followed by a
        // call.
        let is_called = || {
            self.end_of_angles(self.position)
                .is_some_and(|(end, _)| matches!(self.at(end).text, "(" | "::"))
        };
        let has_arguments = self.peek().is("<")
            && (dependent || self.class_of(name.text, qualified).is_template)
            && (!after_dot || is_called());
        let arguments = if has_arguments {
            Some(self.template_arguments()?)
        } else {
            None
        };
        Ok(Segment { name, arguments })
    }

    fn operator_name(&mut self) -> Result<Name<'a>> {
        let start = self.next().span;
        if self.peek().kind == TokenKind::Name {
            let first = self.position;
            self.nested(Self::type_name)?;
            let words: Vec<_> = self.tokens[first..self.position]
                .iter()
                .map(|token| token.text)
                .collect();
            let text = self
                .arena
                .alloc_str(&format!("operator {}", words.join(" ")));
            return Ok(Name {
                text,
                span: self.since(start),
            });
        }
        let symbol = self.next();
        let symbol = match symbol.text {
            "(" => self.expect(")").map(|()| "()")?,
            "[" => self.expect("]").map(|()| "[]")?,
            "=" | "++" | "--" | "->" => {
                return Err(self.error(
                    symbol.span,
                    format!("`operator{}` cannot be overloaded", symbol.text),
                ));
            }
            text if symbol.kind == TokenKind::Punctuation => text,
            _ => return Err(self.error(symbol.span, "expected an operator's symbol")),
        };
        Ok(Name {
            text: self.arena.alloc_str(&format!("operator{symbol}")),
            span: self.since(start),
        })
    }

    fn template_arguments(&mut self) -> Result<&'a [TemplateArgument<'a>]> {
        self.angle_list(Self::type_or_value)
    }

    pub(super) fn angle_list<T: Copy>(
        &mut self,
        item: fn(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        self.expect("<")?;
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let mut items = Vec::new();
        while !self.peek().text.starts_with('>') {
            items.push(self.nested(item)?);
            if !self.eat(",") {
                break;
            }
        }
        self.in_template_arguments = outer;
        match self.peek().text.strip_prefix('>') {
            Some("") => self.position += 1,
            Some(rest) => self.tokens[self.position].text = rest,
            None => return Err(self.expected("`>`")),
        }
        Ok(self.keep_all(&items))
    }

    pub(super) fn type_or_value(&mut self) -> Result<TemplateArgument<'a>> {
        let is_constructor =
            |end: usize| self.at(end).is("(") && !self.at(end - 1).text.ends_with("decltype");
        if self
            .look_for_type(self.position)
            .is_some_and(|found| found.is_type && !is_constructor(found.end))
        {
            let ty = self.abstract_type()?;
            return Ok(TemplateArgument::Type(self.keep(ty)));
        }
        self.conditional().map(TemplateArgument::Value)
    }

    /// A type with no declared name, so that its dimensions follow it.
    pub(super) fn abstract_type(&mut self) -> Result<TypeName<'a>> {
        let ty = self.type_name()?;
        Ok(TypeName {
            dimensions: self.dimensions()?,
            span: self.since(ty.span),
            ..ty
        })
    }

    pub(super) fn dimensions(&mut self) -> Result<Dimensions<'a>> {
        let mut dimensions = Vec::new();
        while self.peek().is("[") && !self.ahead(1).is("[") {
            let open = self.next().span;
            dimensions.push(if self.peek().is("]") {
                None
            } else {
                Some(self.bracketed_expression()?)
            });
            self.expect("]")?;
            if dimensions.len() > crate::limits::NESTING as usize {
                return Err(self.error(
                    open,
                    format!("nesting passes the limit of {}", crate::limits::NESTING),
                ));
            }
        }
        Ok(self.keep_all(&dimensions))
    }

    pub(super) fn type_name(&mut self) -> Result<TypeName<'a>> {
        let start = self.peek().span;
        let modifiers = self.modifiers(Modifiers::default());
        self.eat("typename");
        let base = match self.peek().text {
            "struct" | "class" => self.nested(Self::struct_type)?,
            "enum" => self.enum_type()?,
            "interface" if self.is_name_at(self.position + 1) => self.nested(Self::struct_type)?,
            "union" if self.is_name_at(self.position + 1) => {
                return Err(self.error(self.peek().span, "`union` is not supported"));
            }
            "unsigned" => {
                self.next();
                let is_named = self
                    .look_for_type(self.position)
                    .is_some_and(|found| found.is_type);
                TypeBase::Unsigned(if is_named {
                    Some(self.path(false)?)
                } else {
                    None
                })
            }
            "decltype" | "__decltype" if self.ahead(1).is("(") => {
                self.position += 2;
                let operand = self.bracketed_expression()?;
                self.expect(")")?;
                TypeBase::Decltype(self.keep(operand))
            }
            _ if self.at_name() || self.peek().is("::") => TypeBase::Path(self.type_path()?),
            _ => return Err(self.expected("a type")),
        };
        let span = self.since(start);
        let is_definition = matches!(base, TypeBase::Struct(_) | TypeBase::Enum(_));
        let modifiers = if is_definition {
            modifiers
        } else {
            self.modifiers(modifiers)
        };
        Ok(TypeName {
            modifiers,
            base,
            dimensions: &[],
            pragma_row_major: self.pragma_row_major,
            span,
        })
    }

    /// Where only a type can stand, `<` opens its arguments even if the name is unknown, which
    /// gives a better error.
    fn type_path(&mut self) -> Result<Path<'a>> {
        let mut path = self.path(false)?;
        if path.last.arguments.is_none() && self.peek().is("<") {
            path.last.arguments = Some(self.template_arguments()?);
        }
        Ok(path)
    }

    fn struct_type(&mut self) -> Result<TypeBase<'a>> {
        let start = self.next().span;
        self.attributes()?;
        let mut name = None;
        if self.at_name() {
            let path = self.path(false)?;
            if !matches!(self.peek().text, "{" | ":" | ";") {
                if !path.is_plain() || self.class_of(path.last.name.text, false).is_type {
                    return Ok(TypeBase::Path(path));
                }
                // `typedef struct Node Link;` also declares the struct.
                self.declare(path.last.name.text, Class::TYPE);
                return Ok(TypeBase::Struct(self.keep(Struct {
                    name: Some(path.last),
                    bases: &[],
                    members: None,
                    span: path.span,
                })));
            }
            let is_template = path.last.arguments.is_some()
                || self.class_of(path.last.name.text, false).is_template;
            self.declare(
                path.last.name.text,
                Class {
                    is_type: true,
                    is_template,
                },
            );
            name = Some(path.last);
        }
        let span = name.map_or(start, |name| name.name.span);
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            self.eat("public");
            bases.push(self.type_name()?);
        }
        let mut members = None;
        if !self.peek().is(";") || name.is_none() {
            self.expect("{")?;
            members = Some(self.scoped(|this| this.items(true, true)));
            self.close_brace()?;
        }
        Ok(TypeBase::Struct(self.keep(Struct {
            name,
            bases: self.keep_all(&bases),
            members,
            span,
        })))
    }

    fn enum_type(&mut self) -> Result<TypeBase<'a>> {
        self.next();
        let scoped = self.eat("class") || self.eat("struct");
        if self.at_name() && !matches!(self.ahead(1).text, "{" | ":" | ";") {
            return self.path(false).map(TypeBase::Path);
        }
        let name = if self.at_name() {
            Some(self.name()?)
        } else {
            None
        };
        if let Some(name) = name {
            self.declare(name.text, Class::TYPE);
        }
        let underlying = if self.eat(":") {
            Some(self.type_name()?)
        } else {
            None
        };
        self.expect("{")?;
        let enumerators = self.list("}", |this| {
            let name = this.name()?;
            Ok((
                name,
                if this.eat("=") {
                    Some(this.conditional()?)
                } else {
                    None
                },
            ))
        })?;
        Ok(TypeBase::Enum(self.keep(Enum {
            name,
            scoped,
            underlying,
            enumerators,
        })))
    }
}
