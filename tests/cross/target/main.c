/* Runs the test program that its argument names. TESTS lists them. */
#include <stdio.h>
#include <string.h>

#ifndef TESTS
#define TESTS
#endif

#define TEST(name) int name(void);
TESTS
#undef TEST

int main(int count, char **words) {
    const char *wanted = count == 2 ? words[1] : "";
#define TEST(name)                                                                                 \
    if (strcmp(wanted, #name) == 0) {                                                              \
        return name();                                                                             \
    }
    TESTS(void) fprintf(stderr, "no test is named '%s'\n", wanted);
    return 2;
}
