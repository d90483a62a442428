//! Passes over the IR, and the one place that orders them.
//!
//! A builtin looks like a private global and is not one. The pipeline writes an input before the
//! shader starts and reads an output after it ends, and at barriers, emitted vertices and
//! `discard`. [`memory::MemoryKind`] says what each pass may assume.

mod dead_code;
mod dead_inputs;
mod dead_stores;
mod forward;
mod inline;
mod memory;
mod origins;
mod resolve;
mod split;
mod verify;

use crate::Options;
use crate::builtins::Stage;
use crate::diagnostic::{Diagnostics, Result, Span};
use crate::ir::{Module, validate::validate};
use crate::options::Emit;

type Run = fn(&mut Module, &mut Diagnostics) -> Result<()>;

const PASSES: [(&str, Run); 12] = [
    ("inline-required", |module, diagnostics| {
        inline::run(module, inline::Policy::Required, diagnostics)
    }),
    ("inline", |module, diagnostics| {
        inline::run(module, inline::Policy::Optimise, diagnostics)
    }),
    ("fold", |module, diagnostics| {
        forward::run(module, forward::Reach::Values, diagnostics)
    }),
    ("forward-loads", |module, diagnostics| {
        forward::run(module, forward::Reach::Memory, diagnostics)
    }),
    ("unroll", |module, diagnostics| {
        forward::run(module, forward::Reach::Loops, diagnostics)
    }),
    ("dead-stores", |module, _| {
        // The stores leave their values unused.
        if dead_stores::run(module) {
            dead_code::run(module);
        }
        Ok(())
    }),
    ("dead-code", |module, _| {
        dead_code::run(module);
        Ok(())
    }),
    ("split-variables", |module, diagnostics| {
        if split::run(module) {
            forward::run(module, forward::Reach::Memory, diagnostics)?;
        }
        Ok(())
    }),
    ("promote", |module, _| {
        for function in &mut module.functions {
            function.is_promoted = true;
        }
        Ok(())
    }),
    ("dead-inputs", |module, _| {
        dead_inputs::run(module);
        Ok(())
    }),
    ("resolve", resolve::run),
    ("legalise", legalise),
];

/// Forwarding finds more once calls are gone, and removes most copies of whole structs, which
/// leaves less to split. Dead code goes before dead stores because a dead load keeps a store alive.
const OPTIONAL: [&str; 7] = [
    "inline",
    "forward-loads",
    "split-variables",
    "dead-code",
    "dead-stores",
    "promote",
    "dead-inputs",
];

pub fn optional(options: &Options) -> &'static [&'static str] {
    // Direct3D matches stages by their whole signatures, so portable HLSL keeps every input.
    let keeps_inputs = options.preserve_interface || options.emit == Emit::Hlsl;
    let wanted = if options.optimise {
        OPTIONAL.len() - usize::from(keeps_inputs)
    } else {
        0
    };
    &OPTIONAL[..options.stop_after_pass.unwrap_or(wanted).min(wanted)]
}

pub fn run(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<()> {
    let usual = || {
        optional(options)
            .iter()
            .copied()
            .chain(["legalise"])
            .collect()
    };
    let names: Vec<&str> = options
        .passes
        .as_ref()
        .map_or_else(usual, |names| names.iter().map(String::as_str).collect());
    check(module, "lowering", diagnostics)?;
    for name in names {
        let Some((_, pass)) = PASSES.iter().find(|(known, _)| *known == name) else {
            let known: Vec<_> = PASSES.iter().map(|(name, _)| *name).collect();
            return Err(diagnostics.error(
                Span::NONE,
                format!("unknown pass `{name}`; there are {}", known.join(", ")),
            ));
        };
        pass(module, diagnostics)?;
        // Only now can it be seen whether IR text gave each handle its resource's type.
        if options.input_is_ir && matches!(name, "resolve" | "legalise") {
            validate(module).map_err(|(span, fault)| {
                diagnostics.error(span, format!("once handles are resolved, {fault}"))
            })?;
        }
        check(module, name, diagnostics)?;
    }
    // Only these stages have parameters that HLSL can hand on to a helper.
    if options.emit == Emit::Hlsl
        && module
            .entries
            .iter()
            .any(|entry| !matches!(entry.stage, Stage::Vertex | Stage::Pixel | Stage::Compute))
    {
        inline::run(module, inline::Policy::Everything, diagnostics)?;
    }
    // IR may be printed between any two passes.
    if options.emit != Emit::Ir || options.passes.is_none() {
        for (span, message) in verify::faults(module) {
            diagnostics.error(span, message);
        }
    }
    diagnostics.status()
}

fn check(module: &mut Module, after: &str, diagnostics: &mut Diagnostics) -> Result<()> {
    if cfg!(debug_assertions)
        && let Err((span, fault)) = validate(module)
    {
        let message = format!("internal error: invalid IR after `{after}`: {fault}");
        return Err(diagnostics.error(span, message));
    }
    Ok(())
}

/// Does no more than the module needs: calls that SPIR-V cannot express are inlined, and handles
/// resolved. Only if that is not enough are values propagated and `[unroll]` loops unrolled.
fn legalise(module: &mut Module, diagnostics: &mut Diagnostics) -> Result<()> {
    inline::run(module, inline::Policy::Required, diagnostics)?;
    if !resolve::can_run(module) || verify::needs_constants(module) {
        inline::run(module, inline::Policy::Everything, diagnostics)?;
        forward::run(module, forward::Reach::Loops, diagnostics)?;
        dead_code::run(module);
    }
    if verify::has_point_size_input(module) {
        inline::run(module, inline::Policy::Everything, diagnostics)?;
        split::run(module);
        forward::run(module, forward::Reach::Memory, diagnostics)?;
        dead_code::run(module);
    }
    resolve::run(module, diagnostics)
}
