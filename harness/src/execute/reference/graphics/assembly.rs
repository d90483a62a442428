//! Which vertices make each primitive, by Vulkan's "Primitive Topologies".

use crate::model::plan::Topology;

/// The primitives of a run of `count` vertices, as positions in the run.
pub(super) fn assemble(topology: Topology, count: usize) -> Vec<Vec<usize>> {
    let size = (topology.vertices() as usize).max(1);
    let in_strip = 0..(count + 1).saturating_sub(size);
    match topology {
        Topology::LineStrip | Topology::LineStripWithAdjacency => {
            in_strip.map(|i| (i..i + size).collect()).collect()
        }
        Topology::TriangleStrip => in_strip
            .map(|i| vec![i, i + 1 + i % 2, i + 2 - i % 2])
            .collect(),
        Topology::TriangleFan => in_strip.map(|i| vec![i + 1, i + 2, 0]).collect(),
        Topology::TriangleStripWithAdjacency => {
            let triangles = count.saturating_sub(4) / 2;
            let triangle = |number: usize| {
                let i = 2 * number;
                let before = if number == 0 { 1 } else { i - 2 };
                let after = if number + 1 == triangles {
                    i + 5
                } else {
                    i + 6
                };
                match number % 2 {
                    0 => vec![i, before, i + 2, after, i + 4, i + 3],
                    _ => vec![i, i + 3, i + 4, after, i + 2, before],
                }
            };
            (0..triangles).map(triangle).collect()
        }
        _ => (0..count / size)
            .map(|i| (i * size..(i + 1) * size).collect())
            .collect(),
    }
}

/// What is left of a primitive where no geometry shader looks at its neighbours.
pub(super) fn without_adjacency<T: Clone>(vertices: &[T]) -> Vec<T> {
    match vertices.len() {
        4 => vertices[1..3].to_vec(),
        6 => vertices.iter().step_by(2).cloned().collect(),
        _ => vertices.to_vec(),
    }
}
