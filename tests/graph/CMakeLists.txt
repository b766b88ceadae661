brz_add_tests()
