//! Gives a block the same members in every stage, as OpenGL demands.
//!
//! ```text
//! vertex:    Push { vec4 shift; }
//! fragment:  Push { layout(offset = 16) float fade; }      =>      both:  Push { vec4 shift; float fade; }
//! ```

use base::{Diagnostic, Handle, HashSet, Name};
use ir::{Global, Layout, LayoutData, MatrixOrder, Member, Module, Op, Packing, StructData, Type, TypeData};
use raise::element_of;

use crate::types::{Comparison, Importer, adopt_names};
use crate::wording::type_name;
use crate::{Problem, Result, View, in_stage, stage_of};

/// A member of a block, in the terms of some module.
#[derive(Clone)]
struct Field {
    member: Member,
    offset: u32,
    layout: Layout,
}

/// The members that the stages have between them. Their types are kept in a module of their own.
#[derive(Default)]
struct Union {
    module: Module,
    fields: Vec<Field>,
    /// For each stage that it serves, the field that each of its members is.
    views: Vec<(View, Vec<usize>)>,
}

/// Whether the blocks have the same members, by the same names.
pub fn are_equal(one: &Module, global: Global, another: &Module, other_global: Global) -> bool {
    let (own, others) = (fields_of(one, global), fields_of(another, other_global));
    let is_equal = |(left, right): (&Field, &Field)| {
        (&left.member.name, left.offset) == (&right.member.name, right.offset) && is_alike(one, left, another, right)
    };
    own.len() == others.len() && own.iter().zip(&others).all(is_equal)
}

/// Merges the views of a buffer, whose members have their places. Gives the groups that now agree: there are several if
/// the stages read the same bytes as different types.
pub fn merge_by_offset(stages: &mut [Module], views: &[View]) -> Result<Vec<Vec<View>>> {
    let mut unions: Vec<Union> = Vec::new();
    for &view in views {
        let module = &stages[view.stage];
        let own = fields_of(module, view.global);
        let fits = |union: &Union| {
            let is_as_many = |(other, _): &(View, _)| buffer_count(stages, *other) == buffer_count(stages, view);
            union.views.iter().all(is_as_many) && own.iter().all(|field| union.has_room_for(module, field))
        };
        let index = unions.iter().position(fits).unwrap_or(unions.len());
        if index == unions.len() {
            unions.push(Union::default());
        }
        unions[index].add(module, view, &own, |known, new| known.offset == new.offset);
    }
    for union in &mut unions {
        union.name_structs();
        let mut order: Vec<usize> = (0..union.fields.len()).collect();
        order.sort_by_key(|&index| union.fields[index].offset);
        union.rebuild_views(stages, &order)?;
    }
    Ok(unions
        .iter()
        .map(|union| union.views.iter().map(|&(view, _)| view).collect())
        .collect())
}

/// Merges the blocks of OpenGL's loose uniforms, which have names and no places.
pub fn merge_by_name(stages: &mut [Module], views: &[View]) -> Result<()> {
    let mut union = Union::default();
    for &view in views {
        let module = &stages[view.stage];
        let own = fields_of(module, view.global);
        for new in &own {
            let namesake = union.fields.iter().position(|known| known.member.name == new.member.name);
            if let Some(index) = namesake
                && !is_alike(&union.module, &union.fields[index], module, new)
            {
                return Err(union.type_differs(stages, index, view, new));
            }
        }
        union.add(module, view, &own, |known, new| known.member.name == new.member.name);
    }
    let members = union.fields.iter().map(|field| field.member.clone()).collect();
    let block = union.module.types.add_struct(StructData { members, ..StructData::default() });
    let placed = union.module.lay_out(block, Packing::Std140, MatrixOrder::ColumnMajor);
    let layout = placed.map_err(in_stage(views[0].stage))?.layout;
    for (field, &(offset, _)) in union.fields.iter_mut().zip(union.module.layouts.members(layout)) {
        field.offset = offset;
    }
    union.rebuild_views(stages, &Vec::from_iter(0..union.fields.len()))
}

fn buffer_count(stages: &[Module], view: View) -> Option<u32> {
    let module = &stages[view.stage];
    let is_array = module.types.is_array(module.pointer_of(view.global).pointee);
    is_array.then(|| raise::slots::slot_count(module, view.global))
}

fn fields_of(module: &Module, global: Global) -> Vec<Field> {
    let layout = module
        .layouts
        .one_buffer(module.pointer_of(global).layout.unwrap_or(Layout::PLAIN));
    let members = module
        .types
        .members(element_of(module, global))
        .iter()
        .zip(module.layouts.members(layout));
    members
        .map(|(member, &(offset, layout))| Field { member: member.clone(), offset, layout })
        .collect()
}

fn is_alike(one: &Module, field: &Field, another: &Module, other: &Field) -> bool {
    let mut comparison = Comparison::new(one, another);
    comparison.types(field.member.ty, other.member.ty) && comparison.layouts(field.layout, other.layout)
}

fn end_of(module: &Module, field: &Field) -> u32 {
    match module.types.get(field.member.ty) {
        TypeData::Array { length: None, .. } => u32::MAX,
        _ => field.offset.saturating_add(module.extent(field.member.ty, field.layout)),
    }
}

impl Union {
    /// Whether `new` is one of the fields, or lies clear of them all.
    fn has_room_for(&self, module: &Module, new: &Field) -> bool {
        self.fields.iter().all(|known| {
            if known.offset == new.offset {
                is_alike(&self.module, known, module, new)
            } else {
                end_of(&self.module, known) <= new.offset || end_of(module, new) <= known.offset
            }
        })
    }

