import csv
import math
from functools import cache

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from bench import golf_carries
from bench.__main__ import DATA
from courtside_core.ball.batch import predict
from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_core.passage import Passage
from courtside_core.pose import Pose
from courtside_core.state import BallState, Event, MatchState, Pointer, Posture
from courtside_core.vectors import conjugate, rotate, turn_between
from courtside_sports.game import Game
from courtside_sports.golf.clubs import CLUBS, Swing, launch_of
from courtside_sports.golf.flight import Flier, Ground
from courtside_sports.golf.golfer import HEAD_M_PER_RAD, club_at, joints_holding
from courtside_sports.golf.rules import HERE
from courtside_sports.golf.stance import AT_THE_FEET
from courtside_sports.golf.technique import TECHNIQUE
from courtside_sports.outdoors.globe import Fix
from courtside_sports.outdoors.terrain import Terrain
from courtside_sports.outdoors.weather import Weather
from courtside_sports.outdoors.words import from_words
from courtside_sports.rehearsal import Rehearsal
from courtside_sports.shots import load_court
from courtside_study.play.export import Export

RADIUS_M = 0.02135
CALM = Weather(20.0, 0.0)
PITCH = """
start: {latitude: 48.0, longitude: -0.8}
holes:
  - {par: 3, line: [[0, 0], [60, 0]], bunkers: [{at: [40, 20], radius_m: 4}]}
  - {par: 3, line: [[100, 0], [100, 80]]}
"""


@pytest.fixture
def pitch(tmp_path):
    (path := tmp_path / "pitch.yaml").write_text(PITCH)
    return str(path)


@cache
def flier():
    return Flier(Game.load("golf").settings.coefficients)


def flown(velocity, spin=(0.0, 0.0, 0.0), lie="green", weather=CALM, slope=0.0, pin=(-9.0, -9.0)):
    ground = Ground(Terrain(lambda x, y: slope * y, 20.0), lambda _: lie, pin)
    return flier().fly(((0.0, 0.0, RADIUS_M), velocity, spin), weather, ground)


def full_swing(name, face_rad=0.0, **where):
    club = CLUBS[name]
    return flown(*launch_of(club, Swing(club.full_swing_m_s, face_rad), 0.0), **where)


def carry_m(flight):
    return flight.rows[flight.touches[0][0], 0]


@pytest.mark.skipif(not (DATA / "golf").exists(), reason="needs the measured data")
def test_predicted_carries_are_the_tours():
    clubs = np.genfromtxt(DATA / "golf/tour_averages.csv", None, delimiter=",", names=True)
    carries_m = predict(load_court("golf"), golf_carries.starts(clubs)).landing_xy[:, 0]
    assert carries_m == pytest.approx(0.9144 * clubs["carry_yd"], rel=0.03)


def test_a_drive_in_wind_lands_where_an_integrator_says():
    weather = CALM._replace(wind_east_m_s=-6.0, wind_north_m_s=4.0, pressure_pa=85_000.0)
    velocity, spin = launch_of(CLUBS["driver"], Swing(48.0), 0.0)
    per_m = weather.air_density_kg_m3 * math.pi * RADIUS_M**2 / 2 / 0.04593

    def rates(_, state):
        air, turning = state[3:6] - weather.wind_m_s, state[6:]
        speed, rate = np.linalg.norm(air), np.linalg.norm(turning)
        ratio = RADIUS_M * rate / speed
        drag, lift = 0.1877 + 0.3015 * ratio + 0.132 * (speed / 50 - 1), 0.2286 * ratio**0.1323
        force = per_m * speed * (lift * np.cross(turning, air) / rate - drag * air)
        decay = 0.0008 * weather.air_density_kg_m3 / 1.204 * speed
        return [*state[3:6], *force - (0, 0, 9.8), *-decay * turning]

    def height(_, state):
        return state[2]

    height.terminal, height.direction = True, -1
    landing = solve_ivp(rates, (0, 20), [0, 0, 0, *velocity, *spin], events=height, rtol=1e-8).y
    flight = flown(velocity, spin, weather=weather)
    assert flight.rows[flight.touches[0][0], :2] == pytest.approx(landing[:2, -1], abs=1.0)
    assert landing[1, -1] > 5


def test_the_lie_and_the_rain_shorten_the_run_and_a_closed_face_hooks():
    drives = [full_swing("driver", lie=lie) for lie in ("fairway", "rough", "sand")]
    fairway_m, rough_m, sand_m = (each.end[0] - carry_m(each) for each in drives)
    assert 35 > fairway_m > 2 * rough_m > 3 * abs(sand_m)
    wet = full_swing("driver", lie="fairway", weather=CALM._replace(precipitation_mm_h=4.0))
    assert wet.end[0] < drives[0].end[0] - 3
    wedge = full_swing("wedge")
    assert abs(wedge.end[0] - carry_m(wedge)) < 8
    assert full_swing("iron", 0.05).end[1] > 1.5 * 0.8 * 0.05 * 160, "further left than it set off"


