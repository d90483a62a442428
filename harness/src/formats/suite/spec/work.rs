//! Dispatches, draws with their state, and ray launches.

use super::FormatName;
use super::layer::{Layer, layered};
use crate::judge::compare::Value;
use crate::model::plan::{BasicBlendOp, BlendFactor, CompareOp, StencilOp};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

layered! {
    struct DispatchSpec {
        groups: Option<[u32; 3]>,
        base: Option<[u32; 3]>,
    }
}

layered! {
    struct DrawSpec {
        /// Counts indices where the pass has them.
        vertices: Option<u32>,
        instances: Option<u32>,
        first_vertex: Option<u32>,
        first_instance: Option<u32>,
        first_index: Option<u32>,
        vertex_offset: Option<i32>,
        /// For mesh shaders.
        groups: Option<[u32; 3]>,
    }
}

/// Written as one draw, or as a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Draws(pub Vec<DrawSpec>);

impl<'de> Deserialize<'de> for Draws {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrSeveral).map(Draws)
    }
}

struct OneOrSeveral;

impl<'de> Visitor<'de> for OneOrSeveral {
    type Value = Vec<DrawSpec>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a draw, or a list of draws")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(access))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Self::Value, A::Error> {
        Ok(vec![DrawSpec::deserialize(MapAccessDeserializer::new(
            access,
        ))?])
    }
}

layered! {
    struct AttributeSpec {
        /// By default, its place in the list.
        location: Option<u32>,
        format: Option<FormatName>,
        per_instance: Option<bool>,
        data: Vec<Value>,
    }
}

layered! {
    struct ViewportSpec {
        rect: Option<[f32; 4]>,
        depth_range: Option<[f32; 2]>,
        scissor: Option<[u32; 4]>,
    }
}

layered! {
    struct DepthStencilSpec {
        image: Option<String>,
        test: Option<CompareOp>,
        write: Option<bool>,
        /// Fragments are discarded where the stored depth is outside these.
        bounds: Option<[f32; 2]>,
        stencil: Option<StencilSpec>,
    }
}

layered! {
    /// Alpha is blended as the colour is, unless it has keys of its own.
    struct BlendSpec {
        source: Option<BlendFactor>,
        destination: Option<BlendFactor>,
        operation: Option<BasicBlendOp>,
        source_alpha: Option<BlendFactor>,
        destination_alpha: Option<BlendFactor>,
        alpha_operation: Option<BasicBlendOp>,
    }
}

layered! {
    struct DepthBiasSpec {
        constant: Option<f32>,
        slope: Option<f32>,
        clamp: Option<f32>,
    }
}

layered! {
    struct StencilSpec {
        test: Option<CompareOp>,
        reference: Option<u8>,
        pass: Option<StencilOp>,
        fail: Option<StencilOp>,
        depth_fail: Option<StencilOp>,
    }
}

layered! {
    struct ShadingRateSpec {
        size: Option<[u32; 2]>,
        from_primitive: Option<bool>,
    }
}

layered! {
    /// Tables that are left out list the pass's shaders of that stage, in order.
    struct TraceSpec {
        size: Option<[u32; 3]>,
        max_recursion: Option<u32>,
        miss: Option<Vec<String>>,
        callable: Option<Vec<String>>,
        hit_groups: Option<Vec<HitGroupSpec>>,
        /// Shader record data by the shader's name, as 32-bit numbers.
        records: crate::support::yaml::Map<Vec<Value>>,
    }
}

layered! {
    struct HitGroupSpec {
        closesthit: Option<String>,
        anyhit: Option<String>,
        intersection: Option<String>,
        record: Vec<Value>,
    }
}
