//! The version of a file, where its `#version` does not settle that.

use std::borrow::Cow;

use preprocess::{GivenVersion, Version};

use crate::Options;

/// The options, with the version and the API that they or the `source` imply.
pub fn complete<'a>(options: &'a Options, source: &str) -> Cow<'a, Options> {
    let mut options = Cow::Borrowed(options);
    if options.shadertoy {
        let options = options.to_mut();
        options.opengl = true;
        options.forced_version = options.default_version.take().or_else(|| Some("300 es".into()));
    } else if options.default_version.is_none() && is_for_webgl(source) {
        options.to_mut().default_version = Some("100".into());
    }
    options
}

/// What the preprocessor is to assume.
pub fn given(options: &Options) -> Option<GivenVersion> {
    let parse = |text: &str| {
        let (number, profile) = split(text);
        Version::new(number.into(), profile)
    };
    match (&options.forced_version, &options.default_version) {
        (Some(forced), _) => Some(GivenVersion::Forced(parse(forced))),
        (None, Some(default)) => Some(GivenVersion::Default(parse(default))),
        (None, None) => None,
    }
}

/// The number and the profile in a text such as `310 es`. The number is 0 if there is none.
pub fn split(text: &str) -> (u16, &str) {
    let (number, profile) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    (number.parse().unwrap_or(0), profile.trim())
}

/// Whether `text`, such as `310 es`, names a version of ESSL or else of GLSL. `None` if it names neither.
pub fn is_es(text: &str) -> Option<bool> {
    match split(text) {
        (100, "") | (300 | 310 | 320, "es") => Some(true),
        (110 | 120 | 130 | 140, "") => Some(false),
        (150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, "" | "core" | "compatibility") => Some(false),
        _ => None,
    }
}

/// Whether the source asks if it is ESSL, and has a `precision` statement whatever the answer. GLSL 1.10 has none.
fn is_for_webgl(source: &str) -> bool {
    let mut depth = 0usize;
    for line in source.lines().map(str::trim_start) {
        match line.strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("version") => return false,
            Some(directive) if directive.starts_with("if") => depth += 1,
            Some(directive) if directive.starts_with("endif") => depth = depth.saturating_sub(1),
            None if depth == 0 && line.split_ascii_whitespace().next() == Some("precision") => {
                return source.contains("GL_ES");
            }
            _ => {}
        }
    }
    false
}
