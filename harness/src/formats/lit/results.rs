//! The rules of a pipeline's `Results`, which treat zeros, NaNs and subnormals as LLVM's runner
//! does.

use super::data::DataFormat;
use super::lower::BufferContents;
use super::pipeline::{Comparison, DenormMode, Pipeline, Rule};
use crate::judge::compare::differences_shown;
use crate::model::case::{Mismatch, WrongNumbers};

pub(super) fn check(comparison: &Comparison, pipeline: &Pipeline) -> Result<(), String> {
    let (actual, expected) = (
        pipeline.buffer(&comparison.actual)?,
        pipeline.buffer(&comparison.expected)?,
    );
    if comparison.actual == comparison.expected {
        return Err(format!("it compares `{}` with itself", comparison.actual));
    }
    let Comparison {
        rule,
        ulps,
        epsilon,
        zero_tolerance,
        ..
    } = comparison;
    match (rule, ulps, epsilon, zero_tolerance) {
        (Rule::Exact, None, None, None) => Ok(()),
        (Rule::Ulp, Some(_), None, _) | (Rule::Epsilon, None, Some(_), None) => {
            if actual.format != expected.format || !actual.format.is_float() {
                return Err("this rule needs two buffers of one float format".into());
            }
            Ok(())
        }
        _ => Err(
            "BufferFloatULP takes ULPT and ZeroTolerance, and BufferFloatEpsilon takes Epsilon"
                .into(),
        ),
    }
}

pub(super) fn find<'a>(buffers: &'a [BufferContents], name: &str) -> &'a BufferContents<'a> {
    buffers
        .iter()
        .find(|contents| contents.buffer.name == name)
        .expect("names are checked when the file is read")
}

pub(super) fn judge(comparison: &Comparison, buffers: &[BufferContents]) -> Option<Mismatch> {
    let (actual, expected) = (
        find(buffers, &comparison.actual),
        find(buffers, &comparison.expected),
    );
    let subject = format!(
        "{} ({} against {})",
        comparison.result, comparison.actual, comparison.expected
    );
    let shape = |contents: &BufferContents| (contents.data.len(), contents.data[0].len());
    if shape(actual) != shape(expected) {
        let [actual, expected] = [actual, expected]
            .map(shape)
            .map(|(count, bytes)| format!("{count} × {bytes} bytes"));
        return Some(Mismatch::new(
            &subject,
            format!("the buffers differ in size: {actual} against {expected}"),
        ));
    }
    let whole = shape(actual)
        .1
        .is_multiple_of(expected.buffer.format.size());
    let format = if whole {
        expected.buffer.format
    } else {
        DataFormat::Hex8
    };
    let (mut lines, mut wrong, mut total) = (String::new(), 0, 0);
    let mut numbers = WrongNumbers::default();
    for (element, (got, wanted)) in actual.data.iter().zip(&expected.data).enumerate() {
        for (index, (got, wanted)) in format
            .elements(got)
            .zip(format.elements(wanted))
            .enumerate()
        {
            total += 1;
            if !allows(comparison, format, got, wanted) {
                wrong += 1;
                match format.is_float() {
                    true => numbers.push_float(total, format.value(wanted), format.value(got)),
                    false => numbers.push_float(total, wanted as f64, got as f64),
                }
                if wrong <= differences_shown() {
                    let element = if actual.data.len() > 1 {
                        format!("[{element}]")
                    } else {
                        String::new()
                    };
                    let (name, wanted, got) = (
                        &comparison.actual,
                        format.describe(wanted),
                        format.describe(got),
                    );
                    lines += &format!("\n  {name}{element}[{index}]: expected {wanted}, got {got}");
                }
            }
        }
    }
    let rule = match (comparison.ulps, comparison.epsilon) {
        (Some(ulps), _) => format!("within {ulps} ULP"),
        (_, Some(epsilon)) => format!("closer than {epsilon}"),
        _ => "exact".to_owned(),
    };
    if wrong == 0 {
        return None;
    }
    let message = format!("{wrong} of {total} values differ (rule: {rule}){lines}");
    Some(Mismatch {
        numbers,
        ..Mismatch::new(&subject, message)
    })
}

