//! Prints what the entry points reach, numbered afresh so that equal modules print alike.

use super::{HINTS, INLININGS, VERSION, plain_ops, scalar_name};
use crate::ir::*;
use crate::vocabulary::ObjectKind;
use rspirv::spirv::{Decoration, ExecutionMode};
use rustc_hash::FxHashMap;

pub fn print(module: &Module) -> String {
    let mut printer = Printer {
        module,
        structs: String::new(),
        struct_numbers: FxHashMap::default(),
        functions: FxHashMap::default(),
        names: FxHashMap::default(),
        locals: String::new(),
        value_count: 0,
        local_count: 0,
    };
    let is_promoted = |id: &FunctionId| module.functions[*id].is_promoted;
    let version = if module.live_functions().iter().any(is_promoted) {
        VERSION
    } else {
        1
    };
    let mut text = format!("hlslc_ir {version}\nspirv 1.{}\n", module.spirv_minor);
    text += if module.precise { "precise\n" } else { "" };
    text += if module.non_uniform {
        "non_uniform\n"
    } else {
        ""
    };
    text.extend(
        module
            .capabilities
            .iter()
            .map(|number| format!("capability {number}\n")),
    );
    text.extend(
        module
            .extensions
            .iter()
            .map(|name| format!("extension {}\n", quoted(name))),
    );
    let mut rest = String::new();
    for (index, global) in module.globals.iter_enumerated() {
        let (space, ty) = module.global_type(index);
        rest += &format!(
            "global g{index} {} {space:?} {}",
            quoted(&global.name),
            printer.ty(ty)
        );
        rest.extend(
            global
                .initial
                .map(|initial| format!(" = {}", printer.constant(initial))),
        );
        rest += &decorations(&global.decorations);
        rest.extend(global.counter.map(|counter| format!(" counter g{counter}")));
        rest += "\n";
    }
    for id in module.live_functions() {
        rest += &printer.function(id);
    }
    for entry in &module.entries {
        let modes = annotations(&entry.modes, |number| {
            ExecutionMode::from_u32(number).map(|mode| format!("{mode:?}"))
        });
        let interface: Vec<_> = entry
            .interface
            .iter()
            .map(|global| format!("g{global}"))
            .collect();
        rest += &format!(
            "\nentry {} {} f{}({}){modes}\n",
            entry.stage.name(),
            quoted(&entry.name),
            printer.functions[&entry.function],
            interface.join(", ")
        );
    }
    [text, "\n".into(), printer.structs, rest].concat()
}

fn quoted(text: &str) -> String {
    let escapes = [
        ('\\', "\\\\"),
        ('"', "\\\""),
        ('\n', "\\n"),
        ('\r', "\\r"),
        ('\0', "\\000"),
    ];
    format!(
        "\"{}\"",
        escapes
            .iter()
            .fold(text.to_owned(), |text, (plain, escaped)| text
                .replace(*plain, escaped))
    )
}

fn annotations(list: &[Annotation], name: impl Fn(u32) -> Option<String>) -> String {
    let items = list.iter().map(|annotation| {
        let operands: String = match &annotation.operands {
            Operands::Literals(words) => words.iter().map(|word| format!(" {word}")).collect(),
            Operands::Constants(words) => [" ids".into()]
                .into_iter()
                .chain(words.iter().map(|word| format!(" {word}")))
                .collect(),
            Operands::Strings(strings) => strings
                .iter()
                .map(|text| format!(" {}", quoted(text)))
                .collect(),
        };
        name(annotation.number).unwrap_or(annotation.number.to_string()) + &operands
    });
    if list.is_empty() {
        String::new()
    } else {
        format!(" [{}]", items.collect::<Vec<_>>().join(", "))
    }
}

fn decorations(list: &[Annotation]) -> String {
    annotations(list, |number| {
        Decoration::from_u32(number).map(|decoration| format!("{decoration:?}"))
    })
}

fn keyword<T: PartialEq>(table: &[(&str, T)], value: T) -> String {
    table
        .iter()
        .find(|row| row.1 == value)
        .map_or(String::new(), |row| format!(" {}", row.0))
}

struct Printer<'m> {
    module: &'m Module,
    structs: String,
    struct_numbers: FxHashMap<TypeId, usize>,
    functions: FxHashMap<FunctionId, usize>,
    /// The names given so far to the values and locals of the function being printed.
    names: FxHashMap<Value, String>,
    /// The declarations of that function's locals.
    locals: String,
    value_count: usize,
    local_count: usize,
}

