// spvc [--reflect] MODULE: prints what a program can tell of SPIRV-Cross's library, for one module. The original and the
// stand-in must print the same. Outputs go to files, for their own judges.
#include <spirv_cross_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// It is newer than the original that Debian has.
__attribute__((weak)) void spvc_constant_set_scalar_u32(spvc_constant, unsigned, unsigned, unsigned);

static spvc_context context;
static spvc_parsed_ir parsed;

#define CHECK(call)                                                                                                    \
  if ((call) != SPVC_SUCCESS) {                                                                                        \
    fprintf(stderr, "%s: %s\n", #call, spvc_context_get_last_error_string(context));                                   \
    exit(1);                                                                                                           \
  }

// Runs the next statement for each resource, `it`, of the compiler `c`.
#define EACH_RESOURCE(it)                                                                                              \
  for (int kind = 1; kind <= SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE; kind++)                                        \
    for (const spvc_reflected_resource *end, *it = resources_of(c, kind, &end); it != end; it++)

static const spvc_reflected_resource *resources_of(spvc_compiler c, int kind, const spvc_reflected_resource **end) {
  spvc_resources resources;
  const spvc_reflected_resource *list;
  size_t count;
  CHECK(spvc_compiler_create_shader_resources(c, &resources));
  CHECK(spvc_resources_get_resource_list_for_type(resources, kind, &list, &count));
  *end = list + count;
  return list;
}

static spvc_compiler create(spvc_backend backend) {
  spvc_compiler c;
  CHECK(spvc_context_create_compiler(context, backend, parsed, SPVC_CAPTURE_MODE_COPY, &c));
  return c;
}

static void show_type(spvc_compiler c, spvc_type_id id, int depth) {
  spvc_type type = spvc_compiler_get_type_handle(c, id);
  spvc_basetype base = spvc_type_get_basetype(type);
  printf("%*stype %u of %u: base %d, %ux%u, storage %d", 2 * depth, "", id, spvc_type_get_base_type_id(type), base,
         spvc_type_get_vector_size(type), spvc_type_get_columns(type), spvc_type_get_storage_class(type));
  for (unsigned at = 0; at < spvc_type_get_num_array_dimensions(type); at++)
    printf(" [%u %d]", spvc_type_get_array_dimension(type, at), spvc_type_array_dimension_is_literal(type, at));
  if (base == SPVC_BASETYPE_IMAGE || base == SPVC_BASETYPE_SAMPLED_IMAGE)
    printf(" image %u %d %d %d %d %d %d", spvc_type_get_image_sampled_type(type), spvc_type_get_image_dimension(type),
           spvc_type_get_image_is_depth(type), spvc_type_get_image_arrayed(type), spvc_type_get_image_multisampled(type),
           spvc_type_get_image_is_storage(type), spvc_type_get_image_storage_format(type));
  size_t size = 0;
  if (base == SPVC_BASETYPE_STRUCT && !spvc_compiler_get_declared_struct_size_runtime_array(c, type, 3, &size))
    printf(" size %zu", size);
  printf(" bits %u\n", spvc_type_get_bit_width(type));
  for (unsigned at = 0; depth < 4 && at < spvc_type_get_num_member_types(type); at++) {
    unsigned offset = 0, array_stride = 0, matrix_stride = 0;
    spvc_compiler_type_struct_member_offset(c, type, at, &offset);
    spvc_compiler_type_struct_member_array_stride(c, type, at, &array_stride);
    spvc_compiler_type_struct_member_matrix_stride(c, type, at, &matrix_stride);
    if (size) spvc_compiler_get_declared_struct_member_size(c, type, at, &size);
    printf("%*s.%s: %u %u %u %zu\n", 2 * depth, "", spvc_compiler_get_member_name(c, spvc_type_get_base_type_id(type), at),
           offset, array_stride, matrix_stride, size);
    show_type(c, spvc_type_get_member_type(type, at), depth + 1);
  }
}

static void show_resource(spvc_compiler c, int kind, const spvc_reflected_resource *it) {
  printf("kind %d: %u `%s` `%s` of %u,", kind, it->id, it->name, spvc_compiler_get_name(c, it->id),
         it->base_type_id);
  for (SpvDecoration decoration = SpvDecorationRestrict; decoration <= SpvDecorationDescriptorSet; decoration++)
    if (spvc_compiler_has_decoration(c, it->id, decoration))
      printf(" %d=%u", decoration, spvc_compiler_get_decoration(c, it->id, decoration));
  unsigned offset;
  if (spvc_compiler_get_binary_offset_for_decoration(c, it->id, SpvDecorationBinding, &offset)) printf(" at %u", offset);
  size_t count;
  if (kind <= SPVC_RESOURCE_TYPE_STORAGE_BUFFER) {
    const SpvDecoration *decorations;
    CHECK(spvc_compiler_get_buffer_block_decorations(c, it->id, &decorations, &count));
    for (size_t at = 0; at < count; at++) printf(" has %d", decorations[at]);
    const spvc_buffer_range *ranges;
    if (!spvc_type_get_num_array_dimensions(spvc_compiler_get_type_handle(c, it->type_id)) &&
        !spvc_compiler_get_active_buffer_ranges(c, it->id, &ranges, &count))
      for (size_t at = 0; at < count; at++) printf(" uses %u:%zu+%zu", ranges[at].index, ranges[at].offset, ranges[at].range);
  }
  printf("\n");
  show_type(c, it->type_id, 1);
}

static void reflect(void) {
  spvc_compiler c = create(SPVC_BACKEND_NONE);
  EACH_RESOURCE(it) show_resource(c, kind, it);

  spvc_set active;
  spvc_resources resources;
  const spvc_reflected_resource *list;
  size_t count;
  CHECK(spvc_compiler_get_active_interface_variables(c, &active));
  CHECK(spvc_compiler_create_shader_resources_for_active_variables(c, &resources, active));
  for (int kind = 1; kind <= SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE; kind++) {
    CHECK(spvc_resources_get_resource_list_for_type(resources, kind, &list, &count));
    for (size_t at = 0; at < count; at++) printf("active %u\n", list[at].id);
  }
  spvc_compiler_update_active_builtins(c);
  for (int kind = 1; kind <= 2; kind++) {
    const spvc_reflected_builtin_resource *all;
    CHECK(spvc_resources_get_builtin_resource_list_for_type(resources, kind, &all, &count));
    for (size_t at = 0; at < count; at++)
      printf("built-in %d of %u, active %d\n", all[at].builtin, all[at].value_type_id,
             spvc_compiler_has_active_builtin(c, all[at].builtin, kind == 1 ? SpvStorageClassInput : SpvStorageClassOutput));
  }
  const spvc_specialization_constant *constants;
  CHECK(spvc_compiler_get_specialization_constants(c, &constants, &count));
  for (size_t at = 0; at < count; at++)
    printf("constant %u = %u\n", constants[at].constant_id,
           spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(c, constants[at].id), 0, 0));
  const SpvExecutionMode *modes;
  CHECK(spvc_compiler_get_execution_modes(c, &modes, &count));
  for (size_t at = 0; at < count; at++) printf("mode %d\n", modes[at]);
  spvc_specialization_constant x, y, z;
  spvc_constant_id size = spvc_compiler_get_work_group_size_specialization_constants(c, &x, &y, &z);
  printf("model %d, size %u: %u %u %u, %u\n", spvc_compiler_get_execution_model(c), size, x.id, y.id, z.id,
         spvc_compiler_get_execution_mode_argument_by_index(c, SpvExecutionModeLocalSize, 1));
}

