//! The operations that HLSL has, and the IR has not in that form.

use ir::{Builder, Flags, Type, Value};

use crate::common::{Form, natives};

natives! {
    pub enum Native {
        /// A literal with the suffix that makes it a `float`.
        FloatLiteral = Pure, Form::postfix("$0f");
        /// Its operand, which HLSL would take for another type: a literal, or a value of minimum precision.
        Typed = Pure, Form::postfix("$t($0)");

        WaveGetLaneCount = Convergent, Form::call("WaveGetLaneCount");
        WaveGetLaneIndex = Convergent, Form::call("WaveGetLaneIndex");
        IsHelperLane = Convergent, Form::call("IsHelperLane");
        /// From the corner of the pixel, where Direct3D counts from its centre.
        SamplePosition = Pure, Form::prefix("(GetRenderTargetSamplePosition($0) + 0.5)");
        GetAttributeAtVertex = Pure, Form::call("GetAttributeAtVertex");

        /// To a geometry shader's stream, or to an append buffer.
        Append = Write, Form::Method("Append");
        RestartStrip = Write, Form::Method("RestartStrip");
        Consume = Write, Form::Method("Consume");
        IncrementCounter = Write, Form::Method("IncrementCounter");
        DecrementCounter = Write, Form::Method("DecrementCounter");

        SetMeshOutputCounts = Write, Form::call("SetMeshOutputCounts");
        DispatchMesh = Write, Form::call("DispatchMesh");

        /// The ray is two vectors: its origin with where it starts, and its direction with where it ends.
        TraceRay = Write, Form::statements("{ RayDesc scratch = { $6, $7 }; TraceRay($0, $1, $2, $3, $4, $5, scratch, $8); }");
        CallShader = Write, Form::call("CallShader");
        ReportHit = Write, Form::call("ReportHit");
        IgnoreHit = Write, Form::call("IgnoreHit");
        AcceptHitAndEndSearch = Write, Form::call("AcceptHitAndEndSearch");
        /// A hit that is accepted shortens the ray.
        RayTCurrent = Read, Form::call("RayTCurrent");
        DispatchRaysIndex = Pure, Form::call("DispatchRaysIndex");
        DispatchRaysDimensions = Pure, Form::call("DispatchRaysDimensions");
        WorldRayOrigin = Pure, Form::call("WorldRayOrigin");
        WorldRayDirection = Pure, Form::call("WorldRayDirection");
        ObjectRayOrigin = Pure, Form::call("ObjectRayOrigin");
        ObjectRayDirection = Pure, Form::call("ObjectRayDirection");
        RayTMin = Pure, Form::call("RayTMin");
        RayFlags = Pure, Form::call("RayFlags");
        InstanceID = Pure, Form::call("InstanceID");
        InstanceIndex = Pure, Form::call("InstanceIndex");
        GeometryIndex = Pure, Form::call("GeometryIndex");
        PrimitiveIndex = Pure, Form::call("PrimitiveIndex");
        ObjectToWorld4x3 = Pure, Form::call("ObjectToWorld4x3");
        WorldToObject4x3 = Pure, Form::call("WorldToObject4x3");
        HitKind = Pure, Form::call("HitKind");

        Sample = Convergent, Form::Method("Sample");
        SampleBias = Convergent, Form::Method("SampleBias");
        SampleCmp = Convergent, Form::Method("SampleCmp");
        SampleCmpBias = Convergent, Form::Method("SampleCmpBias");
        CalculateLevelOfDetail = Convergent, Form::Method("CalculateLevelOfDetail");
        CalculateLevelOfDetailUnclamped = Convergent, Form::Method("CalculateLevelOfDetailUnclamped");
        SampleLevel = Pure, Form::Method("SampleLevel");
        SampleGrad = Pure, Form::Method("SampleGrad");
        SampleCmpLevel = Pure, Form::Method("SampleCmpLevel");
        SampleCmpLevelZero = Pure, Form::Method("SampleCmpLevelZero");
        SampleCmpGrad = Pure, Form::Method("SampleCmpGrad");
        GatherRed = Pure, Form::Method("GatherRed");
        GatherGreen = Pure, Form::Method("GatherGreen");
        GatherBlue = Pure, Form::Method("GatherBlue");
        GatherAlpha = Pure, Form::Method("GatherAlpha");
        GatherCmp = Pure, Form::Method("GatherCmp");
        /// With the pixel, by which Direct3D reads a texture instead. The second has a sample too.
        SubpassLoad = Pure, either("$r = $0.Load(int3($1, 0));", "$r = $0.SubpassLoad();");
        SubpassLoadSample = Pure, either("$r = $0.Load($1, $2);", "$r = $0.SubpassLoad($2);");
        /// From a texture that nothing writes.
        Fetch = Pure, Form::Method("Load");
        /// It writes to the locals that it is given.
        GetDimensions = Write, Form::Method("GetDimensions");
        /// The place of a texel.
        Texel = Pure, Form::postfix("$0[$1]");
        StoreTexel = Write, Form::statements("$0[$1] = $2;");
        StoreSample = Write, Form::statements("$0.sample[$3][$1] = $2;");

        /// From a writable texture, or from a byte-address buffer.
        Load = Read, Form::Method("Load");
        Load2 = Read, Form::Method("Load2");
        Load3 = Read, Form::Method("Load3");
        Load4 = Read, Form::Method("Load4");
        Store = Write, Form::Method("Store");
        Store2 = Write, Form::Method("Store2");
        Store3 = Write, Form::Method("Store3");
        Store4 = Write, Form::Method("Store4");
        ByteCount = Pure, Form::statements("$0.GetDimensions($r);");
        WordAdd = Write, Form::statements("$0.InterlockedAdd($1, $2, $r);");
        WordAnd = Write, Form::statements("$0.InterlockedAnd($1, $2, $r);");
        WordOr = Write, Form::statements("$0.InterlockedOr($1, $2, $r);");
        WordXor = Write, Form::statements("$0.InterlockedXor($1, $2, $r);");
        WordMin = Write, Form::statements("$0.InterlockedMin($1, $2, $r);");
        WordMax = Write, Form::statements("$0.InterlockedMax($1, $2, $r);");
        WordExchange = Write, Form::statements("$0.InterlockedExchange($1, $2, $r);");
        WordCompareExchange = Write, Form::statements("$0.InterlockedCompareExchange($1, $3, $2, $r);");
        WordAdd64 = Write, Form::statements("$0.InterlockedAdd64($1, $2, $r);");
        WordAnd64 = Write, Form::statements("$0.InterlockedAnd64($1, $2, $r);");
        WordOr64 = Write, Form::statements("$0.InterlockedOr64($1, $2, $r);");
        WordXor64 = Write, Form::statements("$0.InterlockedXor64($1, $2, $r);");
        WordMin64 = Write, Form::statements("$0.InterlockedMin64($1, $2, $r);");
        WordMax64 = Write, Form::statements("$0.InterlockedMax64($1, $2, $r);");
        WordExchange64 = Write, Form::statements("$0.InterlockedExchange64($1, $2, $r);");
        WordCompareExchange64 = Write, Form::statements("$0.InterlockedCompareExchange64($1, $3, $2, $r);");
    }
}

/// Holds where DXC compiles for Direct3D, which has no subpass inputs. glslang defines neither macro.
pub const IF_DIRECT3D: &str = "#if defined(__hlsl_dx_compiler) && !defined(__spirv__)";

fn either(for_direct3d: &str, for_vulkan: &str) -> Form {
    Form::statements(format!("{IF_DIRECT3D}\n{for_direct3d}\n#else\n{for_vulkan}\n#endif"))
}

impl Native {
    /// Like [`Self::emit`], for a read that must stay where it is: it is volatile, or it also writes a status.
    pub fn emit_in_place(self, b: &mut Builder<'_>, ty: Type, operands: &[Value]) -> Value {
        let value = self.emit(b, ty, operands);
        if let Value::Inst(inst) = value {
            b.function[inst].attributes.flags |= Flags::VOLATILE;
        }
        value
    }
}
