//! The names that HLSL has without a declaration, for an editor.

use base::Name;
use base::index::Kind;

use crate::{Options, intrinsics, objects, scalars};

const KEYWORDS: &str = "break case cbuffer centroid column_major const continue default discard do else enum false for \
    globallycoherent groupshared if in inline inout namespace nointerpolation noperspective out packoffset precise \
    register return row_major static struct switch template true typedef typename uniform using while";

const SCALARS: &str = "bool int uint half float double int16_t uint16_t float16_t int64_t uint64_t min16float min16int \
    min16uint";

pub fn built_ins(options: &Options) -> Vec<(Name, Kind)> {
    let mut names: Vec<(Name, Kind)> = KEYWORDS.split(' ').map(|word| (word.into(), Kind::Keyword)).collect();
    names.extend(intrinsics::names(None).map(|name| (name.into(), Kind::Function)));
    names.extend(objects::CLASSES.iter().map(|&(name, _)| (name.into(), Kind::Type)));
    names.extend(["void", "vector", "matrix", "RayDesc"].map(|name| (name.into(), Kind::Type)));
    for scalar in SCALARS.split(' ').filter(|name| scalars::named(name, options).is_some()) {
        for shape in ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"] {
            names.push((format!("{scalar}{shape}").into(), Kind::Type));
        }
    }
    // Some classes are only for the checker's own use, and are called what no source can say.
    names.retain(|(name, _)| base::word_length(name.as_bytes()) == name.len() && !name.is_empty());
    names
}

/// The overloads of the built-in functions and methods called `name`.
pub fn signatures(name: &str) -> Vec<String> {
    intrinsics::all_rows(name).map(intrinsics::Row::describe).collect()
}
