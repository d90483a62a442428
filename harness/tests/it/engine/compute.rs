use super::*;

#[test]
fn a_dispatch_has_its_base_constants_and_push_constants() {
    let text = "layout(constant_id = 7) const uint scale = 0; layout(push_constant) uniform P { uint add; };
        void main() { seen[gl_WorkGroupID.x] = gl_WorkGroupID.x * scale + add; }";
    let mut plan = plan(
        &[(Stage::Compute, text)],
        4,
        Work::Dispatch {
            base: [2, 0, 0],
            groups: [2, 1, 1],
        },
    );
    plan.passes[0].shaders[0].specialization = vec![(7, bytes(&[10]))];
    plan.passes[0].push_constants = bytes(&[1]);
    assert_eq!(seen(&plan), [POISON, POISON, 21, 31]);
}

#[test]
fn a_pass_sees_what_the_one_before_wrote() {
    let mut plan = compute("void main() { seen[0] = 5; }", 2);
    let work = plan.passes[0].work.clone();
    add_pass(
        &mut plan,
        &[(Stage::Compute, "void main() { seen[1] = seen[0] + 1; }")],
        work,
    );
    assert_eq!(seen(&plan), [5, 6]);
}

#[test]
fn every_kind_of_buffer_is_bound() {
    let text = "layout(set = 2, binding = 1) uniform U { uint value; } uniforms[2];
        layout(binding = 2) uniform usamplerBuffer texels; layout(binding = 3, r32ui) uniform uimageBuffer stored;
        void main() { seen[0] = uniforms[0].value; seen[1] = uniforms[1].value; seen[2] = texelFetch(texels, 1).x;
            imageStore(stored, 1, uvec4(imageSize(stored))); }";
    let mut plan = compute(text, 3);
    plan.buffers.extend([
        buffer(&[10, 11, 12, 13]),
        buffer(&[20, 21, 22, 23]),
        buffer(&[0; 3]),
    ]);
    bind(
        &mut plan,
        1,
        &[
            Descriptor::UniformBuffer(2.into()),
            Descriptor::UniformBuffer(1.into()),
        ],
    );
    plan.passes[0].bindings[1].set = 2;
    bind(&mut plan, 2, &[Descriptor::UniformTexelBuffer(1, UINT)]);
    bind(&mut plan, 3, &[Descriptor::StorageTexelBuffer(3, UINT)]);
    let readback = run(&plan);
    assert_eq!(words(&readback.buffers[0]), [20, 10, 11]);
    assert_eq!(words(&readback.buffers[3]), [0, 3, 0]);
}

#[test]
fn textures_have_their_levels_layers_and_samplers() {
    let text = "layout(binding = 1) uniform utexture2DArray levels; layout(binding = 2) uniform sampler repeats;
        layout(binding = 3) uniform sampler2DShadow depth; layout(binding = 4, r32ui) uniform uimage3D volume;
        void main() {
            seen[0] = textureLod(usampler2DArray(levels, repeats), vec3(1.25, 0.75, 1), 0).x;
            seen[1] = textureLod(usampler2DArray(levels, repeats), vec3(0, 0, 1), 1).x;
            seen[2] = uint(textureLod(depth, vec3(0, 0, 0.25), 0) + 2 * textureLod(depth, vec3(0, 0, 0.75), 0));
            imageStore(volume, ivec3(1, 0, 1), uvec4(9)); }";
    let mut plan = compute(text, 3);
    let texels = bytes(&[0, 1, 2, 3, 4, 5, 6, 7, 100, 101]);
    plan.images = vec![
        Image {
            kind: ImageKind::D2Array,
            layers: 2,
            mip_levels: 2,
            ..image(UINT, [2, 2], ImageContents::Texels(texels.clone()))
        },
        image(
            Format::D32Float,
            [1, 1],
            ImageContents::Texels(bytes(&[0.5f32.to_bits()])),
        ),
        Image {
            kind: ImageKind::D3,
            extent: [2, 1, 2],
            ..image(
                UINT,
                [0; 2],
                ImageContents::Cleared(ClearValue::Color([7; 4])),
            )
        },
    ];
    let nearest = Filter::Nearest;
    let sampler = |compare| Sampler {
        min_filter: nearest,
        mag_filter: nearest,
        mip_filter: nearest,
        address: [AddressMode::Repeat; 3],
        border: Border::default(),
        unnormalized: false,
        lod_bias: 0.0,
        lod_range: [0.0, 8.0],
        compare,
    };
    plan.samplers = vec![sampler(None), sampler(Some(CompareOp::Less))];
    bind(&mut plan, 1, &[Descriptor::SampledImage(0.into())]);
    bind(&mut plan, 2, &[Descriptor::Sampler(0)]);
    bind(
        &mut plan,
        3,
        &[Descriptor::CombinedImageSampler {
            image: 1.into(),
            sampler: 1,
        }],
    );
    bind(&mut plan, 4, &[Descriptor::StorageImage(2.into())]);
    let readback = run(&plan);
    assert_eq!(words(&readback.buffers[0]), [6, 101, 1]);
    assert_eq!(readback.images[0].data, texels);
    assert_eq!(words(&readback.images[2].data), [7, 7, 7, 9]);
}

