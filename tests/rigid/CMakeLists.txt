brz_add_tests(BULLET LIBRARIES $<TARGET_NAME_IF_EXISTS:brisance_io>)
