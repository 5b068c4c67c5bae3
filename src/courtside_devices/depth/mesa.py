"""A live SR4000, through Mesa Imaging's closed library."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_ubyte, c_uint, c_uint16, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtside_core.errors import CourtsideError
from courtside_core.rig.camera import INTEGRATION_TIMES_MS, MODULATIONS_MHZ, Camera
from courtside_devices.depth.sr4000 import COLUMNS, ROWS, Sr4000Frame

_LIBRARY = "libmesasr.so"
_MODE = 0x911  # fixed-pattern correction, amplitude times distance squared, confidence, denoising
_TIMEOUT_MS = 500
_AMPLITUDE, _CONFIDENCE = 1, 2
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "SR_OpenUSB": (c_int, POINTER(c_void_p), c_uint),
    "SR_OpenETH": (c_int, POINTER(c_void_p), c_char_p),
    "SR_Close": (c_int, c_void_p),
    "SR_SetMode": (c_int, c_void_p, c_int),
    "SR_SetTimeout": (None, c_void_p, c_int),
    "SR_SetIntegrationTime": (c_int, c_void_p, c_ubyte),
    "SR_SetModulationFrequency": (c_int, c_void_p, c_int),
    "SR_GetRows": (c_uint, c_void_p),
    "SR_GetCols": (c_uint, c_void_p),
    "SR_Acquire": (c_int, c_void_p),
    "SR_GetImage": (POINTER(c_uint16), c_void_p, c_ubyte),
    "SR_CoordTrfFlt": (c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_int, c_int, c_int),
}


class Sr4000:
    """After any failure the camera is closed, and the next `acquire` opens it again."""

    def __init__(self, settings: Camera) -> None:
        self._settings = settings
        self._handle = c_void_p()
        self._integration_code: int | None = None
        try:
            self._mesa = ctypes.CDLL(str(settings.library or _LIBRARY))
            for name, (result, *arguments) in _SIGNATURES.items():
                function = getattr(self._mesa, name)
                function.restype, function.argtypes = result, arguments
        except (OSError, AttributeError) as error:
            raise CourtsideError(
                f"cannot load libMesaSR: {error}. Install Mesa's driver, "
                "or give its path as the camera's library"
            ) from None

    def acquire(self, integration_time_ms: float) -> Sr4000Frame:
        """Waits for the next frame."""
        try:
            if not self._handle:
                self._open()
            code = round(10 * (integration_time_ms - INTEGRATION_TIMES_MS[0]))
            if code != self._integration_code:
                self._call("SR_SetIntegrationTime", code)
                self._integration_code = code
            self._call("SR_Acquire")
            x, y, z = planes = np.empty((3, ROWS, COLUMNS), np.float32)
            self._call("SR_CoordTrfFlt", *(plane.ctypes.data for plane in planes), 4, 4, 4)
            return Sr4000Frame(x, y, z, self._image(_AMPLITUDE), self._image(_CONFIDENCE) / 65535)
        except CourtsideError:
            self.close()
            raise

    def close(self) -> None:
        if self._handle:
            self._mesa.SR_Close(self._handle)
        self._handle, self._integration_code = c_void_p(), None

    def _open(self) -> None:
        settings, handle = self._settings, c_void_p()
        if settings.address:
            count = self._mesa.SR_OpenETH(byref(handle), settings.address.encode())
        else:
            count = self._mesa.SR_OpenUSB(byref(handle), settings.serial)
        if count <= 0:
            raise CourtsideError(f"no SR4000 answers on {settings.address or 'USB'}")
        self._handle = handle
        size = self._mesa.SR_GetCols(handle), self._mesa.SR_GetRows(handle)
        if size != (COLUMNS, ROWS):
            raise CourtsideError("the camera is {} x {}, so it is no SR4000".format(*size))
        self._mesa.SR_SetTimeout(handle, _TIMEOUT_MS)
        self._call("SR_SetMode", _MODE)
        if settings.modulation_mhz:
            self._call("SR_SetModulationFrequency", MODULATIONS_MHZ[settings.modulation_mhz])

    def _call(self, name: str, *arguments: int) -> None:
        if (status := getattr(self._mesa, name)(self._handle, *arguments)) < 0:
            raise CourtsideError(f"the SR4000 failed in {name}, with status {status}")

    def _image(self, index: int) -> NDArray[np.uint16]:
        if not (pixels := self._mesa.SR_GetImage(self._handle, index)):
            raise CourtsideError(f"the SR4000 gave no image {index}")
        return np.ctypeslib.as_array(pixels, (ROWS, COLUMNS)).copy()
