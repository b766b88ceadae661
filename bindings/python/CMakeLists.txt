# The extension module brisance._native, with the core linked in. pip builds this folder as its top
# level, through pyproject.toml; the tests add it to the main build.
if(NOT TARGET brisance::core)
    cmake_minimum_required(VERSION 3.21)
    project(brisance_python LANGUAGES C)
        if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../../src/include/brisance)
        message(FATAL_ERROR "The core's sources are missing: build this folder inside its repository")
    endif()
    set(BUILD_SHARED_LIBS OFF)
    set(BRZ_BUILD_BULLET OFF)
    set(BRZ_INSTALL OFF)
    add_subdirectory(../.. core EXCLUDE_FROM_ALL)
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(brisance_python MODULE ${sources})
brz_configure_target(brisance_python)
set_target_properties(brisance_python PROPERTIES
    OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/brisance)
target_include_directories(brisance_python PRIVATE ${brisance_SOURCE_DIR}/src)
target_link_libraries(brisance_python PRIVATE brisance::core m)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(brisance_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
    install(TARGETS brisance_python DESTINATION brisance)
    install(FILES ${brisance_SOURCE_DIR}/LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endif()
