//! Reads a module's declarations, types and constants. Each name is declared before it is used.

use super::{VERSION, scalar_name};
use crate::builtins::Stage;
use crate::diagnostic::{Diagnostics, Reported, Result, Span};
use crate::ir::*;
use crate::limits;
use crate::preprocess::lexer::{self, Lexer, Token, TokenKind};
use crate::scalar::Scalar;
use crate::vocabulary::ObjectKind;
use bumpalo::Bump;
use rspirv::spirv::{Decoration, ExecutionMode};
use rustc_hash::FxHashMap;
use std::str::FromStr;

/// Lowering wraps the source's types in blocks, arrays and pointers.
const TYPE_NESTING: u32 = 2 * limits::NESTING;

pub fn read<'a>(
    arena: &'a Bump,
    path: &'a str,
    text: &'a str,
    diagnostics: &mut Diagnostics,
) -> Result<Module> {
    if text.len() > limits::SOURCE_BYTES {
        return Err(diagnostics.error(
            Span::NONE,
            format!(
                "the file passes the limit of {} MiB",
                limits::SOURCE_BYTES >> 20
            ),
        ));
    }
    let mut lexer = Lexer::new(arena, text, diagnostics.add_file(path, text));
    let token = lexer.next();
    let mut reader = Reader {
        lexer,
        token,
        diagnostics,
        module: Module::default(),
        names: FxHashMap::default(),
        type_depths: FxHashMap::default(),
        depth: 0,
    };
    reader.module()?;
    let mut module = reader.module;
    validate::validate(&mut module).map_err(|(span, fault)| diagnostics.error(span, fault))?;
    Ok(module)
}

#[derive(Clone, Copy)]
pub enum Named {
    Struct(TypeId),
    Function(FunctionId),
    Value(Value),
}

pub struct Reader<'a, 'r> {
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    diagnostics: &'r mut Diagnostics,
    pub module: Module,
    pub names: FxHashMap<&'a str, Named>,
    type_depths: FxHashMap<TypeId, u32>,
    depth: u32,
}

