# Each NAME_fuzzer.c makes the test fuzz_NAME, which replays the files in the folder NAME. In the
# `fuzz` preset it also makes the libFuzzer program NAME_fuzzer, and the test fuzz_NAME_search.
if(NOT TARGET brz_app)
    return()
endif()
set(BRZ_FUZZ_SECONDS 0 CACHE STRING "How long CTest runs each fuzzer; 0 builds none (needs Clang)")

add_library(fuzz_replay OBJECT replay.c)
brz_configure_target(fuzz_replay)
target_link_libraries(fuzz_replay PRIVATE brz_test_support)

set(libraries_of_baseline brz_app)
set(libraries_of_mesh brisance::bullet)
set(libraries_of_model brisance::io)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.c)
foreach(source ${sources})
    string(REGEX REPLACE ".*/(.*)_fuzzer\\.c$" "\\1" name ${source})
    set(libraries brisance::io brisance::bullet)
    if(DEFINED libraries_of_${name})
        set(libraries ${libraries_of_${name}})
    endif()
    set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    add_library(fuzz_${name}_object OBJECT ${source})
    brz_configure_target(fuzz_${name}_object)
    target_link_libraries(fuzz_${name}_object PRIVATE brz_test_support ${libraries})
    set(object $<TARGET_OBJECTS:fuzz_${name}_object>)

    add_executable(fuzz_${name} ${object} $<TARGET_OBJECTS:fuzz_replay>)
    brz_configure_target(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE brz_test_support ${libraries})
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${seeds})
    set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 300)
    if(NOT BRZ_FUZZ_SECONDS)
        continue()
    endif()

    add_executable(${name}_fuzzer ${object})
    brz_configure_target(${name}_fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE brz_test_support ${libraries})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_test(NAME fuzz_${name}_search
        COMMAND ${name}_fuzzer -seed=1 -max_total_time=${BRZ_FUZZ_SECONDS} -timeout=120 -rss_limit_mb=6000
            -verbosity=0 -artifact_prefix=${name}- ${name} ${seeds})
    set_tests_properties(fuzz_${name}_search PROPERTIES LABELS search ENVIRONMENT CMOCKA_TEST_ABORT=1)
endforeach()
