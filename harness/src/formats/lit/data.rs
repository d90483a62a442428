//! The pipeline's number formats, read and printed as LLVM's YAML library does.

use crate::model::plan::{Format, Numeric};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum DataFormat {
    Hex8,
    Hex16,
    Hex32,
    Hex64,
    UInt16,
    UInt32,
    UInt64,
    Int16,
    Int32,
    Int64,
    /// A half is written as its bits.
    Float16,
    Float32,
    Float64,
    Depth32,
    Bool,
}

use DataFormat::*;

impl DataFormat {
    pub fn size(self) -> usize {
        match self {
            Hex8 => 1,
            Hex16 | UInt16 | Int16 | Float16 => 2,
            Hex32 | UInt32 | Int32 | Float32 | Depth32 | Bool => 4,
            Hex64 | UInt64 | Int64 | Float64 => 8,
        }
    }

    fn numeric(self) -> Numeric {
        match self {
            Int16 | Int32 | Int64 => Numeric::Sint,
            Float16 | Float32 | Float64 | Depth32 => Numeric::Float,
            _ => Numeric::Uint,
        }
    }

    pub fn is_float(self) -> bool {
        self.numeric() == Numeric::Float
    }

    pub fn texel(self, channels: u32) -> Result<Format, String> {
        match (self, channels) {
            (Depth32, 1) => Ok(Format::D32Float),
            (Depth32, _) | (_, 0 | 5..) => Err(format!(
                "there is no format of {channels} {self:?} channels"
            )),
            _ => Ok(Format::Color {
                channels: channels as u8,
                bits: self.size() as u8 * 8,
                numeric: self.numeric(),
            }),
        }
    }

    pub fn encode(self, texts: &[String]) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::with_capacity(texts.len() * self.size());
        for text in texts {
            let bits = self
                .parse(text)
                .ok_or_else(|| format!("`{text}` is not a value of {self:?}"))?;
            bytes.extend(&bits.to_le_bytes()[..self.size()]);
        }
        Ok(bytes)
    }

    fn parse(self, text: &str) -> Option<u64> {
        let text = text.to_ascii_lowercase();
        let (negative, digits) = match text.strip_prefix('-') {
            Some(digits) => (true, digits),
            None => (false, text.strip_prefix('+').unwrap_or(&text)),
        };
        if digits.starts_with(['+', '-']) {
            return None;
        }
        let hex = digits.strip_prefix("0x");
        let bits = self.size() as u32 * 8;
        let sign = u64::from(negative) << (bits - 1);
        match self {
            Float32 | Depth32 => {
                let value: f32 = match hex {
                    Some(hex) => hex_float(hex)? as f32,
                    None => digits.parse().ok()?,
                };
                Some(u64::from(value.to_bits()) | sign)
            }
            Float64 => {
                let value: f64 = match hex {
                    Some(hex) => hex_float(hex)?,
                    None => digits.parse().ok()?,
                };
                Some(value.to_bits() | sign)
            }
            Bool if text == "true" || text == "false" => Some(u64::from(text == "true")),
            _ => {
                let (digits, radix) = split_radix(digits);
                let value = i128::from(u64::from_str_radix(digits, radix).ok()?)
                    * if negative { -1 } else { 1 };
                let lowest = if self.numeric() == Numeric::Sint {
                    -(1 << (bits - 1))
                } else {
                    0
                };
                (lowest..lowest + (1 << bits))
                    .contains(&value)
                    .then_some(value as u64)
            }
        }
    }

    pub fn elements(self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        bytes.chunks_exact(self.size()).map(|element| {
            element
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        })
    }

    pub fn value(self, bits: u64) -> f64 {
        match self {
            Float16 => half::f16::from_bits(bits as u16).to_f64(),
            Float32 | Depth32 => f32::from_bits(bits as u32).into(),
            Float64 => f64::from_bits(bits),
            Int16 | Int32 | Int64 => self.signed(bits) as f64,
            _ => bits as f64,
        }
    }

    fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.size() * 8;
        ((bits << unused) as i64) >> unused
    }

    /// A value as LLVM's offloader prints it, which is what `CHECK` lines expect.
    pub fn print(self, bits: u64) -> String {
        match self {
            Hex8 | Hex16 | Hex32 | Hex64 | Float16 => format!("0x{bits:X}"),
            Int16 | Int32 | Int64 => self.signed(bits).to_string(),
            UInt16 | UInt32 | UInt64 | Bool => bits.to_string(),
            Float32 | Float64 | Depth32 => {
                let sign = if self.signed(bits) < 0 { "-" } else { "" };
                format!("{sign}{}", percent_g(self.value(bits).abs()))
            }
        }
    }

    /// A value in full, with its bits, for the message of a mismatch.
    pub fn describe(self, bits: u64) -> String {
        let value = match self {
            Float64 => format!("{:?}", self.value(bits)),
            Float16 | Float32 | Depth32 => format!("{:?}", self.value(bits) as f32),
            Int16 | Int32 | Int64 => self.print(bits),
            _ => bits.to_string(),
        };
        format!("{value} (0x{bits:0width$x})", width = self.size() * 2)
    }
}

