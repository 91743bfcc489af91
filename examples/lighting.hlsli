#pragma once

struct PointLight {
    float3 position;
    float range;
    float3 color;
    float intensity;
};

// Blinn-Phong, fading smoothly to nothing at the light's range.
float3 illuminate(PointLight light, float3 position, float3 normal, float3 to_eye, float3 albedo) {
    float3 to_light = light.position - position;
    float distance = length(to_light);
    float3 direction = to_light / distance;
    float falloff = saturate(1 - distance / light.range);
    float diffuse = saturate(dot(normal, direction));
    float specular = pow(saturate(dot(normal, normalize(direction + to_eye))), 32);
    return light.color * light.intensity * falloff * falloff * (albedo * diffuse + specular);
}
