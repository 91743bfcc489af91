//! Gives buffers and built-ins the types that the target keeps them in.
//!
//! ```text
//! struct { vec3 a /* at 0 */; float b /* at 12 */; }      struct { packed_float3 a; float b; }
//! x = buffer.a                                        =>  x = float3(buffer.a)
//! ```

use std::rc::Rc;

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{BuiltIn, Global, Layout, Module, Space, Type, TypeData};

pub use super::placement::Outermost;
use super::placement::Placer;
use super::relocate::{Shape, Stored, relocate, relocate_all};
use super::word_array::WordArray;
use super::{Rules, is_arrayed, lower_to_words};

/// How a target can declare the buffers of one address space.
#[derive(Clone, Copy)]
pub struct BufferRules {
    /// The best first. With none, a buffer becomes an array of words.
    pub choices: &'static [Rules],
    pub outermost: Outermost,
}

/// What the printer must know to declare buffers.
#[derive(Default)]
pub struct Blocks {
    /// For the outermost struct of each buffer.
    pub rules: HashMap<Type, Rules>,
    /// What the memory that each type of device address points to is declared as.
    pub pointees: HashMap<Type, Type>,
}

impl Blocks {
    /// What `address` points to; `void` if the target cannot lay that out.
    pub fn pointee(&self, address: Type) -> Type {
        self.pointees.get(&address).copied().unwrap_or_default()
    }
}

/// Retypes every buffer for which there are `rules`.
pub fn realize_layouts(
    module: &mut Module,
    rules: impl Fn(&Module, ir::Pointer) -> Option<BufferRules>,
) -> Result<Blocks> {
    let mut chooser = Chooser::default();
    let (mut globals, mut as_words) = (SideTable::default(), Vec::new());
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let Some((layout, mut rules)) = pointer.layout.zip(rules(module, pointer)) else { continue };
        let (ty, layout) = (module.types.innermost(pointer.pointee), module.layouts.one_buffer(layout));
        let stored = chooser.choose(module, ty, layout, rules).or_else(|| {
            let block = WordArray::block_for(module, global, rules.outermost);
            as_words.push((global, block));
            rules.choices = if rules.choices.is_empty() { &[Rules::Std140] } else { rules.choices };
            let layout = WordArray::layout_of(module, block);
            chooser.choose(module, block, layout, rules)
        });
        let stored =
            stored.ok_or_else(|| Diagnostic::unsupported(module.globals[global].span, "this buffer's layout"))?;
        globals[global] = Some(in_arrays(module, pointer.pointee, stored));
    }
    lower_to_words(module, &as_words, &WordArray)?;
    let mut addresses = HashMap::default();
    for ty in module.types.handles() {
        let Some(pointer) = module
            .types
            .as_pointer(ty)
            .filter(|it| it.space == Space::PhysicalStorageBuffer)
        else {
            continue;
        };
        let layout = pointer.layout.unwrap_or(Layout::PLAIN);
        if let Some(stored) = rules(module, pointer).and_then(|it| chooser.choose(module, pointer.pointee, layout, it))
        {
            chooser.blocks.pointees.insert(ty, stored.ty);
            addresses.insert(ty, stored);
        }
    }
    relocate_all(module, &globals, Some(&addresses))?;
    Ok(chooser.blocks)
}

#[derive(Default)]
struct Chooser {
    placers: HashMap<Rules, Placer>,
    blocks: Blocks,
}

impl Chooser {
    /// Places a buffer by the rules that change its type the least.
    fn choose(&mut self, module: &mut Module, ty: Type, layout: Layout, rules: BufferRules) -> Option<Rc<Stored>> {
        let mut best: Option<(Rules, super::placement::Placed)> = None;
        for &choice in rules.choices {
            let fewest = best.as_ref().map_or(u32::MAX, |(_, placed)| placed.changes);
            if fewest == 0 {
                break;
            }
            let placer = self.placers.entry(choice).or_insert_with(|| Placer::new(choice));
            if let Some(placed) = placer.buffer(module, ty, layout, rules.outermost)
                && placed.changes < fewest
            {
                best = Some((choice, placed));
            }
        }
        let (choice, placed) = best?;
        self.blocks.rules.insert(placed.stored.ty, choice);
        Some(placed.stored)
    }
}

/// `stored`, inside the arrays that `ty` is made of.
fn in_arrays(module: &mut Module, ty: Type, stored: Rc<Stored>) -> Rc<Stored> {
    let TypeData::Array { element, length } = module.types.get(ty) else { return stored };
    let element = in_arrays(module, element, stored);
    let [logical, kept] = [element.logical, element.ty].map(|it| module.array_of(it, length));
    Stored::new(logical, kept, Shape::Elements(element))
}

/// Gives each built-in the scalar type that the target wants.
pub fn retype_built_ins(
    module: &mut Module,
    scalar_of: impl Fn(BuiltIn) -> Option<ir::Scalar>,
    mask: SampleMask,
) -> Result<()> {
    let mut globals = SideTable::default();
    let mut is_needed = false;
    for global in module.globals.handles() {
        let Some(kind) = module.globals[global].io.built_in else { continue };
        let ty = module.pointer_of(global).pointee;
        let element = module.types.innermost(ty);
        let (Some(scalar), Some(_)) = (scalar_of(kind), element.scalar()) else { continue };
        let converted = Stored::new(element, element.with_scalar(scalar), Shape::Converted);
        let stored = match kind {
            BuiltIn::SampleMask if mask == SampleMask::Scalar && is_list(module, global) => {
                Stored::new(ty, converted.ty, Shape::Single(converted))
            }
            _ => in_arrays(module, ty, converted),
        };
        is_needed |= stored.ty != ty;
        globals[global] = Some(stored).filter(|stored| stored.ty != ty);
    }
    if is_needed { relocate(module, &globals) } else { Ok(()) }
}

/// What a target's sample mask is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SampleMask {
    Array,
    Scalar,
}

fn is_list(module: &Module, global: Global) -> bool {
    module.types.is_array(module.pointer_of(global).pointee) && !is_arrayed(module, global)
}
