// to: hlsl:5.0
// to: hlsl --remap table=7
// Buffers of constants in the registers of textures, and resources in a struct.
struct Scale { float by[2]; float plus; };
struct Material { Texture2D base; SamplerState filter; Texture2D<uint> ids; };
tbuffer Table { float steps[2]; float last; };
TextureBuffer<Scale> table;
ConstantBuffer<Scale> scale;
Material material : register(t4) : register(s2);

float4 main(float2 uv : UV) : SV_Target {
    return material.base.Sample(material.filter, uv) * last * table.plus * scale.plus + material.ids[uv];
}
