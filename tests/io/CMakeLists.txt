if(NOT TARGET brisance::io)
    return()
endif()
brz_add_tests(LIBRARIES brisance::io PkgConfig::BRZ_JANSSON)

# Compiled as a build without the optional decoders is: these objects stand before the archive's.
set(io ${PROJECT_SOURCE_DIR}/src/io)
brz_add_test_program(io_lean
    SOURCES lean/lean_test.c ${io}/images.c ${io}/gltf/accessors.c ${io}/gltf/buffers.c LIBRARIES io_helpers)
target_include_directories(io_lean PRIVATE ${PROJECT_SOURCE_DIR}/bindings/gltf)

if(NOT TARGET app_user)
    return()
endif()
foreach(name command fidelity material)
    brz_add_test_program(io_${name} SOURCES command/${name}_test.c LIBRARIES app_user io_helpers)
endforeach()

# Debian's Blender takes its Python from the PATH, so it is given only the system's.
find_program(BRZ_BLENDER blender)
mark_as_advanced(BRZ_BLENDER)
if(BRZ_BLENDER)
    add_test(NAME io_blender COMMAND ${BRZ_BLENDER} --background --factory-startup --python-exit-code 1
        --python ${CMAKE_CURRENT_SOURCE_DIR}/command/blender_trip.py -- $<TARGET_FILE:brisance>)
    set_tests_properties(io_blender PROPERTIES TIMEOUT 300 ENVIRONMENT PATH=/usr/bin:/bin)
else()
    add_test(NAME io_blender COMMAND ${CMAKE_COMMAND} -E echo "Blender was not found")
    set_tests_properties(io_blender PROPERTIES SKIP_REGULAR_EXPRESSION "not found")
endif()
set_tests_properties(io_command io_fidelity io_material io_blender PROPERTIES LABELS release-only)
