//! What Direct3D asks of a root signature by itself, and of one beside a shader.

use base::Result;
use ir::{Register, RegisterClass, Stage};

use super::parse::error;
use super::{Contents, Range, RootSignature};
use crate::resources::{Resources, Shape};

pub(super) const LOCAL: u32 = 0x80;
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const DESCRIPTORS_VOLATILE: u32 = 0x1;
const DATA_FLAGS: u32 = 0xe;
const DATA_STATIC: u32 = 0x8;
const KEEPING_BOUNDS_CHECKS: u32 = 0x10000;

/// Registers in a row that a root signature binds.
struct Bound {
    first: Register,
    last: u32,
    visibility: u32,
    is_in_table: bool,
}

impl RootSignature {
    fn bound(&self) -> Vec<Bound> {
        let single = |first: Register, visibility| Bound { first, last: first.number, visibility, is_in_table: false };
        let mut all: Vec<Bound> = self.samplers.iter().map(|it| single(it.register, it.visibility)).collect();
        for parameter in &self.parameters {
            let visibility = parameter.visibility;
            match &parameter.contents {
                Contents::Table(ranges) => all.extend(ranges.iter().map(|&Range { first, count, .. }| {
                    let last = if count == u32::MAX { count } else { first.number.saturating_add(count - 1) };
                    Bound { first, last, visibility, is_in_table: true }
                })),
                &Contents::Constants(register, _) | &Contents::Descriptor(register, _) => {
                    all.push(single(register, visibility))
                }
            }
        }
        all.sort_by_key(|it| it.first);
        all
    }

    pub(super) fn check(&self, reach: super::Reach) -> Result<()> {
        if self.flags & LOCAL != 0 && reach == super::Reach::Global {
            return Err(error("`LOCAL_ROOT_SIGNATURE` is only for a `LocalRootSignature`"));
        }
        for parameter in &self.parameters {
            match &parameter.contents {
                Contents::Table(ranges) => check_table(ranges)?,
                Contents::Descriptor(_, flags) if flags.count_ones() > 1 => {
                    return Err(error("a descriptor has conflicting flags"));
                }
                _ => {}
            }
        }
        let all = self.bound();
        if all.iter().any(|it| it.first.space >= FIRST_RESERVED_SPACE) {
            return Err(error("the last 16 spaces are reserved"));
        }
        for visibility in 1..=7 {
            let seen: Vec<&Bound> = all
                .iter()
                .filter(|it| it.visibility == 0 || it.visibility == visibility)
                .collect();
            if let Some(pair) = seen.windows(2).find(|pair| pair[0].covers(pair[1].first, pair[1].first.number)) {
                return Err(error(format_args!("`{}` is bound twice", pair[1].first)));
            }
        }
        Ok(())
    }

    /// Refuses a shader with a resource that its stage does not get from this root signature.
    pub fn check_covers(&self, resources: &Resources, stage: Stage) -> Result<()> {
        let (visibility, denial) = match stage {
            Stage::Vertex => (1, 0x2),
            Stage::TessellationControl => (2, 0x4),
            Stage::TessellationEvaluation => (3, 0x8),
            Stage::Geometry => (4, 0x10),
            Stage::Fragment => (5, 0x20),
            Stage::Task => (6, 0x100),
            Stage::Mesh => (7, 0x200),
            _ => (0, 0),
        };
        let mut all = self.bound();
        all.retain(|it| it.visibility == 0 || it.visibility == visibility);
        for resource in resources.bound() {
            let first = resource.register.unwrap_or_default();
            let name = &resource.name;
            let candidate = all
                .partition_point(|it| it.first <= first)
                .checked_sub(1)
                .map(|position| &all[position]);
            let needs_table =
                resource.texel.is_some() || resource.shape == Shape::TextureBuffer || resource.has_counter;
            let fault = match candidate {
                _ if self.flags & denial != 0 => format!("this stage is denied access, and it uses `{name}`"),
                Some(bound) if !bound.covers(first, resource.range()[2]) => {
                    format!("nothing binds all of `{name}`, at `{first}`")
                }
                Some(bound) if needs_table && !bound.is_in_table => {
                    format!("`{name}` must be bound by a `DescriptorTable`")
                }
                Some(_) => continue,
                None => format!("nothing binds `{name}`, at `{first}`"),
            };
            return Err(error(fault).or_at(resource.span));
        }
        Ok(())
    }
}

impl Bound {
    fn covers(&self, first: Register, last: u32) -> bool {
        (self.first.class, self.first.space) == (first.class, first.space)
            && self.first.number <= first.number
            && last <= self.last
    }
}

fn check_table(ranges: &[Range]) -> Result<()> {
    let is_sampler = |range: &Range| range.first.class == RegisterClass::Sampler;
    if ranges.iter().any(is_sampler) && !ranges.iter().all(is_sampler) {
        return Err(error("a table cannot hold both samplers and other descriptors"));
    }
    // Where a range that is appended would start, unless the one before it has no end.
    let mut next = Some(0);
    for range in ranges {
        let Range { first, count, flags, offset } = *range;
        let data = flags & DATA_FLAGS;
        let is_volatile = flags & DESCRIPTORS_VOLATILE != 0;
        if data.count_ones() > u32::from(!is_sampler(range))
            || is_volatile && flags & (DATA_STATIC | KEEPING_BOUNDS_CHECKS) != 0
        {
            return Err(error(format_args!("the range at `{first}` has conflicting flags")));
        }
        let Some(start) = (if offset == u32::MAX { next } else { Some(offset) }) else {
            return Err(error(format_args!(
                "the range at `{first}` follows one without an end, and needs an `offset`"
            )));
        };
        if count == 0 || count != u32::MAX && first.number.max(start).checked_add(count - 1).is_none() {
            return Err(error(format_args!("the range at `{first}` is empty, or too long")));
        }
        next = if count == u32::MAX { None } else { start.checked_add(count) };
    }
    Ok(())
}
