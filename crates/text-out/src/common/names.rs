//! Gives everything a name that the target accepts, as close to the user's as it can be.

use base::{HashMap, HashSet, Name, SideTable};
use ir::{Const, FunctionId, Global, Module, Type};

/// Hands out names that are unique within one scope.
#[derive(Clone)]
pub struct Namer {
    is_reserved: fn(&str) -> bool,
    taken: HashSet<Name>,
    /// The last number tried for each stem, so that many values of one name cost no more than many names.
    numbers: HashMap<Name, u32>,
}

impl Namer {
    pub fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self { is_reserved, taken: HashSet::default(), numbers: HashMap::default() }
    }

    /// A namer for a scope of its own, with the same reserved words.
    pub fn fresh(&self) -> Self {
        Self::new(self.is_reserved)
    }

    /// Keeps `name` from being handed out.
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.into());
    }

    /// A new name like `wanted`, or like `fallback` if nothing of `wanted` can be spelt.
    pub fn name(&mut self, wanted: &str, fallback: &str) -> Name {
        self.name_inside(None, wanted, fallback)
    }

    /// Like [`Self::name`], and it hides no name of the `outer` scope.
    pub fn name_inside(&mut self, outer: Option<&Namer>, wanted: &str, fallback: &str) -> Name {
        let mut stem = identifier(wanted).unwrap_or_else(|| fallback.into());
        if (self.is_reserved)(&stem) {
            // A reserved prefix, such as `gl_`, is not cured by a suffix.
            let suffixed = Name::from(format!("{}_", stem.trim_end_matches('_')));
            stem = if (self.is_reserved)(&suffixed) {
                format!("u_{}", stem.trim_start_matches('_')).into()
            } else {
                suffixed
            };
        }
        let mut name = stem.clone();
        while outer.is_some_and(|outer| outer.taken.contains(&name)) || !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_default();
            *number += 1;
            name = format!("{}_{number}", stem.trim_end_matches('_')).into();
        }
        name
    }
}

/// `text` in ASCII letters, digits and single underscores, starting with a letter. A mangled signature is cut off.
fn identifier(text: &str) -> Option<Name> {
    let is_plain =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') && !text.contains("__");
    if text.len() <= 200 && text.starts_with(|first: char| first.is_ascii_alphabetic()) && is_plain(text) {
        return Some(text.into());
    }
    let words = text.split('(').next()?.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut joined = words.collect::<Vec<_>>().join("_");
    joined.truncate(200);
    match joined.bytes().next()? {
        b'0'..=b'9' => Some(format!("v{joined}").into()),
        _ => Some(joined.into()),
    }
}

/// The text that stands for each thing outside functions. A back end may overwrite any of it, even with an expression
/// such as `in.color`.
pub struct Names {
    pub scope: Namer,
    pub globals: SideTable<Global, Name>,
    pub functions: SideTable<FunctionId, Name>,
    pub structs: HashMap<Type, Name>,
    pub members: HashMap<Type, Vec<Name>>,
    /// The constants that the back end declares, and that are not spelt out where they are used.
    pub constants: HashMap<Const, Name>,
}

impl Names {
    /// Names every global, struct, member and function. Globals come first, because applications bind by their names.
    pub fn new(module: &Module, mut scope: Namer) -> Self {
        let (mut globals, mut functions) = (SideTable::default(), SideTable::default());
        let (mut structs, mut members) = (HashMap::default(), HashMap::default());
        for (global, data) in module.globals.iter() {
            globals[global] = scope.name(&data.name, "global");
        }
        for (ty, data) in module.types.handles().filter_map(|ty| Some((ty, module.types.as_struct(ty)?))) {
            structs.insert(ty, scope.name(&data.name, "Struct"));
            let mut inside = scope.fresh();
            members.insert(ty, data.members.iter().map(|member| inside.name(&member.name, "member")).collect());
        }
        for (id, function) in module.functions.iter() {
            functions[id] = scope.name(&function.name, "function");
        }
        Self { scope, globals, functions, structs, members, constants: HashMap::default() }
    }

    pub fn member(&self, ty: Type, index: u32) -> &str {
        &self.members[&ty][index as usize]
    }
}
