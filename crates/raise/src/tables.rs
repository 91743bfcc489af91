//! Finds the arrays that only ever hold one constant, and makes them constant and global.
//!
//! SPIR-V cannot index a constant, so its producers copy one to a variable. Printed like that, every invocation would
//! fill a copy of its own.
//!
//! ```text
//! void f(int i) {                              const float weights[3] = { 1, 2, 1 };
//!     float weights[3] = { 1, 2, 1 };    =>    void f(int i) {
//!     use(weights[i]);                             use(weights[i]);
//! ```

use base::{HashMap, Result, SideTable};
use ir::{Access, Const, ConstKind, Function, FunctionId, GlobalData, LocalData, Module, Op, Rewrite, Space, Value};

/// A private variable, or a local of that function.
type Variable = (Option<FunctionId>, Value);

/// What the code puts into a variable. To read one before that is undefined, so the order does not matter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Only(Const),
    Various,
}

pub fn hoist_tables(module: &mut Module) -> Result<()> {
    if !module.constants().any(|constant| is_table(module, constant)) {
        return Ok(());
    }
    let mut contents = HashMap::<Variable, Contents>::default();
    for (global, data) in module.globals.iter() {
        if let Some(constant) = data.initializer {
            contents.insert((None, global.into()), contents_of(module, constant.into()));
        }
    }
    // The functions that store a table. No other has a store to drop, or a local that holds one.
    let mut writers = SideTable::<FunctionId, bool>::default();
    for (id, function) in module.functions.iter() {
        writers[id] = note_writes(module, id, function, &mut contents);
    }
    contents.retain(|&(_, variable), held| {
        let is_own = variable
            .as_global()
            .is_none_or(|it| module.pointer_of(it).space == Space::Private);
        is_own && *held != Contents::Various
    });
    if contents.is_empty() {
        return Ok(());
    }
    for global in module.globals.handles() {
        if let Some(&Contents::Only(constant)) = contents.get(&(None, global.into())) {
            module.globals[global].initializer = Some(constant);
            module.globals[global].access = Access::READ_ONLY;
        }
    }
    for id in module.functions.handles().filter(|&id| writers[id]) {
        read_tables(module, id, &contents)?;
    }
    crate::follow_spaces(module);
    Ok(())
}

fn is_table(module: &Module, constant: Const) -> bool {
    let data = &module[constant];
    matches!(data.kind, ConstKind::Composite(_))
        && module.types.is_array(data.ty)
        && module.is_known(constant)
        && module.fixed_part_count(data.ty).is_some()
}

fn contents_of(module: &Module, value: Value) -> Contents {
    match value {
        Value::Const(constant) if is_table(module, constant) => Contents::Only(constant),
        _ => Contents::Various,
    }
}

fn variable_of(id: FunctionId, root: Value) -> Option<Variable> {
    match root {
        Value::Global(_) => Some((None, root)),
        Value::Local(_) => Some((Some(id), root)),
        _ => None,
    }
}

/// Says whether `function` stores any table.
fn note_writes(
    module: &Module,
    id: FunctionId,
    function: &Function,
    contents: &mut HashMap<Variable, Contents>,
) -> bool {
    let mut stores_table = false;
    for inst in function.walk() {
        let op = function[inst].op;
        if matches!(op, Op::Load | Op::Member(_) | Op::Element) || !op.may_take_pointer() {
            continue;
        }
        let operands = function.operands(inst);
        for &operand in operands {
            let root = function.root(operand);
            let Some(variable) = variable_of(id, root) else { continue };
            if !module.types.is_array(module.types.pointee(module.type_of(function, root))) {
                continue;
            }
            let is_whole_store = op == Op::Store && operands[0] == root;
            let written = if is_whole_store {
                contents_of(module, operands[1])
            } else {
                Contents::Various
            };
            stores_table |= written != Contents::Various;
            let held = contents.entry(variable).or_insert(written);
            if *held != written {
                *held = Contents::Various;
            }
        }
    }
    stores_table
}

/// Drops the stores to the variables of `contents`, and puts a table in the place of each that is a local.
fn read_tables(module: &mut Module, id: FunctionId, contents: &HashMap<Variable, Contents>) -> Result<()> {
    let held_by = |value| contents.get(&variable_of(id, value)?).copied();
    module.edit(id, |b| {
        b.rewrite_only(
            |op| matches!(op, Op::Load | Op::Store | Op::Element),
            |b, inst| {
                let Some(&place) = b.function.operands(inst).first() else { return Ok(Rewrite::Keep) };
                let Some(Contents::Only(constant)) = held_by(place) else { return Ok(Rewrite::Keep) };
                if b.function[inst].op == Op::Store {
                    return Ok(Rewrite::Remove);
                }
                let Value::Local(local) = place else { return Ok(Rewrite::Keep) };
                let table = b.table(constant);
                if let Value::Global(table) = table {
                    describe(&mut b.module.globals[table], &b.function.locals[local]);
                }
                b.function.operands_mut(inst)[0] = table;
                Ok(Rewrite::Keep)
            },
        )
    })
}

/// Several locals may share a `table`. It takes the name of the first, and the highest precision of all.
fn describe(table: &mut GlobalData, local: &LocalData) {
    if table.name.is_empty() {
        let is_made_up = local.name.is_empty() || local.name == "indexable";
        table.name = if is_made_up { "table".into() } else { local.name.clone() };
        table.relaxed = local.relaxed;
    }
    table.relaxed &= local.relaxed;
}
