//! Splits a local whose parts are only reached by known indices into a local for each part. A vector stays whole, and
//! an access to a lane becomes one to the vector.
//!
//! ```text
//! store member($light, 1), %x   =>   store $light_range, %x
//! %all = load $light            =>   %all = construct(load $light_color, load $light_range)
//! ```
//!
//! A part that nothing extracts is not loaded, and one that is never loaded is not stored. Large structs are passed by
//! value to functions that want a member or two.

use base::{Arena, Handle, HashMap, Result, SideTable};
use ir::{Builder, Flags, Inst, Local, Module, Op, Rewrite, Type, Value, ValueTable};

/// A longer array stays whole.
pub const MOST_PARTS: u32 = 128;

type Wanted<'a> = &'a dyn Fn(&Module, Type) -> bool;

/// Splits the locals whose types `wanted` accepts, to any depth.
pub fn split(b: &mut Builder<'_>, wanted: Wanted<'_>) -> Result<bool> {
    let may_split = |local: &ir::LocalData| {
        let ty = b.module.types.pointee(local.ty);
        !ty.is_scalar() && b.module.part_count(ty).is_some() && wanted(b.module, ty)
    };
    if !b.function.locals.values().any(may_split) {
        return Ok(false);
    }
    let mut splitter = Splitter { wanted, uses: Uses::of(b), chosen: SideTable::default(), parts: HashMap::default() };
    for local in b.function.locals.handles() {
        splitter.choose(b, local, Place::from_index(local.index()));
    }
    if splitter.chosen.is_empty() {
        return Ok(false);
    }
    let is_access = |op| matches!(op, Op::Load | Op::Store | Op::Member(_) | Op::Element);
    b.rewrite_only(is_access, |b, inst| Ok(splitter.rewrite(b, inst)))?;
    Ok(true)
}

/// The part that `inst` points to, if it is an access by a known index.
fn known_part(b: &Builder<'_>, inst: Inst) -> Option<(Value, u32)> {
    match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Member(index), &[whole]) => Some((whole, index)),
        (Op::Element, &[whole, index]) => {
            let index = b.module.as_u32(index)?;
            let count = b.module.fixed_part_count(b.pointee(whole))?;
            (index < count).then_some((whole, index))
        }
        _ => None,
    }
}

base::handle! {
    /// A local, or a part of one that known indices lead to. The locals come first, in their order.
    struct Place;
}

/// Some of the parts of a composite. Those whose indices are 64 apart count as one.
#[derive(Clone, Copy, Default)]
struct Parts(u64);

impl Parts {
    const ALL: Self = Self(u64::MAX);

    fn only(index: u32) -> Self {
        Self(1 << (index % 64))
    }

    fn contains(self, index: u32) -> bool {
        self.0 & Self::only(index).0 != 0
    }
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// The parts that are wanted of the loads of the whole.
    loaded: Parts,
    /// A known part of it is reached.
    has_parts: bool,
    /// It is loaded or stored whole.
    is_accessed: bool,
    /// Its address is used in any other way.
    is_fixed: bool,
}

/// How a function uses its places.
struct Uses {
    places: Arena<Place, Use>,
    parts: HashMap<(Place, u32), Place>,
    /// The parts of each value that anything looks at.
    wanted: ValueTable<Parts>,
}

impl Uses {
    fn of(b: &Builder<'_>) -> Self {
        let function = &*b.function;
        let wanted = ValueTable::new(function, Parts::default(), Parts::ALL);
        let mut uses = Self { places: Arena::default(), parts: HashMap::default(), wanted };
        for _ in function.locals.handles() {
            uses.places.push(Use::default());
        }
        let mut pointers = SideTable::<Inst, Option<Place>>::default();
        let mut loads = Vec::new();
        for inst in function.walk() {
            let data = &function[inst];
            let parts = if let Op::Extract(index) = data.op { Parts::only(index) } else { Parts::ALL };
            function.visit_operands(inst, |operand, _| uses.wanted[operand].0 |= parts.0);
            if !data.op.may_take_pointer() {
                continue;
            }
            for (position, &operand) in function.operands(inst).iter().enumerate() {
                let place = match operand {
                    Value::Local(local) => Place::from_index(local.index()),
                    Value::Inst(pointer) if let Some(place) = pointers[pointer] => place,
                    _ => continue,
                };
                let is_access = matches!(data.op, Op::Load | Op::Store) && position == 0;
                if is_access && !data.attributes.flags.contains(Flags::VOLATILE) {
                    uses.places[place].is_accessed = true;
                    if matches!(data.op, Op::Load) {
                        loads.push((inst, place));
                    }
                } else if let Some((_, index)) = known_part(b, inst) {
                    uses.places[place].has_parts = true;
                    pointers[inst] = Some(uses.part(place, index));
                } else {
                    uses.places[place].is_fixed = true;
                }
            }
        }
        for (load, place) in loads {
            uses.places[place].loaded.0 |= uses.wanted[load.into()].0;
        }
        uses
    }

    /// Whether anything may read that part of `whole`.
    fn is_read(&self, whole: Place, index: u32) -> bool {
        self.places[whole].loaded.contains(index) || self.parts.contains_key(&(whole, index))
    }

    fn part(&mut self, whole: Place, index: u32) -> Place {
        *self
            .parts
            .entry((whole, index))
            .or_insert_with(|| self.places.push(Use::default()))
    }

    /// A lane has no local of its own, so a pointer to one can only be loaded from and stored to.
    fn has_fixed_lane(&self, vector: Place, lanes: u32) -> bool {
        (0..lanes).any(|lane| self.parts.get(&(vector, lane)).is_some_and(|&part| self.places[part].is_fixed))
    }
}

