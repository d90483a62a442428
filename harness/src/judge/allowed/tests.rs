use super::*;
use crate::model::plan::Remarks;
use crate::model::values::Shape;
use crate::spirv::reflect::Layout;
use std::sync::Arc;

const FLOAT: Scalar = Scalar {
    number: Number::Float,
    bits: 32,
};

fn readback(numbers: [f32; 5], doubts: Vec<Doubted>) -> Readback {
    Readback {
        buffers: vec![numbers.map(f32::to_le_bytes).concat()],
        remarks: Remarks {
            doubts,
            ..Remarks::default()
        },
        ..Readback::default()
    }
}

/// Five floats: exact, bounded, steady, changed by a choice, and open though never changed.
fn allowed() -> Allowed {
    let doubt = |floats: std::ops::Range<usize>, certainty, is_tried| Doubted {
        resource: ReadResource::Buffer(0),
        bytes: std::iter::once(4 * floats.start..4 * floats.end).collect(),
        certainty,
        radius: 0.25,
        is_tried,
        cause: String::new(),
    };
    let doubts = vec![
        doubt(1..2, Certainty::Bounded, false),
        doubt(2..3, Certainty::Open, true),
        doubt(4..5, Certainty::Open, false),
    ];
    let buffer = Buffer {
        name: "seen".into(),
        data: vec![0; 20],
        read_back: true,
        ..Buffer::default()
    };
    let plan = Plan {
        buffers: vec![buffer],
        ..Plan::default()
    };
    let other = readback([0.0, 2.25, 3.0, 40.0, 5.0], Vec::new());
    let mut parts = Part::all_of(&plan);
    parts[0].shape = Shape::elements(Arc::new(Layout::Scalar(FLOAT)), 4, 5);
    Allowed::of(
        &plan,
        &readback([0.0, 2.0, 3.0, 4.0, 5.0], doubts),
        [&other].into_iter(),
    )
    .typed_as(&parts)
}

#[test]
fn only_a_broken_promise_is_a_deviation() {
    let deviations = |numbers| {
        let (allowed, actual) = (allowed(), readback(numbers, Vec::new()));
        let all = allowed.deviations(&actual);
        all.map(|it| (it.expected.place(), it.expected.promise))
            .collect::<Vec<_>>()
    };
    assert_eq!(deviations([-0.0, 2.5, 3.0, 9.0, 9.0]), []);
    let broken = [
        ("seen[0]", Promise::Exact),
        ("seen[1]", Promise::Bounded),
        ("seen[2]", Promise::Steady),
    ];
    assert_eq!(
        deviations([1e-30, 2.6, 3.1, 9.0, 9.0]),
        broken.map(|(place, it)| (place.to_owned(), it))
    );
}

#[test]
fn a_byte_of_a_matrix_is_found_in_either_order() {
    let row = |stride| {
        Arc::new(Layout::Vector {
            scalar: FLOAT,
            count: 3,
            stride,
        })
    };
    for (element, stride, path) in [(row(4), 16, "[1][0]"), (row(16), 4, "[0][1]")] {
        let matrix = Layout::Array {
            element,
            count: Some(3),
            stride,
        };
        assert_eq!(expected::scalar_at(&matrix, 17), (path.into(), 16, FLOAT));
        assert_eq!(expected::scalar_at(&matrix, 13).0, " at byte 13");
    }
}
