//! Makes inputs or outputs the members of one struct, as an entry point's parameter or result must be.
//!
//! ```text
//! out vec4 color;  out float depth;      out struct Outputs { vec4 color; float depth; } output;
//! color = x;                         =>  output.color = x;
//! ```

use base::{Diagnostic, Name, Result, SideTable};
use ir::{Builder, Const, Global, Member, Module, Op, Rewrite, Space, StructData, TypeData, Value};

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

/// For each global that becomes a member, its index.
type Positions = SideTable<Global, Option<u32>>;

/// Gives the new global, and drops the old ones.
pub fn gather(module: &mut Module, record: Record<'_>) -> Result<Global> {
    let mut positions = Positions::default();
    let mut members = Vec::with_capacity(record.globals.len());
    for (position, &global) in (0..).zip(record.globals) {
        positions[global] = Some(position);
        let data = &module.globals[global];
        let mut ty = module.pointer_of(global).pointee;
        if record.vertices.is_some() {
            let TypeData::Array { element, .. } = module.types.get(ty) else {
                let message = format!("`{}` must be an array, with an element for each vertex", data.name);
                return Err(Diagnostic::error(data.span, message));
            };
            ty = element;
        }
        let (io, decorations) = (data.io.clone(), data.decorations.clone());
        members.push(Member { io, decorations, relaxed: data.relaxed, ..Member::new(data.name.clone(), ty) });
    }
    let mut ty = module
        .types
        .add_struct(StructData { name: record.type_name, members, ..StructData::default() });
    if record.vertices.is_some() {
        ty = module.array_of(ty, record.vertices);
    }
    let whole = module.add_global(record.name, ty, record.space);
    for id in module.functions.handles() {
        let is_member = |operand: &Value| position_of(&positions, *operand).is_some();
        if !module.functions[id].all_operands_mut().iter().any(is_member) {
            continue;
        }
        match record.vertices {
            Some(_) => module.edit(id, |b| redirect_elements(b, &positions, whole))?,
            None => module.edit(id, |b| redirect_variables(b, &positions, whole)),
        }
    }
    module.retain_globals(|global, _| positions[global].is_none());
    Ok(whole)
}

fn position_of(positions: &Positions, operand: Value) -> Option<u32> {
    positions[operand.as_global()?]
}

/// The place of a member is the same all through a function. So it is taken once, at the start, and no block is refilled.
fn redirect_variables(b: &mut Builder<'_>, positions: &Positions, whole: Global) {
    let body = b.function.body;
    let code = b.take_block(body);
    let mut places = SideTable::<Global, Option<Value>>::default();
    for index in 0..b.function.all_operands_mut().len() {
        if let Value::Global(global) = b.function.all_operands_mut()[index]
            && let Some(position) = positions[global]
        {
            let place = *places[global].get_or_insert_with(|| b.op(Op::Member(position), &[whole.into()]));
            b.function.all_operands_mut()[index] = place;
        }
    }
    b.function.blocks[body].extend(code);
}

/// Makes `member[vertex]` into `whole[vertex].member`.
fn redirect_elements(b: &mut Builder<'_>, positions: &Positions, whole: Global) -> Result<()> {
    b.rewrite_only(
        |op| op == Op::Element,
        |b, inst| {
            let Some((Op::Element, &[array, vertex])) = b.function.definition(inst.into()) else {
                return Ok(Rewrite::Keep);
            };
            let Some(position) = position_of(positions, array) else { return Ok(Rewrite::Keep) };
            let record = b.element(whole.into(), vertex);
            Ok(Rewrite::Replace(b.op(Op::Member(position), &[record])))
        },
    )
}
