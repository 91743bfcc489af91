//! Reads a root signature, such as `RootFlags(0), CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))`.
//!
//! It is a list of clauses. Each has a name and, in any order, a register, named values, and in a table further clauses.
//! Case does not matter.

use base::{Diagnostic, Result, Span};
use ir::{Register, RegisterClass};

use super::names::{self, Names};
use super::{Contents, Parameter, Range, RootSignature, StaticSampler};
use crate::RootSignatureVersion;

pub fn error(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("in the root signature, {message}"))
}

impl RootSignature {
    pub fn parse(text: &str, version: RootSignatureVersion, reach: super::Reach) -> Result<Self> {
        let mut signature = Self { version, flags: 0, parameters: Vec::new(), samplers: Vec::new() };
        let mut has_flags = false;
        for item in split(text)? {
            let mut clause = Clause::parse(item, version)?;
            let contents = match clause.name.as_str() {
                "rootflags" if std::mem::replace(&mut has_flags, true) => {
                    return Err(error("`RootFlags` is given twice"));
                }
                "rootflags" => {
                    signature.flags = clause.items.pop().map_or(Ok(0), |value| flags(value, names::ROOT_FLAGS))?;
                    None
                }
                "staticsampler" => {
                    signature.samplers.push(clause.static_sampler()?);
                    None
                }
                "rootconstants" => {
                    let count = clause
                        .take("num32BitConstants")
                        .ok_or_else(|| error("`RootConstants` needs `num32BitConstants`"))?;
                    Some(Contents::Constants(clause.register(RegisterClass::ConstantBuffer)?, number(count)?))
                }
                "descriptortable" => {
                    let ranges = clause.items.extract_if(.., |item| item.ends_with(')'));
                    Some(Contents::Table(
                        ranges
                            .map(|item| Clause::parse(item, version)?.range())
                            .collect::<Result<_>>()?,
                    ))
                }
                "sampler" => return Err(error("a `Sampler` must be in a `DescriptorTable`")),
                _ => Some(Contents::Descriptor(
                    clause.register(clause.class()?)?,
                    clause.flags(names::DESCRIPTOR_FLAGS)?,
                )),
            };
            if let Some(contents) = contents {
                signature
                    .parameters
                    .push(Parameter { visibility: clause.visibility()?, contents });
            }
            clause.finish()?;
        }
        if reach == super::Reach::Local {
            signature.flags |= super::check::LOCAL;
        }
        signature.check(reach)?;
        Ok(signature)
    }
}

/// The pieces between the commas that no parentheses enclose.
fn split(text: &str) -> Result<Vec<&str>> {
    let mut depth = 0i64;
    let (mut items, mut start) = (Vec::with_capacity(8), 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            b',' if depth == 0 => {
                items.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    items.push(text[start..].trim());
    items.pop_if(|last| last.is_empty());
    if depth != 0 {
        return Err(error("the parentheses do not match"));
    }
    Ok(items)
}

fn number(text: &str) -> Result<u32> {
    let hexadecimal = text.strip_prefix("0x").map(|digits| u32::from_str_radix(digits, 16));
    hexadecimal
        .unwrap_or_else(|| text.parse())
        .map_err(|_| error(format_args!("`{text}` is not a whole number")))
}

/// The bits of a float.
fn float(text: &str) -> Result<u32> {
    match text.trim_end_matches(['f', 'F']).parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value.to_bits()),
        _ => Err(error(format_args!("`{text}` is not a number"))),
    }
}

fn named(text: &str, names: Names) -> Result<u32> {
    names::find(names, text).ok_or_else(|| {
        let refusal = error(format_args!("`{text}` means nothing here"));
        match base::closest(text, names.iter().map(|&(name, _)| name)) {
            Some(near) => refusal.hint(format!("did you mean `{near}`?")),
            None => refusal,
        }
    })
}

fn flags(text: &str, names: Names) -> Result<u32> {
    if text == "0" {
        return Ok(0);
    }
    text.split('|').try_fold(0, |all, word| Ok(all | named(word.trim(), names)?))
}

fn filter(text: &str) -> Result<u32> {
    let upper = text.to_ascii_uppercase();
    let known = names::REDUCTIONS
        .iter()
        .find_map(|&(start, bits)| Some(bits | names::find(names::FILTERS, upper.strip_prefix(start)?)?));
    known.ok_or_else(|| error(format_args!("`{text}` is not a filter")))
}

struct Clause<'t> {
    /// In small letters.
    name: String,
    /// What has not been taken yet.
    items: Vec<&'t str>,
    version: RootSignatureVersion,
}

