//! Globals with their decorations, blocks of built-ins, and entry points.

use base::{Result, Span};
use ir::{
    Access, Annotation, Binding, BuiltIn, EntryPoint, ExecutionMode, Flags, Global, GlobalData, Interpolation, Io,
    Member, Module, Sampling, Space, Stage, Type, TypeData, Value,
};
use spirv::{Decoration as D, Instruction, Op, read_string};

use super::index::{Decorated, Index, WHOLE};
use super::{Ids, Meaning, malformed, split};
use crate::opcodes::ACCESS_DECORATIONS;

/// A pointer into a variable such as `gl_in`, each of whose members has become a global of its own.
#[derive(Clone)]
pub struct BuiltInBlock {
    pub members: Vec<Global>,
    /// The type pointed to: the block, or an array of blocks.
    pub pointee: Type,
    /// The array indices so far.
    pub indices: Vec<Value>,
}

/// Declares a variable outside functions: as one global, or as one for each member if those are built-ins. Its type comes
/// with the id of what it holds.
pub fn declare_global(
    index: &Index<'_>,
    ids: &mut Ids,
    module: &mut Module,
    id: u32,
    (ty, pointee_id): (Type, u32),
    initializer: &[u32],
) -> Result<()> {
    let pointer = module
        .types
        .as_pointer(ty)
        .filter(|pointer| pointer.space != Space::Function)
        .ok_or_else(|| malformed("a global's type is no proper pointer"))?;
    let mut data = GlobalData {
        name: index.name(id, WHOLE),
        ty,
        initializer: initializer.first().map(|&id| ids.constant(id)).transpose()?,
        relaxed: index.marks(id).flags.contains(Flags::RELAXED),
        ..GlobalData::default()
    };
    for decorated in index.decorations(id, WHOLE).iter() {
        decorate_global(&mut data, decorated, ids)?;
    }

    let block = module.types.innermost(pointer.pointee);
    let block_id = index.innermost(pointee_id);
    let members = module.types.members(block);
    if members.iter().any(|member| member.io.built_in.is_some()) {
        let members = members.to_vec();
        let split_off = |(number, member)| split_member(module, &data, pointer.pointee, number, member);
        let members = (0..).zip(members).map(split_off).collect::<Result<_>>()?;
        ids.blocks
            .push(BuiltInBlock { members, pointee: pointer.pointee, indices: Vec::new() });
        return ids.set(id, Meaning::BuiltIns(ids.blocks.len() as u32 - 1));
    }
    if pointer.layout.is_some() {
        data.access |= shared_access(index, block_id, members.len() as u32);
    }
    if let (Space::Input | Space::Output, Some(data)) = (pointer.space, module.types.as_struct_mut(block)) {
        data.io_block = index.decoration(block_id, WHOLE, D::Block).is_some();
        // Here an offset is a place in a transform feedback buffer, and no part of a layout.
        for (number, member) in (0..).zip(&mut data.members) {
            let has_offset = member.decorations.iter().any(|decoration| decoration.kind == D::Offset);
            if !has_offset && let Some(offset) = index.decoration(block_id, number, D::Offset) {
                member.decorations.push(Annotation::new(D::Offset, &[offset]));
            }
        }
    }
    let is_unnamed = data.name.is_empty() && data.io.built_in.is_none();
    let global = module.globals.push(data);
    if is_unnamed {
        module.origin.unnamed.push((global, id));
    }
    ids.set(id, Meaning::Value(global.into()))
}

pub fn access_of(index: &Index<'_>, id: u32, member: u32) -> Access {
    let mut access = Access::empty();
    for (flag, decoration) in ACCESS_DECORATIONS {
        if index.decoration(id, member, decoration).is_some() {
            access |= flag;
        }
    }
    access
}

/// The qualifiers of a buffer that follow from those of its members. A promise counts only if every member makes it.
pub fn shared_access(index: &Index<'_>, block: u32, members: u32) -> Access {
    let mut any = Access::empty();
    let mut all = Access::all();
    for member in 0..members {
        let access = access_of(index, block, member);
        any |= access;
        all &= access;
    }
    let promises = Access::READ_ONLY | Access::WRITE_ONLY | Access::RESTRICT;
    any & (all | !promises)
}

