//! Cuts a patch's domain into primitives, by Vulkan's chapter "Tessellation".
//!
//! Triangles and quads are rings within rings. Each side of a ring is stitched to the same side of
//! the next one in, which has other points:
//!
//! ```text
//! outer   o───────o───────o
//!          ╲    ╱ │ ╲    ╱
//! inner      i────i────i
//! ```

use std::collections::HashMap;

/// Coordinates are whole numbers of this part of 1, so that both `x` and `1 - x` are exact.
pub(super) const UNITS: f64 = 65536.0;
const MAX_LEVEL: f64 = 64.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Domain {
    Triangles,
    Quads,
    Isolines,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

type Point = [f64; 2];

#[derive(Default)]
pub(super) struct Tessellated {
    /// u and v.
    pub points: Vec<Point>,
    /// Lines, or triangles whose area in u and v is positive.
    pub primitives: Vec<Vec<usize>>,
    known: HashMap<[u32; 2], usize>,
}

/// The points from 0 to 1 that cut an edge.
fn subdivide(level: f64, spacing: Spacing) -> Vec<f64> {
    let (level, count) = match spacing {
        Spacing::Equal => (
            level.clamp(1.0, MAX_LEVEL).ceil(),
            level.clamp(1.0, MAX_LEVEL).ceil(),
        ),
        Spacing::FractionalEven => (
            level.clamp(2.0, MAX_LEVEL),
            (level.clamp(2.0, MAX_LEVEL) / 2.0).ceil() * 2.0,
        ),
        Spacing::FractionalOdd => {
            let level = level.clamp(1.0, MAX_LEVEL - 1.0);
            (level, ((level - 1.0) / 2.0).ceil() * 2.0 + 1.0)
        }
    };
    // The two short segments lie beside the middle.
    let count = count as usize;
    let from_start = |index: usize| match index {
        0 => 0.0,
        _ if 2 * index == count => 0.5,
        _ if 2 * index + 1 == count => 0.5 - 0.5 / level,
        _ => index as f64 / level,
    };
    (0..=count)
        .map(|index| {
            if 2 * index <= count {
                from_start(index)
            } else {
                1.0 - from_start(count - index)
            }
        })
        .collect()
}

/// An inner level of 1 counts as a little more, unless the whole patch is one primitive.
fn subdivide_inner(level: f64, spacing: Spacing) -> Vec<f64> {
    subdivide(level.max(1.0 + 1.0 / UNITS * 4.0), spacing)
}

fn along(from: Point, to: Point, cuts: &[f64]) -> Vec<Point> {
    cuts.iter()
        .map(|cut| [0, 1].map(|axis| from[axis] + cut * (to[axis] - from[axis])))
        .collect()
}

impl Tessellated {
    pub fn new(domain: Domain, spacing: Spacing, outer: [f64; 4], inner: [f64; 2]) -> Tessellated {
        let mut own = Tessellated::default();
        let (outer, inner) = match domain {
            Domain::Triangles => (&outer[..3], &inner[..1]),
            Domain::Quads => (&outer[..], &inner[..]),
            Domain::Isolines => (&outer[..2], &inner[..0]),
        };
        if outer.iter().any(|level| *level <= 0.0 || level.is_nan()) {
            return own;
        }
        let is_whole = outer
            .iter()
            .chain(inner)
            .all(|&level| subdivide(level.max(1.0), spacing).len() == 2);
        let edges: Vec<_> = outer
            .iter()
            .map(|&level| subdivide(level, spacing))
            .collect();
        match domain {
            Domain::Triangles if is_whole => own.triangle([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
            Domain::Triangles => own.triangles(&edges, &subdivide_inner(inner[0], spacing)),
            Domain::Quads if is_whole => {
                own.stitch(&[[0.0, 0.0], [1.0, 0.0]], &[[0.0, 1.0], [1.0, 1.0]])
            }
            Domain::Quads => own.quads(
                &edges,
                [0, 1].map(|axis| subdivide_inner(inner[axis], spacing)),
            ),
            Domain::Isolines => {
                let lines = subdivide(outer[0], Spacing::Equal);
                for &v in &lines[..lines.len() - 1] {
                    for pair in edges[1].windows(2) {
                        let line = vec![own.point([pair[0], v]), own.point([pair[1], v])];
                        own.primitives.push(line);
                    }
                }
            }
        }
        own
    }

    fn point(&mut self, point: Point) -> usize {
        let mut units = point.map(|it| (it * UNITS).round_ties_even() as u32);
        // A point on the long edge of a triangle must stay on it.
        if (point[0] + point[1] - 1.0).abs() < 1e-9 {
            units[1] = UNITS as u32 - units[0];
        }
        *self.known.entry(units).or_insert_with(|| {
            self.points.push(units.map(|it| f64::from(it) / UNITS));
            self.points.len() - 1
        })
    }

    fn triangle(&mut self, [a, mut b, mut c]: [Point; 3]) {
        if (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]) {
            (b, c) = (c, b);
        }
        let triangle = Vec::from([a, b, c].map(|point| self.point(point)));
        self.primitives.push(triangle);
    }

    /// Fills the strip between two rows of points that run the same way.
    fn stitch(&mut self, outer: &[Point], inner: &[Point]) {
        let (mut o, mut i) = (0, 0);
        while o + 1 < outer.len() || i + 1 < inner.len() {
            let outer_lags = (2 * o + 1) * (inner.len() - 1) <= (2 * i + 1) * (outer.len() - 1);
            if i + 1 == inner.len() || o + 1 < outer.len() && outer_lags {
                self.triangle([outer[o], outer[o + 1], inner[i]]);
                o += 1;
            } else {
                self.triangle([outer[o], inner[i + 1], inner[i]]);
                i += 1;
            }
        }
    }

    /// `edges` are those on which u, v and w are zero.
    fn triangles(&mut self, edges: &[Vec<f64>], cuts: &[f64]) {
        let sides = |inset: f64| {
            let (near, far) = (2.0 * inset / 3.0, 1.0 - 4.0 * inset / 3.0);
            let [u, v, w] = [[far, near], [near, far], [near, near]];
            [(v, w), (w, u), (u, v)]
        };
        let mut ring: Vec<_> = sides(0.0)
            .iter()
            .zip(edges)
            .map(|(&(from, to), cuts)| along(from, to, cuts))
            .collect();
        for depth in 1..cuts.len().div_ceil(2) {
            let (inset, own) = (cuts[depth], &cuts[depth..cuts.len() - depth]);
            let own: Vec<_> = own
                .iter()
                .map(|cut| {
                    if own.len() == 1 {
                        0.0
                    } else {
                        (cut - inset) / (1.0 - 2.0 * inset)
                    }
                })
                .collect();
            let next = Vec::from(sides(inset).map(|(from, to)| along(from, to, &own)));
            for (outer, inner) in ring.iter().zip(&next) {
                self.stitch(outer, inner);
            }
            if own.len() == 2 {
                self.triangle([next[0][0], next[1][0], next[2][0]]);
            }
            ring = next;
        }
    }

    /// `edges` are those of u = 0, v = 0, u = 1 and v = 1.
    fn quads(&mut self, edges: &[Vec<f64>], cuts: [Vec<f64>; 2]) {
        let [us, vs] = cuts.each_ref().map(|cuts| &cuts[1..cuts.len() - 1]);
        let row = |us: &[f64], v: f64| us.iter().map(|&u| [u, v]).collect::<Vec<_>>();
        let column = |u: f64, vs: &[f64]| vs.iter().map(|&v| [u, v]).collect::<Vec<_>>();
        for pair in vs.windows(2) {
            self.stitch(&row(us, pair[0]), &row(us, pair[1]));
        }
        self.stitch(&column(0.0, &edges[0]), &column(us[0], vs));
        self.stitch(&row(&edges[1], 0.0), &row(us, vs[0]));
        self.stitch(&column(1.0, &edges[2]), &column(us[us.len() - 1], vs));
        self.stitch(&row(&edges[3], 1.0), &row(us, vs[vs.len() - 1]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_cover_the_domain_once() {
        for spacing in [
            Spacing::Equal,
            Spacing::FractionalEven,
            Spacing::FractionalOdd,
        ] {
            for (domain, whole) in [(Domain::Triangles, 0.5), (Domain::Quads, 1.0)] {
                for (outer, inner) in [
                    ([1.0; 4], [1.0; 2]),
                    ([1.0, 2.5, 7.0, 3.0], [1.0, 4.2]),
                    ([64.0; 4], [5.0, 6.0]),
                ] {
                    let cut = Tessellated::new(domain, spacing, outer, inner);
                    let area = |triangle: &Vec<usize>| {
                        let [a, b, c] = [0, 1, 2].map(|corner| cut.points[triangle[corner]]);
                        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0
                    };
                    let total: f64 = cut.primitives.iter().map(area).sum();
                    assert!((total - whole).abs() < 1e-4, "{outer:?} {inner:?}: {total}");
                }
            }
        }
    }

    #[test]
    fn the_counts_of_points_follow_the_levels() {
        let points = |domain, level| {
            Tessellated::new(domain, Spacing::Equal, [level; 4], [level; 2])
                .points
                .len()
        };
        assert_eq!(
            [0.0, 1.0, 2.0, 3.0].map(|level| points(Domain::Triangles, level)),
            [0, 3, 7, 12]
        );
        assert_eq!(
            [1.0, 2.0, 3.0].map(|level| points(Domain::Quads, level)),
            [4, 9, 16]
        );
        assert_eq!(points(Domain::Isolines, 3.0), 12);
    }
}
