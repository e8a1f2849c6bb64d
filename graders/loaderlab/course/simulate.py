"""A simulated class, made of a course's stored answers."""

import random
from datetime import timedelta, timezone
from pathlib import Path

from loaderlab.course.model import Course
from loaderlab.course.stored_answers import mistakes, right_answers
from loaderlab.course.stubs import make_stub

CLASS_SIZE = 10
_HOURS_LATE = (-50, -3, 20, -26, 100, -1, -8, 45, -2, -5)


def simulate_class(course: Course, folder: Path, roster: Path) -> None:
    """Write a sub-folder for each student, and a roster. Some miss an assignment's due time."""
    names = {f"sim{n:02}": f"Simulated student {n}" for n in range(1, CLASS_SIZE + 1)}
    for exercise in course.exercises:
        rng = random.Random(exercise.slot)
        right = [stored.source for stored in right_answers(exercise)]
        wrong = [stored.source for stored in mistakes(exercise) if not stored.gpu] or right
        for rank, student in enumerate(names):
            own = folder / student / exercise.assignment
            own.mkdir(parents=True, exist_ok=True)
            # The first student gets everything right, and each later one struggles more.
            weights = [CLASS_SIZE - rank, 2 * rank, rank / 5, rank / 5]
            (pool,) = rng.choices([right, wrong, [make_stub(exercise).encode()], []], weights)
            if pool:
                (own / exercise.file).write_bytes(rng.choice(pool))
    if course.scheme and (due := course.due.get(course.scheme.id)):
        for student, hours in zip(names, _HOURS_LATE, strict=True):
            moment = (due + timedelta(hours=hours)).astimezone(timezone.utc)
            stamp = folder / student / course.scheme.id / "timestamp.txt"  # as nbgrader keeps it
            stamp.write_text(f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC")
    rows = [f"{student},{name}\n" for student, name in names.items()]
    roster.write_text("".join(["id,name\n", *rows]), "utf-8")
