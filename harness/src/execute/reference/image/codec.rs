//! Converts between a format's bytes and a shader's numbers.

use crate::execute::reference::choices::Chooser;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::memory::Memory;
use crate::execute::reference::stop::{Result, unsupported};
use crate::execute::reference::value::{Class, Doubt, Reason, Scalar, Value, ones};
use crate::model::plan::{Channel, Component, Format, Numeric};

/// Red, green, blue and alpha. An integer is extended to 64 bits by its format's sign, and any
/// other number is a float of [`Codec::float_width`].
pub(in super::super) type Texel = [Value; 4];

/// How far from a whole code a scaled number may be, and still give that code on every device.
const CODE_SLACK: f64 = 0.01;

pub(in super::super) struct Codec {
    pub bytes: usize,
    pub numeric: Numeric,
    /// With the place of each in a [`Texel`].
    components: Vec<(usize, Component)>,
    float_width: u8,
}

impl Codec {
    pub fn of(format: Format) -> Codec {
        let place = |component: Component| match component.channel {
            Channel::Red | Channel::Depth | Channel::Stencil => Some((0, component)),
            Channel::Green => Some((1, component)),
            Channel::Blue => Some((2, component)),
            Channel::Alpha => Some((3, component)),
            Channel::Exponent => None,
        };
        let components: Vec<_> = format.components().into_iter().filter_map(place).collect();
        let float_width = components[0].1.bits.max(32);
        Codec {
            bytes: format.bytes(),
            numeric: format.numeric(),
            components,
            float_width,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.numeric, Numeric::Uint | Numeric::Sint)
    }

    pub fn has_channel(&self, channel: usize) -> bool {
        self.components.iter().any(|(place, _)| *place == channel)
    }

    /// A whole number, as a channel of a texel.
    pub fn number(&self, number: u8) -> Value {
        if self.is_integer() {
            Value::exact(number)
        } else {
            Real::exact(number.into()).to_value(self.float_width)
        }
    }

    /// A word of a clear value, as a channel of a texel.
    pub fn widen(&self, word: u32) -> Value {
        let is_signed = self.numeric == Numeric::Sint;
        self.channel_of(
            Value::exact(word),
            Scalar {
                width: 32,
                is_float: !self.is_integer(),
                is_signed,
            },
        )
    }

    pub fn channel_of(&self, value: Value, scalar: Scalar) -> Value {
        match self.numeric {
            Numeric::Sint => Value {
                bits: value.signed(scalar.width) as u64,
                ..value
            },
            _ if scalar.is_float && scalar.width != self.float_width => {
                Real::of(value, scalar.width).to_value(self.float_width)
            }
            _ => value,
        }
    }

    pub fn to_shader(&self, value: Value, scalar: Scalar, chooser: &Chooser) -> Value {
        if !scalar.is_float {
            return Value {
                bits: value.bits & ones(scalar.width),
                ..value
            };
        }
        if scalar.width == self.float_width {
            return value;
        }
        let floats = Floats::fixed_function(scalar.width, chooser);
        floats.write(floats.rounded(Real::of(value, self.float_width), 0.0))
    }

    fn span(component: Component) -> (usize, usize) {
        let first = component.first_bit as usize / 8;
        (
            first,
            (component.first_bit as usize + usize::from(component.bits)).div_ceil(8) - first,
        )
    }

    pub fn read(&self, memory: &Memory, offset: usize) -> Texel {
        let bytes = &memory.bytes[offset..][..self.bytes];
        let mut texel = [0, 0, 0, 1].map(|number| self.number(number));
        for &(place, component) in &self.components {
            let (first, size) = Codec::span(component);
            let doubt = memory.doubt(offset + first, size);
            let code = Value {
                bits: component.code(bytes),
                doubt,
            };
            texel[place] = match (component.numeric, component.bits) {
                (Numeric::Uint, _) | (Numeric::Float, 32 | 64) => code,
                (Numeric::Sint, bits) => Value {
                    bits: code.signed(bits) as u64,
                    doubt,
                },
                (numeric, _) => {
                    let value = component.value(bytes);
                    let error = match numeric {
                        _ if f64::from(value as f32) == value || value.is_nan() => 0.0,
                        // Vulkan gives the curve no bound. Devices keep within half a code.
                        Numeric::Srgb => 0.5 / 255.0,
                        _ => f64::from(f32::EPSILON) * value.abs(),
                    };
                    Real {
                        value,
                        doubt: doubt.widened(Reason::FixedPoint, 0, error),
                    }
                    .to_value(32)
                }
            };
        }
        texel
    }

