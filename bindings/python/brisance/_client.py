"""A connection to pybullet. The extension module calls most of these methods."""

from __future__ import annotations

import functools
import importlib
import itertools
import operator
import os
import tempfile
import uuid
from pathlib import Path
from typing import Any, SupportsIndex

from ._arrays import IDENTITY, ZERO, MeshBytes, Pose, Vec3, table
from ._errors import ArgumentError, StateError, UnsupportedError
from ._link import BASE, PARKING, Link
from ._looks import PLAIN, Look
from ._mesh_files import write_hulls, write_mesh

# The most that createVisualShape takes on every platform.
MAX_VERTICES = 8192
MAX_INDICES = 32768
# The working folder when we were imported, and the one in which the program began.
FIRST_FOLDERS = (Path.cwd(), Path(os.environ.get("PWD", "")))


class Api:
    """pybullet's functions, bound to one client."""

    def __init__(self, client: object) -> None:
        self._module = importlib.import_module("pybullet")
        number: Any = 0 if client is self._module else getattr(client, "_client", client)
        try:
            self._number = operator.index(number)
        except TypeError:
            raise TypeError(
                f"client is {client!r}: it must be the module pybullet, an id or a BulletClient"
            ) from None

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._module, name)
        if callable(value) and not isinstance(value, type):
            value = functools.partial(value, physicsClientId=self._number)
        setattr(self, name, value)
        return value


