//! Attributes, and what follows a declared name after colons.

use base::{Diagnostic, Result};
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::Parser;
use crate::syntax::{Annotations, Attribute, AttributeOrigin, Ident, Register};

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
    let (class, number) = word.split_at_checked(1)?;
    Some((class.chars().next()?.to_ascii_lowercase(), if number.is_empty() { 0 } else { number.parse().ok()? }))
}

impl<'a> Parser<'a> {
    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Result<()> {
        loop {
            if self.eat(LeftBracket) {
                let is_double = self.eat(LeftBracket);
                attributes.extend(self.separated(RightBracket, Self::attribute)?);
                if is_double {
                    self.expect(RightBracket)?;
                }
            } else if self.is_layout() {
                self.layout(attributes)?;
            } else {
                return Ok(());
            }
        }
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        let mut origin = match self.word() {
            _ if !self.is_at(self.at + 1, ColonColon) => AttributeOrigin::Plain,
            "vk" => AttributeOrigin::Vulkan,
            "spv" if self.rules.has_spv_attributes => AttributeOrigin::Vulkan,
            _ => AttributeOrigin::Foreign,
        };
        self.at += if origin == AttributeOrigin::Plain { 0 } else { 2 };
        let name = if origin == AttributeOrigin::Plain && !self.rules.has_few_keywords {
            self.ident()?
        } else {
            self.any_word()?
        };
        self.warn_if_unknown(origin, name);
        // Direct3D ignores Vulkan's attributes. A binding means nothing to it, but options may name a resource by one.
        let is_binding = matches!(&self.interner[name.symbol], "binding" | "counter_binding");
        if origin == AttributeOrigin::Vulkan && self.options.is_for_direct3d() && !is_binding {
            origin = AttributeOrigin::Foreign;
        }
        let arguments = if self.eat(LeftParen) { self.separated(RightParen, Self::assignment)? } else { &[] };
        Ok(Attribute { origin, name, arguments })
    }

    fn warn_if_unknown(&mut self, origin: AttributeOrigin, name: Ident) {
        let (text, known) =
            (&self.interner[name.symbol], if origin == AttributeOrigin::Plain { PLAIN } else { VULKAN });
        let is_known = text.starts_with("format_") || known.split(' ').any(|known| known.eq_ignore_ascii_case(text));
        if !is_known || origin == AttributeOrigin::Foreign {
            let warning = Diagnostic::warning(name.span, format!("the unknown attribute `{text}` is ignored"));
            self.diagnostics.push(crate::check::suggest(warning, text, known.split(' ')));
        }
    }

    fn is_layout(&self) -> bool {
        self.rules.has_layout_qualifiers && self.word() == "layout" && self.is_at(self.at + 1, LeftParen)
    }

    fn layout(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Result<()> {
        self.at += 2;
        attributes.extend(self.separated(RightParen, |parser| {
            let name = parser.any_word()?;
            let arguments =
                if parser.eat(Equal) { std::slice::from_ref(parser.arena.alloc(parser.conditional()?)) } else { &[] };
            Ok(Attribute { origin: AttributeOrigin::Layout, name, arguments })
        })?);
        Ok(())
    }

    pub(super) fn annotations(&mut self) -> Result<&'a Annotations<'a>> {
        if !self.is(Colon) && !self.is(Less) {
            return Ok(&Annotations::NONE);
        }
        let (mut annotations, mut layout, mut is_for_all) = (Annotations::NONE, Vec::new(), false);
        let mut registers = Vec::new();
        while self.eat(Colon) {
            let is_call = self.is_at(self.at + 1, LeftParen);
            match self.word() {
                "register" => {
                    // The first register counts, but one for a single shader profile yields to one for all.
                    let (register, has_profile) = self.register()?;
                    annotations.register =
                        annotations.register.filter(|_| is_for_all || has_profile).or(Some(register));
                    is_for_all |= !has_profile;
                    if !has_profile && self.options.is_for_direct3d() {
                        registers.push(register);
                    }
                }
                "packoffset" => annotations.pack_offset = Some(self.pack_offset()?),
                "read" | "write" if is_call => {
                    self.advance();
                    self.skip_group(LeftParen, RightParen)?;
                }
                _ if self.is_layout() => self.layout(&mut layout)?,
                "" => annotations.bits = Some(self.conditional()?),
                _ if self.class().is_keyword && !self.rules.has_few_keywords => return Err(self.expected("a semantic")),
                _ => annotations.semantic = Some(self.any_word()?),
            }
        }
        if self.is(Less) {
            self.skip_group(Less, Greater)?;
        }
        annotations.layout = self.arena.alloc_slice_copy(&layout);
        annotations.registers = self.arena.alloc_slice_copy(&registers);
        Ok(self.arena.alloc(annotations))
    }

    fn register(&mut self) -> Result<(Register, bool)> {
        let mut register = Register { slot: None, space: None, span: self.advance() };
        let mut has_profile = false;
        self.expect(LeftParen)?;
        self.separated(RightParen, |parser| {
            let (word, span) = (parser.word(), parser.any_word()?.span);
            if let Some(space) = word.strip_prefix("space").and_then(|number| number.parse().ok()) {
                register.space = Some(space);
            } else if let Some((class, number)) =
                slot(word).filter(|(class, _)| "bcistu".contains(*class) || parser.rules.ignores_register_classes)
            {
                let offset = if parser.eat(LeftBracket) { parser.subscript()? } else { 0 };
                register.slot = Some((class, number.saturating_add(offset)));
            } else if parser.is(Comma) && register.slot.is_none() {
                has_profile = true;
            } else {
                return Err(
                    Diagnostic::error(span, format!("`{word}` is not a register")).hint("write it as `t0` or `space1`")
                );
            }
            Ok(())
        })?;
        Ok((register, has_profile))
    }

    fn subscript(&mut self) -> Result<u32> {
        let text = if let TokenKind::Number(text) = self.token().kind { &self.interner[text] } else { "" };
        let number = text.parse().map_err(|_| self.expected("a number"))?;
        self.advance();
        self.expect(RightBracket).map(|_| number)
    }

    fn pack_offset(&mut self) -> Result<u32> {
        self.advance();
        self.expect(LeftParen)?;
        let Some(('c', number)) = slot(self.word()) else { return Err(self.expected("a register such as `c0`")) };
        self.advance();
        let mut lane = 0;
        if self.eat(Dot) {
            let position = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&lane| lane == self.word());
            lane = position.ok_or_else(|| self.expected("one of `x`, `y`, `z` and `w`"))? as u32 % 4;
            self.advance();
        }
        self.expect(RightParen).map(|_| number.saturating_mul(16).saturating_add(4 * lane))
    }
}
