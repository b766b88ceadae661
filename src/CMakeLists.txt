# libbrisance: every folder from base to world. See docs/architecture.md for the floors.
set(folders base geometry graph fracture physics rigid structure vehicle prop trigger world)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

brz_add_library(core SOURCES ${sources})

# GCC 12 drops the rounding from (double)(float)x when it packs two of them into a vector. Where
# that rounding shapes a piece, the piece would depend on the compiler.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 14)
    set(shaping ${sources})
    list(FILTER shaping EXCLUDE REGEX "/(graph|physics)/[^/]*$")
    set_property(SOURCE ${shaping} APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# With these sanitizers, optimising takes longer than it saves, except where numbers are crunched.
if(BRZ_SANITIZE MATCHES address)
    list(FILTER sources INCLUDE REGEX "/(base|geometry|graph|fracture|physics)/[^/]*$")
    list(FILTER sources EXCLUDE REGEX "/(save|archive|restore)[^/]*$")
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -O1)
endif()

# The shim and the file library call inner functions, so the compiler may not hide them.
set_target_properties(brisance_core PROPERTIES C_VISIBILITY_PRESET default)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_compile_options(brisance_core PRIVATE -fno-semantic-interposition)
endif()
