//! The optional features that a shader uses. The validator works them out again, and wants exactly those.

use ir::Stage;
use raise::direct3d::Version;

use crate::llvm::{self, TypeData};
use crate::resources::{Resource, Shape};
use crate::signature::{Side, Signatures};

bitflags::bitflags! {
    /// As the module numbers them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const NO_OPTIMIZATION = 1;
        const DOUBLES = 1 << 2;
        const EARLY_DEPTH = 1 << 3;
        const RAW_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const LAYER_FROM_ANY_STAGE = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL_REFERENCE = 1 << 11;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_LOAD_FORMATS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const ORDERED_VIEWS = 1 << 18;
        const WAVES = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAY_TRACING_1_1 = 1 << 25;
        const WIDE_ATOMICS_ON_TYPED = 1 << 27;
        const WIDE_ATOMICS_ON_GROUP = 1 << 28;
        const DERIVATIVES_IN_MESH = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const WIDE_ATOMICS_ON_HEAP = 1 << 32;
        const NO_ALIASES = 1 << 33;
        const ADVANCED_TEXTURES = 1 << 34;
        const WRITABLE_MULTISAMPLING = 1 << 35;
        const COMPARISON_GRADIENT_OR_BIAS = 1 << 37;
        const COMMAND_INFORMATION = 1 << 38;
    }
}

/// The bit by which the container tells the runtime of each feature that a device may lack.
const REQUIREMENTS: &[(Features, u32)] = &[
    (Features::DOUBLES, 0),
    (Features::UAVS_AT_EVERY_STAGE, 2),
    (Features::MANY_UAVS, 3),
    (Features::DOUBLE_EXTENSIONS, 5),
    (Features::TILED_RESOURCES, 8),
    (Features::STENCIL_REFERENCE, 9),
    (Features::INNER_COVERAGE, 10),
    (Features::TYPED_LOAD_FORMATS, 11),
    (Features::ORDERED_VIEWS, 12),
    (Features::LAYER_FROM_ANY_STAGE, 13),
    (Features::WAVES, 14),
    (Features::INT64, 15),
    (Features::VIEW_ID, 16),
    (Features::BARYCENTRICS, 17),
    (Features::SHADING_RATE, 19),
    (Features::RAY_TRACING_1_1, 20),
    (Features::WIDE_ATOMICS_ON_TYPED, 22),
    (Features::WIDE_ATOMICS_ON_GROUP, 23),
    (Features::DERIVATIVES_IN_MESH, 24),
    (Features::RESOURCE_HEAP, 25),
    (Features::SAMPLER_HEAP, 26),
    (Features::WIDE_ATOMICS_ON_HEAP, 28),
    (Features::ADVANCED_TEXTURES, 29),
    (Features::WRITABLE_MULTISAMPLING, 30),
    (Features::COMPARISON_GRADIENT_OR_BIAS, 31),
    (Features::COMMAND_INFORMATION, 32),
];
const MINIMUM_PRECISION_BIT: u32 = 4;
const NATIVE_PRECISION_BIT: u32 = 18;

impl Features {
    /// As the container numbers them.
    pub fn requirements(self) -> u64 {
        let present = REQUIREMENTS.iter().filter(|&&(feature, _)| self.contains(feature));
        let mut bits = present.map(|&(_, bit)| 1 << bit).sum();
        if self.contains(Self::LOW_PRECISION) {
            let is_native = self.contains(Self::NATIVE_LOW_PRECISION);
            let bit = if is_native { NATIVE_PRECISION_BIT } else { MINIMUM_PRECISION_BIT };
            bits |= 1 << bit;
        }
        bits
    }

    /// Those that follow from the types that instructions work on.
    pub fn of_types(module: &llvm::Module, body: &llvm::Body) -> Self {
        use llvm::Cast::{FpToSi, FpToUi, SiToFp, UiToFp};
        let of_type = |ty| match module.types[ty] {
            TypeData::Float(64) => Self::DOUBLES,
            TypeData::Integer(64) => Self::INT64,
            TypeData::Float(16) | TypeData::Integer(16) => Self::LOW_PRECISION,
            _ => Self::empty(),
        };
        let mut possible: Self = module.types.handles().map(of_type).collect();
        possible.set(Self::DOUBLE_EXTENSIONS, possible.contains(Self::DOUBLES));
        let mut features = Self::empty();
        for data in body
            .walk()
            .map(|inst| &body.insts[inst])
            .filter(|data| data.op != llvm::Op::Note)
        {
            if features == possible {
                break;
            }
            let operands = data.operands.iter().map(|&operand| of_type(module.type_of(body, operand)));
            let own = of_type(data.ty) | operands.collect();
            let is_extension = matches!(
                data.op,
                llvm::Op::Binary(llvm::Binary::FDiv) | llvm::Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp)
            );
            if is_extension && own.contains(Self::DOUBLES) {
                features |= Self::DOUBLE_EXTENSIONS;
            }
            features |= own;
        }
        features
    }

    pub fn of_signatures(signatures: &Signatures, stage: Stage) -> Self {
        use Stage::{Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex};
        let has_layer =
            |side| signatures.has(side, "SV_RenderTargetArrayIndex") || signatures.has(side, "SV_ViewportArrayIndex");
        let reads_layer =
            has_layer(Side::Input) && matches!(stage, Geometry | TessellationControl | TessellationEvaluation);
        let writes_layer =
            has_layer(Side::Output) && matches!(stage, Vertex | TessellationControl | TessellationEvaluation);
        let rate_side = if stage == Fragment { Side::Input } else { Side::Output };
        let mut features = Self::empty();
        features.set(Self::LAYER_FROM_ANY_STAGE, reads_layer || writes_layer);
        features.set(Self::STENCIL_REFERENCE, signatures.has(Side::Output, "SV_StencilRef"));
        features.set(Self::BARYCENTRICS, signatures.has(Side::Input, "SV_Barycentrics"));
        features.set(Self::SHADING_RATE, signatures.has(rate_side, "SV_ShadingRate"));
        features
    }

    /// `stage` is that of a shader which is no library.
    pub fn of_resources<'a>(
        resources: impl Iterator<Item = &'a Resource>,
        stage: Option<Stage>,
        version: Version,
    ) -> Self {
        let mut features = Self::empty();
        let mut views = 0u32;
        for resource in resources {
            if matches!(resource.shape, Shape::RawBuffer | Shape::StructuredBuffer) {
                features |= Self::RAW_BUFFERS;
            }
            if resource.is_ordered {
                features |= Self::ORDERED_VIEWS;
            }
            if resource.is_writable() {
                views = views.saturating_add(resource.count);
            }
        }
        features.set(Self::MANY_UAVS, views > 8);
        let is_before_pixels = stage.is_some_and(|stage| !stage.has_workgroups() && stage != Stage::Fragment);
        features.set(Self::UAVS_AT_EVERY_STAGE, views > 0 && is_before_pixels);
        features.set(Self::NO_ALIASES, views > 0 && version >= Version(6, 7));
        features
    }
}