/// An integer's digits without their prefix, and the radix that the prefix names.
fn split_radix(text: &str) -> (&str, u32) {
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8)] {
        if let Some(digits) = text.strip_prefix(prefix)
            && !digits.is_empty()
        {
            return (digits, radix);
        }
    }
    (text, 10)
}

/// Parses what follows `0x` in C's notation for floats. The value is rounded, where the crates for
/// this refuse it.
fn hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?)
        - 4 * i32::try_from(fraction.len().min(1 << 20)).ok()?;
    // The mantissa is scaled in two steps, since the power alone may be out of range.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// C's `%g`, for a value without a sign.
fn percent_g(value: f64) -> String {
    let scientific = format!("{value:.5e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    let exponent: i32 = exponent.parse().expect("Rust printed it");
    let trim = |text: &str| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        }
        .to_owned()
    };
    if (-4..6).contains(&exponent) {
        trim(&format!("{value:.*}", (5 - exponent) as usize))
    } else {
        format!("{}e{exponent:+03}", trim(mantissa))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_c_reads_them() {
        for (format, text, bits) in [
            (Float32, "-0", Some(0x8000_0000)),
            (Float32, "-NaN", Some(0xffc0_0000)),
            (Float32, "Inf", Some(0x7f80_0000)),
            (Float32, "0x10", Some(0x4180_0000)),
            (Float32, "-0x1.8p-1", Some(0xbf40_0000)),
            (Float64, "0x1p-1074", Some(1)),
            (Float64, "0x1.fffffffffffffp+1023", Some(f64::MAX.to_bits())),
            (Float16, "0x3C00", Some(0x3c00)),
            (Float16, "1.0", None),
            (Int16, "-32768", Some(0xffff_ffff_ffff_8000)),
            (Int16, "32768", None),
            (UInt32, "-1", None),
            (UInt32, "010", Some(8)),
            (UInt64, "18446744073709551615", Some(u64::MAX)),
        ] {
            assert_eq!(format.parse(text), bits, "{text}");
        }
    }

    #[test]
    fn floats_are_printed_as_printf_prints_them() {
        let values = [
            0.0,
            -0.0,
            1.5,
            100000.0,
            999999.5,
            0.0001,
            0.00001234567,
            1e100,
            f64::INFINITY,
            -f64::NAN,
        ];
        let printed = values.map(|value| Float64.print(value.to_bits()));
        assert_eq!(
            printed,
            [
                "0",
                "-0",
                "1.5",
                "100000",
                "1e+06",
                "0.0001",
                "1.23457e-05",
                "1e+100",
                "inf",
                "-nan"
            ]
        );
    }
}
