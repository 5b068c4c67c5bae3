"""Synthetic inputs of any size. Each function takes an empty folder and the size."""

import math
from pathlib import Path

import numpy as np
import openpyxl
import trimesh
from PIL import Image

from bench.reference.rehearsed import rehearsed, write_bag
from courtside_core.ball.batch import predict
from courtside_sports.game import Game
from courtside_sports.shots import load_court
from courtside_study.protocol import load_protocol
from courtside_study.records import Participant, Records, Run, Visit
from courtside_study.sample import synthetic_rows
from courtside_study.schedule import next_orders
from courtside_study.study import Study
from courtside_study.tables import write_csv

SEED = 1104
_SHOT_COLUMNS = "x,y,z,vx,vy,vz,wx,wy,wz"


def _noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(SEED).normal(size=shape)


def _written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def _table(path: Path, header: str, rows: np.ndarray, delimiter: str = ",") -> Path:
    np.savetxt(path, rows, "%.6f", delimiter, header=header, comments="")
    return path


def shots(_, count):
    spread = 0.1, 0.2, 0.03, 0.5, 0.3, 0.3, 30, 80, 30
    return (-1.5, 0, 0.3, 6, 0, 1.2, 0, 100, 0) + _noise(count, 9) * spread


def shots_csv(folder, count):
    return _table(folder / "shots.csv", _SHOT_COLUMNS, shots(folder, count))


def shots_xlsx(folder, count):
    book = openpyxl.Workbook()
    for row in (_SHOT_COLUMNS.split(","), *shots(folder, count).round(6).tolist()):
        book.active.append(row)
    book.save(folder / "shots.xlsx")
    return folder / "shots.xlsx"


def flight(folder, samples, number=0):
    times = np.linspace(0, 0.55, samples)
    path = predict(load_court(), shots(folder, number + 1)[number], times).position
    return times, path + 0.003 * _noise(number + 1, samples, 3)[number]


def flights_csv(folder, count):
    rows = [np.column_stack([[n] * 100, *flight(folder, 100, n)]) for n in range(count)]
    return _table(folder / "flights.csv", "flight,t,x,y,z", np.vstack(rows))


def bag(folder, seconds, activity="table_tennis"):
    settings = {
        "table_tennis": {"best_of": 99},
        "skiing": {"course": str(route(folder, 20 * seconds))},
    }
    game = Game.load(activity, seats={1: "bot", 2: "bot"}, seed=SEED, **settings.get(activity, {}))
    return write_bag(folder / "bag", rehearsed(game, seconds))


def answers_csv(folder, people):
    rows = synthetic_rows(load_protocol("thesis"), people, SEED)
    write_csv(folder / "answers.csv", list(rows[0]), (row.values() for row in rows))
    return folder / "answers.csv"


def study(folder, people):
    """Everyone has answered every form, and played 15 trials of every block."""
    records = Records.chosen(folder, "thesis")
    protocol, random = records.protocol, np.random.default_rng(SEED)
    records.claim()
    for row in synthetic_rows(protocol, people, SEED):
        person = Participant(
            code=row["participant"],
            player=1,
            eye_distance_mm=63,
            hand="right",
            pilot=False,
            synthetic=True,
            orders=next_orders(protocol, records.people.values()),
        )
        for step in protocol.steps:
            asked = (question.column for question in protocol.questions(step))
            person.answers |= {column: row[column] for column in asked if row[column] is not None}
            for level in person.orders.get(step.under, [""]) if step.play else []:
                measures = protocol.task(step.play).measures
                trials = [
                    {name: int(random.random() < 0.6) for name in measures} for _ in range(15)
                ]
                person.runs.append(
                    Run(
                        id="0",
                        step=step.name,
                        level=level,
                        status="done",
                        player=1,
                        opponent="none",
                        trials=trials,
                    )
                )
        records.people[person.code] = person
        records.save(person)
        records.index.visits.append(Visit(codes=[person.code], against_robot=False, is_open=False))
    records.release()
    return Study(records)


def route(folder, length_m):
    x = np.arange(0.0, length_m + 1, 40)
    corners = np.column_stack([x, 15 * np.sin(x / 90)]).round(1).tolist()
    text = f"route: {corners}\nheights_m: {(2500 - 0.2 * x).tolist()}\ngates: {{spacing_m: 30}}\n"
    return _written(folder / "piste.yaml", text)


def holes(folder, count):
    lines = (f"  - {{par: 4, line: [[0, {90 * n}], [330, {90 * n}]]}}\n" for n in range(count))
    return _written(folder / "links.yaml", "holes:\n" + "".join(lines))


def gpx(folder, count):
    points = "".join(
        f'<trkpt lat="{47 + n * 1e-6:.7f}" lon="13"><ele>900</ele>'
        f"<time>{np.datetime64('2024-02-03T10:00:00') + n}Z</time></trkpt>\n"
        for n in range(count)
    )
    heading = '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
    return _written(folder / "run.gpx", f"{heading}<trk><trkseg>{points}</trkseg></trk></gpx>")


def height_map(folder, cells):
    heights = 900 + _noise(math.isqrt(cells), math.isqrt(cells)).astype(np.float32)
    Image.fromarray(np.where(heights > 902, np.nan, heights)).save(folder / "heights.tif")
    return folder / "heights.tif"


def survey_csv(folder, count):
    return _table(folder / "survey.csv", "x,y,z", _noise(count, 3) * (count**0.5, count**0.5, 1))


def bvh(folder, frames):
    def chain(names):
        turns = "OFFSET 0 -0.4 0 CHANNELS 3 Zrotation Xrotation Yrotation"
        return "".join(f"JOINT {name} {{ {turns} " for name in names) + "} " * len(names)

    limbs = ("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot")
    chains = [[side + part for part in limb] for side in ("Left", "Right") for limb in limbs]
    joints = "".join(map(chain, [["Spine", "Neck", "Head"], *chains]))
    header = f"ROOT Hips {{ OFFSET 0 1 0 {joints}}}\nMOTION\nFrames: {frames}\nFrame Time: 0.01"
    return _table(folder / "motion.bvh", header, 20 * _noise(frames, 45), " ")


def pcd(folder, count):
    width = math.isqrt(count)
    across = (np.indices((width, width))[::-1].reshape(2, -1).T - width / 2) / width
    points = np.column_stack([across, np.ones(width**2)]) * (2 + 0.01 * _noise(width**2, 1))
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {width}\nHEIGHT {width}\nDATA ascii"
    return _table(folder / "frame.pcd", header, points, " ")


def urdf(folder, triangles):
    sections = math.isqrt(triangles // 2)
    trimesh.creation.torus(0.3, 0.1, sections, sections).export(folder / "ring.stl")
    visual = '<visual><geometry><mesh filename="ring.stl"/></geometry></visual>'
    return _written(folder / "arm.urdf", f'<robot><link name="ring">{visual}</link></robot>')


def mjcf(folder, bodies):
    lever = '<joint axis="1 0 0"/><geom type="capsule" size="0.01" fromto="0 0 0 0 0.1 0"/>'
    levers = "".join(f'<body pos="{n / 30} 0.3 0.2">{lever}</body>' for n in range(bodies))
    return _written(folder / "levers.xml", f"<mujoco><worldbody>{levers}</worldbody></mujoco>")
