# Each library is compiled once, as the archive brisance_NAME. Its shared form,
# brisance_NAME_shared, is linked from the same objects.

# A shared shim would hold a second copy of a static Bullet, so that has to be asked for.
set(shared_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT BRZ_BULLET_IS_STATIC AND NOT BRZ_SANITIZE)
    set(shared_by_default ON)
endif()
option(BRZ_BUILD_SHARED "Build shared libraries beside the static ones" ${shared_by_default})
if(BUILD_SHARED_LIBS)
    set(BRZ_BUILD_SHARED ON)
endif()

# Leaves in the shared library only the public API, and what the other libraries call. A DLL's
# exports are listed too, and not marked in the code, so that one set of objects and headers serves
# both forms. That works for functions, so the libraries share no variables.
function(brz_limit_exports name)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    if(WIN32)
        set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
    endif()
    set(writer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.cmake)
    set(callers "")
    if(name STREQUAL core AND BRZ_BUILD_BULLET)
        list(APPEND callers $<TARGET_FILE:brisance_bullet>)
    endif()
    if(name STREQUAL core AND BRZ_BUILD_IO)
        list(APPEND callers $<TARGET_FILE:brisance_io>)
    endif()
    add_custom_command(OUTPUT ${script}
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DARCHIVE=$<TARGET_FILE:brisance_${name}>
            "-DCALLERS=${callers}" -DHEADERS=${PROJECT_SOURCE_DIR}/src/include/brisance
            -DVERSION=${PROJECT_VERSION} -DOUTPUT=${script} -P ${writer}
        DEPENDS brisance_${name} ${callers} ${writer} VERBATIM)
    target_sources(brisance_${name}_shared PRIVATE ${script})
    if(WIN32)
        return()
    endif()
    set_property(TARGET brisance_${name}_shared APPEND PROPERTY LINK_DEPENDS ${script})
    target_link_options(brisance_${name}_shared PRIVATE "LINKER:--version-script=${script}")
    # A missing symbol of Bullet's fails here, and not in the host. A sanitizer's are the host's.
    if(NOT BRZ_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
        target_link_options(brisance_${name}_shared PRIVATE LINKER:-z,defs)
    endif()
endfunction()

# brz_add_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
# Defines brisance::NAME. All but the core link the core.
function(brz_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    add_library(brisance_${name} STATIC ${arg_SOURCES})
    target_include_directories(brisance_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    # Not linked, so that the installed package does not ask for it.
    target_include_directories(brisance_${name} SYSTEM PRIVATE
        $<TARGET_PROPERTY:brz_cglm,INTERFACE_INCLUDE_DIRECTORIES>)
    set(targets brisance_${name})
    if(BRZ_BUILD_SHARED)
        set(language C)
        if(arg_SOURCES MATCHES "\\.cpp(;|$)")
            set(language CXX)
        endif()
        add_library(brisance_${name}_shared SHARED $<TARGET_OBJECTS:brisance_${name}>)
        set_target_properties(brisance_${name}_shared PROPERTIES
            VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE ${language})
        if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF OR MINGW)
            brz_limit_exports(${name})
        elseif(WIN32)
            # These tools have no nm, and would give the import library the archive's name.
            set_target_properties(brisance_${name}_shared PROPERTIES
                WINDOWS_EXPORT_ALL_SYMBOLS ON IMPORT_SUFFIX .dll.lib)
        endif()
        list(APPEND targets brisance_${name}_shared)
    endif()

    string(REPLACE _core "" file_name brisance_${name})
    foreach(target ${targets})
        brz_configure_target(${target})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${name})
        if(name STREQUAL core)
            target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
        else()
            string(REPLACE ${name} core core ${target})
            target_link_libraries(${target} PUBLIC ${core})
        endif()
        target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} $<$<BOOL:${UNIX}>:m>)
        # An enclosing project builds only those that it links.
        if(NOT brisance_IS_TOP_LEVEL AND NOT BRZ_INSTALL)
            set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    endforeach()

    # Our own programs call the core's inner functions, so they take the archives.
    if(BUILD_SHARED_LIBS AND NOT BRZ_HAS_PROGRAMS)
        add_library(brisance::${name} ALIAS brisance_${name}_shared)
    else()
        add_library(brisance::${name} ALIAS brisance_${name})
    endif()
endfunction()
