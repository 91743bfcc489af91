//! Structs for the host that lie exactly as a shader's buffers do, with that asserted when they are compiled.
//!
//! Vectors and matrices become arrays, widened to their strides. All padding is spelt out. An array that is sized at run
//! time is left out of its struct, and a comment gives its offset and element.

use std::fmt::Write;

use base::{Diagnostic, HashMap, HashSet, Result, Span};
use ir::{Layout, LayoutData, MatrixOrder, Module, Scalar, Type, TypeData};

use super::sizes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HostLanguage {
    Rust,
    C,
}

/// In the order of [`Scalar::ALL`]. A boolean is kept in 32 bits, and a half or a small float is given as its bits.
const RUST_SCALARS: [&str; 12] = ["u32", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "u16", "f32", "f64"];
const C_SCALARS: [&str; 12] = [
    "uint32_t", "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t", "uint16_t",
    "float", "double",
];

/// Of Rust, C and C++ together.
const KEYWORDS: &str = "Self abstract alignas alignof and as asm assert async auto await become bool box break case catch char class const \
    constexpr continue crate default delete do double dyn else enum explicit export extern false final float fn for friend gen goto if impl \
    in inline int let long loop macro match mod move mut mutable namespace new not operator or override priv private protected pub public ref \
    register restrict return self short signed sizeof static struct super switch template this throw trait true try type typedef typename \
    typeof union unsafe unsigned unsized use using virtual void volatile where while xor yield";

/// What else a C header cannot call anything: the rarer keywords, and what compilers and its own includes define.
const TAKEN_IN_C: &str = "NULL and_eq bitand bitor char16_t char32_t char8_t co_await co_return co_yield compl concept const_cast \
    consteval constinit decltype dynamic_cast errno i386 linux mips noexcept not_eq nullptr or_eq reinterpret_cast requires sparc static_assert \
    static_cast sun thread_local typeid typeof_unqual unix wchar_t xor_eq";
/// A member may have one of these names, and a struct may not.
const TYPES_OF_C: &str = "intmax_t intptr_t max_align_t nullptr_t offsetof ptrdiff_t size_t std uintmax_t uintptr_t";
/// Macros of `windows.h` that are good names everywhere else. A header that uses one sets the macro aside.
const MACROS_OF_WINDOWS: [&str; 9] =
    ["far", "near", "small", "interface", "pascal", "IN", "OUT", "OPAQUE", "TRANSPARENT"];

pub fn host_structs(module: &mut Module, language: HostLanguage) -> Result<String> {
    let declared_sizes = sizes::declared_sizes(module)?;
    let module = &*module;
    let mut writer =
        Writer { module, language, out: String::new(), structs: HashMap::default(), taken: HashSet::default() };
    if language == HostLanguage::C {
        writer.taken.extend(TYPES_OF_C.split(' ').map(String::from));
    }
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let Some(layout) = pointer.layout else { continue };
        let (ty, layout) = (module.types.innermost(pointer.pointee), module.layouts.one_buffer(layout));
        let size = if sizes::is_open_ended(module, ty) || module.types.as_struct(ty).is_none() {
            None
        } else {
            let alignment = sizes::natural_alignment(module, ty).max(writer.alignment(ty));
            declared_sizes[global].or(module.extent(ty, layout).checked_next_multiple_of(alignment))
        };
        writer.host_type(ty, layout, size)?;
    }
    let body = if language == HostLanguage::C { c_header(&writer.out) } else { writer.out };
    Ok(format!("// The layouts of a shader's buffers, written by hachure.\n{body}"))
}

