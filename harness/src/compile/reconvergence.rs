//! GL_EXT_maximal_reconvergence, for a linked glslang that is older than it.
//!
//! The whole extension is one attribute on `main`, which becomes one execution mode. So is
//! GL_EXT_subgroup_uniform_control_flow, which that glslang has. The shader is compiled with the
//! older attribute in the newer one's place, and the module then gets the newer mode.

use crate::model::plan::Module;
use crate::model::source::Source;
use crate::spirv::guarantees::{MAXIMAL_RECONVERGENCE, UNIFORM_CONTROL_FLOW};

const EXTENSION: &str = "GL_EXT_maximal_reconvergence";
const ATTRIBUTE: &str = "maximally_reconverges";
const STAND_IN: &str = "subgroup_uniform_control_flow";

/// The source with the stand-in, if it uses the extension and not the stand-in itself.
pub(super) fn with_stand_in(source: &Source) -> Option<Source> {
    let text = source.text();
    if !text.contains(EXTENSION) || text.contains(STAND_IN) || text.contains("#include") {
        return None;
    }
    let text = text.replace(EXTENSION, &format!("GL_EXT_{STAND_IN}"));
    Some(source.with_text(text.replace(ATTRIBUTE, STAND_IN)))
}

/// The module that the original source means.
pub(super) fn without_stand_in(module: Module) -> Module {
    UNIFORM_CONTROL_FLOW
        .exchanged_in(&module, &MAXIMAL_RECONVERGENCE)
        .unwrap_or(module)
}
