//! Flips the position and converts its depth, as the options ask.
//!
//! ```text
//! gl_Position = p;      =>      gl_Position = p;  ...  gl_Position.y = -gl_Position.y;
//! ```

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, Global, Module, Op, Rewrite, Space, Stage, Type, Value};

use crate::{ClipDepth, Options, before_outputs, find_built_in};

pub fn adjust_position(module: &mut Module, options: &Options) -> Result<()> {
    if !options.flip_y && options.clip_depth == ClipDepth::Unchanged {
        return Ok(());
    }
    let Some(position) = find_built_in(module, BuiltIn::Position, Space::Output) else { return Ok(()) };
    match module.entry_points[0].stage {
        Stage::TessellationControl => Ok(()),
        Stage::Mesh | Stage::MeshNv => adjust_each_access(module, position, options),
        _ => before_outputs(module, |b| {
            adjust_in_place(b, position.into(), options);
            Ok(())
        }),
    }
}

fn adjust_in_place(b: &mut Builder<'_>, position: Value, options: &Options) {
    if options.clip_depth != ClipDepth::Unchanged {
        let [place, w] = [2, 3].map(|lane| b.access(position, lane));
        let (z, w) = (b.load(place), b.load(w));
        let z = converted_depth(b, z, w, options.clip_depth);
        b.store(place, z);
    }
    if options.flip_y {
        let place = b.access(position, 1);
        let y = b.load(place);
        let flipped = b.op(Op::Negate, &[y]);
        b.store(place, flipped);
    }
}

fn converted_depth(b: &mut Builder<'_>, z: Value, w: Value, conversion: ClipDepth) -> Value {
    let (two, half) = (b.number(2f32), b.number(0.5f32));
    let steps = match conversion {
        ClipDepth::ToNegativeOneToOne => [(Op::Mul, two), (Op::Sub, w)],
        _ => [(Op::Add, w), (Op::Mul, half)],
    };
    steps.into_iter().fold(z, |z, (op, operand)| b.op(op, &[z, operand]))
}

/// No invocation of a mesh shader knows when all the positions are final, so each is adjusted as it is written.
fn adjust_each_access(module: &mut Module, positions: Global, options: &Options) -> Result<()> {
    crate::split_whole_accesses(module, |_, place, _| place == positions.into())?;
    module.rewrite_only(
        |op| matches!(op, Op::Load | Op::Store),
        |b, inst| {
            let op = b.function[inst].op;
            if !matches!(op, Op::Load | Op::Store) || b.function.root(b.function.operands(inst)[0]) != positions.into()
            {
                return Ok(Rewrite::Keep);
            }
            let place = b.function.operands(inst)[0];
            if options.clip_depth != ClipDepth::Unchanged && (op == Op::Load || b.pointee(place).is_scalar()) {
                let what = "converting the depth of positions that a mesh shader reads, or writes lane by lane";
                return Err(Diagnostic::unsupported(b.span, what));
            }
            if op == Op::Load {
                // Flipping twice gives back what the shader wrote.
                let stored = b.load(place);
                return Ok(Rewrite::Replace(adjusted(b, stored, place, options)));
            }
            let value = adjusted(b, b.function.operands(inst)[1], place, options);
            b.function.operands_mut(inst)[1] = value;
            Ok(Rewrite::Keep)
        },
    )
}

/// The position `value`, or the lane of one that `place` is for, as the rasterizer is to get it.
fn adjusted(b: &mut Builder<'_>, value: Value, place: Value, options: &Options) -> Value {
    let ty = b.type_of(value);
    if ty == Type::F32
        && let Some((Op::Element, &[_, lane])) = b.function.definition(place)
    {
        let (is_y, flipped) = (b.equals_any(lane, [1]), b.op(Op::Negate, &[value]));
        return b.select(is_y, flipped, value);
    }
    let [x, mut y, mut z, w] = [0, 1, 2, 3].map(|lane| b.extract(value, lane));
    if options.flip_y {
        y = b.op(Op::Negate, &[y]);
    }
    if options.clip_depth != ClipDepth::Unchanged {
        z = converted_depth(b, z, w, options.clip_depth);
    }
    b.construct(ty, &[x, y, z, w])
}
