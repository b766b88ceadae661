# Programs that have their own Bullet world, on float and on double Bullet.
cmake_minimum_required(VERSION 3.21)
project(cxx CXX)

find_package(brisance REQUIRED)
enable_testing()

function(add_program program library)
    add_executable(${program}_${library} ${program}.cpp)
    target_link_libraries(${program}_${library} PRIVATE brisance::${library})
    add_test(NAME ${program}_${library} COMMAND ${program}_${library})
endfunction()

add_program(readme bullet)
foreach(library bullet bullet_double)
    add_program(game_loop ${library})
    add_program(robot ${library})
endforeach()
