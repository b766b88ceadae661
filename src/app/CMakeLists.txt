# The brisance command. Its commands (command/*_command.c) and scenes are found by file name.
if(NOT TARGET brisance::io)
    message(FATAL_ERROR "BRZ_BUILD_APP needs BRZ_BUILD_IO")
endif()
find_package(Threads REQUIRED)
include(cmake/scene_test.cmake)
add_subdirectory(render)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
set(flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${CMAKE_CXX_FLAGS} ${BRZ_SANITIZE})
list(JOIN flags " " flags)
file(REAL_PATH ${PROJECT_BINARY_DIR} build_folder)
file(RELATIVE_PATH headers_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/configuration.h.in generated/app/configuration.h @ONLY ESCAPE_QUOTES)

# Objects, not an archive: the command must hold all of scene.h, used or not.
file(GLOB sources CONFIGURE_DEPENDS *.c command/*.c regression/*.c scene/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.c)
file(GLOB scene_helpers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/common/*.c)
add_library(brz_scenes STATIC ${scenes} ${scene_helpers})
brz_configure_target(brz_scenes)
target_link_libraries(brz_scenes PRIVATE brisance::core)

set(declarations "")
set(scene_rows "")
set(command_rows "")
foreach(source ${scenes})
    get_filename_component(name ${source} NAME_WE)
    string(MAKE_C_IDENTIFIER brz_scene_entry_${name} entry)
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS BRZ_SCENE_ENTRY=${entry})
    string(APPEND declarations "SceneEntry ${entry};\n")
    string(APPEND scene_rows "    {\"${name}\", ${entry}, NULL},\n")
    list(APPEND scene_names ${name})
endforeach()
foreach(source ${sources})
    if(source MATCHES "/([a-z]+_command)\\.c$")
        string(APPEND declarations "extern const Command brz_${CMAKE_MATCH_1};\n")
        string(APPEND command_rows "    &brz_${CMAKE_MATCH_1},\n")
    endif()
endforeach()
configure_file(cmake/tables.c.in generated/tables.c @ONLY)

add_library(brz_app OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/generated/tables.c)
brz_configure_target(brz_app)
target_compile_definitions(brz_app PUBLIC _XOPEN_SOURCE=700)
target_include_directories(brz_app
    PUBLIC ${PROJECT_SOURCE_DIR}/src
    PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(brz_app PUBLIC brz_scenes brz_render brisance::io brisance::bullet
    PkgConfig::BRZ_JANSSON brz_cglm Threads::Threads ${CMAKE_DL_LIBS} m)

add_executable(brisance main.c)
add_executable(brisance::command ALIAS brisance)
brz_configure_target(brisance)
target_link_libraries(brisance PRIVATE brz_app)
set_target_properties(brisance PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ENABLE_EXPORTS ON EXPORT_NAME command)
# A user's scene finds the whole public API in the command.
target_link_options(brisance PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:brisance::io>,\
$<TARGET_FILE:brisance::bullet>,$<TARGET_FILE:brisance::core>,--no-whole-archive")

if(BRZ_BUILD_TESTS)
    set(demolition_settings SET shards=300)
    foreach(name ${scene_names})
        brisance_add_scene_test(scene_${name} ${name} ${${name}_settings})
        set_tests_properties(scene_${name} PROPERTIES LABELS scene TIMEOUT 900)
    endforeach()
endif()
