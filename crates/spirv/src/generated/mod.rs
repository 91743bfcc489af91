//! The output of `cargo xtask grammar`, and the macros that it is written in.
//!
//! An enumeration is a number with named constants, not a Rust `enum`: a module may hold values that are newer than
//! the grammar, and several names may share one value.

macro_rules! numbers {
    ($name:ident $($constant:ident = $value:literal,)*) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        #[allow(non_upper_case_globals)]
        impl $name {
            $(pub const $constant: Self = Self($value);)*
        }
    };
}

macro_rules! instructions {
    ($name:ident $($constant:ident = $value:literal,)*) => {
        numbers! { $name $($constant = $value,)* }
    };
}

macro_rules! enumerants {
    ($name:ident $($constant:ident = $value:literal,)*) => {
        numbers! { $name $($constant = $value,)* }

        impl $name {
            /// What the grammar says of this value.
            pub fn entry(self) -> Option<&'static crate::grammar::Entry> {
                Kind::$name.enumerant(self.0)
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Kind::$name.enumerant_named(name).map(|entry| Self(entry.number))
            }
        }

        crate::grammar::shown_by_name!($name);
    };
}

#[rustfmt::skip]
pub mod enums;
#[rustfmt::skip]
pub mod tables;
