//! Attributes, and what follows a declared name after colons.

use base::{Diagnostic, Result, Warning};
use ir::Stage;
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::Parser;
use super::expression::{parse_assignment, parse_conditional};
use crate::syntax::{Annotations, Attribute, AttributeOrigin, Ident, Register};

/// The attributes that draw no warning: Direct3D's own, and those in the namespace `vk`.
const PLAIN: &str = "allow_uav_condition branch call clipplanes domain earlydepthstencil fastopt flatten forcecase instance \
    loop maxtessfactor maxvertexcount noinline numthreads outputcontrolpoints outputtopology partitioning \
    patchconstantfunc raypayload RootSignature shader unroll WaveOpsIncludeHelperLanes WaveSize";

const VULKAN: &str = "aliased_pointer binding builtin combinedImageSampler constant_id counter_binding depth_unchanged \
    early_and_late_tests ext_builtin_input ext_builtin_output ext_capability ext_decorate ext_decorate_id \
    ext_decorate_string ext_extension ext_instruction ext_literal ext_reference ext_storage_class \
    global_cbuffer_binding image_format index input_attachment_index location nonreadable nonwritable offset \
    post_depth_coverage push_constant shader_record_ext shader_record_nv spvexecutionmode \
    stencil_ref_greater_equal_back stencil_ref_greater_equal_front stencil_ref_less_equal_back \
    stencil_ref_less_equal_front stencil_ref_unchanged_back stencil_ref_unchanged_front";

/// Splits `t12` into its lower-case letter and its number.
fn slot(word: &str) -> Option<(char, u32)> {
    let (letter, digits) = word.split_at_checked(1)?;
    let letter = letter.chars().next()?.to_ascii_lowercase();
    let number = if digits.is_empty() { 0 } else { digits.parse().ok()? };
    Some((letter, number))
}

/// Adds any number of `[…]`, `[[…]]` and `layout(…)` to `attributes`.
#[inline]
pub fn parse_attributes<'a>(p: &mut Parser<'a>, attributes: &mut Vec<Attribute<'a>>) -> Result<()> {
    if p.tokens.is(LeftBracket) || is_layout(p) {
        parse_some_attributes(p, attributes)
    } else {
        Ok(())
    }
}

#[inline(never)]
fn parse_some_attributes<'a>(p: &mut Parser<'a>, attributes: &mut Vec<Attribute<'a>>) -> Result<()> {
    loop {
        if p.tokens.eat(LeftBracket) {
            let is_double = p.tokens.eat(LeftBracket);
            attributes.extend(p.separated(RightBracket, parse_attribute)?);
            if is_double {
                p.tokens.expect(RightBracket)?;
            }
        } else if is_layout(p) {
            parse_layout(p, attributes)?;
        } else {
            return Ok(());
        }
    }
}

/// One name in square brackets, with its namespace and its arguments.
fn parse_attribute<'a>(p: &mut Parser<'a>) -> Result<Attribute<'a>> {
    let mut origin = match p.tokens.word() {
        _ if !p.tokens.is_at(p.tokens.at + 1, ColonColon) => AttributeOrigin::Plain,
        "vk" => AttributeOrigin::Vulkan,
        "spv" if p.rules.has_spv_attributes => AttributeOrigin::Vulkan,
        _ => AttributeOrigin::Foreign,
    };
    if origin != AttributeOrigin::Plain {
        // The namespace and its `::`.
        p.tokens.at += 2;
    }
    let name = if origin == AttributeOrigin::Plain && !p.rules.has_few_keywords {
        p.tokens.ident()?
    } else {
        p.tokens.any_word()?
    };
    warn_if_unknown(p, origin, name);
    // Direct3D ignores Vulkan's attributes. But options may name a resource by its binding, and a pipeline may link
    // by locations.
    let is_kept = matches!(&p.interner[name.symbol], "binding" | "counter_binding" | "location");
    if origin == AttributeOrigin::Vulkan && p.options.is_for_direct3d() && !is_kept {
        origin = AttributeOrigin::Foreign;
    }
    let arguments = if p.tokens.eat(LeftParen) {
        p.separated(RightParen, parse_assignment)?
    } else {
        &[]
    };
    Ok(Attribute { origin, name, arguments })
}

