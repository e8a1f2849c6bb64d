"""Makes one class of a download, a roster and the stored records."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count

from loaderlab.errors import UserError
from loaderlab.gradebook import moodle_download
from loaderlab.gradebook.history import History
from loaderlab.gradebook.people import CANVAS_ID, Directory, Known, Person, match, name_key
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook
from loaderlab.intake.download import Download
from loaderlab.intake.layouts import Owned
from loaderlab.judge.result import ExerciseResult


@dataclass(frozen=True)
class Enrolment:
    people: dict[Person, list[Known]]  # each `student` is now the id of their one record
    download: Download  # by those ids
    teams: dict[Known, list[Person]]  # records of a whole team, which pass to its members
    doubts: dict[Person, list[str]]

    @property
    def names(self) -> dict[str, str]:
        return {person.student: person.name for person in self.people}

    @property
    def aliases(self) -> dict[str, str]:
        """Each other id that only one student has."""
        pairs = {(text, person.student) for person in self.people for text in person.ids.values()}
        counts = Counter(text for text, _ in pairs)
        return {text: student for text, student in sorted(pairs) if counts[text] == 1}

    @property
    def merged_exercises(self) -> set[str]:
        joined = (each for records in self.people.values() for each in records[1:])
        return {name for each in joined for name in each.exercises}


def enrol(
    download: Download, roster: list[Person], known: list[Known], exercises: Collection[str]
) -> Enrolment:
    """Stores nothing, so that bad input can still stop the run."""
    is_moodle = download.layout == "moodle"
    files = moodle_download.owners(download, roster) if is_moodle else {}
    teams = _team_records(roster, known, exercises)
    students = [each for each in known if each not in teams]
    people = match([*dict.fromkeys([*roster, *files])], students, exercises)
    _adopt_records(people, students)
    if not is_moodle:
        files = _owners(download, people)
    is_matched = any(files.get(person) or people[person] for person in roster)
    if roster and download.students and not is_matched:
        raise UserError(
            f"No id in the roster matches a submission, such as {min(download.students)!r}. "
            "Use the roster or worksheet of this course and assignment."
        )
    people = {**{person: [] for person in files}, **people}
    _name_newcomers(people, known)
    download = replace(download, students={person.student: own for person, own in files.items()})
    return Enrolment(people, download, teams, _doubts(people, set(roster)))


def _team_records(
    roster: list[Person], known: list[Known], exercises: Collection[str]
) -> dict[Known, list[Person]]:
    """Those that were made when a team's work was graded without the worksheet."""
    members = moodle_download.teams_in(roster)
    names = members.keys() - {name_key(person.name) for person in roster}  # a team may be of one
    named = (each for each in known if name_key(each.name) in names and not each.ids)
    return {k: members[name_key(k.name)] for k in named if k.answered <= set(exercises)}


def _doubts(people: Collection[Person], roster: Collection[Person]) -> dict[Person, list[str]]:
    doubts: dict[Person, list[str]] = defaultdict(list)
    enrolled = {name_key(person.name): person for person in roster if name_key(person.name)}
    holders = _holders(people)
    for person in people:
        if (twin := enrolled.get(name_key(person.name))) and person not in roster:
            doubts[twin].append(
                f"The row of {person.student} has this name too, and may be theirs."
            )
        if (holder := holders.get(person.student, person)) is not person:
            doubts[person].append(
                f"The roster now gives the id {person.student} to {holder.name or holder.student}. "
                "Check whose work this is."
            )
    return doubts


def _holders(people: Iterable[Person]) -> dict[str, Person]:
    """Who has each login or address. A number may be an id of several kinds."""
    return {text: person for person in people for text in person.ids.values() if not text.isdigit()}


