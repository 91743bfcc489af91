#include <levels.h>
float4 place(float4 p : P) : SV_Position { return p; }
float4 paint() : SV_Target { return float4(LIGHTS, SHADOWS, QUALITY + 2, 5); }