struct Splitter<'a> {
    wanted: Wanted<'a>,
    uses: Uses,
    /// The place of each local that is split.
    chosen: SideTable<Local, Option<Place>>,
    /// The locals for their parts, which are made as they are needed.
    parts: HashMap<(Local, u32), Local>,
}

impl Splitter<'_> {
    /// Settles whether `local`, which stands for `place`, is split. It gains if a part is reached or is a resource.
    fn choose(&mut self, b: &Builder<'_>, local: Local, place: Place) {
        let Use { has_parts, is_accessed, is_fixed, .. } = self.uses.places[place];
        if is_fixed || !has_parts && !is_accessed {
            return;
        }
        let ty = b.pointee(local.into());
        let most = if b.module.types.is_array(ty) { MOST_PARTS } else { u32::MAX };
        if (has_parts || crate::route::holds_resource(b.module, ty))
            && b.module.fixed_part_count(ty).is_some_and(|count| count <= most)
            && !(ty.is_vector() && self.uses.has_fixed_lane(place, ty.lanes()))
            && (self.wanted)(b.module, ty)
        {
            self.chosen[local] = Some(place);
        }
    }

    /// The local for a part of `local`, which has been chosen and stands for `whole`.
    fn part(&mut self, b: &mut Builder<'_>, (local, whole): (Local, Place), index: u32) -> Local {
        if let Some(&part) = self.parts.get(&(local, index)) {
            return part;
        }
        let part = new_part(b, local, index);
        self.parts.insert((local, index), part);
        let place = self.uses.part(whole, index);
        let Use { loaded, is_accessed, .. } = self.uses.places[whole];
        self.uses.places[place].is_accessed |= is_accessed;
        if loaded.contains(index) {
            self.uses.places[place].loaded = Parts::ALL;
        }
        self.choose(b, part, place);
        part
    }

    /// `local` with its place, if it is replaced by its parts. A chosen vector stays whole.
    fn as_split(&self, b: &Builder<'_>, local: Local) -> Option<(Local, Place)> {
        let place = self.chosen[local]?;
        (!b.pointee(local.into()).is_vector()).then_some((local, place))
    }

    /// Turns an access to a chosen local into accesses to its parts.
    fn rewrite(&mut self, b: &mut Builder<'_>, inst: Inst) -> Rewrite {
        let op = b.function[inst].op;
        let Some(&first) = b.function.operands(inst).first() else { return Rewrite::Keep };
        let stored = (op == Op::Store).then(|| b.function.operands(inst)[1]);
        // A split local has no pointers to its parts left, so this can only be one to a vector's lane.
        if let Value::Inst(access) = first
            && let Some((vector @ Value::Local(local), lane)) = known_part(b, access)
            && self.chosen[local].is_some()
        {
            let whole = b.load(vector);
            let Some(value) = stored else { return Rewrite::Replace(b.extract(whole, lane)) };
            let updated = b.op(Op::Insert(lane), &[whole, value]);
            b.store(vector, updated);
            return Rewrite::Remove;
        }
        let Some(local) = first.as_local().filter(|&local| self.chosen[local].is_some()) else { return Rewrite::Keep };
        let Some(split) = self.as_split(b, local) else {
            return if op == Op::Element { Rewrite::Remove } else { Rewrite::Keep };
        };
        match (known_part(b, inst), stored) {
            (Some((_, index)), _) => Rewrite::Replace(self.part(b, split, index).into()),
            (None, None) => Rewrite::Replace(self.load(b, local, self.uses.wanted[inst.into()])),
            (None, Some(value)) => {
                self.store(b, local, value);
                Rewrite::Remove
            }
        }
    }

    fn load(&mut self, b: &mut Builder<'_>, local: Local, wanted: Parts) -> Value {
        let Some(split) = self.as_split(b, local) else { return b.load(local.into()) };
        let ty = b.pointee(local.into());
        b.construct_with(ty, |b, index| {
            if !wanted.contains(index) {
                return b.module.undefined(b.module.types.part(ty, index).unwrap_or_default()).into();
            }
            let part = self.part(b, split, index);
            self.load(b, part, Parts::ALL)
        })
    }

    fn store(&mut self, b: &mut Builder<'_>, local: Local, value: Value) {
        let Some(split) = self.as_split(b, local) else { return b.store(local.into(), value) };
        for index in 0..b.module.part_count(b.pointee(local.into())).unwrap_or(0) {
            // A debugger shows it all the same.
            if !self.uses.is_read(split.1, index) && b.module.provenance.is_none() {
                continue;
            }
            let part = self.part(b, split, index);
            let value = b.extract(value, index);
            self.store(b, part, value);
        }
    }
}

/// A local for one part of `local`, named after both where both have names.
fn new_part(b: &mut Builder<'_>, local: Local, index: u32) -> Local {
    let ty = b.pointee(local.into());
    let whole = &b.function.locals[local];
    let member = b.module.types.members(ty).get(index as usize);
    let name = match member {
        Some(member) if !whole.name.is_empty() && !member.name.is_empty() => {
            [&whole.name, "_", &member.name].into_iter().collect()
        }
        _ => whole.name.clone(),
    };
    let relaxed = whole.relaxed || member.is_some_and(|member| member.relaxed);
    let part = b.local(name, b.module.types.part(ty, index).unwrap_or_default());
    b.function.locals[part].relaxed = relaxed;
    b.describe_part(part, local, &[index]);
    part
}
