/* Uses each part of the interface, and fails unless it gets what it expects. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include <hachure.h>

static const char LIT[] =
    "#include \"lib/tint.h\"\n"
    "Texture2D map : register(t1);\n"
    "float4 place(float4 p : P) : SV_Position { return p; }\n"
    "float4 paint(float4 p : SV_Position) : SV_Target { return tint * map[p.xy]; }\n";

static const char *const FILES[][2] = {
    {"lib/tint.h", "#include \"red.h\"\nstatic const float4 tint = float4(red, 0, 0, 1);"},
    {"lib/red.h", "static const float red = RED;"},
};

/* Finds a file of FILES beside the one that includes it. */
static bool resolve(void *user, const char *name, const char *from, bool is_quoted, HachureFile *found) {
    (void)user;
    const char *slash = is_quoted ? strrchr(from, '/') : NULL;
    size_t folder = slash ? (size_t)(slash + 1 - from) : 0;
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        if (strncmp(FILES[i][0], from, folder) == 0 && strcmp(FILES[i][0] + folder, name) == 0) {
            *found = (HachureFile){FILES[i][0], (const uint8_t *)FILES[i][1], strlen(FILES[i][1])};
            return true;
        }
    }
    return false;
}

/* The simpler callback, which here gives `user` for every name. */
static const uint8_t *include(void *user, const char *name, const char *from, size_t *size) {
    (void)name, (void)from;
    *size = strlen(user);
    return user;
}

/* Whether the output, or failing that the messages, hold `expected`. */
static bool holds(const HachureResult *result, const char *expected) {
    const char *text = hachure_result_data(result) ? hachure_result_data(result) : hachure_result_messages(result);
    bool found = strstr(text, expected) != NULL;
    fputs(text, found ? stdout : stderr);
    return found;
}

static bool gives(HachureResult *result, const char *expected) {
    bool found = holds(result, expected);
    hachure_result_free(result);
    return found;
}

static bool compiles_one_stage(const HachureOptions *shared) {
    const uint8_t *source = (const uint8_t *)LIT;
    HachureOptions *options = hachure_options_clone(shared);
    hachure_options_set(options, "entry", "paint");
    hachure_options_set(options, "shift-registers", "t=10");
    hachure_options_set(options, "keep-bindings", "true");

    HachureResult *metal = hachure_compile("lit.hlsl", source, strlen(LIT), "msl", options);
    const HachureSlot *slot = hachure_result_slot(metal, 0);
    bool good = slot && strcmp(slot->name, "map") == 0 && slot->index == 11 && !hachure_result_slot(metal, 1);
    good &= gives(metal, "0.75");
    good &= gives(hachure_reflect("lit.hlsl", source, strlen(LIT), "msl", options), "separate_images");

    char header[] = "static const float4 tint = 0.125;";
    hachure_options_set_includer(options, include, header);
    good &= gives(hachure_compile("lit.hlsl", source, strlen(LIT), "wgsl", options), "0.125");
    hachure_options_free(options);
    return good;
}

static bool compiles_a_pipeline(const HachureOptions *options) {
    HachureInput input = {"lit.hlsl", (const uint8_t *)LIT, strlen(LIT), NULL, NULL};
    HachureResult *pipeline = hachure_compile_pipeline(&input, 1, "dxil:6.0", options);
    const HachureResult *fragment = hachure_result_stage(pipeline, 1);
    bool good = fragment && memcmp(hachure_result_data(fragment), "DXBC", 4) == 0 && !hachure_result_stage(pipeline, 2);
    return gives(pipeline, "vertex_attributes") && good;
}

static bool helps_an_editor(const HachureOptions *options) {
    const uint8_t *source = (const uint8_t *)LIT, *slip = (const uint8_t *)"float x = normalise(1);";
    size_t at_tint = (size_t)(strstr(LIT, "tint *") - LIT);
    bool good = gives(hachure_hover("lit.hlsl", source, strlen(LIT), NULL, at_tint, NULL, options), "float4 tint");
    good &= gives(hachure_complete("lit.hlsl", source, strlen(LIT), NULL, at_tint, NULL, options), "\"red\"");
    return gives(hachure_analyze("a.hlsl", slip, strlen((const char *)slip), NULL, options), "Change to `normalize`") && good;
}

/* Each thread compiles a permutation of its own. The copies of the options share what has been checked of the headers. */
static void *compiles_a_permutation(void *shared) {
    static atomic_int threads;
    char macro[16];
    snprintf(macro, sizeof macro, "RED=0.%d25", 1 + 5 * (threads++ % 2));
    HachureOptions *options = hachure_options_clone(shared);
    hachure_options_set(options, "define", macro);
    hachure_options_set(options, "entry", "paint");
    bool good = gives(hachure_compile("lit.hlsl", (const uint8_t *)LIT, strlen(LIT), "msl", options), macro + 4);
    hachure_options_free(options);
    return good ? shared : NULL;
}

static bool compiles_on_many_threads(void) {
    HachureOptions *options = hachure_options_new();
    hachure_options_set_memory(options, 16 << 20);
    hachure_options_set_resolver(options, resolve, NULL);
    pthread_t threads[4];
    size_t started = 0, passed = 0;
    while (started < 4 && pthread_create(&threads[started], NULL, compiles_a_permutation, options) == 0) started++;
    for (size_t i = 0; i < started; i++) {
        void *outcome = NULL;
        passed += pthread_join(threads[i], &outcome) == 0 && outcome;
    }
    hachure_options_free(options);
    return passed == 4;
}

int main(void) {
    const uint8_t *source = (const uint8_t *)LIT;
    HachureOptions *options = hachure_options_new();
    hachure_options_set(options, "define", "RED=0.75");
    hachure_options_set_resolver(options, resolve, NULL);

    bool good = compiles_one_stage(options) && compiles_a_pipeline(options);
    good &= helps_an_editor(options) && compiles_on_many_threads();
    good &= gives(hachure_preprocess("lit.hlsl", source, strlen(LIT), NULL, options), "red = 0.75");
    good &= gives(hachure_entry_points("lit.hlsl", source, strlen(LIT), options), "\"place\"");
    good &= gives(hachure_options_list(), "argument-buffers");
    good &= gives(hachure_compile("lit.hlsl", source, strlen(LIT), "msl", NULL), "lit.hlsl:1:");
    hachure_options_free(options);
    return good ? 0 : 1;
}
