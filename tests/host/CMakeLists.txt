# C++ hosts with their own Bullet world. Bullet's headers are slow to compile, so they are not
# optimised, and the sanitizers take only those that are about lifetimes.
set(single attach joints leaving mismatch shapes)
set(double attach joints shapes)
if(BRZ_SANITIZE)
    set(single joints leaving)
    set(double leaving)
endif()

foreach(name ${single})
    set_source_files_properties(${name}_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
    brz_add_test_program(host_${name} SOURCES ${name}_test.cpp LIBRARIES brisance::bullet)
    if(name IN_LIST double AND TARGET brisance::bullet_double)
        brz_add_test_program(host_${name}_double SOURCES ${name}_test.cpp LIBRARIES brisance::bullet_double)
    endif()
endforeach()