/// Makes a global of one member of a block of built-ins. In an array of blocks, it becomes an array.
fn split_member(module: &mut Module, whole: &GlobalData, pointee: Type, number: u32, member: Member) -> Result<Global> {
    let space = module.types.as_pointer(whole.ty).map_or(Space::Output, |pointer| pointer.space);
    let (ty, initializer) = match module.types.get(pointee) {
        TypeData::Array { element, length } if !module.types.is_array(element) => {
            let ty = module.array_of(member.ty, length);
            let pick = |module: &mut Module, all| {
                let count = module.part_count(ty).filter(|&count| count <= 1024)?;
                let part = |at| {
                    module
                        .constant_part(all, at)
                        .and_then(|block| module.constant_part(block, number))
                };
                let parts: Vec<_> = (0..count).map(part).collect::<Option<_>>()?;
                Some(module.composite(ty, &parts))
            };
            (ty, whole.initializer.and_then(|all| pick(module, all)))
        }
        TypeData::Array { .. } => {
            return Err(base::Diagnostic::unsupported(Span::NONE, "an array of arrays of built-in blocks"));
        }
        _ => (member.ty, whole.initializer.and_then(|block| module.constant_part(block, number))),
    };
    let io = Io {
        invariant: member.io.invariant || whole.io.invariant,
        patch: member.io.patch || whole.io.patch,
        per_primitive: member.io.per_primitive || whole.io.per_primitive,
        ..member.io
    };
    let decorations = whole.decorations.iter().cloned().chain(member.decorations).collect();
    let ty = module.types.pointer(ty, space, None);
    Ok(module
        .globals
        .push(GlobalData { name: member.name, ty, initializer, io, decorations, ..GlobalData::default() }))
}

fn decorate_global(data: &mut GlobalData, decorated: &Decorated<'_>, ids: &Ids) -> Result<()> {
    let number = decorated.words.first().copied().unwrap_or(0);
    match decorated.kind {
        D::Binding => data.binding.get_or_insert(Binding::default()).binding = number,
        D::DescriptorSet => data.binding.get_or_insert(Binding::default()).set = number,
        D::InputAttachmentIndex => data.input_attachment = Some(number),
        // Its counter may be declared later, so `add_entry_points` ties them.
        D::CounterBuffer => {}
        kind if decorated.takes_ids => {
            let constants = decorated.words.iter().map(|&id| ids.constant(id)).collect::<Result<_>>()?;
            data.decorations.push(Annotation { kind, words: Vec::new(), constants });
        }
        kind => match ACCESS_DECORATIONS.iter().find(|row| row.1 == kind) {
            Some(&(flag, _)) => data.access |= flag,
            None => decorate_io(&mut data.io, &mut data.decorations, decorated),
        },
    }
    Ok(())
}

