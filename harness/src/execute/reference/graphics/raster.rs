//! Which samples a primitive covers, and where each lies on it. A point, a line and a clipped
//! triangle all become a convex outline.

use super::clip::{Projected, SUBPIXELS};

/// Vulkan's "Standard Sample Locations", in sixteenths of a pixel.
pub(super) fn sample_locations(samples: u32) -> &'static [[i64; 2]] {
    match samples {
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        8 => &[
            [9, 5],
            [7, 11],
            [13, 9],
            [5, 3],
            [3, 13],
            [1, 7],
            [11, 15],
            [15, 1],
        ],
        16 => &[
            [9, 9],
            [7, 5],
            [5, 10],
            [12, 7],
            [3, 6],
            [10, 13],
            [13, 11],
            [11, 3],
            [6, 14],
            [8, 1],
            [4, 2],
            [2, 12],
            [0, 8],
            [15, 4],
            [14, 15],
            [1, 0],
        ],
        _ => &[[8, 8]],
    }
}

/// What the values on a shape are interpolated between.
pub(super) enum Basis {
    Point { center: Projected, size: f64 },
    Line([Projected; 2]),
    Triangle([Projected; 3]),
}

pub(super) struct Shape {
    /// Clockwise as it is seen, with y down.
    outline: Vec<[i64; 2]>,
    pub basis: Basis,
    /// How far an edge may lie from where another device has it, in subpixels.
    slack: i64,
}

/// A place on a shape.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Of the primitive's vertices, with perspective.
    pub weights: [f64; 3],
    pub depth: f64,
    pub inverse_w: f64,
}

fn cross(a: [i64; 2], b: [i64; 2], point: [i64; 2]) -> i64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

/// Twice the area. It is positive for a polygon that is clockwise as it is seen.
pub(super) fn signed_area(outline: &[[i64; 2]]) -> i64 {
    outline
        .windows(2)
        .map(|pair| cross(outline[0], pair[0], pair[1]))
        .sum()
}

impl Shape {
    fn new(mut outline: Vec<[i64; 2]>, basis: Basis, slack: i64) -> Option<Shape> {
        let area = signed_area(&outline);
        if area < 0 {
            outline.reverse();
        }
        (area != 0).then_some(Shape {
            outline,
            basis,
            slack,
        })
    }

    pub fn point(center: Projected, size: f64) -> Option<Shape> {
        let ([x, y], half) = (center.at, (size * SUBPIXELS as f64 / 2.0) as i64);
        let outline = vec![
            [x - half, y - half],
            [x + half, y - half],
            [x + half, y + half],
            [x - half, y + half],
        ];
        Shape::new(outline, Basis::Point { center, size }, center.slack)
    }

    /// A rectangle, or else a parallelogram whose ends lie along the minor axis.
    pub fn line(ends: [Projected; 2], width: f64, is_rectangle: bool) -> Option<Shape> {
        let ([a, b], half) = (ends.map(|end| end.at), width * SUBPIXELS as f64 / 2.0);
        let [dx, dy] = [0, 1].map(|axis| (b[axis] - a[axis]) as f64);
        let side = match () {
            _ if is_rectangle => [-dy, dx].map(|it| it / dx.hypot(dy)),
            _ if dx.abs() >= dy.abs() => [0.0, 1.0],
            _ => [1.0, 0.0],
        };
        let corner = |end: [i64; 2], sign: f64| {
            [0, 1].map(|axis| end[axis] + (sign * half * side[axis]).round() as i64)
        };
        let outline = vec![
            corner(a, 1.0),
            corner(b, 1.0),
            corner(b, -1.0),
            corner(a, -1.0),
        ];
        // Lines that are not strict may be drawn by another rule.
        Shape::new(outline, Basis::Line(ends), SUBPIXELS / 4)
    }