fn allows(
    comparison: &Comparison,
    format: DataFormat,
    actual_bits: u64,
    expected_bits: u64,
) -> bool {
    if comparison.rule == Rule::Exact || !format.is_float() {
        return actual_bits == expected_bits;
    }
    let (actual, expected) = (format.value(actual_bits), format.value(expected_bits));
    if actual == expected || actual.is_nan() || expected.is_nan() {
        return actual == expected || actual.is_nan() && expected.is_nan();
    }
    let may_flush = match format {
        DataFormat::Float16 => false,
        DataFormat::Float64 => expected.is_subnormal(),
        _ => (expected as f32).is_subnormal(),
    };
    let is_flushed = actual == 0.0 && actual.is_sign_negative() == expected.is_sign_negative();
    if comparison.denorm_mode == DenormMode::Any && may_flush && is_flushed {
        return true;
    }
    let distance = (actual - expected).abs();
    if let Some(epsilon) = comparison.epsilon {
        return if format == DataFormat::Float64 {
            distance < epsilon
        } else {
            (distance as f32) < epsilon as f32
        };
    }
    if let Some(tolerance) = comparison.zero_tolerance
        && actual.abs().min(expected.abs()) <= tolerance
        && distance <= tolerance
    {
        return true;
    }
    // Only halves count their distance across zero.
    let ordered = |bits: u64| match format {
        DataFormat::Float16 if bits & 0x8000 == 0 => bits | 0x8000,
        DataFormat::Float16 => !bits & 0xffff,
        _ => bits,
    };
    ordered(actual_bits).abs_diff(ordered(expected_bits)) <= comparison.ulps.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(rule: &str, actual: f32, expected: f32) -> bool {
        let text = format!("{{ Result: r, Actual: a, Expected: e, Rule: {rule} }}");
        let comparison = crate::support::yaml::parse("a.test".as_ref(), &text).unwrap();
        allows(
            &comparison,
            DataFormat::Float32,
            actual.to_bits().into(),
            expected.to_bits().into(),
        )
    }

    #[test]
    fn each_rule_has_its_edges() {
        assert!(!allowed("BufferExact", 0.0, -0.0));
        assert!(allowed("BufferFloatULP, ULPT: 0", 0.0, -0.0));
        assert!(allowed("BufferFloatULP, ULPT: 1", 1f32.next_up(), 1.0));
        assert!(!allowed(
            "BufferFloatULP, ULPT: 1",
            1f32.next_up().next_up(),
            1.0
        ));
        assert!(allowed("BufferFloatULP, ULPT: 0", -f32::NAN, f32::NAN));
        assert!(!allowed("BufferFloatULP, ULPT: 9", f32::NAN, f32::INFINITY));
        assert!(allowed("BufferFloatULP, ULPT: 0", 0.0, 1e-40));
        assert!(!allowed("BufferFloatULP, ULPT: 0", -0.0, 1e-40));
        assert!(!allowed(
            "BufferFloatULP, ULPT: 0, DenormMode: Preserve",
            0.0,
            1e-40
        ));
        assert!(allowed(
            "BufferFloatULP, ULPT: 0, ZeroTolerance: 0.01",
            0.0,
            0.005
        ));
        assert!(!allowed(
            "BufferFloatULP, ULPT: 0, ZeroTolerance: 0.01",
            1.0,
            1.005
        ));
        assert!(allowed("BufferFloatEpsilon, Epsilon: 0.5", 1.25, 1.0));
        assert!(!allowed("BufferFloatEpsilon, Epsilon: 0.5", 1.5, 1.0));
    }
}
