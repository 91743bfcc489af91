// to: dxilasm -g
// to: dxilasm -gV
struct Ray { float2 at; double reach; float bends[2]; };
RWBuffer<float> result;

float advance(inout Ray ray, float step) {
  ray.at.y += step;
  return ray.at.y;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Ray ray = (Ray)0;
  float unused = result[7];
  float sum = 0;
  for (uint i = 0; i < id; i++) {
    ray.bends[i] = advance(ray, result[i]);
    sum += ray.bends[0];
  }
#line 70 "other.hlsl"
  result[0] = sum;
  sum = 5;
}
