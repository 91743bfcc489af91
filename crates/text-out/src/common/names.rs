//! Gives everything a name that the target accepts, as close to the user's as it can be.

use base::{HashMap, HashSet, Name, SideTable};
use ir::{Const, FunctionId, Global, Module, Type};
use smol_str::SmolStrBuilder;

use super::Inventory;

/// A longer name is cut short.
const LONGEST: usize = 200;

/// Hands out names that are unique within one scope.
#[derive(Clone)]
pub struct Namer {
    is_reserved: fn(&str) -> bool,
    /// Whether the language takes the letters of every script.
    takes_unicode: bool,
    taken: HashSet<Name>,
    /// The last number tried for each stem, so that many values of one name cost no more than many names.
    numbers: HashMap<Name, u32>,
}

impl Namer {
    fn new(is_reserved: fn(&str) -> bool) -> Self {
        Self { is_reserved, takes_unicode: false, taken: HashSet::default(), numbers: HashMap::default() }
    }

    /// A namer for a scope of its own, with the same reserved words.
    pub fn fresh(&self) -> Self {
        let taken = HashSet::with_capacity_and_hasher(28, Default::default());
        Self { takes_unicode: self.takes_unicode, taken, ..Self::new(self.is_reserved) }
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
        let stem = self.identifier(wanted).unwrap_or_else(|| fallback.into());
        let stem = if self.numbers.contains_key(&stem) { stem } else { self.unreserved(stem) };
        let mut claim =
            |name: &Name| !outer.is_some_and(|it| it.taken.contains(name)) && self.taken.insert(name.clone());
        if !self.numbers.contains_key(&stem) && claim(&stem) {
            return stem;
        }
        let number = self.numbers.entry(stem.clone()).or_default();
        loop {
            *number += 1;
            let mut name = SmolStrBuilder::new();
            for it in &[stem.trim_end_matches('_'), "_", itoa::Buffer::new().format(*number)] {
                name.push_str(it);
            }
            let name = name.finish();
            // The underscore may complete a reserved prefix, as in `gl_1`. Any other number would do the same.
            if *number == 1 && (self.is_reserved)(&name) {
                self.numbers.remove(&stem);
                return self.name_inside(outer, &format!("u_{stem}"), fallback);
            }
            if claim(&name) {
                return name;
            }
        }
    }

    fn respelt(&self, name: &str) -> Name {
        self.identifier(name).map_or_else(Name::default, |stem| self.unreserved(stem))
    }

    fn identifier(&self, text: &str) -> Option<Name> {
        if self.can_spell(text) { Some(text.into()) } else { plain_identifier(text) }
    }

    fn can_spell(&self, text: &str) -> bool {
        let is_identifier = if text.is_ascii() {
            text.starts_with(|first: char| !first.is_ascii_digit())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        } else {
            self.takes_unicode
                && text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
                && text.chars().all(unicode_ident::is_xid_continue)
        };
        // Every target keeps the names that start with two underscores for itself.
        is_identifier && text.len() <= LONGEST && text != "_" && !text.starts_with("__")
    }

    fn unreserved(&self, stem: Name) -> Name {
        if !(self.is_reserved)(&stem) {
            return stem;
        }
        // GLSL reserves two underscores in a row, wherever they are.
        if stem.contains("__") {
            return self.unreserved(plain_identifier(&stem).unwrap_or_else(|| "value".into()));
        }
        // A reserved prefix, such as `gl_`, is not cured by a suffix.
        let suffixed = format!("{}_", stem.trim_end_matches('_'));
        if (self.is_reserved)(&suffixed) {
            return format!("u_{}", stem.trim_start_matches('_')).into();
        }
        suffixed.into()
    }
}

/// `text` in ASCII letters, digits and single underscores, starting with a letter. A mangled signature is cut off.
fn plain_identifier(text: &str) -> Option<Name> {
    let (mut name, mut is_gap) = (String::with_capacity(32), false);
    for byte in text.bytes().take_while(|&byte| byte != b'(') {
        if byte.is_ascii_alphanumeric() && name.len() < LONGEST {
            if name.is_empty() && byte.is_ascii_digit() {
                name.push('v');
            } else if !name.is_empty() && is_gap {
                name.push('_');
            }
            name.push(byte.into());
        }
        is_gap = !byte.is_ascii_alphanumeric();
    }
    (!name.is_empty()).then(|| name.into())
}

