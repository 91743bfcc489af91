/* Compiles a shader whose include comes from a callback, then a broken one. */
#include <stdio.h>
#include <string.h>

#include <hachure.h>

static const uint8_t *find_include(void *user, const char *name, const char *from, size_t *size) {
    (void)from;
    *size = strlen(user);
    return strcmp(name, "tint.h") == 0 ? user : NULL;
}

/* Returns whether the output, or failing that the messages, hold `expected`. */
static bool compiles_to(const char *source, const HachureOptions *options, const char *expected) {
    HachureResult *result = hachure_compile("tint.hlsl", (const uint8_t *)source, strlen(source), "msl", options);
    const char *text = hachure_result_data(result) ? hachure_result_data(result) : hachure_result_messages(result);
    bool found = strstr(text, expected) != NULL;
    puts(text);
    hachure_result_free(result);
    return found;
}

int main(void) {
    char header[] = "static const float4 tint = float4(RED, 0, 0, 1);";
    HachureOptions *options = hachure_options_new();
    hachure_options_set(options, "define", "RED=0.75");
    hachure_options_set_includer(options, find_include, header);

    bool good = compiles_to("#include \"tint.h\"\nfloat4 main() : SV_Target { return tint; }", options, "0.75");
    bool bad = compiles_to("float4 main() : SV_Target { return missing; }", NULL, "tint.hlsl:1:36: error");
    hachure_options_free(options);
    return good && bad ? 0 : 1;
}
