//! Makes inputs or outputs the members of one struct, as an entry point's parameter or result must be.
//!
//! ```text
//! out vec4 color;  out float depth;      out struct Outputs { vec4 color; float depth; } output;
//! color = x;                         =>  output.color = x;
//! ```

use base::{Name, Result, SideTable};
use ir::{Const, Global, Member, Module, Op, Rewrite, Space, StructData, Value};

/// The variable that [`gather`] is to make.
pub struct Record<'a> {
    pub name: Name,
    pub type_name: Name,
    pub space: Space,
    /// They become its members, in this order, with their names and their places in the pipeline.
    pub globals: &'a [Global],
    /// If each of the globals is an array with an element for each vertex, its length. The result is then an array of
    /// structs, and no array may be accessed whole.
    pub vertices: Option<Const>,
}

/// Gives the new global, and drops the old ones.
pub fn gather(module: &mut Module, record: Record<'_>) -> Result<Global> {
    let mut positions = SideTable::<Global, Option<u32>>::default();
    let mut members = Vec::with_capacity(record.globals.len());
    for (position, &global) in (0..).zip(record.globals) {
        positions[global] = Some(position);
        let (data, mut ty) = (&module.globals[global], module.pointer_of(global).pointee);
        if record.vertices.is_some() {
            ty = module.types.part(ty, 0).unwrap_or(ty);
        }
        let (io, decorations) = (data.io.clone(), data.decorations.clone());
        members.push(Member { io, decorations, relaxed: data.relaxed, ..Member::new(data.name.clone(), ty) });
    }
    let mut ty = module.types.add_struct(StructData { name: record.type_name, members, ..StructData::default() });
    if record.vertices.is_some() {
        ty = module.array_of(ty, record.vertices);
    }
    let whole = module.add_global(record.name, ty, record.space);
    redirect(module, &positions, whole, record.vertices.is_some())?;
    module.retain_globals(|global, _| positions[global].is_none());
    Ok(whole)
}

fn redirect(
    module: &mut Module,
    positions: &SideTable<Global, Option<u32>>,
    whole: Global,
    is_array: bool,
) -> Result<()> {
    let position_of = |operand: &Value| positions[operand.as_global()?];
    for id in module.functions.handles() {
        if !module.functions[id].all_operands_mut().iter().any(|operand| position_of(operand).is_some()) {
            continue;
        }
        module.edit(id, |b| {
            b.rewrite_only(crate::may_take_pointer, |b, inst| {
                if let (true, Op::Element, &[array, vertex]) =
                    (is_array, b.function[inst].op, b.function.operands(inst))
                    && let Some(position) = position_of(&array)
                {
                    let record = b.element(whole.into(), vertex);
                    return Ok(Rewrite::Replace(b.op(Op::Member(position), &[record])));
                }
                for index in 0..b.function.operands(inst).len() {
                    if let Some(position) = position_of(&b.function.operands(inst)[index]) {
                        b.function.operands_mut(inst)[index] = b.op(Op::Member(position), &[whole.into()]);
                    }
                }
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(())
}
