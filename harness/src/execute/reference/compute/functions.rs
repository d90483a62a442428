//! The functions of GLSL.std.450, with the error bounds of Vulkan's "Precision of GLSL.std.450
//! Instructions".

use super::{Computation, joint_doubt};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::stop::{Result, unsupported};
use crate::execute::reference::value::{Doubt, Reason, Value, ones};
use rspirv::spirv::GlslStd450Op as Glsl;
use std::f64::consts::PI;

const ONE: Real = Real {
    value: 1.0,
    doubt: Doubt::NONE,
};

impl Computation<'_> {
    pub(super) fn function(&mut self, function: Glsl) -> Result<()> {
        use Glsl::*;
        let highest_bit = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
        match function {
            SAbs => self.map_signed(|[x]| x.wrapping_abs()),
            SSign => self.map_signed(|[x]| x.signum()),
            SMin => self.map_signed(|[a, b]| a.min(b)),
            SMax => self.map_signed(|[a, b]| a.max(b)),
            UMin => self.map_bits(|[a, b]| a.min(b)),
            UMax => self.map_bits(|[a, b]| a.max(b)),
            SClamp | UClamp => self.clamp_integer(function == SClamp),
            FindILsb => self.map_bits(|[x]| highest_bit(x & x.wrapping_neg())),
            FindUMsb => self.map_bits(|[x]| highest_bit(x)),
            FindSMsb => {
                self.map_signed(|[x]| highest_bit(if x < 0 { !x } else { x } as u64) as i64)
            }
            FMin | NMin => self.map_floats(|floats, [a, b]| floats.min(a, b)),
            FMax | NMax => self.map_floats(|floats, [a, b]| floats.max(a, b)),
            FClamp | NClamp => self.map_floats(|floats, [x, low, high]| {
                let clamped = floats.min(floats.max(x, low), high);
                floats.poison_if(low.value > high.value, Reason::ReversedClamp, clamped)
            }),
            FMix => self.map_floats(|floats, [x, y, a]| {
                let own = floats.add(
                    floats.multiply(x, floats.subtract(ONE, a)),
                    floats.multiply(y, a),
                );
                // Devices also regroup it so.
                floats.either(
                    own,
                    floats.add(x, floats.multiply(floats.subtract(y, x), a)),
                )
            }),
            Step => self.map_floats(|floats, [edge, x]| Real {
                value: if x.value < edge.value { 0.0 } else { 1.0 },
                doubt: floats.order_doubt(edge, x),
            }),
            SmoothStep => {
                self.map_floats(|floats, [low, high, x]| floats.smooth_step(low, high, x))
            }
            Fma => self.map_floats(|floats, [a, b, c]| {
                let fused = a.value.mul_add(b.value, c.value);
                floats.inherited(fused, floats.add(floats.multiply(a, b), c))
            }),
            Atan2 => self.map_floats(|floats, [y, x]| floats.atan2(y, x)),
            Pow => self.map_floats(|floats, [x, y]| floats.pow(x, y)),
            Ldexp => self.scale(),
            Modf | ModfStruct | Frexp | FrexpStruct => {
                self.split(matches!(function, Modf | ModfStruct))
            }
            PackDouble2x32 | UnpackDouble2x32 => self.regroup_bits(),
            PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => {
                self.pack(function)
            }
            UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16
            | UnpackHalf2x16 => self.unpack(function),
            Length | Distance | Normalize | Cross | FaceForward | Reflect | Refract
            | Determinant | MatrixInverse => self.geometric(function),
            IMix | InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                unsupported(format!("{function:?} here"))
            }
            _ => self.map_floats(|floats, [x]| floats.unary(function, x)),
        }
    }

    fn clamp_integer(&mut self, is_signed: bool) -> Result<()> {
        let (width, reversed) = (self.width(), self.doubt(Reason::ReversedClamp));
        self.map(|values: [Value; 3]| {
            let [x, low, high] = values.map(|it| {
                if is_signed {
                    it.signed(width).into()
                } else {
                    i128::from(it.bits)
                }
            });
            let doubt = joint_doubt(&values).or(if low > high { reversed } else { Doubt::NONE });
            Ok(Value {
                bits: x.max(low).min(high) as u64 & ones(width),
                doubt,
            })
        })
    }

    fn scale(&mut self) -> Result<()> {
        let (floats, exponent_width) = (
            self.floats(self.width()),
            self.step.arguments[1].scalar.width,
        );
        self.map(|[x, exponent]| {
            let (x, power) = (
                floats.read(x),
                exponent.signed(exponent_width).clamp(-2000, 2000) as i32,
            );
            // In two steps, since the whole factor may be beyond a double.
            let scaled = floats.carried(x, |x| {
                x * 2f64.powi(power / 2) * 2f64.powi(power - power / 2)
            });
            let scaled = floats.rounded(scaled.doubted(exponent.doubt.as_bits()), 0.0);
            Ok(floats.write(floats.poison_if(
                x.value.is_finite() && !scaled.value.is_finite(),
                Reason::NoValue,
                scaled,
            )))
        })
    }

    /// Modf's fraction and whole part, or Frexp's significand and exponent.
    fn split(&mut self, is_modf: bool) -> Result<()> {
        let floats = self.floats(self.width());
        let exponent_of = |x: f64| match x.abs() {
            0.0 => 0.0,
            size => (size.to_bits() >> 52) as f64 - 1022.0,
        };
        self.map_whole(|arguments| {
            let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
            for &x in &arguments[0] {
                let x = floats.read(x);
                if is_modf {
                    let whole = floats.stepped(x, f64::trunc);
                    let fraction = floats.carried(x, |x| {
                        if x.is_infinite() {
                            0.0
                        } else {
                            x - whole.value
                        }
                    });
                    let value = fraction.value.copysign(x.value);
                    firsts.push(floats.write(Real { value, ..fraction }.doubted(whole.doubt)));
                    seconds.push(floats.write(whole));
                    continue;
                }
                let mut exponent = floats.stepped(x, exponent_of);
                if !x.value.is_finite() {
                    exponent = floats.outside_domain(exponent);
                }
                let significand = floats.carried(x, |x| x / 2.0 * (1.0 - exponent.value).exp2());
                firsts.push(floats.write(significand.doubted(exponent.doubt)));
                seconds.push(Value {
                    bits: exponent.value as i64 as u64 & ones(32),
                    doubt: exponent.doubt,
                });
            }
            Ok([firsts, seconds].concat())
        })
    }
}

