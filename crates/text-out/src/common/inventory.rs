//! Finds what a module's text must declare, and in which order.

use base::{HashMap, HashSet, Result, SideTable};
use ir::{Const, ConstKind, Effect, Function, FunctionId, Global, Module, Op, OpaqueOperand, Space, Type, TypeData};

#[derive(Default)]
pub struct Inventory {
    /// Each after those that it calls, so the entry point is last.
    pub functions: Vec<FunctionId>,
    /// Each after those that it holds.
    pub structs: Vec<Type>,
    /// Those structs and the arrays with a length, in such an order too.
    pub composites: Vec<Type>,
    /// The types of device addresses.
    pub addresses: Vec<Type>,
    /// The specialization constants, and the operations on them that types need; each after its operands.
    pub specializations: Vec<Const>,
    /// The specialization constants that have each id, in the same order. Most ids have one.
    pub by_id: HashMap<u32, Vec<Const>>,
    /// The constants that the length of an array depends on, and their twins, which must be set in the same way.
    pub lengths: HashSet<Const>,
    /// Those that the size of the workgroup depends on.
    pub sizes: HashSet<Const>,
    /// The array and struct constants that instructions use.
    pub aggregates: Vec<Const>,
    /// What calling each function does.
    effects: SideTable<FunctionId, Option<Effect>>,
    seen_types: SideTable<Type, bool>,
    seen_constants: SideTable<Const, bool>,
}

/// How the memory behind a device address is declared.
pub enum Pointee {
    /// Member by member.
    Block(Type),
    Type(Type),
}

impl Inventory {
    /// `is_block` says which globals are declared member by member, with no struct type of their own. `pointee` says
    /// what a device address leads to.
    pub fn new(module: &Module, is_block: impl Fn(Global) -> bool, pointee: impl Fn(Type) -> Pointee) -> Result<Self> {
        let entry = &module.entry_points[0];
        let mut all = Self { functions: module.callees_first([entry.function])?, ..Self::default() };
        let is_specialization = |&constant: &Const| matches!(module[constant].kind, ConstKind::Specialization(_));
        let sizes = entry.workgroup_size.into_iter().flatten();
        for it in module.constants().filter(is_specialization).chain(sizes) {
            all.constant(module, it);
        }
        for size in entry.workgroup_size.into_iter().flatten() {
            add_unknown(module, size, &mut all.sizes);
        }
        for (global, data) in module.globals.iter() {
            let ty = module.pointer_of(global).pointee;
            if is_block(global) {
                all.block(module, ty)
            } else {
                all.ty(module, ty)
            }
            if let Some(constant) = data.initializer {
                all.constant(module, constant);
            }
        }
        for id in all.functions.clone() {
            all.function(module, &module.functions[id]);
            all.effects[id] = Some(all.effect_of_call(module, &module.functions[id]));
        }
        let mut next = 0;
        while let Some(&address) = all.addresses.get(next) {
            match pointee(address) {
                Pointee::Block(ty) => all.block(module, ty),
                Pointee::Type(ty) => all.ty(module, ty),
            }
            next += 1;
        }
        all.specializations.sort();
        all.find_twins(module);
        all.aggregates.sort();
        all.aggregates.dedup();
        Ok(all)
    }

    fn find_twins(&mut self, module: &Module) {
        for &constant in &self.specializations {
            if let ConstKind::Specialization(spec) = module[constant].kind
                && let Some(id) = module.specializations[spec].id
            {
                self.by_id.entry(id).or_default().push(constant);
            }
        }
        for twins in self.by_id.values() {
            for set in [&mut self.lengths, &mut self.sizes] {
                if twins.iter().any(|twin| set.contains(twin)) {
                    set.extend(twins);
                }
            }
        }
    }

    /// Like [`Module::effect`], and it knows which calls only give a value.
    #[inline]
    pub fn effect(&self, module: &Module, function: &Function, inst: ir::Inst) -> Effect {
        match function[inst].op {
            Op::Call(callee) => self.effects[callee].unwrap_or(Effect::Write),
            _ => module.effect(function, inst),
        }
    }

