"""Dates and times as people write them. One that could mean two things is an error."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from .values import Value, suggestion

# A part that a text leaves out comes from the default, so it differs between these two readings.
DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2000, 3, 2, 1))
ORDERS = {"day-first": [True], "month-first": [False]}


@dataclass
class Calendar:
    zone: tzinfo | None
    day_first: list[bool]  # the readings to try

    @staticmethod
    def read(zone: Value | None, order: Value | None) -> Calendar:
        if order and order.text() not in ORDERS:
            raise order.error("'date_order' must be day-first or month-first")
        return Calendar(
            read_zone(zone) if zone else None, ORDERS[order.text()] if order else [True, False]
        )

    def moment(self, value: Value) -> datetime:
        try:
            return self.parse(value.text())
        except ValueError as error:
            raise value.error(f"'{value.text()}' {error}. Write it like 2026-10-05 23:59") from None

    def parse(self, text: str) -> datetime:
        """To the minute, so 23:59:40 is within a deadline of 23:59. A date alone means 23:59."""
        if not re.search(r"(?<![+\d])(19|2\d)\d\d", text):
            raise ValueError("needs a year of four digits")
        text = re.sub(r"(UTC|GMT) ?(?=[+-])", " ", text)  # dateutil would reverse the sign of UTC+2
        orders = [False] if re.match(r"\D*\d{4}", text) else self.day_first
        readings = {self.reading(text, day_first) for day_first in orders}
        if len(readings) > 1:
            raise ValueError("could be day-first or month-first, and 'date_order' is not set")
        moment = readings.pop().replace(second=0, microsecond=0)
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)

    def reading(self, text: str, day_first: bool) -> datetime:
        try:
            first, second = (
                parser.parse(text, default=default, dayfirst=day_first, tzinfos=self.zone_called)
                for default in DEFAULTS
            )
        except (parser.ParserError, OverflowError):
            raise ValueError("is not a date") from None
        if first.date() != second.date():
            raise ValueError("needs a day, a month and a year")
        return first if first == second else first.replace(hour=23, minute=59)

    def zone_called(self, name: str | None, offset: int | None) -> tzinfo | None:
        """An abbreviation such as CST is used in several countries, so it must be the course's."""
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        seasons = [datetime(datetime.now().year, month, 1, tzinfo=self.zone) for month in (1, 7)]
        if name and name not in map(datetime.tzname, seasons):
            raise ValueError(f"has the time zone {name}. Set 'timezone' to that zone's full name")
        return self.zone


def read_zone(value: Value) -> tzinfo:
    names = available_timezones()
    if value.text() not in names:
        raise value.error(
            f"unknown time zone '{value.text()}'.{suggestion(value.text(), names)} "
            "Use a name such as Europe/Berlin or America/New_York"
        )
    return ZoneInfo(value.text())
