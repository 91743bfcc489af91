//! Names for ids, as spirv-dis chooses them: from `OpName`, built-in decorations, and what a type or constant is.

use base::{HashMap, Result, Span, limits};

use super::buffer::Buffer;
use super::decode::{Decoded, decode};
use crate::binary::string_bytes;
use crate::{BuiltIn, Decoration, FPEncoding, Kind, Module, Op};

/// A type's name holds those of its parts, so it can double with each level. Past this length it is left out.
const LONGEST_TYPE_NAME: usize = 4096;

/// The ids that have no name go by their numbers.
#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    /// By id, where its name lies in `text`.
    ranges: Vec<(u32, u32)>,
}

impl Names {
    pub fn get(&self, id: u32) -> &[u8] {
        self.ranges
            .get(id as usize)
            .map_or(&[], |&(start, end)| &self.text[start as usize..end as usize])
    }

    pub fn set(&mut self, id: u32, name: &[u8]) -> Result<()> {
        let (id, start) = (id as usize, self.text.len());
        limits::ID_BOUND.check(id, Span::NONE)?;
        limits::INPUT_BYTES.check(start, Span::NONE)?;
        self.text.extend_from_slice(name);
        self.ranges.resize(self.ranges.len().max(id + 1), (0, 0));
        self.ranges[id] = (start as u32, self.text.len() as u32);
        Ok(())
    }

    pub fn print<'b>(&self, id: u32, out: &'b mut Buffer) -> &'b mut Buffer {
        match self.get(id) {
            [] => out.decimal(id),
            name => out.push(name),
        }
    }
}

