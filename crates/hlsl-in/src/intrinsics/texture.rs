//! The methods of textures, and Direct3D 9's sampling functions.

use base::Result;
use ir::{Dim, Effect, ImageOp, ImageOperands, Lanes, Op, Scalar, Value};
use sema::Type;

use self::Role::*;
use super::Action::Reads;
use super::{Call, Group, shared_struct, table};
use crate::objects::{self, Kind, Texture, Traits};

/// What an argument after the sampler and the coordinate is.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Reference,
    Bias,
    Level,
    /// The level is 0, and no argument says so.
    FirstLevel,
    Ddx,
    Ddy,
    Offset,
    Clamp,
    Sample,
}

fn is_texture(kind: Kind, test: impl Fn(Texture) -> bool) -> bool {
    matches!(kind, Kind::Texture(texture) if test(texture))
}

macro_rules! gathers {
    ($($plain:literal $compared:literal $channel:literal)*) => { table! { $(
        $plain "@e4 (@s$s, float$c, ? int$o, out uint)" => Reads(|call| gather(call, $channel, &[Offset]));
        $plain "@e4 (@s$s, float$c, int2, int2, int2, int2, ? out uint)" => Reads(|call| gather(call, $channel, &[Offset; 4]));
        $compared "@e4 (@c$s, float$c, float, ? int$o, out uint)" => Reads(|call| gather(call, $channel, &[Reference, Offset]));
        $compared "@e4 (@c$s, float$c, float, int2, int2, int2, int2, ? out uint)"
            => Reads(|call| gather(call, $channel, &[Reference, Offset, Offset, Offset, Offset]));
    )* } };
}

/// In a signature, the parameters from `?` on may be left out, and a last `out uint` is the status of a sparse access.
pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: Some(|kind| is_texture(kind, Texture::has_levels)),
        rows: table! {
            "Sample" "@e (@s$s, float$c, ? int$o, float, out uint)" => Reads(|call| sample(call, &[Offset, Clamp]));
            "SampleLevel" "@e (@s$s, float$c, float, ? int$o, out uint)" => Reads(|call| sample(call, &[Level, Offset]));
            "SampleBias" "@e (@s$s, float$c, float, ? int$o, float, out uint)" => Reads(|call| sample(call, &[Bias, Offset, Clamp]));
            "SampleGrad" "@e (@s$s, float$c, float$d, float$d, ? int$o, float, out uint)" => Reads(|call| sample(call, &[Ddx, Ddy, Offset, Clamp]));
            "SampleCmp" "float (@c$s, float$c, float, ? int$o, float, out uint)" => Reads(|call| sample(call, &[Reference, Offset, Clamp]));
            "SampleCmpLevelZero" "float (@c$s, float$c, float, ? int$o, out uint)" => Reads(|call| sample(call, &[Reference, FirstLevel, Offset]));
            "SampleCmpLevel" "float (@c$s, float$c, float, float, ? int$o, out uint)" => Reads(|call| sample(call, &[Reference, Level, Offset]));
            "SampleCmpBias" "float (@c$s, float$c, float, float, ? int$o, float, out uint)" => Reads(|call| sample(call, &[Reference, Bias, Offset, Clamp]));
            "SampleCmpGrad" "float (@c$s, float$c, float, float$d, float$d, ? int$o, float, out uint)"
                => Reads(|call| sample(call, &[Reference, Ddx, Ddy, Offset, Clamp]));
            "CalculateLevelOfDetail" "float (@s$s, float$d)" => Reads(|call| level_of_detail(call, 0));
            "CalculateLevelOfDetail" "float (@c$s, float$d)" => Reads(|call| level_of_detail(call, 0));
            "CalculateLevelOfDetailUnclamped" "float (@s$s, float$d)" => Reads(|call| level_of_detail(call, 1));
            "CalculateLevelOfDetailUnclamped" "float (@c$s, float$d)" => Reads(|call| level_of_detail(call, 1));
            "GetDimensions" "void (uint, out U, out U$y, out U$z, out U)" => Reads(|call| dimensions(call, Some(1)));
        },
    },
    Group {
        receiver: Some(|kind| is_texture(kind, |it| it.has_levels() && matches!(it.dim, Dim::Dim2D | Dim::Cube))),
        rows: gathers! {
            "Gather" "GatherCmp" 0 "GatherRed" "GatherCmpRed" 0 "GatherGreen" "GatherCmpGreen" 1
            "GatherBlue" "GatherCmpBlue" 2 "GatherAlpha" "GatherCmpAlpha" 3
        },
    },
    Group {
        receiver: Some(|kind| is_texture(kind, |it| !matches!(it.dim, Dim::Cube | Dim::SubpassData))),
        rows: table! {
            "Load" "@e (int$l, int$m, ? int$o, out uint)" => Reads(load);
        },
    },
    Group {
        receiver: Some(|kind| is_texture(kind, |it| it.dim != Dim::SubpassData)),
        rows: table! {
            "GetDimensions" "void (out U, out U$y, out U$z, out U$m)" => Reads(|call| dimensions(call, None));
        },
    },
    Group {
        receiver: Some(|kind| is_texture(kind, |it| it.has(Traits::MULTISAMPLED))),
        rows: table! {
            "GetSamplePosition" "float2 (int)" => Reads(sample_position);
        },
    },
    Group {
        receiver: Some(|kind| is_texture(kind, |it| it.dim == Dim::SubpassData)),
        rows: table! {
            "SubpassLoad" "@e (int$m)" => Reads(load);
        },
    },
    Group {
        receiver: None,
        rows: table! {
            "CheckAccessFullyMapped" "bool (uint)"
                => Reads(|call| call.raw_on_arguments(spirv::Op::ImageSparseTexelsResident, Effect::Pure));
            "tex1D" "float4 (@t, float)" => Reads(|call| sample(call, &[]));
            "tex2D" "float4 (@t, float2)" => Reads(|call| sample(call, &[]));
            "tex3D" | "texCUBE" "float4 (@t, float3)" => Reads(|call| sample(call, &[]));
            "tex1D" | "tex1Dgrad" "float4 (@t, float, float, float)" => Reads(|call| sample(call, &[Ddx, Ddy]));
            "tex2D" | "tex2Dgrad" "float4 (@t, float2, float2, float2)" => Reads(|call| sample(call, &[Ddx, Ddy]));
            "tex3D" | "tex3Dgrad" | "texCUBE" | "texCUBEgrad" "float4 (@t, float3, float3, float3)" => Reads(|call| sample(call, &[Ddx, Ddy]));
            "tex1Dlod" | "tex2Dlod" | "tex3Dlod" | "texCUBElod" "float4 (@t, float4)" => Reads(|call| sample_packed(call, Some(Level)));
            "tex1Dbias" | "tex2Dbias" | "tex3Dbias" | "texCUBEbias" "float4 (@t, float4)" => Reads(|call| sample_packed(call, Some(Bias)));
            "tex1Dproj" | "tex2Dproj" | "tex3Dproj" | "texCUBEproj" "float4 (@t, float4)" => Reads(|call| sample_packed(call, None));
        },
    },
];

