//! A program as HLSL or as GLSL: its declarations, and the function `Run`.

mod declarations;
mod expressions;

use super::Blueprint;
use super::program::*;
use super::waves::WAVES;
use crate::model::source::Language;
use hlslc::builtins::Stage;

pub(super) struct Printer<'a> {
    program: &'a Program,
    language: Language,
    /// The stage's builtin inputs, in this language.
    inputs: Vec<&'static str>,
    /// The invocations in a workgroup.
    group_size: u32,
    /// Whether the stage has invocations beside those with a slot.
    has_helpers: bool,
    text: String,
    indent: usize,
    loops: usize,
}

pub(super) fn print(blueprint: &Blueprint, language: Language) -> String {
    let Blueprint {
        host,
        work,
        program,
        ..
    } = blueprint;
    let inputs = work.inputs(*host, 0).into_iter();
    let mut printer = Printer {
        program,
        language,
        inputs: inputs
            .map(|it| {
                if language == Language::Hlsl {
                    it.0
                } else {
                    it.1
                }
            })
            .collect(),
        group_size: work.group_size(),
        has_helpers: *host == Stage::Pixel,
        text: String::new(),
        indent: 0,
        loops: 0,
    };
    printer.globals();
    let mut locals = program.used_in(Storage::Local);
    for (&number, function) in &program.functions {
        printer.function(number, function);
        locals.retain(|it| !function.locals.contains(it) && !function.parameters.contains(it));
    }
    printer.braced("void Run()", |own| {
        locals.iter().for_each(|&local| own.variable("", local));
        own.phases(&program.phases);
    });
    printer.text
}

/// The name of an operation of [`TOTALS`] in HLSL's atomics, in its wave operations, and in GLSL.
const TOTAL_NAMES: [[&str; 3]; 6] = [
    ["Add", "Sum", "Add"],
    ["Xor", "BitXor", "Xor"],
    ["Or", "BitOr", "Or"],
    ["And", "BitAnd", "And"],
    ["Min", "Min", "Min"],
    ["Max", "Max", "Max"],
];