impl Floats<'_> {
    fn poison_if(&self, condition: bool, reason: Reason, real: Real) -> Real {
        if condition {
            real.doubted(self.doubt(reason))
        } else {
            real
        }
    }

    /// One bound for halves, and another for the wider floats.
    fn by_width(&self, half: f64, wider: f64) -> f64 {
        if self.width == 16 { half } else { wider }
    }

    fn unary(&self, function: Glsl, x: Real) -> Real {
        use Glsl::*;
        let constant = |value: f64| self.rounded(Real::exact(value), 0.0);
        let square = || self.multiply(x, x);
        let exp = |x| self.unary(Exp, x);
        let (accurate, formula): (fn(f64) -> f64, Real) = match function {
            FAbs => return x.abs(),
            FSign => {
                return self.stepped(x, |x| {
                    if x == 0.0 || x.is_nan() {
                        0.0
                    } else {
                        x.signum()
                    }
                });
            }
            Round => return self.round(x),
            RoundEven => return self.stepped(x, f64::round_ties_even),
            Trunc => return self.stepped(x, f64::trunc),
            Floor => return self.stepped(x, f64::floor),
            Ceil => return self.stepped(x, f64::ceil),
            Fract => return self.subtract(x, self.stepped(x, f64::floor)),
            Radians => return self.multiply(x, constant(PI / 180.0)),
            Degrees => return self.multiply(x, constant(180.0 / PI)),
            Sin => return self.periodic(x, f64::sin),
            Cos => return self.periodic(x, f64::cos),
            Atan => {
                return self.within_ulps(self.carried(x, f64::atan), self.by_width(5.0, 4096.0));
            }
            Exp | Exp2 => {
                let power = self.carried(x, if function == Exp { f64::exp } else { f64::exp2 });
                return self.within_ulps(
                    power,
                    self.by_width(1.0, 3.0) + 2.0 * x.value.abs().min(1e3),
                );
            }
            Log => return self.logarithm(x, f64::ln),
            Log2 => return self.logarithm(x, f64::log2),
            Sqrt => return self.sqrt(x),
            InverseSqrt => return self.within_ulps(self.carried(x, |x| 1.0 / x.sqrt()), 2.0),
            Tan => (
                f64::tan,
                self.divide(self.unary(Sin, x), self.unary(Cos, x)),
            ),
            Asin => (
                f64::asin,
                self.atan2(x, self.sqrt(self.subtract(ONE, square()))),
            ),
            Acos => (
                f64::acos,
                self.atan2(self.sqrt(self.subtract(ONE, square())), x),
            ),
            Sinh => (
                f64::sinh,
                self.multiply(self.subtract(exp(x), exp(x.negated())), Real::exact(0.5)),
            ),
            Cosh => (
                f64::cosh,
                self.multiply(self.add(exp(x), exp(x.negated())), Real::exact(0.5)),
            ),
            Tanh => (
                f64::tanh,
                self.divide(self.unary(Sinh, x), self.unary(Cosh, x)),
            ),
            Asinh => (
                f64::asinh,
                self.unary(Log, self.add(x, self.sqrt(self.add(square(), ONE)))),
            ),
            Acosh => (
                f64::acosh,
                self.unary(Log, self.add(x, self.sqrt(self.subtract(square(), ONE)))),
            ),
            _ => {
                let ratio = self.divide(self.add(ONE, x), self.subtract(ONE, x));
                (
                    f64::atanh,
                    self.multiply(self.unary(Log, ratio), Real::exact(0.5)),
                )
            }
        };
        self.inherited(accurate(x.value), formula)
    }

    /// Exactly one half may go either way.
    pub(super) fn round(&self, x: Real) -> Real {
        let nearest = self.stepped(x, f64::round_ties_even);
        if x.value.fract().abs() != 0.5 {
            return nearest;
        }
        let lean = self.chooser.lean();
        let value = if lean == 0.0 {
            nearest.value
        } else {
            x.value + lean / 2.0
        };
        Real { value, ..nearest }.doubted(self.doubt(Reason::Overlap))
    }

    /// As good as `1 / inversesqrt(x)`.
    pub(super) fn sqrt(&self, x: Real) -> Real {
        let root = self.carried(x, f64::sqrt);
        if root.value == 0.0 {
            root
        } else {
            self.within_ulps(root, 4.5)
        }
    }

    fn periodic(&self, x: Real, function: fn(f64) -> f64) -> Real {
        let mut doubt = x.doubt;
        let mut error = self.by_width(2f64.powi(-7), 2f64.powi(-11));
        if x.value.abs() > PI + x.radius() + self.ulp(PI) {
            doubt = doubt.or(self.doubt(Reason::Unbounded));
            error = 1.0;
        }
        self.approximate(
            Real {
                value: function(x.value),
                doubt,
            },
            Reason::Approximation,
            error,
        )
    }

    fn logarithm(&self, x: Real, function: fn(f64) -> f64) -> Real {
        let logarithm = self.carried(x, function);
        if !(0.5..=2.0).contains(&x.value) {
            return self.within_ulps(logarithm, 3.0);
        }
        self.approximate(
            logarithm,
            Reason::Approximation,
            self.by_width(2f64.powi(-7), 2f64.powi(-21)),
        )
    }

    fn atan2(&self, y: Real, x: Real) -> Real {
        let length = x.value.hypot(y.value);
        let doubt = y
            .doubt
            .or(x.doubt)
            .with_radius((x.radius() + y.radius()) / length);
        let angle = self.within_ulps(
            Real {
                value: y.value.atan2(x.value),
                doubt,
            },
            self.by_width(5.0, 4096.0),
        );
        // Left of the origin, the sign of y chooses between half a turn and its opposite.
        let is_on_cut = x.value < 0.0 && y.value.abs() <= y.radius();
        if is_on_cut && (y.radius() > 0.0 || !self.mode.preserves_non_finite) {
            let angle = if self.chooser.lean() < 0.0 {
                angle.negated()
            } else {
                angle
            };
            return angle.doubted(self.doubt(Reason::ZeroSign));
        }
        self.poison_if(length == 0.0, Reason::NoValue, angle)
    }

    fn pow(&self, x: Real, y: Real) -> Real {
        if x.value == 0.0 && y.value > 0.0 {
            return Real {
                value: 0.0,
                doubt: x.doubt.or(y.doubt).as_bits(),
            };
        }
        let formula = self.unary(Glsl::Exp2, self.multiply(y, self.unary(Glsl::Log2, x)));
        let accurate = if x.value < 0.0 {
            f64::NAN
        } else {
            x.value.powf(y.value)
        };
        let power = self.inherited(accurate, formula);
        if !accurate.is_finite() {
            return self.outside_domain(power);
        }
        self.poison_if(x.value <= 0.0, Reason::NoValue, power)
    }

    fn smooth_step(&self, low: Real, high: Real, x: Real) -> Real {
        let t = self.clamp(
            self.divide(self.subtract(x, low), self.subtract(high, low)),
            0.0,
            1.0,
        );
        let slope = self.subtract(Real::exact(3.0), self.multiply(Real::exact(2.0), t));
        self.poison_if(
            low.value >= high.value,
            Reason::NoValue,
            self.multiply(self.multiply(t, t), slope),
        )
    }
}
