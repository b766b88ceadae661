# Gives one of our targets its language level and flags. All of them are private, so none
# reaches a project that links us.
function(brz_configure_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        CXX_STANDARD 11 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
    # What is compiled twice need not be linted twice.
    if(target MATCHES "_(double|old)$")
        set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    # The flags for arithmetic follow an enclosing project's, and so overrule them. With plain IEEE
    # arithmetic in the libraries, piece geometry is the same on every compiler and CPU.
    if(MSVC)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
        target_compile_options(${target} PRIVATE /utf-8 /fp:precise
            $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        if(brisance_IS_TOP_LEVEL OR BRZ_WERROR)
            target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow)
            # MinGW's isfinite() and its kin narrow a double in a branch that they do not take.
            target_compile_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-Wno-float-conversion>)
        endif()
        if(target MATCHES "^brisance_")
            target_compile_options(${target} PRIVATE -fno-fast-math)
        endif()
        if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64" AND NOT EMSCRIPTEN)
            target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
        endif()
        target_compile_options(${target} PRIVATE
            -ffp-contract=off -fno-math-errno $<$<BOOL:${BRZ_WERROR}>:-Werror>)
    endif()
    if(BRZ_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${BRZ_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PRIVATE -fsanitize=${BRZ_SANITIZE})
    endif()
endfunction()
