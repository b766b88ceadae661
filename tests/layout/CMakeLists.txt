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
