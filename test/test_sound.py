"""Sound is checked on its samples, against closed forms."""

import math
import wave
from dataclasses import replace

import numpy as np
import pytest

from audio_node.listener import Listener
from audio_node.mixer import Mixer
from audio_node.placing import for_headphones, for_speakers
from audio_node.speech import speak
from courtside_core.clock import MS, SECOND
from courtside_core.cues import Cue, Cues
from courtside_core.errors import CourtsideError
from courtside_core.frames import FrameTree
from courtside_core.pose import Pose, Transform
from courtside_core.rig.sound import Sound
from courtside_core.sound import RATE_HZ, Clip
from courtside_core.state import BallState, Event, MatchState, Snapshot
from courtside_sports.game import Game
from courtside_sports.rehearsal import Rehearsal
from physics_node.haptics import Haptics

GAME = Game.load()
CLICK = np.r_[0.2, np.zeros(4000)]


def contact(surface, velocity=(0.0, 0.0, 0.0), stamp_ns=SECOND, part="", player=0, owner=0):
    ball = BallState(stamp_ns, 0, (0.0, 0.0, 1.0), velocity, owner=owner)
    return Event(stamp_ns, "contact", player, surface, part, ball)


def loudness(samples):
    return np.sqrt(np.sum(np.square(samples), axis=0))


def pitch_hz(samples):
    power = np.abs(np.fft.rfft(samples)) ** 2
    return np.average(np.fft.rfftfreq(len(samples), 1 / RATE_HZ), weights=power)


@pytest.mark.parametrize("azimuth_deg", [-90, -40, 0, 15, 60, 90])
def test_the_far_ear_hears_later_by_woodworths_formula_and_with_less_treble(azimuth_deg):
    azimuth = math.radians(azimuth_deg)
    pulse = np.r_[np.zeros(50), np.hanning(5), np.zeros(2000)]
    left, right = for_headphones(pulse, (math.cos(azimuth), math.sin(azimuth), 0.0)).T
    hz = np.fft.rfftfreq(len(left), 1 / RATE_HZ)
    ratio = np.fft.rfft(left) / np.fft.rfft(right)
    treble = (hz > 10_000) & (hz < 14_000)  # where the shadow itself delays nothing
    later_s = np.polyfit(2 * np.pi * hz[treble], np.unwrap(np.angle(ratio[treble])), 1)[0]
    assert later_s == pytest.approx(0.0875 / 343 * (azimuth + math.sin(azimuth)), abs=15e-6)

    near, far = (1.05 + 0.95 * math.cos(1.2 * (math.pi / 2 - s * azimuth)) for s in (1, -1))
    over_corner = np.pi * hz[treble] * 0.0875 / 343
    expected = np.hypot(1, near * over_corner) / np.hypot(1, far * over_corner)
    assert np.abs(ratio[treble]) == pytest.approx(expected, rel=0.01)
    assert abs(ratio[1]) == pytest.approx(1.0, abs=0.01), "bass goes round the head"


def test_twice_as_far_is_half_as_loud_and_speakers_pan_at_constant_power():
    for place in (for_headphones, for_speakers):
        near, far = (loudness(place(CLICK, (x, x, 0.0))) for x in (1.0, 2.0))
        assert near == pytest.approx(2 * far)
    ahead, left = (loudness(for_speakers(CLICK, at)) for at in ((1.0, 0, 0), (0, 1.0, 0)))
    assert ahead == pytest.approx([0.2 * 0.5**0.5] * 2)
    assert left == pytest.approx([0.2, 0.0])


def test_faster_is_louder_and_brighter_and_each_surface_has_its_own_pitch():
    def heard(surface, impact_m_s, part="", owner=0):
        clip = GAME.sounds().clip(Cue(contact(surface, part=part, owner=owner), impact_m_s), 1)
        return clip and clip.samples

    soft, hard = heard("racquet", 3.0), heard("racquet", 24.0)
    assert loudness(hard) > 8 * loudness(soft)
    assert pitch_hz(hard) > pitch_hz(soft)
    surfaces = ("net", "mesh"), ("racquet", "red"), ("table", "top"), ("racquet", "rim")
    pitches = [pitch_hz(heard(surface, 8.0, part)) for surface, part in surfaces]
    assert all(np.diff(np.log(pitches)) > 0.1)
    assert all(loudness(heard(surface, 8.0)) > 0.1 for surface in ("floor", "table_side"))
    assert heard("table", 0.05) is None, "a rolling ball"
    assert heard("table", 8.0, owner=2) is None, "the other player's own ball"