impl<'t> Clause<'t> {
    fn parse(text: &'t str, version: RootSignatureVersion) -> Result<Self> {
        let Some((name, inside)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
            return Err(error(format_args!("`{text}` is not a clause such as `CBV(b0)`")));
        };
        Ok(Self { name: name.trim().to_ascii_lowercase(), items: split(inside)?, version })
    }

    fn take(&mut self, key: &str) -> Option<&'t str> {
        let value_of = |item: &'t str| {
            let (name, rest) = item.split_at_checked(key.len())?;
            if name.eq_ignore_ascii_case(key) {
                rest.trim_start().strip_prefix('=')
            } else {
                None
            }
        };
        let position = self.items.iter().position(|item| value_of(item).is_some())?;
        value_of(self.items.remove(position)).map(str::trim)
    }

    fn take_or(&mut self, key: &str, default: u32, read: impl FnOnce(&str) -> Result<u32>) -> Result<u32> {
        self.take(key).map_or(Ok(default), read)
    }

    fn finish(self) -> Result<()> {
        match self.items.first() {
            Some(item) => Err(error(format_args!("`{item}` is repeated or out of place"))),
            None => Ok(()),
        }
    }

    fn class(&self) -> Result<RegisterClass> {
        Ok(match self.name.as_str() {
            "cbv" => RegisterClass::ConstantBuffer,
            "srv" => RegisterClass::ShaderResource,
            "uav" => RegisterClass::UnorderedAccess,
            "sampler" => RegisterClass::Sampler,
            name => return Err(error(format_args!("there is no clause `{name}` here"))),
        })
    }

    fn register(&mut self, class: RegisterClass) -> Result<Register> {
        let letter = class.letter();
        let number_of = |item: &str| item.strip_prefix([letter, letter.to_ascii_uppercase()])?.parse::<u32>().ok();
        let Some((position, first)) = self
            .items
            .iter()
            .enumerate()
            .find_map(|(at, item)| Some((at, number_of(item)?)))
        else {
            return Err(error(format_args!("`{}` needs a register such as `{letter}0`", self.name)));
        };
        self.items.remove(position);
        Ok(Register { class, number: first, space: self.take_or("space", 0, number)? })
    }

    fn visibility(&mut self) -> Result<u32> {
        self.take_or("visibility", 0, |text| named(text, names::VISIBILITIES))
    }

    fn flags(&mut self, names: Names) -> Result<u32> {
        match self.take("flags") {
            Some(_) if self.version == RootSignatureVersion::V1_0 => {
                Err(error("descriptors have `flags` only from version 1.1 on"))
            }
            Some(text) => flags(text, names),
            None => Ok(0),
        }
    }

    fn range(mut self) -> Result<Range> {
        let number_or = |word: &'static str| {
            move |text: &str| if text.eq_ignore_ascii_case(word) { Ok(u32::MAX) } else { number(text) }
        };
        let range = Range {
            first: self.register(self.class()?)?,
            count: self.take_or("numDescriptors", 1, number_or("unbounded"))?,
            flags: self.flags(names::RANGE_FLAGS)?,
            offset: self.take_or("offset", u32::MAX, number_or("DESCRIPTOR_RANGE_OFFSET_APPEND"))?,
        };
        self.finish()?;
        Ok(range)
    }

    fn static_sampler(&mut self) -> Result<StaticSampler> {
        let address = |text: &str| named(text, names::ADDRESS_MODES);
        // By default it is anisotropic, wraps, compares by less or equal, and has a white border.
        let state = [
            self.take_or("filter", 0x55, filter)?,
            self.take_or("addressU", 1, address)?,
            self.take_or("addressV", 1, address)?,
            self.take_or("addressW", 1, address)?,
            self.take_or("mipLODBias", 0, float)?,
            self.take_or("maxAnisotropy", 16, number)?,
            self.take_or("comparisonFunc", 4, |text| named(text, names::COMPARISONS))?,
            self.take_or("borderColor", 2, |text| named(text, names::BORDER_COLORS))?,
            self.take_or("minLOD", 0, float)?,
            self.take_or("maxLOD", f32::MAX.to_bits(), float)?,
        ];
        if !(-16.0..=15.99).contains(&f32::from_bits(state[4])) || state[5] > 16 {
            return Err(error("`mipLODBias` is from -16 to 15.99, and `maxAnisotropy` is at most 16"));
        }
        Ok(StaticSampler { state, register: self.register(RegisterClass::Sampler)?, visibility: self.visibility()? })
    }
}
