# brisance_add_scene_test(NAME SCENE [SET KEY=VALUE...] [SEED N | SEEDS A..B | BASELINES DIR])
#
# Adds a CTest test that runs SCENE, which is a C file or the name of a shipped scene. With SEEDS
# it sweeps them, and with BASELINES it checks against the baseline. Relative paths start at the
# current source folder.
function(brisance_add_scene_test name scene)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "SEED;SEEDS;BASELINES" "SET")
    if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "brisance_add_scene_test(${name}): cannot use "
            "'${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}'")
    endif()
    set(choices ${arg_SEED} ${arg_SEEDS} ${arg_BASELINES})
    list(LENGTH choices choice_count)
    if(choice_count GREATER 1)
        message(FATAL_ERROR "brisance_add_scene_test(${name}): give only one of SEED, SEEDS and BASELINES")
    endif()

    if(DEFINED arg_BASELINES)
        set(arguments check ${scene} --baselines ${arg_BASELINES})
    elseif(DEFINED arg_SEEDS)
        set(arguments sweep ${scene} --seeds ${arg_SEEDS})
    elseif(DEFINED arg_SEED)
        set(arguments run ${scene} --seed ${arg_SEED})
    else()
        set(arguments run ${scene})
    endif()
    foreach(setting IN LISTS arg_SET)
        string(REPLACE ";" "$<SEMICOLON>" setting "${setting}")
        list(APPEND arguments --set "${setting}")
    endforeach()
    add_test(NAME ${name} COMMAND brisance::command ${arguments}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