    pub fn polygon(corners: &[Projected]) -> Option<Shape> {
        let fan = corners
            .windows(2)
            .map(|pair| [corners[0], pair[0], pair[1]]);
        let largest = fan.max_by_key(|[a, b, c]| cross(a.at, b.at, c.at).abs())?;
        let slack = corners.iter().map(|corner| corner.slack).max()?;
        Shape::new(
            corners.iter().map(|corner| corner.at).collect(),
            Basis::Triangle(largest),
            slack,
        )
    }

    /// How many pixels away a device may snap a corner.
    pub fn snap(&self) -> f64 {
        let subpixels = match &self.basis {
            Basis::Line([a, b]) => a.slack.max(b.slack).max(1),
            _ => self.slack,
        };
        subpixels as f64 / SUBPIXELS as f64
    }

    /// The pixels that it may touch, on one axis.
    pub fn span(&self, axis: usize) -> std::ops::Range<i64> {
        let pixels = || {
            self.outline
                .iter()
                .map(|corner| corner[axis].div_euclid(SUBPIXELS))
        };
        pixels().min().unwrap_or(0)..pixels().max().unwrap_or(-1) + 1
    }

    fn edges(&self) -> impl Iterator<Item = ([i64; 2], [i64; 2])> {
        let next = self.outline.iter().cycle().skip(1);
        self.outline
            .iter()
            .copied()
            .zip(next.copied())
            .filter(|(a, b)| a != b)
    }

    /// Whether it covers a point, and whether another device might say otherwise.
    pub fn covers(&self, point: [i64; 2], owns_top_left: bool) -> (bool, bool) {
        let (mut is_inside, mut is_near_edge) = (true, false);
        for (a, b) in self.edges() {
            let (side, [dx, dy]) = (cross(a, b, point), [b[0] - a[0], b[1] - a[1]]);
            let reach = self.slack * (dx.abs() + dy.abs());
            if side < -reach {
                return (false, false);
            }
            let is_top_left = dy < 0 || dy == 0 && dx > 0;
            is_inside &= side > 0 || side == 0 && is_top_left == owns_top_left;
            is_near_edge |= side <= reach;
        }
        (is_inside, is_near_edge)
    }

    /// Whether it touches a pixel at all, and whether it covers the whole of it.
    pub fn overlap(&self, [x, y]: [i64; 2]) -> (bool, bool) {
        let corners = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]
            .map(|corner| corner.map(|it| it * SUBPIXELS));
        let touches = self
            .edges()
            .all(|(a, b)| corners.iter().any(|&corner| cross(a, b, corner) > 0));
        (
            touches,
            self.edges()
                .all(|(a, b)| corners.iter().all(|&corner| cross(a, b, corner) >= 0)),
        )
    }

    /// `point` is in pixels, and may be outside.
    pub fn spot(&self, point: [f64; 2]) -> Spot {
        let from = |corner: &Projected| {
            [0, 1].map(|axis| corner.at[axis] as f64 - point[axis] * SUBPIXELS as f64)
        };
        let (corners, shares) = match &self.basis {
            Basis::Point { center, .. } => (std::slice::from_ref(center), [1.0, 0.0, 0.0]),
            Basis::Line(ends) => {
                let [a, b] = ends.each_ref().map(from);
                let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
                let t = -(a[0] * dx + a[1] * dy) / (dx * dx + dy * dy);
                (&ends[..], [1.0 - t, t, 0.0])
            }
            Basis::Triangle(corners) => {
                let [a, b, c] = corners.each_ref().map(from);
                let whole = cross(corners[0].at, corners[1].at, corners[2].at) as f64;
                (
                    &corners[..],
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (p[0] * q[1] - p[1] * q[0]) / whole),
                )
            }
        };
        let sum = |of: &dyn Fn(&Projected) -> f64| {
            corners
                .iter()
                .zip(shares)
                .map(|(it, share)| share * of(it))
                .sum::<f64>()
        };
        let inverse_w = sum(&|corner| corner.inverse_w);
        let weights = [0, 1, 2]
            .map(|vertex| sum(&|corner| corner.weights[vertex] * corner.inverse_w) / inverse_w);
        Spot {
            weights,
            depth: sum(&|corner| corner.depth),
            inverse_w,
        }
    }
}