    fn effect_of_call(&self, module: &Module, function: &Function) -> Effect {
        if function.result == Type::VOID || function.parameters.iter().any(|it| module.types.is_logical_pointer(it.ty))
        {
            return Effect::Write;
        }
        let effect = |inst: ir::Inst| match (function[inst].op, self.effect(module, function, inst)) {
            (Op::Load | Op::Store, _) if function.root(function.operands(inst)[0]).as_local().is_some() => Effect::Pure,
            (Op::Discard, _) => Effect::Write,
            (_, Effect::Nest | Effect::Exit) => Effect::Pure,
            (_, effect) => effect,
        };
        function.walk().map(effect).max().unwrap_or(Effect::Pure)
    }

    fn function(&mut self, module: &Module, function: &Function) {
        self.ty(module, function.result);
        for parameter in &function.parameters {
            self.ty(module, parameter.ty);
        }
        for inst in function.walk() {
            if function[inst].ty.scalar().is_none() && !module.types.is_logical_pointer(function[inst].ty) {
                self.ty(module, function[inst].ty);
            }
            for &operand in function.operands(inst) {
                match operand {
                    ir::Value::Local(local) => self.ty(module, function.locals[local].ty),
                    ir::Value::Const(constant) if module.as_number(constant).is_some() => {}
                    ir::Value::Const(constant) => {
                        self.constant(module, constant);
                        let is_aggregate = matches!(
                            module.types.get(module[constant].ty),
                            TypeData::Array { .. } | TypeData::Struct(_)
                        );
                        self.aggregates.extend(is_aggregate.then_some(constant));
                    }
                    _ => {}
                }
            }
        }
    }

    fn block(&mut self, module: &Module, mut ty: Type) {
        while let TypeData::Array { element, length } = module.types.get(ty) {
            if let Some(length) = length {
                self.length(module, length);
            }
            ty = element;
        }
        for member in module.types.members(ty) {
            self.ty(module, member.ty);
        }
    }

    #[inline]
    fn ty(&mut self, module: &Module, ty: Type) {
        if ty.scalar().is_some() || std::mem::replace(&mut self.seen_types[ty], true) {
            return;
        }
        match module.types.get(ty) {
            TypeData::Array { element, length } => {
                if let Some(length) = length {
                    self.length(module, length);
                }
                self.ty(module, element);
                self.composites.extend(length.and(Some(ty)));
            }
            TypeData::Struct(_) => {
                self.block(module, ty);
                self.structs.push(ty);
                self.composites.push(ty);
            }
            TypeData::Pointer(pointer) if pointer.space == Space::PhysicalStorageBuffer => self.addresses.push(ty),
            TypeData::Pointer(pointer) => self.ty(module, pointer.pointee),
            TypeData::Opaque(opaque) => {
                for &operand in &module.types[opaque].operands {
                    match operand {
                        OpaqueOperand::Const(constant) => self.length(module, constant),
                        OpaqueOperand::Type(part) => self.ty(module, part),
                        OpaqueOperand::Literal(_) => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn length(&mut self, module: &Module, length: Const) {
        self.constant(module, length);
        add_unknown(module, length, &mut self.lengths);
    }

    fn constant(&mut self, module: &Module, constant: Const) {
        let mut pending = smallvec::SmallVec::<[Const; 8]>::from_slice(&[constant]);
        while let Some(constant) = pending.pop() {
            if !std::mem::replace(&mut self.seen_constants[constant], true) {
                self.ty(module, module[constant].ty);
                pending.extend_from_slice(module.constant_operands(constant));
                if matches!(module[constant].kind, ConstKind::Specialization(_) | ConstKind::Operation(..)) {
                    self.specializations.push(constant);
                }
            }
        }
    }
}

/// Adds `constant` and what it is made of to `set`, as far as they can be specialized.
fn add_unknown(module: &Module, constant: Const, set: &mut HashSet<Const>) {
    let mut pending = smallvec::SmallVec::<[Const; 4]>::from_slice(&[constant]);
    while let Some(constant) = pending.pop() {
        if !module.is_known(constant) && set.insert(constant) {
            pending.extend_from_slice(module.constant_operands(constant));
        }
    }
}
