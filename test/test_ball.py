"""The ball kernel, against closed forms and SciPy."""

import math

import numpy as np
import pytest

from bench.accuracy import drop_cm
from bench.ball_speed import errors_against_scipy_mm, random_shots
from bench.contacts import FAULTS, judge_swings
from bench.reference.integration import exact_shot
from courtside_core.ball.court import Court
from courtside_core.ball.impact import material_records, rebound
from courtside_core.ball.kernel import BLADE_WINDOW_TICKS
from courtside_core.ball.model import Air, Blade, Box, Surface
from courtside_core.vectors import ZERO
from courtside_sports.shots import load_court
from courtside_sports.table_tennis import Settings
from courtside_sports.table_tennis.equipment import name_of

GIVEN = Settings().coefficients
G, R, INERTIA = 9.81, GIVEN.ball.radius_m, GIVEN.ball.inertia
VACUUM = {"air": {"density_kg_m3": 0}}
SURFACES = {name: getattr(GIVEN, name) for name in ("table", "net", "post", "floor", "rim")}
SURFACES |= GIVEN.rubbers


def touches(court, position, velocity, ticks=300):
    hits = court.trace(position, velocity, ZERO, ticks)[1]
    return [name_of(court, hit)[1:] for hit in hits], hits


def test_in_a_vacuum_the_path_is_a_parabola():
    path, _ = load_court(**VACUUM).trace((0, 0, 5), (3, -1, 2), (100, 200, 300), 1000)
    assert path[-1] == pytest.approx([3, -1, 7 - G / 2, 3, -1, 2 - G, 100, 200, 300], abs=1e-9)


@pytest.mark.parametrize("density", [0.8, 1.204, 2.0])
def test_a_dropped_ball_follows_the_closed_form_for_quadratic_drag(density):
    ball = GIVEN.ball
    tables = ball.aerodynamics.model_copy(update={"drag": [[0.5] * 10] * 6})
    court = Court(ball.model_copy(update={"aerodynamics": tables}), Air(density_kg_m3=density))
    sinking = G * (1 - density * 4 / 3 * math.pi * R**3 / ball.mass_kg)
    terminal = math.sqrt(2 * ball.mass_kg * sinking / (density * 0.5 * math.pi * R**2))
    fallen_m = terminal**2 / sinking * math.log(math.cosh(sinking * 2 / terminal))
    assert court.trace(ZERO, ZERO, ZERO, 2000)[0][-1, 2] == pytest.approx(-fallen_m, abs=1e-4)


def test_wind_is_still_air_seen_from_a_moving_frame():
    wind, velocity, spin = np.array([3.0, -2, 1]), np.array([8.0, 1, 2]), (50, 400, -90)
    windy = load_court(air={"wind_m_s": tuple(wind)}).trace((0, 0, 9), velocity, spin, 1000)[0]
    still = load_court().trace((0, 0, 9), velocity - wind, spin, 1000)[0]
    assert windy[-1, :3] == pytest.approx(still[-1, :3] + wind, abs=1e-9)


def test_topspin_dips_and_decays_with_the_distance_flown():
    court = load_court()
    top, flat, back = (
        court.trace((0, 0, 9), (10, 0, 0), (0, w, 0), 500)[0] for w in (300, 0, -300)
    )
    assert top[-1, 2] < flat[-1, 2] - 0.2 < back[-1, 2] - 0.4
    flown_m = np.linalg.norm(np.diff(top[:, :3], axis=0), axis=1).sum()
    decay = GIVEN.ball.aerodynamics.spin_decay_per_m
    assert top[-1, 7] == pytest.approx(300 * math.exp(-decay * flown_m), rel=1e-6)


def test_shots_stay_within_a_tenth_of_a_millimetre_of_scipy():
    assert errors_against_scipy_mm(random_shots(12, seed=2)).max() < 0.1


def test_so_does_a_shot_in_thin_moving_air():
    air, start = {"density_kg_m3": 0.9, "wind_m_s": (2, -3, 0)}, (0, 0, 0.4, 6, 1, 1, 80, 300, 50)
    path, _ = load_court(open_table=True, air=air).trace(start[:3], start[3:6], start[6:], 800)
    assert path[-1, :3] == pytest.approx(exact_shot(Settings(air=air), start, 0.8)[0][:3], abs=1e-4)


def test_a_ball_dropped_30_cm_rebounds_23_to_26():
    assert 23 <= drop_cm(load_court()) <= 26


