# libbrisance: every folder from base to world. See docs/architecture.md for the floors.
set(folders base geometry graph fracture physics rigid structure vehicle prop trigger world)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_library(brisance_core ${sources})
add_library(brisance::core ALIAS brisance_core)
brz_configure_target(brisance_core)
set_target_properties(brisance_core PROPERTIES OUTPUT_NAME brisance EXPORT_NAME core)
target_include_directories(brisance_core
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(brisance_core PRIVATE $<BUILD_INTERFACE:brz_cglm> $<$<BOOL:${UNIX}>:m>)
