//! Does to depths what Vulkan's viewports can and Metal's cannot: a range that is reversed, and clipping and clamping
//! that are both on or both off.
//!
//! ```text
//! gl_Position = p;      =>      gl_Position = p;  if (maps) gl_Position.z = p.z * (far - near) + p.w * near;
//! gl_FragDepth = d;     =>      gl_FragDepth = d;  if (clamps) gl_FragDepth = clamp(d, near, far);
//! ```

use base::{Result, SideTable};
use ir::{Builder, BuiltIn, ExecutionMode, Global, Module, Op, Scalar, Space, Type, Value};
use passes::resources::Usage;
use raise::{find_built_in, load_built_in};

use crate::msl::{Options, added};

/// The words of the buffer of ranges.
const MAPS: u32 = 0;
const CLAMPS: u32 = 1;
const FIRST_RANGE: u32 = 2;

/// Whether a fragment shader gives a depth that Metal will get.
pub fn is_written(module: &Module, usage: &SideTable<Global, Usage>, options: &Options) -> bool {
    let depth = find_built_in(module, BuiltIn::FragDepth, Space::Output);
    depth.is_some_and(|depth| usage[depth].contains(Usage::WRITTEN))
        && !options.drop_depth
        && module.entry_points[0].mode(ExecutionMode::EarlyFragmentTests).is_none()
}

/// Maps the position's depth to the viewport's range, if the buffer `ranges` says so.
pub fn map(module: &mut Module, ranges: Global) -> Result<()> {
    let Some(position) = find_built_in(module, BuiltIn::Position, Space::Output) else { return Ok(()) };
    raise::before_exits(module, |b| {
        let maps = is_set(b, ranges, MAPS);
        b.if_then(maps, |b| {
            let viewport = chosen_viewport(b);
            let [near, far] = range_of(b, ranges, viewport);
            change_depth(b, position, |b, z, w| {
                let extent = b.op(Op::Sub, &[far, near]);
                let terms = [b.op(Op::Mul, &[z, extent]), b.op(Op::Mul, &[w, near])];
                b.op(Op::Add, &terms)
            });
        });
        Ok(())
    })
}

/// Clamps the fragment's depth to the viewport's range, if the buffer `ranges` says so.
pub fn clamp(module: &mut Module, ranges: Global, options: &Options) -> Result<()> {
    let Some(depth) = find_built_in(module, BuiltIn::FragDepth, Space::Output) else { return Ok(()) };
    let has_viewports = options.require("several viewports", [(2, 0), (2, 1)]).is_ok();
    raise::before_exits(module, |b| {
        let clamps = is_set(b, ranges, CLAMPS);
        b.if_then(clamps, |b| {
            let viewport = has_viewports.then(|| load_built_in(b, BuiltIn::ViewportIndex, Type::U32));
            let ends = range_of(b, ranges, viewport);
            // A range may be reversed.
            let operands = [b.load(depth.into()), b.op(Op::Min, &ends), b.op(Op::Max, &ends)];
            let clamped = b.op(Op::Clamp, &operands);
            b.store(depth.into(), clamped);
        });
        Ok(())
    })
}

/// Mirrors the position's depth if the viewport's bit is set in the buffer `masks`.
pub fn reverse(module: &mut Module, masks: Global) -> Result<()> {
    let Some(position) = find_built_in(module, BuiltIn::Position, Space::Output) else { return Ok(()) };
    raise::before_exits(module, |b| {
        let mut mask = added::word(b, masks, 0);
        if let Some(viewport) = chosen_viewport(b) {
            mask = b.op(Op::ShiftRight, &[mask, viewport]);
        }
        let one = b.number(1u32);
        let bit = b.op(Op::And, &[mask, one]);
        let is_reversed = b.op(Op::Equal, &[bit, one]);
        b.if_then(is_reversed, |b| change_depth(b, position, |b, z, w| b.op(Op::Sub, &[w, z])));
        Ok(())
    })
}

/// The viewport that a vertex goes to, if the shader picks one.
fn chosen_viewport(b: &mut Builder<'_>) -> Option<Value> {
    let output = find_built_in(b.module, BuiltIn::ViewportIndex, Space::Output)?;
    let index = b.load(output.into());
    Some(b.convert(index, Scalar::U32))
}

fn is_set(b: &mut Builder<'_>, buffer: Global, index: u32) -> Value {
    let operands = [added::word(b, buffer, index), b.number(0u32)];
    b.op(Op::NotEqual, &operands)
}

/// The near and the far end of the range of `viewport`, or of the first.
fn range_of(b: &mut Builder<'_>, ranges: Global, viewport: Option<Value>) -> [Value; 2] {
    let factors = [viewport.unwrap_or_else(|| b.number(0u32)), b.number(2u32)];
    let start = b.op(Op::Mul, &factors);
    [FIRST_RANGE, FIRST_RANGE + 1].map(|offset| {
        let terms = [start, b.number(offset)];
        let index = b.op(Op::Add, &terms);
        let place = b.element(ranges.into(), index);
        let bits = b.load(place);
        b.bitcast(bits, Type::F32)
    })
}

/// Replaces the Z of `position` by what `compute` makes of Z and W.
fn change_depth(b: &mut Builder<'_>, position: Global, compute: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value) {
    let places = [2, 3].map(|lane| b.access(position.into(), lane));
    let [z, w] = places.map(|place| b.load(place));
    let changed = compute(b, z, w);
    b.store(places[0], changed);
}
