//! How Rust and C spell the structs of [`host`](super::host), and the names that each will not take.

use base::HashSet;
use ir::Scalar;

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
const KEYWORDS: &str = "\
    Self abstract alignas alignof and as asm assert async auto await become bool box break case catch char class \
    const constexpr continue crate default delete do double dyn else enum explicit export extern false final float \
    fn for friend gen goto if impl in inline int let long loop macro match mod move mut mutable namespace new not \
    operator or override priv private protected pub public ref register restrict return self short signed sizeof \
    static struct super switch template this throw trait true try type typedef typename typeof union unsafe unsigned \
    unsized use using virtual void volatile where while xor yield";

/// What else a C header cannot call anything: the rarer keywords, and what compilers and its own includes define.
const TAKEN_IN_C: &str = "\
    NULL and_eq bitand bitor char16_t char32_t char8_t co_await co_return co_yield compl concept const_cast \
    consteval constinit decltype dynamic_cast errno i386 linux mips noexcept not_eq nullptr or_eq reinterpret_cast \
    requires sparc static_assert static_cast sun thread_local typeid typeof_unqual unix wchar_t xor_eq";
/// A member may have one of these names, and a struct may not.
const TYPES_OF_C: &str = "intmax_t intptr_t max_align_t nullptr_t offsetof ptrdiff_t size_t std uintmax_t uintptr_t";
/// Macros of `windows.h` that are good names everywhere else. A header that uses one sets the macro aside.
const MACROS_OF_WINDOWS: [&str; 9] =
    ["far", "near", "small", "interface", "pascal", "IN", "OUT", "OPAQUE", "TRANSPARENT"];

pub struct HostType {
    pub element: String,
    /// From the outermost in.
    pub lengths: Vec<u32>,
    pub size: u32,
}

impl HostType {
    pub fn named(element: impl Into<String>, size: u32) -> Self {
        Self { element: element.into(), lengths: Vec::new(), size }
    }

    /// An array of so many of it.
    pub fn repeated(mut self, count: u32) -> Self {
        self.lengths.insert(0, count);
        Self { size: self.size.saturating_mul(count), ..self }
    }
}

#[derive(Default)]
pub struct HostStruct {
    pub name: String,
    pub size: u32,
    /// A comment on the array that is left out.
    pub note: String,
    /// A line for each member, and for each piece of padding.
    pub fields: String,
    /// Of the members, by name.
    pub offsets: Vec<(String, u32)>,
}

impl HostLanguage {
    pub fn scalar(self, scalar: Scalar) -> HostType {
        let names = if self == Self::Rust { RUST_SCALARS } else { C_SCALARS };
        HostType::named(names[scalar as usize], scalar.bytes())
    }

    pub fn declaration(self, name: &str, ty: &HostType) -> String {
        match self {
            Self::Rust => {
                let mut spelling = ty.element.clone();
                for length in ty.lengths.iter().rev() {
                    spelling = format!("[{spelling}; {length}]");
                }
                format!("{name}: {spelling}")
            }
            Self::C => {
                let lengths: String = ty.lengths.iter().map(|length| format!("[{length}]")).collect();
                format!("{} {name}{lengths}", ty.element)
            }
        }
    }

    pub fn field(self, name: &str, ty: &HostType) -> String {
        let declaration = self.declaration(name, ty);
        match self {
            Self::Rust => format!("    pub {declaration},\n"),
            Self::C => format!("    {declaration};\n"),
        }
    }

    /// A field of `size` bytes, unless that is none.
    pub fn padding(self, size: u32, taken: &mut HashSet<String>) -> String {
        if size == 0 {
            return String::new();
        }
        self.field(&self.unique(taken, "padding"), &self.scalar(Scalar::U8).repeated(size))
    }

    /// The struct, and the assertions of its offsets and its size. C has no empty struct, so one is only a comment.
    pub fn definition(self, HostStruct { name, size, note, fields, offsets }: &HostStruct) -> String {
        if fields.is_empty() {
            return format!("\n// {name}\n{note}");
        }
        let mut text = format!("\n{note}");
        match self {
            Self::Rust => {
                text += "#[repr(C)]\n#[derive(Clone, Copy, Debug)]\n#[allow(nonstandard_style)]\n";
                text += &format!("pub struct {name} {{\n{fields}}}\n");
                for (field, offset) in offsets {
                    text += &format!("const _: () = assert!(core::mem::offset_of!({name}, {field}) == {offset});\n");
                }
                text += &format!("const _: () = assert!(size_of::<{name}>() == {size});\n");
            }
            Self::C => {
                text += &format!("typedef struct {name} {{\n{fields}}} {name};\n");
                for (field, offset) in offsets {
                    text += &format!("static_assert(offsetof({name}, {field}) == {offset}, \"layout\");\n");
                }
                text += &format!("static_assert(sizeof({name}) == {size}, \"layout\");\n");
            }
        }
        text
    }

    /// The whole file that holds these definitions.
    pub fn file(self, structs: String) -> String {
        let body = if self == Self::C { c_header(&structs) } else { structs };
        format!("// The layouts of a shader's buffers, written by hachure.\n{body}")
    }

    /// The names that no struct may have, though a member may.
    pub fn type_names(self) -> HashSet<String> {
        match self {
            Self::Rust => HashSet::default(),
            Self::C => TYPES_OF_C.split(' ').map(String::from).collect(),
        }
    }

    /// An identifier like `wanted` that was not in `taken`, and now is.
    pub fn unique(self, taken: &mut HashSet<String>, wanted: &str) -> String {
        let words = wanted
            .strip_prefix("type.")
            .unwrap_or(wanted)
            .split(|c: char| !c.is_ascii_alphanumeric());
        let mut stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert_str(0, "unnamed");
        }
        let mut name = if self.reserves(&stem) { format!("{stem}_") } else { stem.clone() };
        let mut number = 0;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    fn reserves(self, name: &str) -> bool {
        let mut keywords = KEYWORDS.split_whitespace().chain(RUST_SCALARS).chain(C_SCALARS);
        keywords.any(|keyword| keyword == name) || self == Self::C && is_taken_in_c(name)
    }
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

fn is_taken_in_c(name: &str) -> bool {
    is_limit_macro(name) || TAKEN_IN_C.split_whitespace().any(|taken| taken == name)
}

/// Whether `stdint.h` defines it as a limit of some type, as it does `UINT_FAST8_MAX`.
fn is_limit_macro(name: &str) -> bool {
    let Some((ty, "MIN" | "MAX" | "WIDTH")) = name.rsplit_once('_') else { return false };
    let Some(width) = ty.strip_prefix('U').unwrap_or(ty).strip_prefix("INT") else {
        return matches!(ty, "PTRDIFF" | "SIG_ATOMIC" | "SIZE" | "WCHAR" | "WINT");
    };
    let width = width.trim_start_matches("_LEAST").trim_start_matches("_FAST");
    matches!(width, "8" | "16" | "32" | "64" | "PTR" | "MAX")
}
