// A triangle over the upper left half of the picture.
float4 vertex_main(uint id : SV_VertexID) : SV_Position {
    static const float2 corners[3] = { float2(-1, 1), float2(1, 1), float2(-1, -1) };
    return float4(corners[id], 0, 1);
}

float4 pixel_main(float4 position : SV_Position) : SV_Target {
    return float4(floor(position.xy) / 255, 0.2, 1);
}
