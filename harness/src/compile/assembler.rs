//! Turns SPIR-V text into words.
//!
//! shaderc's own call assembles for SPIR-V 1.0 whatever it is told, and so does glslc. So this
//! calls SPIRV-Tools, which is linked in with shaderc.

#![allow(unsafe_code)]

use super::{spirv_tools, too_new};
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::Module;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

/// `spv_binary_t`
#[repr(C)]
struct Binary {
    code: *const u32,
    word_count: usize,
}

/// `spv_diagnostic_t`, whose positions count from zero.
#[repr(C)]
struct Diagnostic {
    line: usize,
    column: usize,
    index: usize,
    error: *const c_char,
    is_text_source: bool,
}

// As in spirv-tools/libspirv.h.
unsafe extern "C" {
    fn spvParseTargetEnv(name: *const c_char, environment: *mut c_int) -> bool;
    fn spvContextCreate(environment: c_int) -> *mut c_void;
    fn spvContextDestroy(context: *mut c_void);
    fn spvTextToBinary(
        context: *const c_void,
        text: *const c_char,
        length: usize,
        binary: *mut *mut Binary,
        diagnostic: *mut *mut Diagnostic,
    ) -> c_int;
    fn spvBinaryDestroy(binary: *mut Binary);
    fn spvDiagnosticDestroy(diagnostic: *mut Diagnostic);
}

/// The header gives SPIR-V 1.6, whatever the text uses.
pub(super) fn assemble(path: &Path, text: &str, timeout: Duration) -> Result<Module, Outcome> {
    let refuse = |why: &str| Outcome::new(Kind::CompileError, format!("{}:{why}", path.display()));
    if text.contains('\0') {
        return Err(refuse(" the source holds a NUL character"));
    }
    let error = match assemble_in_process(text) {
        Ok(words) => return Ok(Module { words }),
        Err(error) => error,
    };
    let flags = ["--target-env", "spv1.6"].map(String::from);
    let installed_error = match spirv_tools::run("spirv-as", &flags, text.as_bytes(), timeout)? {
        Some(Ok(module)) => return Ok(module),
        Some(Err(installed_error)) => Some(installed_error),
        None => None,
    };
    if let Some(name) = too_new::name_in_assembly(installed_error.as_ref().unwrap_or(&error)) {
        return Err(too_new::assembler_lacks(name));
    }
    Err(refuse(&match installed_error {
        // The linked assembler stopped at a name that is right, before it came to the mistake.
        Some(later) if too_new::name_in_assembly(&error).is_some() => format!(" {later}"),
        _ => error,
    }))
}

/// The error is `LINE:COLUMN: error: MESSAGE`.
fn assemble_in_process(text: &str) -> Result<Vec<u32>, String> {
    let mut environment = 0;
    // SAFETY: The name ends in NUL, and the other pointer is to a live integer.
    if !unsafe { spvParseTargetEnv(c"spv1.6".as_ptr(), &mut environment) } {
        return Err(" the assembler in this program does not have SPIR-V 1.6".into());
    }
    let (mut binary, mut diagnostic) = (null_mut::<Binary>(), null_mut::<Diagnostic>());
    // SAFETY: The environment is one that the library named, so it gives a context. The library
    // reads `text.len()` bytes, and leaves each result null or pointing to a whole structure. Both
    // are copied before they are destroyed, and destroying null does nothing.
    unsafe {
        let context = spvContextCreate(environment);
        let start = text.as_ptr().cast();
        let status = spvTextToBinary(context, start, text.len(), &mut binary, &mut diagnostic);
        let result = match (binary.as_ref(), diagnostic.as_ref()) {
            (Some(it), _) if status == 0 => {
                Ok(std::slice::from_raw_parts(it.code, it.word_count).to_vec())
            }
            (_, Some(it)) => {
                let message = CStr::from_ptr(it.error).to_string_lossy();
                Err(format!(
                    "{}:{}: error: {message}",
                    it.line + 1,
                    it.column + 1
                ))
            }
            _ => Err(format!(" the assembler failed with status {status}")),
        };
        spvBinaryDestroy(binary);
        spvDiagnosticDestroy(diagnostic);
        spvContextDestroy(context);
        result
    }
}