def test_a_green_runs_ten_feet_on_a_stimpmeter_and_a_putt_breaks_downhill():
    assert flown((1.83, 0.0, 0.0)).end[0] == pytest.approx(3.05, abs=0.1)
    down, up = (flown((0.0, way, 0.02 * way), slope=0.02).end[1] for way in (-1.0, 1.0))
    braking, pull = 9.81 * 0.051 + 0.015, 9.81 * 0.02 * 5 / 7
    assert (down, up) == pytest.approx((-0.5 / (braking - pull), 0.5 / (braking + pull)), rel=0.02)
    assert flown((2.0, 0.0, 0.0), slope=0.02).end[1] < -0.3


@pytest.mark.parametrize(
    ("speed_m_s", "off_m", "drops"),
    [
        (1.6, 0.0, True),
        (1.9, 0.0, False),
        (1.0, 0.04, True),
        (1.6, 0.04, False),
        (0.8, 0.06, False),
    ],
)
def test_the_cup_takes_a_slow_true_putt(speed_m_s, off_m, drops):
    assert (flown((speed_m_s, 0.0, 0.0), pin=(0.5, off_m)).touches[-1][1] == "cup") == drops


def swung(seconds, speed_m_s):
    """The arms' angle: at rest short of the ball, back, and through it at that speed."""
    if seconds < 1:
        return -0.01 - 1.49 * (1 - math.cos(math.pi * max(seconds, 0))) / 2
    return -1.5 * math.cos(min((seconds - 1) * speed_m_s / HEAD_M_PER_RAD / 1.5, math.pi))


