brz_add_tests(BULLET)

brz_add_test_program(structure_host SOURCES host_test.cpp LIBRARIES brisance::bullet)
if(TARGET brisance::bullet_double)
    brz_add_test_program(structure_host_double
        SOURCES host_test.cpp LIBRARIES brisance::bullet_double)
endif()
if(TARGET brisance::io)
    brz_add_test_program(structure_files
        SOURCES files/files_test.c LIBRARIES structure_helpers brisance::io brisance::bullet)
endif()
set_tests_properties(structure_scale PROPERTIES LABELS release-only)
if(TARGET structure_scale_double)
    set_tests_properties(structure_scale_double structure_random_double
        PROPERTIES LABELS release-only)
endif()

brz_add_test_program(structure_memory SOURCES memory_test.cpp LIBRARIES brisance::bullet)
set_tests_properties(structure_memory PROPERTIES LABELS release-only)
