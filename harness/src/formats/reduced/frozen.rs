//! A plan apart from its modules, which takes others whose resources have moved or gone.

use crate::formats::interface::check_interface;
use crate::model::plan::{Binding, Module, Plan, Work};
use crate::spirv::reflect::{EntryPoint, Reflection};
use hlslc::builtins::Stage;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frozen {
    pub plan: Plan,
    /// For each pass and binding, what the modules called it.
    pub(super) names: Vec<Vec<Option<String>>>,
}

impl Frozen {
    pub fn of(plan: &Plan) -> Frozen {
        let reflections: Vec<_> = plan
            .modules
            .iter()
            .map(|module| Reflection::of(&module.words).ok())
            .collect();
        let names = plan.passes.iter().map(|pass| {
            let modules = || {
                pass.shaders
                    .iter()
                    .filter_map(|shader| reflections[shader.module].as_ref())
            };
            let name = |binding: &Binding| {
                let mut resources = modules().flat_map(|module| &module.resources);
                resources
                    .find(|it| (it.set, it.binding) == (binding.set, binding.binding))
                    .map(|it| it.name.clone())
            };
            pass.bindings.iter().map(name).collect()
        });
        Frozen {
            names: names.collect(),
            plan: Plan {
                modules: Vec::new(),
                ..plan.clone()
            },
        }
    }

    pub fn without_names(mut self) -> Frozen {
        self.names
            .iter_mut()
            .flatten()
            .for_each(|name| *name = None);
        self
    }

    pub fn thaw(&self, modules: Vec<Module>) -> Result<Plan, String> {
        let reflections: Vec<_> = modules
            .iter()
            .map(|module| Reflection::of(&module.words))
            .collect::<Result<_, _>>()?;
        let mut plan = Plan {
            modules,
            ..self.plan.clone()
        };
        for (pass, names) in plan.passes.iter_mut().zip(&self.names) {
            let known = std::mem::take(&mut pass.bindings);
            let mut entries = Vec::new();
            for shader in &mut pass.shaders {
                let reflection = reflections
                    .get(shader.module)
                    .ok_or("a module is missing")?;
                let entry = reflection
                    .entry_point(shader.stage, &shader.entry)
                    .ok_or("an entry point is missing")?;
                shader.entry = entry.name.clone();
                entries.push(entry);
                for resource in entry
                    .resources
                    .iter()
                    .map(|&index| &reflection.resources[index])
                {
                    let is_here = |binding: &&Binding| {
                        (binding.set, binding.binding) == (resource.set, resource.binding)
                    };
                    let named = known
                        .iter()
                        .zip(names)
                        .find(|(_, name)| name.as_ref() == Some(&resource.name));
                    let found = named
                        .map(|(binding, _)| binding)
                        .or_else(|| known.iter().find(is_here));
                    let descriptors = found
                        .ok_or_else(|| format!("nothing is bound to `{}`", resource.name))?
                        .descriptors
                        .clone();
                    if !pass.bindings.iter().any(|binding| is_here(&binding)) {
                        pass.bindings.push(Binding {
                            set: resource.set,
                            binding: resource.binding,
                            descriptors,
                        });
                    }
                }
            }
            if let Work::Graphics(graphics) = &pass.work {
                let attributes = graphics
                    .vertex_buffers
                    .iter()
                    .flat_map(|buffer| &buffer.attributes);
                check_inputs_are_written(
                    attributes.map(|attribute| attribute.location).collect(),
                    entries,
                )?;
            }
        }
        plan.validate()?;
        check_interface(&plan)?;
        Ok(plan)
    }
}

fn check_inputs_are_written(
    mut written: Vec<u32>,
    mut entries: Vec<&EntryPoint>,
) -> Result<(), String> {
    entries.sort_by_key(|entry| (entry.stage == Stage::Pixel, entry.stage));
    for entry in entries {
        if let Some(input) = entry
            .inputs
            .iter()
            .find(|input| !written.contains(&input.location))
        {
            return Err(format!(
                "nothing writes the {} shader's input `{}`",
                entry.stage.name(),
                input.name
            ));
        }
        written = entry.outputs.iter().map(|output| output.location).collect();
    }
    Ok(())
}