impl<'a> Reader<'a, '_> {
    pub fn next(&mut self) -> Token<'a> {
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    pub fn expected(&mut self, what: &str) -> Reported {
        self.diagnostics
            .error(self.token.span, format!("expected {what}"))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.token.is(text) && self.next().is(text)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    /// Takes the next token if `read` makes something of it.
    pub fn word<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&mut Self, &'a str) -> Option<T>,
    ) -> Result<T> {
        let value = read(self, self.token.text).ok_or_else(|| self.expected(what))?;
        self.next();
        Ok(value)
    }

    pub fn parsed<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.word(what, |_, text| text.parse().ok())
    }

    pub fn number(&mut self) -> Result<u32> {
        self.parsed("a number")
    }

    pub fn string(&mut self) -> Result<String> {
        self.word("a string", |this, text| {
            (this.token.kind == TokenKind::String).then(|| lexer::unquote(text))
        })
    }

    pub fn new_name(&mut self) -> Result<&'a str> {
        self.word("a new name", |this, text| {
            let is_new = this.token.kind == TokenKind::Name && !this.names.contains_key(text);
            is_new.then_some(text)
        })
    }

    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn nested<T>(
        &mut self,
        limit: u32,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth >= limit {
            return Err(self.diagnostics.error(
                self.token.span,
                format!("nesting passes the limit of {limit}"),
            ));
        }
        self.depth += 1;
        let outcome = inner(self);
        self.depth -= 1;
        outcome
    }

    fn module(&mut self) -> Result<()> {
        self.expect("hlslc_ir")?;
        self.word(
            &format!("version 1 to {VERSION} of the IR; a later one needs a later hlslc"),
            |_, text| (1..=VERSION).find(|version| text == version.to_string()),
        )?;
        self.expect("spirv")?;
        self.module.spirv_minor = self.word("1.0 to 1.6", |_, text| {
            text.strip_prefix("1.")?
                .parse()
                .ok()
                .filter(|minor| *minor <= 6)
        })?;
        let mut counters = Vec::new();
        while self.token.kind != TokenKind::End {
            let declarations = [
                "precise",
                "non_uniform",
                "capability",
                "extension",
                "struct",
                "block",
                "global",
                "function",
                "entry",
            ];
            match self.word("a declaration", |_, text| {
                declarations.contains(&text).then_some(text)
            })? {
                "precise" => self.module.precise = true,
                "non_uniform" => self.module.non_uniform = true,
                "capability" => {
                    let number = self.number()?;
                    self.module.capabilities.insert(number);
                }
                "extension" => {
                    let name = self.string()?;
                    self.module.extensions.insert(name);
                }
                "global" => counters.extend(self.global()?),
                "function" => self.function()?,
                "entry" => self.entry()?,
                keyword => self.struct_definition(keyword == "block")?,
            }
        }
        // A buffer comes before its counter.
        for (buffer, name) in counters {
            self.token = name;
            self.module.globals[buffer].counter = Some(self.global_name()?);
        }
        if self.module.roots().is_empty() {
            Err(self.expected("an entry point"))
        } else {
            Ok(())
        }
    }

    fn struct_definition(&mut self, is_block: bool) -> Result<()> {
        let (label, name, mut members) = (self.new_name()?, self.string()?, Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            members.push(Member {
                name: self.string()?,
                ty: self.ty()?,
                decorations: self.decorations()?,
                is_placed: self.eat("placed"),
            });
        }
        let ty = self.add_type(Type::Struct(Struct {
            name,
            is_block,
            members,
        }))?;
        self.names.insert(label, Named::Struct(ty));
        Ok(())
    }

    /// Adds a type that is made of others.
    fn add_type(&mut self, ty: Type) -> Result<TypeId> {
        let depth_of = |ty: TypeId| self.type_depths.get(&ty).copied().unwrap_or(0);
        let inner = match &ty {
            Type::Array { element: inner, .. } | Type::Pointer(_, inner) => Some(depth_of(*inner)),
            Type::Struct(definition) => definition
                .members
                .iter()
                .map(|member| depth_of(member.ty))
                .max(),
            Type::Spirv { operands, .. } => {
                let depths = operands.iter().map(|operand| match *operand {
                    TypeOperand::Type(ty) => depth_of(ty),
                    TypeOperand::Constant(constant) => depth_of(self.module.constant(constant).ty),
                    TypeOperand::Literal(_) => 0,
                });
                depths.max()
            }
            _ => None,
        };
        let depth = inner.unwrap_or(0) + 1;
        if depth > TYPE_NESTING {
            return Err(self.diagnostics.error(
                self.token.span,
                format!("types nest deeper than the limit of {TYPE_NESTING}"),
            ));
        }
        let id = self.module.add_type(ty);
        self.type_depths.insert(id, depth);
        Ok(id)
    }

    /// Returns the name of its counter, if it has one.
    fn global(&mut self) -> Result<Option<(GlobalId, Token<'a>)>> {
        let (label, name, space, ty) = (
            self.new_name()?,
            self.string()?,
            self.parsed("an address space")?,
            self.ty()?,
        );
        let index = self.module.add_global(&name, space, ty);
        self.names.insert(label, Named::Value(Value::Global(index)));
        let initial = if self.eat("=") {
            Some(self.constant_of_type(ty)?)
        } else {
            None
        };
        let decorations = self.decorations()?;
        let global = &mut self.module.globals[index];
        (global.initial, global.decorations) = (initial, decorations);
        Ok(self.eat("counter").then(|| (index, self.next())))
    }

    fn global_name(&mut self) -> Result<GlobalId> {
        self.word("a global", |this, text| {
            if let Named::Value(Value::Global(index)) = *this.names.get(text)? {
                Some(index)
            } else {
                None
            }
        })
    }

    pub fn function_name(&mut self) -> Result<FunctionId> {
        self.word("a function", |this, text| {
            if let Named::Function(index) = *this.names.get(text)? {
                Some(index)
            } else {
                None
            }
        })
    }

    fn entry(&mut self) -> Result<()> {
        let (stage, name, function) = (
            self.word("a stage", |_, text| Stage::from_name(text))?,
            self.string()?,
            self.function_name()?,
        );
        let interface = self.list("(", ")", Self::global_name)?;
        let modes =
            self.annotations(|name| ExecutionMode::from_str(name).ok().map(|mode| mode as u32))?;
        self.module.entries.push(Entry {
            name,
            stage,
            function,
            modes,
            interface,
        });
        Ok(())
    }

    pub fn decorations(&mut self) -> Result<Vec<Annotation>> {
        self.annotations(|name| {
            Decoration::from_str(name)
                .ok()
                .map(|decoration| decoration as u32)
        })
    }

    fn annotations(&mut self, by_name: fn(&str) -> Option<u32>) -> Result<Vec<Annotation>> {
        if !self.token.is("[") {
            return Ok(Vec::new());
        }
        self.list("[", "]", |this| {
            let number = this.word("a name or a number of SPIR-V's", |_, text| {
                text.parse().ok().or(by_name(text))
            })?;
            let (are_ids, mut words, mut strings) = (this.eat("ids"), Vec::new(), Vec::new());
            while this.token.kind == TokenKind::Number {
                words.push(this.number()?);
            }
            while this.token.kind == TokenKind::String && words.is_empty() {
                strings.push(this.string()?);
            }
            let operands = match (are_ids, strings.is_empty()) {
                (true, _) => Operands::Constants(words),
                (_, true) => Operands::Literals(words),
                _ => Operands::Strings(strings),
            };
            Ok(Annotation { number, operands })
        })
    }

    pub fn ty(&mut self) -> Result<TypeId> {
        let has_operands = matches!(self.token.text, "array" | "ptr" | "image" | "spirv");
        if !has_operands {
            return self.word("a type", Self::named_type);
        }
        let keyword = self.next().text;
        self.expect("(")?;
        let ty = self.nested(limits::INLINED_NESTING, |this| {
            this.type_with_operands(keyword)
        })?;
        self.expect(")").and_then(|()| self.add_type(ty))
    }

    fn named_type(&mut self, text: &str) -> Option<TypeId> {
        let mut parts = text.split('x');
        let scalar = parts.next().and_then(scalar_named);
        let sizes: Option<Vec<u8>> = parts
            .map(|size| size.parse().ok().filter(|size| (2..=4).contains(size)))
            .collect();
        let ty = match (text, scalar, sizes.as_deref()) {
            (_, Some(scalar), Some([])) => Type::Scalar(scalar),
            (_, Some(scalar), Some([width])) => Type::Vector(scalar, *width),
            (_, Some(scalar), Some([rows, columns])) if scalar.is_float() => {
                Type::Matrix(scalar, *rows, *columns)
            }
            ("void", ..) => Type::Void,
            ("handle", ..) => Type::Handle,
            ("sampler" | "comparison_sampler", ..) => Type::Sampler {
                comparison: text != "sampler",
            },
            ("acceleration_structure", ..) => Type::AccelerationStructure,
            ("ray_query", ..) => Type::RayQuery,
            _ => {
                return if let Named::Struct(ty) = *self.names.get(text)? {
                    Some(ty)
                } else {
                    None
                };
            }
        };
        Some(self.module.add_type(ty))
    }

    fn after_comma<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(",").and_then(|()| read(self))
    }

    fn type_with_operands(&mut self, keyword: &str) -> Result<Type> {
        Ok(match keyword {
            "array" => Type::Array {
                element: self.ty()?,
                length: self.after_comma(Self::number)?,
                stride: if self.eat(",") { self.number()? } else { 0 },
            },
            "ptr" => Type::Pointer(
                self.parsed("an address space")?,
                self.after_comma(Self::ty)?,
            ),
            "image" => Type::Image(Image {
                texture: self.word("a texture type", |_, text| {
                    if let ObjectKind::Texture(texture) = ObjectKind::from_name(text)? {
                        Some(texture)
                    } else {
                        None
                    }
                })?,
                scalar: self
                    .after_comma(|this| this.word("a scalar type", |_, text| scalar_named(text)))?,
                format: self.after_comma(|this| this.parsed("an image format"))?,
            }),
            _ => {
                let (opcode, mut operands) = (self.number()?, Vec::new());
                while self.eat(",") {
                    let is_type = self.eat("type");
                    operands.push(match self.token.kind {
                        TokenKind::Number => TypeOperand::Literal(self.number()?),
                        _ if is_type => TypeOperand::Type(self.ty()?),
                        _ => TypeOperand::Constant(self.constant()?),
                    });
                }
                Type::Spirv { opcode, operands }
            }
        })
    }

    fn constant_of_type(&mut self, ty: TypeId) -> Result<ConstantId> {
        let (span, constant) = (self.token.span, self.constant()?);
        if self.module.constant(constant).ty == ty {
            Ok(constant)
        } else {
            Err(self
                .diagnostics
                .error(span, "this constant has the wrong type"))
        }
    }

    pub fn constant(&mut self) -> Result<ConstantId> {
        let (span, ty) = (self.token.span, self.ty()?);
        let kind = if let Type::Scalar(scalar) = *self.module.ty(ty) {
            self.expect("(")?;
            let kind = match self.token.kind {
                TokenKind::String => ConstantKind::Specialisation {
                    name: self.string()?,
                    id: self.number()?,
                    default: self.scalar_bits(scalar)?,
                },
                _ => ConstantKind::Scalar(self.scalar_bits(scalar)?),
            };
            self.expect(")").map(|()| kind)?
        } else {
            let mut index = 0..;
            let parts = self.list("(", ")", |this| {
                let part = this
                    .module
                    .part_type(ty, index.next().unwrap_or(0))
                    .ok_or_else(|| this.expected("`)`"))?;
                this.nested(limits::INLINED_NESTING, |this| this.constant_of_type(part))
            })?;
            match parts.len() {
                0 => ConstantKind::Zero,
                count if count == self.module.part_count(ty) as usize => {
                    ConstantKind::Composite(parts)
                }
                _ => {
                    return Err(self
                        .diagnostics
                        .error(span, "this constant has the wrong number of parts"));
                }
            }
        };
        Ok(self.module.add_constant(ty, kind))
    }

    fn scalar_bits(&mut self, scalar: Scalar) -> Result<u64> {
        let (is_raw, is_negative) = (self.eat("bits"), self.eat("-"));
        let magnitude = self.word("a number", |_, text| match scalar {
            _ if is_raw || !scalar.is_float() => {
                lexer::integer(text).map(|found| scalar.wrap(found.0))
            }
            Scalar::F64 => text.parse::<f64>().ok().map(f64::to_bits),
            _ => text
                .parse::<f32>()
                .ok()
                .map(|value| scalar.encode_float(value.into())),
        })?;
        Ok(if is_negative {
            scalar.unary(crate::scalar::UnaryOp::Neg, magnitude)
        } else {
            magnitude
        })
    }
}

fn scalar_named(name: &str) -> Option<Scalar> {
    Scalar::ALL
        .into_iter()
        .find(|scalar| scalar_name(*scalar) == name)
}
