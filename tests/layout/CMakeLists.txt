add_test(NAME layout_floors
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src -P ${CMAKE_CURRENT_SOURCE_DIR}/floors.cmake)

# Each public header stands alone, as strict C99 with no implicit padding, and as C++.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/include/brisance/*.h)
    # Clang takes a header that is compiled alone for a source, whose inline functions go unused.
    set(flags -fsyntax-only -Wall -Wextra -Wconversion -Wpedantic -Wno-unused-function -Werror
        -I${PROJECT_SOURCE_DIR}/src/include)
    add_test(NAME layout_headers_c99 COMMAND ${CMAKE_C_COMPILER} -x c -std=c99 -Wpadded ${flags} ${headers})
    add_test(NAME layout_headers_cxx COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++11 ${flags} ${headers})
endif()

# The check itself, on a tree that breaks the rule.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/prying/world/step.c "#include \"rigid/internal.h\"\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/prying/include/brisance/brisance.h "")
add_test(NAME layout_private_header COMMAND ${CMAKE_COMMAND}
    -DSOURCE=${CMAKE_CURRENT_BINARY_DIR}/prying -P ${CMAKE_CURRENT_SOURCE_DIR}/floors.cmake)
set_tests_properties(layout_private_header PROPERTIES PASS_REGULAR_EXPRESSION "private header of rigid")
