//! Hands out identifiers that collide with nothing: not each other, and not what HLSL or its
//! compilers reserve.

use crate::intrinsics;
use crate::parse::{self, ast::Modifier};
use crate::vocabulary;
use rustc_hash::FxHashMap;

/// Reserved by FXC, DXC or glslang, although `hlslc` takes them as names.
const RESERVED: &str = "\
    asm asm_fragment auto catch char compile compile_fragment const_cast decltype delete \
    dynamic_cast explicit friend fxgroup interface layout long mutable new NULL pass \
    pixelfragment private protected public reinterpret_cast short signed stateblock \
    stateblock_state static_cast sampler1D sampler2D sampler3D samplerCUBE sampler_state \
    technique technique10 technique11 texture Texture throw try vertexfragment virtual vk printf \
    DebugBreak PixelShader VertexShader GeometryShader Hullshader HullShader DomainShader \
    ComputeShader BlendState DepthStencilState RasterizerState RenderTargetView DepthStencilView";

#[derive(Default)]
pub struct Names {
    /// Each name in use, with the last suffix tried after it.
    taken: FxHashMap<String, u32>,
    /// A struct's members hide no function, and applications know them by name.
    are_members: bool,
}

fn is_reserved(name: &str) -> bool {
    parse::is_keyword(name)
        || Modifier::from_keyword(name).is_some()
        || vocabulary::is_type(name)
        || RESERVED.split(' ').any(|word| word == name)
}

impl Names {
    pub fn of_members() -> Names {
        Names {
            are_members: true,
            ..Names::default()
        }
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let spelt: String = wanted
            .chars()
            .map(|character| {
                if character.is_ascii_alphanumeric() {
                    character
                } else {
                    '_'
                }
            })
            .collect();
        let base = match spelt.trim_start_matches('_') {
            _ if spelt == wanted && !spelt.starts_with("__") && !spelt.is_empty() => spelt.clone(),
            rest if rest.starts_with(|character: char| character.is_ascii_alphabetic()) => {
                rest.to_owned()
            }
            rest => format!("unnamed{rest}"),
        };
        let mut suffix = self.taken.get(&base).copied().unwrap_or(0);
        let mut name = base.clone();
        while self.taken.contains_key(&name)
            || is_reserved(&name)
            || !(self.are_members || intrinsics::overloads(None, &name).is_empty())
        {
            suffix += 1;
            name = format!("{base}_{suffix}");
        }
        self.taken.insert(name.clone(), 0);
        self.taken.insert(base, suffix);
        name
    }
}
