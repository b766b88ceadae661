brz_add_tests(BULLET)

foreach(name rest worlds)
    set_source_files_properties(${name}_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
    brz_add_test_program(debris_${name} SOURCES ${name}_test.cpp LIBRARIES brisance::bullet)
endforeach()
