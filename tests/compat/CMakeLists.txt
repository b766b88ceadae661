# What each release promised. docs/contributing.md says how a release is added.
add_compile_definitions(COMPAT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
brz_add_tests(BULLET LIBRARIES brisance::io)

# A baseline of format 1 still gives the run that it records, and still notices a change.
if(TARGET brisance::command)
    set(check brisance::command check --compare tolerant
        --baselines ${CMAKE_CURRENT_SOURCE_DIR}/formats/baselines-v1)
    add_test(NAME compat_baseline COMMAND ${check})
    add_test(NAME compat_baseline_changed COMMAND ${check} --set speed=9)
    set_tests_properties(compat_baseline_changed PROPERTIES PASS_REGULAR_EXPRESSION
        "distance ends at 2\\.2[0-9]*, baseline 2 within 0\\.1. out from step 6")
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Builds a release's program twice: with that release's headers, as a binary that was shipped, and
# with today's, as a source that is built again.
function(brz_add_old_program release name source)
    foreach(headers old new)
        set(program compat_${release}_${name}_${headers})
        add_executable(${program} ${source})
        brz_configure_target(${program})
        target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        if(headers STREQUAL old)
            target_include_directories(${program} BEFORE PRIVATE ${release}/include)
        endif()
        target_link_libraries(${program} PRIVATE brisance::bullet brisance::io m)
        add_test(NAME ${program} COMMAND ${ARGN} $<TARGET_FILE:${program}>)
    endforeach()
endfunction()

file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */api.txt)
foreach(release ${releases})
    get_filename_component(release ${release} DIRECTORY)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})
    add_custom_command(OUTPUT api_${release}.c DEPENDS describe.py ${folder}/api.txt
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/describe.py
            ${folder}/include/brisance api_${release}.c)
    set_source_files_properties(api_${release}.c PROPERTIES
        COMPILE_OPTIONS "-O0;-Werror=incompatible-pointer-types")
    brz_add_old_program(${release} api ${CMAKE_CURRENT_BINARY_DIR}/api_${release}.c
        sh -c "\"$1\" | diff \"$0\" -" ${folder}/api.txt)
    brz_add_old_program(${release} tour ${folder}/tour.c)
    brz_add_old_program(${release} host ${folder}/host.cpp)
    if(TARGET brisance::command)
        add_test(NAME compat_${release}_commands COMMAND Python3::Interpreter -B
            ${folder}/commands.py $<TARGET_FILE:brisance::command>)
    endif()
endforeach()
