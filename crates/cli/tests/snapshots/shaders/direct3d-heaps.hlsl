// to: hlsl:6.6
// to: hlsl:6.6 --hlsl-platform vulkan
// to: hlsl:6.5
// to: spvasm --hlsl-platform direct3d
// to: ir --hlsl-platform direct3d
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWStructuredBuffer<float3> points = ResourceDescriptorHeap[1];
    Texture2D<float> heights = ResourceDescriptorHeap[NonUniformResourceIndex(id)];
    SamplerState smooth = SamplerDescriptorHeap[0];
    points[points.IncrementCounter()].y = heights.SampleLevel(smooth, 0.5, 0);
}
