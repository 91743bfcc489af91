enable wgpu_binding_array;

struct Material { filtering: u32 }
struct Table { scale: f32, colors: array<vec4f> }

@group(0) @binding(0) var maps: binding_array<texture_2d<f32>, 4>;
@group(1) @binding(0) var filters: binding_array<sampler, 3>;
@group(2) @binding(0) var<storage> tables: binding_array<Table>;
@group(3) @binding(0) var<uniform> material: Material;

fn look_up(map: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSample(map, filters[material.filtering + 1], uv);
}

@fragment
fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) which: u32) -> @location(0) vec4f {
    let color = look_up(maps[which], uv);
    let table = &tables[which];
    return color * table.scale + table.colors[arrayLength(&table.colors) - 1];
}
