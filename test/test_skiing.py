"""A skier's physics, devices and sounds."""

import math

import numpy as np
import pytest

from bench.reference.outdoors import nobody
from courtside_core.body.skeleton import Skeleton
from courtside_core.clock import MS, SECOND
from courtside_core.cues import Cue
from courtside_core.errors import CourtsideError
from courtside_core.pose import Pose
from courtside_core.state import Event, MatchState
from courtside_core.vectors import norm
from courtside_devices.foot_plates import reading_in, to_line
from courtside_sports.game import Game
from courtside_sports.outdoors.weather import Weather
from courtside_sports.skiing.devices import FootPlates
from courtside_sports.skiing.figure import joints_skiing
from courtside_sports.skiing.skier import Stance
from outdoor_samples import Run, own_cache, plane  # noqa: F401

COLD = Weather(-3.0, 0.0, 90_000.0)
DENSITY_KG_M3 = 90_000 / (287.058 * 270.15)
STANDING = [120.0, 120.0, 160.0] * 2


def on_a_plane(tmp_path, degrees, weather=COLD, more="width_m: 200"):
    run = Run(Game.load("skiing", course=plane(tmp_path, degrees, more), rivals=0))
    run.world.apply(Event(0, "weather", part=weather.words))
    return run


@pytest.mark.parametrize(
    ("degrees", "tuck", "area_m2", "mass_kg"),
    [(15, 0, 0.84, 80), (15, 1, 0.46, 80), (30, 0, 0.84, 50), (30, 1, 0.46, 50)],
)
def test_a_straight_run_follows_the_closed_form_to_its_terminal_speed(
    tmp_path, degrees, tuck, area_m2, mass_kg
):
    slope, order = math.radians(degrees), f"tuck={tuck} mass_kg={mass_kg}"
    pull = 9.81 * (math.sin(slope) - 0.05 * math.cos(slope))
    terminal = math.sqrt(2 * mass_kg * pull / (DENSITY_KG_M3 * area_m2))
    run = on_a_plane(tmp_path, degrees).go(8, order)
    assert norm(run.racer.velocity) == pytest.approx(
        terminal * math.tanh(8 * pull / terminal), rel=3e-3
    )
    assert norm(run.go(62, order).racer.velocity) == pytest.approx(terminal, rel=1e-3)


def test_the_weather_acts(tmp_path):
    def speed(**changes):
        return norm(on_a_plane(tmp_path, 15, COLD._replace(**changes)).go(15).racer.velocity)

    calm = speed()
    assert speed(wind_east_m_s=-8.0) < calm - 3 < calm + 2 < speed(wind_east_m_s=8.0)
    assert speed(pressure_pa=60_000.0) > calm + 1
    for slow in ({"temperature_c": -25.0}, {"temperature_c": 9.0}, {"precipitation_mm_h": 3.0}):
        assert speed(**slow) < calm - 1


def test_a_gentle_edge_carves_the_sidecuts_arc_and_a_hard_one_skids(tmp_path):
    run = on_a_plane(tmp_path, 10).go(8).go(1, "edge=0.2")
    (x, y, _), heading = run.racer.position, run.racer.heading
    run.go(0.5, "edge=0.2")
    radius_m = math.dist((x, y), run.racer.position[:2]) / (run.racer.heading - heading)
    assert radius_m == pytest.approx(13 / math.tan(math.radians(11)), rel=0.2)
    assert run.racer.skid_m_s == 0

    (steep := tmp_path / "steep").mkdir()
    fast = on_a_plane(steep, 25).go(8)
    before = norm(fast.racer.velocity)
    assert fast.go(1, "edge=-1").racer.skid_m_s > 2
    assert norm(fast.racer.velocity) < before - 3


def test_on_the_level_only_the_poles_move_a_skier(tmp_path):
    run = on_a_plane(tmp_path, 0).go(1)
    assert run.racer.along_m == 0
    run.world.apply(Event(0, "press", 1, "0"))
    assert norm(run.go(0.5).racer.velocity) == pytest.approx(0.5 * (220 / 80 - 0.49), rel=0.1)
    assert norm(run.go(4).racer.velocity) == 0


