/* Stands in for libFuzzer: each file in the folder that is given is one test of the fuzzer. */
#include "fuzz/fuzz.h"
#include "support/art.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

static const char *folder;

/* The copy has the exact size, so that AddressSanitizer sees a read past the end. */
static void replay(void **state) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, (const char *)*state);
    size_t size = 0;
    const char *bytes = read_whole_file(path, &size);
    assert_non_null(bytes);
    uint8_t *copy = malloc(size + !size);
    assert_non_null(copy);
    LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size);
    free(copy);
}

static int is_input(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

int main(int argc, char **argv) {
    struct dirent **entries = NULL;
    folder = argv[argc - 1];
    int count = scandir(folder, &entries, is_input, alphasort);
    struct CMUnitTest *tests = count > 0 ? calloc((size_t)count, sizeof *tests) : NULL;
    if (!tests) {
        (void)fprintf(stderr, "%s is not a folder of inputs\n", folder);
        return 1;
    }
    for (int i = 0; i < count; i++) {
        tests[i] = (struct CMUnitTest){entries[i]->d_name, replay, NULL, NULL, entries[i]->d_name};
    }
    int failures = _cmocka_run_group_tests(folder, tests, (size_t)count, NULL, NULL);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    free(tests);
    return failures != 0;
}
