// Prints what a program can tell of shaderc's library. The original and the stand-in must print the same.
#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static shaderc_compiler_t compiler;
static int unreleased;

// Prints the status, and whether the assembly has `sought`. It takes the options.
static void show(shaderc_compile_options_t options, shaderc_shader_kind kind, const char *source, const char *sought) {
  shaderc_compilation_result_t result =
      shaderc_compile_into_spv_assembly(compiler, source, strlen(source), kind, "main.glsl", "shade", options);
  char *text = strndup(shaderc_result_get_length(result) ? shaderc_result_get_bytes(result) : "",
                       shaderc_result_get_length(result));
  printf("%s: status %d, found %d, warns %d\n", sought, shaderc_result_get_compilation_status(result),
         strstr(text, sought) != NULL, shaderc_result_get_num_warnings(result) > 0);
  free(text);
  shaderc_result_release(result);
  shaderc_compile_options_release(options);
}

// Shows a source under fresh options, `o`, after the calls in the other arguments.
#define SHOW(kind, source, sought, ...)                                                                                \
  do {                                                                                                                 \
    shaderc_compile_options_t o = shaderc_compile_options_initialize();                                                \
    __VA_ARGS__;                                                                                                       \
    show(o, kind, source, sought);                                                                                     \
  } while (0)
#define SET(name, ...) shaderc_compile_options_set_##name(o, ##__VA_ARGS__)

static shaderc_include_result *resolve(void *user, const char *name, int type, const char *from, size_t depth) {
  printf("%s: %s from %s, type %d, depth %zu\n", (const char *)user, name, from, type, depth);
  const char *content = name[0] == 'a' ? "#include <b>\n" : "layout(local_size_x = 7) in;\n";
  const char *found = name[0] == 'a' ? "/a" : name[0] == 'b' ? "/b" : "";
  shaderc_include_result *result = malloc(sizeof *result);
  *result = (shaderc_include_result){found, strlen(found), content, strlen(content), NULL};
  unreleased++;
  return result;
}

static void release(void *user, shaderc_include_result *result) {
  (void)user;
  unreleased--;
  free(result);
}

static const char EMPTY[] = "#version 450\nvoid main() {}";
static const char PRAGMA[] = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}";
static const char MACRO[] = "#version 450\nlayout(local_size_x = N + 1) in; void main() {}";
static const char WARNS[] = "#version 450\n#extension GL_XYZ_unknown : enable\nvoid main() {}";
static const char LOOSE[] = "#version 450\nuniform vec4 k; in vec4 p; void main() { gl_Position = min(k, p); }";
static const char HLSL[] = "Texture2D t : register(t1); Texture2D idle : register(t5); SamplerState s : register(s2);"
                           "float4 shade(float x : X) : SV_Position { return t.SampleLevel(s, half(x) * half(x), 0); }";

static void stages(void) {
  SHOW(shaderc_glsl_infer_from_source, EMPTY, "OpEntryPoint", (void)0);
  SHOW(shaderc_glsl_infer_from_source, PRAGMA, "GLCompute", (void)0);
  SHOW(shaderc_glsl_default_vertex_shader, PRAGMA, "GLCompute", (void)0);
  SHOW(shaderc_glsl_default_fragment_shader, EMPTY, "Fragment", (void)0);
  SHOW(shaderc_vertex_shader, PRAGMA, "Vertex %main \"main\"", (void)0);
  const char *ray = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}";
  SHOW(shaderc_miss_shader, ray, "Miss", SET(target_env, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2));
  SHOW(shaderc_glsl_default_callable_shader, ray, "Callable", SET(target_spirv, shaderc_spirv_version_1_4));
}

