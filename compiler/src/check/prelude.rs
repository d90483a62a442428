//! The structs and constants that the language declares, made when they are first named, and the
//! names it refuses.

use super::Checker;
use super::scope::{Entity, ScopeId};
use super::types::TypeId;
use crate::diagnostic::{Result, Span};
use crate::parse::{self, ast::Item, ast::Name};
use crate::preprocess::lexer::{self, Token, TokenKind};

fn constant(name: &str, in_vk: bool) -> Option<u32> {
    if in_vk {
        let scopes = [
            "CrossDevice",
            "Device",
            "Workgroup",
            "Subgroup",
            "Invocation",
            "QueueFamily",
        ];
        return scopes
            .iter()
            .position(|scope| name.strip_suffix("Scope") == Some(scope))
            .map(|index| index as u32);
    }
    Some(match name {
        "RAY_FLAG_NONE"
        | "RAYQUERY_FLAG_NONE"
        | "COMMITTED_NOTHING"
        | "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
        "RAY_FLAG_FORCE_OPAQUE" | "COMMITTED_TRIANGLE_HIT" | "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,
        "RAY_FLAG_FORCE_NON_OPAQUE" | "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,
        "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
        "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
        "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
        "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
        "RAY_FLAG_CULL_OPAQUE" => 0x40,
        "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
        "RAY_FLAG_SKIP_TRIANGLES" => 0x100,
        "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
        "HIT_KIND_TRIANGLE_FRONT_FACE" => 0xfe,
        "HIT_KIND_TRIANGLE_BACK_FACE" => 0xff,
        "UAV_MEMORY" | "GROUP_SYNC" => 1,
        "GROUP_SHARED_MEMORY" | "GROUP_SCOPE" => 2,
        "DEVICE_SCOPE" => 4,
        "ALL_MEMORY" => 0xf,
        _ => return None,
    })
}

fn definition(name: &str) -> Option<&'static str> {
    Some(match name {
        "RayDesc" => "struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };",
        "BuiltInTriangleIntersectionAttributes" => {
            "struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };"
        }
        "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => {
            "typedef uint RAY_FLAG, COMMITTED_STATUS, CANDIDATE_TYPE;"
        }
        _ => return None,
    })
}

/// The error for a name that DXC knows and `hlslc` does not implement.
pub fn why_absent(name: &str) -> Option<String> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let feature = match name {
        "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => {
            return Some(format!("`{name}` can only be indexed"));
        }

        _ if starts(&["CooperativeMatrix", "WaveMatrix", "MatrixVector", "linalg"]) => {
            "cooperative matrices and vectors"
        }
        _ if name.contains("NodeInput") || name.contains("NodeOutput") => "work graphs",
        _ if starts(&["Interlocked"])
            && (name.ends_with("64") || name.ends_with("FloatBitwise")) =>
        {
            "atomics on another type than the memory's own"
        }
        "GetRenderTargetSampleCount"
        | "GetRenderTargetSamplePosition"
        | "IsDebuggingEnabled"
        | "GatherCmpGreen"
        | "GatherCmpBlue"
        | "GatherCmpAlpha"
        | "GatherRaw"
        | "abort"
        | "errorf"
        | "noise" => {
            return Some(format!("`{name}` has no equivalent in Vulkan"));
        }
        _ if starts(&["FeedbackTexture"]) => {
            return Some(format!("`{name}` has no equivalent in Vulkan"));
        }
        _ if starts(&[
            "tex1D",
            "tex2D",
            "tex3D",
            "texCUBE",
            "sampler1D",
            "sampler2D",
            "sampler3D",
            "samplerCUBE",
        ]) =>
        {
            "Direct3D 9's textures"
        }
        _ if starts(&["Process"]) && name.contains("TessFactors") => {
            "the tessellation factor helpers"
        }
        _ if starts(&["RWTexture2DMS"]) => "writable multisampled textures",
        _ => return None,
    };
    Some(format!(
        "`{name}` is not implemented: hlslc does not support {feature}"
    ))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn predeclared(
        &mut self,
        name: Name<'a>,
        in_vk: bool,
    ) -> Result<Option<Entity<'a>>> {
        if let Some(value) = constant(name.text, in_vk) {
            return Ok(Some(Entity::Value(self.constant(
                TypeId::UINT,
                value.into(),
                name.span,
            ))));
        }
        let Some(text) = definition(name.text) else {
            return Ok(None);
        };
        if self.declared_in(ScopeId::PRELUDE, name.text).is_none() {
            let items = self.parse_own(text, &[], name.span)?;
            self.within(ScopeId::PRELUDE, |this| this.item(&items[0], None))?;
        }
        Ok(self.declared_in(ScopeId::PRELUDE, name.text))
    }

    /// Parses HLSL of the compiler's own, whose errors are blamed on the use at `span`.
    pub(super) fn parse_own(
        &mut self,
        text: &'a str,
        types: &[&'a str],
        span: Span,
    ) -> Result<&'a [Item<'a>]> {
        let mut tokens = lexer::tokens_at(self.arena, text, span);
        tokens.push(Token {
            kind: TokenKind::End,
            text: "",
            ..tokens[0]
        });
        parse::parse(self.arena, tokens, types, self.diagnostics)
    }
}