// The options are pairs that end in a zero. It prints which of the words in `sought` the output has.
static void compile(spvc_compiler c, const unsigned *options, const char *file, const char *const *sought) {
  spvc_compiler_options all;
  CHECK(spvc_compiler_create_compiler_options(c, &all));
  for (; *options; options += 2) CHECK(spvc_compiler_options_set_uint(all, options[0], options[1]));
  CHECK(spvc_compiler_install_compiler_options(c, all));
  const char *text;
  CHECK(spvc_compiler_compile(c, &text));
  FILE *out = fopen(file, "w");
  if (!out || fputs(text, out) < 0 || fclose(out)) exit(1);
  for (; *sought; sought++) printf("%s has `%s`: %d\n", file, *sought, strstr(text, *sought) != NULL);
}

static void to_glsl(void) {
  spvc_compiler c = create(SPVC_BACKEND_GLSL);
  spvc_variable_id dummy;
  const spvc_combined_image_sampler *pairs;
  size_t count;
  CHECK(spvc_compiler_build_dummy_sampler_for_combined_images(c, &dummy));
  CHECK(spvc_compiler_build_combined_image_samplers(c));
  CHECK(spvc_compiler_get_combined_image_samplers(c, &pairs, &count));
  for (size_t at = 0; at < count; at++) {
    printf("pair %u %u\n", pairs[at].image_id, pairs[at].sampler_id == dummy ? 0 : pairs[at].sampler_id);
    char name[32];
    snprintf(name, sizeof name, "pair%zu", at);
    spvc_compiler_set_name(c, pairs[at].combined_id, name);
    spvc_compiler_set_decoration(c, pairs[at].combined_id, SpvDecorationBinding, 10 + at);
  }
  EACH_RESOURCE(it) {
    if (kind == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER) spvc_compiler_set_member_name(c, it->base_type_id, 0, "renamed");
    if (kind != SPVC_RESOURCE_TYPE_SAMPLED_IMAGE) continue;
    printf("sampled `%s`\n", it->name);
    if (!strncmp(it->name, "pair", 4)) continue;
    spvc_compiler_unset_decoration(c, it->id, SpvDecorationDescriptorSet);
    spvc_compiler_set_decoration(c, it->id, SpvDecorationBinding, 29);
  }
  const spvc_specialization_constant *constants;
  CHECK(spvc_compiler_get_specialization_constants(c, &constants, &count));
  if (count && spvc_constant_set_scalar_u32)
    spvc_constant_set_scalar_u32(spvc_compiler_get_constant_handle(c, constants[0].id), 0, 0, 37);
  CHECK(spvc_compiler_add_header_line(c, "#define HEADER"));
  compile(c, (const unsigned[]){SPVC_COMPILER_OPTION_GLSL_VERSION, 430, 0}, "out.glsl",
          (const char *const[]){"#version 430", "binding = 10) uniform sampler2D pair0;", "pair1", "binding = 29",
                                ".renamed", "#define HEADER", NULL});
  EACH_RESOURCE(it) if (spvc_compiler_variable_is_depth_or_compare(c, it->id)) printf("%s compares\n", it->name);
}