static void glsl(void) {
  shaderc_shader_kind vertex = shaderc_vertex_shader, compute = shaderc_compute_shader;
  SHOW(compute, MACRO, "LocalSize 6", shaderc_compile_options_add_macro_definition(o, "N", 1, "3", 1),
       shaderc_compile_options_add_macro_definition(o, "NOT", 1, "55", 1));
  SHOW(compute, MACRO, "LocalSize 1", shaderc_compile_options_add_macro_definition(o, "N", 1, NULL, 0));
  SHOW(compute, "#version 450\n#include \"a\"\nvoid main() {}", "LocalSize 7",
       SET(include_callbacks, resolve, release, "found"));
  SHOW(compute, "#version 450\n#include \"c\"\n", "Op", SET(include_callbacks, resolve, release, "missing"));
  SHOW(vertex, WARNS, "Op", (void)0);
  SHOW(vertex, WARNS, "Op", SET(warnings_as_errors));
  SHOW(vertex, WARNS, "Op", SET(warnings_as_errors), SET(suppress_warnings));
  SHOW(vertex, "#version 100\nvoid main() {}", "Op", (void)0);
  SHOW(vertex, "void main() {}", "ESSL 310", SET(forced_version_profile, 310, shaderc_profile_es));
  SHOW(vertex, EMPTY, "OpName", SET(optimization_level, shaderc_optimization_level_size));
  SHOW(vertex, EMPTY, "Version: 1.6", SET(target_env, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3));
  SHOW(vertex, LOOSE, "%k Location 0", SET(target_env, shaderc_target_env_opengl, 0), SET(auto_map_locations, true));
  SHOW(vertex, LOOSE, "NMin", SET(vulkan_rules_relaxed, true), SET(auto_map_locations, true),
       SET(auto_bind_uniforms, true), SET(nan_clamp, true));
}

static void hlsl(void) {
#define SHOW_HLSL(sought, ...)                                                                                         \
  SHOW(shaderc_vertex_shader, HLSL, sought, SET(source_language, shaderc_source_language_hlsl), __VA_ARGS__)
  SHOW_HLSL("\"shade\"", (void)0);
  SHOW_HLSL("Binding 9", SET(hlsl_register_set_and_binding, "t1", "3", "9"));
  SHOW_HLSL("Binding 9", SET(hlsl_register_set_and_binding_for_stage, shaderc_fragment_shader, "t1", "3", "9"));
  SHOW_HLSL("Binding 21", SET(hlsl_io_mapping, true), SET(binding_base, shaderc_uniform_kind_texture, 20));
  SHOW_HLSL("Binding 5", SET(preserve_bindings, true));
  SHOW_HLSL("Binding 2", SET(auto_combined_image_sampler, true));
  SHOW_HLSL("OpFNegate", SET(invert_y, true));
  SHOW_HLSL("Float16", SET(hlsl_16bit_types, true));
  SHOW_HLSL("UserSemantic", SET(hlsl_functionality1, true));
}

static void *compile_often(void *options) {
  size_t successes = 0;
  for (int round = 0; round < 20; round++) {
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, EMPTY, strlen(EMPTY), shaderc_vertex_shader, "a", "main", options);
    successes += *(const uint32_t *)shaderc_result_get_bytes(result) == 0x07230203;
    shaderc_result_release(result);
  }
  return (void *)successes;
}

int main(void) {
  compiler = shaderc_compiler_initialize();
  stages();
  glsl();
  hlsl();

  shaderc_compilation_result_t result = shaderc_assemble_into_spv(compiler, "OpNonsense", 10, NULL);
  printf("assembly: status %d\n", shaderc_result_get_compilation_status(result));
  shaderc_result_release(result);

  shaderc_compile_options_t shared = shaderc_compile_options_clone(NULL);
  pthread_t threads[4];
  for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, compile_often, shared);
  for (int at = 0; at < 4; at++) {
    void *successes;
    pthread_join(threads[at], &successes);
    printf("thread: %zu\n", (size_t)successes);
  }
  shaderc_compile_options_release(shared);
  shaderc_compiler_release(compiler);
  return unreleased;
}
