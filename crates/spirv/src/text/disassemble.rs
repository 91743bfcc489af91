//! The disassembler. It prints the text that spirv-dis prints.

use base::Result;

use super::buffer::Buffer;
use super::decode::{Decoded, decode};
use super::friendly_names::{Names, friendly_names};
use super::number::NumberType;
use crate::binary::string_bytes;
use crate::generated::tables::GENERATORS;
use crate::grammar::{Category, Entry};
use crate::{Header, Kind, Module, Op, Operand, flags};

const OPCODE_COLUMN: usize = 15;
const COMMENT_COLUMN: usize = 52;

/// Each field is the flag of spirv-dis that has its name.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DisassembleOptions {
    pub raw_id: bool,
    pub no_header: bool,
    pub no_indent: bool,
    pub offsets: bool,
}

pub fn disassemble(module: &Module, options: &DisassembleOptions) -> Result<String> {
    let names = if options.raw_id { Names::default() } else { friendly_names(module)? };
    let mut out = Buffer(Vec::with_capacity(module.instructions().words_left() * 12));
    if !options.no_header {
        print_header(module.header, &mut out);
    }
    let indent = if options.no_indent { 0 } else { OPCODE_COLUMN };
    let (mut offset, mut comment_column) = (20, COMMENT_COLUMN);
    decode(module, |instruction| {
        let start = out.len();
        if let Some(result) = instruction.result {
            names.print(result, out.push("%")).push(" = ");
        }
        out.align_right(start, indent);
        out.push(instruction.entry.name());
        if let Some(result_type) = instruction.result_type {
            names.print(result_type, out.push(" %"));
        }
        for operand in instruction.operands {
            print_operand(instruction, operand, &names, out.push(" "));
        }
        if options.offsets {
            let length = out.len() - start;
            comment_column = comment_column.max((length + 2).next_multiple_of(4));
            write!(out.spaces(comment_column - length), "; {offset:#010x}");
            offset += 4 * (instruction.words.len() + 1);
        }
        out.push("\n").check_size()
    })?;
    Ok(out.into_string())
}

fn print_header(Header { version, generator, bound, schema }: Header, out: &mut Buffer) {
    write!(out, "; SPIR-V\n; Version: {version}\n; Generator: ");
    match GENERATORS.iter().find(|(tool, _)| *tool == generator >> 16) {
        Some((_, name)) => write!(out, "{name}"),
        None => write!(out, "Unknown({})", generator >> 16),
    }
    write!(out, "; {}\n; Bound: {bound}\n; Schema: {schema}\n", generator & 0xffff);
}

fn print_operand(instruction: &Decoded<'_>, &Operand { kind, words }: &Operand<'_>, names: &Names, out: &mut Buffer) {
    let word = words[0];
    let name = |entry: Option<&Entry>| entry.map(|entry| entry.name());
    match (kind, kind.table().category) {
        (_, Category::Id) => _ = names.print(word, out.push("%")),
        (_, Category::BitEnum) if word != 0 => {
            for flag in flags(word) {
                out.name_or_number(name(kind.enumerant(flag)), flag).push("|");
            }
            out.0.pop();
        }
        (Kind::LiteralString, _) => {
            out.push("\"");
            for byte in string_bytes(words) {
                if matches!(byte, b'"' | b'\\') {
                    out.push("\\");
                }
                out.push([byte]);
            }
            out.push("\"");
        }
        (Kind::LiteralFloat, _) => NumberType::SINGLE.print(words, out),
        (Kind::LiteralContextDependentNumber, _) => instruction.number_type.print(words, out),
        (Kind::LiteralExtInstInteger, _) => {
            let name = name(instruction.import.and_then(|import| import.instruction(word)));
            // SPIRV-Tools has no names for these two, so spirv-as could not read them back.
            out.name_or_number(name.filter(|&name| name != "DebugPrintf" && name != "DebugBreak"), word);
        }
        (Kind::LiteralSpecConstantOpInteger, _) => {
            out.name_or_number(name(Op(word).entry()).and_then(|name| name.strip_prefix("Op")), word);
        }
        _ => _ = out.name_or_number(name(kind.enumerant(word)), word),
    }
}
