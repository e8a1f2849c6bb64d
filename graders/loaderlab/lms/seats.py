"""Finds each row's record, in a sheet that grades are written to."""

from collections.abc import Mapping
from dataclasses import dataclass

from loaderlab.gradebook.people import Known, match, name_key
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import state
from loaderlab.gradebook.roster import Roster
from loaderlab.gradebook.sheets import Row, id_key
from loaderlab.gradebook.worksheet import group_of
from loaderlab.lms.attention import AttentionList, label


@dataclass(frozen=True)
class Place:
    who: str
    row: Row
    record: Record | None


def places(roster: Roster, records: Mapping[str, Record], notices: AttentionList) -> list[Place]:
    """Also lists the records that have no row."""
    people = roster.people(records)
    exercises = next(iter(records.values())).exercises
    groups = {p: name_key(group_of(p.row)) for p in people if p.row and p.participant}
    names = {*groups.values()} - {frozenset()}
    # Work that was graded without the worksheet is stored under its team's name and number.
    of_teams = names - {name_key(person.name) for person in people}
    teams = {key: r for r in records.values() if (key := name_key(r.name)) in of_teams}
    known = [Known.of(r) for r in records.values() if name_key(r.name) not in of_teams]
    matched = match(people, known, exercises)
    taken = {each for own in matched.values() for each in own}
    by_number = {n: each for each in known if each not in taken for n in each.numbers(exercises)}
    found = []
    for person in people:
        own = [records[each.student] for each in matched[person]]
        if not (own or names) and (each := by_number.get(id_key(person.participant))):
            own = [records[each.student]]
            who = f"{label(each.student, each.name)}: the worksheet has {person.name}"
            notices.add("Matched by number alone. Check that it is the same student", who)
        own += filter(None, [teams.get(groups.get(person, frozenset()))])
        answered = [record for record in own if state(record) != "missing"]
        who = label(own[0].student if matched[person] else person.student, person.name)
        if len(answered) > 1:
            notices.add("Stored under several ids. Run `grade` with this sheet as --roster", who)
        elif person.row:
            found.append(Place(who, person.row, next(iter(answered + own), None)))
    placed = {place.record.student for place in found if place.record}
    if not (placed or taken):
        roster.refuse_as_foreign(records)
    notices.add_unmatched(records, placed)
    return found
