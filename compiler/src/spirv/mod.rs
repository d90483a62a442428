//! Writes a legal module as SPIR-V. Types, constants and globals are declared when they are first
//! used, so what the entry points do not reach is left out.

mod control_flow;
mod debug;
mod debug_variables;
mod declarations;
mod entries;
mod images;
mod instructions;
mod intrinsics;
mod memory_model;
mod requirements;
mod sections;
mod selection;

use crate::Options;
use crate::diagnostic::{Diagnostics, Result, Span};
use crate::ir::{self, Annotation, Module, Operands, Table, table};
use crate::scalar::Scalar;
use rspirv::dr::{ModuleHeader, Operand};
use rspirv::spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use sections::{Section, Sections, literals};
use smallvec::SmallVec;
use std::collections::BTreeSet;

type Id = u32;
type Words = SmallVec<[u32; 6]>;

pub fn write(module: &Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<Vec<u8>> {
    let mut writer = Writer {
        sources: if options.debug.files {
            debug::Sources::of(diagnostics)
        } else {
            debug::Sources::default()
        },
        described: debug_variables::Described::default(),
        module,
        options,
        diagnostics,
        out: Sections::new(),
        next_id: 1,
        span: Span::NONE,
        capabilities: BTreeSet::new(),
        extensions: BTreeSet::new(),
        imports: FxHashMap::default(),
        unique: FxHashMap::with_capacity_and_hasher(
            module.types.len() + module.constants.len(),
            Default::default(),
        ),
        types: table![0; module.types.len()],
        constants: table![0; module.constants.len()],
        globals: table![0; module.globals.len()],
        functions: table![0; module.functions.len()],
        has_16_bit_scalars: module
            .summarise_types(|ty| ty.scalar().is_some_and(|scalar| scalar.bits() == 16)),
        widest_scalars: module.summarise_types(scalar_bytes),
        blocks: FxHashSet::default(),
        non_uniform: FxHashSet::default(),
        workgroup_size: None,
        body: control_flow::Body::default(),
    };
    writer.require(Capability::Shader);
    // The flag asks for this extension, whatever `-fspv-extension` allows.
    if options.debug.variables && module.spirv_minor < 6 {
        writer.extensions.insert("SPV_KHR_non_semantic_info");
    }
    if options.vulkan_memory_model {
        writer.require(Capability::VulkanMemoryModel);
    }
    for capability in &module.capabilities {
        writer.require_number(*capability);
    }
    writer
        .extensions
        .extend(module.extensions.iter().map(String::as_str));
    for entry in &module.entries {
        writer.entry_point(entry);
    }
    for function in module.reached_from(module.exports()) {
        writer.function(function);
    }
    writer.name_the_tool();
    writer.finish()
}

/// The size of a type's own scalars, which inline SPIR-V may have declared.
fn scalar_bytes(ty: &ir::Type) -> u32 {
    match ty {
        ir::Type::Spirv { opcode, operands }
            if [Op::TypeInt as u32, Op::TypeFloat as u32].contains(opcode)
                && let Some(ir::TypeOperand::Literal(bits)) = operands.first() =>
        {
            bits.div_ceil(8).max(1)
        }
        _ => ty.scalar().map_or(1, Scalar::bytes),
    }
}

struct Writer<'w> {
    module: &'w Module,
    options: &'w Options,
    diagnostics: &'w mut Diagnostics,
    out: Sections,
    next_id: Id,
    /// What is being written, for errors.
    span: Span,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'w str>,
    imports: FxHashMap<&'w str, Id>,
    /// Types and constants, by opcode, type and operands.
    unique: FxHashMap<(Op, Option<Id>, Words), Id>,
    /// This table and the next three give each item's id, or 0 before it is declared.
    types: Table<ir::TypeId, Id>,
    constants: Table<ir::ConstantId, Id>,
    globals: Table<ir::GlobalId, Id>,
    functions: Table<ir::FunctionId, Id>,
    /// For each type, whether it holds a 16-bit scalar.
    has_16_bit_scalars: Table<ir::TypeId, bool>,
    /// For each type, the size in bytes of its widest scalar.
    widest_scalars: Table<ir::TypeId, u32>,
    /// The struct types that are decorated as blocks.
    blocks: FxHashSet<Id>,
    non_uniform: FxHashSet<Id>,
    /// The workgroup size of the entry point being written.
    workgroup_size: Option<[u32; 3]>,
    body: control_flow::Body,
    sources: debug::Sources,
    described: debug_variables::Described,
}

