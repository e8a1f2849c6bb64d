"""Measures `similar`: `python tests/benchmarks/similar.py FOLDER`. docs/similar.md has the method.

FOLDER has a sub-folder for each simulated student. One named `SOURCE-KIND` holds disguised copies
of the student SOURCE, or of the reference if that is `sample`. The others worked independently.
"""

import ast
import random
import sys
import time
from collections import Counter
from pathlib import Path

import loaderlab
from loaderlab.grading.similarity import work_in
from loaderlab.similar.compare import Work, compare


def rates(course, records):
    independent, counts = [name for name in records if "-" not in name], Counter()
    for exercise in course.exercises:
        works = {name: work_in(record, exercise.id) for name, record in records.items()}
        own = {name: works[name] for name in independent}
        results = [records[name].exercises[exercise.id] for name in independent]
        counts["independent answers"] += len(own)
        counts["of those, with full marks"] += sum(r.score == r.max_score for r in results)
        counts["pairs of them"] += len(own) * (len(own) - 1) // 2
        for pair in compare(exercise, own).pairs:
            counts["wrongly listed"] += 1
            print("listed:", exercise.id, pair.student.who, pair.other.who, pair.why)
        for name in sorted(works.keys() - own.keys()):
            source, _, kind = name.partition("-")
            what = f"{kind} copies of {'the sample' if source == 'sample' else 'a classmate'}"
            source = source.replace("sample", f"reference/{exercise.id}/{exercise.file}")
            pairs = compare(exercise, own | {name: works[name]}).pairs
            is_found = any({p.student.who, p.other.who} == {name, source} for p in pairs)
            counts.update([what, *[f"{what}, found"] * is_found])
            if not is_found:
                print("missed:", exercise.id, name)
    return counts


def seconds(exercise, sources, size):
    """Each answer is one of the sources with a third of its numbers and attributes changed."""
    rng, works = random.Random(0), {}
    for student in range(size):
        tree = ast.parse(rng.choice(sources))
        for node in (node for node in ast.walk(tree) if rng.random() < 1 / 3):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                node.attr += str(rng.randrange(20))
            elif isinstance(node, ast.Constant) and type(node.value) is int:
                node.value = rng.randrange(20)
        works[str(student)] = Work(ast.unparse(tree))
    start = time.perf_counter()
    compare(exercise, works)
    return time.perf_counter() - start


if __name__ == "__main__":
    course, folder = loaderlab.load_course(), Path(sys.argv[1])
    report = loaderlab.grade(course, folder, f"{folder}-grades")
    records = {student: report.record(student) for student in report.grades}
    for what, count in sorted(rates(course, records).items()):
        print(f"{count:5} {what}")
    (longest,) = course.only(["ex8"]).exercises
    sources = [record.exercises["ex8"].source for record in records.values()]
    for size in (250, 1000, 4000):
        print(f"{size} answers to ex8: {seconds(longest, sources, size):.1f} s")
