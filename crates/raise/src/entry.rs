//! Adds code at the start and the end of the entry point, and finds its built-ins.

use base::{Diagnostic, Result, Span, limits};
use ir::{Builder, BuiltIn, Global, Interpolation, Module, Op, Rewrite, Space, Stage, Value};
use passes::built_ins::find_built_in;

/// Puts what `fill` emits before all else in the entry point.
pub fn prepend(module: &mut Module, fill: impl FnOnce(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    module.edit(module.entry_points[0].function, |b| {
        let old = b.take_block(b.function.body);
        fill(b)?;
        b.function.blocks[b.function.body].extend(old);
        Ok(())
    })
}

/// Puts what `fill` emits wherever the entry point returns.
pub fn before_exits(module: &mut Module, mut fill: impl FnMut(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    module.edit(module.entry_points[0].function, |b| {
        b.rewrite_only(
            |op| matches!(op, Op::Return),
            |b, inst| {
                if b.function[inst].op == Op::Return {
                    fill(b)?;
                }
                Ok(Rewrite::Keep)
            },
        )?;
        if b.is_reachable() { fill(b) } else { Ok(()) }
    })
}

/// Puts what `fill` emits where every invocation comes last. An entry point that returns early is called by a new one.
pub fn at_the_end(module: &mut Module, fill: impl FnOnce(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    let old = module.entry_points[0].function;
    let function = &mut module.functions[old];
    drop_last_return(function);
    if function.walk().any(|inst| function[inst].op == Op::Return) || function.ends_in_exit(function.body) {
        function.name = "shade".into();
        let new = module.functions.push(ir::Function::default());
        module.edit(new, |b| b.call(old, &[]));
        module.entry_points[0].function = new;
    }
    module.edit(module.entry_points[0].function, fill)
}

/// Removes a `return` that only ends the body.
pub fn drop_last_return(function: &mut ir::Function) {
    let body = function.body;
    if function[body]
        .last()
        .is_some_and(|&last| function[last].op == Op::Return && function.operands(last).is_empty())
    {
        function.blocks[body].pop();
    }
}

/// Puts what `fill` emits wherever the stage hands on its outputs.
pub fn before_outputs(module: &mut Module, mut fill: impl FnMut(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    if module.entry_points[0].stage != Stage::Geometry {
        return before_exits(module, fill);
    }
    module.rewrite(|b, inst| {
        if let Op::Raw(raw) = b.function[inst].op
            && matches!(b.module.raws[raw].core(), Some(spirv::Op::EmitVertex | spirv::Op::EmitStreamVertex))
        {
            fill(b)?;
        }
        Ok(Rewrite::Keep)
    })
}

/// Whether `global` has an element for each vertex or primitive.
pub fn is_arrayed(module: &Module, global: Global) -> bool {
    let (pointer, io) = (module.pointer_of(global), &module.globals[global].io);
    let is_level = matches!(io.built_in, Some(BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter));
    let is_shared = is_level || is_patch(module, global);
    module.types.is_array(pointer.pointee)
        && match (module.entry_points[0].stage, pointer.space) {
            (Stage::TessellationControl, Space::Input | Space::Output) => !is_shared,
            (Stage::TessellationEvaluation | Stage::Geometry, Space::Input) => !is_shared,
            (Stage::Mesh | Stage::MeshNv, Space::Output) => true,
            (Stage::Fragment, Space::Input) => io.interpolation == Interpolation::PerVertex,
            _ => false,
        }
}

/// Whether `global` has one value for a whole patch. A block says so on its members.
pub fn is_patch(module: &Module, global: Global) -> bool {
    let members = module.types.members(module.types.innermost(module.pointer_of(global).pointee));
    module.globals[global].io.patch || members.first().is_some_and(|member| member.io.patch)
}

/// Bounds what passes and printers do once for each vertex.
pub fn check_vertex_counts(module: &Module) -> Result<()> {
    let made = module.entry_points[0]
        .mode(ir::ExecutionMode::OutputVertices)
        .and_then(|words| words.first().copied());
    let arrays = module.globals.handles().filter(|&global| is_arrayed(module, global));
    let counts = arrays.filter_map(|global| module.part_count(module.pointer_of(global).pointee));
    limits::VARYING_PARTS.check(counts.chain(made).max().unwrap_or(0) as usize, Span::NONE)
}

/// Whether overlapping fragments take turns in a critical section.
pub fn has_interlock(module: &Module) -> bool {
    use ir::ExecutionMode as M;
    let modes = [
        M::PixelInterlockOrderedEXT,
        M::PixelInterlockUnorderedEXT,
        M::SampleInterlockOrderedEXT,
        M::SampleInterlockUnorderedEXT,
    ];
    modes.into_iter().any(|mode| module.entry_points[0].mode(mode).is_some())
}

/// Replaces each read of a built-in input for which `compute` has a value.
pub fn replace_built_ins(
    module: &mut Module,
    mut compute: impl FnMut(&mut Builder<'_>, BuiltIn) -> Result<Option<Value>>,
) -> Result<()> {
    let is_input = |global| module.pointer_of(global).space == Space::Input;
    if !module
        .globals
        .iter()
        .any(|(global, data)| data.io.built_in.is_some() && is_input(global))
    {
        return Ok(());
    }
    module.rewrite_only(
        |op| op == Op::Load,
        |b, inst| {
            let (Op::Load, &[pointer]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let input = b
                .function
                .root(pointer)
                .as_global()
                .filter(|&it| b.module.pointer_of(it).space == Space::Input);
            let Some(kind) = input.and_then(|global| b.module.globals[global].io.built_in) else {
                return Ok(Rewrite::Keep);
            };
            let Some(whole) = compute(b, kind)? else { return Ok(Rewrite::Keep) };
            let value = part_at(b, whole, pointer);
            if b.type_of(value).lanes() != b.function[inst].ty.lanes() {
                return Err(Diagnostic::error(b.span, "a built-in variable has the wrong type"));
            }
            Ok(Rewrite::Replace(b.emit(Op::Convert, b.function[inst].ty, &[value])))
        },
    )
}

/// The part of `whole` that `pointer` would lead to, if its global held that.
fn part_at(b: &mut Builder<'_>, whole: Value, pointer: Value) -> Value {
    let Some((Op::Element, &[outer, index])) = b.function.definition(pointer) else { return whole };
    let outer = part_at(b, whole, outer);
    b.extract_at(outer, index)
}

/// Makes the depth a private variable if the tests come first. It would be ignored, and some targets refuse it.
pub fn drop_untested_depth(module: &mut Module) {
    let is_early = module.entry_points[0].mode(ir::ExecutionMode::EarlyFragmentTests).is_some();
    if is_early && let Some(depth) = find_built_in(module, BuiltIn::FragDepth, Space::Output) {
        super::move_to(module, depth, Space::Private);
    }
}
