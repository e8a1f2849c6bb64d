"""What loaderlab asks of an LMS: who is enrolled, what was handed in, and taking grades back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import Results
from loaderlab.gradebook.store import Gradebook
from loaderlab.grading.classroom import Classroom
from loaderlab.grading.progress import OnProgress
from loaderlab.lms.attention import AttentionList


@dataclass(frozen=True)
class Delivery:
    """Final grades on their way back. An adapter adds to `attention` whoever it leaves out."""

    book: Gradebook
    results: Results
    exercises: Sequence[str]  # those asked for, if any were
    attention: AttentionList
    progress: OnProgress

    def one_assignment(self) -> dict[str, Record]:
        return self.results.one_assignment(self.exercises)


class Lms(Classroom, Protocol):
    def send(self, delivery: Delivery) -> list[str]:
        """Take the grades back. Returns sentences on what was done, and what a person does next."""
