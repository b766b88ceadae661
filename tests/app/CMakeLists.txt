if(NOT TARGET brisance)
    return()
endif()

add_library(app_user STATIC user.c)
brz_configure_target(app_user)
target_compile_definitions(app_user PUBLIC _XOPEN_SOURCE=700
    COMMAND_PATH="$<TARGET_FILE:brisance>" CMAKE_PATH="${CMAKE_COMMAND}"
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(app_user PUBLIC brz_test_support PkgConfig::BRZ_JANSSON)
add_dependencies(app_user brisance)

foreach(name usage run script regression sweep scenes)
    brz_add_test_program(app_${name} SOURCES ${name}_test.c LIBRARIES app_user)
endforeach()
brz_add_test_program(app_runner SOURCES runner_test.c LIBRARIES brz_app)

# The CMake function. This scene passes only if its settings and seed reach it.
brisance_add_scene_test(app_scene_file scenes/moody.c SEED 4 SET mood=fail bad_seed=0)
brisance_add_scene_test(app_scene_sweep scenes/moody.c SEEDS 1..3 SET mood=fail bad_seed=0)
brisance_add_scene_test(app_scene_failing scenes/moody.c SEED 3 SET mood=fail)
set_tests_properties(app_scene_failing PROPERTIES PASS_REGULAR_EXPRESSION "wanted != 3")