def test_a_missed_gate_costs_its_penalty(tmp_path):
    gates = "gates: {spacing_m: 30, offset_m: 3, width_m: 6}"  # from its lane, every other one
    run = on_a_plane(tmp_path, 20, more=gates).go(10.5)
    calls = [event.subject for event in run.events if event.kind == "contact"]
    assert calls == ["gate", "missed gate", "gate", "missed gate"]
    assert run.racer.time_s == pytest.approx(10.5 + 2 * 3)


def test_a_tree_is_foreseen_and_the_skier_starts_again_after_five_seconds(tmp_path):
    run = on_a_plane(tmp_path, 20, more="width_m: 8").go(5).go(0.5, "edge=0.6")
    run.go(30, until=lambda: run.racer.fallen_s)
    *_, warning, fall = (e for e in run.events if e.kind == "danger" or e.subject == "tree")
    assert (warning.kind, fall.subject) == ("danger", "tree")
    assert 0.3 * SECOND < fall.stamp_ns - warning.stamp_ns < 1.3 * SECOND
    fallen_at_m = run.racer.along_m
    run.world.advance(fall.stamp_ns + 4980 * MS, nobody)
    assert (run.racer.along_m, run.racer.fallen_s > 0) == (fallen_at_m, True)
    run.world.advance(fall.stamp_ns + 5100 * MS, nobody)
    assert 0 < norm(run.racer.velocity) < 0.4
    assert abs(run.racer.left_m) < 4


@pytest.mark.parametrize(
    ("forward", "left", "verdict"),
    [(0.3, 0.4, "good"), (-0.3, 0.4, "back"), (0.3, -0.4, "outside")],
)
def test_the_weight_shift_is_judged_in_turns(tmp_path, forward, left, verdict):
    order = f"weight_forward={forward} weight_left={left}"
    run = on_a_plane(tmp_path, 10).go(1, order).go(1, f"edge=0.4 {order}")
    skier, game = run.racer, Game.load("skiing", course=str(tmp_path / "course.yaml"))
    assert (skier.balance, skier.turning_s) == (verdict, pytest.approx(1.0))
    assert skier.balanced_s == pytest.approx(float(verdict == "good"))
    gauge = game.board().standing(run.world.snapshot(), MatchState(), run.now_ns)["gauges"][0]
    assert (gauge["dot"], gauge["target"]) == ((-left, forward), (-0.5, 0.5))
    assert gauge["is_good"] == (verdict == "good")
    assert gauge["lines"][1] == f"{100 * gauge['is_good']}% good in turns"


def weighed_plates():
    plates = FootPlates()
    for tick in range(101):
        stamping = 1 + 0.5 * (tick % 2)
        assert not plates.read(tick * 20 * MS, [*(stamping * load for load in STANDING), 0, 0, 0])
    orders = [plates.read(tick * 20 * MS, [*STANDING, 0, 0, 0]) for tick in range(101, 260)]
    assert orders[-1]["mass_kg"] == pytest.approx(800 / 9.81 + 8, abs=1.0)
    return plates


def test_foot_plates_weigh_only_someone_who_is_still_and_then_steer():
    order = weighed_plates().read(6 * SECOND, [150, 10, 40, 500, 60, 240, 0.2, 0.3, 0.0])
    assert order["edge"] == pytest.approx((0.2 * 0.2 + 0.8 * 0.3) / math.radians(30))
    assert order["pressure"] == pytest.approx(1.25, abs=0.02)
    assert order["weight_left"] > 0.5 > order["weight_forward"] > 0.2
    assert weighed_plates().read(6 * SECOND, [*STANDING, -0.2, 0.2, 0.0])["plough"] > 0.7


