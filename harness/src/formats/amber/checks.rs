//! What an `EXPECT` or a `probe` asks, and when one number satisfies another.

use super::tokens::{Result, Tokens};
use super::types::Number;
use crate::spirv::reflect::{self, Scalar};
use std::cmp::Ordering;
use std::fmt;

pub(super) enum Check {
    /// The numbers from the byte `offset` on.
    Numbers {
        buffer: usize,
        offset: usize,
        comparison: Comparison,
        tolerances: Vec<Tolerance>,
        numbers: Vec<Number>,
    },
    /// Every pixel of an area has this red, green, blue and perhaps alpha.
    Color {
        buffer: usize,
        area: Area,
        color: Vec<f32>,
        tolerances: Vec<Tolerance>,
    },
    /// `other` holds what is expected of `buffer`.
    Buffers {
        buffer: usize,
        other: usize,
        measure: Measure,
    },
}

impl Check {
    /// The buffer that is checked, and then any that it is compared with.
    pub fn buffers(&self) -> Vec<usize> {
        match *self {
            Check::Numbers { buffer, .. } | Check::Color { buffer, .. } => vec![buffer],
            Check::Buffers { buffer, other, .. } => vec![buffer, other],
        }
    }
}

/// Each is x, y, width and height.
#[derive(Clone, Copy)]
pub(super) enum Area {
    Pixels([u32; 4]),
    /// In fractions of the image. Without a size, it is one pixel.
    Relative {
        corner: [f32; 2],
        size: Option<[f32; 2]>,
    },
}

impl Area {
    pub const WHOLE: Area = Area::Relative {
        corner: [0.0; 2],
        size: Some([1.0; 2]),
    };

    /// The area as x, y, width and height, if it has pixels and all lie in the image.
    pub fn within(self, [columns, rows, _]: [u32; 3]) -> Option<[u32; 4]> {
        let scaled = |[x, y]: [f32; 2]| [(x * columns as f32) as u32, (y * rows as f32) as u32];
        let [x, y, width, height] = match self {
            Area::Pixels(area) => area,
            Area::Relative { corner, size } => {
                let ([x, y], [width, height]) = (scaled(corner), size.map_or([1, 1], scaled));
                [x, y, width, height]
            }
        };
        let fits =
            |start: u32, length: u32, limit| length > 0 && start.saturating_add(length) <= limit;
        (fits(x, width, columns) && fits(y, height, rows)).then_some([x, y, width, height])
    }
}