impl Printer<'_> {
    fn ty(&mut self, id: TypeId) -> String {
        match self.module.ty(id) {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar_name(*scalar),
            Type::Vector(scalar, width) => format!("{}x{width}", scalar_name(*scalar)),
            Type::Matrix(scalar, rows, columns) => {
                format!("{}x{rows}x{columns}", scalar_name(*scalar))
            }
            Type::Array {
                element,
                length,
                stride: 0,
            } => format!("array({}, {length})", self.ty(*element)),
            Type::Array {
                element,
                length,
                stride,
            } => format!("array({}, {length}, {stride})", self.ty(*element)),
            Type::Struct(definition) => format!("s{}", self.struct_number(id, definition)),
            Type::Pointer(space, to) => format!("ptr({space:?}, {})", self.ty(*to)),
            Type::Handle => "handle".into(),
            Type::Image(image) => format!(
                "image({}, {}, {:?})",
                ObjectKind::Texture(image.texture).name(),
                scalar_name(image.scalar),
                image.format
            ),
            Type::Sampler { comparison } => if *comparison {
                "comparison_sampler"
            } else {
                "sampler"
            }
            .into(),
            Type::AccelerationStructure => "acceleration_structure".into(),
            Type::RayQuery => "ray_query".into(),
            Type::Spirv { opcode, operands } => {
                let operands = operands.iter().map(|operand| match *operand {
                    TypeOperand::Type(ty) => format!(", type {}", self.ty(ty)),
                    TypeOperand::Constant(constant) => format!(", {}", self.constant(constant)),
                    TypeOperand::Literal(word) => format!(", {word}"),
                });
                format!("spirv({opcode}{})", operands.collect::<String>())
            }
        }
    }

    fn struct_number(&mut self, id: TypeId, definition: &Struct) -> usize {
        if let Some(number) = self.struct_numbers.get(&id) {
            return *number;
        }
        let members = definition.members.iter().map(|member| {
            format!(
                "  {} {}{}{}\n",
                quoted(&member.name),
                self.ty(member.ty),
                decorations(&member.decorations),
                if member.is_placed { " placed" } else { "" }
            )
        });
        let (members, number) = (members.collect::<String>(), self.struct_numbers.len());
        self.structs += &format!(
            "{} s{number} {} {{\n{members}}}\n",
            if definition.is_block {
                "block"
            } else {
                "struct"
            },
            quoted(&definition.name)
        );
        *self.struct_numbers.entry(id).or_insert(number)
    }

    fn constant(&mut self, id: ConstantId) -> String {
        let constant = self.module.constant(id);
        let number = |bits: u64| match self.module.as_vector(constant.ty) {
            Some((scalar, _)) if !scalar.is_float() => scalar.integer_value(bits).to_string(),
            Some((scalar, _)) if scalar.float_value(bits).is_finite() && scalar.bits() == 64 => {
                format!("{:?}", scalar.float_value(bits))
            }
            Some((scalar, _)) if scalar.float_value(bits).is_finite() => {
                format!("{:?}", scalar.float_value(bits) as f32)
            }
            _ => format!("bits {bits:#x}"),
        };
        let contents = match &constant.kind {
            ConstantKind::Scalar(bits) => number(*bits),
            ConstantKind::Specialisation { name, id, default } => {
                format!("{} {id} {}", quoted(name), number(*default))
            }
            ConstantKind::Zero => String::new(),
            ConstantKind::Composite(parts) => parts
                .iter()
                .map(|part| self.constant(*part))
                .collect::<Vec<_>>()
                .join(", "),
        };
        format!("{}({contents})", self.ty(constant.ty))
    }

    fn function(&mut self, id: FunctionId) -> String {
        let (function, number) = (&self.module.functions[id], self.functions.len());
        self.functions.insert(id, number);
        self.names = FxHashMap::default();
        (self.value_count, self.local_count) = (0, 0);
        let parameters = function
            .parameters
            .iter()
            .enumerate()
            .map(|(index, parameter)| {
                format!(
                    "p{index} {} {}",
                    quoted(&parameter.name),
                    self.ty(parameter.ty)
                )
            });
        let (parameters, result) = (
            parameters.collect::<Vec<_>>().join(", "),
            self.ty(function.result),
        );
        let mut body = String::new();
        self.block(function, &function.body, 1, &mut body);
        let (name, inlining, locals) = (
            quoted(&function.name),
            keyword(&INLININGS, function.inlining)
                + if function.is_promoted {
                    " promoted"
                } else {
                    ""
                },
            std::mem::take(&mut self.locals),
        );
        format!(
            "\nfunction f{number} {name}({parameters}) {result}{inlining}{} {{\n{locals}{body}}}\n",
            decorations(&function.decorations)
        )
    }

    fn value(&mut self, function: &Function, value: Value) -> String {
        match value {
            Value::Constant(id) => self.constant(id),
            Value::Parameter(index) => format!("p{index}"),
            Value::Global(index) => format!("g{index}"),
            _ if self.names.contains_key(&value) => self.names[&value].clone(),
            Value::Inst(_) => {
                self.value_count += 1;
                self.names
                    .entry(value)
                    .or_insert(format!("v{}", self.value_count - 1))
                    .clone()
            }
            Value::Local(index) => {
                let (local, name) = (&function.locals[index], format!("l{}", self.local_count));
                let ty = self.ty(self
                    .module
                    .as_pointer(local.ty)
                    .map_or(local.ty, |found| found.1));
                self.local_count += 1;
                self.locals += &format!("  local {name} {} {ty}\n", quoted(&local.name));
                self.names.entry(value).or_insert(name).clone()
            }
        }
    }

    fn block(&mut self, function: &Function, block: &Block, depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        for stmt in block {
            *out += &indent;
            match stmt {
                Stmt::Inst(id) => *out += &self.instruction(function, *id),
                Stmt::If {
                    test,
                    yes,
                    no,
                    hint,
                } => {
                    *out += &format!(
                        "if {}{} {{\n",
                        self.value(function, *test),
                        keyword(&HINTS, *hint)
                    );
                    self.block(function, yes, depth + 1, out);
                    if !no.is_empty() {
                        *out += &format!("{indent}}} else {{\n");
                        self.block(function, no, depth + 1, out);
                    }
                }
                Stmt::Loop {
                    body,
                    continuing,
                    until,
                    hint,
                } => {
                    *out += &format!("loop{} {{\n", keyword(&HINTS, *hint));
                    self.block(function, body, depth + 1, out);
                    *out += &format!("{indent}}} continuing {{\n");
                    self.block(function, continuing, depth + 1, out);
                    out.extend(
                        until.map(|test| {
                            format!("{indent}  until {}\n", self.value(function, test))
                        }),
                    );
                }
                Stmt::Switch {
                    selector,
                    cases,
                    hint,
                } => {
                    *out += &format!(
                        "switch {}{} {{\n",
                        self.value(function, *selector),
                        keyword(&HINTS, *hint)
                    );
                    for case in cases {
                        let labels: Vec<_> = case
                            .labels
                            .iter()
                            .map(|label| label.map_or("default".into(), |bits| bits.to_string()))
                            .collect();
                        *out += &format!("{indent}  case {} {{\n", labels.join(", "));
                        self.block(function, &case.body, depth + 2, out);
                        *out += &format!("{indent}  }}\n");
                    }
                }
                Stmt::Break => *out += "break",
                Stmt::Continue => *out += "continue",
                Stmt::Return(None) => *out += "return",
                Stmt::Return(Some(value)) => {
                    *out += &format!("return {}", self.value(function, *value))
                }
                Stmt::Unreachable => *out += "unreachable",
            }
            if matches!(
                stmt,
                Stmt::If { .. } | Stmt::Loop { .. } | Stmt::Switch { .. }
            ) {
                *out += &format!("{indent}}}");
            }
            *out += "\n";
        }
    }

    fn instruction(&mut self, function: &Function, id: InstId) -> String {
        let inst = &function.insts[id];
        let mut comment = String::new();
        let op = match inst.op {
            Op::Extract(index) => format!("extract {index}"),
            Op::Shuffle(components) => {
                let letters = components[..self.module.part_count(inst.ty) as usize]
                    .iter()
                    .map(|index| char::from(b"xyzw"[usize::from(*index)]));
                format!("shuffle {}", letters.collect::<String>())
            }
            Op::Call(callee) => format!("call f{}", self.functions[&callee]),
            Op::Intrinsic(intrinsic) => {
                comment = format!("  // {}", intrinsic.row().key);
                format!("intrinsic {}", intrinsic as u16)
            }
            Op::Inline(index) => {
                let inline = &self.module.instructions[index];
                let text = inline
                    .text
                    .iter()
                    .map(|text| format!(" text {}", quoted(text)));
                let options: String = text
                    .chain(
                        inline
                            .literals
                            .iter()
                            .map(|position| format!(" literal {position}")),
                    )
                    .collect();
                format!(
                    "inline {} {}{options}{}",
                    inline.opcode,
                    quoted(&inline.set),
                    decorations(&inline.decorations)
                )
            }
            other => plain_ops()
                .find(|row| row.1 == other)
                .map_or("", |row| row.0)
                .into(),
        };
        let arguments: Vec<_> = inst
            .arguments
            .iter()
            .map(|argument| self.value(function, *argument))
            .collect();
        let result = match self.module.ty(inst.ty) {
            Type::Void => String::new(),
            _ => format!(
                "{} {} = ",
                self.value(function, Value::Inst(id)),
                self.ty(inst.ty)
            ),
        };
        format!("{result}{op}({}){comment}", arguments.join(", "))
    }
}
