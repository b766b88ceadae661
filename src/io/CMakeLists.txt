# libbrisance_io: model import and export.
include(${PROJECT_SOURCE_DIR}/third_party/assimp.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/jansson.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(brisance_io ${sources})
add_library(brisance::io ALIAS brisance_io)
brz_configure_target(brisance_io)
set_target_properties(brisance_io PROPERTIES EXPORT_NAME io)
target_compile_definitions(brisance_io PRIVATE _XOPEN_SOURCE=700)
target_include_directories(brisance_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(brisance_io
    PUBLIC brisance::core
    PRIVATE PkgConfig::BRZ_ASSIMP PkgConfig::BRZ_JANSSON $<$<BOOL:${UNIX}>:m>)
