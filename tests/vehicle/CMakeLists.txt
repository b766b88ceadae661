if(TARGET brisance::io)
    brz_add_tests(BULLET LIBRARIES brisance::io)
    brz_add_test_program(vehicle_host SOURCES host_test.cpp LIBRARIES brisance::bullet)
    if(TARGET brisance::bullet_double)
        brz_add_test_program(vehicle_host_double
            SOURCES host_test.cpp LIBRARIES brisance::bullet_double)
    endif()
endif()
