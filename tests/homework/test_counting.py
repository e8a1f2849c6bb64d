"""The sample course's findings, priced anew for an assignment."""

from dataclasses import replace
from functools import cache

import pytest

from loaderlab.course.assignment import Assignment
from loaderlab.course.load import load_course
from loaderlab.homework.counting import counted
from loaderlab.homework.setting import with_assignment
from support import ROOT
from support.findings import changed, gist, graded, mistake


def scheme_of(**table):
    course = replace(load_course(ROOT), assignments={"hw": Assignment(**table)})
    return with_assignment(course, "hw").scheme


@cache
def result_of(exercise, stem):
    return graded(exercise, mistake(exercise, stem) if stem else changed(exercise))


def count(exercise, stem, **table):
    scheme = scheme_of(**table)
    return counted(result_of(exercise, stem), scheme.parts[exercise], scheme.scoring)


@pytest.mark.parametrize("stem", ["", "window_length_one_less", "forecast_target_squeezed"])
def test_a_whole_exercise_at_its_own_points_scores_as_it_does_alone(stem):
    alone, within = result_of("ex3", stem), count("ex3", stem, tasks=["ex3"])
    assert within.score == pytest.approx(alone.score, abs=0.02)
    assert gist(within) == gist(alone)


def test_a_finding_goes_only_with_the_last_of_its_checks():
    (finding,) = result_of("ex3", "window_negative_unchecked").findings
    drop = [f"ex3.{name}" for name in finding.checks]
    assert (
        count("ex3", "window_negative_unchecked", tasks=["ex3"], points=100, drop=drop).score == 100
    )
    (wide,) = [
        f for f in result_of("ex3", "window_target_skips").findings if f.task == "WindowDataset"
    ]
    table = {"tasks": ["ex3.WindowDataset"], "points": 100, "drop": [f"ex3.{wide.checks[0]}"]}
    result = count("ex3", "window_target_skips", **table)
    assert result.score == 40
    assert wide.checks[0] not in result.findings[0].checks


def test_a_task_needs_what_its_reference_and_its_checks_use():
    assert scheme_of(tasks=["ex4.prepare_splits"]).parts["ex4"].left_out == [
        "denormalize",
        "split_series",
    ]
    assert scheme_of(tasks=["ex8.build_pipeline"]).parts["ex8"].left_out == ["count_batches"]


def test_a_fault_in_a_needed_task_is_paid_once_by_the_task_built_on_it():
    result = count("ex4", "normalized_raw_target", tasks=["ex4.prepare_splits"], points=100)
    (finding,) = result.findings
    assert (result.score, finding.task, finding.lost) == (40, "NormalizedDataset", 60)
    assert "costs points of prepare_splits" in finding.message
    assert count("ex4", "normalized_raw_target", tasks=["ex4.fit_stats"], points=100).score == 100