@pytest.mark.parametrize("name", SURFACES)
def test_no_passive_bounce_gains_energy(name):
    def energy(velocity, spin):
        return np.dot(velocity, velocity) + INERTIA * R**2 * np.dot(spin, spin)

    flight, material = load_court().flight, material_records([SURFACES[name]])[0]
    random = np.random.default_rng(3)
    for _ in range(1000):
        velocity, spin = (
            random.normal(size=(2, 3)) * 10 ** random.uniform([-2, -1], [2, 3])[:, None]
        )
        velocity[2] = -abs(velocity[2])
        after = rebound(flight, material, velocity, spin, (0, 0, 1), ZERO)
        assert energy(*after) <= energy(velocity, spin) * (1 + 1e-12)


@pytest.mark.parametrize(("along", "lost"), [(1.0, INERTIA / (1 + INERTIA)), (10.0, 0.2 * 1.9 * 3)])
def test_a_slow_ball_grips_and_a_fast_one_slides(along, lost):
    material = material_records([Surface(restitution=0.9, friction=0.2)])[0]
    velocity, spin = rebound(load_court().flight, material, (along, 0, -3), ZERO, (0, 0, 1), ZERO)
    assert velocity == pytest.approx((along - lost, 0, 2.7))
    assert spin == pytest.approx((0, lost / (INERTIA * R), 0))


@pytest.mark.parametrize(
    ("position", "velocity", "touched", "normal"),
    [
        ((1.0, 0, 0.1), (0, 0, -9), ("table", "top"), (0, 0, 1)),
        ((1.37 + 0.6 * R, 0, 0.1), (0, 0, -9), ("table", "edge"), (0.6, 0, 0.8)),
        ((1.40, 0, -0.01), (-9, 0, 0), ("table_side", ""), (1, 0, 0)),
        ((-0.1, 0, 0.08), (9, 0, 0), ("net", "mesh"), (-1, 0, 0)),
        ((0.001 + 0.6 * R, 0, 0.3), (0, 0, -9), ("net", "cord"), (0.6, 0, 0.8)),
        ((-0.1, 0.905, 0.08), (9, 0, 0), ("net", "post"), (-1, 0, 0)),
        ((2.0, 0, 0.0), (0, 0, -9), ("floor", ""), (0, 0, 1)),
    ],
)
def test_each_part_of_the_court_is_named_and_faces_its_own_way(position, velocity, touched, normal):
    names, hits = touches(load_court(**VACUUM), position, velocity)
    assert names[0] == touched
    assert hits[0].normal == pytest.approx(normal, abs=1e-3)


def test_the_net_stops_a_smash_and_the_cord_lets_a_ball_over():
    _, stopped = touches(load_court(), (-0.2, 0, 0.08), (40, 0, 0))
    assert stopped[0].position[0] == pytest.approx(-0.001 - R, abs=1e-5)
    assert stopped[0].velocity[0] == pytest.approx(-40 * GIVEN.net.restitution, rel=0.05)
    names, hits = touches(load_court(), (-0.05, 0, 0.1525 + 0.9 * R), (4, 0, 0), 500)
    assert names[:2] == [("net", "cord"), ("table", "top")]
    assert hits[1].position[0] > 0


def test_one_tick_can_hold_several_contacts():
    names, hits = touches(load_court(), (-0.035, 0, 0.025), (30, 0, -30), ticks=1)
    assert names == [("table", "top"), ("net", "mesh")]
    assert [hit.after_ns for hit in hits] == sorted({hit.after_ns for hit in hits})


def test_a_sliding_ball_starts_to_roll_at_the_closed_form_speed():
    level = Box(
        "level", (-9, -9, -1), (9, 9, 0), Surface(restitution=0, friction=0.2, rolling_friction=0)
    )
    path, _ = Court(GIVEN.ball, Air(density_kg_m3=0), [level]).trace(
        (0, 0, R), (1, 0, 0), ZERO, 500
    )
    assert (path[-1, 3], path[-1, 7] * R) == pytest.approx([1 / (1 + INERTIA)] * 2, rel=1e-6)


def test_a_ball_bounces_then_rolls_to_rest_on_the_floor():
    path, hits = load_court().trace((2, 0, 0.3), (1, 0.5, 0), (0, 0, 50), 20_000)
    assert path[:, 2].min() > -0.76 + R - 1e-5
    assert path[-1, :3] == pytest.approx((*path[-1000, :2], -0.76 + R), abs=1e-5)
    assert abs(path[-1, 3:]).max() < 0.01
    assert 3 < len(hits) < 40