/// Applies what belongs to the member itself. Its layout and its access go to the pointer and the global.
pub fn decorate_member(member: &mut Member, decorations: &[Decorated<'_>]) {
    let is_built_in = decorations.iter().any(|decorated| decorated.kind == D::BuiltIn);
    for decorated in decorations {
        match decorated.kind {
            D::RelaxedPrecision => member.relaxed = true,
            D::Offset if !is_built_in => {}
            D::OffsetIdEXT | D::MatrixStride | D::RowMajor | D::ColMajor => {}
            kind if ACCESS_DECORATIONS.iter().any(|row| row.1 == kind) => {}
            _ => decorate_io(&mut member.io, &mut member.decorations, decorated),
        }
    }
}

/// What `io` has no field for goes to `others`.
fn decorate_io(io: &mut Io, others: &mut Vec<Annotation<D>>, decorated: &Decorated<'_>) {
    let number = decorated.words.first().copied();
    match decorated.kind {
        D::BuiltIn => io.built_in = number.map(BuiltIn),
        D::Location => io.location = number,
        D::Component => io.component = number,
        D::Index => io.index = number,
        D::Flat => io.interpolation = Interpolation::Flat,
        D::NoPerspective => io.interpolation = Interpolation::Linear,
        D::PerVertexKHR => io.interpolation = Interpolation::PerVertex,
        D::Centroid => io.sampling = Sampling::Centroid,
        D::Sample => io.sampling = Sampling::Sample,
        D::Invariant => io.invariant = true,
        D::Patch => io.patch = true,
        D::PerPrimitiveEXT => io.per_primitive = true,
        D::UserSemantic => io.semantic = read_string(decorated.words).unwrap_or_default().0,
        kind => others.push(Annotation::new(kind, decorated.words)),
    }
}

/// Adds the entry points, ties buffers to their counters, and drops the members of built-in blocks that nothing uses.
pub fn add_entry_points(index: &Index<'_>, ids: &Ids, module: &mut Module) -> Result<()> {
    let mut workgroup_size = None;
    for &(id, _) in &index.declarations {
        match (ids.get(id), index.decoration(id, WHOLE, D::CounterBuffer)) {
            (Meaning::Value(Value::Global(buffer)), Some(counter)) => {
                module.globals[buffer].counter = ids.value(counter)?.as_global()
            }
            (Meaning::Value(Value::Const(size)), _)
                if index.decoration(id, WHOLE, D::BuiltIn) == Some(BuiltIn::WorkgroupSize.0) =>
            {
                workgroup_size = module.constant_operands(size).try_into().ok();
            }
            _ => {}
        }
    }
    for &instruction in &index.entry_points {
        let mut entry = entry_point(index, ids, module, instruction)?;
        if entry.stage.has_workgroups() && workgroup_size.is_some() {
            entry.workgroup_size = workgroup_size;
        }
        module.entry_points.push(entry);
    }
    if !ids.blocks.is_empty() {
        drop_unused_built_ins(ids, module);
    }
    Ok(())
}

/// A block lists all its built-ins, though some may need a capability that the module does not have.
fn drop_unused_built_ins(ids: &Ids, module: &mut Module) {
    let used = module.globals_used(module.functions.handles());
    let split: base::HashSet<Global> = ids.blocks.iter().flat_map(|block| &block.members).copied().collect();
    module.retain_globals(|global, data| used[global] || !split.contains(&global) || data.initializer.is_some());
}

/// The IR's interface holds only inputs and outputs, whatever the version of SPIR-V lists.
fn entry_point(index: &Index<'_>, ids: &Ids, module: &mut Module, instruction: Instruction<'_>) -> Result<EntryPoint> {
    let ([model, function], rest) = split(instruction.operands)?;
    let stage = Stage::ALL
        .iter()
        .find(|stage| stage.model().0 == model)
        .ok_or_else(|| super::unsupported(instruction))?;
    let (name, length) = read_string(rest)?;
    let mut entry = EntryPoint::new(name, *stage, ids.function(function)?);
    for &id in &rest[length..] {
        match ids.get(id) {
            Meaning::BuiltIns(block) => entry.interface.extend(&ids.blocks[block as usize].members),
            Meaning::Untyped => {}
            Meaning::Value(Value::Global(global)) if entry.interface.contains(&global) => {}
            Meaning::Value(Value::Global(global)) => entry.interface.push(global),
            _ => return Err(malformed(format!("the interface of `{}` lists %{id}, which is no global", entry.name))),
        }
    }
    if !module.origin.unlisted.is_empty() {
        let listed: base::HashSet<_> = entry.interface.iter().copied().collect();
        module.origin.unlisted.retain(|global| !listed.contains(global));
    }
    entry
        .interface
        .retain(|&global| matches!(module.pointer_of(global).space, Space::Input | Space::Output));
    for mode in index.modes.iter().filter(|mode| mode.operands.first() == Some(&function)) {
        add_mode(ids, module, &mut entry, *mode)?;
    }
    Ok(entry)
}

/// Adds an execution mode to `entry`. The size of a workgroup has a field of its own.
fn add_mode(ids: &Ids, module: &mut Module, entry: &mut EntryPoint, mode: Instruction<'_>) -> Result<()> {
    let ([_, kind], words) = split(mode.operands)?;
    let kind = ExecutionMode(kind);
    let constants = || words.iter().map(|&id| ids.constant(id)).collect::<Result<Vec<_>>>();
    match kind {
        ExecutionMode::LocalSize => entry.workgroup_size = Some(split::<3>(words)?.0.map(|size| module.number(size))),
        ExecutionMode::LocalSizeId => {
            let unsigned = |size| {
                if module[size].ty == Type::I32 {
                    module.operation(ir::Op::Bitcast, Type::U32, &[size])
                } else {
                    Some(size)
                }
            };
            entry.workgroup_size = constants()?
                .into_iter()
                .filter_map(unsigned)
                .collect::<Vec<_>>()
                .try_into()
                .ok();
        }
        // The IR takes this for granted.
        ExecutionMode::OriginUpperLeft => {}
        // Its first operand is a type, which an undefined constant stands for.
        ExecutionMode::FPFastMathDefault => {
            let [ty, flags] = split(words)?.0;
            let constants = vec![module.undefined(ids.ty(ty)?), ids.constant(flags)?];
            entry.modes.push(Annotation { kind, words: Vec::new(), constants });
        }
        _ if mode.op == Op::ExecutionModeId => {
            entry
                .modes
                .push(Annotation { kind, words: Vec::new(), constants: constants()? })
        }
        _ => entry.modes.push(Annotation::new(kind, words)),
    }
    Ok(())
}
