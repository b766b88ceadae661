include(${PROJECT_SOURCE_DIR}/third_party/voro.cmake)
brz_add_benchmark(debris brisance::bullet brz_test_support brz_voro)