    /// Writes the channels whose bits are set in `mask`.
    pub fn write(
        &self,
        memory: &mut Memory,
        offset: usize,
        texel: Texel,
        mask: u8,
        chooser: &Chooser,
    ) -> Result<()> {
        let is_packed = self.components.iter().any(|(_, it)| it.bits % 8 != 0);
        if is_packed && mask & 0xF == 0xF {
            memory.write_bytes(offset, &[0; 4][..self.bytes]);
        }
        for &(place, component) in self
            .components
            .iter()
            .filter(|(place, _)| mask >> place & 1 != 0)
        {
            let mut code = self.encode(component, texel[place], chooser)?;
            let (first, size) = Codec::span(component);
            if is_packed {
                let (old, shift) = (memory.read(offset + first, size), component.first_bit % 8);
                code = Value {
                    bits: old.bits & !(ones(component.bits) << shift) | code.bits << shift,
                    ..code
                }
                .doubted(old.doubt);
            }
            memory.write(offset + first, size, code);
        }
        Ok(())
    }

    fn encode(&self, component: Component, value: Value, chooser: &Chooser) -> Result<Value> {
        let (bits, real) = (component.bits, Real::of(value, self.float_width));
        let integer = |number: i128, low: i128, high: i128| {
            let unfit = if (low..=high).contains(&number) {
                Doubt::NONE
            } else {
                Doubt::new(Reason::Unrepresentable, 0)
            };
            Value {
                bits: number.clamp(low, high) as u64 & ones(bits),
                doubt: value.doubt.or(unfit),
            }
        };
        let (floats, halves) = (
            Floats::fixed_function(32, chooser),
            Floats::fixed_function(16, chooser),
        );
        Ok(match (component.numeric, bits) {
            (Numeric::Uint, _) => integer(value.bits.into(), 0, ones(bits).into()),
            (Numeric::Sint, _) => integer(
                value.signed(64).into(),
                -1 << (bits - 1),
                (1 << (bits - 1)) - 1,
            ),
            (Numeric::Float, 16) if real.value.is_finite() => {
                halves.write(halves.rounded(real, 0.0))
            }
            (Numeric::Float, 16) => halves.write(real),
            (Numeric::Float, _) => value,
            (Numeric::Ufloat, 10 | 11) => {
                let half = halves.write(floats.max(real, Real::exact(0.0)));
                let code = half.bits >> (15 - bits);
                let lost = (Real::of(Value::exact(code << (15 - bits)), 16).value
                    - real.value.max(0.0))
                .abs();
                let step = if lost > 0.0 {
                    real.value.abs() / 32.0
                } else {
                    0.0
                };
                Value {
                    bits: code,
                    doubt: half.doubt.widened(Reason::Rounding, 0, step),
                }
            }
            (Numeric::Srgb, _) if component.channel != Channel::Alpha => {
                let curve = |x: f64| {
                    if x <= 0.003_130_8 {
                        x * 12.92
                    } else {
                        1.055 * x.powf(1.0 / 2.4) - 0.055
                    }
                };
                fixed_point(
                    floats.carried(floats.clamp(real, 0.0, 1.0), curve),
                    ones(bits),
                    bits,
                    chooser,
                )
            }
            (Numeric::Unorm | Numeric::Srgb, _) => {
                fixed_point(floats.clamp(real, 0.0, 1.0), ones(bits), bits, chooser)
            }
            (Numeric::Snorm, _) => {
                fixed_point(floats.clamp(real, -1.0, 1.0), ones(bits - 1), bits, chooser)
            }
            (numeric, _) => {
                return unsupported(format!("writing {numeric} channels of {bits} bits"));
            }
        })
    }
}

fn fixed_point(real: Real, largest: u64, bits: u8, chooser: &Chooser) -> Value {
    let (scaled, spread) = (real.value * largest as f64, real.radius() * largest as f64);
    let nearest = scaled.round_ties_even();
    let is_sure = (scaled - nearest).abs() + spread <= CODE_SLACK;
    let code = match chooser.lean() {
        _ if (scaled - nearest).abs() <= CODE_SLACK => nearest,
        0.0 => nearest,
        lean => {
            if lean > 0.0 {
                scaled.ceil()
            } else {
                scaled.floor()
            }
        }
    };
    let doubt = match real.doubt.class() {
        Class::Exact | Class::Bounded if is_sure => Doubt::NONE,
        _ => real
            .doubt
            .widened(Reason::FixedPoint, 0, 1.0 / largest as f64),
    };
    Value {
        bits: code as i64 as u64 & ones(bits),
        doubt,
    }
}
