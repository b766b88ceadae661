"""One link of one pybullet body. The extension module calls most of these methods."""

from __future__ import annotations

import functools
import math
import operator
import struct
from typing import TYPE_CHECKING, Any, TypeAlias

from ._arrays import IDENTITY, ZERO, MeshBytes, Pose, Quat, Vec3, pack
from ._errors import ArgumentError
from ._looks import meshes_of
from ._outlines import diameter, directions, fit, points_of_primitive

if TYPE_CHECKING:
    from ._client import Client
    from ._looks import PlacedMesh

# Its kind, its pose in the body's frame, its size as the core has it, and a hull's points.
Leaf: TypeAlias = tuple[str, Pose, Vec3, bytes]

BASE = -1
# pybullet cannot take a body out of its world and keep it, so it waits here, static.
PARKING: Vec3 = (1e4, 1e4, 1e4)
# Nor can it switch a constraint off, so a body that has one waits where it is, with no weight to
# speak of, unseen and touching nothing. This is its mass in kg, and its moments.
GHOST_MASS = 1e-9
# Bullet's filters for a body that was given none.
DYNAMIC_FILTER = (1, -1)
STATIC_FILTER = (2, ~2)
UNBREAKABLE_FORCE = 1e12
# The share of their size by which two shapes may differ, and be taken for the same.
SAME_SHAPE = 0.02
# What getDynamicsInfo says of a body that does not use maximal coordinates.
MULTIBODY = 2


