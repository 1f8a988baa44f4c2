import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { VisitsRequest, VisitView } from "../../api/generated";
import {
  clockTime,
  count,
  Empty,
  Loaded,
  More,
  Page,
  percent,
  PrivateHidden,
  useCall,
  useSettled,
  useShowPrivate,
  useStatus,
} from "../kit";
import { PageRow } from "../pages/PageRow";
import { Filters } from "./Filters";
import { Matches } from "./Matches";
import { isSearch, type Search, useSearch } from "./search";

const PAUSE_MS = 150;

export function History() {
  const [search, setSearch] = useSearch();
  const settled = useSettled(search.words, PAUSE_MS);
  const [hasFocus, setFocus] = useState(false);
  const isTyping = hasFocus && settled !== search.words;
  // A first letter matches next to nothing, and "no match" would flash up before the second.
  const isFirstLetter = !settled && search.words.length === 1;
  const change = (change: Partial<Search>) => setSearch({ ...search, offset: 0, ...change });
  const box = useRef<HTMLInputElement>(null);
  // Back returns to the matches, and not to typing.
  useLayoutEffect(() => void (isSearch(search) || box.current?.focus({ preventScroll: true })), []);
  return (
    <Page
      title="History"
      lead="What Privet has learned from. It is stored on this machine only."
      actions={
        <>
          {useShowPrivate() && (
            <a class="button" href="/history/private">
              Review private
            </a>
          )}
          <a class="button" href="/settings/import">
            Import
          </a>
          <a class="button" href="/settings/data">
            Forget…
          </a>
        </>
      }
    >
      <input
        ref={box}
        type="search"
        aria-label="Search your pages"
        placeholder="Search your pages by a question, some words or an address"
        autocomplete="off"
        spellcheck={false}
        value={search.words}
        onFocus={() => setFocus(true)}
        onBlur={() => setFocus(false)}
        onInput={(event) => change({ words: event.currentTarget.value })}
      />
      <Filters search={search} onChange={change} />
      <Waiting />
      {isSearch(isFirstLetter ? { ...search, words: "" } : search) ? (
        <Matches search={search} isTyping={isTyping} onTurn={(offset) => change({ offset })} />
      ) : (
        <>
          <PrivateHidden>Private pages and searches are left out until you press “Show private”.</PrivateHidden>
          <Visits before={null} />
        </>
      )}
    </Page>
  );
}

/** With an encoder, a page is classified as it is listed. */
function Waiting() {
  const { profile } = useStatus();
  return profile?.pages.pending && profile.encoder.state !== "ready" ? (
    <PrivateHidden>
      {count(profile.pages.pending, "page is", "pages are")} hidden until the language model is downloaded, since any
      may be private.
    </PrivateHidden>
  ) : null;
}

const dayOf = ({ time }: VisitView) => new Date(time).toLocaleDateString(undefined, { dateStyle: "full" });

/** `openDay` already has its heading, further up. */
function Visits({ before, openDay }: Pick<VisitsRequest, "before"> & { openDay?: string }) {
  return (
    <Loaded of={useCall("recent_visits", { before, show_private: useShowPrivate() })}>
      {({ visits, next }) => (
        <>
          {!visits.length && !next && (
            <Empty>{before ? "That is all." : "Nothing yet. Open a result, or import your history."}</Empty>
          )}
          {[...new Set(visits.map(dayOf))].map((day) => (
            <section key={day} class="stack tight">
              {day !== openDay && <h2 class="day">{day}</h2>}
              <ul class="list card history">
                {visits
                  .filter((visit) => dayOf(visit) === day)
                  .map((visit) => (
                    <PageRow
                      key={`${visit.time} ${visit.page.id}`}
                      page={visit.page}
                      when={clockTime(visit.time)}
                      isPrivate={visit.private}
                    >
                      <Recorded visit={visit} />
                    </PageRow>
                  ))}
              </ul>
            </section>
          ))}
          {next && (
            <More label="Earlier visits">
              <Visits before={next} openDay={visits.map(dayOf).at(-1) ?? openDay} />
            </More>
          )}
        </>
      )}
    </Loaded>
  );
}

const duration = (seconds: number) =>
  seconds < 90 ? count(seconds, "second") : count(Math.round(seconds / 60), "minute");

function use({ page, private: isPrivate }: VisitView): string {
  if (isPrivate && page.made_private)
    return "You made it private. It helps the ranking here, and changes nothing that is sent.";
  if (isPrivate) return "It seems private. It helps the ranking here, and changes nothing that is sent.";
  if (page.standing === "doubtful")
    return "It may be private, so it helps the ranking here, and changes nothing that is sent.";
  if (page.standing === "unplaced") return "It has no topic. It helps the ranking here, and no engine is told of it.";
  return "It helps the ranking here. If you allow it, an engine may be told its general topic, but never the page.";
}

function Recorded({ visit }: { visit: VisitView }) {
  const { page, time, engagement, seconds_open } = visit;
  const [isOpen, setOpen] = useState(false);
  const reasons = useCall("interest_reasons", isOpen && engagement ? { page: page.id, time } : null).data;
  const signs = [
    seconds_open !== null && `open for ${duration(seconds_open)}`,
    engagement && `active for ${duration(engagement.ticks * 5)}`,
    engagement && count(engagement.scrolls, "scroll"),
    engagement?.copied && "text was copied",
  ].filter(Boolean);
  return (
    <details class="recorded" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="small muted">What was recorded</summary>
      <dl class="facts">
        <dt>Kept</dt>
        <dd>
          {page.is_query
            ? "The query and the time"
            : `The time, title${page.snippet.some(({ text }) => text) ? ", text" : ""} and address: ${page.url}`}
        </dd>
        <dt>Visits</dt>
        <dd>
          {page.visit_count}
          {visit.from_search && "; this one came from a search"}
        </dd>
        <dt>Interest</dt>
        <dd>
          {percent(visit.interest)}: {signs.length ? signs.join(", ") : "nothing is known of how it was read"}
          {reasons && <div>{reasons}</div>}
        </dd>
        <dt>Use</dt>
        <dd>{use(visit)}</dd>
      </dl>
    </details>
  );
}
