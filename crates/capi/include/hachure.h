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

// How to compile.
typedef struct HachureOptions HachureOptions;

// What one compilation made.
typedef struct HachureResult HachureResult;

// Finds the file that `name` means in the file `from`. It returns the bytes and sets `size`, or returns null. The
// bytes need only last until the next call.
typedef const uint8_t *(*HachureIncluder)(void *user,
                                          const char *name,
                                          const char *from,
                                          size_t *size);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The default options. Free them with `hachure_options_free`.
struct HachureOptions *hachure_options_new(void);

// `options` may be null.
void hachure_options_free(struct HachureOptions *options);

// Sets an option by its name, as the manual lists them, or adds an `include-directory`. After a mistake it returns
// false, and compiling with these options fails with a message that names it.
bool hachure_options_set(struct HachureOptions *options,
                         const char *key,
                         const char *value);

// Copies a file for `#include "name"` to find.
void hachure_options_add_file(struct HachureOptions *options,
                              const char *name,
                              const uint8_t *data,
                              size_t size);

// Includes are looked for among the added files, then by `includer`, then on disk if there is an `include-directory`.
void hachure_options_set_includer(struct HachureOptions *options,
                                  HachureIncluder includer,
                                  void *user);

// Compiles `source` for `target`, which is spelt as for `--to`. The extension of `name` may tell the language.
// `options` may be null. The result never is; free it with `hachure_result_free`.
struct HachureResult *hachure_compile(const char *name,
                                      const uint8_t *source,
                                      size_t size,
                                      const char *target,
                                      const struct HachureOptions *options);

// The output, or null if the compilation failed. It is aligned for `uint32_t`, and a NUL follows it.
const void *hachure_result_data(const struct HachureResult *result);

// The size of the output in bytes.
size_t hachure_result_size(const struct HachureResult *result);

// The errors and warnings as the command prints them.
const char *hachure_result_messages(const struct HachureResult *result);

// The errors and warnings as a JSON array.
const char *hachure_result_messages_json(const struct HachureResult *result);

// Frees the result and all that was got from it. `result` may be null.
void hachure_result_free(struct HachureResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