/// An unknown attribute is no error, since shaders carry those of other tools.
fn warn_if_unknown(p: &mut Parser<'_>, origin: AttributeOrigin, name: Ident) {
    let text = &p.interner[name.symbol];
    let known = if origin == AttributeOrigin::Plain { PLAIN } else { VULKAN };
    // Only Direct3D's own are found whatever their case.
    let is_it = |known: &str| known == text || origin == AttributeOrigin::Plain && known.eq_ignore_ascii_case(text);
    let is_known = text.starts_with("format_") || known.split(' ').any(is_it);
    if !is_known || origin == AttributeOrigin::Foreign {
        let warning = Diagnostic::warning(
            Warning::IgnoredAttributes,
            name.span,
            format!("the unknown attribute `{text}` is ignored"),
        );
        p.diagnostics.push(warning.suggest(text, known.split(' ')));
    }
}

#[inline]
fn is_layout(p: &Parser<'_>) -> bool {
    p.rules.has_layout_qualifiers && p.tokens.word() == "layout" && p.tokens.is_at(p.tokens.at + 1, LeftParen)
}

/// `layout(name, name = value)`, each item of which becomes an attribute.
fn parse_layout<'a>(p: &mut Parser<'a>, attributes: &mut Vec<Attribute<'a>>) -> Result<()> {
    p.tokens.at += 2;
    attributes.extend(p.separated(RightParen, |p| {
        let name = p.tokens.any_word()?;
        let arguments = if p.tokens.eat(Equal) {
            std::slice::from_ref(p.arena.alloc(parse_conditional(p)?))
        } else {
            &[]
        };
        Ok(Attribute { origin: AttributeOrigin::Layout, name, arguments })
    })?);
    Ok(())
}

/// What follows a declared name after colons, and then the annotations of the effects framework, which are skipped.
#[inline]
pub fn parse_annotations<'a>(p: &mut Parser<'a>) -> Result<&'a Annotations<'a>> {
    if p.tokens.is(Colon) || p.tokens.is(Less) {
        parse_some_annotations(p)
    } else {
        Ok(&Annotations::NONE)
    }
}

#[inline(never)]
fn parse_some_annotations<'a>(p: &mut Parser<'a>) -> Result<&'a Annotations<'a>> {
    let mut annotations = Annotations::NONE;
    let mut layout = Vec::new();
    let mut is_for_all = false;
    let mut registers = Vec::new();
    while p.tokens.eat(Colon) {
        let is_call = p.tokens.is_at(p.tokens.at + 1, LeftParen);
        match p.tokens.word() {
            "register" => {
                // The first register counts, but one for a single shader profile yields to one for all.
                let (register, profile) = parse_register(p)?;
                let has_profile = profile.is_some();
                p.depends_on_stage |= has_profile && p.options.is_for_direct3d();
                // Direct3D knows its profile, so there that one's register comes first, and another's never counts.
                if p.options.is_for_direct3d()
                    && let (Some(profile), Some(stage)) = (profile, p.stage)
                {
                    if profile_stage(profile) == Some(stage) {
                        annotations.register = Some(register);
                        registers.insert(0, register);
                        is_for_all = true;
                    }
                    continue;
                }
                if annotations.register.is_none() || !is_for_all && !has_profile {
                    annotations.register = Some(register);
                }
                is_for_all |= !has_profile;
                if !has_profile && p.options.is_for_direct3d() {
                    registers.push(register);
                }
            }
            "packoffset" => annotations.pack_offset = Some(parse_pack_offset(p)?),
            // Which stages touch a field of a ray's payload is only a hint.
            "read" | "write" if is_call => {
                p.tokens.advance();
                p.tokens.skip_group(LeftParen, RightParen)?;
            }
            _ if is_layout(p) => parse_layout(p, &mut layout)?,
            "" => annotations.bits = Some(parse_conditional(p)?),
            _ if p.tokens.class().is_keyword && !p.rules.has_few_keywords => {
                return Err(p.tokens.expected("a semantic"));
            }
            _ => annotations.semantic = Some(p.tokens.any_word()?),
        }
    }
    if p.tokens.is(Less) {
        p.tokens.skip_group(Less, Greater)?;
    }
    annotations.layout = p.arena.alloc_slice_copy(&layout);
    annotations.registers = p.arena.alloc_slice_copy(&registers);
    Ok(p.arena.alloc(annotations))
}

