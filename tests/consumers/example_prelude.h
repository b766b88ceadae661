/* What a fragment in the manual may use without declaring it. */
#ifndef BRZ_TESTS_EXAMPLE_PRELUDE_H
#define BRZ_TESTS_EXAMPLE_PRELUDE_H

#include <brisance/brisance.h>
#include <brisance/bullet.h>
#include <brisance/bullet_car.h>
#include <brisance/bullet_joint.h>
#include <brisance/io.h>
#include <brisance/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <brisance/bullet.hpp>

extern btDiscreteDynamicsWorld *dynamicsWorld;
#endif

extern brz_world *world;
extern brz_scene *scene;
extern brz_mesh mesh;
extern brz_model model;
extern brz_body body;
extern brz_rigid rigid;
extern brz_material material;
extern brz_structure structure;
extern brz_vehicle vehicle;
extern brz_part part;
extern brz_prop prop;
extern brz_visual visual;

#endif
