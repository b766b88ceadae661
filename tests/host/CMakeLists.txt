# C++ hosts with their own Bullet world. Bullet's headers are slow to compile, so they are not
# optimised, and the sanitizers take only those that are about lifetimes.
set(single attach frame joints leaving mismatch shapes)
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

# These also use parts of Bullet that the library does not, from beside the Bullet that it links.
get_target_property(bullet_libraries brz_bullet INTERFACE_LINK_LIBRARIES)
list(GET bullet_libraries 0 bullet_folder)
get_filename_component(bullet_folder ${bullet_folder} DIRECTORY)
foreach(library SoftBody WorldImporter FileLoader)
    find_library(BRZ_BULLET_${library} Bullet${library} PATHS ${bullet_folder} NO_DEFAULT_PATH)
    mark_as_advanced(BRZ_BULLET_${library})
endforeach()

# brz_add_game_test(NAME [LIBRARY]...)
function(brz_add_game_test name)
    if(ARGN MATCHES NOTFOUND)
        message(STATUS "host_${name} is left out, for want of Bullet's soft bodies or its extras")
        return()
    endif()
    set_source_files_properties(${name}_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
    brz_add_test_program(host_${name} SOURCES ${name}_test.cpp LIBRARIES ${ARGN} brisance::bullet)
endfunction()

brz_add_game_test(serializing ${BRZ_BULLET_WorldImporter} ${BRZ_BULLET_FileLoader})
