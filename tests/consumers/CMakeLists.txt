# The subfolders are projects of their own, which routes.sh builds outside the checkout.
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "Python 3 was not found, so the examples and the ways to install are not tested")
    return()
endif()
set(examples ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/examples.py)

get_target_property(bullet_headers brz_bullet INTERFACE_INCLUDE_DIRECTORIES)
list(GET bullet_headers 0 bullet_headers)
set(environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} BULLET_HEADERS=${bullet_headers}
    CMAKE_GENERATOR=${CMAKE_GENERATOR} CMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
    CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
add_test(NAME docs_examples COMMAND ${examples})
set_tests_properties(docs_examples PROPERTIES LABELS release-only ENVIRONMENT "${environment}")

# Never built: it tells clang-tidy and editors how the programs are compiled.
execute_process(COMMAND ${examples} --print ${PROJECT_SOURCE_DIR}/README.md
    OUTPUT_FILE ${CMAKE_CURRENT_BINARY_DIR}/readme_example.inc COMMAND_ERROR_IS_FATAL ANY)
file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp)
add_library(consumers_sources OBJECT EXCLUDE_FROM_ALL ${sources})
brz_configure_target(consumers_sources)
target_include_directories(consumers_sources PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(consumers_sources PRIVATE brisance::bullet)

if(NOT (BRZ_INSTALL AND BRZ_BUILD_SHARED AND BRZ_BUILD_APP AND TARGET brisance::bullet_double))
    return()
endif()

add_executable(consumers_geometry geometry.c)
brz_configure_target(consumers_geometry)
target_link_libraries(consumers_geometry PRIVATE brisance::core)

foreach(route c cxx pkg_config symbols archives embedded)
    add_test(NAME consumers_${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/routes.sh ${route}
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} $<TARGET_FILE:consumers_geometry>)
    set_tests_properties(consumers_${route} PROPERTIES
        LABELS release-only TIMEOUT 1200 ENVIRONMENT "${environment}")
endforeach()
# It compiles the library anew, so it starts first.
set_tests_properties(consumers_embedded PROPERTIES COST 100 LABELS "release-only;slow")
