brz_add_tests(BULLET)
brz_add_test_program(snapshot_host SOURCES host_test.cpp LIBRARIES brisance::bullet)

if(TARGET brisance::bullet_double)
    set_tests_properties(snapshot_refusal_double snapshot_round_trip_double
        PROPERTIES LABELS release-only)
endif()

if(TARGET brz_app)
    brz_add_test_program(snapshot_scenes SOURCES scenes/scenes_test.c LIBRARIES brz_app)
    set_tests_properties(snapshot_scenes PROPERTIES LABELS release-only)
endif()

foreach(shim bullet bullet_double)
    if(TARGET brisance::${shim})
        add_executable(write_snapshot_${shim} EXCLUDE_FROM_ALL samples/write_sample.c)
        brz_configure_target(write_snapshot_${shim})
        target_link_libraries(write_snapshot_${shim} PRIVATE brz_test_support brisance::${shim})
    endif()
endforeach()