    fn add(&mut self, module: &Module, view: View, own: &[Field], is_same: impl Fn(&Field, &Field) -> bool) {
        let earlier = self.fields.len();
        let mut names: HashSet<Name> = self.fields.iter().map(|field| field.member.name.clone()).collect();
        let mut importer = Importer::new(module, &mut self.module);
        let mut indices = Vec::new();
        for new in own {
            let known = self.fields[..earlier].iter().position(|known| is_same(known, new));
            indices.push(known.unwrap_or(self.fields.len()));
            if known.is_none() {
                let mut member =
                    Member { ty: importer.ty(new.member.ty), decorations: Vec::new(), ..new.member.clone() };
                while !member.name.is_empty() && !names.insert(member.name.clone()) {
                    member.name = format!("{}_{}", member.name, new.offset).into();
                }
                self.fields
                    .push(Field { member, offset: new.offset, layout: importer.layout(new.layout) });
            }
        }
        self.views.push((view, indices));
    }

    /// A back end would number the structs that have no names, and not alike in every stage.
    fn name_structs(&mut self) {
        let View { stage, global } = self.views[0].0;
        for (index, data) in self.module.types.structs.values_mut().enumerate() {
            if data.name.is_empty() {
                data.name = format!("Struct_{stage}_{}_{index}", global.index()).into();
            }
        }
    }

    /// Gives each view a block of its own with all the fields, in `order`.
    fn rebuild_views(&self, stages: &mut [Module], order: &[usize]) -> Result<()> {
        let is_shared = self.views.len() > 1;
        for (view, indices) in &self.views {
            let module = &mut stages[view.stage];
            let own = fields_of(module, view.global);
            let mut fields = Vec::new();
            let mut moves = vec![0; own.len()];
            for (position, &index) in (0..).zip(order) {
                let model = &self.fields[index];
                // The code has the types of its own members.
                let (ty, layout) = match indices.iter().position(|&it| it == index) {
                    Some(old) => {
                        moves[old] = position;
                        (own[old].member.ty, own[old].layout)
                    }
                    None => {
                        let mut importer = Importer::new(&self.module, module);
                        (importer.ty(model.member.ty), importer.layout(model.layout))
                    }
                };
                if is_shared {
                    adopt_names(module, ty, &self.module, model.member.ty);
                }
                // ESSL compares precisions too, and full precision is never wrong.
                let member = Member { ty, relaxed: model.member.relaxed && !is_shared, ..model.member.clone() };
                fields.push(Field { member, offset: model.offset, layout });
            }
            rebuild(module, view.global, fields, &moves).map_err(in_stage(view.stage))?;
        }
        Ok(())
    }

    fn type_differs(&self, stages: &[Module], index: usize, view: View, new: &Field) -> Box<Problem> {
        let first = self
            .views
            .iter()
            .find(|(_, indices)| indices.contains(&index))
            .map_or(view, |&(first, _)| first);
        let (module, other) = (&stages[view.stage], &stages[first.stage]);
        let message = format!(
            "the uniform `{}` has the type {}, but in the {} shader {}",
            new.member.name,
            type_name(module, new.member.ty),
            stage_of(other).name(),
            type_name(&self.module, self.fields[index].member.ty)
        );
        let problem = Problem::new(view.stage, Diagnostic::error(module.globals[view.global].span, message));
        problem.and(first.stage, other.globals[first.global].span, "that shader's uniforms start here")
    }
}

/// Makes `global` a block of `fields`. `moves` has the new index of each old member.
fn rebuild(module: &mut Module, global: Global, fields: Vec<Field>, moves: &[u32]) -> base::Result<()> {
    let old = element_of(module, global);
    let leads_to_block = |module: &Module, ty| module.types.innermost(module.types.pointee(ty)) == old;
    raise::split_whole_accesses(module, |module, _, pointer| {
        pointer.layout.is_some() && module.types.innermost(pointer.pointee) == old
    })?;

    let places = fields.iter().map(|field| (field.offset, field.layout)).collect();
    let layout = module.layouts.intern(LayoutData::Struct { members: places, block: true });
    let members = fields.into_iter().map(|field| field.member).collect();
    let data = module.types.as_struct(old).cloned().unwrap_or_default();
    let new = module.types.add_struct(StructData { members, ..data });

    for id in module.functions.handles() {
        let mut function = module.functions[id].take();
        let mut retyped = Vec::new();
        for inst in function.walk().collect::<Vec<_>>() {
            let Some(&base) = function.operands(inst).first() else { continue };
            if function.root(base) != global.into() || !leads_to_block(module, module.type_of(&function, base)) {
                continue;
            }
            match function[inst].op {
                Op::Member(index) => function[inst].op = Op::Member(moves[index as usize]),
                Op::Element | Op::NonUniform => retyped.push(inst),
                _ => {
                    return Err(Diagnostic::unsupported(
                        function.spans[inst],
                        "this use of a whole block in a pipeline",
                    ));
                }
            }
        }
        for inst in retyped {
            function[inst].ty = pointer_to_block(module, function[inst].ty, new, layout);
        }
        module.functions[id] = function;
    }
    module.globals[global].ty = pointer_to_block(module, module.globals[global].ty, new, layout);
    Ok(())
}

/// The pointer type `ty`, to a block or to arrays of blocks, with another block in the place of that one.
fn pointer_to_block(module: &mut Module, ty: Type, block: Type, mut layout: Layout) -> Type {
    let Some(pointer) = module.types.as_pointer(ty) else { return ty };
    let mut outer = pointer.pointee;
    while let TypeData::Array { element, .. } = module.types.get(outer) {
        layout = module.layouts.intern(LayoutData::Buffers(layout));
        outer = element;
    }
    let pointee = module.with_innermost(pointer.pointee, block);
    module.types.pointer(pointee, pointer.space, Some(layout))
}
