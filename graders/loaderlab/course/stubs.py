"""Makes the file that students start from, by cutting the solutions out of the reference."""

import re

from loaderlab.course.definitions import without_definitions
from loaderlab.course.model import Exercise
from loaderlab.errors import UserError

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION *\n.*?^ *### END SOLUTION *$\n?", re.M | re.S)


def make_stub(exercise: Exercise) -> str:
    """A solution in a function becomes a `raise`. One at the top level, a helper, just goes."""
    reference = exercise.reference.read_text(encoding="utf-8-sig")
    solutions = _SOLUTION.findall(reference)
    if not solutions or 2 * len(solutions) != len(re.findall("(BEGIN|END) SOLUTION", reference)):
        raise UserError(
            f"{exercise.reference} has unpaired solution markers, or none. "
            "Put each solution between `### BEGIN SOLUTION` and `### END SOLUTION`."
        )
    stub = _SOLUTION.sub(
        lambda found: found[1] and f"{found[1]}raise NotImplementedError  # your code here\n",
        reference,
    )
    stub = re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"
    return without_definitions(stub, exercise.left_out) if exercise.left_out else stub


def set_reference(exercise: Exercise) -> bytes:
    """The reference answer, with only the tasks that the stub has."""
    if not exercise.left_out:
        return exercise.reference.read_bytes()
    return without_definitions(
        exercise.reference.read_text("utf-8-sig"), exercise.left_out
    ).encode()