fn c_header(structs: &str) -> String {
    let mut before = String::from("#pragma once\n#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    let mut after = String::new();
    let words: HashSet<&str> = structs.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    for name in MACROS_OF_WINDOWS.into_iter().filter(|name| words.contains(name)) {
        before += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        after += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    before + structs + &after
}

struct HostType {
    element: String,
    /// From the outermost in.
    lengths: Vec<u32>,
    size: u32,
}

struct Writer<'a> {
    module: &'a Module,
    language: HostLanguage,
    out: String,
    /// By type, layout and size.
    structs: HashMap<(Type, Layout, u32), String>,
    taken: HashSet<String>,
}

impl Writer<'_> {
    /// `stride` is the room that the value must fill, as an element.
    fn host_type(&mut self, ty: Type, layout: Layout, stride: Option<u32>) -> Result<HostType> {
        let module = self.module;
        let repeated = |mut inner: HostType, count: u32| {
            inner.lengths.insert(0, count);
            HostType { size: inner.size.saturating_mul(count), ..inner }
        };
        let count = |own: u32, part: u32| stride.map_or(own, |stride| stride / part.max(1));
        let made = match (&module.layouts[layout], module.types.get(ty)) {
            (&LayoutData::Array { stride, element: layout }, TypeData::Array { element, .. }) => repeated(
                self.host_type(element, layout, Some(stride))?,
                count(module.part_count(ty).unwrap_or(0), stride),
            ),
            (&LayoutData::Matrix { stride, order }, _) => {
                let (vectors, lanes) = if order == MatrixOrder::RowMajor {
                    (ty.lanes(), ty.columns())
                } else {
                    (ty.columns(), ty.lanes())
                };
                repeated(self.host_type(ty.with_lanes(lanes), Layout::PLAIN, Some(stride))?, count(vectors, stride))
            }
            (_, TypeData::Struct(_)) => self.structure(ty, layout, stride)?,
            _ => {
                let (scalar, lanes) = module
                    .long_vector_lanes(ty)
                    .unwrap_or((ty.scalar().unwrap_or(Scalar::U64), ty.lanes()));
                let scalar = if scalar.is_small_float() { scalar.to_unsigned() } else { scalar };
                let names = if self.language == HostLanguage::Rust { RUST_SCALARS } else { C_SCALARS };
                let lane =
                    HostType { element: names[scalar as usize].into(), lengths: Vec::new(), size: scalar.bytes() };
                match count(lanes, scalar.bytes()) {
                    1 => lane,
                    lanes => repeated(lane, lanes),
                }
            }
        };
        if stride.is_none_or(|stride| stride == made.size) {
            Ok(made)
        } else {
            Err(overlap(&module.type_name(ty)))
        }
    }

    fn structure(&mut self, ty: Type, layout: Layout, stride: Option<u32>) -> Result<HostType> {
        let (module, alignment) = (self.module, self.alignment(ty));
        let size = stride.unwrap_or(
            module
                .extent(ty, layout)
                .checked_next_multiple_of(alignment)
                .unwrap_or(u32::MAX),
        );
        if let Some(name) = self.structs.get(&(ty, layout, size)) {
            return Ok(HostType { element: name.clone(), lengths: Vec::new(), size });
        }
        let name = unique(self.language, &mut self.taken, module.types.as_struct(ty).map_or("", |data| &data.name));
        let mut members: Vec<_> = module.layouts.members(layout).iter().zip(module.types.members(ty)).collect();
        members.sort_by_key(|((offset, _), _)| offset);
        let (mut fields, mut offsets, mut end, mut taken, mut note) =
            (String::new(), Vec::new(), 0, HashSet::default(), String::new());
        let names: Vec<String> = members
            .iter()
            .map(|(_, member)| unique(self.language, &mut taken, &member.name))
            .collect();
        for ((&(offset, layout), member), field) in members.into_iter().zip(names) {
            if let (TypeData::Array { element, length: None }, &LayoutData::Array { stride, element: layout }) =
                (module.types.get(member.ty), &module.layouts[layout])
            {
                let element = self.host_type(element, layout, Some(stride))?;
                note = format!("// From byte {offset} on, any number of `{}`.\n", self.declaration(&field, &element));
                continue;
            }
            let mut host = self.host_type(member.ty, layout, None)?;
            // In C++ a member may have a type's name, if the struct then calls the type by its tag.
            if self.language == HostLanguage::C && taken.contains(&host.element) {
                host.element.insert_str(0, "struct ");
            }
            fields += &self.padding(offset.checked_sub(end).ok_or_else(|| overlap(&name))?, &mut taken);
            fields += &self.field(&field, &host);
            offsets.push((field, offset));
            end = offset.saturating_add(host.size);
        }
        fields += &self.padding(size.checked_sub(end).ok_or_else(|| overlap(&name))?, &mut taken);
        self.write_struct(&name, &note, &fields, size, &offsets);
        self.structs.insert((ty, layout, size), name.clone());
        Ok(HostType { element: name, lengths: Vec::new(), size })
    }

    fn write_struct(&mut self, name: &str, note: &str, fields: &str, size: u32, offsets: &[(String, u32)]) {
        let (head, assertion, size_of, offset_of) = match self.language {
            _ if fields.is_empty() => return self.out.extend(["\n// ", name, "\n", note]),
            HostLanguage::Rust => (
                format!(
                    "#[repr(C)]\n#[derive(Clone, Copy, Debug)]\n#[allow(nonstandard_style)]\npub struct {name} {{\n{fields}}}"
                ),
                ("const _: () = assert!(", ");"),
                format!("size_of::<{name}>()"),
                "core::mem::offset_of!",
            ),
            HostLanguage::C => (
                format!("typedef struct {name} {{\n{fields}}} {name};"),
                ("static_assert(", ", \"layout\");"),
                format!("sizeof({name})"),
                "offsetof",
            ),
        };
        let facts = offsets
            .iter()
            .map(|(field, offset)| format!("{offset_of}({name}, {field}) == {offset}"))
            .chain([format!("{size_of} == {size}")]);
        let _ = writeln!(self.out, "\n{note}{head}");
        self.out
            .extend(facts.map(|fact| format!("{}{fact}{}\n", assertion.0, assertion.1)));
    }

    fn alignment(&self, ty: Type) -> u32 {
        let types = &self.module.types;
        let holds = |bytes| {
            types.contains(ty, |it| it.scalar().map(Scalar::bytes).or(types.as_pointer(it).map(|_| 8)) == Some(bytes))
        };
        [8, 4, 2].into_iter().find(|&bytes| holds(bytes)).unwrap_or(1)
    }

    fn declaration(&self, name: &str, host: &HostType) -> String {
        match self.language {
            HostLanguage::Rust => format!(
                "{name}: {}",
                host.lengths
                    .iter()
                    .rfold(host.element.clone(), |inner, length| format!("[{inner}; {length}]"))
            ),
            HostLanguage::C => host
                .lengths
                .iter()
                .fold(format!("{} {name}", host.element), |outer, length| format!("{outer}[{length}]")),
        }
    }

    fn field(&self, name: &str, host: &HostType) -> String {
        let declaration = self.declaration(name, host);
        if self.language == HostLanguage::Rust {
            format!("    pub {declaration},\n")
        } else {
            format!("    {declaration};\n")
        }
    }

    fn padding(&self, size: u32, taken: &mut HashSet<String>) -> String {
        let element = if self.language == HostLanguage::Rust { "u8" } else { "uint8_t" }.into();
        if size == 0 {
            String::new()
        } else {
            self.field(&unique(self.language, taken, "padding"), &HostType { element, lengths: vec![size], size })
        }
    }
}

