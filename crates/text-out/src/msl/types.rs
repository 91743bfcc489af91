//! Spells MSL's types.

use base::{Diagnostic, Name, Result, SideTable, Span};
use ir::{Access, Dim, ExecutionMode, Global, ImageType, OpaqueOperand, Scalar, Space, Stage, Type, TypeData};
use passes::resources::Usage;
use raise::slots::slot_count;

use super::added::Added;
use super::pipeline::Raised;
use super::resources::{is_array, is_buffer};
use super::signature::Role;
use super::tessellation::has_triangles;
use super::{Options, Version, matrices, rays};
use crate::common::{Program, describe_opaque, put, write_size};

/// What it takes to spell a type.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub raised: &'a Raised,
    /// The name of each of the signature's structs, by its global.
    pub struct_names: &'a SideTable<Global, Name>,
}

impl Types<'_> {
    pub fn scalar(self, scalar: Scalar) -> Result<&'static str> {
        if matches!(scalar, Scalar::I64 | Scalar::U64) {
            self.options.require("a 64-bit integer", [(2, 2); 2])?;
        }
        Ok(match scalar {
            Scalar::Bool => "bool",
            Scalar::I8 => "char",
            Scalar::U8 => "uchar",
            Scalar::I16 => "short",
            Scalar::U16 => "ushort",
            Scalar::I32 => "int",
            Scalar::U32 => "uint",
            Scalar::I64 => "long",
            Scalar::U64 => "ulong",
            Scalar::F16 => "half",
            Scalar::F32 => "float",
            Scalar::F64 => return Err(Diagnostic::error(Span::NONE, "Metal has no 64-bit floats")),
            small => return Err(Diagnostic::unsupported(Span::NONE, small.glsl_name())),
        })
    }

    pub fn name(self, ty: Type) -> Result<String> {
        let mut name = String::with_capacity(24);
        self.write(ty, &mut name)?;
        Ok(name)
    }

    pub fn write(self, ty: Type, out: &mut String) -> Result<()> {
        match self.program.module.types.get(ty) {
            TypeData::Void => out.push_str("void"),
            TypeData::Scalar(scalar) => out.push_str(self.scalar(scalar)?),
            TypeData::Vector(scalar, lanes) => {
                out.push_str(self.scalar(scalar)?);
                write_size(lanes, out);
            }
            TypeData::Matrix { scalar, columns, rows } => put!(out, "{}{columns}x{rows}", self.scalar(scalar)?),
            TypeData::Array { element, .. } if self.program.module.types.get(element) == TypeData::RayQuery => {
                return Err(Diagnostic::unsupported(Span::NONE, "this use of an array of ray queries in MSL"));
            }
            TypeData::Array { .. } if let Some(name) = self.program.names.structs.get(&ty) => out.push_str(name),
            TypeData::Array { element, length } => {
                let length = length.map_or("1".into(), |length| self.program.length(length));
                put!(out, "array<{}, {length}>", self.name(element)?);
            }
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::Pointer(pointer) if pointer.space == Space::PhysicalStorageBuffer => {
                self.options.require("a device address", [(2, 2); 2])?;
                let Some(&pointee) = self.raised.blocks.pointees.get(&ty) else {
                    return Err(Diagnostic::unsupported(Span::NONE, "this layout in MSL"));
                };
                put!(out, "{}*", self.in_space("device", pointee)?);
            }
            TypeData::Sampler => out.push_str("sampler"),
            TypeData::Opaque(opaque) => self.write_opaque(opaque, out)?,
            TypeData::AccelerationStructure => {
                self.options.require("an acceleration structure", [(2, 3); 2])?;
                out.push_str("raytracing::acceleration_structure<raytracing::instancing>");
            }
            TypeData::RayQuery => {
                self.options.require("a ray query", [(2, 4); 2])?;
                out.push_str("raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>");
            }
            _ => return Err(Diagnostic::unsupported(Span::NONE, "keeping a pointer or a texture in a variable")),
        }
        Ok(())
    }

    /// The passes use opaque types, named by an instruction, for the types that only MSL has.
    fn write_opaque(self, opaque: ir::Opaque, out: &mut String) -> Result<()> {
        let data = &self.program.module.types[opaque];
        match (data.op, &data.operands[..]) {
            (spirv::Op::TypeVector, &[OpaqueOperand::Type(lane), OpaqueOperand::Literal(count)]) => {
                put!(out, "packed_{}{count}", self.name(lane)?);
            }
            (spirv::Op::ImageSparseRead, &[OpaqueOperand::Type(texel)]) => {
                put!(out, "sparse_color<{}>", self.name(texel)?);
            }
            (spirv::Op::RayQueryInitializeKHR, []) => out.push_str("raytracing::intersection_params"),
            (spirv::Op::TypeCooperativeMatrixKHR, operands) => {
                let scalar = matrices::scalar(self.program.module, operands)?;
                self.options.require("a cooperative matrix", [(2, 3); 2])?;
                put!(out, "simdgroup_{}8x8", self.scalar(scalar)?);
            }
            (op, _) => return Err(Diagnostic::unsupported(Span::NONE, format!("{} in MSL", describe_opaque(op)))),
        }
        Ok(())
    }

    /// `ty` in an address space, ready for a `*` or `&`. A pointer's own space follows its star.
    pub fn in_space(self, space: &str, ty: Type) -> Result<String> {
        let name = self.name(ty)?;
        let is_pointer = self.program.module.types.as_pointer(ty).is_some();
        Ok(if is_pointer { format!("{name} {space}") } else { format!("{space} {name}") })
    }

    /// The type that a function takes one of the entry point's parameters or variables as.
    pub fn parameter(self, global: Global) -> Result<String> {
        let module = self.program.module;
        let pointer = module.pointer_of(global);
        let own_struct = &self.struct_names[global];
        Ok(match self.raised.signature.roles[global] {
            Role::Resource | Role::Alias { .. } if is_buffer(module, global) => self.resource(global)? + "&",
            Role::Resource if is_array(module, global) => {
                format!("array<{}, {}>", self.resource(global)?, slot_count(module, global))
            }
            Role::Resource => self.resource(global)?,
            Role::Bindless => format!("const device {own_struct}*"),
            Role::BufferArray { .. } => self.held_resource(global)? + " thread*",
            Role::BufferInArray { array, .. } => self.held_resource(array)?,
            Role::ArgumentBuffer { .. } => format!("{} {own_struct}&", self.space_of_handles(global)),
            Role::View { first, holder } => format!("{} {own_struct}*", self.space_of_handles(holder.unwrap_or(first))),
            Role::Untyped { of } if is_buffer(module, of) => format!("{} void*", self.space_of_buffer(of)),
            Role::Untyped { of } => format!("{} void*", self.space_of_handles(of)),
            Role::SharedRecord => format!("threadgroup {own_struct}*"),
            Role::ControlPoints { .. } => format!("thread const patch_control_point<{own_struct}>&"),
            Role::Attachment => {
                let scalar = module.types.as_image(pointer.pointee).map_or(Scalar::F32, |image| image.scalar);
                self.name(Type::vector(scalar, 4))?
            }
            Role::Added(Added::TessellationLevels) => self.tessellation_levels(),
            Role::Added(Added::MeshGrid) => "mesh_grid_properties".into(),
            Role::Added(_) => "constant uint*".into(),
            Role::Mesh { vertex, primitive } => self.mesh(vertex, primitive),
            Role::Varyings if pointer.space == Space::Input => format!("thread const {own_struct}&"),
            Role::Varyings => format!("thread {own_struct}&"),
            Role::Record { .. } if !is_array(module, global) => self.record(global) + "&",
            Role::Record { .. } => self.record(global) + "*",
            Role::RecordBuffer { record } => self.record(record) + "*",
            _ if let Some(query) = rays::element_of_list(module, pointer.pointee) => {
                format!("thread {}*", self.name(query)?)
            }
            _ if pointer.space == Space::Input => self.name(pointer.pointee)?,
            _ => self.in_space(self.variable_space(pointer.space), pointer.pointee)? + "&",
        })
    }

    /// Where the resources lie that `global` holds.
    fn space_of_handles(self, global: Global) -> &'static str {
        match self.raised.signature.roles[global] {
            Role::Bindless | Role::ArgumentBuffer { is_device: true, .. } => "const device",
            Role::ArgumentBuffer { .. } => "constant",
            _ => "thread const",
        }
    }

    fn variable_space(self, space: Space) -> &'static str {
        match (space, self.program.module.entry_points[0].stage) {
            (Space::Workgroup, _) => "threadgroup",
            (Space::TaskPayloadWorkgroupEXT, Stage::Task) => "object_data",
            (Space::TaskPayloadWorkgroupEXT, _) => "const object_data",
            _ => "thread",
        }
    }

    fn record(self, record: Global) -> String {
        let is_input = self.program.module.pointer_of(record).space == Space::Input;
        let space = if is_input { "const device" } else { "device" };
        format!("{space} {}", self.struct_names[record])
    }

    fn tessellation_levels(self) -> String {
        let module = self.program.module;
        let space = if module.entry_points[0].stage == Stage::TessellationControl {
            "device"
        } else {
            "const device"
        };
        let domain = if has_triangles(module) { "Triangle" } else { "Quad" };
        format!("{space} MTL{domain}TessellationFactorsHalf*")
    }

    fn mesh(self, vertex: Option<Global>, primitive: Option<Global>) -> String {
        let entry = &self.program.module.entry_points[0];
        let [vertex, primitive] = [vertex, primitive].map(|it| it.map_or("void", |global| &self.struct_names[global]));
        let most = |mode| raise::mode_count(self.program.module, mode).unwrap_or(1);
        let vertices = most(ExecutionMode::OutputVertices);
        let primitives = most(ExecutionMode::OutputPrimitivesEXT);
        let shape = if entry.mode(ExecutionMode::OutputPoints).is_some() {
            "point"
        } else if entry.mode(ExecutionMode::OutputLinesEXT).is_some() {
            "line"
        } else {
            "triangle"
        };
        format!("mesh<{vertex}, {primitive}, {vertices}, {primitives}, topology::{shape}>")
    }

    /// The type that a struct or an array holds one of the resources as, which `global` is.
    pub fn held_resource(self, global: Global) -> Result<String> {
        let mut ty = self.resource(global)?;
        if is_buffer(self.program.module, global) {
            ty.push('*');
        }
        Ok(ty)
    }

    /// The type of one of the resources that `global` is; for a buffer, without its `*` or `&`.
    pub fn resource(self, global: Global) -> Result<String> {
        let module = self.program.module;
        let pointer = module.pointer_of(global);
        let ty = module.types.innermost(pointer.pointee);
        if let Some(image) = module.types.as_image(ty) {
            return self.accessed_texture(global, image);
        }
        if is_buffer(module, global) {
            self.in_space(self.space_of_buffer(global), ty)
        } else {
            self.name(ty)
        }
    }

    fn space_of_buffer(self, buffer: Global) -> &'static str {
        let module = self.program.module;
        let is_read_only = module.globals[buffer].access.contains(Access::READ_ONLY);
        match module.pointer_of(buffer).space {
            Space::Uniform | Space::PushConstant => "constant",
            _ if self.is_coherent(buffer) && is_read_only => "const coherent device",
            _ if self.is_coherent(buffer) => "coherent device",
            _ if is_read_only => "const device",
            _ => "device",
        }
    }

    /// The whole type of a texture, whose access follows from what the code does with `global`.
    fn accessed_texture(self, global: Global, image: ImageType) -> Result<String> {
        let usage = self.raised.usage[global];
        let is_atomic = usage.contains(Usage::ATOMIC);
        if usage.contains(Usage::WRITTEN) && image.multisampled && !is_atomic {
            return Err(Diagnostic::error(Span::NONE, "Metal cannot write a multisampled texture"));
        }
        let access = if is_atomic || usage.contains(Usage::READ | Usage::WRITTEN) {
            self.options
                .require("a texture that is both read and written", [(1, 2), (2, 0)])?;
            if self.is_coherent(global) {
                ", access::read_write, memory_coherence_device"
            } else {
                ", access::read_write"
            }
        } else if usage.contains(Usage::WRITTEN) {
            ", access::write"
        } else if image.storage && !image.multisampled && image.dim != Dim::Buffer {
            ", access::read"
        } else {
            ""
        };
        Ok(format!("{}<{}{access}>", self.texture(image)?, self.scalar(image.scalar)?))
    }

    /// Whether threads of other threadgroups must see what is written to `global`, and the version can say so.
    fn is_coherent(self, global: Global) -> bool {
        let access = self.program.module.globals[global].access;
        self.options.version >= Version(3, 2) && access.intersects(Access::COHERENT | Access::VOLATILE)
    }

    /// The name of the template for `image`.
    pub fn texture(self, image: ImageType) -> Result<String> {
        if image.scalar == Scalar::I64 {
            return Err(Diagnostic::error(Span::NONE, "Metal has no textures of signed 64-bit integers"));
        }
        if image.dim == Dim::Buffer {
            self.options.require("a texel buffer", [(2, 1); 2])?;
        } else if image.arrayed && image.dim == Dim::Cube {
            self.options.require("an array of cube textures", [(1, 1), (2, 0)])?;
        } else if image.arrayed && image.multisampled {
            self.options.require("a multisampled array", [(2, 0), (2, 3)])?;
        }
        let family = if image.depth { "depth" } else { "texture" };
        let shape = match image.dim {
            Dim::Buffer => "_buffer",
            Dim::Dim1D => "1d",
            Dim::Dim3D => "3d",
            Dim::Cube => "cube",
            _ if image.multisampled => "2d_ms",
            _ => "2d",
        };
        Ok([family, shape, if image.arrayed { "_array" } else { "" }].concat())
    }
}
