# What `cmake --install` and CPack put in place. No installed file needs to know the prefix.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/brisance)
set(generated ${PROJECT_BINARY_DIR}/package)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/brisance)

set(libraries "")
set(installed "")
foreach(name core bullet bullet_double io)
    if(TARGET brisance_${name})
        list(APPEND libraries ${name})
    endif()
endforeach()

# Lets a program or a shared library in `folder` find our libraries, and a Bullet off the
# system's path.
function(brz_set_install_rpath target folder)
    file(RELATIVE_PATH way ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set(origin $ORIGIN)
    if(APPLE)
        set(origin @loader_path)
    endif()
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${way})
endfunction()

# Each library has its own export file, so a program needs only the dependencies of those it links.
function(brz_install_library target export)
    install(TARGETS ${target} EXPORT brisance-${export}
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT brisance-${export} NAMESPACE brisance:: DESTINATION ${package_folder}
        COMPONENT development)
endfunction()

foreach(name ${libraries})
    brz_install_library(brisance_${name} ${name}-static)
    list(APPEND installed brisance_${name})
    if(BRZ_BUILD_SHARED)
        brz_set_install_rpath(brisance_${name}_shared ${CMAKE_INSTALL_FULL_LIBDIR})
        brz_install_library(brisance_${name}_shared ${name}-shared)
        list(APPEND installed brisance_${name}_shared)
    endif()
endforeach()

set(headers ${PROJECT_SOURCE_DIR}/src/include/brisance)
install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT development)
install(FILES LICENSE README.md DESTINATION ${doc_folder} COMPONENT runtime)
install(DIRECTORY docs DESTINATION ${doc_folder} COMPONENT development)

if(BRZ_BUILD_APP)
    list(APPEND installed brisance)
    brz_set_install_rpath(brisance ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS brisance EXPORT brisance-command RUNTIME COMPONENT command)
    install(EXPORT brisance-command NAMESPACE brisance:: DESTINATION ${package_folder} COMPONENT command)
    install(FILES src/app/cmake/scene_test.cmake DESTINATION ${package_folder} COMPONENT command)
    # It compiles a user's scenes against these.
    install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT command)
endif()

# Builds what is installed, and not the tests.
if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(installable)
    add_dependencies(installable ${installed})
endif()

# A fetched Bullet goes along, under names that cannot clash with the system's.
set(own_bullet_library "")
set(own_bullet_headers ${CMAKE_INSTALL_INCLUDEDIR}/brisance-physics)
if(TARGET brz_fetched_bullet)
    get_target_property(root brz_fetched_bullet BRZ_ROOT)
    get_target_property(type brz_fetched_bullet TYPE)
    set(own_bullet_library ${CMAKE_${type}_PREFIX}brisance_physics${CMAKE_${type}_SUFFIX})
    install(TARGETS brz_fetched_bullet LIBRARY COMPONENT runtime ARCHIVE COMPONENT development)
    install(DIRECTORY ${root}/src/BulletDynamics ${root}/src/BulletCollision ${root}/src/LinearMath
        DESTINATION ${own_bullet_headers} COMPONENT development FILES_MATCHING PATTERN *.h)
    install(FILES ${root}/src/btBulletDynamicsCommon.h ${root}/src/btBulletCollisionCommon.h
        DESTINATION ${own_bullet_headers} COMPONENT development)
    install(FILES ${root}/LICENSE.txt DESTINATION ${doc_folder} RENAME LICENSE.bullet COMPONENT runtime)
endif()

# What a C program must link besides, for the shim's C++.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")

configure_package_config_file(src/cmake/brisance-config.cmake.in ${generated}/brisance-config.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR own_bullet_headers
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${generated}/brisance-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/brisance-config.cmake ${generated}/brisance-config-version.cmake
    third_party/find_bullet.cmake DESTINATION ${package_folder} COMPONENT development)

include(${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(${CMAKE_CURRENT_LIST_DIR}/archives.cmake)
endif()
