if(NOT TARGET brz_render)
    return()
endif()
include(${PROJECT_SOURCE_DIR}/third_party/opengl.cmake)

add_library(render_studio STATIC studio.c)
brz_configure_target(render_studio)
target_link_libraries(render_studio PUBLIC brz_test_support brz_render brisance::bullet)

brz_add_test_program(render_options SOURCES options_test.c LIBRARIES render_studio)

brz_add_test_program(render_animation
    SOURCES animation_test.c playback.c LIBRARIES render_studio PkgConfig::BRZ_JANSSON)
target_compile_definitions(render_animation PRIVATE
    VALIDATE_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/validate.js"
    NODE_MODULES="${PROJECT_BINARY_DIR}/node/node_modules")

# Linked as a build without OpenGL is: these objects stand before those of the archive.
set(render ${PROJECT_SOURCE_DIR}/src/app/render)
brz_add_test_program(render_missing
    SOURCES missing_test.c ${render}/no_sheet.c ${render}/no_window.c LIBRARIES render_studio)
target_compile_definitions(render_missing PRIVATE BRZ_SHEET_LACKS="EGL" BRZ_WINDOW_LACKS="GLFW")

if(NOT BRZ_SHEET_LACKS)
    foreach(name batches picture maps sheet simulation)
        brz_add_test_program(render_${name}
            SOURCES ${name}_test.c pixels.c LIBRARIES render_studio PkgConfig::BRZ_STB)
    endforeach()
    # Most of their time goes to compiling shaders, and the other two cover the same code.
    set_tests_properties(render_batches render_picture render_maps PROPERTIES LABELS release-only)
endif()
if(NOT BRZ_WINDOW_LACKS)
    brz_add_test_program(render_window SOURCES window_test.c LIBRARIES render_studio)
    target_compile_definitions(render_window PRIVATE _DEFAULT_SOURCE)
    set_tests_properties(render_window PROPERTIES LABELS release-only)
endif()
