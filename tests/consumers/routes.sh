#!/usr/bin/env bash
# routes.sh ROUTE SOURCE BUILD [ARGUMENT]: takes one route of docs/install.md in an empty folder.
set -euo pipefail
route=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/consumers" host
python3 host/examples.py --print "$source/README.md" >host/cxx/readme_example.inc
python3 host/examples.py --print "$source/docs/scenes.md" >host/scene.c
# Lets a compiler cache know the same files in another folder.
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1

fail() {
    echo "$route: $*" >&2
    exit 1
}

# Sets `prefix` to an installation that has been moved, and `libraries` to its libraries.
install_and_move() {
    cmake --install "$build" --prefix "$work/first" >/dev/null
    prefix=$work/${1:-moved prefix}
    mv first "$prefix"
    libraries=$(dirname "$(find "$prefix" -name libbrisance.a)")
    if grep -rlF -e "$source" -e "$work/first" "$libraries/cmake" "$libraries/pkgconfig"; then
        fail "those files name a folder that a user does not have"
    fi
}

# build_and_test PROJECT FOLDER [CMAKE OPTION]...
build_and_test() {
    cmake -S "host/$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
    cmake --build "$2"
    ctest --test-dir "$2" --output-on-failure --no-tests=error
}

links_shared() {
    readelf -d "$1" | grep -F '[libbrisance' >/dev/null
}

# refused WORDS LINES: a project of these lines fails to configure, and says those words.
refused() {
    mkdir -p refused
    printf 'cmake_minimum_required(VERSION 3.21)\nproject(refused C)\n%s\n' "$2" >refused/CMakeLists.txt
    if cmake -S refused -B refused/build -DCMAKE_PREFIX_PATH="$prefix" >log 2>&1; then
        fail "accepted: $2"
    fi
    tr -s ' \n' ' ' <log | grep -F "$1" >/dev/null || fail "no '$1' in: $(cat log)"
}

runs_scene() {
    mkdir -p elsewhere
    cp host/scene.c "elsewhere/my scene.c"
    (cd elsewhere && "$1" run "my scene.c")
}

route_c() {
    install_and_move
    build_and_test plain_c out
    ! links_shared out/drop || fail "the static libraries were not used"
    build_and_test plain_c out -Dbrisance_SHARED_LIBS=ON
    links_shared out/drop || fail "the shared libraries were not used"
    runs_scene "$prefix/bin/brisance"

    refused "brisance::havok cannot be used" "find_package(brisance REQUIRED COMPONENTS havok)"
    refused "compatible with requested version" "find_package(brisance 999 REQUIRED)"
    mkdir -p old/LinearMath
    echo "#define BT_BULLET_VERSION 288" >old/LinearMath/btScalar.h
    refused "this project's is 288" "add_library(BulletDynamics INTERFACE IMPORTED)
        set(BULLET_INCLUDE_DIRS $work/old)
        find_package(brisance REQUIRED)"
}

route_cxx() {
    install_and_move
    build_and_test cxx out
    build_and_test cxx out -Dbrisance_SHARED_LIBS=ON
}

# link_with SOURCE PKG-CONFIG-ARGUMENT...
link_with() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs "${@:2}")"
    "${CC:-cc}" "host/plain_c/$1" -o program "${flags[@]}"
}

route_pkg_config() {
    install_and_move moved
    export PKG_CONFIG_PATH=$libraries/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    python3 host/examples.py --print "$source/docs/bullet.md" main >host/plain_c/manual.c
    link_with manual.c brisance-bullet
    links_shared program || fail "the shared libraries were not used"
    ./program | grep -E '^[1-9][0-9]+ pieces$' || fail "the manual's program breaks nothing"
    link_with drop.c brisance-bullet-double
    ./program double
    link_with bake.c brisance-io
    ./program
    rm "$libraries"/*.so*
    link_with drop.c --static brisance-bullet
    ./program float
}

route_symbols() {
    install_and_move
    local library name
    for library in "$libraries"/*.so; do
        name=$(basename "$library")
        readelf -d "$library" | grep -E "SONAME.*\[$name\.[0-9]+\]" || fail "$name has no SONAME"
        nm -D --defined-only --just-symbols "$library" >>exported
    done
    ! grep -v '^brz_' exported || fail "the shared libraries export those"
    ! readelf -d "$libraries/libbrisance.so" | grep NEEDED | grep -vE '\[(lib[cm]\.|ld-)' ||
        fail "the core needs more than libc and libm"

    cat "$prefix"/include/brisance/* | tr '\n' ' ' | grep -oE 'BRZ_API [^;(#]*brz_\w+\(' |
        grep -oE '\w+\($' | tr -d '(' | sort -u >declared
    nm -D --defined-only --just-symbols "$prefix/bin/brisance" |
        grep '^brz_scene_' | grep -v '^brz_scene_entry' >in_command
    sed -n 's/@@brz_[0-9]*$//p' exported | sort -u - in_command | diff declared - ||
        fail "the headers (<) and the exports (>) differ"

    # Weak symbols are the inline functions of Bullet's headers.
    ! nm -gC --defined-only "$libraries"/*.a | grep -E '^\w+ [^WVu] ' | grep -vE '^\w+ . brz(_|::)' ||
        fail "the static libraries define those"
}

route_archives() {
    # dpkg-shlibdeps would take ten times as long as all the rest.
    cpack --config "$build/CPackConfig.cmake" -B "$work/packages" -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF
    mkdir archive
    tar -xf packages/*.tar.gz -C archive --strip-components 1
    runs_scene "$work/archive/bin/brisance"
    command -v dpkg-shlibdeps >/dev/null && command -v file >/dev/null || return 0
    dpkg-deb --field packages/*.deb Depends | grep libbullet-dev || fail "the .deb does not need Bullet"
    dpkg-deb --extract packages/*.deb root
    runs_scene "$work/root/usr/bin/brisance"
    diff <(cd archive && find . | sort) <(cd root/usr && find . | sort) || fail "the two differ"
}

# The argument is geometry.c as our own build made it.
route_embedded() {
    mkdir brisance
    cp -r "$source"/{CMakeLists.txt,bindings,src,third_party} brisance
    git -C brisance init -q -b release
    git -C brisance add .
    git -C brisance -c user.name=test -c user.email=test -c commit.gpgsign=false commit -qm Release

    cmake -S host/embedded -B out -DSOURCE="file://$work/brisance" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    grep '"command".*/host/' out/compile_commands.json >host_commands
    ! grep -E -e ' -(W|std=|fno-|ffp-|fvisibility|fPIC|O[1-3])' host_commands || fail "our flags leak"
    cmake --build out >/dev/null
    out/game_loop
    [[ $(out/geometry) == "$("$1")" ]] || fail "the host's flags changed the pieces"

    # add_subdirectory takes the clone in its place, so that nothing is compiled twice.
    rm out/game_loop
    cmake -S host/embedded -B out -DSOURCE="$work/out/_deps/brisance-src"
    cmake --build out
    out/game_loop
    cmake --install out --prefix "$work/installed"
    [[ ! -e installed ]] || fail "the host installs files of ours"
}

"route_$route" "${@:4}"
