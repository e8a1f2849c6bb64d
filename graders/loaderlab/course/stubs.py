"""Makes the file that students start from, by cutting the solutions out of the reference."""

import re

from loaderlab.course.definitions import without_definitions
from loaderlab.course.model import Exercise
from loaderlab.errors import UserError
from loaderlab.practice.stub import SOLUTION, without_solutions


def make_stub(exercise: Exercise) -> str:
    reference = exercise.reference.read_text(encoding="utf-8-sig")
    solutions = SOLUTION.findall(reference)
    if not solutions or 2 * len(solutions) != len(re.findall("(BEGIN|END) SOLUTION", reference)):
        raise UserError(
            f"{exercise.reference} has unpaired solution markers, or none. "
            "Put each solution between `### BEGIN SOLUTION` and `### END SOLUTION`."
        )
    stub = without_solutions(reference)
    return without_definitions(stub, exercise.left_out) if exercise.left_out else stub


def set_reference(exercise: Exercise) -> bytes:
    """The reference answer, with only the tasks that the stub has."""
    if not exercise.left_out:
        return exercise.reference.read_bytes()
    return without_definitions(
        exercise.reference.read_text("utf-8-sig"), exercise.left_out
    ).encode()