static void to_hlsl(void) {
  spvc_compiler c = create(SPVC_BACKEND_HLSL);
  SpvExecutionModel model = spvc_compiler_get_execution_model(c);
  spvc_hlsl_resource_binding placed = {model, 0, 1, {1, 11}, {2, 12}, {3, 13}, {4, 14}};
  CHECK(spvc_compiler_hlsl_add_resource_binding(c, &placed));
  placed = (spvc_hlsl_resource_binding){model, SPVC_HLSL_PUSH_CONSTANT_DESC_SET, 0, {5, 15}, {0, 0}, {0, 0}, {0, 0}};
  CHECK(spvc_compiler_hlsl_add_resource_binding(c, &placed));
  CHECK(spvc_compiler_hlsl_add_vertex_attribute_remap(c, &(spvc_hlsl_vertex_attribute_remap){0, "NORMAL"}, 1));
  spvc_variable_id counts = spvc_compiler_hlsl_remap_num_workgroups_builtin(c);
  if (counts) spvc_compiler_set_decoration(c, counts, SpvDecorationDescriptorSet, 6);
  if (counts) spvc_compiler_set_decoration(c, counts, SpvDecorationBinding, 16);
  compile(c, (const unsigned[]){SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 51, 0}, "out.hlsl",
          (const char *const[]){"b11, space1", "u12, space2", "t13, space3", "s14, space4", "b15, space5", "b16, space6",
                                ": NORMAL", NULL});
  printf("used %d %d\n", spvc_compiler_hlsl_is_resource_used(c, model, 0, 1),
         spvc_compiler_hlsl_is_resource_used(c, model, 0, 9));
}

