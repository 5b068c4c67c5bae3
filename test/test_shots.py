"""Predicting and fitting shots, from Python and from the command line."""

import csv
import io

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from bench import accuracy
from bench.__main__ import DATA
from bench.ball_speed import random_shots
from bench.reference.data import measured
from bench.reference.integration import exact_shot
from courtside_cli.commands import app
from courtside_core.ball.batch import predict
from courtside_core.ball.fitting import fit_track
from courtside_core.errors import CourtsideError
from courtside_sports.shots import load_court
from courtside_sports.table_tennis import Settings

COURT = load_court()
HEADER = "x,y,z,vx,vy,vz,wx,wy,wz"
LOOP = np.array([-1.5, 0.2, 0.3, 7.0, -0.5, 1.2, 20.0, 250.0, -60.0])
SERVE = np.array([-1.5, 0.0, 0.25, 4.5, 0.4, -1.8, 0.0, -80.0, 120.0])
TIMES = np.arange(0, 0.65, 1 / 180)
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the measured data is not here")


def courtside(tmp_path, command, content, *options):
    (tmp_path / "in.csv").write_text(content)
    arguments = [command, str(tmp_path / "in.csv"), *map(str, options)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    return list(csv.DictReader(io.StringIO(result.stdout)))


def track_file(**starts):
    lines = ["flight,t,x,y,z"]
    for name, start in starts.items():
        samples = zip(TIMES + 100, predict(COURT, start, TIMES).position, strict=True)
        lines += [f"{name},{t},{x},{y},{z}" for t, (x, y, z) in samples]
    return "\n".join(lines)


def test_a_batch_is_the_live_kernel_row_for_row():
    starts = random_shots(600, seed=4)
    live = [COURT.trace(s[:3], s[3:6], s[6:], 750)[0][-1, :3] for s in starts]
    assert predict(COURT, starts, 0.75).position == pytest.approx(np.array(live), abs=1e-12)


def test_landing_is_the_first_descent_to_table_height_on_or_off_the_table():
    vacuum = load_court(air={"density_kg_m3": 0})
    starts = [[0.5, 0, 0.5, vx, 0, 0, 0, 0, 0] for vx in (1, 9)] + [[2, 0, -0.5, *[0] * 6]]
    result, fall_s = predict(vacuum, starts), np.sqrt(2 * 0.48 / 9.81)
    assert result.landing_t[:2] == pytest.approx(fall_s, abs=1e-6)
    assert result.landing_xy[:2, 0] == pytest.approx([0.5 + fall_s, 0.5 + 9 * fall_s], abs=1e-5)
    assert np.isnan(result.landing_t[2])


def test_predict_prints_a_row_for_each_shot(tmp_path):
    shot = ",".join(map(str, LOOP))
    rows = courtside(tmp_path, "predict", f"who,{HEADER},t\nAnn,{shot},0.4567\nBo,{shot},\n")
    end, landing = exact_shot(Settings(), LOOP, 0.4567)
    assert list(rows[0]) == ["landing_t", "landing_x", "landing_y", "x", "y", "z"]
    assert [*map(float, rows[0].values())] == pytest.approx([*landing, *end[:3]], abs=1e-4)
    assert rows[1] == rows[0] | dict.fromkeys("xyz", "")


def test_an_open_table_has_no_net(tmp_path):
    content = f"{HEADER}\n-0.3,0,0.1,8,0,0,0,0,0\n"
    (netted,) = courtside(tmp_path, "predict", content)
    (clear,) = courtside(tmp_path, "predict", content, "--open-table", "--sport", "table_tennis")
    assert list(clear) == ["landing_t", "landing_x", "landing_y"]
    assert float(netted["landing_x"]) < 0 < 0.5 < float(clear["landing_x"])


@pytest.mark.parametrize(
    ("row", "message"),
    [("0,0,1,0,900,0,0,0,0,1", "line 4, column vy"), ("0,0,1,0,0,0,0,0,0,-1", "line 4, column t")],
)
def test_an_impossible_shot_is_named_by_line_and_column(tmp_path, row, message):
    with pytest.raises(CourtsideError, match=message):
        courtside(tmp_path, "predict", f"{HEADER},t\n0,0,1,0,0,0,0,0,0,1\n\n{row}\n")


@pytest.mark.parametrize("start", [LOOP, SERVE])
def test_a_fit_recovers_scipys_start_through_bounces(start):
    times = TIMES[::8]
    points = [start[:3]] + [exact_shot(Settings(), start, t)[0][:3] for t in times[1:]]
    fit = fit_track(COURT, times, points)
    assert fit.start[:6] == pytest.approx(start[:6], abs=1e-3)
    assert fit.start[6:] == pytest.approx(start[6:], abs=0.5)


def test_the_stated_uncertainty_matches_the_scatter():
    random, exact = np.random.default_rng(5), predict(COURT, LOOP, TIMES).position
    noises = random.normal(size=(20, *exact.shape)) * (0.004, 0.001, 0.002)
    fits = [fit_track(COURT, TIMES, exact + noise) for noise in noises]
    in_sigmas = np.array([(fit.start - LOOP) / fit.sigma for fit in fits])
    assert np.sqrt(np.mean(in_sigmas**2, axis=0)) == pytest.approx(1, abs=0.5)


def test_strays_gaps_and_disorder_do_not_spoil_a_fit():
    random = np.random.default_rng(6)
    points = predict(COURT, LOOP, TIMES).position + random.normal(0, 0.002, (len(TIMES), 3))
    points[[3, 40, 90]] += 0.5
    points[50:60] = np.nan
    order = random.permutation(len(TIMES))
    fit = fit_track(COURT, TIMES[order], points[order])
    assert fit.start[6:] == pytest.approx(LOOP[6:], abs=15)
    assert sorted(order[fit.residuals_m[:, 0] > 0.4]) == [3, 40, 90]


def test_fit_prints_each_flight_and_draws_a_new_picture(tmp_path):
    content, plot = track_file(**{"loop": LOOP, "=serve": SERVE}), tmp_path / "residuals.png"
    rows = courtside(tmp_path, "fit", content, "--plot", plot)
    assert [(row["flight"], float(row["start_t"])) for row in rows] == [
        ("loop", 100),
        ("'=serve", 100),
    ]
    assert [float(row["wy"]) for row in rows] == pytest.approx([250, -80], abs=0.5)
    assert np.asarray(Image.open(plot).convert("L")).std() > 10
    with pytest.raises(CourtsideError, match="exists already"):
        courtside(tmp_path, "fit", content, "--plot", plot)


def test_a_flight_that_nothing_explains_gets_no_start(tmp_path):
    content = track_file(loop=LOOP).replace("t,x,y,z", "t,z,y,x")
    (row,) = courtside(tmp_path, "fit", content)
    assert (row["vx"], row["sigma_wz"]) == ("", "")
    assert float(row["rms_m"]) > 0.1


def test_a_short_flight_is_named(tmp_path):
    with pytest.raises(CourtsideError, match=r"line 2, column t: in flight 'a', .* needs 6"):
        courtside(tmp_path, "fit", "flight,t,x,y,z\na,0,0,0,1\na,0.1,1,0,1\n")


@needs_data
def test_elite_flights_are_predicted_better_than_by_sonys_model():
    flights = measured(DATA, "elite_flights")
    ours, sonys = accuracy.shipped_cm(flights), accuracy.sony_cm(flights)
    assert ours["landing"] < sonys["landing"] < 4.5
    assert ours["at_t"] < sonys["at_t"] < 8.5


@needs_data
def test_real_racquet_contacts_and_tracks_are_explained():
    errors = accuracy.racquet_errors(measured(DATA, "racquet_contacts"))
    assert max(errors["shipped"]["m_s"], errors["leave_one_out"]["m_s"]) <= 0.8
    samples = measured(DATA, "amateur_tracks")
    assert accuracy.tracks_mm(samples[samples[:, 0] < 12])["median_rms_mm"] < 10
