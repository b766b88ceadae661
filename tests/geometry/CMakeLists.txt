brz_add_tests()
foreach(precision "" _double)
    if(TARGET brisance::bullet${precision})
        brz_add_test_program(geometry_bullet_shapes${precision}
            SOURCES bullet_shapes_test.cpp LIBRARIES brisance::bullet${precision})
    endif()
endforeach()
