//! Reads `layout(...)`.

use base::{Diagnostic, Result, Span, Symbol};
use ir::{ExecutionMode as Mode, ImageFormat, MatrixOrder, Packing, Scalar};
use preprocess::Punctuation as P;
use spirv::Decoration;

use super::{Qualifiers, layout_table};
use crate::Client;
use crate::dialect::Dialect;
use crate::error::{ensure, error};
use crate::expression::{parse_conditional, parse_known_integer};
use crate::names::Names;
use crate::parser::Parser;
use crate::tokens::Identifier;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Id {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    InputAttachment,
    Specialization,
    PushConstant,
    ShaderRecord,
    BufferReference,
    ReferenceAlign,
    TileAttachment,
    Heap,
    HeapStride,
    Packing(Packing),
    /// `shared` or `packed`, which only OpenGL has.
    DriverPacking,
    Order(MatrixOrder),
    Format(ImageFormat, Scalar),
    LocalSize(usize),
    SpecializedSize(usize),
    ShadingRate(usize),
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    /// A primitive, whose meaning depends on the stage and the direction.
    Primitive(Mode),
    Mode(Mode),
    /// A mode with a number.
    Count(Mode),
    Flag(Decoration),
    Number(Decoration),
    PrimitiveCulling,
    /// Vulkan takes the number of views from the pipeline.
    Views,
    /// It says what Vulkan does anyway.
    Implied,
}

bitflags::bitflags! {
    /// Kinds of declarations.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Sites: u16 {
        const INPUT = 1;
        const OUTPUT = 1 << 1;
        const HANDLE = 1 << 2;
        const UNIFORM_BLOCK = 1 << 3;
        const STORAGE_BLOCK = 1 << 4;
        const SHARED_BLOCK = 1 << 5;
        /// Of a block in memory.
        const MEMBER = 1 << 6;
        const CONSTANT = 1 << 7;
        const PAYLOAD = 1 << 8;
        const BUILT_IN = 1 << 9;
        const ALL_INPUTS = 1 << 10;
        const ALL_OUTPUTS = 1 << 11;
        const ALL_BLOCKS = 1 << 12;
        const PARAMETER = 1 << 13;
    }
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub id: Id,
    pub value: u32,
    sites: Sites,
    name: Symbol,
    pub span: Span,
}

impl Id {
    fn takes_value(self) -> bool {
        use Id::*;
        let is_flag = matches!(
            self,
            PushConstant
                | ShaderRecord
                | BufferReference
                | TileAttachment
                | Heap
                | DriverPacking
                | PrimitiveCulling
                | Implied
        );
        !is_flag && !matches!(self, Packing(_) | Order(_) | Format(..) | Primitive(_) | Mode(_) | Flag(_))
    }

    /// The greatest value that it may have.
    fn most(self) -> u32 {
        match self {
            Self::Index => 1,
            Self::Component | Self::Stream | Self::XfbBuffer => 3,
            Self::Location => 4094,
            Self::Set => 62,
            _ => i32::MAX as u32,
        }
    }
}

/// `layout(...)`, whose first two tokens the caller has seen.
pub fn parse_layout(p: &mut Parser<'_, '_>, all: &mut Qualifiers) -> Result<()> {
    p.tokens.advance();
    p.tokens.advance();
    ensure!(!p.tokens.at(P::RightParen), p.tokens.span(), "expected a layout qualifier");
    p.list(P::RightParen, |p| {
        all.layout.push(parse_setting(p)?);
        Ok(())
    })
}

/// One layout qualifier, with its value if it takes one.
fn parse_setting(p: &mut Parser<'_, '_>) -> Result<Setting> {
    let name = p.tokens.word()?;
    let has_capitals = name.text.bytes().any(|it| it.is_ascii_uppercase());
    let row = if has_capitals {
        layout_table::find(&name.text.to_ascii_lowercase())
    } else {
        layout_table::find(name.text)
    };
    let Some((id, sites, gate)) = row else {
        return error(name.span, format!("`{}` is not a layout qualifier", name.text));
    };
    p.cx.dialect.require(gate, name.text, name.span)?;
    p.cx.interface.has_upper_origin |= id == Id::Implied && name.text.eq_ignore_ascii_case("origin_upper_left");
    let mut value = 0;
    if id.takes_value() {
        p.tokens.expect(P::Equal)?;
        value = parse_known_integer(p, parse_conditional)?;
    }
    check_api(&mut p.cx.dialect, name, id, value)?;
    crate::limits::check_layout(p.cx, id, value, name.span)?;
    ensure!(value <= id.most(), name.span, "`{}` can be at most {}", name.text, id.most());
    if matches!(id, Id::Align | Id::ReferenceAlign | Id::HeapStride) {
        ensure!(value.is_power_of_two(), name.span, "`{}` must be a power of two", name.text);
    }
    Ok(Setting { id, value, sites, name: name.symbol, span: name.span })
}

/// Notes what a layout qualifier shows of the shader's API, and refuses one that the API lacks.
fn check_api(dialect: &mut Dialect, name: Identifier<'_>, id: Id, value: u32) -> Result<()> {
    match id {
        Id::DriverPacking => {
            dialect.require_opengl(|| Diagnostic::error(name.span, format!("Vulkan has no `{}` layout", name.text)))
        }
        // OpenGL's SPIR-V takes a set of 0, but nobody writes one for it.
        Id::Set if value == 0 => {
            dialect.signs.has_vulkans = true;
            Ok(())
        }
        Id::Set | Id::PushConstant | Id::InputAttachment => dialect.require_vulkan(name.text, name.span),
        Id::Specialization | Id::SpecializedSize(_) if dialect.client == Client::OpenGlSource => {
            error(name.span, format!("only SPIR-V has `{}`", name.text))
        }
        _ => Ok(()),
    }
}

/// Refuses the layout qualifiers that mean nothing at this `site`.
pub fn check_layout(names: &Names<'_>, qualifiers: &Qualifiers, site: Sites) -> Result<()> {
    match qualifiers.layout.iter().find(|setting| !setting.sites.intersects(site)) {
        Some(setting) => {
            error(setting.span, format!("`{}` does not apply to this declaration", names.text(setting.name)))
        }
        None => Ok(()),
    }
}
