# libbrisance: every folder from base to world. See docs/architecture.md for the floors.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(io|app)/")

brz_add_library(core SOURCES ${sources})

# GCC 12 drops the rounding from (double)(float)x when it packs two of them into a vector. Where
# that rounding shapes a piece, the piece would depend on the compiler.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 14)
    set(shaping ${sources})
    list(FILTER shaping EXCLUDE REGEX "^(graph|collision|physics|debris)/")
    set_property(SOURCE ${shaping} APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# With these sanitizers, optimising takes longer than it saves, except where numbers are crunched.
if(BRZ_SANITIZE MATCHES address)
    list(FILTER sources INCLUDE REGEX "^(base|geometry|graph|fracture|collision|physics|debris)/")
    list(FILTER sources EXCLUDE REGEX "/(save|archive|restore)[^/]*$")
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -O1)
endif()

# It asks for POSIX before its first header, so a host's precompiled one may not come earlier.
set_property(SOURCE base/platform.c PROPERTY SKIP_PRECOMPILE_HEADERS ON)

# The shim and the file library call inner functions, so the compiler may not hide them.
set_target_properties(brisance_core PROPERTIES C_VISIBILITY_PRESET default)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_compile_options(brisance_core PRIVATE -fno-semantic-interposition)
endif()
