use super::*;
use crate::spirv::reflect::{Member, Number};
use std::sync::Arc;

const FLOAT: Scalar = Scalar {
    number: Number::Float,
    bits: 32,
};
const UINT: Scalar = Scalar {
    number: Number::Uint,
    bits: 32,
};
const UNWRITTEN: u32 = 0xCDCD_CDCD;

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    crate::support::yaml::parse("test.yaml".as_ref(), text).unwrap()
}

fn check(
    element: Layout,
    extent: Extent,
    words: &[u32],
    expected: &str,
    rule: &str,
) -> Result<Option<Mismatch>, String> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let shape = Shape {
        stride: element.size(),
        element: Arc::new(element),
        extent,
    };
    Observed {
        name: "seen",
        rule: &parse(rule),
        shape,
        bytes: &bytes,
        addresses: Addresses::default(),
    }
    .compare(&parse(expected))
}

fn floats_match(actual: &[f32], expected: &str, rule: &str) -> bool {
    let words: Vec<_> = actual.iter().map(|value| value.to_bits()).collect();
    check(
        Layout::Scalar(FLOAT),
        Extent::Elements(words.len()),
        &words,
        expected,
        rule,
    )
    .unwrap()
    .is_none()
}

#[test]
fn every_kind_of_number_survives_being_written_and_read() {
    let singles = (0..=u32::MAX).step_by(1_000_003).chain([
        0x8000_0000,
        0x7F80_0000,
        0xFF80_0000,
        1,
        0x15AE_43FD,
    ]);
    let samples = (singles.map(|bits| (u64::from(bits), FLOAT)))
        .chain(
            (0..=0xFFFF)
                .step_by(97)
                .map(|bits| (bits, Scalar { bits: 16, ..FLOAT })),
        )
        .chain(
            [1, 0x3FB9_9999_9999_999A, 1 << 63, 0x7FEF_FFFF_FFFF_FFFF]
                .map(|bits| (bits, Scalar { bits: 64, ..FLOAT })),
        )
        .chain([Number::Uint, Number::Sint].into_iter().flat_map(|number| {
            [(u64::MAX, 64), (1 << 63, 64), (0x80, 8), (0xCD, 8)]
                .map(|(value, bits)| (value, Scalar { number, bits }))
        }));
    for (bits, scalar) in samples {
        let text = Value::from_bits(bits, scalar).to_string();
        let back = parse::<Value>(&text).to_bits(scalar).unwrap();
        assert!(
            back == bits || (text == ".nan" && value::numeric(back, scalar).is_nan()),
            "{bits:#x} as {text}"
        );
    }
}

#[test]
fn tolerances_stop_at_their_limit() {
    let above_one = |steps| f32::from_bits(1f32.to_bits() + steps);
    assert!(floats_match(&[above_one(2)], "[1]", "{ ulp: 2 }"));
    assert!(!floats_match(&[above_one(3)], "[1]", "{ ulp: 2 }"));
    assert!(floats_match(&[1.25], "[1]", "{ absolute: 0.25 }"));
    assert!(!floats_match(&[0.74], "[1]", "{ absolute: 0.25 }"));
    assert!(!floats_match(&[-0.0], "[0]", "exact"));
    assert!(floats_match(&[-0.0], "[0]", "{ ulp: 0 }"));
    assert!(floats_match(&[-f32::NAN], "[.nan]", "exact"));
}

#[test]
fn no_tolerance_hides_a_nan_an_infinity_or_an_unwritten_element() {
    for actual in [f32::NAN, f32::INFINITY, f32::from_bits(UNWRITTEN)] {
        assert!(!floats_match(
            &[actual],
            "[3.4028235e38]",
            "{ ulp: 9000000000 }"
        ));
        assert!(!floats_match(&[actual], "[0]", "{ absolute: 1e30 }"));
    }
}

#[test]
fn a_set_ignores_order_repeats_and_unwritten_elements_only() {
    let unwritten = f32::from_bits(UNWRITTEN);
    assert!(floats_match(&[2.0, unwritten, 1.0, 2.0], "[1, 2]", "set"));
    assert!(floats_match(
        &[2.01, 0.99],
        "[1, 2]",
        "{ absolute: 0.1, set: true }"
    ));
    assert!(!floats_match(&[2.0, 2.0], "[1, 2]", "set"));
    assert!(!floats_match(&[1.0, 2.0, 3.0], "[1, 2]", "set"));
    assert!(!floats_match(&[1.0, 2.0, 2.0], "[1, 1, 2]", "set"));
    assert!(!floats_match(&[unwritten], "[1]", "set"));
}

