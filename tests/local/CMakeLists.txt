brz_add_tests(BULLET LIBRARIES $<TARGET_NAME_IF_EXISTS:brisance::io>)
if(TARGET brisance::io)
    target_compile_definitions(local_models_object PRIVATE HAS_IO)
endif()
set_tests_properties(local_models PROPERTIES LABELS release-only COST 50)
if(TARGET local_models_double)
    # Holes are the same on either Bullet, so the made shapes are enough here.
    set_tests_properties(local_models_double PROPERTIES LABELS release-only ENVIRONMENT BRZ_TEST_MODELS=)
endif()

brz_add_test_program(local_host SOURCES host_test.cpp LIBRARIES brisance::bullet)
