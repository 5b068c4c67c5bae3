"""The mechanism in MuJoCo, with the room round it, the users' limbs, and a spring to each hand.

Limbs and the ends of the springs are very heavy free bodies, put in place and given a speed before
each stride. Unlike MuJoCo's mocap bodies, they then carry their speed into contacts and dampers.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from courtside_core.clock import MS, SECOND
from courtside_core.pose import Floats, Pose
from courtside_core.room import Block
from courtside_core.vectors import Vec3
from courtside_sports.workbench.mechanism import Mechanism

STRIDE_NS = 10 * MS
STRIDE_S = STRIDE_NS / SECOND
_STEPS = 5
_ROOM, _LIMB = 1 << 29, 1 << 30  # contact bits that a model is unlikely to use
_HEAVY_KG = 10_000.0
_LONGEST_LIMB_M = 0.8
_FASTEST_LIMB_M_S = 8.0  # any faster, and the tracker has jumped
_SPRING_S, _DAMPING_RATIO = 0.04, 1.0
_STEADYING_PER_S = 40.0  # a hand keeps what it holds from spinning


class Simulation:
    def __init__(self, mechanism: Mechanism, room: Sequence[Block], limbs: int, hands: int) -> None:
        self._mechanism = mechanism
        self.model = model = _assembled(mechanism, room, limbs, hands).compile()
        self.data = data = mujoco.MjData(model)
        own = mechanism.model
        model.stat.meaninertia = own.stat.meaninertia  # which scales the solver's tolerance
        self._places = data.qpos[own.nq :].reshape(-1, 7)
        self._speeds = data.qvel[own.nv :].reshape(-1, 6)
        self._limbs = np.array([model.geom(f"courtside limb {n}").id for n in range(limbs)])
        self._sites = [model.site(handle.site).id for handle in mechanism.handles]
        self._springs = data.eq_active[own.neq :].reshape(hands, -1)
        self._damping = model.dof_damping.copy()
        self._solids = np.flatnonzero(model.geom_conaffinity & _LIMB).tolist()
        self._ends_were = np.full((limbs, 2, 3), np.nan)
        self._lift = np.array([0.0, 0.0, mechanism.lift_m])
        model.geom_contype[self._limbs] = 0
        mujoco.mj_kinematics(model, data)

    def take_over_from(self, other: "Simulation") -> None:
        """The same mechanism, in another room."""
        self.data.qpos[:], self.data.qvel[:] = other.data.qpos, other.data.qvel
        mujoco.mj_kinematics(self.model, self.data)

    @property
    def handles(self) -> list[Vec3]:
        return list(map(tuple, (self.data.site_xpos[self._sites] + self._lift).tolist()))

    def pose(self, body: int) -> Pose:
        w, x, y, z = self.data.xquat[body].tolist()
        return Pose(self._mechanism.in_arena(self.data.xpos[body]), (x, y, z, w))

    def centres(self) -> Floats:
        """Of mass, by body."""
        return self.data.xipos + self._lift

    def move_limbs(self, ends: Floats, radii_m: Floats, may_push: Any) -> None:
        """A limb that appears inside something passes through it, until it is clear."""
        model, were, self._ends_were = self.model, self._ends_were, ends
        velocities = (ends - were).mean(axis=1) / STRIDE_S
        may_push = may_push & (np.linalg.norm(velocities, axis=1) < _FASTEST_LIMB_M_S)
        model.geom_contype[self._limbs[~may_push]] = 0
        self._speeds[: len(ends)] = 0.0
        if not len(rows := np.flatnonzero(may_push)):
            return
        along = ends[rows, 1] - ends[rows, 0] + 1e-9
        lengths_m = np.linalg.norm(along, axis=1)
        x, y, z = (along * np.sign(along[:, 2:])).T
        self._places[rows, :3] = were[rows].mean(axis=1) - self._lift
        self._places[rows, 3:] = np.column_stack([lengths_m + z, -y, x, 0 * z])  # z onto the bone
        self._speeds[rows, :3] = velocities[rows]
        sizes = radii_m[rows], lengths_m.clip(max=_LONGEST_LIMB_M) / 2
        model.geom_size[self._limbs[rows], :2] = np.column_stack(sizes)
        if waiting := [limb for limb in self._limbs[rows] if not model.geom_contype[limb]]:
            mujoco.mj_kinematics(model, self.data)
            model.geom_contype[list(filter(self._is_clear, waiting))] = _LIMB

    def pull(self, hand: int, handle: int, start: Vec3, end: Vec3) -> None:
        """For the next stride, the spring's other end goes from `start` to `end`."""
        row = len(self._limbs) + hand
        self._places[row, :3] = start - self._lift
        self._speeds[row, :3] = np.subtract(end, start) / STRIDE_S
        self._springs[hand, handle] = True
        model = self.model
        whole = model.body(model.body_weldid[self._mechanism.handles[handle].body])
        if whole.dofnum[0] == 6:
            turning = slice(whole.dofadr[0] + 3, whole.dofadr[0] + 6)
            model.dof_damping[turning] = _STEADYING_PER_S * model.dof_M0[turning]

    def stride(self) -> None:
        mujoco.mj_step(self.model, self.data, _STEPS)
        mujoco.mj_kinematics(self.model, self.data)
        self._springs[:], self.model.dof_damping[:] = False, self._damping

    def touching(self) -> set[tuple[int, str]]:
        """Each moving body that touches something, with `room`, `user` or `body`."""
        model, pairs = self.model, set()
        for shapes in self.data.contact.geom.tolist():
            for own, other in itertools.permutations(shapes):
                if own in self._solids:
                    kind = {_ROOM: "room", _LIMB: "user"}.get(model.geom_contype[other], "body")
                    pairs.add((int(model.geom_bodyid[own]), kind))
        return pairs

    def _is_clear(self, limb: int) -> bool:
        apart_m = (
            mujoco.mj_geomDistance(self.model, self.data, limb, solid, 0.01, None)
            for solid in self._solids
        )
        return all(each > 0.0 for each in apart_m)


