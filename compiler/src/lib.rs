//! A compiler from HLSL to SPIR-V. It does no I/O: included files come through [`Includes`].
//!
//! ```
//! let options = hlslc::Options::parse(&["-T", "ps_6_0"])?;
//! let source = "float4 main() : SV_Target { return float4(1, 0, 0, 1); }";
//! let compiled = hlslc::compile("red.hlsl", source, &options, &hlslc::NoIncludes);
//! assert!(compiled.output.is_some(), "{}", compiled.diagnostics);
//! # Ok::<(), hlslc::UsageError>(())
//! ```

#![forbid(unsafe_code)]

pub mod builtins;
mod check;
mod diagnostic;
mod hlsl;
mod intrinsics;
mod ir;
mod limits;
mod lower;
mod options;
mod parse;
mod passes;
mod preprocess;
mod scalar;
mod spirv;
mod stack;
mod vocabulary;

// The hidden items exist for this package's own program. They are not part of the library's API,
// and may change in any release.
#[doc(hidden)]
pub use {
    limits::SOURCE_BYTES,
    options::{CommandLine, Dependencies, HELP},
};

pub use options::{Options, UsageError};

use bumpalo::Bump;
use diagnostic::{Diagnostics, Span};
use options::Emit;

/// Reads the files that `#include` names.
pub trait Includes {
    /// The text of the file at `path`, or `None` where there is no such file.
    fn read(&self, path: &str) -> std::io::Result<Option<String>>;
}

/// Finds no file, for a source that stands alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&self, _path: &str) -> std::io::Result<Option<String>> {
        Ok(None)
    }
}

/// The result of [`compile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The bytes of the output file: SPIR-V, or the text that `--emit` chose. `None` if the source
    /// has errors.
    pub output: Option<Vec<u8>>,
    /// Errors and warnings, rendered with their source lines.
    pub diagnostics: String,
    /// Why `--emit hlsl` gave no output, where the shader is sound but uses something that plain
    /// HLSL cannot spell.
    pub not_portable: Option<String>,
}

/// Holds the trees of a small shader.
const FIRST_ARENA_BYTES: usize = 16 << 10;

/// Compiles `source`. `path` names it in diagnostics, and is where relative includes start.
pub fn compile(
    path: &str,
    source: &str,
    options: &Options,
    includes: &dyn Includes,
) -> Compilation {
    let compiled = stack::on_large_stack(|| {
        let mut diagnostics = Diagnostics::new(options);
        let output = translate(path, source, options, includes, &mut diagnostics).ok();
        if output.is_none() && diagnostics.status().is_ok() {
            diagnostics.error(
                Span::NONE,
                "internal error: compilation stopped without a reason",
            );
        }
        Compilation {
            output,
            diagnostics: diagnostics.render(),
            not_portable: diagnostics.not_portable,
        }
    });
    compiled.unwrap_or_else(|error| Compilation {
        output: None,
        diagnostics: format!("error: cannot reserve memory for the compiler's stack: {error}\n"),
        not_portable: None,
    })
}

fn translate(
    path: &str,
    source: &str,
    options: &Options,
    includes: &dyn Includes,
    diagnostics: &mut Diagnostics,
) -> diagnostic::Result<Vec<u8>> {
    if options.emit == Emit::PassList {
        return Ok(passes::optional(options)
            .iter()
            .flat_map(|name| [name, "\n"])
            .collect::<String>()
            .into_bytes());
    }
    let arena = Bump::with_capacity(FIRST_ARENA_BYTES);
    let mut module = if options.input_is_ir {
        ir::text::read(&arena, path, source, diagnostics)?
    } else {
        let tokens = preprocess::preprocess(&arena, path, source, options, includes, diagnostics)?;
        if options.emit == Emit::Preprocessed {
            return Ok(preprocess::print(&tokens).into_bytes());
        }
        let items = parse::parse(&arena, tokens, &[], diagnostics)?;
        let program = check::check(&arena, items, options, diagnostics)?;
        lower::lower(program, options, diagnostics)?
    };
    // The trees are larger than the IR, and the passes can use their memory.
    drop(arena);
    passes::run(&mut module, options, diagnostics)?;
    Ok(match options.emit {
        Emit::Ir => ir::text::print(&module).into_bytes(),
        Emit::Hlsl => hlsl::write(&module, options.stage.is_none(), diagnostics)?.into_bytes(),
        _ => spirv::write(&module, options, diagnostics)?,
    })
}
