# Brisance, Bullet and the glue as one WebAssembly module, which build.js puts under the TypeScript.
add_executable(brisance_web native/glue.c)
brz_configure_target(brisance_web)
target_link_libraries(brisance_web PRIVATE brisance::bullet)
set_target_properties(brisance_web PROPERTIES OUTPUT_NAME brisance SUFFIX .mjs LINKER_LANGUAGE CXX)

set(exports malloc free brz_world_error brz_world_interpolate brz_bullet_step brz_mesh_destroy
    brz_rigid_reset brz_rigid_destroy)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)
# Above -O1 the link takes long, for code that the compiler has optimised already.
target_link_options(brisance_web PRIVATE -O1 --no-entry LINKER:--strip-debug
    -sEXPORTED_FUNCTIONS=${exports} -sEXPORTED_RUNTIME_METHODS=UTF8ToString
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sWASM_BIGINT -sALLOW_MEMORY_GROWTH
    -sFILESYSTEM=0 -sNODERAWFS=0 -sEXIT_RUNTIME=0 -sSINGLE_FILE=0)
