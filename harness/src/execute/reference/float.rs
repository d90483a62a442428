//! Floating point by Vulkan's "Precision and Operation of SPIR-V Instructions".
//!
//! Each operation works in `f64`, and then rounds to its width. The result carries a radius: how
//! far another conformant device may be from it. For `x = 1.0 / 3.0` and then `x * 3.0`:
//!
//! ```text
//! divide     nominal 0.33333334   radius 2.5 ULP
//! multiply   nominal 1.0          radius 3 × the operand's, and 1 ULP for its own rounding
//! ```
//!
//! A device may also reassociate, which no radius foresees. So a radius is an estimate.

use super::choices::Chooser;
use super::value::{Class, Doubt, Reason, Site, Value};
use half::f16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Real {
    pub value: f64,
    pub doubt: Doubt,
}

impl Real {
    pub fn exact(value: f64) -> Real {
        Real {
            value,
            doubt: Doubt::NONE,
        }
    }

    /// The float that is `width` bits wide, as it is.
    pub fn of(value: Value, width: u8) -> Real {
        let number = match width {
            16 => f16::from_bits(value.bits as u16).to_f64(),
            32 => value.as_f32().into(),
            _ => f64::from_bits(value.bits),
        };
        Real {
            value: number,
            doubt: value.doubt,
        }
    }

    /// The nearest float that is `width` bits wide.
    pub fn to_value(self, width: u8) -> Value {
        let bits = match width {
            16 => f16::from_f64_const(self.value).to_bits().into(),
            32 => (self.value as f32).to_bits().into(),
            _ => self.value.to_bits(),
        };
        Value {
            bits,
            doubt: self.doubt,
        }
    }

    pub fn radius(self) -> f64 {
        self.doubt.radius.into()
    }

    pub fn negated(self) -> Real {
        Real {
            value: -self.value,
            ..self
        }
    }

    pub fn abs(self) -> Real {
        Real {
            value: self.value.abs(),
            ..self
        }
    }

    pub fn doubted(self, doubt: Doubt) -> Real {
        Real {
            doubt: self.doubt.or(doubt),
            ..self
        }
    }
}

/// The execution modes of one width.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FloatMode {
    pub preserves_non_finite: bool,
    /// `None` leaves it to the device.
    pub flushes_denormals: Option<bool>,
    pub rounding: Option<Rounding>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rounding {
    ToNearest,
    ToZero,
    Up,
    Down,
}

/// The arithmetic of one instruction.
#[derive(Clone, Copy)]
pub(super) struct Floats<'a> {
    pub width: u8,
    pub mode: FloatMode,
    pub is_relaxed: bool,
    pub site: Site,
    pub chooser: &'a Chooser,
}

