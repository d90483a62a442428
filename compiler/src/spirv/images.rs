//! Texture methods. The roles in a method's signature say which image operand each argument is.

use super::{Id, Writer};
use crate::intrinsics::{Pattern, Role, Row};
use crate::ir::{self, Function, Inst, Type, Value};
use crate::scalar::Scalar;
use crate::vocabulary::Dimension;
use rspirv::spirv::{Capability, ImageFormat, ImageOperands, Op};

#[derive(Clone, Default)]
struct ImageRequest {
    /// The image, the coordinate, and the reference, component or texel.
    leading: Vec<Id>,
    optional: Vec<(ImageOperands, Id)>,
    /// The bits of the image operands that have no id.
    flags: u32,
    /// Where the residency code goes.
    status: Option<Id>,
}

fn sparse(op: Op) -> Op {
    match op {
        Op::ImageSampleImplicitLod => Op::ImageSparseSampleImplicitLod,
        Op::ImageSampleExplicitLod => Op::ImageSparseSampleExplicitLod,
        Op::ImageSampleDrefImplicitLod => Op::ImageSparseSampleDrefImplicitLod,
        Op::ImageSampleDrefExplicitLod => Op::ImageSparseSampleDrefExplicitLod,
        Op::ImageGather => Op::ImageSparseGather,
        Op::ImageDrefGather => Op::ImageSparseDrefGather,
        Op::ImageFetch => Op::ImageSparseFetch,
        _ => Op::ImageSparseRead,
    }
}

