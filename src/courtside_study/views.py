"""What the operator's page and a participant's page show of a study, as plain JSON values."""

from typing import Any

from courtside_study.records import Participant
from courtside_study.schedule import Stage, title_of
from courtside_study.study import LONGEST_TEXT, Study

View = dict[str, Any]


def overview(study: Study) -> View:
    records, block = study.records, study.block
    return {
        "title": study.protocol.title,
        "folder": str(records.folder),
        "quality": study.protocol.quality,
        "is_open": study.visit is not None,
        "playing": [person.code for person, _ in block.runs] if block else [],
        "present": [_progress(study, person) for person in study.present()],
        "codes": list(records.people),
        "erased": dict(records.index.erased),
    }


def form_view(study: Study, code: str) -> View:
    """It names no condition that is still to be played."""
    person = next((each for each in study.present() if each.code == code), None)
    if person is None or study.next_stage(person) is None:
        is_stopped = code in study.records.index.erased or (person and person.stopped_by)
        return {"message": "Please speak to the operator." if is_stopped else "That is all."}
    if (form := study.form(code)) is None:
        return {"message": "It is time to play. The operator will tell you when."}
    step, questions = form
    questionnaire = study.protocol.questionnaires[step.ask]
    return {
        "step": step.name,
        "title": questionnaire.title,
        "intro": questionnaire.intro,
        "longest_text": LONGEST_TEXT,
        "questions": [
            {
                "column": column,
                "text": item.text,
                "about": study.protocol.label(item.per, level) if level else "",
                "choices": list(enumerate(scale.labels, scale.first)) if scale else None,
                "required": bool(item.must_be),
                "answer": person.answers.get(column),
            }
            for column, _, _, item, scale, level in questions
        ],
    }


def _progress(study: Study, person: Participant) -> View:
    upcoming, partner = study.next_stage(person), study.waiting_for(person)
    return {
        **person.model_dump(include={"code", "player", "eye_distance_mm", "hand", "stopped_by"}),
        "waits_for": partner.code if partner else "",
        "stages": [_stage(study, person, s, s == upcoming) for s in study.stages(person)],
    }


def _stage(study: Study, person: Participant, stage: Stage, is_next: bool) -> View:
    step, note = stage.step, ""
    attempts = [run for run in person.runs if (run.step, run.level) == (step.name, stage.level)]
    if attempts and attempts[-1].status in ("running", "done"):
        trials, measures = attempts[-1].trials, study.protocol.task(step.play).measures
        sums = (f"{name.replace('_', ' ')} {sum(t[name] for t in trials)}" for name in measures)
        note = ", ".join([f"trials {len(trials)}", *sums])
    elif attempts:
        note = f"{attempts[-1].status}: {attempts[-1].reason}"
    return {
        "title": title_of(study.protocol, step, stage.level),
        "is_block": bool(step.play),
        "state": "done" if stage.is_done else "next" if is_next else "later",
        "run": stage.run.id if stage.run else "",
        "note": note,
    }