class Client:
    """pybullet uses a body's id again, so each body that we know gets a mark in its user data."""

    def __init__(self, client: object) -> None:
        self.api = Api(client)
        self.key = f"brisance-{uuid.uuid4().hex[:8]}"
        self._counter = itertools.count(1)
        self._marks: dict[int, int] = {}
        self._links: dict[int, dict[int, Link]] = {}
        self.folders = [Path.cwd(), *FIRST_FOLDERS]  # from which a file may have been loaded
        self.require_connection()

    def require_connection(self) -> None:
        if not self.api.isConnected():
            raise StateError("the pybullet client is not connected")

    def mark_of(self, body: int) -> int:
        """Give the mark of the body that has this id now, or 0."""
        return self._marks[body] if self.api.getUserDataId(body, self.key) >= 0 else 0

    def _mark(self, body: int) -> int:
        self.api.addUserData(body, self.key, "")
        self._marks[body] = next(self._counter)
        self._links[body] = {}
        return self._marks[body]

    def link(self, body: int, index: int = BASE) -> Link:
        mark = self.mark_of(body) or self._mark(body)
        links = self._links[body]
        if index not in links:
            links[index] = Link(self, body, index, mark, is_ours=False)
        return links[index]

    def users_link(self, name: str, body: int, index: int = BASE) -> Link:
        """Do the same for numbers that a user gave."""
        self.require_connection()
        for key, value in ((name, body), ("link", index)):
            if not isinstance(value, SupportsIndex):
                raise TypeError(f"{key} is {value!r}: it must be an integer from pybullet")
        body, index = operator.index(body), operator.index(index)
        try:
            self.api.getBasePositionAndOrientation(body)
        except (self.api.error, OverflowError):
            raise ArgumentError(f"{name} is {body}, and pybullet has no such body") from None
        if not BASE <= index < self.api.getNumJoints(body):
            raise ArgumentError(f"link is {index}, and body {body} has no such link")
        return self.link(body, index)

    def close(self) -> None:
        for body, links in self._links.items():
            if self.mark_of(body):
                for link in links.values():
                    link.restore_surface()
                self.api.removeUserData(self.api.getUserDataId(body, self.key))
        self._links.clear()

    def time_step(self) -> float:
        self.require_connection()
        parameters = self.api.getPhysicsEngineParameters()
        if parameters["useRealTimeSimulation"]:
            raise UnsupportedError("real-time simulation is on, so impacts would pass unseen")
        if parameters["numSubSteps"] > 1:
            raise UnsupportedError(
                "numSubSteps is over 1, and pybullet does not show the impacts of substeps: "
                "shorten the time step instead, and call step(count)"
            )
        return float(parameters["fixedTimeStep"])

    def gravity(self) -> Vec3:
        parameters = self.api.getPhysicsEngineParameters()
        x, y, z = (parameters["gravityAcceleration" + axis] for axis in "XYZ")
        return x, y, z

    def step(self) -> None:
        self.api.stepSimulation()

    def contacts(self, listeners: list[Link], detect: bool) -> list[tuple[Any, ...]]:
        if detect:
            self.api.performCollisionDetection()
        bodies = {link.body for link in listeners}
        link = functools.cache(self.link)
        return [
            (link(point[1], point[3]), link(point[2], point[4]), *point[5:14])
            for point in self.api.getContactPoints()
            if point[1] in bodies or point[2] in bodies
        ]

    def _is_users(self, body: int) -> bool:
        link = self._links[body].get(BASE) if self.mark_of(body) else None
        return body >= 0 and not (link and (link.is_ours or link.is_parked))

    def find(self, low: Vec3, high: Vec3) -> list[Link]:
        """List the user's links whose bounds overlap the box."""
        found = self.api.getOverlappingObjects(low, high) or ()
        return [self.link(body, index) for body, index in sorted(found) if self._is_users(body)]

    def cast(self, start: Vec3, end: Vec3) -> list[tuple[Link, float, Vec3, Vec3]]:
        """List all the user's links on a ray, nearest first."""
        hits = []
        for number in itertools.count():
            (hit,) = self.api.rayTest(start, end, reportHitNumber=number)
            body, index, fraction, point, normal = hit
            if body < 0:
                break
            if self._is_users(body):
                hits.append((self.link(body, index), fraction, point, normal))
        return sorted(hits, key=operator.itemgetter(1))

    def _shape_from_file(self, create: Any, write: Any, *content: Any, **options: Any) -> int:
        with tempfile.TemporaryDirectory(prefix="brisance-") as folder:
            # pybullet remembers a file by its name.
            path = Path(folder, f"{self.key}-{next(self._counter)}.obj")
            write(path, *content)
            return int(create(self.api.GEOM_MESH, fileName=str(path), **options))

    def _collision_shape(self, hulls: list[bytes]) -> int:
        points: list[Any] = [table(hull, 3).tolist() for hull in hulls]
        if len(points) == 1:
            return int(self.api.createCollisionShape(self.api.GEOM_MESH, vertices=points[0]))
        # Only from a file does pybullet make a compound of any number of hulls.
        create = self.api.createCollisionShape
        return self._shape_from_file(create, write_hulls, points) if points else -1

    def _visual_shape(self, look: Look, mesh: MeshBytes) -> int:
        positions, indices, normals, uvs = mesh
        given = (("vertices", positions, 3), ("normals", normals, 3), ("uvs", uvs, 2))
        arrays = {name: table(data, width).tolist() for name, data, width in given if data}
        corners = memoryview(indices or b"").cast("I").tolist()
        create = self.api.createVisualShape
        if len(arrays["vertices"]) > MAX_VERTICES or len(corners) > MAX_INDICES:
            return self._shape_from_file(create, write_mesh, arrays, corners, rgbaColor=look.color)
        return int(create(self.api.GEOM_MESH, indices=corners, rgbaColor=look.color, **arrays))

    def spawn(
        self,
        hulls: list[bytes],
        margin: float,
        looks: list[tuple[Look | None, MeshBytes]],
        pose: Pose,
        mass: float,
    ) -> Link:
        """Make a body. A link has one colour, so each further look gets a link with no mass."""
        api = self.api
        drawn = [(look or PLAIN, mesh) for look, mesh in looks]
        first, *rest = [self._visual_shape(look, mesh) for look, mesh in drawn] or [-1]
        per_link = {
            "linkMasses": 0,
            "linkCollisionShapeIndices": -1,
            "linkPositions": ZERO,
            "linkOrientations": IDENTITY[1],
            "linkInertialFramePositions": ZERO,
            "linkInertialFrameOrientations": IDENTITY[1],
            "linkParentIndices": 0,
            "linkJointTypes": api.JOINT_FIXED,
            "linkJointAxis": (0, 0, 1),
        }
        links = {name: [value] * len(rest) for name, value in per_link.items()}
        body = api.createMultiBody(
            mass, self._collision_shape(hulls), first, *pose, linkVisualShapeIndices=rest, **links
        )
        api.changeDynamics(body, BASE, linearDamping=0, angularDamping=0, collisionMargin=margin)
        for index, (look, _) in enumerate(drawn, BASE):
            if look.texture >= 0:
                api.changeVisualShape(body, index, textureUniqueId=look.texture)
        link = Link(self, body, BASE, self._mark(body), is_ours=True)
        self._links[body][BASE] = link
        return link

    def remove(self, links: list[Link]) -> None:
        """Remove our bodies, and empty the list."""
        while links:
            if links[-1].exists():
                links[-1].end_passes()
                self.api.removeBody(links[-1].body)
                if links[-1].has_pair_rules:
                    self._retire_last_id()
            links.pop()

    def _retire_last_id(self) -> None:
        """Keep the id that was freed last from being used again.

        pybullet cannot forget a rule for a pair, and would put it above the filter of the next body
        with that id. So an empty body takes the id: the first of a batch, which is not listed.
        """
        self.api.removeBody(self.api.createMultiBody(0, batchPositions=[PARKING] * 2)[-1])

    def unpin(self, constraints: list[int]) -> None:
        api = self.api
        for constraint in [api.getConstraintUniqueId(i) for i in range(api.getNumConstraints())]:
            if constraint in constraints:
                api.removeConstraint(constraint)
