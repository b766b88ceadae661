# Each folder holds one benchmark program; see harness.h. Peers are linked here and nowhere else.
add_library(brz_bench_harness STATIC harness.c)
brz_configure_target(brz_bench_harness)
target_include_directories(brz_bench_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(brz_bench_harness PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(brz_bench_harness PUBLIC brisance::core brz_cglm m)

add_custom_target(benchmarks)

# Builds the current folder's sources as build/bench/NAME, where `./run bench` finds it.
function(brz_add_benchmark name)
    file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
    add_executable(bench_${name} ${sources})
    brz_configure_target(bench_${name})
    set_target_properties(bench_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
    target_link_libraries(bench_${name} PRIVATE brz_bench_harness ${ARGN})
    add_dependencies(benchmarks bench_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
