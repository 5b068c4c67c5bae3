"""Both hands' controllers: where they are, what is pressed, and their vibration."""

import ctypes
from typing import Any

import xr

from courtside_core.clock import MS
from courtside_core.state import ACT_BUTTON, PAUSE_BUTTON, QUIT_BUTTON, TRIGGER
from render_node.headset.runtime import Runtime

HANDS = ("left", "right")
_LONGEST_PULSE_NS = 250 * MS  # in case the zero that ends it never comes
_BUTTONS = {"trigger": TRIGGER, "act": ACT_BUTTON, "pause": PAUSE_BUTTON, "quit": QUIT_BUTTON}
_KINDS = dict.fromkeys(_BUTTONS, xr.ActionType.BOOLEAN_INPUT) | {
    "grip": xr.ActionType.POSE_INPUT,
    "stick": xr.ActionType.VECTOR2F_INPUT,
    "pulse": xr.ActionType.VIBRATION_OUTPUT,
}
_EVERY_PROFILE = {"grip": "input/grip/pose", "pulse": "output/haptic"}
_THUMBSTICK = {"trigger": "trigger/value", "stick": "thumbstick", "quit": "thumbstick/click"}
_PROFILES: dict[str, dict[str, str | tuple[str, str]]] = {  # a pair is the left's and the right's
    "khr/simple_controller": {"trigger": "select/click", "pause": "menu/click"},
    "htc/vive_controller": {"trigger": "trigger/click", "pause": "menu/click", "stick": "trackpad"},
    "microsoft/motion_controller": {**_THUMBSTICK, "pause": "menu/click"},
    "valve/index_controller": {**_THUMBSTICK, "act": "a/click", "pause": "b/click"},
    "oculus/touch_controller": {
        **_THUMBSTICK,
        "act": ("x/click", "a/click"),
        "pause": ("y/click", "b/click"),
    },
}


class Controllers:
    def __init__(self, runtime: Runtime) -> None:
        self._instance, self._session = runtime.instance, runtime.session
        self._hands = {hand: self._path(f"/user/hand/{hand}") for hand in HANDS}
        self._set = xr.create_action_set(
            self._instance, xr.ActionSetCreateInfo("play", "Play", priority=0)
        )
        self._actions = {name: self._action(name, kind) for name, kind in _KINDS.items()}
        for profile, inputs in _PROFILES.items():
            self._suggest(profile, inputs)
        attached = xr.SessionActionSetsAttachInfo(action_sets=[self._set])
        xr.attach_session_action_sets(self._session, attached)
        self.grips = {
            hand: xr.create_action_space(
                self._session, xr.ActionSpaceCreateInfo(self._actions["grip"], path)
            )
            for hand, path in self._hands.items()
        }

    def read(self) -> tuple[int, tuple[float, float]]:
        """A bit for each button held on either, and the stick that is pushed further."""
        try:
            active = [xr.ActiveActionSet(self._set)]
            xr.sync_actions(self._session, xr.ActionsSyncInfo(active_action_sets=active))
        except xr.SessionNotFocused:  # the runtime's own menu has them
            return 0, (0.0, 0.0)
        held = sum(
            bool(self._state(xr.get_action_state_boolean, name)) << bit
            for name, bit in _BUTTONS.items()
        )
        stick = self._state(xr.get_action_state_vector2f, "stick")
        return held, (stick.x, stick.y)

    def vibrate(self, hand: str, intensity: float) -> None:
        motor = xr.HapticActionInfo(self._actions["pulse"], self._hands[hand])
        if intensity > 0:
            pulse = xr.HapticVibration(_LONGEST_PULSE_NS, amplitude=min(intensity, 1.0))
            xr.apply_haptic_feedback(self._session, motor, pulse)
        else:
            xr.stop_haptic_feedback(self._session, motor)

    def _state(self, getter: Any, name: str) -> Any:
        return getter(self._session, xr.ActionStateGetInfo(self._actions[name])).current_state

    def _action(self, name: str, kind: Any) -> Any:
        hands = (ctypes.c_uint64 * len(HANDS))(*self._hands.values())
        about = xr.ActionCreateInfo(
            name, kind, subaction_paths=hands, localized_action_name=name.title()
        )
        return xr.create_action(self._set, about)

    def _suggest(self, profile: str, inputs: dict[str, str | tuple[str, str]]) -> None:
        bindings = [
            xr.ActionSuggestedBinding(self._actions[name], self._path(f"/user/hand/{hand}/{part}"))
            for side, hand in enumerate(HANDS)
            for name, part in (
                *_EVERY_PROFILE.items(),
                *((n, f"input/{p if isinstance(p, str) else p[side]}") for n, p in inputs.items()),
            )
        ]
        suggested = xr.InteractionProfileSuggestedBinding(
            self._path(f"/interaction_profiles/{profile}"), suggested_bindings=bindings
        )
        xr.suggest_interaction_profile_bindings(self._instance, suggested)

    def _path(self, text: str) -> Any:
        return xr.string_to_path(self._instance, text)