impl Printer<'_> {
    fn either<T>(&self, hlsl: T, glsl: T) -> T {
        match self.language {
            Language::Hlsl => hlsl,
            Language::Glsl => glsl,
        }
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.indent));
    }

    fn nested(&mut self, first: &str, last: &str, inside: impl FnOnce(&mut Self)) {
        self.line(first);
        self.indent += 1;
        inside(self);
        self.indent -= 1;
        self.line(last);
    }

    fn braced(&mut self, heading: &str, inside: impl FnOnce(&mut Self)) {
        self.nested(format!("{heading} {{").trim_start(), "}", inside);
    }

    fn function(&mut self, number: usize, function: &Function) {
        let parameter =
            |&it: &usize| self.declaration(&self.program.variables[it].kind, &self.name(it));
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        let mode = if function.changes_first { "inout " } else { "" };
        self.braced(
            &format!("uint F{number}({mode}{})", parameters.join(", ")),
            |own| {
                for &local in &function.locals {
                    if own.program.used.contains(&local) {
                        own.variable("", local);
                    }
                }
                own.statements(&function.body);
            },
        );
    }

    fn atomic(&mut self, total: usize, place: &str, value: &str) {
        let [hlsl, _, glsl] = TOTAL_NAMES[total];
        self.line(&format!(
            "{}({place}, {value});",
            self.either(format!("Interlocked{hlsl}"), format!("atomic{glsl}"))
        ));
    }

    fn own_atomic(&mut self, form: &AtomicForm, place: &Place, value: &Expr, old: usize) {
        let mut arguments = vec![self.place(place), self.expr(value)];
        let [hlsl, glsl] = match form {
            AtomicForm::Join(total) => [TOTAL_NAMES[*total][0], TOTAL_NAMES[*total][2]],
            AtomicForm::Exchange => ["Exchange"; 2],
            AtomicForm::ExchangeIfEqual(wanted) => {
                arguments.insert(1, self.expr(wanted));
                ["CompareExchange", "CompSwap"]
            }
        };
        let (arguments, kind) = (arguments.join(", "), self.vector_name(value.scalar, 1));
        let old = self.name(old);
        self.line(&self.either(
            format!("{{ {kind} old; Interlocked{hlsl}({arguments}, old); {old} = uint(old); }}"),
            format!("{old} = uint(atomic{glsl}({arguments}));"),
        ));
    }

    fn phases(&mut self, phases: &[Phase]) {
        let (barrier, index) = self.either(
            ("GroupMemoryBarrierWithGroupSync();", "index"),
            ("barrier();", "gl_LocalInvocationIndex"),
        );
        for phase in phases {
            match phase {
                Phase::Alone(statements) => self.statements(statements),
                Phase::Exchange { value, from, to } => {
                    self.line(&format!("cells[{index}] = {};", self.expr(value)));
                    self.line(barrier);
                    self.line(&format!(
                        "{} = cells[{} % {}u];",
                        self.name(*to),
                        self.expr(from),
                        self.group_size
                    ));
                    self.line(barrier);
                }
                Phase::Gather { total, value, to } => {
                    self.line(&format!(
                        "if ({index} == 0u) cells[0] = {}u;",
                        TOTALS[*total].1
                    ));
                    self.line(barrier);
                    self.atomic(*total, "cells[0]", &self.expr(value));
                    self.line(barrier);
                    self.line(&format!("{} = cells[0];", self.name(*to)));
                    self.line(barrier);
                }
                Phase::Wave(form, value) => self.braced("", |own| own.wave(*form, value)),
                Phase::Repeat(turns, phases) => self.braced("", |own| {
                    let heading = format!("for (uint turn = 0u; turn < {turns}u; turn++)");
                    own.braced(&heading, |own| own.phases(phases));
                }),
            }
        }
    }

    fn wave(&mut self, form: WaveForm, value: &Expr) {
        let (total, joined) = match form {
            WaveForm::Reduce(total) => (
                total,
                self.either(
                    format!("WaveActive{}(own)", TOTAL_NAMES[total][1]),
                    format!("subgroup{}(own)", TOTAL_NAMES[total][2]),
                ),
            ),
            WaveForm::Composed(row) => (
                WAVES[row].total,
                self.either(WAVES[row].hlsl, WAVES[row].glsl).into(),
            ),
        };
        self.line(&format!("uint own = {};", self.expr(value)));
        self.line(&format!("uint joined = {joined};"));
        self.braced(
            self.either("if (WaveIsFirstLane())", "if (subgroupElect())"),
            |own| own.atomic(total, &format!("totals[{total}]"), "joined"),
        );
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Statement) {
        let line = match statement {
            Statement::Assign(place, op, value) => format!(
                "{} {}= {};",
                self.place(place),
                op.and_then(expressions::operator).unwrap_or(""),
                self.expr(value)
            ),
            Statement::Copy { to, from } => format!("{} = {};", self.place(to), self.place(from)),
            Statement::Call {
                result,
                function,
                arguments,
            } => {
                let arguments: Vec<_> = arguments.iter().map(|&it| self.name(it)).collect();
                format!(
                    "{} = F{function}({});",
                    self.name(*result),
                    arguments.join(", ")
                )
            }
            Statement::If(condition, then, otherwise) => {
                self.braced(&format!("if ({})", self.expr(condition)), |own| {
                    own.statements(then)
                });
                if !otherwise.is_empty() {
                    self.braced("else", |own| own.statements(otherwise));
                }
                return;
            }
            Statement::Loop(form, turns, body) => return self.repeat(*form, turns, body),
            Statement::Switch(selector, cases) => {
                return self.braced(&format!("switch ({})", self.expr(selector)), |own| {
                    for (index, case) in cases.iter().enumerate() {
                        let label = if index + 1 == cases.len() {
                            "default:".into()
                        } else {
                            format!("case {index}u:")
                        };
                        own.braced(&label, |own| own.statements(case));
                    }
                });
            }
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(value) => format!("return {};", self.expr(value)),
            Statement::Discard => "discard;".into(),
            Statement::Put(value) => format!("Put({});", self.expr(value)),
            Statement::Atomic(total, value) => {
                return self.atomic(*total, &format!("totals[{total}]"), &self.expr(value));
            }
            Statement::OwnAtomic {
                form,
                place,
                value,
                old,
            } => {
                return self.own_atomic(form, place, value, *old);
            }
        };
        self.line(&line);
    }

    fn repeat(&mut self, form: LoopForm, turns: &Expr, body: &[Statement]) {
        let (counter, end) = (format!("i{}", self.loops), format!("n{}", self.loops));
        let (start, test) = (
            format!("uint {counter} = 0u, {end} = {};", self.expr(turns)),
            format!("{counter} < {end}"),
        );
        let counted_body = |own: &mut Self| {
            own.line(&format!("{counter}++;"));
            own.statements(body);
        };
        self.loops += 1;
        // Slang lets the names of a `for` outlive it, as old HLSL does, so each loop has a block.
        self.braced("", |own| match form {
            LoopForm::For => own.braced(&format!("for ({start} {test}; {counter}++)"), |own| {
                own.statements(body)
            }),
            LoopForm::While => {
                own.line(&start);
                own.braced(&format!("while ({test})"), counted_body);
            }
            LoopForm::Do => {
                own.line(&start);
                own.nested("do {", &format!("}} while ({test});"), counted_body);
            }
        });
        self.loops -= 1;
    }
}
