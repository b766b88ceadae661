# C++ hosts with their own Bullet world. Each is compiled for both precisions, but under the
# sanitizers only `leaving` is, which is the one about lifetimes.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${tests})
    get_filename_component(stem ${source} NAME_WE)
    string(REGEX REPLACE "_test$" "" name host_${stem})
    brz_add_test_program(${name} SOURCES ${source} LIBRARIES brisance::bullet)
    if(TARGET brisance::bullet_double AND (NOT BRZ_SANITIZE OR name STREQUAL host_leaving))
        brz_add_test_program(${name}_double SOURCES ${source} LIBRARIES brisance::bullet_double)
    endif()
endforeach()

# Unoptimised, they compile in half the time.
set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)