impl<'a> Floats<'a> {
    /// For what no instruction computes, such as blending.
    pub fn fixed_function(width: u8, chooser: &'a Chooser) -> Floats<'a> {
        Floats {
            width,
            mode: FloatMode::default(),
            is_relaxed: false,
            site: 0,
            chooser,
        }
    }

    pub fn doubt(&self, reason: Reason) -> Doubt {
        Doubt::new(reason, self.site)
    }

    pub fn read(&self, value: Value) -> Real {
        self.settle(Real::of(value, self.width))
    }

    pub fn write(&self, real: Real) -> Value {
        real.to_value(self.width)
    }

    /// The smallest normal number, and the step from 1 to the next.
    fn range(width: u8) -> (f64, f64) {
        match width {
            16 => (f16::MIN_POSITIVE.to_f64(), f16::EPSILON.to_f64()),
            32 => (f32::MIN_POSITIVE.into(), f32::EPSILON.into()),
            _ => (f64::MIN_POSITIVE, f64::EPSILON),
        }
    }

    fn step_at(number: f64, width: u8) -> f64 {
        let (smallest, epsilon) = Floats::range(width);
        let power_of_two = f64::from_bits(number.to_bits() & f64::INFINITY.to_bits());
        power_of_two.max(smallest) * epsilon
    }

    /// The unit of Vulkan's error bounds. Doubles need only be as good as singles.
    pub fn ulp(&self, number: f64) -> f64 {
        Floats::step_at(number, self.width.min(32))
    }

    fn nearest(number: f64, width: u8) -> f64 {
        match width {
            16 => f16::from_f64_const(number).to_f64(),
            32 => (number as f32).into(),
            _ => number,
        }
    }

    /// Applies the rules on NaN, infinity and denormals, to an operand or a result.
    fn settle(&self, mut real: Real) -> Real {
        let size = real.value.abs();
        if !size.is_finite() && !self.mode.preserves_non_finite {
            real.doubt = real.doubt.or(self.doubt(Reason::NonFinite));
            if self.chooser.lean() != 0.0 {
                real.value = 0.0;
            }
        } else if size != 0.0 && size < Floats::range(self.width).0 {
            if self.mode.flushes_denormals.is_none() {
                real.doubt = real.doubt.widened(Reason::Denormal, self.site, size);
            }
            if self
                .mode
                .flushes_denormals
                .unwrap_or_else(|| self.chooses_to_flush())
            {
                real.value = 0f64.copysign(real.value);
            }
        }
        real
    }

    /// lavapipe and SwiftShader flush a shader's singles, and tests written on real devices expect it.
    fn chooses_to_flush(&self) -> bool {
        let is_usual = self.width == 32 && self.site != 0;
        is_usual == (self.chooser.lean() == 0.0)
    }

    /// "Correctly rounded": either neighbour, unless a mode says which. The true value is
    /// `real.value + residual`.
    pub fn rounded(&self, real: Real, residual: f64) -> Real {
        let Real { value, mut doubt } = real;
        let mut nearest = Floats::nearest(value, self.width);
        let error = if nearest == value {
            residual
        } else {
            value - nearest
        };
        if error != 0.0 && value.is_finite() && error.abs() > 0.0 {
            let bits = Real::exact(nearest.abs()).to_value(self.width).bits;
            let grows = (error > 0.0) == (value > 0.0);
            let next = if grows {
                bits + 1
            } else {
                bits.saturating_sub(1)
            };
            let other = Real::of(Value::exact(next), self.width)
                .value
                .copysign(value);
            let takes_other = match self.mode.rounding {
                Some(Rounding::ToNearest) => false,
                Some(Rounding::ToZero) => !grows,
                Some(Rounding::Up) => other > nearest,
                Some(Rounding::Down) => other < nearest,
                None => {
                    let gap = (other - nearest).abs();
                    doubt = doubt.widened(Reason::Rounding, self.site, gap);
                    self.chooser.lean() * error > 0.0
                }
            };
            if takes_other {
                nearest = other;
            }
        } else if doubt.class() == Class::Bounded {
            // Another device has other operands, and so may have to round.
            doubt = doubt.with_radius(real.radius() + Floats::step_at(value, self.width));
        }
        self.relax(Real {
            value: nearest,
            doubt,
        })
    }

    /// A result that may be off by `error`.
    pub fn approximate(&self, real: Real, reason: Reason, error: f64) -> Real {
        if !real.value.is_finite() {
            return self.settle(real);
        }
        // Rounding must not take it past the bound.
        let reach = (error - Floats::step_at(real.value, self.width) / 2.0).max(0.0);
        let value = Floats::nearest(real.value + self.chooser.lean() * reach, self.width);
        self.relax(Real {
            value,
            doubt: real.doubt.widened(reason, self.site, error),
        })
    }

    pub fn within_ulps(&self, real: Real, ulps: f64) -> Real {
        self.approximate(real, Reason::Approximation, ulps * self.ulp(real.value))
    }

    /// A function whose precision is that of `formula`. Real devices do better, so its nominal
    /// value is the `accurate` one.
    pub fn inherited(&self, accurate: f64, formula: Real) -> Real {
        if self.chooser.lean() != 0.0 {
            return formula;
        }
        let value = Floats::nearest(accurate, self.width);
        let drift = (value - formula.value).abs();
        let drift = if drift.is_finite() { drift } else { 0.0 };
        let doubt = formula
            .doubt
            .widened(Reason::Approximation, self.site, drift);
        self.settle(Real { value, doubt })
    }

    /// `own`, where a device may give `other` too.
    pub fn either(&self, own: Real, other: Real) -> Real {
        let reach = (own.value - other.value).abs() + other.radius() - own.radius();
        if !(reach > 0.0 && reach.is_finite()) {
            return own;
        }
        Real {
            value: if self.chooser.lean() < 0.0 {
                other.value
            } else {
                own.value
            },
            doubt: own.doubt.widened(Reason::Approximation, self.site, reach),
        }
    }

    fn relax(&self, mut real: Real) -> Real {
        if self.is_relaxed && Floats::nearest(real.value, 16) != real.value {
            let step = Floats::step_at(real.value, 16);
            real.doubt = real.doubt.widened(Reason::Relaxed, self.site, step);
            if self.chooser.lean() != 0.0 {
                real.value = Floats::nearest(real.value, 16);
            }
        }
        self.settle(real)
    }

    pub fn add(&self, a: Real, b: Real) -> Real {
        let value = a.value + b.value;
        // Knuth's two-sum gives what the sum in f64 has lost.
        let part = value - a.value;
        let residual = (a.value - (value - part)) + (b.value - part);
        let doubt = a.doubt.or(b.doubt).with_radius(a.radius() + b.radius());
        self.rounded(Real { value, doubt }, residual)
    }

    pub fn subtract(&self, a: Real, b: Real) -> Real {
        self.add(a, b.negated())
    }

    pub fn multiply(&self, a: Real, b: Real) -> Real {
        let value = a.value * b.value;
        // The product of two narrower floats is exact in f64.
        let residual = if self.width == 64 {
            a.value.mul_add(b.value, -value)
        } else {
            0.0
        };
        let mut doubt = a.doubt.or(b.doubt);
        if !doubt.is_exact() {
            let spread = a.radius() * (b.value.abs() + b.radius()) + b.radius() * a.value.abs();
            doubt = doubt.with_radius(spread);
        }
        self.rounded(Real { value, doubt }, residual)
    }

    pub fn divide(&self, a: Real, b: Real) -> Real {
        let value = a.value / b.value;
        let least = b.value.abs() - b.radius();
        let mut doubt = a.doubt.or(b.doubt);
        if b.radius() > 0.0 && least <= 0.0 {
            doubt = doubt.or(self.doubt(Reason::Overlap));
        } else if !doubt.is_exact() {
            doubt = doubt.with_radius((a.radius() + value.abs() * b.radius()) / least);
        }
        if value == 0.0 && a.value == 0.0 {
            return Real { value, doubt };
        }
        if b.value.is_finite() && b.value.abs() > 1.0 / Floats::range(self.width).0 {
            doubt = doubt.or(self.doubt(Reason::Unbounded));
        }
        self.within_ulps(Real { value, doubt }, 2.5)
    }

    /// The result of a function whose operand or true value is not a finite number. It is open as
    /// any NaN is, and no execution mode keeps it.
    pub fn outside_domain(&self, real: Real) -> Real {
        let value = if self.chooser.lean() == 0.0 {
            real.value
        } else {
            0.0
        };
        Real { value, ..real }.doubted(self.doubt(Reason::OutsideDomain))
    }

    /// A continuous function of `x`, with only the error that `x` brings to it.
    pub fn carried(&self, x: Real, function: impl Fn(f64) -> f64) -> Real {
        let value = function(x.value);
        let mut doubt = x.doubt;
        if value.is_nan() && !x.value.is_nan() {
            return self.outside_domain(Real { value, doubt });
        } else if doubt.class() == Class::Bounded {
            let [low, high] = [-1.0, 1.0].map(|side| function(x.value + side * x.radius()));
            doubt = match low.is_finite() && high.is_finite() {
                true => doubt.with_radius((low - value).abs().max((high - value).abs())),
                false => self.doubt(Reason::Overlap),
            };
        }
        Real { value, doubt }
    }

    /// A function that moves in steps, such as `floor`. It is exact unless a step is within reach.
    pub fn stepped(&self, x: Real, function: impl Fn(f64) -> f64) -> Real {
        let doubt = match x.doubt.class() {
            Class::Bounded if function(x.value - x.radius()) == function(x.value + x.radius()) => {
                Doubt::NONE
            }
            Class::Bounded => self.doubt(Reason::Overlap),
            _ => x.doubt,
        };
        Real {
            value: function(x.value),
            doubt,
        }
    }

    /// How sure any comparison of the two is.
    pub fn order_doubt(&self, a: Real, b: Real) -> Doubt {
        let doubt = a.doubt.or(b.doubt);
        match doubt.class() {
            Class::Bounded if (a.value - b.value).abs() > a.radius() + b.radius() => Doubt::NONE,
            Class::Bounded => self.doubt(Reason::Overlap),
            _ => doubt,
        }
    }

    /// Of a number and a NaN, it gives the number.
    pub fn min(&self, a: Real, b: Real) -> Real {
        let lower = if b.value < a.value || a.value.is_nan() {
            b
        } else {
            a
        };
        match self.order_doubt(a, b).is_exact() {
            true => lower,
            false => Real {
                doubt: a.doubt.or(b.doubt),
                ..lower
            },
        }
    }

    pub fn max(&self, a: Real, b: Real) -> Real {
        self.min(a.negated(), b.negated()).negated()
    }

    pub fn clamp(&self, x: Real, low: f64, high: f64) -> Real {
        self.min(self.max(x, Real::exact(low)), Real::exact(high))
    }

    pub fn dot(&self, a: &[Real], b: &[Real]) -> Real {
        let products = a.iter().zip(b).map(|(&a, &b)| self.multiply(a, b));
        products
            .reduce(|sum, product| self.add(sum, product))
            .unwrap_or_default()
    }

    /// `x - y × whole(x / y)`.
    pub fn remainder(&self, x: Real, y: Real, whole: fn(f64) -> f64) -> Real {
        let times = self.stepped(self.divide(x, y), whole);
        let formula = self.subtract(x, self.multiply(y, times));
        match y.value {
            0.0 => formula.doubted(self.doubt(Reason::NoValue)),
            _ => formula,
        }
    }
}
