"""The start state and spin that best explain a measured track, and how sure they are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, least_squares

from courtside_core.ball.batch import predict
from courtside_core.ball.court import Court
from courtside_core.ball.flight import GRAVITY_M_S2
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.state import BALL_LIMITS

FEWEST_SAMPLES = 6
LONGEST_TRACK_S = 20.0
SPIN_PRIOR_RAD_S = 300.0  # spin about the direction of flight leaves almost no trace

_NUDGES = np.repeat([1e-4, 1e-3, 0.1], 3)
_LIMITS = np.repeat([*BALL_LIMITS.values()], 3) / 2  # for each axis, so that every norm is legal
_FIRST_SPAN_S, _SPAN_GROWTH = 0.1, 1.6
_FIRST_NOISE_M, _LEAST_NOISE_M = 0.005, 1e-5
_OUTLIER_SIGMAS = 3.0


class Fit(NamedTuple):
    start: Floats
    """x y z vx vy vz wx wy wz at the earliest sample."""
    covariance: Floats
    residuals_m: Floats
    """Measured less modelled, for each sample as given."""

    @property
    def sigma(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    @property
    def rms_m(self) -> float:
        return float(np.sqrt(np.nanmean(np.sum(self.residuals_m**2, axis=1))))


def fit_track(court: Court, t: ArrayLike, positions: ArrayLike) -> Fit:
    """One flight between strokes, bounces included. Samples with a NaN are left out."""
    times, points = np.asarray(t, float), np.asarray(positions, float)
    if times.ndim != 1 or points.shape != (len(times), 3):
        raise CourtsideError(f"positions of shape {points.shape} are not x y z for each time")
    seen = np.flatnonzero(np.isfinite(times) & np.isfinite(points).all(axis=1))
    seen = seen[times[seen].argsort()]
    if (count := len(np.unique(times[seen]))) < FEWEST_SAMPLES:
        raise CourtsideError(f"a track needs {FEWEST_SAMPLES} different times, and has {count}")
    track = _Track(court, times[seen] - times[seen[0]], points[seen])
    if track.t[-1] > LONGEST_TRACK_S:
        reason = f"lasts {track.t[-1]:g} s, and the limit is {LONGEST_TRACK_S:g} s"
        raise CourtsideError(f"the track {reason}; is t in seconds?")

    guesses = track.followed(track.parabola()), *track.spun(track.parabola())
    start = min((track.refined(guess, _FIRST_NOISE_M) for guess in guesses), key=_cost).x
    for _ in range(2):
        noise_m = max(_LEAST_NOISE_M, 1.4826 * float(np.median(abs(track.misses(start)))))
        start = track.refined(start, noise_m).x
    residuals_m = np.full(points.shape, np.nan)
    residuals_m[seen] = -track.misses(start)
    return Fit(start, track.covariance(start, noise_m), residuals_m)


class _Track(NamedTuple):
    court: Court
    t: Floats
    points: Floats

    def head(self, span_s: float) -> "_Track":
        count = max(int(np.searchsorted(self.t, span_s)), FEWEST_SAMPLES)
        return _Track(self.court, self.t[:count], self.points[:count])

    def parabola(self) -> Floats:
        """A spinless first guess, by medians so that a stray sample does not spoil it."""
        _, t, points = self.head(_FIRST_SPAN_S)
        weightless = points + np.outer(t**2, (0.0, 0.0, GRAVITY_M_S2 / 2))
        half = len(t) // 2
        spans_s = np.maximum(t[half:] - t[:-half], 1e-6)
        velocity = np.median((weightless[half:] - weightless[:-half]) / spans_s[:, None], axis=0)
        position = np.median(weightless - np.outer(t, velocity), axis=0)
        return np.concatenate([position, velocity, np.zeros(3)])

    def followed(self, start: Floats) -> Floats:
        """Fit ever more of the track, so that each bounce is met with a good guess."""
        span_s = _FIRST_SPAN_S
        while span_s < self.t[-1]:
            start = self.head(span_s).refined(start, _FIRST_NOISE_M).x
            span_s *= _SPAN_GROWTH
        return start

    def spun(self, start: Floats) -> list[Floats]:
        """With topspin and backspin, light and heavy: two spins can give the same lift."""
        across = np.cross((0.0, 0.0, 1.0), start[3:6])
        across /= np.linalg.norm(across) + 1e-9
        return [np.r_[start[:6], across * rate] for rate in (-500.0, -150.0, 150.0, 500.0)]

    def refined(self, start: Floats, noise_m: float) -> OptimizeResult:
        prior = np.eye(9)[6:] / SPIN_PRIOR_RAD_S
        return least_squares(
            lambda x: np.r_[self.misses(x).ravel() / noise_m, prior @ x],
            np.clip(start, -_LIMITS, _LIMITS),
            lambda x: np.vstack([self.slopes(x) / noise_m, prior]),
            bounds=(-_LIMITS, _LIMITS),
            x_scale=_NUDGES * 1000,
            loss="huber",
            f_scale=_OUTLIER_SIGMAS,
            ftol=1e-5,
            max_nfev=40,
        )

    def misses(self, start: Floats) -> Floats:
        return predict(self.court, start, self.t).position - self.points

    def slopes(self, start: Floats) -> Floats:
        starts = np.vstack([start, start + np.diag(_NUDGES)])
        paths = predict(self.court, starts, np.tile(self.t, (10, 1))).position.reshape(10, -1)
        return (paths[1:] - paths[0]).T / _NUDGES

    def covariance(self, start: Floats, noise_m: float) -> Floats:
        """Each axis has its own noise, and residuals that drift together count as fewer."""
        misses = np.clip(self.misses(start), -10 * noise_m, 10 * noise_m)
        squares = np.sum(misses**2, axis=0) + len(misses) * _LEAST_NOISE_M**2
        drift = np.clip(np.sum(misses[1:] * misses[:-1], axis=0) / squares, 0.0, 0.95)
        variances = squares / (len(misses) - 3) * (1 + drift) / (1 - drift)
        slopes = self.slopes(start)
        # The fit weighs all axes alike, so their true variances enter as a sandwich.
        prior = np.diag(np.r_[np.zeros(6), np.full(3, SPIN_PRIOR_RAD_S**-2)])
        bread = np.linalg.pinv(slopes.T @ slopes / noise_m**2 + prior, 1e-18, hermitian=True)
        filling = slopes.T * np.tile(variances, len(misses)) @ slopes / noise_m**4 + prior
        return bread @ filling @ bread


def _cost(result: OptimizeResult) -> float:
    return result.cost