/// `register(t0, space1)`, and the shader profile that it may start with, as `register(ps_5_0, t0)` does.
fn parse_register<'a>(p: &mut Parser<'a>) -> Result<(Register, Option<&'a str>)> {
    let mut register = Register { slot: None, space: None, span: p.tokens.advance() };
    let mut profile = None;
    p.tokens.expect(LeftParen)?;
    p.separated(RightParen, |p| {
        let word = p.tokens.word();
        let span = p.tokens.any_word()?.span;
        if let Some(space) = word.strip_prefix("space").and_then(|number| number.parse().ok()) {
            register.space = Some(space);
        } else if let Some((class, number)) =
            slot(word).filter(|(class, _)| "bcistu".contains(*class) || p.rules.ignores_register_classes)
        {
            let offset = if p.tokens.eat(LeftBracket) { parse_subscript(p)? } else { 0 };
            register.slot = Some((class, number.saturating_add(offset)));
        } else if p.tokens.is(Comma) && register.slot.is_none() {
            profile = Some(word);
        } else {
            return Err(
                Diagnostic::error(span, format!("`{word}` is not a register")).hint("write it as `t0` or `space1`")
            );
        }
        Ok(())
    })?;
    Ok((register, profile))
}

/// The stage of a profile such as `ps` or `vs_5_0`.
fn profile_stage(profile: &str) -> Option<Stage> {
    Some(match profile.split('_').next()? {
        "vs" => Stage::Vertex,
        "hs" => Stage::TessellationControl,
        "ds" => Stage::TessellationEvaluation,
        "gs" => Stage::Geometry,
        "ps" => Stage::Fragment,
        "cs" => Stage::Compute,
        "as" => Stage::Task,
        "ms" => Stage::Mesh,
        _ => return None,
    })
}

/// The rest of the `[2]` that may be added to a register.
fn parse_subscript(p: &mut Parser<'_>) -> Result<u32> {
    let text = if let TokenKind::Number(text) = p.tokens.token().kind {
        &p.interner[text]
    } else {
        ""
    };
    let number = text.parse().map_err(|_| p.tokens.expected("a number"))?;
    p.tokens.advance();
    p.tokens.expect(RightBracket)?;
    Ok(number)
}

/// `packoffset(c1.y)`, in bytes.
fn parse_pack_offset(p: &mut Parser<'_>) -> Result<u32> {
    p.tokens.advance();
    p.tokens.expect(LeftParen)?;
    let Some(('c', number)) = slot(p.tokens.word()) else { return Err(p.tokens.expected("a register such as `c0`")) };
    p.tokens.advance();
    let mut lane = 0;
    if p.tokens.eat(Dot) {
        let position = ["x", "y", "z", "w", "r", "g", "b", "a"]
            .iter()
            .position(|&lane| lane == p.tokens.word());
        lane = position.ok_or_else(|| p.tokens.expected("one of `x`, `y`, `z` and `w`"))? as u32 % 4;
        p.tokens.advance();
    }
    p.tokens.expect(RightParen)?;
    Ok(number.saturating_mul(16).saturating_add(4 * lane))
}