def _adopt_records(people: dict[Person, list[Known]], known: list[Known]) -> None:
    listed = {item for person in people for item in person.ids.items()}

    def still_theirs(known: Known) -> dict[str, str]:
        return dict(item for item in known.ids.items() if item not in listed)

    for person, records in people.items():
        records.sort(key=lambda each: (not each.ids, not each.name, each.student != person.student))
        for each in records[:1]:
            person.student, person.name = each.student, person.name or each.name
        for each in records:
            person.ids = still_theirs(each) | person.ids
        # An adjustment may name a record that is about to be joined.
        person.ids |= {f"former {each.student}": each.student for each in records[1:]}
    taken = {each for records in people.values() for each in records}
    people |= {Person(k.student, k.name, still_theirs(k)): [k] for k in known if k not in taken}


def _owners(download: Download, people: dict[Person, list[Known]]) -> dict[Person, list[Owned]]:
    holders = _holders(people)
    ids = {
        person: ({"": person.student} if holders.get(person.student, person) is person else {})
        | person.ids
        | ({"participant": person.participant} if person.participant else {})
        for person in people
    }
    if download.layout == "canvas" and any(CANVAS_ID in own for own in ids.values()):
        ids = {p: {CANVAS_ID: own.get(CANVAS_ID, p.student)} for p, own in ids.items()}
    files: dict[Person, list[Owned]] = defaultdict(list)
    for text, found in Directory(ids.items()).find_all(download.students).items():
        if found[1:]:
            raise UserError(
                f"{text} is an id of both {found[0].student} and {found[1].student}. Name that "
                "folder by an id that only its owner has, such as the login."
            )
        handed_in = download.students[text]
        files[found[0] if found else Person(text, handed_in[0].name)] += handed_in
    return files


def _name_newcomers(people: dict[Person, list[Known]], known: list[Known]) -> None:
    """Moodle may give a newcomer the number that another's record is named after."""
    taken = {each.student for each in known}
    for person in (person for person, records in people.items() if not records):
        choices = (person.student + f"-{n}" * (n > 1) for n in count(1))
        person.student = next(choice for choice in choices if choice not in taken)
        taken.add(person.student)


def store(
    enrolment: Enrolment, book: Gradebook, exercises: Iterable[str], gaps: dict[str, ExerciseResult]
) -> None:
    """`gaps` has a missing result for each exercise so far, so that all have the same maximum."""
    inherited = defaultdict(list)
    for team, members in enrolment.teams.items():
        for member in members:
            inherited[member].append(team)
    for person, records in enrolment.people.items():
        numbers = dict.fromkeys(exercises, person.participant) if person.participant else {}
        facts = person.name, person.ids, enrolment.doubts.get(person, [])
        others = records[1:] + inherited[person]
        if records and not others and _is_stored(records[0], facts, numbers, gaps):
            continue
        record = book.load(person.student)
        for other in others:
            record = _merged(record, book.load(other.student))
        participants, results = record.participants | numbers, gaps | record.exercises
        record = replace(record, name=person.name, ids=person.ids, doubts=facts[2])
        book.save(replace(record, participants=participants, exercises=results))
        for other in records[1:]:
            book.delete(other.student)
    for team in enrolment.teams:
        book.delete(team.student)


def _is_stored(known: Known, facts: object, numbers: dict[str, str], gaps: Collection[str]) -> bool:
    same = facts == (known.name, known.ids, known.doubts)
    return same and numbers.items() <= known.participants.items() and {*gaps} <= {*known.exercises}


def _merged(record: Record, other: Record) -> Record:
    histories = dict(record.histories)
    for name, theirs in other.histories.items():
        history = histories.get(name, History())
        for attempt in theirs.attempts:
            moved = "" if attempt.folder else f" It was first stored under the id {other.student}."
            history = history.adding(replace(attempt, note=(attempt.note + moved).strip()))
        histories[name] = replace(
            history,
            extended_until=history.extended_until or theirs.extended_until,
            has_unread_work=history.has_unread_work or theirs.has_unread_work,
        )
    exercises, parts = other.exercises | record.exercises, other.parts | record.parts
    return replace(record, histories=histories, exercises=exercises, parts=parts)
