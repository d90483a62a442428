use super::*;

/// A triangle that covers the viewport.
const CORNER: &str =
    "vec4 corner(uint i) { return vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0.25, 1); }\n";
const COVER: &str = "void main() { gl_Position = corner(gl_VertexIndex); }";
const TRIANGLE: DrawRecord = DrawRecord::Vertices {
    count: 3,
    instances: 1,
    first_vertex: 0,
    first_instance: 0,
};

fn viewport(x: u32, width: u32) -> Viewport {
    Viewport {
        rect: [x as f32, 0.0, width as f32, 1.0],
        depth_range: [0.0, 1.0],
        scissor: [x, 0, width, 1],
    }
}

fn draw(records: &[DrawRecord]) -> Vec<Draw> {
    vec![Draw {
        records: records.to_vec(),
        indirect: false,
        indices: None,
    }]
}

/// One triangle, to image 0, which has two pixels.
fn state() -> Graphics {
    let color_targets = vec![Some(ColorTarget::new(0))];
    Graphics {
        viewports: vec![viewport(0, 2)],
        color_targets,
        draws: draw(&[TRIANGLE]),
        ..Graphics::default()
    }
}

fn graphics(shaders: &[(Stage, &str)], words: usize, state: Graphics) -> Plan {
    let texts: Vec<_> = shaders
        .iter()
        .map(|(_, text)| format!("{CORNER}{text}"))
        .collect();
    let shaders: Vec<_> = shaders
        .iter()
        .zip(&texts)
        .map(|((stage, _), text)| (*stage, text.as_str()))
        .collect();
    let images = vec![image(
        UINT,
        [2, 1],
        ImageContents::Cleared(ClearValue::Color([POISON; 4])),
    )];
    Plan {
        images,
        ..plan(&shaders, words, Work::Graphics(Box::new(state)))
    }
}

fn pixels(plan: &Plan) -> Vec<u32> {
    words(&run(plan).images[0].data)
}

fn shows(value: &str) -> String {
    format!("layout(location = 0) out uint target; void main() {{ target = {value}; }}")
}

#[test]
fn indexed_draws_fetch_attributes_directly_or_indirectly() {
    let vertex = "layout(location = 0) in uint own; layout(location = 3) in uint instance;
        void main() { seen[gl_VertexIndex] = own + instance + 1000 * gl_DrawID; gl_Position = vec4(0); gl_PointSize = 1; }";
    let record = |first_index, first_instance| DrawRecord::Indexed {
        count: 1,
        instances: 1,
        first_index,
        vertex_offset: -5,
        first_instance,
    };
    let vertices = |per_instance, location, offset| VertexBuffer {
        buffer: 1,
        stride: 8,
        per_instance,
        attributes: vec![VertexAttribute {
            location,
            offset,
            format: UINT,
        }],
    };
    for (indirect, second) in [(false, 103), (true, 1103)] {
        let indices = Some(IndexBuffer {
            buffer: 2,
            bits: 16,
        });
        let state = Graphics {
            topology: Topology::Points,
            vertex_buffers: vec![vertices(false, 0, 0), vertices(true, 3, 4)],
            draws: vec![Draw {
                records: vec![record(0, 1), record(1, 0)],
                indirect,
                indices,
            }],
            ..Graphics::default()
        };
        let mut plan = graphics(&[(Stage::Vertex, vertex)], 3, state);
        plan.buffers
            .extend([buffer(&[1, 100, 2, 200, 3, 300]), buffer(&[7 << 16 | 5])]);
        assert_eq!(seen(&plan), [201, POISON, second]);
    }
}

#[test]
fn each_sample_of_colour_depth_and_stencil_is_read_back() {
    let pixel = "layout(location = 1) out vec4 target; void main() {
        target = vec4(gl_SampleID, gl_FragCoord.x >= 1, 255, 128) / 255; gl_SampleMask[0] = 13; }";
    let keep = StencilOp::Keep;
    let face = Stencil {
        compare_mask: u8::MAX,
        write_mask: u8::MAX,
        test: CompareOp::Always,
        reference: 9,
        pass: StencilOp::Replace,
        fail: keep,
        depth_fail: keep,
    };
    let state = Graphics {
        color_targets: vec![
            None,
            Some(ColorTarget {
                write_mask: 0b1011,
                ..ColorTarget::new(0)
            }),
        ],
        depth_stencil: Some(DepthStencil {
            image: 1,
            depth_test: Some(CompareOp::Less),
            depth_write: true,
            depth_bounds: None,
            stencil: Some([face; 2]),
        }),
        ..state()
    };
    let mut plan = graphics(&[(Stage::Vertex, COVER), (Stage::Pixel, pixel)], 0, state);
    plan.images = vec![
        Image {
            samples: 4,
            ..image(
                RGBA8,
                [2, 1],
                ImageContents::Cleared(ClearValue::Color([0; 4])),
            )
        },
        Image {
            samples: 4,
            ..image(
                Format::D32FloatS8Uint,
                [2, 1],
                ImageContents::Cleared(ClearValue::DepthStencil {
                    depth: 1.0,
                    stencil: 3,
                }),
            )
        },
    ];
    let images = run(&plan).images;
    assert_eq!(
        words(&images[0].data),
        [
            0x8000_0000,
            0,
            0x8000_0002,
            0x8000_0003,
            0x8000_0100,
            0,
            0x8000_0102,
            0x8000_0103
        ]
    );
    assert_eq!(
        words(&images[1].data),
        [0.25, 1.0, 0.25, 0.25].map(f32::to_bits).repeat(2)
    );
    assert_eq!(images[1].stencil, [9, 3, 9, 9].repeat(2));

    plan.images.iter_mut().for_each(|image| image.samples = 1);
    assert_eq!(
        run(&plan).images[1],
        Texels {
            data: bytes(&[0.25f32.to_bits(); 2]),
            stencil: vec![9, 9]
        }
    );
}

