//! The words for everything that is not a handle. Each type here says once how it is written and how it is read.

use std::fmt::Write;

use base::Name;

use crate::{
    Access, Atomic, Attributes, Binding, BindingRequest, Combiner, Direct3dAttributes, Effect, Element, Flags,
    ImageMask, ImageOp, ImageType, Interpolation, Io, Lanes, MatrixOrder, Placement, Platform, Register, RegisterClass,
    Resource, ResourceKind, ResourceRole, Sampling, Scalar, Scan, Scope, Semantics, Texel, TexelRange,
};

/// The words of one line that are still to be read.
pub type Words<'a> = std::iter::Peekable<std::vec::IntoIter<&'a str>>;

pub trait Field: Sized {
    /// Appends its words, each after a space.
    fn write(&self, out: &mut String);
    fn read(words: &mut Words<'_>) -> Option<Self>;
}

/// Appends ` key value` unless the value is the default.
pub fn write_keyed<T: Field + Default + PartialEq>(out: &mut String, key: &str, value: &T) {
    if *value != T::default() {
        out.extend([" ", key]);
        value.write(out);
    }
}

pub fn read_keyed<T: Field + Default>(words: &mut Words<'_>, key: &str) -> Option<T> {
    words.next_if_eq(&key).map_or(Some(T::default()), |_| T::read(words))
}

macro_rules! words {
    ($($ty:ty: |$value:ident| $written:expr, |$word:ident| $read:expr;)*) => {$(
        impl Field for $ty {
            fn write(&self, out: &mut String) {
                let $value = self;
                let _ = write!(out, " {}", $written);
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                words.next().and_then(|$word| $read)
            }
        }
    )*};
}

/// Enumerations, by the names of their variants.
macro_rules! variants {
    ($($ty:ident: $($variant:ident)*;)*) => {
        words! { $($ty:
            |value| match value { $($ty::$variant => stringify!($variant),)* },
            |word| match word { $(stringify!($variant) => Some($ty::$variant),)* _ => None };
        )* }
    };
}

macro_rules! enumerants {
    ($($ty:ident)*) => {
        words! { $(spirv::$ty: |value| value, |word| spirv::$ty::from_name(word).or(word.parse().ok().map(spirv::$ty));)* }
    };
}

macro_rules! flag_sets {
    ($($ty:ident)*) => {
        words! { $($ty:
            |value| format_args!("[{}]", value.iter_names().map(|it| it.0).collect::<Vec<_>>().join("|")),
            |word| bitflags::parser::from_str(word.strip_prefix('[')?.strip_suffix(']')?).ok();
        )* }
    };
}

/// Structs, as those of their fields that are not the default, each after its name.
macro_rules! records {
    ($($ty:ident { $($field:ident)* })*) => {$(
        impl Field for $ty {
            fn write(&self, out: &mut String) {
                $(write_keyed(out, stringify!($field), &self.$field);)*
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                Some(Self { $($field: read_keyed(words, stringify!($field))?,)* })
            }
        }
    )*};
}

words! {
    u8: |value| value, |word| word.parse().ok();
    u32: |value| value, |word| word.parse().ok();
    u64: |value| value, |word| word.parse().ok();
    bool: |value| value, |word| word.parse().ok();
    Name: |value| quoted(value), |word| unquoted(word);
    Scalar: |value| value.name(), |word| Scalar::ALL.into_iter().find(|it| it.name() == word);
    Lanes: |value| value, |word| word.chars().map(|lane| "xyzw".find(lane).map(|at| at as u32)).collect();
    spirv::Op: |value| value, |word| spirv::Op::from_name(word);
}

variants! {
    Atomic: Load Store Exchange CompareExchange Add Sub Min Max And Or Xor;
    Scope: CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCall;
    Combiner: Add Mul Min Max And Or Xor;
    Scan: Reduce Inclusive Exclusive Clustered;
    MatrixOrder: ColumnMajor RowMajor;
    Sampling: Center Centroid Sample;
    Interpolation: Perspective Linear Flat PerVertex;
    Effect: Pure Read Convergent Write Nest Exit;
    ImageOp: Sample Gather Read Write Size Levels Samples Lod;
    Platform: Vulkan Direct3D;
    RegisterClass: ConstantBuffer Sampler ShaderResource UnorderedAccess;
    ResourceKind: ConstantBuffer TextureBuffer Texture Sampler ComparisonSampler Structured Append Consume ByteAddress
        AccelerationStructure;
    ResourceRole: Variable Block LooseUniforms Member Heap;
    TexelRange: Full Unorm Snorm;
}

enumerants! { BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel ImageFormat SourceLanguage StorageClass }
flag_sets! { Access Flags ImageMask Semantics }

records! {
    Attributes { flags alignment coherence }
    Binding { set binding }
    Placement { offset alignment size order }
    BindingRequest { register space set binding counter_binding is_combined }
    Direct3dAttributes { root_signature wave_sizes includes_helper_lanes max_tessellation_factor }
    Resource { kind class is_ordered texel role declaration request }
    Io {
        built_in location is_location_implicit component index interpolation sampling invariant patch per_primitive
        semantic element
    }
}

/// Structs, as all their fields in order.
macro_rules! tuples {
    ($($ty:ident { $($field:ident)* })*) => {$(
        impl Field for $ty {
            fn write(&self, out: &mut String) {
                $(self.$field.write(out);)*
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                Some(Self { $($field: Field::read(words)?,)* })
            }
        }
    )*};
}

tuples! {
    Register { class space number }
    Texel { scalar lanes range }
}

impl Field for Element {
    fn write(&self, out: &mut String) {
        (self.position, self.order).write(out);
        write_keyed(out, "stated_location", &self.stated_location);
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        let (position, order) = Field::read(words)?;
        Some(Self { position, order, stated_location: read_keyed(words, "stated_location")? })
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn write(&self, out: &mut String) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        Some((A::read(words)?, B::read(words)?))
    }
}

impl Field for ImageType {
    fn write(&self, out: &mut String) {
        self.dim.write(out);
        self.scalar.write(out);
        self.format.write(out);
        let flags = [
            (" arrayed", self.arrayed),
            (" multisampled", self.multisampled),
            (" depth", self.depth),
            (" storage", self.storage),
        ];
        out.extend(flags.into_iter().filter(|it| it.1).map(|it| it.0));
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        let (dim, scalar, format) = (Field::read(words)?, Field::read(words)?, Field::read(words)?);
        let [arrayed, multisampled, depth, storage] =
            ["arrayed", "multisampled", "depth", "storage"].map(|it| words.next_if_eq(&it).is_some());
        Some(Self { dim, scalar, arrayed, multisampled, depth, storage, format })
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str(" none"),
        }
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        words
            .next_if_eq(&"none")
            .map_or_else(|| T::read(words).map(Some), |_| Some(None))
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, out: &mut String) {
        out.push_str(" (");
        for item in self {
            item.write(out);
        }
        out.push_str(" )");
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        words.next_if_eq(&"(")?;
        std::iter::from_fn(|| words.next_if_eq(&")").is_none().then(|| T::read(words))).collect()
    }
}

/// In quotes, with `%` and two digits for each byte that would end the word.
fn quoted(text: &str) -> String {
    let byte = |byte: u8| {
        if byte.is_ascii_graphic() && byte != b'%' {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02x}")
        }
    };
    format!("\"{}\"", text.bytes().map(byte).collect::<String>())
}

fn unquoted(word: &str) -> Option<Name> {
    let mut pieces = word.strip_prefix('"')?.strip_suffix('"')?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok().map(Name::from)
}
