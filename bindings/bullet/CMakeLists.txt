# libbrisance_bullet: the same sources, once for each precision of Bullet that is at hand.
# Bullet's headers take longer to compile than any one file, so all make one unit. Clang's analyser
# looks into the included files only if the unit has this name.
file(GLOB includes CONFIGURE_DEPENDS *.cpp)
list(TRANSFORM includes REPLACE "^.+$" "#include \"\\0\" // NOLINT(bugprone-suspicious-include)")
list(JOIN includes "\n" includes)
set(unit ${CMAKE_CURRENT_BINARY_DIR}/UnifiedSource.cpp)
file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@\n" @ONLY)

# This check needs the type information of the host's classes, and of soft bodies, which we do not link.
set_source_files_properties(${unit} PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-sanitize=vptr>)

brz_add_library(bullet SOURCES ${unit} PUBLIC brz_bullet)
if(TARGET brz_bullet_double)
    brz_add_library(bullet_double SOURCES ${unit} PUBLIC brz_bullet_double)
endif()
