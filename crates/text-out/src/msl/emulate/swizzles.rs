//! Rearranges the channels of what is read from a texture, for the GPUs whose views cannot.
//!
//! A texture's word has a byte for each channel, from red up: 0 keeps the channel, 1 and 2 are the numbers zero and one,
//! and 3 to 6 are red to alpha.

use base::{Diagnostic, Result};
use ir::{Builder, ImageOp, ImageOperands, Op, Scalar, Type, Value};

/// Emits `op` with `read`, and gives what a view with the swizzle `word` would.
pub fn operation(
    b: &mut Builder<'_>,
    word: Value,
    op: ImageOp,
    operands: ImageOperands,
    mut read: impl FnMut(&mut Builder<'_>, ImageOperands) -> Result<Value>,
) -> Result<Value> {
    if operands.sparse {
        return Err(Diagnostic::unsupported(b.span, "swizzling a sparse texture in MSL"));
    }
    let red = b.number(0u32);
    if operands.reference.is_some() {
        // The outcome of a comparison is the red of a texel whose green and blue are zero, and whose alpha is one.
        let outcome = read(b, operands)?;
        let (source, alpha, ty) = (Source::of(b, word, red), b.number(3u32), b.type_of(outcome));
        let [is_red, is_alpha] = [red, alpha].map(|channel| b.op(Op::Equal, &[source.channel, channel]));
        let other = b.convert(is_alpha, ty.scalar().unwrap_or(Scalar::F32));
        let other = b.splat(other, ty.lanes());
        let picked = b.select(is_red, outcome, other);
        return Ok(source.unless_constant(b, picked));
    }
    if op == ImageOp::Gather {
        let wanted = b.convert(operands.component.unwrap_or(red), Scalar::U32);
        let source = Source::of(b, word, wanted);
        // The component must be a constant, so all four are gathered.
        let mut texels = read(b, ImageOperands { component: Some(red), ..operands })?;
        for channel in 1..4u32 {
            let channel = b.number(channel);
            let others = read(b, ImageOperands { component: Some(channel), ..operands })?;
            let is_meant = b.op(Op::Equal, &[source.channel, channel]);
            texels = b.select(is_meant, others, texels);
        }
        return Ok(source.unless_constant(b, texels));
    }
    let texel = read(b, operands)?;
    let ty = b.type_of(texel);
    let channels = b.construct_with(Type::vector(Scalar::U32, 4), |b, lane| b.number(lane));
    let source = Source::of(b, word, channels);
    let picked = b.construct_with(ty, |b, lane| {
        let channel = b.extract(source.channel, lane);
        b.extract_at(texel, channel)
    });
    Ok(source.unless_constant(b, picked))
}

/// Where each of some channels comes from.
struct Source {
    /// From 0 to 3.
    channel: Value,
    /// 0 or 1 if that number takes its place, and else more.
    constant: Value,
}

impl Source {
    fn of(b: &mut Builder<'_>, word: Value, channels: Value) -> Self {
        let ty = b.type_of(channels);
        let [zero, one, three, eight, byte] = [0u32, 1, 3, 8, 0xFF].map(|number| b.constant(ty, number));
        let shifts = b.op(Op::Mul, &[channels, eight]);
        let shifted = b.lanewise(Op::ShiftRight, &[word, shifts]);
        let codes = b.op(Op::And, &[shifted, byte]);
        let is_kept = b.op(Op::Equal, &[codes, zero]);
        let named = b.op(Op::Sub, &[codes, three]);
        let named = b.op(Op::And, &[named, three]);
        Self { channel: b.select(is_kept, channels, named), constant: b.op(Op::Sub, &[codes, one]) }
    }

    fn unless_constant(&self, b: &mut Builder<'_>, value: Value) -> Value {
        let ty = b.type_of(value);
        let two = b.constant(b.type_of(self.constant), 2u32);
        let is_constant = b.op(Op::Less, &[self.constant, two]);
        let constant = b.convert(self.constant, ty.scalar().unwrap_or(Scalar::F32));
        let constant = b.splat(constant, ty.lanes());
        b.select(is_constant, constant, value)
    }
}