class Link:
    def __init__(self, client: Client, body: int, index: int, mark: int, *, is_ours: bool) -> None:
        self.client = client
        self.api = client.api
        self.body = body
        self.index = index
        self.mark = mark
        self.is_ours = is_ours
        self.is_multibody = is_ours or self.api.getDynamicsInfo(body, BASE)[10] == MULTIBODY
        self.is_jointed = not is_ours and self.api.getNumJoints(body) > 0
        self.meshes: list[PlacedMesh] | None = None  # once something is made from it
        self._carried = self._find_carried_links()
        self._parked: tuple[Pose, float, Vec3] | None = None
        self._colors: list[tuple[float, ...]] | None = None  # that it had, while it is a ghost
        self._own_surface: tuple[float, float] | None = None
        self._passes: list[Link] = []
        self.has_pair_rules = False

    def _find_carried_links(self) -> list[int]:
        """List it and its descendants, or nothing if no force can move it."""
        if not self.is_jointed or not self.is_multibody:
            return [BASE]
        joints = [
            self.api.getJointInfo(self.body, i) for i in range(self.api.getNumJoints(self.body))
        ]
        root = self.index
        while root != BASE and joints[root][2] == self.api.JOINT_FIXED:
            root = joints[root][16]
        if root == BASE and self.api.getDynamicsInfo(self.body, BASE)[0] == 0:
            return []
        carried = [root]
        carried += (joint[0] for joint in joints if joint[16] in carried)
        return carried

    def exists(self) -> bool:
        return self.client.mark_of(self.body) == self.mark

    @property
    def is_parked(self) -> bool:
        return self._parked is not None

    def pose(self) -> Pose:
        pose: Pose = self.api.getBasePositionAndOrientation(self.body)
        return pose

    def read(self) -> tuple[Pose, Vec3, Vec3] | None:
        if not self.exists():
            return None
        if self.index == BASE or not self.is_multibody:
            linear, angular = self.api.getBaseVelocity(self.body)
            return self.pose(), linear, angular
        state = self.api.getLinkState(self.body, self.index, 1, 1)
        return (state[0], state[1]), state[6], state[7]

    def weigh(self) -> tuple[float, Vec3, float, float]:
        """Give its mass with all that it carries, its own moments, friction and restitution."""
        info = self.api.getDynamicsInfo(self.body, self.index)
        mass = sum(
            info[0] if index == self.index else self.api.getDynamicsInfo(self.body, index)[0]
            for index in self._carried
        )
        return mass, info[2], info[1], info[5] if self.is_multibody else 0.0

    def _drawn_shapes(self) -> list[tuple[Any, ...]]:
        api = self.api
        shapes = api.getVisualShapeData(self.body, api.VISUAL_SHAPE_DATA_TEXTURE_UNIQUE_IDS)
        return [shape for shape in shapes if shape[1] == self.index]

    def visual_shapes(self) -> list[tuple[Any, ...]]:
        """List them as getVisualShapeData does, but in the frame of the centre of mass."""
        api = self.api
        if self.is_multibody:
            inverse = api.invertTransform(*api.getDynamicsInfo(self.body, self.index)[3:5])
        else:
            inverse = self._shift or ZERO, IDENTITY[1]
        return [
            (*shape[:5], *api.multiplyTransforms(*inverse, *shape[5:7]), *shape[7:])
            for shape in self._drawn_shapes()
        ]

    def sound_out(self, steps: int) -> list[Vec3]:
        """Find the outermost points of its collision shape, in the frame of the centre of mass."""
        api = self.api
        pose = self.pose()
        inverse = api.invertTransform(*pose)
        far = 1000 * math.dist(*api.getAABB(self.body, self.index))
        probe = api.createCollisionShape(api.GEOM_SPHERE, radius=far / 1000)
        points = []
        for way in directions(steps):
            place = api.multiplyTransforms(*pose, [far * part for part in way], pose[1])[0]
            found = api.getClosestPoints(
                self.body, -1, 2 * far, collisionShapeB=probe, collisionShapePositionB=place
            )
            if found:
                nearest = min(found, key=operator.itemgetter(8))[5]
                points.append(api.multiplyTransforms(*inverse, nearest, pose[1])[0])
        return points

    def _drawn_points(self) -> list[Vec3]:
        points: list[Vec3] = []
        for shape in self._drawn_shapes():
            own = points_of_primitive(self.api, shape)
            points += (self.api.multiplyTransforms(*shape[5:7], at, shape[6])[0] for at in own)
            for mesh in () if own else meshes_of(self, [shape]):
                points += self.place_points(*mesh)
        return points

    @functools.cached_property
    def _shift(self) -> Vec3 | None:
        """Where a body in maximal coordinates has its link frame, or None if that is turned.

        pybullet does not tell, so what is drawn is laid over what collides.
        """
        is_mesh = any(shape[2] == self.api.GEOM_MESH for shape in self._drawn_shapes())
        if is_mesh and self.weigh()[0] == 0:  # terrain, perhaps, which would take long
            return ZERO
        try:
            drawn = self._drawn_points()
        except ArgumentError:
            return ZERO
        solid = self.sound_out(1) if drawn else []
        if not solid:
            return ZERO
        shift, error = fit(drawn, solid)
        size = diameter(solid)
        if error > SAME_SHAPE * size and abs(diameter(drawn) / size - 1) < SAME_SHAPE:
            return None
        return shift if math.hypot(*shift) > max(error, 1e-3 * size) else ZERO

    @property
    def is_drawn_in_place(self) -> bool:
        """Tell whether visual_shapes() has their true poses."""
        return self.is_multibody or self._shift is not None

    def collision_shapes(self) -> list[tuple[Any, ...]]:
        if not self.is_multibody:  # pybullet has no answer for these
            return self.visual_shapes()
        return list(self.api.getCollisionShapeData(self.body, self.index))

    def hulls(self, shapes: list[tuple[Any, ...]]) -> list[bytes]:
        """Give the points of each hull; there are none in a concave mesh."""
        is_mesh = [shape[2] == self.api.GEOM_MESH for shape in shapes]
        if not any(is_mesh):
            return []
        count, points = self.api.getMeshData(self.body, self.index)
        hulls: list[bytes] = []
        # A shape that is one hull gives all its points for any index.
        while count > 0 and all(is_mesh):
            taken, some = self.api.getMeshData(self.body, self.index, len(hulls))
            if taken == 0:
                break
            hulls.append(pack("a hull", some, 3, "f"))
            count -= taken
        return [pack("a hull", points, 3, "f")] if count > 0 else hulls

    def outline(self) -> list[Leaf]:
        """List its convex leaves; nothing if pybullet does not show them."""
        api = self.api
        if not self.is_multibody and self._shift is None:
            return [("hull", IDENTITY, ZERO, pack("a hull", self.sound_out(3), 3, "f"))]
        shapes = self.collision_shapes()
        leaves: list[Leaf] = []
        for shape in shapes:
            kind, (a, b, c), pose = shape[2], shape[3], (shape[5], shape[6])
            if kind == api.GEOM_BOX:
                leaves.append(("box", pose, (a / 2, b / 2, c / 2), b""))
            elif kind == api.GEOM_SPHERE:
                leaves.append(("sphere", pose, (a, a, a), b""))
            elif kind in (api.GEOM_CAPSULE, api.GEOM_CYLINDER):
                name = "capsule" if kind == api.GEOM_CAPSULE else "cylinder"
                leaves.append((name, pose, (b, a, b), b""))
        if len(leaves) == len(shapes):
            return leaves
        # A static mesh may be concave, and pybullet prints a "?" when asked for its points.
        if self.meshes is None and self.weigh()[0] == 0:
            return []
        hulls = self.hulls(shapes) or [
            pack("a hull", self.place_points(*mesh), 3, "f") for mesh in self.meshes or ()
        ]
        return leaves + [("hull", IDENTITY, ZERO, hull) for hull in hulls]

    def place_points(self, mesh: MeshBytes, pose: Pose, scale: Vec3) -> list[Vec3]:
        """Give a mesh's points in the body's frame: their hull stands in for a concave shape."""
        return [
            self.api.multiplyTransforms(*pose, list(map(operator.mul, point, scale)), pose[1])[0]
            for point in dict.fromkeys(struct.iter_unpack("3f", mesh[0]))
        ]

    def is_concave(self) -> bool:
        shapes = self.collision_shapes()
        return any(shape[2] == self.api.GEOM_MESH for shape in shapes) and not self.hulls(shapes)

    def place(self, pose: Pose) -> None:
        self.api.resetBasePositionAndOrientation(self.body, *pose)

    def place_if_there(self, pose: Pose) -> None:
        if self.exists():
            self.place(pose)

    def set_velocity(self, linear: Vec3, angular: Vec3) -> None:
        self.api.resetBaseVelocity(self.body, linear, angular)

    def set_mass(self, mass: float, moments: Vec3) -> None:
        self.api.changeDynamics(self.body, BASE, mass=mass, localInertiaDiagonal=moments)

    def set_filter(self, group: int, mask: int) -> None:
        if self.exists():
            self.api.setCollisionFilterGroupMask(self.body, self.index, group, mask)

    def set_surface(self, friction: float, restitution: float) -> None:
        if not self.is_ours and self._own_surface is None:
            self._own_surface = self.weigh()[2:]
        self.api.changeDynamics(self.body, BASE, lateralFriction=friction, restitution=restitution)

    def restore_surface(self) -> None:
        if self._own_surface and self.exists():
            self.set_surface(*self._own_surface)
        self._own_surface = None

    def wake(self) -> None:
        if self.is_multibody:
            awake = self.api.ACTIVATION_STATE_WAKE_UP
            self.api.changeDynamics(self.body, BASE, activationState=awake)

    def push(self, impulse: Vec3, point: Vec3) -> None:
        time_step = self.api.getPhysicsEngineParameters()["fixedTimeStep"]
        force = [part / time_step for part in impulse]
        self.api.applyExternalForce(self.body, self.index, force, point, self.api.WORLD_FRAME)

    def lift(self, mass: float, centre: Vec3) -> None:
        force = [-mass * part for part in self.client.gravity()]
        self.api.applyExternalForce(self.body, BASE, force, centre, self.api.WORLD_FRAME)

    def _is_constrained(self) -> bool:
        api = self.api
        constraints = map(api.getConstraintUniqueId, range(api.getNumConstraints()))
        return any(self.body in api.getConstraintInfo(each)[0:3:2] for each in constraints)

    def _paint(self, colors: list[tuple[float, ...]]) -> None:
        for index, color in enumerate(colors):
            self.api.changeVisualShape(self.body, BASE, shapeIndex=index, rgbaColor=color)

    def park(self) -> None:
        """Put it out of the way."""
        self._parked = (self.pose(), *self.weigh()[:2])
        if not self._is_constrained():
            self.set_mass(0, ZERO)
            self.place((PARKING, IDENTITY[1]))
            return
        self._colors = [shape[7] for shape in self._drawn_shapes()]
        self._paint([(*color[:3], 0) for color in self._colors])
        self.set_mass(GHOST_MASS, (GHOST_MASS, GHOST_MASS, GHOST_MASS))
        self.set_filter(0, 0)

    def unpark(self) -> None:
        if self._parked and self.exists():
            pose, mass, moments = self._parked
            self.place(pose)
            self.set_mass(mass, moments)
            if self._colors is not None:
                self._paint(self._colors)
                self.set_filter(*(DYNAMIC_FILTER if mass > 0 else STATIC_FILTER))
        self._parked = self._colors = None

    def touches(self, other: Link) -> bool:
        return bool(self.api.getContactPoints(self.body, other.body, self.index, other.index))

    def overlap(self, other: Link) -> float:
        points = self.api.getClosestPoints(self.body, other.body, 0, self.index, other.index)
        return max((-float(point[8]) for point in points), default=0.0)

    def set_passing(self, other: Link, passes: bool) -> None:
        if passes != (other in self._passes):
            for link, partner in ((self, other), (other, self)):
                (link._passes.append if passes else link._passes.remove)(partner)
            self.has_pair_rules = other.has_pair_rules = True
            self.api.setCollisionFilterPair(
                self.body, other.body, self.index, other.index, not passes
            )

    def end_passes(self) -> None:
        """Let it collide again with all that it passed."""
        for other in self._passes[:]:
            self.set_passing(other, False)

    def pin(self, other: Link, own: Pose, theirs: Pose, is_fixed: bool, made: list[int]) -> None:
        """Join two frames, and add the constraint's id to `made`."""
        kind = self.api.JOINT_FIXED if is_fixed else self.api.JOINT_POINT2POINT
        turns: tuple[Quat, Quat] = own[1], theirs[1]
        ends = self.body, self.index, other.body, other.index
        made.append(self.api.createConstraint(*ends, kind, ZERO, own[0], theirs[0], *turns))
        self.api.changeConstraint(made[-1], maxForce=UNBREAKABLE_FORCE)
