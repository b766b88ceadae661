brz_add_tests(BULLET)

brz_add_test_program(physics_host SOURCES host_test.cpp LIBRARIES brisance::bullet)
set_source_files_properties(host_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
