//! The commands of a pipeline that set its fixed state.

use super::Parser;
use crate::formats::amber::state::{State, blend_factor, blend_op, stencil_op};
use crate::formats::amber::tokens::{Result, Tokens};
use crate::model::plan::{Blend, Stencil};

impl Parser<'_> {
    pub(super) fn state_command(&mut self, command: &str, state: &mut State) -> Result<()> {
        let tokens = &mut self.tokens;
        match command {
            "POLYGON_MODE" => state.polygon_mode = tokens.named("fill, line or point")?,
            "PATCH_CONTROL_POINTS" => state.patch_points = Some(tokens.positive()?),
            "VIEWPORT" => state.viewport = Some(viewport(tokens)?),
            "DEPTH" => self.block(command, |parser, key| parser.depth_key(key, state))?,
            "STENCIL" => {
                let faces = tokens.choice(&[
                    ("front", &[0][..]),
                    ("back", &[1]),
                    ("front_and_back", &[0, 1]),
                ])?;
                self.block(command, |parser, key| {
                    if key == "TEST" {
                        return parser
                            .tokens
                            .switch()
                            .map(|is_on| state.stencil.is_on = is_on);
                    }
                    // Each face reads the same value.
                    let before = parser.tokens.clone();
                    for &face in faces {
                        parser.tokens = before.clone();
                        parser.stencil_key(key, &mut state.stencil.value[face])?;
                    }
                    Ok(())
                })?;
            }
            "BLEND" => {
                state.blend.is_on = true;
                self.block(command, |parser, key| {
                    parser.blend_key(key, &mut state.blend.value)
                })?;
            }
            _ => return self.unknown(command, "this kind of pipeline"),
        }
        Ok(())
    }

    fn depth_key(&mut self, key: &str, state: &mut State) -> Result<()> {
        let tokens = &mut self.tokens;
        match key {
            "TEST" => state.depth_test.is_on = tokens.switch()?,
            "WRITE" => state.depth_write = tokens.switch()?,
            "CLAMP" => state.depth_clamp = tokens.switch()?,
            "COMPARE_OP" => state.depth_test.value = tokens.named("a comparison")?,
            // AmberScript gives the bounds, and has no way to turn their test on.
            "BOUNDS" => state.depth_bounds.value = [keyed(tokens, "min")?, keyed(tokens, "max")?],
            "BIAS" => {
                state.depth_bias.is_on = true;
                state.depth_bias.value.constant = keyed(tokens, "constant")?;
                state.depth_bias.value.clamp = keyed(tokens, "clamp")?;
                state.depth_bias.value.slope = keyed(tokens, "slope")?;
            }
            _ => return self.unknown(key, "DEPTH"),
        }
        Ok(())
    }

    fn stencil_key(&mut self, key: &str, face: &mut Stencil) -> Result<()> {
        let tokens = &mut self.tokens;
        let operation = "a stencil operation";
        match key {
            "FAIL_OP" => face.fail = tokens.parse(operation, stencil_op)?,
            "PASS_OP" => face.pass = tokens.parse(operation, stencil_op)?,
            "DEPTH_FAIL_OP" => face.depth_fail = tokens.parse(operation, stencil_op)?,
            "COMPARE_OP" => face.test = tokens.named("a comparison")?,
            "COMPARE_MASK" => face.compare_mask = tokens.stencil_bits()?,
            "WRITE_MASK" => face.write_mask = tokens.stencil_bits()?,
            "REFERENCE" => face.reference = tokens.stencil_bits()?,
            _ => return self.unknown(key, "STENCIL"),
        }
        Ok(())
    }

    fn blend_key(&mut self, key: &str, Blend { color, alpha }: &mut Blend) -> Result<()> {
        let tokens = &mut self.tokens;
        let (factor, operation) = ("a blend factor", "a blend operation");
        match key {
            "SRC_COLOR_FACTOR" => color.source = tokens.parse(factor, blend_factor)?,
            "DST_COLOR_FACTOR" => color.destination = tokens.parse(factor, blend_factor)?,
            "COLOR_OP" => color.operation = tokens.parse(operation, blend_op)?,
            "SRC_ALPHA_FACTOR" => alpha.source = tokens.parse(factor, blend_factor)?,
            "DST_ALPHA_FACTOR" => alpha.destination = tokens.parse(factor, blend_factor)?,
            "ALPHA_OP" => alpha.operation = tokens.parse(operation, blend_op)?,
            _ => return self.unknown(key, "BLEND"),
        }
        Ok(())
    }
}

fn keyed(tokens: &mut Tokens, key: &str) -> Result<f32> {
    tokens.expect(key)?;
    tokens.float()
}

fn viewport(tokens: &mut Tokens) -> Result<([f32; 4], [f32; 2])> {
    let [x, y] = tokens.several(Tokens::float)?;
    tokens.expect("SIZE")?;
    let [width, height] = tokens.several(Tokens::float)?;
    let mut depth_range = [0.0, 1.0];
    while tokens.peek().is_some() {
        let end = tokens.choice(&[("MIN_DEPTH", 0), ("MAX_DEPTH", 1)])?;
        depth_range[end] = tokens.float()?;
    }
    Ok(([x, y, width, height], depth_range))
}
