set(BRZ_TEST_PYTHON "" CACHE FILEPATH "Python that runs the binding's tests; empty for the one on PATH")

# CTest shows only the name of a skipped test, so the name gives the reason.
function(brz_skip_python name message)
    add_test(NAME python_${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${message}")
    set_tests_properties(python_${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped LABELS "python;release-only")
endfunction()

if(BRZ_SANITIZE)
    brz_skip_python(needs_a_build_without_sanitizers "Python itself has none")
    return()
endif()
if(BRZ_TEST_PYTHON)
    set(Python_EXECUTABLE ${BRZ_TEST_PYTHON})
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
    find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
    brz_skip_python(needs_python_3.10_with_headers "install Python's headers (Debian: python3-dev)")
    return()
endif()



# The package as pip would lay it out, about the core that is built already.
set(source ${PROJECT_SOURCE_DIR}/bindings/python)
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
add_subdirectory(${source} ${package})
file(MAKE_DIRECTORY ${package}/brisance)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${source} ${source}/brisance/*.py)
foreach(module ${modules})
    file(CREATE_LINK ${source}/${module} ${package}/${module} SYMBOLIC)
endforeach()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybullet"
    RESULT_VARIABLE lacks_pybullet OUTPUT_QUIET ERROR_QUIET)
if(lacks_pybullet)
    set(tests fracture_test.py)
    brz_skip_python(needs_pybullet
        "${Python_EXECUTABLE} cannot import pybullet; install it, or set BRZ_TEST_PYTHON")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pip, scikit_build_core"
    RESULT_VARIABLE lacks_builder OUTPUT_QUIET ERROR_QUIET)
if(lacks_builder AND NOT lacks_pybullet)
    list(REMOVE_ITEM tests install_test.py)
    brz_skip_python(install_needs_scikit_build_core "install it and pip for ${Python_EXECUTABLE}")
endif()
foreach(test ${tests})
    string(REGEX REPLACE "_test\\.py$" "" name python_${test})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m unittest ${test}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 600 LABELS "python;release-only" ENVIRONMENT PYTHONPATH=${package})
endforeach()
