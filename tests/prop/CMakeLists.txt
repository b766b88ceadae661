if(TARGET brisance::io AND TARGET brisance::bullet)
    brz_add_tests(BULLET LIBRARIES brisance::io)
endif()
