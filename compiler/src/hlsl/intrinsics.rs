//! Intrinsics. Most are calls by their own name, or follow the table's portable spelling.

use super::Writer;
use super::declarations::{numeric_name, texel_width};
use super::expressions::COMPONENTS;
use super::interface::Holder;
use crate::diagnostic::Result;
use crate::intrinsics::{Intrinsic, Lowering, Pattern};
use crate::ir::{self, Function, Inst, Type, Value};

impl Writer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        function: &Function,
        id: ir::InstId,
        intrinsic: Intrinsic,
    ) -> Result<()> {
        let (inst, row) = (&function.insts[id], intrinsic.row());
        if intrinsic == Intrinsic::StoragePointer {
            return Ok(());
        }
        if let Some(call) = self.counter_call(function, inst)? {
            return self.finish(function, id, &call);
        }
        let arguments = inst
            .arguments
            .iter()
            .map(|argument| self.value(function, *argument))
            .collect::<Result<Vec<_>>>()?;
        if let Some(portable) = row.portable {
            let mut text = portable.to_owned();
            for (index, argument) in arguments.iter().enumerate() {
                text = text.replace(&format!("${index}"), argument);
            }
            return self.finish(function, id, &text);
        }
        let image = match inst
            .arguments
            .first()
            .map(|first| self.module.ty(self.pointee(function, *first)))
        {
            Some(Type::Image(image)) => Some(*image),
            _ => None,
        };
        let list = |range: std::ops::RangeFrom<usize>| arguments[range].join(", ");
        let expression = match (intrinsic, &arguments[..], image) {
            (Intrinsic::SignedMin | Intrinsic::SignedMax, ..) => {
                return Err(self.not_portable("a signed atomic on a byte-address buffer"));
            }
            (Intrinsic::InterlockedCompareStore, ..) => {
                self.line(&format!("{}({});", row.name, list(0..)));
                return Ok(());
            }
            _ if matches!(row.lowering, Lowering::Atomic(_)) => {
                let old = self.declare_result(function, id, None)?;
                self.line(&format!("{}({}, {old});", row.name, list(0..)));
                return Ok(());
            }
            (
                Intrinsic::TextureSize | Intrinsic::TextureLevels | Intrinsic::TextureSamples,
                _,
                Some(image),
            ) => self.dimensions(intrinsic, &arguments, image),
            (Intrinsic::StructuredLength | Intrinsic::BytesLength, [buffer], _) => {
                let both = self.names.claim("count_and_stride");
                self.line(&format!("uint2 {both};"));
                self.line(&format!("{buffer}.GetDimensions({both}.x, {both}.y);"));
                format!("{both}.x")
            }
            (Intrinsic::StorageWrite, [texture, at, texel], Some(image)) => {
                format!(
                    "{texture}[{at}] = {texel}.{}",
                    COMPONENTS[..texel_width(image).into()].concat()
                )
            }
            (_, [texture, ..], Some(image))
                if row.result == Pattern::Element && texel_width(image) < 4 =>
            {
                format!(
                    "{}({texture}.{}({}){})",
                    numeric_name(image.scalar, 4),
                    row.name,
                    list(1..),
                    ", 0".repeat(4 - usize::from(texel_width(image)))
                )
            }
            (Intrinsic::Trace, [first @ .., origin, near, direction, far, payload], _) => {
                format!(
                    "TraceRay({}, {}, {payload})",
                    first.join(", "),
                    self.ray([origin, near, direction, far])
                )
            }
            (Intrinsic::RayQueryStart, [query, first @ .., origin, near, direction, far], _) => {
                format!(
                    "{query}.TraceRayInline({}, {})",
                    first.join(", "),
                    self.ray([origin, near, direction, far])
                )
            }
            (Intrinsic::Call, ..) => format!("CallShader({})", list(0..)),
            (Intrinsic::Report, ..) => {
                let attribute = self
                    .interface
                    .hit_attribute
                    .ok_or_else(|| self.not_portable("a hit without attributes"))?;
                format!("ReportHit({}, {})", list(0..), self.global(attribute)?)
            }
            (Intrinsic::EmitVertex, ..) => format!(
                "{}.Append({})",
                self.interface.stream,
                self.interface.structs[Holder::Output as usize].variable
            ),
            (Intrinsic::EndPrimitive, ..) => format!("{}.RestartStrip()", self.interface.stream),
            (Intrinsic::WorkgroupSize, ..) => {
                format!(
                    "uint3({})",
                    self.interface
                        .workgroup_size
                        .iter()
                        .flatten()
                        .map(u32::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            (_, [receiver, ..], _) if row.is_method => {
                format!("{receiver}.{}({})", row.name, list(1..))
            }
            _ if row.traits.vulkan => {
                return Err(self.not_portable(&format!("`{}`", row.name.trim_start_matches('_'))));
            }
            _ => format!("{}({})", row.name, list(0..)),
        };
        self.finish(function, id, &expression)
    }

    /// The only things done to a counter are adding one and taking one.
    fn counter_call(&mut self, function: &Function, inst: &Inst) -> Result<Option<String>> {
        let (ir::Op::Intrinsic(Intrinsic::InterlockedAdd), [pointer, step]) =
            (inst.op, &inst.arguments[..])
        else {
            return Ok(None);
        };
        let (root, indices) = function.chain(*pointer);
        let Some(buffer) = self
            .module
            .globals
            .position(|global| global.counter.map(Value::Global) == Some(root))
        else {
            return Ok(None);
        };
        let mut text = self.global(buffer)?;
        if let [element, _] = indices[..] {
            text += &format!("[{}]", self.value(function, element)?);
        }
        Ok(Some(if self.module.known(*step) == Some(1) {
            format!("{text}.IncrementCounter()")
        } else {
            format!("{text}.DecrementCounter() + 1")
        }))
    }

    fn dimensions(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[String],
        image: ir::Image,
    ) -> String {
        let (texture, all) = (image.texture, self.names.claim("dimensions"));
        let extents = usize::from(texture.extents());
        let mut list: Vec<_> = texture
            .has_mips()
            .then(|| arguments.get(1).cloned().unwrap_or("0u".into()))
            .into_iter()
            .collect();
        list.extend(
            COMPONENTS[..extents + usize::from(texture.has_mips() || texture.multisampled)]
                .iter()
                .map(|component| format!("{all}.{component}")),
        );
        self.line(&format!("uint4 {all};"));
        self.line(&format!(
            "{}.GetDimensions({});",
            arguments[0],
            list.join(", ")
        ));
        format!(
            "{all}.{}",
            if intrinsic == Intrinsic::TextureSize {
                COMPONENTS[..extents].concat()
            } else {
                COMPONENTS[extents].into()
            }
        )
    }

    fn ray(&mut self, [origin, near, direction, far]: [&String; 4]) -> String {
        let name = self.names.claim("ray");
        self.line(&format!(
            "RayDesc {name} = {{ {origin}, {near}, {direction}, {far} }};"
        ));
        name
    }
}