def test_the_brake_holds_a_long_turn_and_never_a_short_one():
    plates, stamps = weighed_plates(), iter(range(6 * SECOND, 60 * SECOND, 20 * MS))

    def swing(ticks, degrees, left_share):
        loads = [800 * share / 3 for share in (left_share, 1 - left_share) for _ in range(3)]
        for _ in range(ticks):
            plates.read(next(stamps), [*loads, 0, 0, math.radians(degrees)])
            yield plates.brake

    assert not any(
        [*swing(6, 20, 0.8), *swing(6, -20, 0.2), *swing(50, 5, 0.8), *swing(50, 20, 0.3)]
    )
    assert list(swing(20, 20, 0.8)) == [0] * 8 + [1] * 12
    assert all(swing(5, 20, 0.5))
    assert not any(swing(1, 20, 0.3))
    assert list(swing(20, -20, 0.2))[-1]
    assert not any(swing(1, 0, 0.2))


def test_the_serial_line_has_nmeas_checksum():
    assert to_line("GPGLL", [])[-4:-2] == b"50"
    line = b"$P,120,120,160,120,120,160,-30,45,0*63\r"
    assert reading_in(line) == pytest.approx([*STANDING, -math.pi / 6, math.pi / 4, 0])
    for broken in (line.replace(b"45", b"46"), line[9:], b"\xff\xfe*01", to_line("B", [1])):
        with pytest.raises(CourtsideError):
            reading_in(broken)


LEFT_AND_LOW = {
    "gamepad": ([0, 0, 0], [0.6, 0.5, 0]),
    "imu": ([0, 0, 0, 1], Pose.from_rpy_deg((0, 0, 0), (-15, 30, 0)).orientation),
    "balance_board": ([200] * 4, [370, 130, 150, 150]),
}


@pytest.mark.parametrize("device", [*LEFT_AND_LOW, "skeleton"])
def test_every_device_turns_left_and_tucks_and_then_falls_silent(device):
    senses = Game.load("skiing").senses()
    for tick in range(31):
        stamp_ns, is_last = SECOND + tick * 100 * MS, tick == 30
        if device == "skeleton":
            joints = joints_skiing(Stance(tuck=0.3 * is_last), 0.2 * is_last, 0.0)
            senses.see(1, Skeleton.acted(stamp_ns, joints))
        else:
            senses.read(1, device, stamp_ns, LEFT_AND_LOW[device][is_last])
    order = senses.order(1, stamp_ns)
    assert 0.4 < order["edge"] < 0.9
    assert 0.2 < order["tuck"] < 0.7
    assert not senses.order(1, stamp_ns + SECOND)


@pytest.mark.parametrize("device", [*LEFT_AND_LOW, "foot_plates"])
@pytest.mark.parametrize("value", [math.nan, 1e30])
def test_a_devices_bad_values_are_refused(device, value):
    count = {"gamepad": 3, "foot_plates": 9}.get(device, 4)
    with pytest.raises(CourtsideError):
        Game.load("skiing").senses().read(1, device, SECOND, [value] * count)


def test_the_slide_grows_with_speed_and_brightens_on_an_edge_and_the_beat_keeps_time(tmp_path):
    run, sounds = on_a_plane(tmp_path, 20).go(9).go(0.6, "edge=1"), Game.load("skiing").sounds()
    slides = [sounds.clip(Cue(e), 1).samples for e in run.events if e.kind == "slide"]
    pitches = [np.average(range(len(s) // 2 + 1), weights=abs(np.fft.rfft(s))) for s in slides]
    assert slides[-4].std() > 5 * slides[1].std()
    assert pitches[-1] > 1.5 * pitches[-4]
    beats = [event for event in run.events if event.kind == "beat"]
    assert np.diff([beat.stamp_ns / SECOND for beat in beats]) == pytest.approx(
        [0.6] * 14, abs=0.021
    )
    chime = Cue(Event(0, "contact", 1, "gate"))
    assert sounds.clip(chime, 1) and sounds.clip(Cue(beats[0]), 1) and not sounds.clip(chime, 2)
