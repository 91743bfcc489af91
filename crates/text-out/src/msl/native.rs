//! The operations that MSL has, and the IR has not in that form.

use ir::{Builder, Space, Type, Value};

use crate::common::{Form, Precedence, natives};

natives! {
    pub enum Native {
        // The methods of textures. One that finds its own level needs derivatives, so it has a row of its own.
        Sample = Convergent, Form::Method("sample");
        SampleLevel = Pure, Form::Method("sample");
        SampleCompare = Convergent, Form::Method("sample_compare");
        SampleCompareLevel = Pure, Form::Method("sample_compare");
        Gather = Pure, Form::Method("gather");
        GatherCompare = Pure, Form::Method("gather_compare");
        Fetch = Pure, Form::Method("read");
        /// From a storage texture, which may be written meanwhile.
        Read = Read, Form::Method("read");
        VolatileRead = Write, Form::Method("read");
        Write = Write, Form::Method("write");
        Fence = Write, Form::statements("$0.fence();");
        ClampedLod = Convergent, Form::Method("calculate_clamped_lod");
        UnclampedLod = Convergent, Form::Method("calculate_unclamped_lod");
        Width = Pure, Form::Method("get_width");
        Height = Pure, Form::Method("get_height");
        Depth = Pure, Form::Method("get_depth");
        Layers = Pure, Form::Method("get_array_size");
        Levels = Pure, Form::Method("get_num_mip_levels");
        Samples = Pure, Form::Method("get_num_samples");
        /// A colour texture, seen as a depth texture.
        AsDepth = Pure, Form::call("as_depth");
        /// The colour that a subpass input is, where it is read straight from its attachment.
        Attachment = Pure, Form::Transparent;
        NearestLayer = Pure, Form::postfix("uint(rint($0))");

        SparseSample = Convergent, Form::Method("sparse_sample");
        SparseSampleLevel = Pure, Form::Method("sparse_sample");
        SparseSampleCompare = Convergent, Form::Method("sparse_sample_compare");
        SparseSampleCompareLevel = Pure, Form::Method("sparse_sample_compare");
        SparseGather = Pure, Form::Method("sparse_gather");
        SparseGatherCompare = Pure, Form::Method("sparse_gather_compare");
        SparseFetch = Pure, Form::Method("sparse_read");
        SparseRead = Read, Form::Method("sparse_read");
        SparseVolatileRead = Write, Form::Method("sparse_read");
        Residency = Pure, Form::postfix("uint($0.resident())");
        SparseValue = Pure, Form::Method("value");

        // The options of those methods, for `emit_option`.
        Bias = Pure, Form::call("bias");
        Level = Pure, Form::call("level");
        Gradient2D = Pure, Form::call("gradient2d");
        Gradient3D = Pure, Form::call("gradient3d");
        GradientCube = Pure, Form::call("gradientcube");
        LeastLevel = Pure, Form::call("min_lod_clamp");
        Component = Pure, Form::call("component");
        ComponentY = Pure, Form::postfix("component::y");
        ComponentZ = Pure, Form::postfix("component::z");
        ComponentW = Pure, Form::postfix("component::w");

        TexelLoad = Write, Form::Method("atomic_load");
        TexelStore = Write, Form::Method("atomic_store");
        TexelExchange = Write, Form::Method("atomic_exchange");
        TexelAdd = Write, Form::Method("atomic_fetch_add");
        TexelSub = Write, Form::Method("atomic_fetch_sub");
        TexelMin = Write, Form::Method("atomic_fetch_min");
        TexelMax = Write, Form::Method("atomic_fetch_max");
        TexelAnd = Write, Form::Method("atomic_fetch_and");
        TexelOr = Write, Form::Method("atomic_fetch_or");
        TexelXor = Write, Form::Method("atomic_fetch_xor");
        TexelCompareExchange = Write, Form::postfix("$0.atomic_compare_exchange_weak($1, &$2, $3)");
        /// With a layer or a face.
        SliceCompareExchange = Write, Form::postfix("$0.atomic_compare_exchange_weak($1, $2, &$3, $4)");
        /// With a face and a layer.
        CubeArrayCompareExchange = Write, Form::postfix("$0.atomic_compare_exchange_weak($1, $2, $3, &$4, $5)");

        // A place, seen as another type or with other qualifiers. `$t` is what the result points to.
        VolatileDevice = Pure, Form::prefix("*(volatile device $t*)&$0");
        CoherentDevice = Pure, Form::prefix("*(volatile coherent device $t*)&$0");
        VolatileThreadgroup = Pure, Form::prefix("*(volatile threadgroup $t*)&$0");
        Payload = Pure, Form::prefix("*(object_data $t*)&$0");
        PackedDevice = Pure, Form::prefix("*(device packed_$t*)&$0");
        PackedVolatileDevice = Pure, Form::prefix("*(volatile device packed_$t*)&$0");
        PackedCoherentDevice = Pure, Form::prefix("*(volatile coherent device packed_$t*)&$0");
        DeviceLane = Pure, Form::prefix("((device $t*)&$0)[$1]");
        VolatileDeviceLane = Pure, Form::prefix("((volatile device $t*)&$0)[$1]");
        CoherentDeviceLane = Pure, Form::prefix("((volatile coherent device $t*)&$0)[$1]");
        ThreadgroupLane = Pure, Form::prefix("((threadgroup $t*)&$0)[$1]");
        VolatileThreadgroupLane = Pure, Form::prefix("((volatile threadgroup $t*)&$0)[$1]");
        PayloadLane = Pure, Form::prefix("((object_data $t*)&$0)[$1]");

        // A resource in an argument buffer. The second operand lends its name.
        Argument = Pure, Form::postfix("$0.$1");
        BufferArgument = Pure, Form::postfix("(*$0.$1)");
        // The same, in the one entry that a view points to.
        InEntry = Pure, Form::postfix("$0->value");
        BufferInEntry = Pure, Form::postfix("(*$0->value)");
        /// Takes an array of entries, and an index.
        EntrySize = Pure, Form::postfix("$0[$1].size");
        // A buffer, from so many bytes on.
        OffsetConstant = Pure, Form::prefix("*(constant $t*)((constant char*)&$0 + $1)");
        OffsetDevice = Pure, Form::prefix("*(device $t*)((device char*)&$0 + $1)");
        /// A store to an input, which the IR does not allow.
        StoreInput = Write, Form::Binary("=", Precedence::Conditional);

        // Starting a ray query. Its other methods are in the table of `rays`.
        NewRayParameters = Write, Form::postfix("$t()");
        ForceOpaque = Write, Form::statements("$0.force_opacity(raytracing::forced_opacity::opaque);");
        ForceNonOpaque = Write, Form::statements("$0.force_opacity(raytracing::forced_opacity::non_opaque);");
        AcceptAnyHit = Write, Form::statements("$0.accept_any_intersection(true);");
        CullBack = Write, Form::statements("$0.set_triangle_cull_mode(raytracing::triangle_cull_mode::back);");
        CullFront = Write, Form::statements("$0.set_triangle_cull_mode(raytracing::triangle_cull_mode::front);");
        CullOpaque = Write, Form::statements("$0.set_opacity_cull_mode(raytracing::opacity_cull_mode::opaque);");
        CullNonOpaque = Write, Form::statements("$0.set_opacity_cull_mode(raytracing::opacity_cull_mode::non_opaque);");
        CullTriangles = Write, Form::statements("$0.set_geometry_cull_mode(raytracing::geometry_cull_mode::triangle);");
        CullBoxes = Write, Form::statements("$0.set_geometry_cull_mode(raytracing::geometry_cull_mode::bounding_box);");
        ResetQuery = Write, Form::statements("$0.reset(raytracing::ray($1, $2, $3, $4), $5, $6, $7);");

        // SIMD-group matrices. A transfer takes a place, the stride in elements, and whether columns lie together.
        LoadMatrix = Write, Form::statements("simdgroup_load($r, &$0, $1, ulong2(0), $2);");
        StoreMatrix = Write, Form::statements("simdgroup_store($3, &$0, $1, ulong2(0), $2);");
        FirstInDevice = Pure, Form::prefix("*(device $t*)&$0");
        FirstInThreadgroup = Pure, Form::prefix("*(threadgroup $t*)&$0");
        MultiplyMatrices = Convergent, Form::statements("simdgroup_multiply_accumulate($r, $0, $1, $2);");
        FilledFloatMatrix = Pure, Form::call("make_filled_simdgroup_matrix<float, 8, 8>");
        FilledHalfMatrix = Pure, Form::call("make_filled_simdgroup_matrix<half, 8, 8>");
        /// The place of one of this thread's elements.
        MatrixElement = Pure, Form::postfix("$0.thread_elements()[$1]");

        SamplePosition = Pure, Form::call("get_sample_position");
        IsHelper = Convergent, Form::call("simd_is_helper_thread");
        AtCenter = Pure, Form::Method("interpolate_at_center");
        AtCentroid = Convergent, Form::Method("interpolate_at_centroid");
        AtSample = Convergent, Form::postfix("$0.interpolate_at_sample(uint($1))");
        /// Metal counts from the pixel's corner, in sixteenths, and the seventh is what it takes for the centre.
        AtOffset = Convergent, Form::postfix("$0.interpolate_at_offset($1 + 0.4375)");

        // The levels of tessellation. The operands are the buffer, the patch, the level's index and its new value.
        EdgeLevel = Pure, Form::postfix("float($0[$1].edgeTessellationFactor[$2])");
        QuadInsideLevel = Pure, Form::postfix("float($0[$1].insideTessellationFactor[$2])");
        TriangleInsideLevel = Pure, Form::postfix("float($0[$1].insideTessellationFactor)");
        SetEdgeLevel = Write, Form::statements("$0[$1].edgeTessellationFactor[$2] = half($3);");
        SetQuadInsideLevel = Write, Form::statements("$0[$1].insideTessellationFactor[$2] = half($3);");
        SetTriangleInsideLevel = Write, Form::statements("$0[$1].insideTessellationFactor = half($3);");

        SetMeshGrid = Write, Form::Method("set_threadgroups_per_grid");
        SetPrimitiveCount = Write, Form::Method("set_primitive_count");
        SetVertex = Write, Form::Method("set_vertex");
        SetPrimitive = Write, Form::Method("set_primitive");
        /// Takes the mesh, the primitive, how many corners each has, the corner and its vertex.
        SetIndex = Write, Form::statements("$0.set_index($1 * $2 + $3, uchar($4));");
    }
}

impl Native {
    /// Emits an option of a texture's method. The IR has no type for those, so it is typed as a place, which the
    /// printer never keeps in a variable.
    pub fn emit_option(self, b: &mut Builder<'_>, operands: &[Value]) -> Value {
        let ty = b.module.types.pointer(Type::U32, Space::Function, None);
        self.emit(b, ty, operands)
    }
}
