//! The operations that GLSL has, and the IR has not in that form.

use crate::common::{Form, natives};

natives! {
    pub enum Native {
        /// Joins a texture and a sampler.
        Combine = Pure, Form::postfix("$t($0, $1)");
        CombineNonUniform = Pure, Form::postfix("nonuniformEXT($t($0, $1))");

        // The oldest versions have these six, under a name for each type of sampler.
        Texture = Convergent, Form::call("texture");
        TextureProj = Convergent, Form::call("textureProj");
        TextureLod = Pure, Form::call("textureLod");
        TextureProjLod = Pure, Form::call("textureProjLod");
        TextureGrad = Pure, Form::call("textureGrad");
        TextureProjGrad = Pure, Form::call("textureProjGrad");

        TextureOffset = Convergent, Form::call("textureOffset");
        TextureProjOffset = Convergent, Form::call("textureProjOffset");
        TextureLodOffset = Pure, Form::call("textureLodOffset");
        TextureProjLodOffset = Pure, Form::call("textureProjLodOffset");
        TextureGradOffset = Pure, Form::call("textureGradOffset");
        TextureProjGradOffset = Pure, Form::call("textureProjGradOffset");
        TextureClamp = Convergent, Form::call("textureClampARB");
        TextureOffsetClamp = Convergent, Form::call("textureOffsetClampARB");
        TextureGradClamp = Pure, Form::call("textureGradClampARB");
        TextureGradOffsetClamp = Pure, Form::call("textureGradOffsetClampARB");
        Gather = Pure, Form::call("textureGather");
        GatherOffset = Pure, Form::call("textureGatherOffset");
        GatherOffsets = Pure, Form::call("textureGatherOffsets");
        Fetch = Pure, Form::call("texelFetch");
        FetchOffset = Pure, Form::call("texelFetchOffset");
        SubpassLoad = Read, Form::call("subpassLoad");
        Load = Read, Form::call("imageLoad");
        VolatileLoad = Write, Form::call("imageLoad");
        Store = Write, Form::call("imageStore");

        // These give the residency, and write the texel to an argument.
        SparseTexture = Write, Form::call("sparseTextureARB");
        SparseTextureOffset = Write, Form::call("sparseTextureOffsetARB");
        SparseTextureLod = Write, Form::call("sparseTextureLodARB");
        SparseTextureLodOffset = Write, Form::call("sparseTextureLodOffsetARB");
        SparseTextureGrad = Write, Form::call("sparseTextureGradARB");
        SparseTextureGradOffset = Write, Form::call("sparseTextureGradOffsetARB");
        SparseTextureClamp = Write, Form::call("sparseTextureClampARB");
        SparseTextureOffsetClamp = Write, Form::call("sparseTextureOffsetClampARB");
        SparseTextureGradClamp = Write, Form::call("sparseTextureGradClampARB");
        SparseTextureGradOffsetClamp = Write, Form::call("sparseTextureGradOffsetClampARB");
        SparseGather = Write, Form::call("sparseTextureGatherARB");
        SparseGatherOffset = Write, Form::call("sparseTextureGatherOffsetARB");
        SparseGatherOffsets = Write, Form::call("sparseTextureGatherOffsetsARB");
        SparseFetch = Write, Form::call("sparseTexelFetchARB");
        SparseFetchOffset = Write, Form::call("sparseTexelFetchOffsetARB");
        SparseLoad = Write, Form::call("sparseImageLoadARB");

        QueryLod = Convergent, Form::call("textureQueryLod");
        /// As the extensions spell it.
        ExtensionQueryLod = Convergent, Form::call("textureQueryLOD");
        Levels = Pure, Form::call("textureQueryLevels");
        TextureSamples = Pure, Form::call("textureSamples");
        ImageSamples = Pure, Form::call("imageSamples");
        TextureSize = Pure, Form::call("textureSize");
        ImageSize = Pure, Form::call("imageSize");

        TexelAdd = Write, Form::call("imageAtomicAdd");
        TexelMin = Write, Form::call("imageAtomicMin");
        TexelMax = Write, Form::call("imageAtomicMax");
        TexelAnd = Write, Form::call("imageAtomicAnd");
        TexelOr = Write, Form::call("imageAtomicOr");
        TexelXor = Write, Form::call("imageAtomicXor");
        TexelExchange = Write, Form::call("imageAtomicExchange");
        TexelCompareExchange = Write, Form::call("imageAtomicCompSwap");

        /// Takes the array, the index, the layout and the stride.
        LoadMatrix = Write, Form::statements("coopMatLoad($r, $0, $1, $3, int($2));");
        /// Takes the array, the index, the matrix, the layout and the stride.
        StoreMatrix = Write, Form::statements("coopMatStore($2, $0, $1, $4, int($3));");

        /// Its operand, in a variable of its own.
        Copy = Pure, Form::statements("$r = $0;");
        /// A value, as a place that is only read.
        Place = Pure, Form::Transparent;
        // The first lanes of a place, as a place.
        TwoLanes = Pure, Form::postfix("$0.xy");
        ThreeLanes = Pure, Form::postfix("$0.xyz");
    }
}
