//! A module as text that assembles to the same numbers.
//!
//! rspirv writes an infinity as `inf`, and the bits of a half, of a specialisation constant and of
//! a negative `case` as if they were of another type. Those literals are written anew here.

use half::f16;
use rspirv::binary::Disassemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::Op;
use std::collections::HashMap;

pub(super) fn text(module: &Module) -> String {
    let mut globals = HashMap::new();
    // By the result's id as the text has it, such as `%14`.
    let mut literals = HashMap::new();
    for global in &module.types_global_values {
        let Some(id) = global.result_id else {
            continue;
        };
        globals.insert(id, global);
        if matches!(global.class.opcode, Op::Constant | Op::SpecConstant)
            && let Some(own_type) = global.result_type.and_then(|it| globals.get(&it))
            && let Some(literal) = literal(global, own_type)
        {
            literals.insert(format!("%{id}"), literal);
        }
    }
    let mend = |line: &str| {
        let first_word = line.split(' ').next().unwrap_or_default();
        match (literals.get(first_word), line.rsplit_once(' ')) {
            (Some(literal), Some((start, _))) => format!("{start} {literal}"),
            _ if first_word == "OpSwitch" => with_wide_cases_in_hex(line),
            _ => line.to_owned(),
        }
    };
    let lines: Vec<_> = module.disassemble().lines().map(mend).collect();
    lines.join("\n")
}

/// The value of a signed or a float constant.
fn literal(constant: &Instruction, own_type: &Instruction) -> Option<String> {
    use Operand::{LiteralBit32, LiteralBit64};
    let bits = match constant.operands[..] {
        [LiteralBit32(bits)] => bits.into(),
        [LiteralBit64(bits)] => bits,
        _ => return None,
    };
    let (value, width, mantissa_bits) = match (own_type.class.opcode, &own_type.operands[..]) {
        (Op::TypeInt, &[LiteralBit32(width @ 1..=64), LiteralBit32(1)]) => {
            let unused = 64 - width;
            return Some(((bits << unused).cast_signed() >> unused).to_string());
        }
        (Op::TypeFloat, [LiteralBit32(16)]) => (f16::from_bits(bits as u16).to_f64(), 16, 10),
        (Op::TypeFloat, [LiteralBit32(32)]) => (f32::from_bits(bits as u32).into(), 32, 23),
        (Op::TypeFloat, [LiteralBit32(64)]) => (f64::from_bits(bits), 64, 52),
        _ => return None,
    };
    Some(match width {
        _ if !value.is_finite() => infinity_or_nan(bits, width, mantissa_bits),
        64 => value.to_string(),
        _ => (value as f32).to_string(),
    })
}

/// The assembler takes these as hexadecimal floats with an exponent one above the largest: a
/// float's infinity is `0x1p+128`, and its quiet NaN `0x1.8p+128`.
fn infinity_or_nan(bits: u64, width: u32, mantissa_bits: u32) -> String {
    let sign = if (bits >> (width - 1)) & 1 == 1 {
        "-"
    } else {
        ""
    };
    let digits = format!("0x1.{:016x}", bits << (64 - mantissa_bits));
    let exponent_bits = width - 1 - mantissa_bits;
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{digits}p+{}", 1 << (exponent_bits - 1))
}

/// The assembler takes a hexadecimal literal as bits, whether or not its type is signed.
fn with_wide_cases_in_hex(line: &str) -> String {
    let mend = |word: &str| match word.parse::<u64>() {
        Ok(bits) if i32::try_from(bits).is_err() => format!("{bits:#x}"),
        _ => word.to_owned(),
    };
    line.split(' ').map(mend).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use crate::spirv::Module;
    use crate::spirv::testing::assemble;

    #[test]
    fn every_literal_assembles_to_the_same_bits() {
        let constants = [
            ("half", "1.5 -0 65504 0x1p-24 0x1p+16 -0x1.804p+16"),
            (
                "float",
                "0.1 -0 0x1p-149 0x1p+128 -0x1p+128 0x1.8p+128 0x1.000002p+128",
            ),
            (
                "double",
                "0.1 1e300 0x1p-1074 -0x1p+1024 0x1.8000000000001p+1024",
            ),
            ("short", "-1 7"),
            ("int", "-2147483648 7"),
        ];
        let mut text = "%half = OpTypeFloat 16\n%float = OpTypeFloat 32\n%double = OpTypeFloat 64
            %short = OpTypeInt 16 1\n%int = OpTypeInt 32 1\n"
            .to_owned();
        for (own_type, values) in constants {
            for (index, value) in values.split(' ').enumerate() {
                for op in ["OpConstant", "OpSpecConstant"] {
                    text += &format!("%{op}{own_type}{index} = {op} %{own_type} {value}\n");
                }
            }
        }
        text += "%void = OpTypeVoid\n%signature = OpTypeFunction %void
            %main = OpFunction %void None %signature\n%start = OpLabel
            OpSwitch %OpConstantint1 %end -1 %end 2 %end
            %end = OpLabel\nOpReturn\nOpFunctionEnd";
        let module = Module {
            words: assemble(&text),
        };
        let written = module.disassembly();
        assert_eq!(assemble(&written), module.words, "{written}");
    }
}