impl<'w> Writer<'w> {
    fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.out.add_operands(
                Section::Names,
                Op::Name,
                None,
                None,
                [Operand::IdRef(id), name.into()],
            );
        }
    }

    fn decorate(&mut self, id: Id, decoration: Decoration, literals: &[u32]) {
        self.annotate(&[id], &Annotation::decoration(decoration, literals));
    }

    /// `target` is an id, or a struct and a member's index.
    fn annotate(&mut self, target: &[u32], annotation: &Annotation) {
        // In the Vulkan memory model, each access says this for itself.
        let is_of_accesses =
            [Decoration::Coherent as u32, Decoration::Volatile as u32].contains(&annotation.number);
        if self.options.vulkan_memory_model && is_of_accesses {
            return;
        }
        self.require_for_decoration(annotation);
        let ops = match annotation.operands {
            Operands::Literals(_) => [Op::Decorate, Op::MemberDecorate],
            Operands::Constants(_) => [Op::DecorateId, Op::MemberDecorate],
            Operands::Strings(_) => [Op::DecorateString, Op::MemberDecorateString],
        };
        self.annotation(
            Section::Annotations,
            ops[target.len() - 1],
            target,
            annotation,
        );
    }

    fn annotation(&mut self, section: Section, op: Op, target: &[u32], annotation: &Annotation) {
        let (mut words, mut strings) = (Words::from_slice(target), &[][..]);
        words.push(annotation.number);
        match &annotation.operands {
            Operands::Literals(values) => words.extend_from_slice(values),
            Operands::Constants(values) => {
                words.extend(values.iter().map(|value| self.uint(*value)))
            }
            Operands::Strings(texts) => strings = texts,
        }
        let strings = strings.iter().map(|text| text.as_str().into());
        self.out
            .add_operands(section, op, None, None, literals(&words).chain(strings));
    }

    fn import(&mut self, set: &'w str) -> Id {
        if let Some(id) = self.imports.get(set) {
            return *id;
        }
        let id = self.id();
        self.out.add_operands(
            Section::Imports,
            Op::ExtInstImport,
            None,
            Some(id),
            [set.into()],
        );
        self.imports.insert(set, id);
        if set.starts_with("SPV_") {
            self.require_extension(set);
        } else if set.starts_with("NonSemantic.") && self.module.spirv_minor < 6 {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        id
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        let mut header = ModuleHeader::new(self.next_id);
        header.set_version(1, self.module.spirv_minor);
        header.generator = 0;
        for number in &self.capabilities {
            self.out.add(
                Section::Capabilities,
                Op::Capability,
                None,
                None,
                &[*number],
            );
        }
        for name in &self.extensions {
            self.out.add_operands(
                Section::Extensions,
                Op::Extension,
                None,
                None,
                [(*name).into()],
            );
        }
        let has_addresses = self
            .capabilities
            .contains(&(Capability::PhysicalStorageBufferAddresses as u32));
        let addressing = if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let memory = if self.options.vulkan_memory_model {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        let model = [addressing as u32, memory as u32];
        self.out
            .add(Section::MemoryModel, Op::MemoryModel, None, None, &model);
        if self.out.longest > u16::MAX.into() {
            self.diagnostics.error(
                Span::NONE,
                "a value, a `switch` or a name is too long for one SPIR-V instruction, \
                 which holds 65535 words",
            );
        }
        self.diagnostics
            .status()
            .map(|()| self.out.into_bytes(&header))
    }

    fn type_of(&self, function: &ir::Function, value: ir::Value) -> ir::TypeId {
        self.module.type_of(function, value)
    }
}
