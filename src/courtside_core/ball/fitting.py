"""The start state and spin that best explain a measured track, and how sure they are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, least_squares

from courtside_core.ball.batch import predict
from courtside_core.ball.court import Court
from courtside_core.errors import CourtsideError
from courtside_core.pose import Floats
from courtside_core.state import BALL_LIMITS
from courtside_core.vectors import GRAVITY_M_S2

FEWEST_SAMPLES = 6
LONGEST_TRACK_S = 20.0
SPIN_PRIOR_RAD_S = 300.0  # spin about the direction of flight leaves almost no trace

_NUDGES = np.repeat([1e-4, 1e-3, 0.1], 3)
_LIMITS = np.repeat([*BALL_LIMITS.values()], 3) / 2  # for each axis, so that every norm is legal
_FIRST_SPANS_S, _SPAN_GROWTH = (0.03, 0.1), 1.7  # the shorter is for an early bounce
_FIRST_NOISE_M, _LEAST_NOISE_M = 0.005, 1e-5
_OUTLIER_SIGMAS = 3.0
_HOPELESS = 20.0  # a solution whose log-likelihood is this far behind the best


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

    guesses = [track.followed(span_s) for span_s in _FIRST_SPANS_S]
    guesses += track.spun(min(guesses, key=lambda guess: np.median(abs(track.misses(guess)))))
    rivals = [track.refined(guess, _FIRST_NOISE_M) for guess in guesses]
    for _ in range(2):
        best = min(rivals, key=_cost)
        noise_m = max(_LEAST_NOISE_M, 1.4826 * float(np.median(abs(track.misses(best.x)))))
        rivals = [track.refined(r.x, noise_m) for r in rivals if r.cost < best.cost + _HOPELESS]
    best = min(rivals, key=_cost)
    residuals_m = np.full(points.shape, np.nan)
    residuals_m[seen] = -track.misses(best.x)
    return Fit(best.x, track.covariance(best.x, noise_m) + _spread(best, rivals), residuals_m)


class _Track(NamedTuple):
    court: Court
    t: Floats
    points: Floats

    def head(self, span_s: float) -> "_Track":
        count = max(int(np.searchsorted(self.t, span_s)), 3)
        return _Track(self.court, self.t[:count], self.points[:count])

    def parabola(self) -> Floats:
        """A spinless first guess, by medians so that a stray sample does not spoil it."""
        _, t, points = self
        weightless = points + np.outer(t**2, (0.0, 0.0, GRAVITY_M_S2 / 2))
        half = len(t) // 2
        spans_s = np.maximum(t[half:] - t[:-half], 1e-6)
        velocity = np.median((weightless[half:] - weightless[:-half]) / spans_s[:, None], axis=0)
        position = np.median(weightless - np.outer(t, velocity), axis=0)
        return np.concatenate([position, velocity, np.zeros(3)])

    def followed(self, span_s: float) -> Floats:
        """Fit ever more of the track, so that each bounce is met with a good guess."""
        start = self.head(span_s).parabola()
        while span_s < self.t[-1]:
            start = self.head(span_s).refined(start, _FIRST_NOISE_M).x
            span_s *= _SPAN_GROWTH
        return start

    def spun(self, start: Floats) -> list[Floats]:
        """Other spins to start from, since quite different ones can give the same lift."""
        across = np.cross((0.0, 0.0, 1.0), start[3:6])
        axes = [axis / (np.linalg.norm(axis) + 1e-9) for axis in (across, start[3:6])]
        spins = [axes[0] * rate for rate in (-600.0, -200.0, 200.0, 600.0)]
        spins += [start[6:] * 0.5, start[6:] * 2]
        spins += [start[6:] + axes[1] * rate for rate in (-300.0, 300.0)]
        return [np.r_[start[:6], spin] for spin in spins]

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


def _spread(best: OptimizeResult, rivals: list[OptimizeResult]) -> Floats:
    """The doubt that comes from other solutions which fit nearly as well."""
    odds = np.exp([best.cost - rival.cost for rival in rivals])
    offsets = np.array([rival.x - best.x for rival in rivals])
    return offsets.T * (odds / (1 + odds)) @ offsets
