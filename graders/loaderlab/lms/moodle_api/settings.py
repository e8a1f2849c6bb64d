"""Reads a Moodle assignment's settings, and refuses by name those that `sync` cannot serve."""

from typing import Any

from loaderlab.errors import UserError
from loaderlab.lms.moodle_api.connection import TOKEN_VARIABLE, Connection

FUNCTIONS = (
    *("core_course_get_course_module", "gradereport_user_get_grade_items"),
    *("mod_assign_get_assignments", "mod_assign_list_participants", "mod_assign_get_participant"),
    *("mod_assign_get_user_flags", "mod_assign_get_submissions", "mod_assign_get_grades"),
    *("mod_assign_get_submission_status", "mod_assign_save_grade"),
)


def own_user(moodle: Connection) -> int:
    site = moodle.call("core_webservice_get_site_info")
    lacking = sorted({*FUNCTIONS} - {function["name"] for function in site["functions"]})
    lacking += [right for right in ("downloadfiles", "uploadfiles") if not site.get(right)]
    if lacking:
        raise UserError(
            f"The service of {TOKEN_VARIABLE} lacks {', '.join(lacking)}. Ask your administrator "
            "to add that, as docs/sync.md says."
        )
    return int(site["userid"])


def assignment_settings(moodle: Connection, module_id: int) -> dict[str, Any]:
    module = moodle.call("core_course_get_course_module", cmid=module_id)["cm"]
    courses = moodle.call("mod_assign_get_assignments", courseids=[module["course"]])["courses"]
    own = (a for course in courses for a in course["assignments"] if a["cmid"] == module_id)
    if not (found := next(own, None)):
        raise UserError(
            f"That is no assignment that {TOKEN_VARIABLE} may grade. Check the address."
        )
    reopens = (
        found["attemptreopenmethod"] in ("automatic", "untilpass") and found["maxattempts"] != 1
    )
    for applies, problem in [
        (found["grade"] <= 0, "uses a scale, or has no grade. Set its grade type to Point"),
        (
            any(area["method"] for area in module.get("advancedgrading", [])),
            "uses a rubric or a marking guide. Choose Simple direct grading",
        ),
        (
            found["blindmarking"] and not found["revealidentities"],
            "has blind marking. Reveal the identities, or use the offline worksheet",
        ),
        (reopens, "reopens attempts automatically, so each grade would open one. Choose Manually"),
    ]:
        if applies:
            raise UserError(f"{found['name']} {problem}.")
    enabled = {
        config["plugin"]
        for config in found["configs"]
        if (config["subtype"], config["name"], config["value"])
        == ("assignfeedback", "enabled", "1")
    }
    return dict(found, feedback=enabled, course=module["course"])