fn overlap(name: &str) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("`{name}` is packed in a way that a struct of the host cannot be"))
}

/// An identifier like `wanted` that is not in `taken`.
fn unique(language: HostLanguage, taken: &mut HashSet<String>, wanted: &str) -> String {
    let words = wanted
        .strip_prefix("type.")
        .unwrap_or(wanted)
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
        stem.insert_str(0, "unnamed");
    }
    let is_keyword = KEYWORDS
        .split_whitespace()
        .chain(RUST_SCALARS)
        .chain(C_SCALARS)
        .any(|keyword| keyword == stem)
        || language == HostLanguage::C && is_taken_in_c(&stem);
    let numbered = (1..).map(|number| format!("{stem}_{number}"));
    std::iter::once(if is_keyword { format!("{stem}_") } else { stem.clone() })
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}

fn is_taken_in_c(name: &str) -> bool {
    let is_limit = ["_MIN", "_MAX", "_WIDTH"]
        .iter()
        .filter_map(|end| name.strip_suffix(end))
        .any(|ty| {
            let width = ty.strip_prefix('U').unwrap_or(ty).strip_prefix("INT");
            let width = width.map(|it| it.trim_start_matches("_LEAST").trim_start_matches("_FAST"));
            matches!(width, Some("8" | "16" | "32" | "64" | "PTR" | "MAX"))
                || matches!(ty, "PTRDIFF" | "SIG_ATOMIC" | "SIZE" | "WCHAR" | "WINT")
        });
    is_limit || TAKEN_IN_C.split_whitespace().any(|taken| taken == name)
}
