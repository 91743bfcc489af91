#version 460
// has: OpGroupNonUniformFAdd %float %uint_3 PartitionedReduceEXT *
// has: OpGroupNonUniformSMin %v2int %uint_3 PartitionedInclusiveScanEXT *
// has: OpGroupNonUniformLogicalXor %bool %uint_3 PartitionedExclusiveScanEXT *
#extension GL_NV_shader_subgroup_partitioned : require

layout(binding = 0) buffer Data { ivec2 least; float sum; uint key; bool is_odd; };

void main() {
    uvec4 peers = subgroupPartitionNV(key);
    sum = subgroupPartitionedAddNV(sum, peers);
    least = subgroupPartitionedInclusiveMinNV(least, peers);
    is_odd = subgroupPartitionedExclusiveXorNV(is_odd, peers);
}