def swing(position, velocity, *, blade_m_s=0.0, turning_rad_s=0.0, rubber="inverted"):
    """The blade is at the origin after 10 ms, and turns about z. Its back is anti-spin."""
    blade = Blade(0.078, 0.01, GIVEN.rubbers[rubber], GIVEN.rubbers["anti_spin"], GIVEN.rim)
    court = Court(GIVEN.ball, Air(density_kg_m3=0), blades=[blade])
    times_s = (np.arange(-BLADE_WINDOW_TICKS, 61) - 10) / 1000
    poses = np.zeros((1, len(times_s), 7))
    poses[0, :, 0] = blade_m_s * times_s
    poses[0, :, 5:] = np.column_stack([f(turning_rad_s * times_s / 2) for f in (np.sin, np.cos)])
    start = np.subtract(position, np.multiply(velocity, 0.01)) - (0, 0, G * 0.01**2 / 2)
    (hit,) = court.advance(court.launch(start, np.add(velocity, (0, 0, G * 0.01)), ZERO), 60, poses)
    return hit


def restitution(surface, approach_m_s):
    return surface.restitution - surface.restitution_slope * approach_m_s


@pytest.mark.parametrize("rubber", GIVEN.rubbers)
def test_each_rubber_returns_a_ball_by_its_own_restitution(rubber):
    hit = swing((0.025, 0, 0), (-6, 0, 0), blade_m_s=4, rubber=rubber)
    assert (hit.side, hit.after_ns) == (0, pytest.approx(10e6, abs=1e3))
    assert hit.velocity[0] == pytest.approx(4 + 10 * restitution(GIVEN.rubbers[rubber], 10))


def test_the_back_face_and_the_rim_have_their_own_materials():
    back, rim = swing((-0.025, 0, 0), (5, 0, 0)), swing((0, 0.098, 0), (0, -5, 0))
    assert (back.side, rim.side) == (1, 2)
    assert back.velocity[0] == pytest.approx(-5 * restitution(GIVEN.rubbers["anti_spin"], 5))
    assert rim.velocity[1] == pytest.approx(5 * GIVEN.rim.restitution, abs=1e-3)


def test_a_turning_blade_adds_its_speed_at_the_point_of_contact():
    hit = swing((0.025, -0.05, 0), (-6, 0, 0), turning_rad_s=20)
    assert hit.velocity[0] == pytest.approx(1 + 7 * restitution(GIVEN.rubbers["inverted"], 7), 1e-3)


def test_inverted_rubber_springs_back_where_anti_spin_slides():
    def slip_after(rubber):
        hit = swing((0.025, 0, 0), (-5, 5, 0), rubber=rubber)
        return hit.velocity[1] - R * hit.spin[2]

    inverted = GIVEN.rubbers["inverted"]
    assert slip_after("inverted") == pytest.approx(-5 * (inverted.grip - 5 * inverted.grip_slope))
    assert slip_after("inverted") < slip_after("pips") < 0 < slip_after("anti_spin")


@pytest.mark.parametrize("blade_m_s", [0, 2, 12])
def test_a_ball_that_slides_across_a_turning_blade_stays_out_of_it(blade_m_s):
    slippery = Surface(restitution=0, friction=0)
    court = Court(GIVEN.ball, Air(), blades=[Blade(0.5, 0.01, slippery, slippery, slippery)])
    times_s = np.arange(-BLADE_WINDOW_TICKS, 11) / 1000
    poses = np.zeros((1, len(times_s), 7))
    poses[0, :, 0], poses[0, :, 5], poses[0, :, 6] = (
        blade_m_s * times_s,
        np.sin(20 * times_s),
        np.cos(20 * times_s),
    )
    path = np.empty((10, 9))
    court.advance(court.launch((0.025, 0, 0), (blade_m_s, -30, 0), ZERO), 10, poses, path)
    angles, offsets = 40 * times_s[-10:], path[:, :3] - poses[0, -10:, :3]
    heights_m = offsets[:, 0] * np.cos(angles) + offsets[:, 1] * np.sin(angles)
    assert heights_m == pytest.approx(0.025, abs=1e-4)


def test_random_swings_agree_with_brute_force():
    tally = judge_swings(1500, seed=2)
    assert not {fault: tally[fault] for fault in FAULTS if tally[fault]}
    assert tally["hit_once"] > 1000


@pytest.mark.parametrize(
    ("fault", "spoil"), [("passed_through", lambda hits: []), ("hit_twice", lambda hits: hits * 2)]
)
def test_brute_force_notices_a_broken_kernel(monkeypatch, fault, spoil):
    advance = Court.advance
    monkeypatch.setattr(Court, "advance", lambda *args, **kw: spoil(advance(*args, **kw)))
    assert judge_swings(40, seed=2)[fault] > 20
