brz_add_tests(BULLET)