static void to_msl(int is_placed) {
  spvc_compiler c = create(SPVC_BACKEND_MSL);
  SpvExecutionModel model = spvc_compiler_get_execution_model(c);
  if (is_placed) {
    CHECK(spvc_compiler_msl_add_resource_binding(c, &(spvc_msl_resource_binding){model, 0, 1, 11, 12, 13}));
    CHECK(spvc_compiler_msl_add_resource_binding(
        c, &(spvc_msl_resource_binding){model, SPVC_MSL_PUSH_CONSTANT_DESC_SET, 0, 15, 0, 0}));
  }
  compile(c,
          (const unsigned[]){SPVC_COMPILER_OPTION_MSL_VERSION, 20100, SPVC_COMPILER_OPTION_MSL_SWIZZLE_TEXTURE_SAMPLES,
                             is_placed, SPVC_COMPILER_OPTION_MSL_CAPTURE_OUTPUT_TO_BUFFER,
                             model == SpvExecutionModelTessellationControl || (is_placed && !model), 0},
          "out.metal", (const char *const[]){"buffer(11)", "texture(12)", "sampler(13)", "buffer(15)", NULL});
  if (!is_placed) EACH_RESOURCE(it) {
    printf("%s: %d %d\n", it->name, (int)spvc_compiler_msl_get_automatic_resource_binding(c, it->id),
           (int)spvc_compiler_msl_get_automatic_resource_binding_secondary(c, it->id));
  }
  printf("%s needs %d %d %d %d %d, draws not %d, uses %d\n", spvc_compiler_get_cleansed_entry_point_name(c, "main", model),
         spvc_compiler_msl_needs_swizzle_buffer(c), spvc_compiler_msl_needs_buffer_size_buffer(c),
         spvc_compiler_msl_needs_output_buffer(c), spvc_compiler_msl_needs_patch_output_buffer(c),
         model && spvc_compiler_msl_needs_input_threadgroup_mem(c), spvc_compiler_msl_is_rasterization_disabled(c),
         spvc_compiler_msl_is_resource_used(c, model, 0, 1));
  for (unsigned location = 0; location < 4; location++) printf("%d", spvc_compiler_msl_is_shader_input_used(c, location));
  printf(" are the inputs in use\n");
}

int main(int count, char **arguments) {
  static SpvId words[1 << 20];
  FILE *file = fopen(arguments[count - 1], "rb");
  if (!file) return 1;
  size_t length = fread(words, sizeof *words, sizeof words / sizeof *words, file);
  fclose(file);
  CHECK(spvc_context_create(&context));
  printf("cut short: %d\n", spvc_context_parse_spirv(context, words, 3, &parsed));
  CHECK(spvc_context_parse_spirv(context, words, length, &parsed));
  reflect();
  if (count == 2) {
    to_glsl();
    if (spvc_compiler_get_execution_model(create(SPVC_BACKEND_NONE)) != SpvExecutionModelTessellationControl) to_hlsl();
    to_msl(0);
    to_msl(1);
  }
  spvc_context_destroy(context);
}
