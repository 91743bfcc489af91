//! The intermediate representation that every front end writes and every back end reads.
//!
//! * Control flow is nested [`Block`]s. An exit names the construct that it leaves, at any depth.
//! * Values are SSA and scoped lexically: an instruction's result is visible to the rest of its block and to the
//!   blocks nested there. Whatever must outlive its block goes through a [`Local`]; there are no phis.
//! * Values have logical [`Type`]s; only pointers carry a [`Layout`].
//! * Signedness lives in types, so one [`Op::Div`] serves them all, and operands match exactly.
//! * There are no use lists. A pass refills each block through a [`Builder`], see [`Builder::rewrite`].

mod builder;
mod compact;
mod constant;
mod describe;
pub mod fold;
mod format;
mod function;
mod functions;
mod globals;
mod image;
mod interface;
mod lanes;
mod layout;
mod module;
mod op;
mod packing;
mod provenance;
mod resource;
mod scalar;
mod scope;
mod small_float;
mod subobject;
pub mod text;
mod types;
mod value_table;
mod verify;
mod walk;

pub use builder::{Builder, Rewrite};
pub use constant::{Const, ConstData, ConstKind, Spec, Specialization};
pub use describe::feature_of;
pub use format::{Encoding, FormatData};
pub use function::{
    Attributes, Block, Case, Cases, Flags, Function, Inst, InstData, Local, LocalData, Operands, Parameter, Value,
};
pub use functions::Functions;
pub use globals::Globals;
pub use image::{ImageMask, ImageOp, ImageOperands, ImageType, WEBGPU_FORMATS};
pub use interface::{
    Access, Annotation, Binding, Direct3dAttributes, Element, EntryPoint, Global, GlobalData, Heap, Identity,
    Interpolation, Io, Sampling, Stage, Usage, split_semantic,
};
pub use lanes::Lanes;
pub use layout::{Layout, LayoutData, Layouts, MatrixOrder};
pub use module::{FunctionId, Module, Native, NativeData, Origin, Platform, Raw, RawData, RawOperand};
pub use op::{Atomic, Combiner, Domain, Effect, Op, Scan, Scope, Semantics, Signature};
pub use packing::{Packing, Placed, Placement};
pub use provenance::{Call, CallData, Prototype, Provenance, Variable, VariableData};
pub use resource::{BindingRequest, Register, RegisterClass, Resource, ResourceKind, ResourceRole, Texel, TexelRange};
pub use scalar::{Number, Scalar};
pub use scope::repair_scopes;
pub use spirv::{BuiltIn, Dim, ExecutionMode, ImageFormat, SourceLanguage, StorageClass as Space};
pub use subobject::{Subobject, SubobjectKind};
pub use types::{Member, Opaque, OpaqueData, OpaqueOperand, Pointer, Struct, StructData, Type, TypeData, Types};
pub use value_table::ValueTable;
pub use verify::{is_well_typed, verify, verify_raised};
pub use walk::Walk;
