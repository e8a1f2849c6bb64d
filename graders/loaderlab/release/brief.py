"""What a handout tells students about their assignment."""

from collections.abc import Iterable

from loaderlab.course.assignment import Part, Scheme
from loaderlab.course.model import Course
from loaderlab.practice.outline import Brief


def brief_of(course: Course, scheme: Scheme) -> Brief:
    due = course.due.get(scheme.id)
    files = [f"{exercise.id}/{exercise.file}" for exercise in course.exercises]
    when = f", due {scheme.due}" if scheme.due else ""
    headline = f"{scheme.id}: {scheme.title}, {scheme.points:g} points{when}"
    return Brief(headline, files, due.timestamp() if due else 0)


def front_page(course: Course, scheme: Scheme) -> str:
    lines = [f"**{brief_of(course, scheme).headline}**", "", "| Task | Points |", "|---|---|"]
    for name, part in scheme.parts.items():
        for task in part.tasks:
            points = f"{task.points:g}{', as extra credit' * task.is_extra}"
            lines.append(f"| [{name}](assignments/{name}/README.md), `{task.name}` | {points} |")
    for line in scheme.rubric:
        text = " ".join(line.text.replace("|", "\\|").split())
        lines.append(f"| {line.id}, marked by a person. {text} | {line.points:g} |")
    late, terms = course.late, []
    if scheme.due and late.slip_days:
        terms.append(f"Late days are first taken from your slip days ({late.slip_days} a term).")
    if scheme.due and late.percent_per_day:
        terms.append(
            f"Each {'further ' * bool(late.slip_days)}day late costs {late.percent_per_day:g}% of "
            f"the points that you earn, up to {late.max_percent:g}%."
        )
    return "\n".join([*lines, "", " ".join(terms)]).strip()


def banner(course: Course, scheme: Scheme, part: Part) -> str:
    """For the top of a lesson."""
    tasks = (f"`{t.name}` ({t.points:g}{' extra' * t.is_extra} points)" for t in part.tasks)
    lines = [f"**{brief_of(course, scheme).headline}.** It sets {_listed(tasks)}."]
    for user in dict.fromkeys(part.needed.values()):
        needed = _listed(f"`{name}`" for name in part.needed if part.needed[name] == user)
        lines.append(f"`{user}` is built on {needed}. A fault there costs points of `{user}`.")
    return "\n".join(f"> {line}" for line in lines)


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
