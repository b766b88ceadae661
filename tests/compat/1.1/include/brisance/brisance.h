/* All of libbrisance. For physics add bullet.h or bullet.hpp, and for files io.h. */
#ifndef BRISANCE_BRISANCE_H
#define BRISANCE_BRISANCE_H

#include <brisance/activator.h>
#include <brisance/blade.h>
#include <brisance/body.h>
#include <brisance/bomb.h>
#include <brisance/debris.h>
#include <brisance/event.h>
#include <brisance/fracture.h>
#include <brisance/frame.h>
#include <brisance/gun.h>
#include <brisance/local.h>
#include <brisance/material.h>
#include <brisance/mesh.h>
#include <brisance/model.h>
#include <brisance/part.h>
#include <brisance/prop.h>
#include <brisance/replication.h>
#include <brisance/rigid.h>
#include <brisance/snapshot.h>
#include <brisance/stress.h>
#include <brisance/structure.h>
#include <brisance/vehicle.h>
#include <brisance/visual.h>
#include <brisance/world.h>

#endif
