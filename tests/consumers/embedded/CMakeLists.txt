# A game that builds Brisance as a part of itself, from SOURCE: a folder or a git URL. It has its
# own Bullet target, which is of double precision, and flags that would change our arithmetic.
cmake_minimum_required(VERSION 3.21)
project(embedded C CXX)
add_compile_options(-ffast-math -march=native)

find_package(PkgConfig REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet-float64)
add_library(BulletDynamics INTERFACE IMPORTED)
target_link_libraries(BulletDynamics INTERFACE PkgConfig::BULLET)

if(IS_DIRECTORY ${SOURCE})
    add_subdirectory(${SOURCE} _deps/brisance-build)
else()
    include(FetchContent)
    FetchContent_Declare(brisance GIT_REPOSITORY ${SOURCE} GIT_TAG release)
    FetchContent_MakeAvailable(brisance)
endif()

# These take a third off the time to compile.
target_precompile_headers(brisance_core PRIVATE <brisance/brisance.h> <math.h> <stdio.h> <stdlib.h> <string.h>)
target_precompile_headers(brisance_bullet PRIVATE <btBulletDynamicsCommon.h>)

foreach(target brisance brisance::io brisance::bullet_double brz_test_support package)
    if(TARGET ${target})
        message(SEND_ERROR "${target} is defined, and only the library should be")
    endif()
endforeach()
if(CMAKE_BUILD_TYPE)
    message(SEND_ERROR "the build type was changed to ${CMAKE_BUILD_TYPE}")
endif()

add_executable(game_loop ../cxx/game_loop.cpp)
target_link_libraries(game_loop PRIVATE brisance::bullet)
add_executable(geometry ../geometry.c)
target_link_libraries(geometry PRIVATE brisance::core)
