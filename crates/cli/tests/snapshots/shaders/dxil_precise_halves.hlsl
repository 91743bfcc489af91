// to: dxilasm
// What is precise keeps 32 bits, since the validator refuses precise operations of minimum precision.
min16float2 main(min16float3 normal : NORMAL) : SV_Target {
    min16float squared = dot(normal, normal);
    precise float scale = rsqrt(squared);
    return min16float2(scale, sqrt(normal.x));
}
