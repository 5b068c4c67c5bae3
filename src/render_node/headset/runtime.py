"""One OpenXR session on the current OpenGL context: its life, its clock and its room."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import xr
from OpenGL import GLX

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from render_node.headset.geometry import from_openxr

STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_EXTENSIONS = ["XR_KHR_opengl_enable", "XR_KHR_convert_timespec_time"]
_FLAGS = xr.SpaceLocationFlags
_KNOWN = _FLAGS.POSITION_VALID_BIT | _FLAGS.ORIENTATION_VALID_BIT
_SEEN = _KNOWN | _FLAGS.POSITION_TRACKED_BIT | _FLAGS.ORIENTATION_TRACKED_BIT


@contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except xr.XrException as error:
        raise CourtsideError(f"{failure}. OpenXR says: {error}") from None


def pose_of(pose: Any) -> Pose:
    at, turn = pose.position, pose.orientation
    return from_openxr((at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w))


class Runtime:
    def __init__(self, stack: ExitStack) -> None:
        about = xr.InstanceCreateInfo(
            application_info=xr.ApplicationInfo("Courtside"), enabled_extension_names=_EXTENSIONS
        )
        with explained("cannot reach an OpenXR runtime; start Monado, WiVRn or SteamVR first"):
            self.instance = stack.enter_context(xr.create_instance(about))
        with explained("the OpenXR runtime has no headset"):
            self.system = xr.get_system(self.instance)
        self.name = xr.get_system_properties(self.instance, self.system).system_name.decode()
        xr.get_opengl_graphics_requirements_khr(self.instance, self.system)  # it must be asked
        binding = xr.GraphicsBindingOpenGLXlibKHR(
            x_display=GLX.glXGetCurrentDisplay(),
            glx_drawable=GLX.glXGetCurrentDrawable(),
            glx_context=GLX.glXGetCurrentContext(),
        )
        with explained("the headset cannot share pictures with this X11 window's OpenGL"):
            wanted = xr.SessionCreateInfo(system_id=self.system, next=binding)
            self.session = stack.enter_context(xr.create_session(self.instance, wanted))
        with explained("the headset does not know where the floor is; run its room set-up"):
            self.room = self._space(xr.ReferenceSpaceType.STAGE)
        self.head = self._space(xr.ReferenceSpaceType.VIEW)
        self.state = xr.SessionState.IDLE
        self.is_running = False

    def poll(self) -> bool:
        """False once the player has left through the runtime's own menu."""
        while True:
            try:
                event = xr.poll_event(self.instance)
            except xr.EventUnavailable:
                return self.state != xr.SessionState.EXITING
            if event.type == xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                change = xr.EventDataSessionStateChanged.from_buffer(event)
                self._enter(xr.SessionState(change.state))

    def now(self) -> int:
        """On the runtime's clock, in nanoseconds."""
        monotonic = xr.timespec(*divmod(time.monotonic_ns(), SECOND))
        return xr.convert_timespec_time_to_time_khr(self.instance, monotonic).value

    def locate(self, space: Any, at: int) -> Pose | None:
        """In the room. A runtime guesses at what it cannot see, which will do only for the head."""
        needed = _KNOWN if space is self.head else _SEEN
        found = xr.locate_space(space, self.room, ctypes.c_int64(at))
        return pose_of(found.pose) if found.location_flags & needed == needed else None

    def _enter(self, state: Any) -> None:
        self.state = state
        if state == xr.SessionState.READY:
            xr.begin_session(self.session, xr.SessionBeginInfo(STEREO))
            self.is_running = True
        elif state == xr.SessionState.STOPPING:
            self.is_running = False
            xr.end_session(self.session)
        elif state == xr.SessionState.LOSS_PENDING:
            raise xr.SessionLostError

    def _space(self, kind: Any) -> Any:
        return xr.create_reference_space(self.session, xr.ReferenceSpaceCreateInfo(kind))
