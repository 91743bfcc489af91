// The C interface of hachure, written by `cargo xtask header`.
//
// Every function may be called from any thread, and options may be shared while nothing changes them. Unless its
// comment says otherwise, a pointer must be valid and not null, and a string ends in a NUL and is UTF-8.

#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// How to compile. Options also keep the headers that have been checked under them, or under any of their copies, so that
// each is checked only once. That changes no result.
typedef struct HachureOptions HachureOptions;

// What one compilation made.
typedef struct HachureResult HachureResult;

// One source of a pipeline.
typedef struct HachureInput {
  const char *name;
  const uint8_t *source;
  size_t size;
  // As for `--stage`. It may be null, like `entry`; the source then gives all the stages that it has.
  const char *stage;
  const char *entry;
} HachureInput;

// A file that a resolver has found. What it points to need only last until the next call.
typedef struct HachureFile {
  // Its one name, however it is reached. Messages show it, `#pragma once` goes by it, and it is the `from` of the
  // file's own includes. If it is left null, it is the name that was asked for.
  const char *name;
  const uint8_t *data;
  size_t size;
} HachureFile;

// Finds the file that `name` means in the file `from`, where it stands in quotes or else in angle brackets. It fills in
// `found` and returns true, or returns false.
typedef bool (*HachureResolver)(void *user,
                                const char *name,
                                const char *from,
                                bool is_quoted,
                                struct HachureFile *found);

// Finds the file that `name` means in the file `from`. It returns the bytes and sets `size`, or returns null. The
// bytes need only last until the next call.
typedef const uint8_t *(*HachureIncluder)(void *user,
                                          const char *name,
                                          const char *from,
                                          size_t *size);

// Where DXIL or a shading language binds one resource. Each number that it lacks is -1.
typedef struct HachureSlot {
  // What the output calls it.
  const char *name;
  // `UniformBuffer`, `StorageBuffer`, `PushConstants`, `Texture`, `StorageTexture`, `Sampler` or
  // `AccelerationStructure`.
  const char *kind;
  // The binding, register or index.
  uint32_t index;
  // The set, register space or argument buffer.
  int64_t space;
  // Its set in the input.
  int64_t set;
  // Its binding in the input.
  int64_t binding;
  // The set of the sampler that OpenGL joins to a texture.
  int64_t sampler_set;
  // The binding of that sampler.
  int64_t sampler_binding;
} HachureSlot;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Checks HLSL, GLSL or WGSL as it is read for `target`, which may be null. The source may be a header, and may have any
// errors. The output is a JSON object of its `problems`, with their places and fixes, and its `inactive` regions.
struct HachureResult *hachure_analyze(const char *name,
                                      const uint8_t *source,
                                      size_t size,
                                      const char *target,
                                      const struct HachureOptions *options);

// Tells of the name at the byte `offset` of `file`, which is one of the source's includes, or null for the source itself.
// The output is a JSON object of its `place`, its declaration as `code`, and `notes`; or null.
struct HachureResult *hachure_hover(const char *name,
                                    const uint8_t *source,
                                    size_t size,
                                    const char *file,
                                    size_t offset,
                                    const char *target,
                                    const struct HachureOptions *options);

// Lists the names that may stand at such an offset, the nearest first, whatever has been typed of the word. The output is
// a JSON array of `name`, `kind` and `detail`.
struct HachureResult *hachure_complete(const char *name,
                                       const uint8_t *source,
                                       size_t size,
                                       const char *file,
                                       size_t offset,
                                       const char *target,
                                       const struct HachureOptions *options);

// Compiles `source` for `target`, which is spelt as for `--to`. The extension of `name` may tell the language.
// `options` may be null, here and below. The result never is; free it with `hachure_result_free`.
struct HachureResult *hachure_compile(const char *name,
                                      const uint8_t *source,
                                      size_t size,
                                      const char *target,
                                      const struct HachureOptions *options);

