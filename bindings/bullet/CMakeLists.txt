# libbrisance_bullet: the same sources, once for each precision of Bullet that is at hand.
include(${PROJECT_SOURCE_DIR}/third_party/bullet.cmake)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

function(brz_add_shim name bullet)
    add_library(brisance_${name} ${sources})
    add_library(brisance::${name} ALIAS brisance_${name})
    brz_configure_target(brisance_${name})
    set_target_properties(brisance_${name} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(brisance_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(brisance_${name} PUBLIC brisance::core ${bullet})
    # A shared shim that misses a symbol of Bullet's fails here, and not in the host.
    if(BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT BRZ_SANITIZE)
        target_link_options(brisance_${name} PRIVATE LINKER:-z,defs)
    endif()
endfunction()

brz_add_shim(bullet brz_bullet)
if(TARGET brz_bullet_double)
    brz_add_shim(bullet_double brz_bullet_double)
endif()
