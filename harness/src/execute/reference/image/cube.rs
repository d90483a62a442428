//! The faces of a cube map, by Vulkan's "Cube Map Face Selection".

/// For each face, the axis and the sign of its s, its t and its outward direction.
const FACES: [[(usize, f64); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

pub(super) fn face_of(direction: [f64; 3]) -> usize {
    // Of equal axes the last is taken, so z wins over y, and y over x.
    let major = (0..3)
        .max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs()))
        .unwrap_or(2);
    2 * major + usize::from(direction[major] < 0.0)
}

/// Where a direction meets the plane of a face, from 0 to 1 across the face.
pub(super) fn on_face(direction: [f64; 3], face: usize) -> [f64; 2] {
    let [s, t, outward] = FACES[face].map(|(axis, sign)| direction[axis] * sign);
    [s, t].map(|along| 0.5 * along / outward.abs() + 0.5)
}

/// The face and the texel that lie just over an edge of `face`, where `texel` would be.
pub(super) fn across_edge(face: usize, texel: [i64; 2], size: i64) -> (usize, [i64; 2]) {
    let [s, t] = texel.map(|index| match index {
        // A direction only just past the edge keeps its place along it.
        ..0 => -1.0 - 1e-9,
        _ if index >= size => 1.0 + 1e-9,
        _ => (2 * index + 1) as f64 / size as f64 - 1.0,
    });
    let mut direction = [0.0; 3];
    for ((axis, sign), along) in FACES[face].into_iter().zip([s, t, 1.0]) {
        direction[axis] = sign * along;
    }
    let other = face_of(direction);
    (
        other,
        on_face(direction, other).map(|along| ((along * size as f64) as i64).clamp(0, size - 1)),
    )
}