#[test]
fn a_geometry_shader_chooses_layer_and_viewport() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {
        for (int i = 0; i < 3; ++i) { gl_Position = corner(i); gl_Layer = 1; gl_ViewportIndex = 1; EmitVertex(); } }";
    let shaders = [
        (Stage::Vertex, COVER),
        (Stage::Geometry, geometry),
        (Stage::Pixel, &shows("7")),
    ];
    let mut plan = graphics(
        &shaders,
        0,
        Graphics {
            viewports: vec![viewport(0, 1), viewport(1, 1)],
            ..state()
        },
    );
    (plan.images[0].kind, plan.images[0].layers) = (ImageKind::D2Array, 2);
    assert_eq!(pixels(&plan), [POISON, POISON, POISON, 7]);
}

/// With points, since lavapipe 22 draws both views of this file's triangle to one layer.
#[test]
fn multiview_draws_to_the_layers_of_its_mask() {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex == 0 ? -0.5 : 0.5, 0, 0, 1); gl_PointSize = 1; }";
    let pixel = format!(
        "#extension GL_EXT_multiview : require\n{}",
        shows("10 + gl_ViewIndex")
    );
    let state = Graphics {
        view_mask: 0b110,
        topology: Topology::Points,
        ..state()
    };
    let mut plan = graphics(&[(Stage::Vertex, vertex), (Stage::Pixel, &pixel)], 0, state);
    (plan.images[0].kind, plan.images[0].layers) = (ImageKind::D2Array, 3);
    assert_eq!(pixels(&plan), [POISON, POISON, 11, 11, 12, 12]);
}

#[test]
fn patches_are_tessellated() {
    let hull = "layout(vertices = 1) out; void main() { seen[0] = gl_PatchVerticesIn;
        gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }";
    let domain =
        "layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); }";
    let shaders = [
        (Stage::Vertex, COVER),
        (Stage::Hull, hull),
        (Stage::Domain, domain),
        (Stage::Pixel, &shows("7")),
    ];
    let readback = run(&graphics(
        &shaders,
        1,
        Graphics {
            topology: Topology::Patches(3),
            ..state()
        },
    ));
    assert_eq!(
        (words(&readback.buffers[0]), words(&readback.images[0].data)),
        (vec![3], vec![7, 7])
    );
}

#[test]
fn mesh_tasks_are_drawn_directly_or_indirectly() {
    let task = "void main() { seen[gl_WorkGroupID.y] = 1; EmitMeshTasksEXT(1, 1, 1); }";
    let mesh = "layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() { SetMeshOutputsEXT(3, 1);
        for (int i = 0; i < 3; ++i) gl_MeshVerticesEXT[i].gl_Position = corner(i);
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); }";
    require("taskShader");
    for indirect in [false, true] {
        let draws = vec![Draw {
            records: vec![DrawRecord::MeshTasks { groups: [1, 2, 1] }],
            indirect,
            indices: None,
        }];
        let shaders = [
            (Stage::Amplification, task),
            (Stage::Mesh, mesh),
            (Stage::Pixel, &shows("7")),
        ];
        let readback = run(&graphics(&shaders, 3, Graphics { draws, ..state() }));
        assert_eq!(
            (words(&readback.buffers[0]), words(&readback.images[0].data)),
            (vec![1, 1, POISON], vec![7, 7])
        );
    }
}

#[test]
fn an_input_attachment_is_read_at_the_pixel() {
    let pixel = format!(
        "layout(binding = 1, input_attachment_index = 0) uniform usubpassInput below; {}",
        shows("subpassLoad(below).x + 1")
    );
    let mut plan = graphics(
        &[(Stage::Vertex, COVER), (Stage::Pixel, &pixel)],
        0,
        Graphics {
            input_attachments: vec![1],
            ..state()
        },
    );
    plan.images
        .push(image(UINT, [2, 1], ImageContents::Texels(bytes(&[10, 20]))));
    bind(&mut plan, 1, &[Descriptor::InputAttachment(1)]);
    assert_eq!(pixels(&plan), [11, 21]);
}

#[test]
fn state_that_a_device_lacks_is_named() {
    let states = [
        (
            "VK_EXT_conservative_rasterization",
            Graphics {
                conservative: Some(Conservative::Overestimate),
                ..state()
            },
        ),
        (
            "pipelineFragmentShadingRate",
            Graphics {
                shading_rate: Some(ShadingRate {
                    size: [1, 1],
                    from_primitive: false,
                }),
                ..state()
            },
        ),
        (
            "fragmentDensityMap",
            Graphics {
                density_map: Some(1),
                ..state()
            },
        ),
    ];
    for (feature, state) in states {
        let mut plan = graphics(
            &[(Stage::Vertex, COVER), (Stage::Pixel, &shows("7"))],
            0,
            state,
        );
        let density = Format::Color {
            channels: 2,
            bits: 8,
            numeric: Numeric::Unorm,
        };
        plan.images.push(image(
            density,
            [2, 1],
            ImageContents::Cleared(ClearValue::Color([1f32.to_bits(); 4])),
        ));
        match POOL.device().has(feature) {
            true => assert_eq!(pixels(&plan), [7, 7]),
            false => assert_eq!(
                POOL.execute(&plan, Isolation::Shared { name: "" }),
                Execution::Unsupported(feature.into())
            ),
        }
    }
}
