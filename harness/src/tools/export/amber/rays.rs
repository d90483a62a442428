//! Acceleration structures and ray tracing pipelines.

use super::{Lack, Writer, number, refuse_if};
use crate::model::plan::*;

impl Writer<'_> {
    /// `shaders` are the names of the pass's own. Returns the command that runs the pipeline.
    pub(super) fn ray_tables(
        &mut self,
        pipeline: &str,
        rays: &RayTracing,
        shaders: &[String],
        body: &mut String,
    ) -> Result<String, Lack> {
        let general = |records: &[Record<usize>]| {
            records
                .iter()
                .map(|it| (vec![it.shader], it.data.is_empty()))
                .collect::<Vec<_>>()
        };
        let tables = [
            (
                "RAYGEN",
                general(std::slice::from_ref(&rays.ray_generation)),
            ),
            ("MISS", general(&rays.miss)),
            (
                "HIT",
                rays.hit
                    .iter()
                    .map(|it| (it.shader.shaders().collect(), it.data.is_empty()))
                    .collect(),
            ),
            ("CALL", general(&rays.callable)),
        ];
        *body += &format!("  MAX_RAY_RECURSION_DEPTH {}\n", rays.max_recursion);
        let mut command = format!("RUN {pipeline}");
        for (keyword, records) in tables.iter().filter(|(_, records)| !records.is_empty()) {
            let (table, mut groups) = (keyword.to_lowercase(), String::new());
            for (index, (members, has_no_data)) in records.iter().enumerate() {
                refuse_if(!has_no_data, "the data of a shader record")?;
                refuse_if(members.is_empty(), "an empty hit group")?;
                let members: Vec<_> = members.iter().map(|&it| shaders[it].as_str()).collect();
                *body += &format!(
                    "  SHADER_GROUP {table}_group_{index} {}\n",
                    members.join(" ")
                );
                groups += &format!("    {table}_group_{index}\n");
            }
            *body += &format!("  SHADER_BINDING_TABLE {table}_table\n{groups}  END\n");
            command += &format!(" {keyword} {table}_table");
        }
        let [x, y, z] = rays.size;
        Ok(format!("{command} {x} {y} {z}\n"))
    }

    pub(super) fn acceleration_structure(&mut self, index: usize) -> Result<String, Lack> {
        let (scene, mut instances) = (&self.plan.acceleration_structures[index], String::new());
        for instance in &scene.instances {
            let geometries = scene.bottom_levels[instance.bottom_level]
                .iter()
                .map(geometry);
            let text = format!("\n{}END", geometries.collect::<Result<String, _>>()?);
            let name = self.declare(
                "ACCELERATION_STRUCTURE BOTTOM_LEVEL",
                format!("bottom_{index}_{}", instance.bottom_level),
                text,
            );
            let Instance {
                custom_index,
                hit_group_offset,
                mask,
                flags,
                ..
            } = instance;
            // Amber takes `FLAGS 0` for the start of a block.
            let flags = match flags {
                0 => String::new(),
                _ => format!("    FLAGS {flags}\n"),
            };
            instances += &format!(
                "  BOTTOM_LEVEL_INSTANCE {name}\n    INDEX {custom_index}\n    OFFSET {hit_group_offset}\n    \
                 MASK {mask}\n{flags}    TRANSFORM\n      {}\n    END\n  END\n",
                numbers(&instance.transform)
            );
        }
        Ok(self.declare(
            "ACCELERATION_STRUCTURE TOP_LEVEL",
            format!("scene_{index}"),
            format!("\n{instances}END"),
        ))
    }
}

fn numbers(all: &[f32]) -> String {
    let spelled: Vec<_> = all.iter().map(|&it| number(it)).collect();
    spelled.join(" ")
}

fn geometry(geometry: &Geometry) -> Result<String, Lack> {
    let (kind, rows): (_, Vec<_>) = match &geometry.primitives {
        Primitives::Boxes(boxes) => ("AABBS", boxes.iter().map(|it| numbers(it)).collect()),
        Primitives::Triangles {
            transform: Some(_), ..
        } => return Err("the transform of a geometry".into()),
        Primitives::Triangles {
            vertices,
            indices: None,
            ..
        } => ("TRIANGLES", vertices.iter().map(|it| numbers(it)).collect()),
        Primitives::Triangles {
            vertices,
            indices: Some(indices),
            ..
        } => (
            "TRIANGLES",
            indices
                .iter()
                .map(|&it| numbers(&vertices[it as usize]))
                .collect(),
        ),
    };
    let flags = match (geometry.opaque, geometry.may_repeat_any_hit) {
        (true, true) => "    FLAGS OPAQUE\n",
        (true, false) => "    FLAGS OPAQUE NO_DUPLICATE_ANY_HIT\n",
        (false, false) => "    FLAGS NO_DUPLICATE_ANY_HIT\n",
        (false, true) => "",
    };
    Ok(format!(
        "  GEOMETRY {kind}\n{flags}    {}\n  END\n",
        rows.join("\n    ")
    ))
}