#[test]
fn a_mismatch_names_the_field_the_bits_the_rule_and_the_count() {
    let member = |name: &str, offset, layout| Member {
        name: name.into(),
        offset,
        pointer: None,
        layout: Arc::new(layout),
    };
    let element = Layout::Struct(vec![
        member("id", 0, Layout::Scalar(UINT)),
        member("at", 4, Layout::packed(FLOAT, 2)),
    ]);
    let words = [7, 0, 0, UNWRITTEN, 0, 0.5f32.to_bits()];
    let expected = "[{ id: 7, at: 0 }, { at: [0, 1.5], id: 8 }]";
    assert_eq!(
        check(element, Extent::Elements(2), &words, expected, "{ ulp: 1 }")
            .unwrap()
            .unwrap()
            .message,
        "1 of 2 elements differ (rule: within 1 ULP)\n\
         seen[1].id: expected 8 (0x00000008), actual poison (0xcdcdcdcd: never written)\n\
         seen[1].at.y: expected 1.5 (0x3fc00000), actual 0.5 (0x3f000000)"
    );
}

#[test]
fn an_image_mismatch_names_the_pixel_and_marks_it() {
    let extent = Extent::Pixels {
        layers: 2,
        height: 1,
        width: 2,
        samples: 1,
    };
    let mismatch = check(
        Layout::Scalar(UINT),
        extent,
        &[0, 0, 0, 4],
        "[0, [[0, 2]]]",
        "exact",
    )
    .unwrap()
    .unwrap();
    assert!(
        mismatch
            .message
            .contains("seen pixel (1, 0) layer 1: expected 2 "),
        "{}",
        mismatch.message
    );
    let pictures = mismatch.pictures.unwrap();
    assert_eq!(
        (pictures.expected[(1, 1)].0[0], pictures.actual[(1, 1)].0[0]),
        (128, 255)
    );
    assert_eq!(
        pictures
            .difference
            .pixels()
            .map(|pixel| pixel.0[0])
            .collect::<Vec<_>>(),
        [0, 0, 0, 255]
    );
}

#[test]
fn values_that_do_not_fit_the_resource_are_refused() {
    let error = |expected| {
        check(
            Layout::Scalar(UINT),
            Extent::Elements(2),
            &[1, 2],
            expected,
            "exact",
        )
        .unwrap_err()
    };
    assert_eq!(error("[1]"), ": has 1 items where 2 belong");
    assert_eq!(
        error("[1, -2]"),
        "[1]: `-2` is not a 32-bit unsigned integer"
    );
    assert_eq!(
        error("[1.5, 2]"),
        "[0]: `1.5` is not a 32-bit unsigned integer"
    );
}

#[test]
fn one_written_element_stands_for_one_listed_element() {
    let rule = "{ absolute: 1, set: true }";
    assert!(!floats_match(
        &[4.0, f32::from_bits(UNWRITTEN), 4.0],
        "[3, 4, 5]",
        rule
    ));
    assert!(floats_match(&[4.0, 4.0, 4.0], "[3, 4, 5]", rule));
    assert!(floats_match(&[4.0, 5.0], "[4, 3]", rule));
}

#[test]
fn a_large_set_is_compared() {
    let written: Vec<_> = (0..100_000).map(|index| index as f32).collect();
    let listed = |first: u32| format!("{:?}", Vec::from_iter(first..first + 100_000));
    assert!(floats_match(
        &written,
        &listed(1),
        "{ absolute: 1, set: true }"
    ));
    assert!(!floats_match(&written, &listed(50_000), "set"));
}

#[test]
fn a_number_past_a_floats_range_is_no_infinity() {
    let half = Scalar { bits: 16, ..FLOAT };
    for text in ["70000", "70000.0", "'70000'", "-70000", "1e999"] {
        assert!(parse::<Value>(text).to_bits(half).is_err(), "{text}");
    }
    for (text, bits) in [("65504", 0x7BFF), (".inf", 0x7C00), ("-inf", 0xFC00)] {
        assert_eq!(parse::<Value>(text).to_bits(half), Ok(bits), "{text}");
    }
}
