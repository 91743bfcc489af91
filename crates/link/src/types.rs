//! Compares and copies types and layouts between two modules, each of which has handles of its own.

use base::{HashMap, HashSet};
use ir::{Layout, LayoutData, Module, Scalar, Type, TypeData};

/// Compares what one module has with what another has. Names do not count.
pub struct Comparison<'a> {
    one: &'a Module,
    another: &'a Module,
    /// What has been compared already, so that structs which nest many times over take no longer than their text.
    types: HashSet<(Type, Type)>,
    layouts: HashSet<(Layout, Layout)>,
}

pub fn is_same_type(one: &Module, ty: Type, another: &Module, other_ty: Type) -> bool {
    Comparison::new(one, another).types(ty, other_ty)
}

impl<'a> Comparison<'a> {
    /// It is only good until it has found a difference.
    pub fn new(one: &'a Module, another: &'a Module) -> Self {
        Self { one, another, types: HashSet::default(), layouts: HashSet::default() }
    }

    pub fn types(&mut self, left: Type, right: Type) -> bool {
        let (one, another) = (self.one, self.another);
        match (one.types.get(left), another.types.get(right)) {
            (TypeData::Array { element, .. }, TypeData::Array { element: other, .. }) => {
                one.part_count(left) == another.part_count(right) && self.types(element, other)
            }
            (TypeData::Struct(_), TypeData::Struct(_)) => {
                let (members, others) = (one.types.members(left), another.types.members(right));
                !self.types.insert((left, right))
                    || members.len() == others.len() && members.iter().zip(others).all(|(a, b)| self.types(a.ty, b.ty))
            }
            // A device address is a number, whatever it leads to.
            (TypeData::Pointer(_), TypeData::Pointer(_)) | (TypeData::Opaque(_), TypeData::Opaque(_)) => true,
            (data, other) => data == other,
        }
    }

    pub fn layouts(&mut self, left: Layout, right: Layout) -> bool {
        let (one, another) = (self.one, self.another);
        match (&one.layouts[left], &another.layouts[right]) {
            (&LayoutData::Array { stride, element }, &LayoutData::Array { stride: other_stride, element: other }) => {
                stride == other_stride && self.layouts(element, other)
            }
            (&LayoutData::Buffers(element), &LayoutData::Buffers(other)) => self.layouts(element, other),
            (LayoutData::Struct { members, .. }, LayoutData::Struct { members: others, .. }) => {
                !self.layouts.insert((left, right))
                    || members.len() == others.len()
                        && members.iter().zip(others).all(|(a, b)| a.0 == b.0 && self.layouts(a.1, b.1))
            }
            (data, other) => data == other,
        }
    }
}

/// Makes in one module what another has.
pub struct Importer<'a> {
    from: &'a Module,
    pub into: &'a mut Module,
    types: HashMap<Type, Type>,
    layouts: HashMap<Layout, Layout>,
}

impl<'a> Importer<'a> {
    pub fn new(from: &'a Module, into: &'a mut Module) -> Self {
        Self { from, into, types: HashMap::default(), layouts: HashMap::default() }
    }

    /// No code uses a copy's device addresses, so they become the numbers that they are.
    pub fn ty(&mut self, ty: Type) -> Type {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let from = self.from;
        let copy = match from.types.get(ty) {
            TypeData::Array { element, .. } => {
                let element = self.ty(element);
                let length = from.part_count(ty).map(|count| self.into.number(count));
                self.into.array_of(element, length)
            }
            TypeData::Struct(handle) => {
                let mut data = from.types.structs[handle].clone();
                data.span = base::Span::NONE;
                for member in &mut data.members {
                    member.ty = self.ty(member.ty);
                    member.decorations.clear();
                }
                self.into.types.add_struct(data)
            }
            TypeData::Pointer(_) | TypeData::Opaque(_) => Type::of(Scalar::U64),
            data => self.into.types.intern(data),
        };
        self.types.insert(ty, copy);
        copy
    }

    pub fn layout(&mut self, layout: Layout) -> Layout {
        if let Some(&known) = self.layouts.get(&layout) {
            return known;
        }
        let mut data = self.from.layouts[layout].clone();
        match &mut data {
            LayoutData::Array { element, .. } | LayoutData::Buffers(element) => *element = self.layout(*element),
            LayoutData::Struct { members, .. } => {
                for (_, member) in members {
                    *member = self.layout(*member);
                }
            }
            LayoutData::Plain | LayoutData::Strided { .. } | LayoutData::Matrix { .. } => {}
        }
        let copy = self.into.layouts.intern(data);
        self.layouts.insert(layout, copy);
        copy
    }
}

/// Gives the structs in `ty` the names of those in `model`, which is [the same type](is_same_type), and full precision.
pub fn adopt_names(module: &mut Module, ty: Type, from: &Module, model: Type) {
    let mut pending = vec![(ty, model)];
    let mut seen = HashSet::default();
    while let Some((ty, model)) = pending.pop() {
        let ty = module.types.innermost(ty);
        if let Some(model) = from.types.as_struct(from.types.innermost(model))
            && seen.insert(ty)
            && let Some(data) = module.types.as_struct_mut(ty)
        {
            data.name = model.name.clone();
            for (member, model) in data.members.iter_mut().zip(&model.members) {
                member.name = model.name.clone();
                member.relaxed = false;
                pending.push((member.ty, model.ty));
            }
        }
    }
}
