/* Files by their UTF-8 names. It also runs on Windows, so it needs none of the models' libraries.
 */
#include "io/file.h"
#include "io/system.h"
#include "support/check.h"

#include <errno.h>
#include <string.h>

#if defined(_WIN32)
#include <io.h>
#endif

#define NAME "br\xc3\xbb-\xe5\xa3\x81-\xf0\x9f\xa7\xb1.bin"

static Context context;

static int set_up(void **state) {
    (void)state;
    brz_context_init(&context);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    brz_remove_file(NAME);
    brz_context_free(&context);
    return 0;
}

static void assert_holds(const char *path, const char *text) {
    char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(brz_read_file(&context, path, &bytes, &size), BRZ_OK);
    assert_int_equal(size, strlen(text));
    assert_string_equal(bytes, text);
    brz_free(&context, bytes);
}

static void assert_unreadable(const char *path, const char *cause) {
    char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(brz_read_file(&context, path, &bytes, &size), BRZ_ERROR_FILE);
    assert_non_null(strstr(context.error.message, path));
    assert_non_null(strstr(context.error.message, cause));
}

static void a_file_keeps_its_name_and_its_bytes(void **state) {
    (void)state;
    const char *text = "a\nb\r\n\x1a.";
    assert_int_equal(brz_write_file(&context, NAME, text, strlen(text)), BRZ_OK);
    assert_holds("./" NAME, text);
#if defined(_WIN32)
    assert_int_equal(_waccess(L"br\u00fb-\u58c1-\U0001f9f1.bin", 0), 0);
    assert_holds(".\\" NAME, text);
#endif
    brz_remove_file(NAME);
    assert_unreadable(NAME, "No such file");
}

static void a_file_is_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    assert_int_equal(brz_write_file(&context, NAME, "old", 3), BRZ_OK);
    assert_null(brz_open_stream(NAME, STREAM_CREATE));
    assert_int_equal(errno, EEXIST);
    OutputFile files[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(brz_output_open(&context, NAME, &files[i]), BRZ_OK);
        assert_true(fputs(i == 0 ? "dropped" : "new", files[i].stream) >= 0);
    }
    brz_output_discard(&context, &files[0]);
    assert_holds(NAME, "old");
    assert_int_equal(brz_output_commit(&context, &files[1]), BRZ_OK);
    assert_holds(NAME, "new");
}

static void what_is_no_file_is_refused_with_the_cause(void **state) {
    (void)state;
    assert_unreadable(".", "it is a folder");
    assert_int_equal(brz_write_file(&context, "", "x", 1), BRZ_ERROR_FILE);
    assert_int_equal(brz_write_file(&context, "missing/" NAME, "x", 1), BRZ_ERROR_FILE);
    assert_non_null(strstr(context.error.message, "No such file"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_file_keeps_its_name_and_its_bytes),
                                       cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
                                       cmocka_unit_test(what_is_no_file_is_refused_with_the_cause)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
