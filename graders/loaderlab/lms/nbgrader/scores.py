"""Writes the automatic values to the gradebook, and never a manual score or comment."""

import json
import textwrap
from typing import Any

from nbgrader.api import Comment, Grade, SubmittedNotebook

from loaderlab.checks.text import printable
from loaderlab.gradebook.record import Record
from loaderlab.lms.comments import check_line, finding_line, without_tags
from loaderlab.lms.nbgrader.notebook import by_task, grading
from loaderlab.release.cells import check_id, grade_id


def register(book: Any, assignment: str, exercise: str, notebook: Any) -> None:
    """What `generate_assignment` records, in case it has not, and today's points."""
    book.update_or_create_assignment(assignment)
    kernel = json.dumps(notebook.metadata.kernelspec)
    book.update_or_create_notebook(exercise, assignment, kernelspec=kernel)
    for cell in notebook.cells:
        found = grading(cell)
        place = found.get("grade_id"), exercise, assignment
        worth = {"max_score": found.get("points"), "cell_type": cell.cell_type}
        if found.get("grade"):
            book.update_or_create_grade_cell(*place, **worth)
        if found.get("task"):
            book.update_or_create_task_cell(*place, **worth)
        if found.get("solution"):
            book.update_or_create_solution_cell(*place)


def record_scores(
    book: Any, submission: Any, record: Record, exercise: str, points: dict[str, float]
) -> None:
    notebook = _submitted_notebook(book, submission, exercise)
    grades = {grade.name: grade for grade in notebook.grades}
    comments = {comment.name: comment for comment in notebook.comments}
    result = record.exercises[exercise]
    final, tasks = record.final_grade(exercise), by_task(result.checks)
    scores = {task: round(sum(c.score for c in tasks.get(task, [])), 6) for task in points}
    if final.override is not None:
        scores = _spread(final.override, points)
    for task, score in scores.items():
        grade = grades[check_id(task)]
        if grade.auto_score != score:  # a manual score given for other work needs another look
            grade.needs_manual_grade = grade.manual_score is not None
        grade.auto_score = score
        if comment := comments.get(grade_id(task)):
            found = [*map(finding_line, result.findings_in(task))]
            lines = printable("\n".join(found or map(check_line, tasks.get(task, []))))
            comment.auto_comment = textwrap.indent(without_tags(lines), "    ") or None
    penalty = final.penalty if final.override is None else 0
    notebook.late_submission_penalty = penalty or None
    book.db.commit()


def _spread(total: float, points: dict[str, float]) -> dict[str, float]:
    """nbgrader has no score but its cells', so an override is shared out by their points."""
    whole = sum(points.values()) or 1  # extra credit has no points of its own
    shares = {task: round(total * most / whole, 2) for task, most in points.items()}
    largest = max(points, key=points.__getitem__)
    shares[largest] = round(total - sum(shares.values()) + shares[largest], 2)
    return shares


def _submitted_notebook(book: Any, submission: Any, exercise: str) -> Any:
    """nbgrader makes a submission's rows once, so those of cells added since are made here."""
    blank = book.find_notebook(exercise, submission.name)
    notebook = next((n for n in submission.notebooks if n.name == exercise), None)
    if notebook is None:
        notebook = SubmittedNotebook(notebook_id=blank.id, assignment_id=submission.id)
        book.db.add(notebook)
        book.db.flush()
    for kind, rows, cells in (
        (Grade, notebook.grades, blank.grade_cells),
        (Comment, notebook.comments, blank.solution_cells),
    ):
        absent = {cell.id for cell in cells + blank.task_cells} - {row.cell_id for row in rows}
        book.db.add_all(kind(cell_id=cell, notebook_id=notebook.id) for cell in absent)
    book.db.flush()
    book.db.expire(notebook)
    return notebook
