# Writes OUTPUT, the linker's version script for the shared form of ARCHIVE. It exports what
# HEADERS declare. What the archives CALLERS need besides is tied to this exact VERSION, so that
# libraries of two releases refuse to load together. For a DLL, OUTPUT is a .def file, which has
# no versions.
cmake_minimum_required(VERSION 3.21)

function(read_symbols result option)
    execute_process(COMMAND ${NM} -g ${option} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " _?brz_[a-z0-9_]+\r?\n" names "${text}")
    list(TRANSFORM names REPLACE " _?|[\r\n]" "")
    list(SORT names)
    set(${result} ${names} PARENT_SCOPE)
endfunction()

set(declared "")
file(GLOB headers ${HEADERS}/*)
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nBRZ_API[^;(]+" names "${text}")
    list(TRANSFORM names REPLACE "^.*[ *\n]" "")
    list(APPEND declared ${names})
endforeach()

read_symbols(defined --defined-only ${ARCHIVE})
set(called "")
if(CALLERS)
    read_symbols(called --undefined-only ${CALLERS})
endif()

set(public "")
set(private "")
foreach(name ${defined})
    if(name IN_LIST declared)
        string(APPEND public "    ${name};\n")
    elseif(name IN_LIST called)
        string(APPEND private "    ${name};\n")
    endif()
endforeach()

if(OUTPUT MATCHES "\\.def$")
    string(REPLACE ";" "" names "${public}${private}")
    file(WRITE ${OUTPUT} "EXPORTS\n${names}")
    return()
endif()

string(REGEX MATCH "^[0-9]+" major ${VERSION})
file(WRITE ${OUTPUT} "brz_${major} {\nglobal:\n${public}local:\n    *;\n};\n")
if(private)
    file(APPEND ${OUTPUT} "brz_private_${VERSION} {\nglobal:\n${private}};\n")
endif()
