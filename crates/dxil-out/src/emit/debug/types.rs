//! Describes the types of the source's variables, by the names and in the shapes that DXC gives HLSL's.
//!
//! The layout is C's, and exists only so that a piece of a variable can be named by its bits.

use base::HashMap;
use ir::{Scalar, Type, TypeData};

use crate::llvm::debug::{Field, Kind, Piece};
use crate::llvm::{self, Node};

/// DWARF's tags.
mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const MEMBER: u32 = 0x0d;
    pub const STRUCT: u32 = 0x13;
    pub const BASIC: u32 = 0x24;
    pub const TEMPLATE_VALUE: u32 = 0x30;
}

/// DWARF's encodings.
mod encoding {
    pub const BOOLEAN: u32 = 2;
    pub const FLOAT: u32 = 4;
    pub const SIGNED: u32 = 5;
    pub const UNSIGNED: u32 = 7;
}

const PUBLIC: u32 = 3;

/// A type's description. The numbers are of bits.
#[derive(Clone, Copy)]
pub struct Described {
    pub node: Node,
    size: u64,
    alignment: u64,
}

pub struct Types<'a> {
    module: &'a ir::Module,
    /// LLVM wants a file for every class, though no file declares the vectors.
    file: Node,
    known: HashMap<Type, Described>,
    /// Where the members of each struct start.
    offsets: HashMap<Type, Vec<u64>>,
}

impl<'a> Types<'a> {
    pub fn of(module: &'a ir::Module, file: Node) -> Self {
        Self { module, file, known: HashMap::default(), offsets: HashMap::default() }
    }

    /// The bits of a `whole` that `path` leads to, unless they are all of them.
    pub fn piece(&mut self, llvm: &mut llvm::Module, whole: Type, path: &[u32]) -> Option<Piece> {
        let whole_size = self.describe(llvm, whole).size;
        let mut piece = Piece { offset: 0, size: whole_size };
        let mut ty = whole;
        for &index in path {
            let part = self.module.types.part(ty, index).unwrap_or_default();
            piece.size = self.describe(llvm, part).size;
            let offset = match self.offsets.get(&ty) {
                Some(offsets) => offsets[index as usize],
                None => piece.size.saturating_mul(index.into()),
            };
            piece.offset = piece.offset.saturating_add(offset);
            ty = part;
        }
        (piece.size != whole_size).then_some(piece)
    }

    pub fn describe(&mut self, llvm: &mut llvm::Module, ty: Type) -> Described {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let described = match self.module.types.get(ty) {
            TypeData::Scalar(scalar) => basic(llvm, scalar),
            TypeData::Vector(scalar, lanes) => {
                let names = ["x", "y", "z", "w"][..lanes as usize].iter().map(|&name| name.into());
                template(llvm, self.file, "vector", scalar, &[("element_count", lanes)], names)
            }
            // The IR's columns are HLSL's rows.
            TypeData::Matrix { scalar, columns, rows } => {
                let names = (1..=columns).flat_map(|row| (1..=rows).map(move |column| format!("_{row}{column}")));
                template(llvm, self.file, "matrix", scalar, &[("row_count", columns), ("col_count", rows)], names)
            }
            TypeData::Array { .. } => self.array(llvm, ty),
            TypeData::Struct(handle) => self.structure(llvm, ty, handle),
            // A resource among a function's parameters. No variable that is shown holds one.
            _ => composite(llvm, tag::STRUCT, "", [0, 8], &[]),
        };
        self.known.insert(ty, described);
        described
    }

    /// An array of arrays is one array with several ranges.
    fn array(&mut self, llvm: &mut llvm::Module, mut ty: Type) -> Described {
        let mut ranges = Vec::new();
        let mut total = 1u64;
        while let TypeData::Array { element, .. } = self.module.types.get(ty) {
            let count = self.module.part_count(ty).unwrap_or(0);
            ranges.push(llvm.describe(Kind::Subrange, &[("count", count.into())]));
            total = total.saturating_mul(count.into());
            ty = element;
        }
        let element = self.describe(llvm, ty);
        let fields = [("baseType", element.node.into()), ("elements", llvm.list_field(ranges))];
        composite(llvm, tag::ARRAY, "", [element.size.saturating_mul(total), element.alignment], &fields)
    }

