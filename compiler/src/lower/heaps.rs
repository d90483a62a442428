//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`. As in DXC, each type that is taken from a
//! heap is an unsized array of its own, and all the arrays of one heap share one binding.

use super::Lowerer;
use crate::check::types::TypeId;
use crate::ir::{self, Op, Value};
use crate::options::Slot;
use crate::vocabulary::{Access, Heap};
use rspirv::spirv::{Decoration, StorageClass};

impl Lowerer<'_, '_> {
    /// The handle of the resource of type `ty` at `index` in its heap.
    pub(super) fn heap_element(&mut self, heap: Heap, ty: TypeId, index: Value) -> Value {
        let known = self
            .heap_arrays
            .iter()
            .find(|array| (array.heap, array.ty) == (heap, ty))
            .map(|array| array.variable);
        let variable = known.unwrap_or_else(|| self.new_heap_array(heap, ty));
        let handle = self.module.add_type(ir::Type::Handle);
        let first = self.emit(Op::Handle, handle, &[Value::Global(variable)]);
        self.emit(Op::HandleAt, handle, &[first, index])
    }

    fn new_heap_array(&mut self, heap: Heap, ty: TypeId) -> ir::GlobalId {
        let object = self
            .types
            .object(ty)
            .expect("a descriptor converts only to a resource");
        let (space, element) = self.resource_type(object, None);
        let array = self.module.array(element, 0);
        let variable = self.module.add_global(heap.name(), space, array);
        if object.kind.has_counter() {
            let counter = self.counter_type();
            let counters = self.module.array(counter, 0);
            let counters =
                self.module
                    .add_global(&format!("counter.var.{}", heap.name()), space, counters);
            self.module.globals[variable].counter = Some(counters);
        }
        let global = &mut self.module.globals[variable];
        match object.kind.access() {
            Access::Read if space == StorageClass::StorageBuffer => {
                global.decorate(Decoration::NonWritable, &[])
            }
            Access::Ordered => global.decorate(Decoration::Coherent, &[]),
            Access::Write if self.coherent_types.contains(&ty) => {
                global.decorate(Decoration::Coherent, &[])
            }
            _ => {}
        }
        self.heap_arrays.push(HeapArray { heap, ty, variable });
        variable
    }

    /// Unless a flag says otherwise, the heaps in use take the first free bindings of set 0, once
    /// all else is bound: the resources, then the samplers, then the counters.
    pub(super) fn bind_heaps(&mut self, counted: &[crate::check::hir::GlobalId]) {
        if self.heap_arrays.is_empty() {
            return;
        }
        self.bind_counters(counted);
        let stated = &self.options.bindings;
        let variables_of = |heap| -> Vec<_> {
            self.heap_arrays
                .iter()
                .filter(|array| array.heap == heap)
                .map(|array| array.variable)
                .collect()
        };
        let counters = self
            .heap_arrays
            .iter()
            .filter_map(|array| self.module.globals[array.variable].counter)
            .collect();
        let groups = [
            (variables_of(Heap::Resources), stated.resource_heap),
            (variables_of(Heap::Samplers), stated.sampler_heap),
            (counters, stated.counter_heap),
        ];
        for (variables, stated) in groups {
            if !variables.is_empty() {
                let Slot { set, binding } = stated.unwrap_or_else(|| self.taken.take_next(0, 0, 1));
                for variable in variables {
                    self.bind(variable, set, Some(binding));
                }
            }
        }
    }
}

/// The view of a heap as one type of resource.
pub struct HeapArray {
    heap: Heap,
    ty: TypeId,
    variable: ir::GlobalId,
}
