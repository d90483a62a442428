//! The commands that set one field of the pipeline's state, by Vulkan's names.

use crate::formats::amber::state::{State, blend_factor, blend_op, stencil_op};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::model::plan::{CompareOp, Cull, FrontFace, Stencil};

pub(super) fn set(state: &mut State, command: &str, tokens: &mut Tokens) -> Result<()> {
    let factor = |tokens: &mut Tokens| constant(tokens, "VK_BLEND_FACTOR_", blend_factor);
    let operation = |tokens: &mut Tokens| constant(tokens, "VK_BLEND_OP_", blend_op);
    match command {
        "primitiveRestartEnable" => state.primitive_restart = truth(tokens)?,
        "depthClampEnable" => state.depth_clamp = truth(tokens)?,
        "rasterizerDiscardEnable" => state.discards_primitives = truth(tokens)?,
        "depthBiasEnable" => state.depth_bias.is_on = truth(tokens)?,
        "logicOpEnable" => state.logic_op.is_on = truth(tokens)?,
        "blendEnable" => state.blend.is_on = truth(tokens)?,
        "depthTestEnable" => state.depth_test.is_on = truth(tokens)?,
        "depthWriteEnable" => state.depth_write = truth(tokens)?,
        "depthBoundsTestEnable" => state.depth_bounds.is_on = truth(tokens)?,
        "stencilTestEnable" => state.stencil.is_on = truth(tokens)?,
        // Each draw names its own topology.
        "topology" => {
            _ = constant(tokens, "VK_PRIMITIVE_TOPOLOGY_", |name| {
                state.topology(&name.to_uppercase())
            })?
        }
        "polygonMode" => {
            state.polygon_mode = constant(tokens, "VK_POLYGON_MODE_", |it| it.parse().ok())?
        }
        "logicOp" => state.logic_op.value = constant(tokens, "VK_LOGIC_OP_", |it| it.parse().ok())?,
        "frontFace" => {
            state.front_face = tokens.choice(&[
                (
                    "VK_FRONT_FACE_COUNTER_CLOCKWISE",
                    FrontFace::CounterClockwise,
                ),
                ("VK_FRONT_FACE_CLOCKWISE", FrontFace::Clockwise),
            ])?
        }
        "cullMode" => {
            let bits = [
                ("NONE", 0),
                ("FRONT_BIT", 1),
                ("BACK_BIT", 2),
                ("FRONT_AND_BACK", 3),
            ];
            let modes = [Cull::None, Cull::Front, Cull::Back, Cull::FrontAndBack];
            state.cull = modes[usize::from(mask(tokens, "VK_CULL_MODE_", &bits)?)];
        }
        "colorWriteMask" => {
            let bits = [("R_BIT", 1), ("G_BIT", 2), ("B_BIT", 4), ("A_BIT", 8)];
            state.write_mask = mask(tokens, "VK_COLOR_COMPONENT_", &bits)?;
        }
        "depthBiasConstantFactor" => state.depth_bias.value.constant = tokens.float()?,
        "depthBiasClamp" => state.depth_bias.value.clamp = tokens.float()?,
        "depthBiasSlopeFactor" => state.depth_bias.value.slope = tokens.float()?,
        "lineWidth" => state.line_width = tokens.float()?,
        "minDepthBounds" => state.depth_bounds.value[0] = tokens.float()?,
        "maxDepthBounds" => state.depth_bounds.value[1] = tokens.float()?,
        "srcColorBlendFactor" => state.blend.value.color.source = factor(tokens)?,
        "dstColorBlendFactor" => state.blend.value.color.destination = factor(tokens)?,
        "srcAlphaBlendFactor" => state.blend.value.alpha.source = factor(tokens)?,
        "dstAlphaBlendFactor" => state.blend.value.alpha.destination = factor(tokens)?,
        "colorBlendOp" => state.blend.value.color.operation = operation(tokens)?,
        "alphaBlendOp" => state.blend.value.alpha.operation = operation(tokens)?,
        "depthCompareOp" => state.depth_test.value = comparison(tokens)?,
        _ => match command.split_once('.') {
            Some(("front", field)) => set_stencil(&mut state.stencil.value[0], field, tokens)?,
            Some(("back", field)) => set_stencil(&mut state.stencil.value[1], field, tokens)?,
            _ => return tokens.fail(format!("`{command}` is not a command")),
        },
    }
    Ok(())
}

fn set_stencil(face: &mut Stencil, field: &str, tokens: &mut Tokens) -> Result<()> {
    let operation = |tokens: &mut Tokens| constant(tokens, "VK_STENCIL_OP_", stencil_op);
    match field {
        "compareOp" => face.test = comparison(tokens)?,
        "failOp" => face.fail = operation(tokens)?,
        "passOp" => face.pass = operation(tokens)?,
        "depthFailOp" => face.depth_fail = operation(tokens)?,
        "compareMask" => face.compare_mask = tokens.stencil_bits()?,
        "writeMask" => face.write_mask = tokens.stencil_bits()?,
        "reference" => face.reference = tokens.stencil_bits()?,
        _ => return tokens.fail(format!("`{field}` is not a field of the stencil state")),
    }
    Ok(())
}

fn truth(tokens: &mut Tokens) -> Result<bool> {
    tokens.parse("true or false", |word| word.to_lowercase().parse().ok())
}

fn comparison(tokens: &mut Tokens) -> Result<CompareOp> {
    constant(tokens, "VK_COMPARE_OP_", |name| name.parse().ok())
}

/// Reads one of Vulkan's constants. `read` gets its name without the prefix, in lower case.
fn constant<T>(tokens: &mut Tokens, prefix: &str, read: impl Fn(&str) -> Option<T>) -> Result<T> {
    tokens.parse(&format!("one of {prefix}*"), |word| {
        read(&word.strip_prefix(prefix)?.to_lowercase())
    })
}

/// Reads the rest of the line as bits, with `|` between them.
fn mask(tokens: &mut Tokens, prefix: &str, bits: &[(&str, u8)]) -> Result<u8> {
    let mut mask = 0;
    while let Some(word) = tokens.next() {
        for name in word.split('|').filter(|name| !name.is_empty()) {
            let known = bits
                .iter()
                .find(|(known, _)| name.strip_prefix(prefix) == Some(known));
            mask |= known
                .ok_or_else(|| tokens.unexpected(&format!("one of {prefix}*"), name))?
                .1;
        }
    }
    Ok(mask)
}
