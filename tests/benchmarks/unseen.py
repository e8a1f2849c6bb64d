"""Measures the grades of labelled answers: `python tests/benchmarks/unseen.py FOLDER`.

FOLDER/exN holds the answers and labels.json, which gives each file's name a list of its faults:
{"task": "WindowDataset", "gravity": "core", "line": 23}. A right answer has an empty list.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from measure import ROOT

import loaderlab


def claims(result, faults):
    """Each figure that this answer counts in, and whether it holds."""
    if not faults:
        yield "A right answer has full marks", result.score == result.max_score
        return
    yield "A wrong answer loses points", result.score < result.max_score
    if [fault["gravity"] for fault in faults] == ["core"]:
        public = [check for check in result.checks if not check.hidden]
        yield "A core fault fails a public check", any(check.lost_points for check in public)
    yield f"As many findings as faults, of {len(faults)}", len(result.findings) == len(faults)
    marked = [line for finding in result.findings for line in finding.lines]
    for fault in faults:
        yield "The faulty line is marked", any(abs(n - fault["line"]) <= 1 for n in marked)
    for finding in result.findings:
        yield "The example runs as printed", not finding.replay
    if len(faults) == 1:
        gravity, own = (
            faults[0]["gravity"],
            [c for c in result.checks if c.task == faults[0]["task"]],
        )
        yield "The gravity is the label's", [f.gravity for f in result.findings[:1]] == [gravity]
        if gravity == "slip":
            yield "A slip keeps 88%", result.score >= 0.88 * result.max_score
        if gravity == "core":
            kept = sum(check.score for check in own) / sum(check.max_score for check in own)
            yield "A core fault keeps at most half of its task", kept <= 0.5


def main(folder):
    course, figures = loaderlab.load_course(ROOT), defaultdict(list)
    for labels in sorted(folder.glob("*/labels.json")):
        scores = defaultdict(list)  # of answers with one fault, by its gravity
        for name, faults in json.loads(labels.read_text()).items():
            result = loaderlab.grade_answer(course, labels.parent.name, labels.with_name(name))
            for figure, holds in claims(result, faults):
                figures[figure].append(holds)
                if not holds:
                    print(f"Not so for {labels.parent.name}/{name}: {figure}", file=sys.stderr)
            if len(faults) == 1:
                scores[faults[0]["gravity"]].append(result.score)
        pairs = [core < slip for core in scores["core"] for slip in scores["slip"]]
        figures["A core fault scores below a slip"] += pairs
    for figure, held in sorted(figures.items()):
        print(f"| {figure} | {sum(held)} of {len(held)} |")


if __name__ == "__main__":
    with loaderlab.keep_warm():
        main(Path(sys.argv[1]))
