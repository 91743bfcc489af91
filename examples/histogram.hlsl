// Counts pixels by brightness: first within each group, then into the buffer.
Texture2D<float4> image : register(t0);
RWStructuredBuffer<uint> histogram : register(u1);

groupshared uint bins[256];

[numthreads(16, 16, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint bin : SV_GroupIndex) {
    bins[bin] = 0;
    GroupMemoryBarrierWithGroupSync();

    uint2 size;
    image.GetDimensions(size.x, size.y);
    if (all(pixel < size)) {
        float brightness = dot(image[pixel].rgb, float3(0.2126, 0.7152, 0.0722));
        InterlockedAdd(bins[uint(saturate(brightness) * 255)], 1);
    }
    GroupMemoryBarrierWithGroupSync();

    InterlockedAdd(histogram[bin], bins[bin]);
}
