"""Times the bundled course against the kit's speed targets. Name parts, or get them all."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import LOADERLAB, ROOT, measure, median_of, write_class
from rivals import MIX, write_course

from loaderlab.course.load import load_course
from loaderlab.course.stored_answers import mistakes, right_answers

EXERCISES = {exercise.id: exercise for exercise in load_course(ROOT).exercises}
EX3 = EXERCISES["ex3"]
PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "assignments/ex3"]


def row(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)


def one_import():
    """Timed again beside each figure, because a shared machine's speed drifts."""
    return measure(sys.executable, "-c", "import torch")


def grade(folder, exercise, sources, count, jobs=1):
    answers = folder / f"{exercise.id}-{count}"
    if not answers.exists():
        write_class(answers, exercise.file, sources, count)
    out = f"{answers}-grades-{jobs}"
    flags = "-e", exercise.id, "--out", out, "--jobs", jobs
    return measure(*LOADERLAB, "grade", answers, *flags, cwd=exercise.root)


def ex3_mix():
    """Half of the answers are right."""
    right, wrong = right_answers(EX3), mistakes(EX3)
    pairs = [(right[n % len(right)], sample) for n, sample in enumerate(wrong)]
    return [sample.source.decode() for pair in pairs for sample in pair]


def student(folder):
    row("`loaderlab --help`", f"{median_of(5, *LOADERLAB, '--help').wall:.2f} s", "under 0.5 s")
    cold = median(measure(*PYTEST, allowed=[1]).wall / one_import().wall for _ in range(7))
    row("Cold `pytest assignments/ex3`", f"{cold:.2f} imports", "at most 1.6")
    handout = Path(folder) / "handout"
    measure(*LOADERLAB, "release", handout)
    for exercise in EXERCISES.values():
        shutil.copy(exercise.reference, handout / "assignments" / exercise.id)
    for flags in ([], ["--pack"]):
        command = sys.executable, "-m", "pytest", handout / "assignments", *flags
        measure(*command, cwd=handout)
        again = median(measure(*command, cwd=handout).wall / one_import().wall for _ in range(5))
        row(f"Unchanged `pytest assignments` {flags}", f"{again:.2f} imports", "at most 1.5")
    answer, delays = Path(shutil.copy(EX3.reference, folder)), []
    arguments = [*PYTEST, "--watch", f"--answer={answer}"]
    with subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True) as watcher:
        saved = None
        for line in watcher.stdout:
            if line.startswith("Watching"):
                delays += [time.perf_counter() - saved] if saved else []
                if len(delays) == 5:
                    watcher.terminate()
                    break
                saved = time.perf_counter()
                answer.write_text(answer.read_text() + "\n")
    row("`--watch`, from a save to the verdict", f"{median(delays):.2f} s", "at most 1 s")


def exercises(folder):
    before, total = one_import(), 0
    for name, exercise in EXERCISES.items():
        right = [sample.source.decode() for sample in right_answers(exercise)]
        more = len(right) * (10 if exercise is EX3 else 4)
        few, many = (grade(folder, exercise, right, 1 + n) for n in (0, more))
        each = (many.cpu - few.cpu) / more
        after = one_import()
        imports = 2 * each / (before.cpu + after.cpu)
        before, total = after, total + imports
        measured = f"{each:.2f} CPU s, {imports:.2f} imports"
        row(f"One more right answer, {name}", measured, f"at most {0.15 if name == 'ex3' else 0.6}")
    row("All together", f"{total:.2f} imports", "at most 3")


def hang(folder):
    endless = re.sub(r"( +)### BEGIN SOLUTION", r"\1while True: pass", EX3.reference.read_text())
    row("An ex3 that hangs everywhere", f"{grade(folder, EX3, [endless], 1).wall:.0f} s", "30 s")


def slow(folder):
    spin = "\nimport time\nend = time.process_time() + 7\nwhile time.process_time() < end: pass"
    sleep = "__import__('time').sleep(0.05)"
    dawdling = re.sub(r"( +)### BEGIN SOLUTION", rf"\1{sleep}", EX3.reference.read_text())
    for what, source in [
        ("at every call", dawdling),
        ("at import", EX3.reference.read_text() + spin),
    ]:
        cost = grade(Path(tempfile.mkdtemp(dir=folder)), EX3, [source], 1)
        row(f"An ex3 that is slow {what}", f"{cost.wall:.0f} s")


def jobs(folder):
    one, two = (grade(folder, EX3, ex3_mix(), 100, count) for count in (1, 2))
    row("100 students on ex3, one job", f"{one.wall:.0f} s, {one.cpu / one.wall:.2f} cores busy")
    row("Two jobs", f"{two.wall:.0f} s, {two.cpu / two.wall:.2f} cores busy")
    row("Two jobs against one", f"{one.wall / two.wall:.2f} times", "at least 1.8")


def rerun(folder):
    (small,) = load_course(write_course(folder / "course")).exercises
    _, *again = (grade(folder, small, MIX, 300, 2).wall for _ in range(6))
    row("A rerun of 300 with nothing changed", f"{median(again):.1f} s", "under 3 s")


def scale(folder):
    """On the small exercise of rivals.py, where costs that grow with the class show soonest."""
    (small,) = load_course(write_course(folder / "course")).exercises
    two, large = (grade(folder, small, MIX, count, 2) for count in (300, 3000))
    row("300 students on the small exercise", f"{two.wall:.0f} s")
    row("3,000 students", f"{large.wall:.0f} s, {large.wall / two.wall:.1f} times", "at most 11")
    row("Peak memory, 300 and 3,000", f"{two.peak_mb:.0f} and {large.peak_mb:.0f} MB", "flat")
    report = folder / "ex3-3000-grades-2/report.html"
    opened = [f"{report.stat().st_size / 1e6:.1f} MB"]
    if browser := shutil.which("chromium"):
        flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--disable-gpu"]
        flags += [f"--user-data-dir={folder / 'browser'}", f"--screenshot={folder / 'page.png'}"]
        seconds = measure(browser, *flags, report.as_uri()).wall
        opened.append(f"{seconds:.1f} s with Chromium's start")
    row("The report on 3,000", ", ".join(opened), "quick to open")


def main():
    parts = {part.__name__: part for part in (student, exercises, hang, slow, jobs, rerun, scale)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {min(unknown)}. Choose from {', '.join(parts)}.")
    print("| What | Measured | Target |\n|---|---|---|")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
