//! Clipping, and the way from clip space to the framebuffer.

use crate::model::plan::Viewport;

/// Positions in the framebuffer are whole numbers of this part of a pixel.
pub(super) const SUBPIXELS: i64 = 256;

/// How many viewports wide a polygon may be. Within that, the scissor does the clipping.
const GUARD_BAND: f64 = 64.0;

/// A corner of a clipped primitive.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: [f64; 4],
    /// How much of each of the primitive's vertices it is.
    pub weights: [f64; 3],
}

/// A corner in the framebuffer.
#[derive(Clone, Copy)]
pub(super) struct Projected {
    /// In subpixels.
    pub at: [i64; 2],
    /// How many subpixels away a device may snap it.
    pub slack: i64,
    pub depth: f64,
    pub inverse_w: f64,
    pub weights: [f64; 3],
}

/// Keeps the part of a point, a line or a polygon that is in the view volume, or with
/// `has_guard_band` near it.
pub(super) fn clip(
    mut corners: Vec<Corner>,
    clips_depth: bool,
    has_guard_band: bool,
) -> Vec<Corner> {
    let (is_closed, band) = (
        corners.len() > 2,
        if has_guard_band { GUARD_BAND } else { 1.0 },
    );
    let planes = [
        [1.0, 0.0, 0.0, band],
        [-1.0, 0.0, 0.0, band],
        [0.0, 1.0, 0.0, band],
        [0.0, -1.0, 0.0, band],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, -1.0, 1.0],
    ];
    for plane in &planes[..if clips_depth { 6 } else { 4 }] {
        let distance = |corner: &Corner| {
            (0..4)
                .map(|axis| plane[axis] * corner.position[axis])
                .sum::<f64>()
        };
        let mut kept = Vec::new();
        for (index, corner) in corners.iter().enumerate() {
            let next = &corners[(index + 1) % corners.len()];
            let (here, there) = (distance(corner), distance(next));
            if here >= 0.0 {
                kept.push(*corner);
            }
            if here * there < 0.0 && (is_closed || index == 0) {
                let mix = |a: f64, b: f64| a + (b - a) * here / (here - there);
                kept.push(Corner {
                    position: std::array::from_fn(|axis| {
                        mix(corner.position[axis], next.position[axis])
                    }),
                    weights: std::array::from_fn(|vertex| {
                        mix(corner.weights[vertex], next.weights[vertex])
                    }),
                });
            }
        }
        corners = kept;
    }
    corners.retain(|corner| corner.position[3] > 0.0);
    corners
}

/// `subpixel_bits` is the device's subPixelPrecisionBits.
pub(super) fn project(corner: &Corner, viewport: &Viewport, subpixel_bits: u32) -> Projected {
    let (rect, [near, far]) = (
        viewport.rect.map(f64::from),
        viewport.depth_range.map(f64::from),
    );
    let inverse_w = 1.0 / corner.position[3];
    let exact = [0, 1].map(|axis| {
        (rect[axis] + rect[axis + 2] / 2.0 * (1.0 + corner.position[axis] * inverse_w))
            * SUBPIXELS as f64
    });
    let grid = (SUBPIXELS >> subpixel_bits.min(SUBPIXELS.ilog2())) as f64;
    let is_on_grid = exact
        .iter()
        .all(|it| (it - (it / grid).round() * grid).abs() < 0.01);
    Projected {
        at: exact.map(|it| it.round_ties_even() as i64),
        slack: if is_on_grid { 0 } else { grid as i64 },
        depth: near + (far - near) * corner.position[2] * inverse_w,
        inverse_w,
        weights: corner.weights,
    }
}
