"""A user's MJCF or URDF model, checked, with its handles found."""

from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np

from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.vectors import Vec3
from courtside_sports.workbench.model_limits import check_size
from courtside_sports.workbench.settings import LARGEST_MODEL_BYTES, Settings

MOST_BODIES, MOST_HANDLES, MOST_SHAPES = 64, 32, 512

mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log file into the current folder


class Handle(NamedTuple):
    site: str
    body: int
    body_from_handle: Pose


class Mechanism:
    """Bodies keep their numbers in every model that is built from `spec`."""

    def __init__(self, settings: Settings) -> None:
        self.lift_m = settings.bench_height_m
        """The model's frame is the arena's, raised by this."""
        try:
            self.spec = _parsed(Path(settings.model), settings.text)
            self._name_the_handles()
            self.model = model = self.spec.compile()
        except (ValueError, OSError, CourtsideError) as error:
            reason = ". ".join(line.strip(" .") for line in str(error).splitlines() if line)
            raise CourtsideError(f"{settings.model}: {reason}") from None
        self.names = {n: model.body(n).name or f"body{n}" for n in range(1, model.nbody)}
        self.moving = [body for body in self.names if model.body_weldid[body]]
        sites = (model.site(n) for n in range(model.nsite))
        self.handles = [
            Handle(site.name, int(site.bodyid[0]), Pose(tuple(site.pos.tolist())))
            for site in sites
            if _is_handle(site.name) and site.bodyid[0] in self.moving
        ]
        if fault := self._fault():
            raise CourtsideError(f"{settings.model}: {fault}")

    def frame(self, body: int) -> str:
        return "world/" + "_".join(self.names[body].split())

    def in_arena(self, position: Any) -> Vec3:
        x, y, z = position.tolist()
        return x, y, z + self.lift_m

    def hinge(self, body: int) -> tuple[Vec3, Vec3] | None:
        """A point on its axis, and the axis, if all that the body can do is turn about that."""
        model, data = self.model, mujoco.MjData(self.model)
        whole = model.body(model.body_weldid[body])
        joint = whole.jntadr[0]
        is_on_the_bench = whole.jntnum[0] == 1 and not model.body_weldid[whole.parentid[0]]
        if not is_on_the_bench or model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_HINGE:
            return None
        mujoco.mj_kinematics(model, data)
        return self.in_arena(data.xanchor[joint]), tuple(data.xaxis[joint].tolist())

    def _name_the_handles(self) -> None:
        """URDF has no sites, so a body may be a handle. With none at all, each moving body is."""
        if any(_is_handle(site.name) for site in self.spec.sites):
            return
        places = [(body, np.zeros(3)) for body in self.spec.bodies if _is_handle(body.name)]
        if not places:
            model, bodies = self.spec.compile(), enumerate(self.spec.bodies)
            places = [(body, model.body_ipos[n]) for n, body in bodies if body.joints]
        for number, (body, position) in enumerate(places[:MOST_HANDLES]):
            body.add_site(name=f"handle{number}", pos=position)

    def _fault(self) -> str:
        model = self.model
        if not self.moving:
            return "nothing in it can move; give a body a joint"
        for what, count, most in (
            ("bodies", len(self.names), MOST_BODIES),
            ("shapes", model.ngeom, MOST_SHAPES),
            ("handles", len(self.handles), MOST_HANDLES),
        ):
            if count > most:
                return f"it has {count} {what}, and the limit is {most}"
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        numbers = data.qacc, data.geom_xpos, model.geom_size, model.body_mass
        if not all((np.abs(each) < 1e9).all() for each in numbers):
            return "a number in it is not finite, or is far too large"
        return ""


def _parsed(path: Path, text: str) -> Any:
    """From the file while it is unchanged, so that the meshes and parts beside it are found."""
    check_size(path, text)
    is_small = path.is_file() and path.stat().st_size <= LARGEST_MODEL_BYTES
    is_unchanged = is_small and path.read_bytes().strip() == text.encode().strip()
    if is_unchanged and path.suffix in (".xml", ".urdf"):
        spec = mujoco.MjSpec.from_file(str(path))
    else:
        spec = mujoco.MjSpec.from_string(text)
        spec.modelfiledir = str(path.parent)
    # Fusing loses a URDF's fixed links, but a floating joint works only if its base link goes.
    free = (joint for joint in spec.joints if joint.type == mujoco.mjtJoint.mjJNT_FREE)
    spec.compiler.fusestatic = any(joint.parent.parent.name != "world" for joint in free)
    return spec


def _is_handle(name: str) -> bool:
    return name.lower().startswith("handle")
