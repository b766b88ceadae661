# What check.sh builds for another platform: a project that has its own Bullet, and adds Brisance.
# SOURCES is the folder that third_party/sources.sh has filled.
cmake_minimum_required(VERSION 3.21)
project(cross LANGUAGES C CXX)
get_filename_component(root ../../.. ABSOLUTE)
set(tests ${root}/tests)
enable_testing()

add_compile_options(-O0)

# emcc takes longer to start than most C files take to compile, so it is asked once for its flags.
if(EMSCRIPTEN)
    execute_process(COMMAND ${CMAKE_C_COMPILER} --cflags OUTPUT_VARIABLE flags
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[0-9]+" version ${CMAKE_C_COMPILER_VERSION})
    string(REPLACE "<CMAKE_C_COMPILER>" "clang-${version} ${flags}"
        CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")
endif()

# Bullet. The shim's DLL and its host must share one copy, so for those two it is a DLL as well.
set(bullet ${SOURCES}/bullet/src)
add_library(bullet_static STATIC
    ${bullet}/btBulletDynamicsAll.cpp ${bullet}/btBulletCollisionAll.cpp ${bullet}/btLinearMathAll.cpp)
target_include_directories(bullet_static SYSTEM PRIVATE ${bullet})
target_compile_options(bullet_static PRIVATE -w)
add_library(bullet INTERFACE)
target_include_directories(bullet SYSTEM INTERFACE ${bullet})
target_link_libraries(bullet INTERFACE bullet_$<IF:$<BOOL:$<TARGET_PROPERTY:USES_DLLS>>,dll,static>)

set(BRZ_BULLET_TARGET bullet)
set(BRZ_CGLM_INCLUDE_DIR ${SOURCES}/include)
set(BRZ_BUILD_SHARED ${WIN32})
set(BRZ_WERROR ON)
add_subdirectory(${root} brisance)

# Optimising is what would change a piece's bits, so the code that shapes pieces is optimised.
file(GLOB_RECURSE shaping CONFIGURE_DEPENDS ${root}/src/*.c)
list(FILTER shaping INCLUDE REGEX "/src/(base|geometry|fracture|rigid/local)/")
list(FILTER shaping EXCLUDE REGEX "/(save|archive)[^/]*$")
set_property(SOURCE ${shaping} TARGET_DIRECTORY brisance_core APPEND PROPERTY COMPILE_OPTIONS -O2)

# The playground links these libraries too, so there they are optimised throughout.
if(EMSCRIPTEN)
    foreach(library bullet_static brisance_core brisance_bullet)
        target_compile_options(${library} PRIVATE -O2)
    endforeach()
    add_subdirectory(${root}/bindings/web web)
endif()

function(add_host name)
    add_executable(${name} ../host.cpp)
    target_include_directories(${name} PRIVATE ${tests})
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()
add_host(host brisance::bullet)

# The tests make one program, since linking is slow. Each one's main() gets the test's name.
add_library(cmocka STATIC ${SOURCES}/cmocka/src/cmocka.c)
target_include_directories(cmocka SYSTEM PUBLIC ${SOURCES}/cmocka/include)
target_compile_definitions(cmocka PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_STRINGS_H)
target_compile_options(cmocka PRIVATE -w)
if(EMSCRIPTEN)
    # Or it would declare that type again, in another way.
    target_compile_definitions(cmocka PUBLIC _UINTPTR_T_DEFINED)
endif()

file(GLOB programs CONFIGURE_DEPENDS ${tests}/base/*_test.c ${tests}/fracture/*_test.c)
file(GLOB helpers CONFIGURE_DEPENDS ${tests}/fracture/*.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
if(WIN32)
    list(APPEND programs ${tests}/io/system_test.c)
endif()
set(listing "")
foreach(source ${programs})
    string(REGEX REPLACE "^.*/([a-z]+)/([a-z_]+)_test\\.c$" "\\1_\\2" name ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS main=${name})
    string(APPEND listing " TEST(${name})")
    add_test(NAME ${name} COMMAND tests ${name})
endforeach()
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS "TESTS=${listing}")
add_executable(tests main.c ${programs} ${helpers}
    ${tests}/support/check.c ${tests}/support/shapes.c ${tests}/support/solid_check.c)
brz_configure_target(tests)
set_source_files_properties(${helpers} ${tests}/support/solid_check.c PROPERTIES COMPILE_OPTIONS -O1)
target_include_directories(tests PRIVATE ${tests} ${root}/src)
target_compile_definitions(tests PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(tests PRIVATE brisance::core brz_cglm cmocka m $<$<NOT:$<BOOL:${EMSCRIPTEN}>>:pthread>)

if(WIN32)
    add_library(bullet_dll SHARED $<TARGET_OBJECTS:bullet_static>)
    add_host(host_dll brisance_bullet_shared)
    set_target_properties(host_dll brisance_bullet_shared PROPERTIES USES_DLLS ON)
    set_target_properties(bullet_dll brisance_core_shared brisance_bullet_shared PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE CXX)

    # Debian has the libraries of brisance::io only for Linux. So all of it is compiled against their
    # headers, and the tests link the part that deals with the system.
    file(GLOB_RECURSE io CONFIGURE_DEPENDS ${root}/src/io/*.c ${root}/bindings/gltf/*.cpp)
    list(FILTER io EXCLUDE REGEX "/draco\\.cpp$")
    add_library(io STATIC ${io})
    brz_configure_target(io)
    target_include_directories(io PRIVATE ${root}/src ${root}/bindings/gltf)
    target_link_libraries(io PRIVATE brisance::core brz_cglm)
    target_link_libraries(tests PRIVATE io)
endif()
