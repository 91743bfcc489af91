#version 460
// has: OpExecutionMode %main NonCoherentColorAttachmentReadEXT
// has: OpDecorate %below Location 1
// has: OpColorAttachmentReadEXT %v4float * %int_2
// has: OpImageSampleFootprintNV * %int_1 %true Bias|MinLod %float_3 %float_2
// has: OpDecorate %second BankNV 1
// has: OpAtomicFAddEXT %v2half *
// has: OpArrayLength %ulong *
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_tile_image : require
#extension GL_NV_shader_texture_footprint : require
#extension GL_NV_explicit_typecast : require
#extension GL_NV_push_constant_bank : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_EXT_shader_64bit_indexing : require

layout(non_coherent_color_attachment_readEXT) in;
layout(location = 1) tileImageEXT attachmentEXT below;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) buffer Data { f16vec2 sums; float rest[]; };
layout(push_constant, bank = 1) uniform Second { int level; } second;

void main() {
    gl_TextureFootprint2DNV footprint;
    textureFootprintClampNV(map, gl_FragCoord.xy, 2.0, 1, true, footprint, 3.0);
    atomicAdd(sums, (f16vec2) footprint.mask);
    color = colorAttachmentReadEXT(below, 2) * depthAttachmentReadEXT() + (float) second.level + float(rest.length64());
}
