# The host that check.sh runs on each platform. Here it reads what it wrote itself.
add_executable(cross_host host.cpp)
brz_configure_target(cross_host)
target_include_directories(cross_host PRIVATE ..)
target_link_libraries(cross_host PRIVATE brisance::bullet)
add_test(NAME cross_host COMMAND cross_host write own.bin read own.bin)
