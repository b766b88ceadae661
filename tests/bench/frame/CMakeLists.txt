if(TARGET brz_app)
    brz_add_benchmark(frame brz_app brz_test_support)
    target_sources(bench_frame PRIVATE ../debris/host.cpp ../debris/piles.cpp ../debris/ruler.cpp)
endif()
