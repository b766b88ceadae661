brz_add_tests(BULLET)
if(TARGET replication_following_double)
    set_tests_properties(replication_following_double replication_order_double PROPERTIES LABELS release-only)
endif()
if(NOT TARGET brz_app)
    return()
endif()

add_library(replication_peer_object OBJECT peer/peer.c)
brz_configure_target(replication_peer_object)
target_link_libraries(replication_peer_object PRIVATE brz_test_support brz_app)

# The command's own objects, with either precision of Bullet.
function(brz_add_peer name bullet)
    add_executable(${name} $<TARGET_OBJECTS:replication_peer_object> $<TARGET_OBJECTS:brz_app>)
    brz_configure_target(${name})
    target_link_libraries(${name} PRIVATE brz_test_support brz_scenes brz_render brisance::io
        ${bullet} PkgConfig::BRZ_JANSSON ${CMAKE_DL_LIBS})
endfunction()

function(brz_add_peer_test name verb level authority follower)
    add_test(NAME ${name} COMMAND sh -c "\"$1\" ${verb} $0 | \"$2\" follow $0"
        ${level} $<TARGET_FILE:${authority}> $<TARGET_FILE:${follower}>)
    set_tests_properties(${name} PROPERTIES LABELS release-only TIMEOUT 900)
endfunction()

brz_add_peer(replication_peer brisance::bullet)
set(other_peer replication_peer)
if(TARGET brisance::bullet_double)
    set(other_peer replication_peer_double)
    brz_add_peer(replication_peer_double brisance::bullet_double)
    brz_add_peer_test(replication_double_leads_float lead yard replication_peer_double replication_peer)
endif()

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.c)
# The mirror has a follower of its own, which takes the records.
list(FILTER scenes EXCLUDE REGEX "/mirror\\.c$")
foreach(level yard ${scenes})
    get_filename_component(level ${level} NAME_WE)
    brz_add_peer_test(replication_follows_${level} lead ${level} replication_peer ${other_peer})
endforeach()
foreach(level hood tower)
    brz_add_peer_test(replication_joins_${level} invite ${level} replication_peer ${other_peer})
endforeach()
