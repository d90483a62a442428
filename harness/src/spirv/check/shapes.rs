//! Compares a type with the shape that the table gives a builtin.

use crate::spirv::{Id, Index, Type};
use hlslc::builtins::{Array, Component, Shape};

/// An integer may have either signedness, and an array whose length is not known has any.
pub(super) fn has_shape(index: &Index, value_type: Id, shape: Shape) -> bool {
    let declared = index.type_by_id(value_type);
    if shape.array != Array::No {
        let (element, length) = match declared {
            Type::Array { element, length } => (element, index.constant(length)),
            Type::RuntimeArray { element } => (element, None),
            _ => return false,
        };
        let fits = match (shape.array, length) {
            (Array::Of(needed), Some(length)) => needed == length,
            _ => true,
        };
        return fits
            && has_shape(
                index,
                element,
                Shape {
                    array: Array::No,
                    ..shape
                },
            );
    }
    if shape.columns > 1 {
        let Type::Matrix { column, count } = declared else {
            return false;
        };
        let column_shape = Shape {
            columns: 1,
            ..shape
        };
        return count == u32::from(shape.columns) && has_shape(index, column, column_shape);
    }
    if shape.width > 1 {
        let Type::Vector { component, count } = declared else {
            return false;
        };
        let scalar_shape = Shape { width: 1, ..shape };
        return count == u32::from(shape.width) && has_shape(index, component, scalar_shape);
    }
    match shape.component {
        Component::Bool => declared == Type::Bool,
        Component::Int | Component::Uint => matches!(declared, Type::Int { bits: 32, .. }),
        Component::Float => {
            declared
                == Type::Float {
                    bits: 32,
                    is_ieee: true,
                }
        }
    }
}

/// A shape as HLSL spells it, such as `float3[3]`.
pub(super) fn shape_name(shape: Shape) -> String {
    let component = format!("{:?}", shape.component).to_lowercase();
    let size = match (shape.columns, shape.width) {
        (1, 1) => String::new(),
        (1, width) => width.to_string(),
        (columns, width) => format!("{columns}x{width}"),
    };
    match shape.array {
        Array::No => format!("{component}{size}"),
        Array::Of(length) => format!("{component}{size}[{length}]"),
        Array::AnyLength => format!("{component}{size}[]"),
    }
}
