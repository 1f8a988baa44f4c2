"""Prints the events of the iCalendar file on standard input as JSON, as Debian's python3-icalendar reads them."""

import json
import sys

from icalendar import Calendar, Event


def describe(event: Event) -> dict[str, str]:
    assert not event.errors and "UID" in event and "DTSTAMP" in event, event
    texts = {name: str(event[name]) for name in ("summary", "location", "url", "status") if name in event}
    return texts | {name: event.decoded(name).isoformat() for name in ("dtstart", "dtend") if name in event}


print(json.dumps([describe(event) for event in Calendar.from_ical(sys.stdin.buffer.read()).walk("VEVENT")]))
