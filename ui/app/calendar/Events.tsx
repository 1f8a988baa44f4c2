import { useState } from "preact/hooks";
import type { CalendarEvent, CalendarRequest } from "../../api/generated";
import { act, call, Menu, OutsideLink, useShowPrivate } from "../kit";
import { PrivateBadge } from "../review/Why";
import { DOUBTS, moment, span } from "./times";

const AT_ONCE = 50;

export const saveCalendar = (request: CalendarRequest) =>
  act(async () => {
    const file = new Blob([await call("export_calendar", request)], { type: "text/calendar" });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "privet.ics" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }, "Saved as privet.ics among your downloads. Open it with your calendar.");

export function Events({ events }: { events: CalendarEvent[] }) {
  const [most, setMost] = useState(AT_ONCE);
  return (
    <>
      <ul class="list events">
        {events.slice(0, most).map((shown) => (
          <Row key={shown.id} {...shown} />
        ))}
      </ul>
      {events.length > most && <button onClick={() => setMost(most + AT_ONCE)}>Show more</button>}
    </>
  );
}

function Row({ id, kind, why, event, page, site, private: isPrivate }: CalendarEvent) {
  const show_private = useShowPrivate();
  const day = moment(event.start);
  const dismiss = (dismissed: boolean) => call("dismiss_event", { id, dismissed });
  return (
    <li class={event.cancelled ? "cancelled" : undefined}>
      <div class={`leaf ${kind}`} aria-hidden="true">
        {day.toLocaleDateString(undefined, { month: "short" })}
        <b>{day.getDate()}</b>
      </div>
      <div class="grow">
        <OutsideLink url={event.link ?? ""} class="event-title">
          {event.title}
        </OutsideLink>
        <p class="small">{[span(event), event.place].filter(Boolean).join(" · ")}</p>
        <p class="row small muted">
          {kind === "reminder" && <span class="badge good">Reminder</span>}
          {kind === "recommended" && <span class="badge">Recommended</span>}
          {isPrivate && <PrivateBadge url={page} text={event.title} />}
          {event.cancelled && <span class="badge error">Cancelled</span>}
          {event.doubt && <span class="badge warning">{DOUBTS[event.doubt]}</span>}
          {[why, site].filter(Boolean).join(" · ")}
        </p>
      </div>
      <Menu
        label={`More for ${event.title}`}
        items={[
          ["Add to my calendar", () => saveCalendar({ show_private, event: id })],
          ["Dismiss", () => act(() => dismiss(true), "Dismissed.", () => dismiss(false))],
        ]}
      />
    </li>
  );
}
