# libbrisance_io: model import and export.
include(${PROJECT_SOURCE_DIR}/third_party/assimp.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/jansson.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
brz_add_library(io SOURCES ${sources} PRIVATE PkgConfig::BRZ_ASSIMP PkgConfig::BRZ_JANSSON)
target_compile_definitions(brisance_io PRIVATE _XOPEN_SOURCE=700)
