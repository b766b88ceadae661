// This file sees Bullet's headers in the precision that the library was not built for.
#ifdef BT_USE_DOUBLE_PRECISION
#undef BT_USE_DOUBLE_PRECISION
#define WORDS "has float precision, and this library was built for double"
#else
#define BT_USE_DOUBLE_PRECISION
#define WORDS "has double precision, and this library was built for float"
#endif

#include <brisance/bullet.hpp>

#include "support/check.h"

#include <cstring>

namespace {

void the_other_precision_is_refused_before_the_world_is_read(void **) {
    alignas(16) char not_a_world = 0;
    brz_error error;
    assert_null(brz::attach(reinterpret_cast<btDiscreteDynamicsWorld *>(&not_a_world), &error));
    assert_int_equal(error.status, BRZ_ERROR_MISMATCH);
    assert_non_null(std::strstr(error.message, WORDS));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_other_precision_is_refused_before_the_world_is_read)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