def _assembled(mechanism: Mechanism, room: Sequence[Block], limbs: int, hands: int) -> Any:
    spec, shapes = mechanism.spec.copy(), mujoco.mjtGeom
    spec.option.timestep = STRIDE_S / _STEPS
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.compiler.settotalmass = -1
    for key in list(spec.keys):  # they would no longer fit
        spec.delete(key)
    for number, body in enumerate(spec.bodies):
        for shape in body.geoms if number in mechanism.moving else ():
            shape.conaffinity |= (_ROOM | _LIMB) * bool(shape.contype or shape.conaffinity)

    fixed, lift = {"contype": _ROOM, "conaffinity": 0}, (0.0, 0.0, mechanism.lift_m)
    spec.worldbody.add_geom(
        type=shapes.mjGEOM_PLANE, size=(0, 0, 1), pos=np.negative(lift), **fixed
    )
    for block in room:
        centre, half = np.subtract(block.centre_m, lift), np.divide(block.size_m, 2)
        spec.worldbody.add_geom(type=shapes.mjGEOM_BOX, size=half, pos=centre, **fixed)

    def puppet() -> Any:
        mass = {"mass": _HEAVY_KG, "inertia": [_HEAVY_KG] * 3, "explicitinertial": True}
        body = spec.worldbody.add_body(gravcomp=1.0, ipos=(0.0, 0.0, 0.0), **mass)
        body.add_freejoint()
        return body

    for limb in range(limbs):
        puppet().add_geom(
            name=f"courtside limb {limb}",
            type=shapes.mjGEOM_CAPSULE,
            size=(0.25, _LONGEST_LIMB_M / 2, 0.0),  # MuJoCo's bounds stay this large
            contype=_LIMB,
            conaffinity=0,
        )
    for hand in range(hands):
        end = puppet().add_site(name=f"courtside hand {hand}")
        for handle in mechanism.handles:
            spec.add_equality(
                type=mujoco.mjtEq.mjEQ_CONNECT,
                objtype=mujoco.mjtObj.mjOBJ_SITE,
                name1=end.name,
                name2=handle.site,
                active=False,
                solref=(_SPRING_S, _DAMPING_RATIO),
                solimp=(0.9, 0.9, 0.001, 0.5, 2.0),
            )
    return spec
