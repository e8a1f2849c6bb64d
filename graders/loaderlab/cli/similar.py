"""`loaderlab similar`."""

from loaderlab.cli.options import (
    AssignmentOption,
    ExercisesOption,
    GradedCourseOption,
    ResultsArgument,
)
from loaderlab.cli.summary import MAX_LISTED
from loaderlab.cli.terminal import say, showing_progress


def similar(
    results_dir: ResultsArgument,
    exercises: ExercisesOption = None,
    assignments: AssignmentOption = None,
    course_dir: GradedCourseOption = None,
) -> None:
    """List answers that are unusually alike. Writes similar.csv, and changes no grade."""
    from loaderlab.gradebook.sentences import counting
    from loaderlab.gradebook.store import Gradebook
    from loaderlab.grading.similarity import find_similar

    names = [*(exercises or ()), *(assignments or ())]
    with showing_progress() as show:
        found = find_similar(results_dir, names, course=course_dir, progress=show)
    for name, each in found.items():
        pairs, answers = counting(len(each.pairs), "pair"), counting(each.answers, "answer")
        say(f"{name}: {pairs} among {answers}.", "bold")
        for pair in each.pairs[:MAX_LISTED]:
            say(f"  {pair.similarity:.2f}  {pair.student.who} and {pair.other.who}")
        for text in [f"and {len(each.pairs) - MAX_LISTED} more"] * bool(
            each.pairs[MAX_LISTED:]
        ) + each.notes:
            say(f"  {text}")
    book = Gradebook(results_dir)
    say("A pair is a reason to read both answers and to ask. It is not proof of copying.")
    say(f"Pairs:        {book.similar}\nSide by side: {book.report}")
