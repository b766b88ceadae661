brz_add_benchmark(vehicle)
