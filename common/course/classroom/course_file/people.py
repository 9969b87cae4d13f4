"""Recognises the same student in several assignments, and finds the one that an entry names.

Canvas's user id and Gradescope's student id stay the same all term. Moodle numbers the participants
again for each assignment, so there the worksheet's ids and email addresses are used. A name is used
only when no id contradicts it, and when only one student has it.
"""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .downloads import Download, SheetRow, Submission
from .values import Value, suggestion


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def plain_set(texts: Iterable[str]) -> set[str]:
    return set(map(plain, texts)) - {""}


@dataclass(eq=False)
class Person:
    name: str
    id: str = ""
    ids: set[tuple[str, str]] = field(default_factory=set)  # each with the kind of id that it is
    labels: set[str] = field(default_factory=set)  # what an entry may call them
    listed_as: set[str] = field(default_factory=set)  # under `students` in the course file
    submissions: dict[str, list[int]] = field(default_factory=dict)  # by assignment
    rows: dict[str, SheetRow] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    def contradicts(self, other: Person) -> bool:
        kinds = {kind for kind, _ in self.ids} & {kind for kind, _ in other.ids}
        return bool(kinds) and not self.ids & other.ids


def person_in(
    assignment: str, index: int | None, own: Submission | None, row: SheetRow | None
) -> Person:
    """One student as one assignment shows them: by their own submission, their row, or both."""
    names = ([row.name] if row else []) + ([own.name] if own else [])
    canvas = [row.id] if row and row.system == "Canvas" else []
    canvas += [own.id] if own and own.origin == "Canvas" else []
    others = [own.id, own.email] if own and own.origin == "Gradescope" else []
    others += row.other_ids if row else []
    return Person(
        names[0],
        next(filter(None, canvas + others), ""),
        {("Canvas", each) for each in plain_set(canvas)}
        | {("email" if "@" in each else "institution", each) for each in plain_set(others)},
        plain_set(names + canvas + others),
        submissions={} if index is None else {assignment: [index]},
        rows={assignment: row} if row else {},
    )


def people_in(assignment: str, download: Download) -> list[Person]:
    people = []
    for index, own in enumerate(download.submissions):
        members = [
            person_in(assignment, index, None if own.is_of_group else own, row) for row in own.rows
        ]
        people += members or [person_in(assignment, index, own, None)]
    absent = [row for row in download.rows if row.submission is None]
    return people + [person_in(assignment, None, None, row) for row in absent]


class Register:
    """Everyone in the course."""

    def __init__(self, listed: list[list[str]], downloads: dict[str, Download]) -> None:
        self.downloads = downloads
        self.people: list[Person] = []
        self.by_label: dict[str, set[Person]] = defaultdict(set)
        for labels in listed:
            self.add(Person(labels[0], labels=plain_set(labels), listed_as=plain_set(labels)), None)
        for assignment, download in downloads.items():
            seen = people_in(assignment, download)
            uses = Counter(label for person in seen for label in person.labels)
            for person in seen:
                unique = {label for label in person.labels if uses[label] == 1}
                self.add(person, self.recognise(person, unique))

    def with_any(self, labels: set[str]) -> set[Person]:
        return {person for label in labels for person in self.by_label.get(label, ())}

    def recognise(self, new: Person, unique: set[str]) -> Person | None:
        known = self.with_any(new.labels)
        for matches in (
            [old for old in known if old.ids & new.ids],
            [old for old in known if old.listed_as & unique and not old.contradicts(new)]
            or [old for old in known if len(old.listed_as) > 1 and old.listed_as & unique],
            [
                old
                for old in known
                if {plain(old.name), plain(new.name)} & old.labels & unique
                and not old.contradicts(new)
            ],
        ):
            if len(matches) == 1:
                return matches[0]
        return None

    def add(self, new: Person, old: Person | None) -> None:
        if old:
            old.id = old.id or new.id
            old.ids |= new.ids
            old.labels |= new.labels
            old.rows |= new.rows
            for assignment, indices in new.submissions.items():
                old.submissions.setdefault(assignment, []).extend(indices)
        else:
            self.people.append(new)
        for label in new.labels:
            self.by_label[label].add(old or new)

    def find(self, student: Value, assignment: str) -> int | Person:
        """The index of the student's submission, or the student if they have handed in nothing."""
        wanted = plain(student.text())
        submissions = self.downloads[assignment].submissions
        found: set[int | Person] = {
            index
            for index, own in enumerate(submissions)
            if wanted in plain_set([own.name, own.id, own.key, str(own)])
        }
        by_row = [
            person
            for person in self.people
            if assignment in person.rows and plain(person.rows[assignment].id) == wanted
        ]
        for person in [*self.with_any({wanted}), *by_row]:
            found.update(person.submissions.get(assignment) or [person])
        if len(found) == 1:
            return found.pop()
        if found:
            names = sorted(str(submissions[x] if isinstance(x, int) else x) for x in found)
            raise student.error(
                f"'{student.text()}' could be {' or '.join(names)}. Use an id that only one has"
            )
        raise student.error(
            f"unknown student '{student.text()}'.{suggestion(wanted, self.by_label)} "
            "If this student has not handed in anything yet, add them to the list 'students'"
        )