/// An image operation that is being put together from the arguments.
struct Access {
    image: Value,
    kind: ir::ImageType,
    operands: ImageOperands,
    offsets: Vec<Value>,
    /// The argument after those taken so far. If there is one in the end, it is the status.
    next: usize,
}

impl Access {
    /// Takes only the texture, for an access that needs no sampler.
    fn of_image(call: &mut Call<'_, '_>) -> Result<Self> {
        let place = call.l.place(call.arguments[0])?;
        let (image, kind) = call.l.image(&place)?;
        Ok(Self { image, kind, operands: ImageOperands::default(), offsets: Vec::new(), next: 1 })
    }

    /// Takes the texture, the sampler unless the texture has its own, and the coordinate.
    fn sampled(call: &mut Call<'_, '_>) -> Result<Self> {
        let mut image = call.value(0)?;
        let ty = call.l.b.module.types.get(call.l.b.type_of(image));
        let (ir::TypeData::Image(kind) | ir::TypeData::Combined(kind)) = ty else {
            return call.error("this needs a texture");
        };
        let has_sampler = !objects::kind_of(call.l.types, call.type_of(0))
            .is_some_and(|it| is_texture(it, |it| it.has(Traits::COMBINED)));
        if matches!(ty, ir::TypeData::Image(_)) {
            let sampler = call.value(1)?;
            image = call.l.b.op(Op::Combine, &[image, sampler]);
        }
        let next = 2 + usize::from(has_sampler);
        let operands = ImageOperands { coordinate: Some(call.value(next - 1)?), ..Default::default() };
        Ok(Self { image, kind, operands, offsets: Vec::new(), next })
    }

