if(TARGET brisance::io)
    brz_add_tests(LIBRARIES brisance::io)
endif()