impl Writer<'_> {
    pub(super) fn image_instruction(
        &mut self,
        function: &Function,
        inst: &Inst,
        row: &Row,
        op: Op,
        component: u32,
    ) -> Id {
        let pointee = self
            .module
            .as_pointer(self.type_of(function, inst.arguments[0]))
            .map(|found| self.module.ty(found.1));
        let Some(&Type::Image(image)) = pointee else {
            unreachable!("validation requires an image")
        };
        let roles: Vec<_> = row
            .parameters(Some(image.texture))
            .map(|parameter| parameter.pattern)
            .zip(inst.arguments[1..].iter().copied())
            .collect();
        let ty = self.ty(inst.ty);
        if op == Op::ImageTexelPointer {
            let words = [
                self.value(function, inst.arguments[0]),
                self.value(function, inst.arguments[1]),
                self.uint(0),
            ];
            let pointer = self.compute(op, ty, &words);
            return self.inherit_non_uniform(pointer, &words[..1]);
        }
        let mut request = ImageRequest {
            leading: vec![
                self.image_operand(
                    function,
                    inst,
                    image,
                    row.parameters(None)
                        .any(|parameter| matches!(parameter.pattern, Pattern::Sampler { .. })),
                ),
            ],
            ..ImageRequest::default()
        };
        if image.texture.dimension == Dimension::Subpass {
            request.leading.push(self.splat(Scalar::I32, 2, 0));
        }
        let mut offsets = Vec::new();
        for (pattern, value) in roles {
            match pattern {
                Pattern::Sampler { .. } => {}
                Pattern::Role(Role::Offset) => offsets.push(value),
                Pattern::Role(role) => {
                    let id = self.value(function, value);
                    self.add_operand(&mut request, role, id, image);
                }
                _ => request.leading.push(self.value(function, value)),
            }
        }
        match op {
            Op::ImageQuerySize if image.texture.has_mips() => {
                let level = request
                    .optional
                    .first()
                    .map_or_else(|| self.uint(0), |level| level.1);
                return self.compute(Op::ImageQuerySizeLod, ty, &[request.leading[0], level]);
            }
            Op::ImageQueryLod => {
                let pair = self.vector(Scalar::F32, 2);
                let levels = self.compute(op, pair, &request.leading);
                return self.compute(Op::CompositeExtract, ty, &[levels, component]);
            }
            Op::ImageGather => request.leading.push(self.uint(component)),
            Op::ImageSampleDrefExplicitLod
                if !request
                    .optional
                    .iter()
                    .any(|(kind, _)| kind.intersects(ImageOperands::LOD | ImageOperands::GRAD)) =>
            {
                request
                    .optional
                    .push((ImageOperands::LOD, self.splat(Scalar::F32, 1, 0)));
            }
            Op::ImageRead
                if image.format == ImageFormat::Unknown
                    && image.texture.dimension != Dimension::Subpass =>
            {
                self.require(Capability::StorageImageReadWithoutFormat);
            }
            Op::ImageWrite if image.format == ImageFormat::Unknown => {
                self.require(Capability::StorageImageWriteWithoutFormat)
            }
            _ => {}
        }
        if image.texture.dimension != Dimension::Subpass {
            let (flags, scope) = self.texel_operands(function, inst.arguments[0], op);
            match scope {
                Some(scope) => request.optional.push((flags, scope)),
                None => request.flags = flags.bits(),
            }
        }
        if offsets.len() < 4 {
            request
                .optional
                .extend(offsets.first().map(|offset| self.offset(function, *offset)));
            return self.perform_request(op, ty, request);
        }
        // With four offsets, Direct3D takes each component from a gather of its own.
        let scalar = self.vector(image.scalar, 1);
        let components = offsets.iter().zip(0..).map(|(offset, index)| {
            let mut request = request.clone();
            request.optional.push(self.offset(function, *offset));
            let gathered = self.perform_request(op, ty, request);
            self.compute(Op::CompositeExtract, scalar, &[gathered, index])
        });
        let components: Vec<_> = components.collect();
        self.compute(Op::CompositeConstruct, ty, &components)
    }

    /// The image with its sampler if the instruction samples, and without it if not.
    fn image_operand(
        &mut self,
        function: &Function,
        inst: &Inst,
        image: ir::Image,
        samples: bool,
    ) -> Id {
        let (loaded, plain) = (
            self.load_resource(function, inst.arguments[0]),
            self.image_type(image),
        );
        let (op, ty, operands) = match (samples, image.texture.combined) {
            (true, false) => {
                let sampler = self.load_resource(function, inst.arguments[1]);
                (
                    Op::SampledImage,
                    self.declare_once(Op::TypeSampledImage, None, &[plain]),
                    vec![loaded, sampler],
                )
            }
            (false, true) => (Op::Image, plain, vec![loaded]),
            _ => return loaded,
        };
        let id = self.compute(op, ty, &operands);
        self.inherit_non_uniform(id, &operands)
    }

    fn add_operand(&mut self, request: &mut ImageRequest, role: Role, id: Id, image: ir::Image) {
        let kind = match role {
            Role::Bias => ImageOperands::BIAS,
            Role::Level => ImageOperands::LOD,
            Role::Gradient => ImageOperands::GRAD,
            Role::Sample => ImageOperands::SAMPLE,
            Role::Clamp => {
                self.require(Capability::MinLod);
                ImageOperands::MIN_LOD
            }
            Role::Status => return request.status = Some(id),
            Role::TexelAndLevel => {
                let count = image.texture.coordinates();
                let (int, ty) = (self.vector(Scalar::I32, 1), self.vector(Scalar::I32, count));
                request.leading.push(match count {
                    1 => self.compute(Op::CompositeExtract, ty, &[id, 0]),
                    _ => self.compute(
                        Op::VectorShuffle,
                        ty,
                        &[id, id, 0, 1, 2][..usize::from(count) + 2],
                    ),
                });
                return request.optional.push((
                    ImageOperands::LOD,
                    self.compute(Op::CompositeExtract, int, &[id, count.into()]),
                ));
            }
            _ => return request.leading.push(id),
        };
        request.optional.push((kind, id));
    }

    fn offset(&mut self, function: &Function, offset: Value) -> (ImageOperands, Id) {
        if !matches!(offset, Value::Constant(_)) {
            self.require(Capability::ImageGatherExtended);
            return (ImageOperands::OFFSET, self.value(function, offset));
        }
        (ImageOperands::CONST_OFFSET, self.value(function, offset))
    }

    fn perform_request(
        &mut self,
        op: Op,
        ty: Id,
        ImageRequest {
            leading: mut words,
            mut optional,
            flags,
            status,
        }: ImageRequest,
    ) -> Id {
        optional.sort_by_key(|(kind, _)| kind.bits());
        let mask = optional
            .iter()
            .fold(flags, |mask, (kind, _)| mask | kind.bits());
        if mask != 0 {
            words.push(mask);
        }
        words.extend(optional.iter().map(|(_, id)| id));
        if op == Op::ImageWrite {
            self.perform(op, &words);
            return 0;
        }
        let Some(status) = status else {
            return self.compute(op, ty, &words);
        };
        self.require(Capability::SparseResidency);
        let uint = self.vector(Scalar::U32, 1);
        let pair = self.declare_once(Op::TypeStruct, None, &[uint, ty]);
        let result = self.compute(sparse(op), pair, &words);
        let code = self.compute(Op::CompositeExtract, uint, &[result, 0]);
        self.perform(Op::Store, &[status, code]);
        self.compute(Op::CompositeExtract, ty, &[result, 1])
    }
}