class Golfer:
    """With a tracked club, or with a gyroscope on it and no tracker."""

    def __init__(self, course, has_imu):
        self._has_imu, self._began_ns, self._face_rad = has_imu, math.inf, 0.0
        self._last = self._club(0)
        performers = {} if has_imu else {1: self}
        self.play = Rehearsal(Game.load("golf", course=course, forgiveness=0), performers)

    def _club(self, stamp_ns):
        arc_rad = swung((stamp_ns - self._began_ns) / SECOND, 36.0)
        return club_at(
            arc_rad,
            0.0,
            self._face_rad * min(1, (stamp_ns - self._began_ns) / SECOND) if self._face_rad else 0,
        )

    def posture(self, stamp_ns):
        return Posture(Pose((0.0, 0.0, 1.6)), Pose(AT_THE_FEET) @ self._club(stamp_ns))

    def hear(self, _):
        pass

    see = hear

    def _feed(self):
        for stamp_ns in np.linspace(self.play.now_ns, self.play.now_ns + SECOND // 120, 3)[:2]:
            before, after = (self._club(stamp_ns + ns).orientation for ns in (-50_000, 50_000))
            rates = np.multiply(rotate(conjugate(before), turn_between(before, after)), 1e4)
            noisy = (rates + 0.005).tolist()
            self.play.senses.read(1, "gyroscope", int(stamp_ns), [*noisy, stamp_ns / SECOND])

    def wait(self, seconds):
        self.play.play(seconds, until=lambda: self._has_imu and self._feed())

    def swing(self, face_rad=0.0):
        self._began_ns, self._face_rad = self.play.now_ns, face_rad
        self.wait(1.5)
        self._began_ns, self._face_rad = math.inf, 0.0
        return [event for event in self.play.events if event.kind in ("practice", "swing")][-1]


@pytest.mark.parametrize("has_imu", [False, True])
def test_a_swing_is_practice_until_the_club_is_held_still(pitch, has_imu):
    golfer = Golfer(pitch, has_imu)
    golfer.wait(0.7)
    practice = golfer.swing()
    assert (practice.kind, golfer.play.rules.state.phase) == ("practice", "address")
    assert from_words(practice.part)["speed_m_s"] == pytest.approx(36.0, rel=0.03)
    golfer.play.timeline.submit(Event(0, "press", 1, "8"))
    golfer.wait(2.4)
    stroke = golfer.swing(face_rad=0.06)
    assert (stroke.kind, stroke.subject, golfer.play.rules.state.phase) == (
        "swing",
        "iron",
        "flight",
    )
    east, north, _ = stroke.ball.velocity
    assert math.atan2(north, east) == pytest.approx(0.8 * 0.06, abs=0.02)
    assert math.hypot(*stroke.ball.velocity) == pytest.approx(1.33 * 36, rel=0.03)


def test_a_pointer_and_a_bot_hole_out(pitch):
    game = Game.load("golf", seats={1: "mouse", 2: "bot"}, course=pitch, holes=1, level="expert")
    controls, scene = game.controls(1), game.scene()
    play = Rehearsal(game, {1: controls, 2: game.bot(2)})
    controls.point(Pointer(-0.5, -0.5))
    play.play(1)
    while play.rules.state.phase != "over" and play.now_ns < 120 * SECOND:
        play.timeline.submit(Event(0, "press", 1, "0"))
        play.play(1)
        controls.point(Pointer())
    pointed, bots = [e.ball.position for e in play.events if e.part == "rest"][:2]
    assert math.atan2(pointed[1], pointed[0]) == pytest.approx(0.175, abs=0.05)
    assert 10 < pointed[0] < 40, "softer than the 60 m to the pin"
    assert math.dist(bots[:2], (60, 0)) < 6
    strokes = play.rules.state.score[0]
    assert play.rules.state.sets == (strokes, 3)
    assert 2 <= strokes <= 4
    assert "Player 2: technique" in play.rules.state.call
    things = scene.action(play.world.snapshot(), play.rules.state, 1)
    assert [thing.text for thing in things if thing.name.startswith("card 1")] == [
        "1",
        "3",
        str(strokes),
    ]


class Round:
    """The rules alone, told where each ball stops."""

    def __init__(self, course, **settings):
        self.rules, self.now_ns = Game.load("golf", course=course, **settings).rules(), 0
        self.commands = []
        self.tell(*(Event(0, "found", n, f"player{n}/racquet") for n in (1, 2)))

    def tell(self, *events, seconds=0):
        stamped = [event._replace(stamp_ns=self.now_ns) for event in events]
        self.now_ns += seconds * SECOND
        self.commands += self.rules.advance(self.now_ns, stamped)
        return self.rules.state

    def hit(self, lie, x=0.0, y=0.0):
        ball = BallState(0, self.rules.state.turn, (x, y, 0.0))
        rest = Event(0, "contact", 0, lie, "rest", ball)
        return self.tell(Event(0, "swing", ball.id, ball=ball), rest, seconds=2)

    @property
    def spot(self):
        at = from_words([each for each in self.commands if each.kind == "address"][-1].subject)
        return at["x"], at["y"]


def test_the_scramble(pitch):
    game = Round(pitch)
    game.hit("out of bounds")
    assert game.hit("out of bounds").score == (2, 2), "a stroke and a penalty"
    assert game.spot == (0, 0)
    game.hit("out of bounds")
    assert (game.hit("rough", 20).phase, game.spot) == ("address", (20, 0))
    game.hit("sand", 52)
    assert game.hit("green", 50).call.endswith("Player 2: green, 10 m to go  (better)")
    game.tell(Event(0, "press", 2, "7"))
    assert game.spot == (52, 0)
    game.hit("green", 57)
    game.hit("green", 59)
    game.tell(seconds=20)
    assert game.spot == (59, 0)
    assert game.hit("cup").call == "Hole 1 in 6. +3"

    again = Round(pitch)
    again.tell(MatchState("address", (7, 7), mode="scramble", sets=(6, 3)).as_request())
    assert again.spot == (100, 0)
    again.hit("cup")
    assert again.tell(seconds=4).call == "7 strokes, 1 over par"


@pytest.mark.parametrize(("unseen_s", "turn"), [(5, 2), (40, 1)])
def test_only_a_long_absence_costs_a_turn(pitch, unseen_s, turn):
    game = Round(pitch)
    game.tell(Event(0, "lost", 2, "player2/racquet"), seconds=unseen_s)
    assert game.hit("rough", 20).turn == turn


def test_a_paused_stroke_is_played_again_and_a_hole_is_given_up_in_the_end(pitch):
    game = Round(pitch, holes=1)
    game.tell(Event(0, "swing", 1, ball=BallState(0, 1, (0.0, 0.0, 0.0))))
    game.tell(Event(0, "request", subject="pause"))
    assert game.commands[-1].ball.removed
    assert game.tell(Event(0, "request", subject="start")).turn == 1
    for _ in range(8):
        game.hit("out of bounds")
    assert game.rules.state.sets == (8, 3)


def test_an_outdoor_golfer_walks_to_the_ball_and_says_so(pitch):
    game = Game.load("golf", course=pitch, outdoor1="live", holes=1)
    play, board, random = Rehearsal(game), game.board(), np.random.default_rng(0)

    def stand_at(east_m, seconds):
        for _ in range(seconds):
            east, north = random.normal((east_m, 0), 2.0)
            play.senses.locate(1, Fix(play.now_ns, 48 + north / 111_190, -0.8 + east / 74_625, 2.0))
            play.play(1)

    def press(label):
        buttons = board.standing(play.world.snapshot(), play.rules.state, 0)["buttons"][1]
        number = next(each["button"] for each in buttons if each["label"] == label)
        play.timeline.submit(Event(0, "press", 1, str(number)))
        play.play(0.1)

    stand_at(0, 1)
    stand_at(55, 6)
    assert play.world.snapshot().bodies["player1/station"].position[0] == pytest.approx(55, abs=4)
    press("My ball is here")
    assert play.rules.state.call.startswith("Player 1: green")
    play.play(2)
    press("It is in the hole")
    assert play.rules.state.call == "Hole 1 in 2. A birdie"
    with pytest.raises(CourtsideError, match="needs a course file with a start"):
        Game.load("golf", outdoor1="live").senses()


def test_the_fix_that_starts_play_is_enough_to_report_a_ball(pitch):
    play = Rehearsal(Game.load("golf", course=pitch, outdoor1="live"))
    play.senses.locate(1, Fix(play.now_ns, 48, -0.8 + 55 / 74_625, 2.0))
    play.play(0.3)
    play.timeline.submit(Event(0, "press", 1, HERE))
    play.play(0.1)
    assert play.rules.state.call.startswith("Player 1: green")


def test_a_referee_that_starts_late_learns_where_a_walker_is_before_their_turn(tmp_path):
    course = "start: {latitude: 48, longitude: 0}\nholes: [{par: 3, line: [[0, 0], [0, 60]]}]"
    (tmp_path / "pitch.yaml").write_text(course)
    senses = Game.load("golf", course=str(tmp_path / "pitch.yaml"), outdoor1="live").senses()
    senses.locate(1, Fix(SECOND, 48.0005, 0.0, 3.0))
    senses.commands(SECOND)  # which nobody hears
    walk, found = (each for each in senses.commands(3 * SECOND) if each.player == 1)
    assert (walk.kind, found.kind) == ("walk", "found")
    assert from_words(walk.subject)["y"] == pytest.approx(55.6, abs=0.1)


def test_nonsense_changes_nothing(pitch):
    play = Golfer(pitch, has_imu=False).play
    play.play(0.3)
    before = play.world.snapshot().condition
    for kind in ("address", "walk", "lies", "club", "technique", "weather"):
        for words in (
            "x=nan y=1",
            "hole=7 x=1 y=1 speed_m_s=-1" * (kind in ("address", "club")),
            "x=1e9 y=0",
        ):
            assert play.world.apply(Event(0, kind, 1, words, words)) == []
    assert play.world.snapshot().condition == before
    with pytest.raises(CourtsideError, match="finite"):
        play.senses.read(1, "gyroscope", 0, [math.nan, 0.0, 0.0, 0.0])


def test_posture_is_scored_as_worked_out_by_hand():
    good = {"spine": 35.0, "knee": 25.0, "elbow": 10.0, "stance": 1.2}
    assert TECHNIQUE.score(good) == 100
    # The spine is a third good, and the stance not at all: (1/3 + 1 + 1 + 0) / 4.
    assert TECHNIQUE.score(good | {"spine": 15.0, "stance": 2.1}) == pytest.approx(700 / 12)
    measured = TECHNIQUE.measure(joints_holding(club_at(0.0))[0])
    assert measured["spine"] == pytest.approx(math.degrees(math.atan2(0.3, 0.41)), abs=0.1)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("[60, 0]]", "[20, 0]]"), "line 4: holes.0.line: a hole should be from 50"),
        (("par: 3, line: [[100", "par: 9, line: [[100"), "line 5: holes.1.par"),
        (("bunkers", "bunker"), "Did you mean 'bunkers'"),
        (("holes:", "height_map: {file: gone.png, cell_m: 1}\nholes:"), "cannot read .*gone.png"),
    ],
)
def test_a_bad_course_is_named_with_its_fault(tmp_path, change, fault):
    (path := tmp_path / "mine.yaml").write_text(PITCH.replace(*change))
    with pytest.raises(CourtsideError, match=f"mine.yaml.*{fault}"):
        Game.load("golf", course=str(path))


def test_an_export_follows_a_ball_through_the_wind_to_its_bounce(pitch, tmp_path):
    game = Game.load("golf", seats={1: "bot", 2: "bot"}, course=pitch, weather="wind")
    play = Rehearsal(game)

    def bounces():
        return [e.ball for e in play.events if e.kind == "contact" and e.subject != "racquet"]

    play.play(30, until=bounces)
    whole = Passage(play.now_ns, play.events, play.journal, [], [], play.frames)
    Export(game.world(), None, {}, 0).write([whole], tmp_path)
    with (tmp_path / "tracks.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["object"].startswith("ball")]
    last = [row for row in rows if float(row["stamp_s"]) < bounces()[0].stamp_ns / 1e9][-1]
    assert math.dist([float(last[axis]) for axis in "xyz"], bounces()[0].position) < 0.3