#[test]
fn a_robust_plan_survives_a_wild_store() {
    let plan = compute("void main() { seen[seen[0] >> 8] = 1; seen[1] = 1; }", 2);
    assert_eq!(
        seen(&Plan {
            robust_access: true,
            ..plan
        })[1],
        1
    );
}

#[test]
fn a_subgroup_size_is_required_or_named_as_missing() {
    let mut plan = compute(
        "#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { seen[0] = gl_SubgroupSize; }",
        1,
    );
    require("requiredSubgroupSizeStages(compute)");
    let size = POOL.device().limits["maxSubgroupSize"] as u32;
    plan.passes[0].shaders[0].required_subgroup_size = Some(size);
    assert_eq!(seen(&plan), [size]);
    plan.passes[0].shaders[0].required_subgroup_size = Some(size * 2);
    let lacks = format!("maxSubgroupSize of {} (the device has {size})", size * 2);
    assert_eq!(
        POOL.execute(&plan, Isolation::Shared { name: "" }),
        Execution::Unsupported(lacks)
    );
}

#[test]
fn a_feature_is_needed_only_in_the_stage_that_uses_it() {
    let lane = "#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { gl_Position = vec4(gl_SubgroupSize); }";
    let shaders = [
        (Stage::Vertex, lane),
        (Stage::Pixel, "void main() { seen[0] = 1; }"),
    ];
    let plan = plan(&shaders, 1, Work::Graphics(Box::default()));
    let without = |feature: &str| {
        let mut device = POOL.device().clone();
        device
            .features
            .insert("subgroupSupportedStages(vertex)".into());
        device.features.remove(feature);
        plan.lacks(&device)
    };
    for needed in [
        "subgroupSupportedStages(vertex)",
        "fragmentStoresAndAtomics",
    ] {
        assert_eq!(without(needed).as_deref(), Some(needed));
    }
    assert_eq!(without("subgroupSupportedStages(pixel)"), None);
    assert_eq!(without("vertexPipelineStoresAndAtomics"), None);
}

#[test]
fn an_inconsistent_plan_is_an_error() {
    let error = |change: fn(&mut Plan)| {
        let mut plan = compute("void main() {}", 1);
        change(&mut plan);
        match POOL.execute(&plan, Isolation::Shared { name: "" }) {
            Execution::Error(why) => why,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(error(|plan| plan.buffers.clear()), "there is no buffer 0");
    let short = error(|plan| {
        plan.images
            .push(image(UINT, [2, 2], ImageContents::Texels(vec![0; 15])))
    });
    assert_eq!(short, "`image` takes 16 bytes, and is given 15");
    let huge = error(|plan| {
        plan.images.push(image(
            FLOAT4,
            [u32::MAX; 2],
            ImageContents::Cleared(ClearValue::Color([0; 4])),
        ))
    });
    assert!(huge.ends_with("the limit is 2 GiB"), "{huge}");
}

/// More often than the layer reports an error by default, and beside valid plans.
#[test]
fn each_validation_error_lands_on_its_own_plan() {
    let good = compute("void main() { seen[0] = 1; }", 1);
    let mut unbound = good.clone();
    unbound.passes[0].bindings.clear();
    let mut unterminated = good.clone();
    let words = &mut unterminated.modules[0].words;
    words.remove(words.len() - 2);
    std::thread::scope(|scope| {
        for (plan, rule) in [
            (&unbound, "VUID-VkComputePipelineCreateInfo-layout"),
            (&unterminated, "ShaderModule"),
        ] {
            scope.spawn(move || {
                for _ in 0..25 {
                    let execution = POOL.execute(plan, Isolation::Shared { name: "" });
                    assert!(
                        matches!(&execution, Execution::Invalid(errors) if errors[0].contains(rule)),
                        "{execution:?}"
                    );
                }
            });
        }
        (0..25).for_each(|_| assert_eq!(seen(&good), [1]));
    });
}
