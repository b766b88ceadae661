# libbrisance_bullet: the same sources, once for each precision of Bullet that is at hand.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

brz_add_library(bullet SOURCES ${sources} PUBLIC brz_bullet)
if(TARGET brz_bullet_double)
    brz_add_library(bullet_double SOURCES ${sources} PUBLIC brz_bullet_double)
endif()