@pytest.mark.parametrize(("through", "louder"), [("headphones", 1), ("speakers", 0)])
def test_a_wav_has_each_sound_at_its_stamp_and_only_headphones_turn_with_the_head(
    through, louder, tmp_path
):
    frames, now_ns = FrameTree(), 5 * SECOND
    frames.add(Transform(0, "arena", "player1/head", Pose.from_rpy_deg((0, 0, 0), (0, 0, 180))))
    (tmp_path / "player1.wav").write_text("kept")
    listener = Listener(1, Sound(through=through), lambda: now_ns)
    listener.open_wav(tmp_path)
    while (now_ns := now_ns + 50 * MS) < 7 * SECOND:
        if now_ns == 6200 * MS:  # the news comes 200 ms late
            listener.hear(Clip(CLICK, (0.0, 3.43, 0.0)), 6 * SECOND, frames)
        listener.keep_up()
    listener.close()
    with wave.open(str(tmp_path / "player1_2.wav")) as wav:
        samples = np.frombuffer(wav.readframes(10**6), "<i2").reshape(-1, 2).astype(float)
    assert len(samples) == 2 * RATE_HZ
    assert loudness(samples).argmax() == louder
    assert samples[:, louder].argmax() == pytest.approx(1.010 * RATE_HZ, abs=1)
    assert (tmp_path / "player1.wav").read_text() == "kept"


def test_a_sound_is_not_torn_by_a_jittering_clock_and_a_late_one_keeps_its_attack():
    ramp, mixer = np.linspace((0.1, 0.1), (0.2, 0.2), 1000), Mixer()
    mixer.add(SECOND, ramp)
    mixer.add(SECOND - 600 * MS, ramp)  # too late to mean anything
    heard = np.vstack([mixer.render(SECOND + at_ms * MS, 480) for at_ms in (30, 33, 55, 55)])
    assert np.arctanh(heard[:1000]) == pytest.approx(ramp)
    assert not heard[1000:].any()


def test_a_contact_is_cued_once_with_the_change_in_velocity():
    cues = Cues()
    cues.watch(Snapshot((BallState(SECOND - 8 * MS, 0, (0.0, 0.0, 1.0), (-5.0, 0.0, 0.0)),)))
    foreseen, final = (contact("racquet", (7.0, 0, 0), SECOND + ms * MS) for ms in (0, 4))
    again = contact("racquet", (7.0, 3.0, 0), SECOND + 80 * MS)
    assert cues.fresh([foreseen]) == [Cue(foreseen, 12.0)]
    assert cues.fresh([foreseen, final, again]) == [Cue(again, 3.0)]


def test_in_a_match_each_stroke_gives_one_pulse_and_each_point_is_called():
    game = Game.load(seats={1: "bot", 2: "bot"}, seed=2)
    play, sounds = Rehearsal(game), game.sounds()
    haptics, stand_in, pulses, said = Haptics(sounds), game.world(), [], []
    while sum(play.rules.state.score) < 3:
        known, before = len(play.events), play.rules.state
        play.play(0.008)
        world, foreseen = play.timeline.foresee(stand_in, play.now_ns + 8 * MS)
        pulses += haptics.changes(play.now_ns, play.events[known:] + foreseen, world).items()
        said += filter(None, [sounds.announcement(before, play.rules.state)])
    strokes = [event.player for event in play.events if event.subject == "racquet"]
    assert [player for player, _ in pulses[::2]] == strokes
    assert pulses[1::2] == [(player, 0.0) for player in strokes]
    assert 0.2 < pulses[0][1] < max(intensity for _, intensity in pulses) <= 1, "a serve is gentle"
    assert said[-4] == "Player 1 to serve"
    assert said[-3] in ("1, 0", "0, 1")
    assert said[-2].endswith(". Player 2 to serve")
    assert said[-1] == "{1}, {0}".format(*play.rules.state.score)


def test_an_activity_with_no_sounds_has_its_calls_spoken():
    sounds, call = Game.load("activities.beacon").sounds(), MatchState(call="Player 2 to player 1")
    assert sounds.clip(Cue(contact("table"), 5.0), 1) is None
    assert not sounds.announcement(call, replace(call, streak=1))
    assert sounds.announcement(MatchState(), call) == call.call


def test_speech_has_a_voices_pitch_and_takes_any_text_as_text(tmp_path):
    short, long = speak("nine all", "en"), speak(f"-w {tmp_path}/x [[ $(nine all)", "en")
    assert 0.5 < len(short) / RATE_HZ < 1.5 < len(long) / RATE_HZ
    assert not list(tmp_path.iterdir())
    vowel = short[RATE_HZ // 8 :][: RATE_HZ // 10]
    periods = np.arange(RATE_HZ // 400, RATE_HZ // 60)
    period = max(periods, key=lambda lag: vowel[:-lag] @ vowel[lag:])
    assert 80 < RATE_HZ / period < 130
    with pytest.raises(CourtsideError, match="no speech"):
        speak("nine all", "nonesuch")