    /// Takes the next arguments, as far as the call has any, for these `roles`.
    fn take(&mut self, call: &mut Call<'_, '_>, roles: &[Role]) -> Result<()> {
        let has_offsets = !matches!(self.kind.dim, Dim::Cube | Dim::Buffer) && !self.kind.storage;
        for &role in roles {
            if role == Offset && !has_offsets {
                continue;
            }
            let mut value = None;
            if role == FirstLevel {
                value = Some(call.l.b.number(0f32));
            } else {
                if self.next < call.arguments.len() {
                    value = Some(call.value(self.next)?);
                }
                self.next += 1;
            }
            let operands = &mut self.operands;
            match role {
                Reference => operands.reference = value,
                Bias => operands.bias = value,
                Level | FirstLevel => operands.lod = value,
                Ddx => operands.ddx = value,
                Ddy => operands.ddy = value,
                Clamp => operands.min_lod = value,
                Sample => operands.sample = value,
                Offset => {
                    operands.offset = value;
                    self.offsets.extend(value);
                }
            }
        }
        // An offset of zero is often written only to reach the argument after it.
        if let Some(offset) = self.operands.offset
            && call.l.b.module.as_splat(offset).is_some_and(|it| it.bits() == 0)
        {
            self.operands.offset = None;
        }
        Ok(())
    }

    /// The texel, as the IR gives it. The status goes to its argument, if the call has one.
    fn emit(&self, call: &mut Call<'_, '_>, op: ImageOp) -> Result<Value> {
        if self.next >= call.arguments.len() {
            return Ok(call.l.b.image(op, self.image, &self.operands));
        }
        let lanes = if op == ImageOp::Sample && self.operands.reference.is_some() { 1 } else { 4 };
        let members = vec![
            ir::Member::new("code", ir::Type::U32),
            ir::Member::new("texel", ir::Type::vector(self.kind.scalar, lanes)),
        ];
        let ty = shared_struct(call.l.b.module, "SparseResidency", members);
        let (mask, values) = ImageOperands { sparse: true, ..self.operands }.pack(self.image);
        let result = call.l.b.push(Op::Image(op, mask), ty, &values).into();
        let code = call.l.b.extract(result, 0);
        call.give(self.next, code, Type::U32)?;
        Ok(call.l.b.extract(result, 1))
    }

    /// The texel, as the type that the call gives.
    fn finish(&self, call: &mut Call<'_, '_>, op: ImageOp) -> Result<Value> {
        let texel = self.emit(call, op)?;
        call.l
            .convert(texel, Type::vector(self.kind.scalar, call.l.b.type_of(texel).lanes()), call.ty)
    }
}

/// `roles` are those of the arguments after the coordinate.
fn sample(call: &mut Call<'_, '_>, roles: &[Role]) -> Result<Value> {
    let mut access = Access::sampled(call)?;
    access.take(call, roles)?;
    if call.intrinsics.samples_first_level()
        && access.operands.lod.or(access.operands.ddx).or(access.operands.bias).is_none()
    {
        access.take(call, &[FirstLevel])?;
    }
    if roles.contains(&Reference) && access.kind.dim == Dim::Dim3D {
        return call.error("a 3D texture cannot be compared with");
    }
    access.finish(call, ImageOp::Sample)
}

/// The last lane of the coordinate has the `role`, or without one divides the others.
fn sample_packed(call: &mut Call<'_, '_>, role: Option<Role>) -> Result<Value> {
    let mut access = Access::sampled(call)?;
    let b = &mut call.l.b;
    let operands = &mut access.operands;
    let packed = operands.coordinate.unwrap_or(access.image);
    let at = b.resize(packed, access.kind.dimensions());
    let last = b.extract(packed, 3);
    operands.coordinate = Some(if role.is_none() { b.lanewise(Op::Div, &[at, last]) } else { at });
    operands.lod = (role == Some(Level)).then_some(last);
    operands.bias = (role == Some(Bias)).then_some(last);
    access.finish(call, ImageOp::Sample)
}

/// One `channel` of four texels, which have one offset or each its own.
fn gather(call: &mut Call<'_, '_>, channel: i32, roles: &[Role]) -> Result<Value> {
    let mut access = Access::sampled(call)?;
    access.take(call, roles)?;
    match access.operands.reference {
        None => access.operands.component = Some(call.l.b.number(channel)),
        Some(_) if channel == 0 => {}
        Some(_) => return call.error("Vulkan can only compare the red channel in a gather"),
    }
    if roles.len() >= 4 && access.offsets.is_empty() {
        return call.error("a cube has no offsets");
    }
    let Ok(offsets) = <[Value; 4]>::try_from(&access.offsets[..]) else { return access.finish(call, ImageOp::Gather) };
    if offsets.iter().all(|offset| offset.as_const().is_some()) {
        let ty = call.l.b.module.array(ir::Type::vector(Scalar::I32, 2), 4);
        access.operands.offset = None;
        access.operands.offsets = Some(call.l.b.construct(ty, &offsets));
        return access.finish(call, ImageOp::Gather);
    }
    // Vulkan takes four offsets only as constants, so each texel comes from a gather of its own.
    let mut lanes = Vec::new();
    for (offset, lane) in offsets.into_iter().zip(0..) {
        access.operands.offset = Some(offset);
        let texels = access.finish(call, ImageOp::Gather)?;
        lanes.push(call.l.b.extract(texels, lane));
    }
    Ok(call.l.assemble(call.ty, &lanes))
}

