//! A library's `export` functions, which a SPIR-V linker joins to other modules.

use super::Lowerer;
use super::calls::Passing;
use super::stages::EntryState;
use crate::builtins::Stage;
use crate::check::hir::FunctionId;
use crate::diagnostic::Result;
use crate::intrinsics::Mode;
use crate::ir::Annotation;
use rspirv::spirv::{Capability, Decoration, LinkageType, StorageClass};

/// The operands of `LinkageAttributes`: the name as a SPIR-V string, and the kind of linkage.
fn exported_as(name: &str) -> Vec<u32> {
    let mut bytes = name.as_bytes().to_vec();
    bytes.resize((name.len() + 1).next_multiple_of(4), 0);
    let words = bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from_le_bytes(*word));
    words.chain([LinkageType::Export as u32]).collect()
}

impl Lowerer<'_, '_> {
    pub(super) fn export(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.functions[id.0];
        let name = function.name;
        self.entry = EntryState {
            span: name.span,
            ..EntryState::new(Stage::Compute)
        };
        let mut passings = Vec::new();
        for parameter in function.parameters.iter().chain([&function.result]) {
            if self.types.summary(parameter.ty).has_objects {
                return Err(self.error(
                    parameter.name.span,
                    "an exported function cannot take or return a resource",
                ));
            }
        }
        for parameter in function.parameters {
            let ty = self.value_type(parameter.ty);
            passings.push(match parameter.mode {
                Mode::In => Passing::Value,
                _ => Passing::Pointer(self.module.pointer(StorageClass::Function, ty), None),
            });
        }
        let lowered = self.instance((id, passings));
        self.finish_functions()?;
        if !self.entry.initialisers.is_empty() {
            return Err(self.error(
                name.span,
                "an exported function cannot use a static whose initialiser is not a constant",
            ));
        }
        let linkage =
            Annotation::decoration(Decoration::LinkageAttributes, &exported_as(name.text));
        self.module.functions[lowered].decorations.push(linkage);
        self.module.capabilities.insert(Capability::Linkage as u32);
        Ok(())
    }
}