/// The name of each thing outside functions.
#[derive(Clone)]
pub struct Names {
    pub scope: Namer,
    /// The pattern for the scope inside each struct.
    inside: Namer,
    /// Empty for a block whose members stand by themselves.
    pub globals: SideTable<Global, Name>,
    pub functions: SideTable<FunctionId, Name>,
    pub structs: HashMap<Type, Name>,
    pub members: HashMap<Type, Vec<Name>>,
    /// The constants that the back end declares, and that are not spelt out where they are used.
    pub constants: HashMap<Const, Name>,
}

impl Names {
    pub fn new(is_reserved: fn(&str) -> bool) -> Self {
        let (globals, functions, structs, members, constants) = Default::default();
        let (scope, inside) = (Namer::new(is_reserved).fresh(), Namer::new(is_reserved));
        Self { scope, inside, globals, functions, structs, members, constants }
    }

    /// For a language that takes the letters of every script.
    pub fn with_unicode(mut self) -> Self {
        self.scope.takes_unicode = true;
        self.inside.takes_unicode = true;
        self
    }

    /// For a language in which a member hides nothing, so that only a keyword is no name for one.
    pub fn with_keywords(self, is_keyword: fn(&str) -> bool) -> Self {
        Self { inside: Namer::new(is_keyword), ..self }
    }

    /// What `name` becomes outside any struct, if nothing else has taken it.
    pub fn spelling(&self, name: &str) -> Name {
        self.scope.respelt(name)
    }

    /// The same for a member.
    pub fn member_spelling(&self, name: &str) -> Name {
        self.inside.respelt(name)
    }

    /// Names the members of the struct `ty`.
    pub fn name_members(&mut self, module: &Module, ty: Type) {
        let mut inside = self.inside.fresh();
        let name = |member: &ir::Member| inside.name(&member.name, "member");
        self.members.insert(ty, module.types.members(ty).iter().map(name).collect());
    }

    /// Names the members of a block that has no name of its own, so that they share the outermost scope.
    pub fn name_open_members(&mut self, module: &Module, ty: Type) {
        let name = |member: &ir::Member| self.scope.name(&member.name, "member");
        self.members.insert(ty, module.types.members(ty).iter().map(name).collect());
    }

    pub fn name_constant(&mut self, module: &Module, constant: Const, fallback: &str) {
        let wanted = module.constant_names.get(&constant).map_or("", |name| name);
        self.constants.insert(constant, self.scope.name(wanted, fallback));
    }

    /// Names the specialization constants, the structs and the functions but for the entry point. Globals go before
    /// this, because applications bind by their names.
    pub fn name_rest(&mut self, module: &Module, inventory: &Inventory) {
        for &constant in &inventory.specializations {
            self.name_constant(module, constant, "specialized");
        }
        for &ty in &inventory.structs {
            self.name_members(module, ty);
        }
        // In C++ and HLSL, a member hides a type of its name.
        let mut members = self.scope.fresh();
        for name in self.members.values().flatten() {
            members.reserve(name);
        }
        for &ty in &inventory.structs {
            let wanted = module.types.as_struct(ty).map_or("", |data| &data.name);
            self.structs
                .insert(ty, self.scope.name_inside(Some(&members), wanted, "Struct"));
        }
        for &id in inventory.functions.iter().filter(|&&id| id != module.entry_points[0].function) {
            self.functions[id] = self
                .scope
                .name(module.functions[id].name.trim_start_matches("src."), "function");
        }
    }

    pub fn struct_name(&self, ty: Type) -> base::Result<&str> {
        let name = self.structs.get(&ty).map(Name::as_str);
        name.ok_or_else(|| base::Diagnostic::unsupported(base::Span::NONE, "using a whole block as a value"))
    }

    pub fn member(&self, ty: Type, index: u32) -> &str {
        &self.members[&ty][index as usize]
    }
}