// Gives the reflection of `source` as JSON. It lists the slots that `target` would have in place of those of its
// language's default version. `target` may be null.
struct HachureResult *hachure_reflect(const char *name,
                                      const uint8_t *source,
                                      size_t size,
                                      const char *target,
                                      const struct HachureOptions *options);

// Gives the entry points of `source` as a JSON array of `name` and `stage`, whichever the options choose.
struct HachureResult *hachure_entry_points(const char *name,
                                           const uint8_t *source,
                                           size_t size,
                                           const struct HachureOptions *options);

// Gives the text of HLSL or GLSL with its includes read and its macros expanded, as it is when it is compiled for
// `target`. That may be null, and is then SPIR-V.
struct HachureResult *hachure_preprocess(const char *name,
                                         const uint8_t *source,
                                         size_t size,
                                         const char *target,
                                         const struct HachureOptions *options);

// Compiles the stages of `count` inputs so that they fit each other. The result's output is the pipeline's
// description as JSON, and `hachure_result_stage` gives each stage's.
struct HachureResult *hachure_compile_pipeline(const struct HachureInput *inputs,
                                               size_t count,
                                               const char *target,
                                               const struct HachureOptions *options);

// The default options. Free them with `hachure_options_free`.
struct HachureOptions *hachure_options_new(void);

// A copy, to which a permutation can add. It shares the checked headers. Free it with `hachure_options_free`.
struct HachureOptions *hachure_options_clone(const struct HachureOptions *options);

// Forgets the headers that these options keep, and from now on forgets them whenever they have grown past about so many
// `bytes`. The default is 512 MiB. Only the copies that are made after this share them.
void hachure_options_set_memory(struct HachureOptions *options,
                                size_t bytes);

// `options` may be null.
void hachure_options_free(struct HachureOptions *options);

// Sets an option by the name of the command's long flag. A flag takes `true` or `false`. After a mistake it returns
// false, and compiling with these options fails with a message that names it.
bool hachure_options_set(struct HachureOptions *options,
                         const char *key,
                         const char *value);

// Lists every option as JSON, with its help and its values. Free the result with `hachure_result_free`.
struct HachureResult *hachure_options_list(void);

// Copies a file for `#include` to find. `name` is its path, with `/` between folders: a name in quotes is looked for
// beside the including file, then in each `include-directory`, then as it is spelt.
void hachure_options_add_file(struct HachureOptions *options,
                              const char *name,
                              const uint8_t *data,
                              size_t size);

// Includes are looked for among the added files, then by `resolver`, then on disk if there is an `include-directory`.
// It takes the place of any includer.
void hachure_options_set_resolver(struct HachureOptions *options,
                                  HachureResolver resolver,
                                  void *user);

// Like `hachure_options_set_resolver`, for a callback whose files are called what `#include` calls them.
void hachure_options_set_includer(struct HachureOptions *options,
                                  HachureIncluder includer,
                                  void *user);

// The output, or null if the compilation failed. It is aligned for `uint32_t`, and a NUL follows it.
const void *hachure_result_data(const struct HachureResult *result);

// The size of the output in bytes.
size_t hachure_result_size(const struct HachureResult *result);

// The errors and warnings as the command prints them.
const char *hachure_result_messages(const struct HachureResult *result);

// The errors and warnings as a JSON array.
const char *hachure_result_messages_json(const struct HachureResult *result);

// A slot of the output, counting from 0, or null past the last. SPIR-V has none: it keeps the bindings of reflection.
const struct HachureSlot *hachure_result_slot(const struct HachureResult *result,
                                              size_t index);

// The slots as a JSON array, in the form that reflection has them.
const char *hachure_result_slots_json(const struct HachureResult *result);

// The output and the slots of a pipeline's stage, counting from 0 in the order in which they run, or null past the
// last. It is freed with the pipeline's result.
const struct HachureResult *hachure_result_stage(const struct HachureResult *result,
                                                 size_t index);

// Frees the result and all that was got from it. `result` may be null.
void hachure_result_free(struct HachureResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