/// How far two buffers are apart, with the most that is allowed.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Equal,
    RootMeanSquare(f64),
    /// The earth mover's distance between the histograms of each channel.
    EarthMovers(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub(super) enum Comparison {
    #[strum(to_string = "")]
    Equal,
    #[strum(to_string = "other than ")]
    NotEqual,
    #[strum(to_string = "less than ")]
    Less,
    #[strum(to_string = "at most ")]
    LessOrEqual,
    #[strum(to_string = "more than ")]
    Greater,
    #[strum(to_string = "at least ")]
    GreaterOrEqual,
}

impl Comparison {
    /// Whether the value of `scalar` with these bits stands in this relation to `expected`.
    pub fn holds(
        self,
        bits: u64,
        scalar: Scalar,
        expected: Number,
        tolerance: Option<Tolerance>,
    ) -> bool {
        let (actual, expected) = comparable(bits, scalar, expected);
        let is_equal = || match (actual, expected, tolerance) {
            (Number::Int(a), Number::Int(b), None) => a == b,
            (Number::Int(_), Number::Int(_), Some(tolerance)) => {
                actual.distance(expected) <= tolerance.distance(expected.to_f64())
            }
            _ => {
                let expected = expected.to_f64();
                tolerance.unwrap_or(Tolerance::OF_FLOATS).allows(
                    actual.to_f64(),
                    expected,
                    expected,
                )
            }
        };
        let order = match (actual, expected) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(&b)),
            _ => actual.to_f64().partial_cmp(&expected.to_f64()),
        };
        match self {
            Comparison::Equal => is_equal(),
            Comparison::NotEqual => !is_equal(),
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
            Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}

/// The actual value, and the expected one as the type sees it.
fn comparable(bits: u64, scalar: Scalar, expected: Number) -> (Number, Number) {
    let actual = Number::from_bits(bits, scalar);
    let expected = match (scalar.number, scalar.bits) {
        // Amber has no word for infinity, and reads a half's as 65536.
        (reflect::Number::Float, 16)
            if actual.to_f64() * expected.to_f64().signum() == f64::INFINITY =>
        {
            let is_infinity = expected.to_f64().abs() == 65536.0;
            if is_infinity { actual } else { expected }
        }
        (reflect::Number::Float, 16 | 32) => Number::Float((expected.to_f64() as f32).into()),
        (reflect::Number::Float, _) => Number::Float(expected.to_f64()),
        _ if expected.suits(scalar) => Number::Int(expected.to_i128()),
        _ => expected,
    };
    (actual, expected)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tolerance {
    Absolute(f64),
    Percent(f64),
}

impl Tolerance {
    /// What Amber allows where a script gives no tolerance.
    const OF_FLOATS: Tolerance = Tolerance::Percent(1e-6);
    pub const OF_PIXELS: Tolerance = Tolerance::Absolute(0.002);

    /// Reads one to four, which commas may part.
    pub fn read_all(tokens: &mut Tokens) -> Result<Vec<Tolerance>> {
        let parse = |word: &str| match word.strip_suffix('%') {
            Some(percent) => Some(Tolerance::Percent(Number::parse(percent)?.to_f64())),
            None => Some(Tolerance::Absolute(Number::parse(word)?.to_f64())),
        };
        let mut all = Vec::new();
        while all.is_empty() || all.len() < 4 && tokens.peek().and_then(parse).is_some() {
            all.push(
                match (tokens.parse("a tolerance", parse)?, tokens.takes("%")) {
                    (Tolerance::Absolute(percent), true) => Tolerance::Percent(percent),
                    (tolerance, _) => tolerance,
                },
            );
            tokens.takes(",");
        }
        Ok(all)
    }

    /// For a tolerance that stands beside a colour from 0 to 255. Amber applies it to the colour
    /// from 0 to 1, where a tolerance of 1 lets every pixel pass. So from 1 up it counts in levels
    /// here, as its writer meant, and a smaller one keeps Amber's scale.
    pub fn of_levels(self) -> Tolerance {
        match self {
            Tolerance::Absolute(levels) if levels >= 1.0 => {
                Tolerance::Absolute((levels + 0.5) / 255.0)
            }
            _ => self,
        }
    }

    /// One tolerance serves every component. Of several, each serves its own.
    pub fn of_component(all: &[Tolerance], component: usize) -> Option<Tolerance> {
        all.get(if all.len() == 1 { 0 } else { component }).copied()
    }

    /// A percentage is of `base`. A NaN matches any NaN, and an infinity only itself.
    pub fn allows(self, a: f64, b: f64, base: f64) -> bool {
        if !a.is_finite() || !b.is_finite() {
            return a == b || a.is_nan() && b.is_nan();
        }
        (a - b).abs() <= self.distance(base)
    }

    fn distance(self, base: f64) -> f64 {
        match self {
            Tolerance::Absolute(distance) => distance,
            Tolerance::Percent(percent) => percent / 100.0 * base.abs(),
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Tolerance::Absolute(distance) => write!(f, "{distance}"),
            Tolerance::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;
    use super::*;
    use reflect::Number::{Float, Sint, Uint};

    fn holds(
        comparison: Comparison,
        (number, bits): (reflect::Number, u8),
        actual: u64,
        expected: &str,
    ) -> bool {
        comparison.holds(
            actual,
            Scalar { number, bits },
            Number::parse(expected).unwrap(),
            None,
        )
    }

    #[test]
    fn an_integer_is_compared_exactly_and_never_wraps_into_a_match() {
        assert!(!holds(Equal, (Uint, 32), 0xFFFF_FFFF, "-1"));
        assert!(holds(Equal, (Sint, 8), 0x80, "-128") && holds(Less, (Sint, 8), 0x80, "0"));
        assert!(!holds(Equal, (Uint, 8), 0, "256"));
        assert!(!holds(
            Equal,
            (Uint, 64),
            (1 << 63) + 1,
            "9223372036854775808"
        ));
    }

    #[test]
    fn a_nan_and_an_infinity_satisfy_only_what_they_are() {
        let (nan, infinity) = (f32::NAN.to_bits().into(), f32::INFINITY.to_bits().into());
        for comparison in [Equal, Less, LessOrEqual, Greater, GreaterOrEqual] {
            assert!(
                !holds(comparison, (Float, 32), nan, "1.0"),
                "{comparison:?}"
            );
        }
        assert!(holds(Equal, (Float, 32), nan, "NaN"));
        assert!(
            !holds(Equal, (Float, 32), 0, "1.0e39")
                && holds(Equal, (Float, 32), infinity, "1.0e39")
        );
        assert!(
            holds(Equal, (Float, 16), 0x7C00, "65536")
                && !holds(Equal, (Float, 16), 0x7C00, "-65536")
        );
    }
}
