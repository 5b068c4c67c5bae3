"""Forms of the model, each fitted to elite flights on the live kernel.

A form turns parameters into coefficients, and adds the residuals of its prior. Parameters start at
zero and are scaled so that one is about the largest plausible change.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from bench.reference import sony
from courtside_core.ball.batch import predict
from courtside_core.ball.court import Court
from courtside_core.ball.model import Air, Box
from courtside_sports.table_tennis import Settings

_SHIPPED = Settings().coefficients
_TABLES = _SHIPPED.ball.aerodynamics
_SPEEDS, _RATIOS = np.meshgrid(_TABLES.speeds_m_s, _TABLES.spin_ratios, indexing="ij")
_RATES = _RATIOS * _SPEEDS / sony.RADIUS_M
_SONY = sony.drag_and_lift(_SPEEDS, _RATES, blend="values")

_TICK_S = 0.01  # while fitting; scores use the live 1 ms
_ERROR_M = 0.04
_TABLE_SIGMA, _SPEED_REACH, _RATIO_REACH, _MODES = 0.05, 5.0, 0.3, 20


class Form(NamedTuple):
    size: int
    drag_and_lift: Callable[[np.ndarray], np.ndarray]


def _smooth_modes() -> np.ndarray:
    """The leading modes of a Gaussian process over the knots of a table."""
    knots = np.column_stack([_SPEEDS.ravel() / _SPEED_REACH, _RATIOS.ravel() / _RATIO_REACH])
    variances, modes = np.linalg.eigh(np.exp(-0.5 * np.sum((knots - knots[:, None]) ** 2, axis=2)))
    return (_TABLE_SIGMA * modes * np.sqrt(abs(variances)))[:, -_MODES:].T


_SMOOTH = _smooth_modes()
_FAST, _SPUN = _SPEEDS / 10 - 1, _RATIOS - 0.7
_POLYNOMIAL = np.array([np.ones_like(_FAST), _FAST, _SPUN, _FAST * _SPUN, _SPUN**2])
_SATURATING = _RATIOS / (_RATIOS + 0.25)


def _constant(p: np.ndarray) -> np.ndarray:
    return np.array([np.full_like(_RATIOS, 0.5 + 0.2 * p[0]), (0.3 + 0.2 * p[1]) * _RATIOS])


def _polynomial(p: np.ndarray) -> np.ndarray:
    drag, lift = 0.2 * np.tensordot(p.reshape(2, -1), _POLYNOMIAL, 1)
    return np.array([0.5 + drag, (0.35 + lift) * _SATURATING])


def _corrected(p: np.ndarray) -> np.ndarray:
    drag, lift = (p.reshape(2, -1) @ _SMOOTH).reshape(_SONY.shape)
    return _SONY + np.array([drag, lift * (_RATIOS > 0)])


FORMS = {
    "constant_drag_and_magnus": Form(2, _constant),
    "smooth_polynomials": Form(10, _polynomial),
    "sony_tables": Form(0, lambda p: _SONY),
    "sony_tables_scaled": Form(2, lambda p: _SONY * (1 + 0.2 * p[:, None, None])),
    "sony_tables_corrected": Form(2 * _MODES, _corrected),
}


def errors_m(court: Court, flights: np.ndarray, **options) -> tuple[np.ndarray, np.ndarray]:
    """Predicted less seen: each flight's landing, and its position at `t`."""
    result = predict(court, flights[:, :9], flights[:, 9], **options)
    return result.landing_xy - flights[:, 10:12], result.position - flights[:, 12:15]


def fitted(form: Form, flights: np.ndarray) -> Court:
    """Every form also fits the table's friction. Its restitution is held by the drop test."""

    def residuals(p: np.ndarray) -> np.ndarray:
        misses = [m / _ERROR_M for m in errors_m(_court(form, p), flights, tick_s=_TICK_S)]
        # A flight counts by its distance once it is far off, so that strays weigh little.
        softened = [m / (1 + np.sum(m**2, axis=1, keepdims=True)) ** 0.25 for m in misses]
        return np.nan_to_num(np.concatenate([*(m.ravel() for m in softened), p]))

    def slopes(p: np.ndarray) -> np.ndarray:
        here = residuals(p)
        return np.column_stack([residuals(p + d) - here for d in np.eye(len(p)) * 1e-3]) / 1e-3

    return _court(form, least_squares(residuals, np.zeros(2 + form.size), slopes, ftol=1e-3).x)


def cross_validated(form: Form, flights: np.ndarray, blocks: int = 5) -> list[np.ndarray]:
    """The errors of each contiguous block, by the form fitted to the others."""
    errors = [
        errors_m(fitted(form, np.delete(flights, block, axis=0)), flights[block])
        for block in np.array_split(np.arange(len(flights)), blocks)
    ]
    return [np.vstack(part) for part in zip(*errors, strict=True)]


def _court(form: Form, p: np.ndarray) -> Court:
    drag, lift = form.drag_and_lift(p[2:]).tolist()
    tables = _TABLES.model_copy(update={"drag": drag, "lift": lift})
    friction = {"friction": 0.25 + 0.05 * p[0], "friction_slope": 0.005 * p[1]}
    table = Box("table", (-99, -99, 0), (99, 99, 0), _SHIPPED.table.model_copy(update=friction))
    return Court(_SHIPPED.ball.model_copy(update={"aerodynamics": tables}), Air(), [table])
