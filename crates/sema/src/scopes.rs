//! Nested scopes of names. A scope outlives its text, so a namespace or a template can be entered again.

use base::{Handle, HashMap, PagedArena, SideTable, Span, Symbol};
use smallvec::SmallVec;

base::handle! {
    pub struct Scope;
}

#[derive(Clone)]
struct ScopeData {
    parent: Option<Scope>,
    /// Scopes whose names are seen here too: base classes and used namespaces.
    imports: SmallVec<[Scope; 2]>,
    /// The [`bit`] of each name, which spares most look-ups that would fail.
    filter: u64,
}

fn bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}

/// Maps names to the language's own entities.
#[derive(Clone)]
pub struct Scopes<T> {
    scopes: PagedArena<Scope, ScopeData>,
    /// The last definition of each name. It is nearly always the one that is meant, and most names have no other.
    latest: SideTable<Symbol, Option<(Scope, T)>>,
    /// Those in the other scopes.
    earlier: HashMap<(Scope, Symbol), T>,
    /// Where the names are declared. Only a run that serves an editor says.
    places: HashMap<(Scope, Symbol), Span>,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self {
            scopes: PagedArena::default(),
            latest: SideTable::default(),
            earlier: HashMap::default(),
            places: HashMap::default(),
        }
    }
}

impl<T: Copy> Scopes<T> {
    pub fn add(&mut self, parent: Option<Scope>) -> Scope {
        self.scopes.push(ScopeData { parent, imports: SmallVec::new(), filter: 0 })
    }

    /// Makes room for what so many `tokens` usually declare, which have so many `spellings`.
    pub fn reserve_for(&mut self, tokens: usize, spellings: usize) {
        self.latest.make_room(spellings);
        self.earlier.reserve(tokens / 32);
    }

    /// Whether any scope has `name`.
    pub fn has_anywhere(&self, name: Symbol) -> bool {
        self.latest[name].is_some()
    }

    /// Makes the scopes cheaper to clone.
    pub fn freeze(&mut self) {
        self.scopes.freeze();
    }

    pub fn parent(&self, scope: Scope) -> Option<Scope> {
        self.scopes[scope].parent
    }

    /// Makes the names of `imported`, and those that it has imported so far, visible in `scope`.
    pub fn import(&mut self, scope: Scope, imported: Scope) {
        let inherited = self.scopes[imported].imports.clone();
        let imports = &mut self.scopes[scope].imports;
        for import in [imported].into_iter().chain(inherited) {
            if !imports.contains(&import) {
                imports.push(import);
            }
        }
    }

    /// Binds `name`, and returns what it meant in this very scope before.
    pub fn define(&mut self, scope: Scope, name: Symbol, entity: T) -> Option<T> {
        let filter = &mut self.scopes[scope].filter;
        let may_have_it = std::mem::replace(filter, *filter | bit(name)) & bit(name) != 0;
        let (home, displaced) = self.latest[name].replace((scope, entity))?;
        if home == scope {
            return Some(displaced);
        }
        self.earlier.insert((home, name), displaced);
        if may_have_it { self.earlier.remove(&(scope, name)) } else { None }
    }

    /// What `name` means in this very scope.
    #[inline]
    pub fn own(&self, scope: Scope, name: Symbol) -> Option<T> {
        match self.latest[name]? {
            (home, entity) if home == scope => Some(entity),
            _ if self.scopes[scope].filter & bit(name) == 0 => None,
            _ => self.earlier.get(&(scope, name)).copied(),
        }
    }

    /// What `name` means in `scope` and in what it imports, nearest first.
    pub fn members(&self, scope: Scope, name: Symbol) -> impl Iterator<Item = T> {
        let imports = self.scopes[scope].imports.iter().copied();
        [scope]
            .into_iter()
            .chain(imports)
            .filter_map(move |scope| self.own(scope, name))
    }

    /// `scope` and those around it, from the inside out.
    pub fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// What `name` means where `scope` is the innermost.
    #[inline]
    pub fn find(&self, scope: Scope, name: Symbol) -> Option<T> {
        match self.latest[name]? {
            (home, entity) if home == scope => Some(entity),
            _ => self.search(scope, name),
        }
    }

    fn search(&self, scope: Scope, name: Symbol) -> Option<T> {
        let mut next = Some(scope);
        while let Some(scope) = next {
            if let Some(entity) = self.own(scope, name) {
                return Some(entity);
            }
            let data = &self.scopes[scope];
            for &import in &data.imports {
                if let Some(entity) = self.own(import, name) {
                    return Some(entity);
                }
            }
            next = data.parent;
        }
        None
    }

    pub fn set_place(&mut self, scope: Scope, name: Symbol, span: Span) {
        self.places.insert((scope, name), span);
    }

    /// Where the first of [`Self::members`] is declared.
    pub fn place(&self, scope: Scope, name: Symbol) -> Option<Span> {
        let imports = self.scopes[scope].imports.iter().copied();
        let home = [scope].into_iter().chain(imports).find(|&it| self.own(it, name).is_some())?;
        Some(self.places.get(&(home, name)).copied().unwrap_or_default())
    }

    /// The names in `scope` and in what it imports, with their places, in no order.
    pub fn places_in(&self, scope: Scope) -> impl Iterator<Item = (Symbol, Span)> {
        let imports = &self.scopes[scope].imports;
        let inside = self
            .definitions()
            .filter(move |(home, _)| *home == scope || imports.contains(home));
        inside.map(|key| (key.1, self.places.get(&key).copied().unwrap_or_default()))
    }

    /// Every name that is seen from `scope`, in no order.
    pub fn visible(&self, scope: Scope) -> impl Iterator<Item = Symbol> {
        let names = self.latest.iter().map(|(name, _)| name);
        names.filter(move |&name| self.find(scope, name).is_some())
    }

    fn definitions(&self) -> impl Iterator<Item = (Scope, Symbol)> {
        let latest = self.latest.iter().filter_map(|(name, latest)| Some((latest.as_ref()?.0, name)));
        latest.chain(self.earlier.keys().copied())
    }
}
