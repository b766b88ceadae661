/* How the program that describe.py writes prints what it finds. */
#ifndef BRZ_TESTS_SHOW_H
#define BRZ_TESTS_SHOW_H

#include <brisance/bullet.h>
#include <brisance/material.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONSTANT(name) printf("constant %s = %lld\n", #name, (long long)(name))
#define FIELD(Struct, name, type)                                                                  \
    printf("field %s.%s: %s at %zu\n", #Struct, #name, type, offsetof(Struct, name))

/* clang-format off */
#define DEFAULT(name, value)                                                                       \
    (printf("default %s =", name),                                                                 \
     _Generic((value), float: show_floats, brz_vec3: show_floats, brz_quat: show_floats,           \
              double: show_doubles, brz_dvec3: show_doubles, brz_pose: show_pose,                  \
              const char *: show_text, default: show_integer)(&(value), sizeof(value)),            \
     puts(""))
/* clang-format on */

static inline void show_floats(const void *value, size_t size) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        printf(" %.9g", (double)((const float *)value)[i]);
    }
}

static inline void show_doubles(const void *value, size_t size) {
    for (size_t i = 0; i < size / sizeof(double); i++) {
        printf(" %.17g", ((const double *)value)[i]);
    }
}

static inline void show_pose(const void *value, size_t size) {
    const brz_pose *pose = value;
    show_doubles(&pose->position, size - sizeof pose->rotation);
    show_floats(&pose->rotation, sizeof pose->rotation);
}

static inline void show_text(const void *value, size_t size) {
    (void)size;
    const char *text = *(const char *const *)value;
    printf(text ? " \"%s\"" : " null", text);
}

/* Enums, handles and pointers too. */
static inline void show_integer(const void *value, size_t size) {
    uint32_t narrow;
    uint64_t wide;
    memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, value, size);
    printf(" %llu", (unsigned long long)(size == sizeof narrow ? narrow : wide));
}

/* Its strings belong to a world that is left to the end of the program. */
static inline brz_material_def preset_def(brz_preset preset) {
    static brz_world *world;
    brz_material_def def;
    if ((!world && brz_bullet_world_create(NULL, &world, NULL) != BRZ_OK) ||
        brz_material_get_def(world, brz_material_preset(world, preset), &def) != BRZ_OK) {
        abort();
    }
    return def;
}

#endif
