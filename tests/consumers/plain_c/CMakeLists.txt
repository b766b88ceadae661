# A project with no C++ at all.
cmake_minimum_required(VERSION 3.21)
project(plain_c C)

find_package(brisance 1 REQUIRED COMPONENTS bullet bullet_double io command)

add_executable(drop drop.c)
target_link_libraries(drop PRIVATE brisance::bullet)
add_executable(drop_double drop.c)
target_link_libraries(drop_double PRIVATE brisance::bullet_double)
add_executable(bake bake.c)
target_link_libraries(bake PRIVATE brisance::io)

enable_testing()
add_test(NAME drop COMMAND drop float)
add_test(NAME drop_double COMMAND drop_double double)
add_test(NAME bake COMMAND bake)
brisance_add_scene_test(scene ../scene.c SET height=8)
