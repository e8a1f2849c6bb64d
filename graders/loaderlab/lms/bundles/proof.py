"""Shows that a bundle can grade, before a student meets it."""

from loaderlab.course.model import SAMPLE_SEED, Course
from loaderlab.course.shipping import Files
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError
from loaderlab.lms.bundles.trial import Trial, try_bundle

_PUBLIC_SEED = (
    "the bundle has the public sample seed. For credit, build it in a private copy made by "
    "`loaderlab init`."
)
_NEEDS_GPU = "this bundle grades nothing unless the LMS gives its container a GPU."
_RUBRIC = "the rubric's {:g} points are not in the bundle. Add them in the LMS, as manual points."
_SLIP_DAYS = (
    "a bundle sees one submission, and cannot count slip days, so it takes no late penalty. For "
    "both, grade the LMS's download with `loaderlab grade`."
)


def total_points(course: Course) -> float:
    """Also refuses an exercise that could not be graded."""
    from loaderlab.judge.suite import load_suite  # imports torch

    for exercise in course.exercises:
        make_stub(exercise)
    if course.scheme:
        return course.scheme.automatic_points
    return sum(load_suite(e, course.seed, course.gpu).max_score for e in course.exercises)


def require_full_marks(course: Course, files: Files, points: float) -> Trial:
    """Raises `NoTrial` where this machine cannot try the bundle."""
    trial = try_bundle(course, files)
    points += course.scheme.extra_points if course.scheme else 0
    if abs(trial.score - points) > 0.005:
        raise UserError(
            f"The reference answers earn {trial.score:g} of {points:g} points in the bundle. "
            "Run `loaderlab verify` to see why."
        )
    return trial


def bundle_warnings(course: Course) -> list[str]:
    warnings = [_PUBLIC_SEED] * (course.seed == SAMPLE_SEED) + [_NEEDS_GPU] * course.gpu
    if by_hand := course.scheme and sum(line.points for line in course.scheme.rubric):
        warnings.append(_RUBRIC.format(by_hand))
    return warnings + [_SLIP_DAYS] * bool(course.late.slip_days)