    fn structure(&mut self, llvm: &mut llvm::Module, ty: Type, handle: ir::Struct) -> Described {
        let data = &self.module.types.structs[handle];
        let aligned = |bits: u64, alignment| bits.checked_next_multiple_of(alignment).unwrap_or(bits);
        let (mut end, mut alignment) = (0, 8);
        let (mut members, mut offsets) = (Vec::new(), Vec::new());
        for data in &data.members {
            let described = self.describe(llvm, data.ty);
            let offset = aligned(end, described.alignment);
            members.push(member(llvm, &data.name, described, offset));
            offsets.push(offset);
            end = offset.saturating_add(described.size);
            alignment = described.alignment.max(alignment);
        }
        self.offsets.insert(ty, offsets);
        let fields = [("elements", llvm.list_field(members))];
        composite(llvm, tag::STRUCT, &data.name, [aligned(end, alignment), alignment], &fields)
    }
}

fn name_and_encoding(scalar: Scalar) -> (String, u32) {
    let bits = scalar.bits();
    match (scalar, bits) {
        (Scalar::Bool, _) => ("bool".into(), encoding::BOOLEAN),
        (Scalar::I32, _) => ("int".into(), encoding::SIGNED),
        (Scalar::U32, _) => ("unsigned int".into(), encoding::UNSIGNED),
        (_, 32) => ("float".into(), encoding::FLOAT),
        (_, 64) if scalar.is_float() => ("double".into(), encoding::FLOAT),
        _ if scalar.is_float() => ("half".into(), encoding::FLOAT),
        _ if scalar.is_signed() => (format!("int{bits}_t"), encoding::SIGNED),
        _ => (format!("uint{bits}_t"), encoding::UNSIGNED),
    }
}

fn basic(llvm: &mut llvm::Module, scalar: Scalar) -> Described {
    let (name, encoding) = name_and_encoding(scalar);
    let size = if scalar == Scalar::Bool { 32 } else { u64::from(scalar.bits()) };
    let fields = [
        ("tag", tag::BASIC.into()),
        ("name", llvm.text_field(&name)),
        ("size", size.into()),
        ("align", size.into()),
        ("encoding", encoding.into()),
    ];
    Described { node: llvm.describe(Kind::BasicType, &fields), size, alignment: size }
}

/// A vector or a matrix, which debuggers know by the name and the parameters of DXC's templates.
fn template(
    llvm: &mut llvm::Module,
    file: Node,
    name: &str,
    scalar: Scalar,
    counts: &[(&str, u32)],
    member_names: impl Iterator<Item = String>,
) -> Described {
    let lane = basic(llvm, scalar);
    let int = basic(llvm, Scalar::I32).node;
    let fields = [("name", llvm.text_field("element")), ("type", lane.node.into())];
    let mut parameters = vec![llvm.describe(Kind::TemplateType, &fields)];
    let mut arguments = vec![name_and_encoding(scalar).0];
    for &(parameter, count) in counts {
        let fields = [
            ("tag", tag::TEMPLATE_VALUE.into()),
            ("name", llvm.text_field(parameter)),
            ("type", int.into()),
            ("value", Field::Node(llvm.word_node(count))),
        ];
        parameters.push(llvm.describe(Kind::TemplateValue, &fields));
        arguments.push(count.to_string());
    }
    let members: Vec<Node> = (0..)
        .zip(member_names)
        .map(|(index, name)| member(llvm, &name, lane, index * lane.size))
        .collect();
    let size = members.len() as u64 * lane.size;
    let fields = [
        ("elements", llvm.list_field(members)),
        ("templateParams", llvm.list_field(parameters)),
        ("file", file.into()),
    ];
    composite(
        llvm,
        tag::CLASS,
        &format!("{name}<{}>", arguments.join(", ")),
        [size, lane.alignment],
        &fields,
    )
}

fn member(llvm: &mut llvm::Module, name: &str, ty: Described, offset: u64) -> Node {
    let fields = [
        ("tag", tag::MEMBER.into()),
        ("name", llvm.text_field(name)),
        ("baseType", ty.node.into()),
        ("size", ty.size.into()),
        ("align", ty.alignment.into()),
        ("offset", offset.into()),
        ("flags", PUBLIC.into()),
    ];
    llvm.describe(Kind::DerivedType, &fields)
}

fn composite(
    llvm: &mut llvm::Module,
    tag: u32,
    name: &str,
    [size, alignment]: [u64; 2],
    rest: &[(&'static str, Field)],
) -> Described {
    let head =
        [("tag", tag.into()), ("name", llvm.text_field(name)), ("size", size.into()), ("align", alignment.into())];
    Described { node: llvm.describe(Kind::CompositeType, &[&head, rest].concat()), size, alignment }
}
