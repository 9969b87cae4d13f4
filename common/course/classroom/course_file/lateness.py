"""Decides whether a submission is late, and what share of its points that costs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import datetime

from .course import Assignment, Fields
from .dates import Calendar
from .downloads import Submission
from .values import CourseError, Value

DAY = 24 * 60 * 60


@dataclass
class Lateness:
    late: bool | None  # None if it is not known
    penalty: float = 0
    note: str = ""  # for the student and the instructor
    doubt: str = ""  # a heading in the summary, under which the student is listed


def seconds_between(due: datetime, handed_in: datetime, place: Value) -> float:
    if bool(due.tzinfo) != bool(handed_in.tzinfo):
        raise place.error(
            "this date is compared with a time in a known time zone, so it needs one too. "
            "Add a line such as 'timezone: America/New_York' at the top of the file"
        )
    if due.tzinfo:  # subtraction would ignore a change to or from daylight saving time
        return handed_in.timestamp() - due.timestamp()
    return (handed_in - due).total_seconds()


def penalised(assignment: Assignment, seconds: float | None) -> Lateness:
    """`seconds` is None if the work is late by an unknown time."""
    policy = assignment.policy
    if seconds is not None and seconds <= 60 * policy.grace_minutes:
        return Lateness(False)
    days = math.ceil((seconds or 1) / DAY)
    share = min(1, policy.late_penalty + days * policy.late_penalty_per_day)
    if not policy.late_penalty_per_day:
        return Lateness(True, share, "late" if share else "")
    doubt = "Late by an unknown time, which counts as one day. To correct that, use 'handed_in'"
    note = f"{days} day{'' if days == 1 else 's'} late"
    return Lateness(True, share, note, "" if seconds else doubt)


def time_handed_in(own: Submission, calendar: Calendar, due: datetime) -> datetime | None:
    """Gradescope's times have a zone. Moodle's are in the zone of whoever downloaded them."""
    text = own.handed_in or next((row.handed_in for row in own.rows), "")
    try:
        return Calendar(calendar.zone or due.tzinfo, calendar.day_first).parse(text)
    except ValueError as error:
        if own.handed_in:
            raise CourseError(f"Gradescope's time for {own}, '{text}', {error}") from None
        return None


def lateness_of(
    own: Submission,
    assignment: Assignment,
    calendar: Calendar,
    extension: Fields | None,
    handed_in: Fields | None,
) -> Lateness:
    if extension and "due" not in extension:
        return Lateness(False, note="has an extension")
    deadline = (extension or assignment.fields).get("due")
    # Canvas and Moodle know of extensions that were granted there, so their verdict comes first.
    needs_time = handed_in or own.late is None or (own.late and extension)
    if deadline and needs_time:
        due = calendar.moment(deadline)
        time = calendar.moment(handed_in["at"]) if handed_in else time_handed_in(own, calendar, due)
        if time and (handed_in or own.handed_in or own.late):
            lateness = penalised(assignment, seconds_between(due, time, deadline))
            if extension and not lateness.late:
                lateness.note = f"on time, with an extension to {due:%Y-%m-%d %H:%M}"
            return lateness
    if own.late and extension:
        doubt = "Has an extension, and no time to compare with it, so there is no penalty"
        return Lateness(False, note="has an extension", doubt=doubt)
    if own.late:
        delays = [row.seconds_late for row in own.rows if row.seconds_late]
        return penalised(assignment, min(delays, default=None))
    if own.late is None and (
        assignment.policy.late_penalty or assignment.policy.late_penalty_per_day
    ):
        needed = {"Moodle": "its worksheet in English", "Gradescope": "'due' in the course file"}
        source = needed.get(own.origin, "'handed_in' in the course file")
        return Lateness(
            None, doubt=f"Lateness is not known without {source}, so there is no penalty"
        )
    return Lateness(own.late)