/// The level as it would be used is `lane` 0, and the level before clamping is `lane` 1.
fn level_of_detail(call: &mut Call<'_, '_>, lane: u32) -> Result<Value> {
    let access = Access::sampled(call)?;
    let levels = call.l.b.image(ImageOp::Lod, access.image, &access.operands);
    Ok(call.l.b.extract(levels, lane))
}

/// `Load` and `SubpassLoad`. The level, where there is one, is the last lane of the coordinate.
fn load(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut access = Access::of_image(call)?;
    let kind = access.kind;
    let lanes = kind.coordinate_lanes();
    access.next += usize::from(kind.dim != Dim::SubpassData);
    let at = if kind.dim == Dim::SubpassData {
        call.l.b.zero(ir::Type::vector(Scalar::I32, 2))
    } else {
        call.value(1)?
    };
    access.operands.lod = (call.l.b.type_of(at).lanes() > lanes).then(|| call.l.b.extract(at, lanes));
    access.take(call, if kind.multisampled { &[Sample, Offset] } else { &[Offset] })?;
    let mut at = call.l.b.swizzle(at, Lanes::range(0, lanes));
    // Vulkan takes only a constant offset here, and adding it does the same.
    if let Some(offset) = access.operands.offset.take_if(|offset| offset.as_const().is_none()) {
        let offset = call.l.b.resize(offset, lanes);
        at = call.l.b.op(Op::Add, &[at, offset]);
    }
    access.operands.coordinate = Some(at);
    access.finish(call, ImageOp::Read)
}

/// Gives the size at the `level` that an argument has, then the count of levels or of samples.
fn dimensions(call: &mut Call<'_, '_>, level: Option<usize>) -> Result<Value> {
    let Access { image, kind, mut operands, .. } = Access::of_image(call)?;
    if !kind.storage && !kind.multisampled && kind.dim != Dim::Buffer {
        operands.lod = Some(if let Some(level) = level { call.value(level)? } else { call.l.b.number(0u32) });
    }
    let size = call.l.b.image(ImageOp::Size, image, &operands);
    let first = level.unwrap_or(0) + 1;
    for lane in 0..kind.size_lanes() {
        let extent = call.l.b.extract(size, lane);
        call.give(first + lane as usize, extent, Type::U32)?;
    }
    if level.is_some() || kind.multisampled {
        let op = if level.is_some() { ImageOp::Levels } else { ImageOp::Samples };
        let count = call.l.b.image(op, image, &ImageOperands::default());
        call.give(first + kind.size_lanes() as usize, count, Type::U32)?;
    }
    Ok(size)
}

/// Direct3D's standard patterns, in sixteenths of a pixel. That of `n` samples starts at entry `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0], [0, 0], [4, 4], [-4, -4], [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// Vulkan cannot ask a texture for it, so it is looked up in the standard patterns. Any other sample is at 0.
fn sample_position(call: &mut Call<'_, '_>) -> Result<Value> {
    let image = Access::of_image(call)?.image;
    let index = call.value(1)?;
    let ty = call.result_type();
    let b = &mut call.l.b;
    let count = b.image(ImageOp::Samples, image, &ImageOperands::default());
    let index = b.convert(index, Scalar::U32);
    let table = b.module.array(ty, 32);
    let table = b.construct_with(table, |b, entry| {
        b.construct_with(ty, |b, lane| b.number(f32::from(SAMPLE_POSITIONS[entry as usize][lane as usize]) / 16.0))
    });
    let entry = b.op(Op::Add, &[count, index]);
    let zero = b.number(0u32);
    let most = b.number(16u32);
    let tests = [b.op(Op::Less, &[index, count]), b.op(Op::LessEqual, &[count, most])];
    let is_listed = b.op(Op::And, &tests);
    let entry = b.select(is_listed, entry, zero);
    Ok(b.extract_at(table, entry))
}
