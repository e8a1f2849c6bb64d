"""Random terms, against a model: a student's newest work counts, as of when it last changed."""

import random
from contextlib import suppress

import pytest

from support import edit
from support.term import RIGHT, STUB, WRONG, timed

SCORES = {RIGHT: 15, WRONG: 12, WRONG.replace("x * x", "x * 3"): 12, STUB: 0}
ROSTER = "id,login,name\n101,aa,Sim A\n102,bb,Sim B\n"
IDS = {"101": ["101", "aa"], "102": ["102", "bb"]}
DAYS = range(1, 5)  # the work is due on the first
DUE = "due = {ex1 = 2026-10-01 12:00:00Z, ex2 = 2026-10-01 12:00:00Z}\nlate.percent_per_day = 10"


def expected(seen, bonus):
    """`seen` has the source of each day that a download has shown."""
    worked = {day: source for day, source in seen.items() if source != STUB}
    if not worked:
        return 0
    source = worked[max(worked)]
    changed = max((day for day in worked if worked[day] != source), default=0)
    days_late = min(day for day in worked if day > changed) - 1
    return round((SCORES[source] + bonus) * (1 - days_late / 10), 2)


def stop_at(done):
    def progress(step):
        if step.stage == "grading" and step.done == done:
            raise KeyboardInterrupt

    return progress


# Hypothesis cannot draw these, because grading draws the checks' own cases with it.
@pytest.mark.parametrize("seed", range(12))
def test_the_gradebook_follows_the_model(term, seed):
    rng = random.Random(seed)
    work = {(student, day): rng.choice([*SCORES]) for student in IDS for day in DAYS}
    bonus = {"ex1": 0, "ex2": 0}
    seen = {(student, name): {} for student in IDS for name in bonus}
    term.set(DUE)
    term.grade({"101/a.pdf": ""}, None, ROSTER)
    for stop in [*rng.choices([None, None, 0, 1], k=9), None]:
        name, files = rng.choice([*bonus]), {}
        if rng.random() < 0.2:
            old, bonus[name] = bonus[name], 1 - bonus[name]
            checks = term.root / f"graders/{name}/test_hidden.py"
            edit(checks, f"points={4 + old}", f"points={5 - old}")
        for student in rng.sample([*IDS], rng.randint(1, 2)):
            day, folder, own = rng.choice(DAYS), rng.choice(IDS[student]), seen[student, name]
            if day in own and rng.random() < 0.5:
                files[f"{folder}/tiny.py"] = work[student, day]
            else:
                files |= timed(folder, work[student, day], day)
            own[day] = work[student, day]
        with suppress(KeyboardInterrupt):
            report = term.grade(files, name, rng.choice([ROSTER, None]), progress=stop_at(stop))
            assert report.grades == {
                student: {n: expected(seen[student, n], bonus[n]) for n in bonus} for student in IDS
            }