pub fn friendly_names(module: &Module) -> Result<Names> {
    let (mut namer, mut name) = (Namer::default(), Buffer::default());
    decode(module, |instruction| {
        name.0.clear();
        match (instruction.op, instruction.words, instruction.result) {
            (Op::Name, &[id, ref text @ ..], _) => {
                name.0.extend(string_bytes(text));
                namer.assign(id, &mut name)
            }
            (Op::Decorate, &[id, decoration, built_in], _) if Decoration(decoration) == Decoration::BuiltIn => {
                describe_built_in(BuiltIn(built_in), &mut name).map_or(Ok(()), |name| namer.assign(id, name))
            }
            (_, _, Some(id)) => match describe(instruction, &namer.names, &mut name) {
                Some(name) if name.len() <= LONGEST_TYPE_NAME => namer.assign(id, name),
                _ if namer.numeric_names => namer.assign(id, name.clear().decimal(id)),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    })?;
    Ok(namer.names)
}

#[derive(Default)]
struct Namer {
    names: Names,
    /// Each name in use, with the next suffix to try on it.
    taken: HashMap<base::Name, u32>,
    /// Whether some name is all digits. Only then can it clash with an id that goes by its number.
    numeric_names: bool,
}

impl Namer {
    /// Gives `id` a valid and unique form of `name`, unless it has a name.
    fn assign(&mut self, id: u32, name: &mut Buffer) -> Result<()> {
        if !self.names.get(id).is_empty() {
            return Ok(());
        }
        for byte in name.0.iter_mut().filter(|byte| !byte.is_ascii_alphanumeric()) {
            *byte = b'_';
        }
        if name.0.is_empty() {
            name.push("_");
        }
        self.numeric_names |= name.0.iter().all(u8::is_ascii_digit);
        let key = |name: &Buffer| base::Name::new(str::from_utf8(&name.0).unwrap_or_default());
        let (stem, mut next_suffix) = (key(name), 0);
        if let Some(&first) = self.taken.get(&stem) {
            next_suffix = first;
            while self.taken.contains_key(&key(name)) {
                name.clear().push(stem.as_str()).push("_").decimal(next_suffix);
                next_suffix += 1;
            }
            self.taken.insert(key(name), 0);
        }
        self.taken.insert(stem, next_suffix);
        self.names.set(id, &name.0)
    }
}

fn describe<'b>(instruction: &Decoded<'_>, names: &Names, out: &'b mut Buffer) -> Option<&'b mut Buffer> {
    let enumerant = |kind: Kind, number| kind.enumerant(number).map(|entry| entry.name());
    Some(match (instruction.op, instruction.words) {
        (Op::TypeVoid, _) => out.push("void"),
        (Op::TypeBool, _) => out.push("bool"),
        (Op::TypeInt, &[_, width, signedness]) => {
            let sign = if signedness == 0 { "u" } else { "" };
            match width {
                8 => out.push(sign).push("char"),
                16 => out.push(sign).push("short"),
                32 => out.push(sign).push("int"),
                64 => out.push(sign).push("long"),
                _ => out.push(if signedness == 0 { "u" } else { "i" }).decimal(width),
            }
        }
        (Op::TypeFloat, &[_, width, ref encoding @ ..]) => match (width, encoding.first().copied().map(FPEncoding)) {
            (_, Some(FPEncoding::BFloat16KHR)) => out.push("bfloat16"),
            (_, Some(FPEncoding::Float8E4M3EXT)) => out.push("fp8e4m3"),
            (_, Some(FPEncoding::Float8E5M2EXT)) => out.push("fp8e5m2"),
            (_, Some(FPEncoding::Float6E2M3EXT)) => out.push("fp6e2m3"),
            (_, Some(FPEncoding::Float6E3M2EXT)) => out.push("fp6e3m2"),
            (_, Some(FPEncoding::Float4E2M1EXT)) => out.push("fp4e2m1"),
            (_, Some(FPEncoding::Float8UnsignedE8M0EXT)) => out.push("fp8e8m0"),
            (_, Some(FPEncoding::MXInt8EXT)) => out.push("mxint8"),
            (16, _) => out.push("half"),
            (32, _) => out.push("float"),
            (64, _) => out.push("double"),
            _ => out.push("fp").decimal(width),
        },
        (Op::TypeVector, &[_, component, count]) => names.print(component, out.push("v").decimal(count)),
        (Op::TypeMatrix, &[_, column, count]) => names.print(column, out.push("mat").decimal(count)),
        (Op::TypeArray, &[_, element, length]) => {
            names.print(length, names.print(element, out.push("_arr_")).push("_"))
        }
        (Op::TypeRuntimeArray, &[_, element]) => names.print(element, out.push("_runtimearr_")),
        (Op::TypeNodePayloadArrayAMDX, &[_, element]) => names.print(element, out.push("_payloadarr_")),
        (Op::TypePointer, &[_, class, pointee]) => {
            names.print(pointee, out.push("_ptr_").push(enumerant(Kind::StorageClass, class)?).push("_"))
        }
        (Op::TypeUntypedPointerKHR, &[_, class]) => out.push("_ptr_").push(enumerant(Kind::StorageClass, class)?),
        (Op::TypePipe, &[_, access]) => out.push("Pipe").push(enumerant(Kind::AccessQualifier, access)?),
        (Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue, _)
        | (Op::TypePipeStorage | Op::TypeNamedBarrier, _) => out.push(instruction.entry.name().strip_prefix("OpType")?),
        (Op::TypeOpaque, [_, name @ ..]) => {
            out.push("Opaque_").0.extend(string_bytes(name));
            out
        }
        (Op::TypeStruct, &[id, ..]) => out.push("_struct_").decimal(id),
        (Op::ConstantTrue, _) => out.push("true"),
        (Op::ConstantFalse, _) => out.push("false"),
        (Op::Constant, &[type_id, _, ref value @ ..]) => {
            instruction.number_type.print(value, names.print(type_id, out).push("_"));
            for byte in out.0.iter_mut().filter(|byte| **byte == b'-') {
                *byte = b'n';
            }
            out
        }
        _ => return None,
    })
}

fn describe_built_in(built_in: BuiltIn, out: &mut Buffer) -> Option<&mut Buffer> {
    let name = built_in.entry()?.name();
    if (BuiltIn::WorkDim..=BuiltIn::SubgroupLocalInvocationId).contains(&built_in) {
        Some(out.push(name))
    } else if (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in) {
        Some(out.push(name).push("KHR"))
    } else if built_in <= BuiltIn::InstanceIndex || built_in == BuiltIn::BaseInstance {
        Some(out.push("gl_").push(name.replace("Workgroup", "WorkGroup").replace("Id", "ID")))
    } else {
        None
    }
}
