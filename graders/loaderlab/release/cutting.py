"""Cuts an exercise's files down to what an assignment sets."""

import ast
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from loaderlab.checks.advice import read_toml
from loaderlab.course.assignment import Part, Scheme
from loaderlab.course.definitions import defined_by, reached_from, used_by, without_statements
from loaderlab.course.model import Course, Exercise
from loaderlab.course.stubs import make_stub
from loaderlab.judge.suite import load_suite
from loaderlab.practice.outline import OUTLINE_FILE, Outline, read_outline
from loaderlab.release.brief import banner, brief_of
from loaderlab.release.lesson import cut_lesson
from loaderlab.runner.check import Check, tests_in
from loaderlab.wire.host import run_module


def set_files(course: Course, scheme: Scheme, exercise: Exercise) -> dict[str, str]:
    """The files of its folder that differ from the course's own, by name."""
    part, folder = scheme.parts[exercise.id], exercise.stub.parent
    checks = load_suite(exercise, course.seed).checks
    outline = replace(_outline(exercise, part, checks), assignment=brief_of(course, scheme))
    files = {OUTLINE_FILE: outline.to_json()}
    files[exercise.public_checks.name] = public = _public_checks(exercise, part, checks)
    if (folder / "README.md").is_file():
        lesson = (folder / "README.md").read_text("utf-8-sig", "replace")
        lesson = cut_lesson(lesson, outline.tasks, part.left_out) if part.left_out else lesson
        title, _, rest = lesson.partition("\n") if lesson.startswith("# ") else ("", "", lesson)
        files["README.md"] = (
            f"{title}\n\n{banner(course, scheme, part)}\n\n{rest.lstrip()}".lstrip()
        )
    if part.left_out:
        advice = read_toml(folder / "advice.toml")
        unset = [k for k, text in advice.items() if _names(text, part.left_out) and k not in public]
        files["advice.toml"] = _toml(advice, unset)
        if (folder / "hints.toml").is_file():
            hints = read_toml(folder / "hints.toml")
            own = hints.get("mistakes", {}).items()
            hints["mistakes"] = {
                name: steps for name, steps in own if not _names(str(steps), part.left_out)
            }
            files["hints.toml"] = _toml(hints, ["reread", *part.left_out])
    return files


def _outline(exercise: Exercise, part: Part, checks: list[Check]) -> Outline:
    whole, worth = read_outline(exercise.stub.parent), {t.name: t.points for t in part.tasks}
    tasks = [task for task in whole.tasks if task not in part.left_out]
    return replace(
        whole,
        hidden_checks=sum(c.hidden and not c.gpu and c.id not in part.dropped for c in checks),
        points={task: worth[part.needed.get(task, task)] for task in tasks if whole.points},
        tasks=tasks,
        stub=make_stub(exercise),
        outside_maximum=[*part.needed, *(task.name for task in part.tasks if task.is_extra)],
    )


def _public_checks(exercise: Exercise, part: Part, checks: list[Check]) -> str:
    """Helpers go with the last check that used them. A check that another follows stays."""
    path = exercise.public_checks
    followed = {name for check in checks if not check.hidden for name in check.follows}
    kept = {f"test_{c.id}" for c in checks if c.id not in part.dropped or c.id in followed}
    module = vars(run_module(f"{exercise.id}_{path.stem}", str(path), path.read_bytes()))
    tests = {name: {t.__name__ for t in tests_in({name: value})} for name, value in module.items()}
    unset = {name for name, own in tests.items() if own and own.isdisjoint(kept)}
    source = path.read_text("utf-8-sig")
    body = ast.parse(source).body
    cut = [each for each in body if (defined_by(each) | used_by(each)) & unset]
    helpers = reached_from(set().union(*map(used_by, cut)), body) - {"ANSWER_FILE"}
    others = [each for each in body if each not in cut and not defined_by(each) & helpers]
    helpers -= reached_from(set().union(*map(used_by, others)), body)
    cut += [each for each in body if defined_by(each) and defined_by(each) <= helpers]
    return without_statements(source, cut)


def _names(text: object, tasks: Collection[str]) -> bool:
    return isinstance(text, str) and any(word in tasks for word in re.findall(r"\w+", text))


def _toml(table: Mapping[str, Any], without: Collection[str]) -> str:
    return "".join(f"{_value(k)} = {_value(v)}\n" for k, v in table.items() if k not in without)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_toml(value, ()).splitlines()) + "}"
    return json.dumps(value, ensure_ascii=False)
