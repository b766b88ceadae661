# libbrisance_io: model import and export, with the wrapper in bindings/gltf.
include(${PROJECT_SOURCE_DIR}/third_party/assimp.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/gltf.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/jansson.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB wrapper CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/gltf/*.cpp)
if(NOT draco IN_LIST BRZ_GLTF_LIBRARIES)
    list(FILTER wrapper EXCLUDE REGEX "/draco\\.cpp$")
endif()
# The wrapper only passes calls on, so optimising it would cost build time and gain nothing.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set_property(SOURCE ${wrapper} APPEND PROPERTY COMPILE_OPTIONS -Og)
endif()

brz_add_library(io SOURCES ${sources} ${wrapper}
    PRIVATE PkgConfig::BRZ_ASSIMP PkgConfig::BRZ_JANSSON ${gltf_links})
target_include_directories(brisance_io PRIVATE ${PROJECT_SOURCE_DIR}/bindings/gltf)
target_include_directories(brisance_io SYSTEM PRIVATE ${gltf_includes})
target_compile_definitions(brisance_io PRIVATE _XOPEN_SOURCE=700 ${gltf_definitions})
