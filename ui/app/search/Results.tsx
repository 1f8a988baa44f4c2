import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SearchRequest, SearchView } from "../../api/generated";
import { engineName } from "../engines/names";
import {
  ago,
  count,
  Empty,
  Highlighted,
  Icon,
  inWindow,
  isTyping,
  Notice,
  OutsideLink,
  Radios,
  useLocation,
  useStatus,
  useTitle,
} from "../kit";
import { Legible } from "../legibility";
import { PageTitle } from "../pages/PageLink";
import { WhyThisQuery } from "../review/Why";
import { Answers, Corrections, InfoboxCard, Related } from "./extras";
import { FilterBar } from "./FilterBar";
import { Concealed, Consent, Elsewhere, Failures, Held, NextEngine } from "./notices";
import { Offer } from "./Offer";
import { isDiscreet, remember, remembered, startSearch } from "./request";
import { Result } from "./Result";
import { SearchBox } from "./SearchBox";
import { Strip } from "./Strip";
import { Tabs } from "./Tabs";
import { useKeyboardPlace } from "./useKeyboardPlace";
import { type Step, useSearch } from "./useSearch";
import { useSteadyOrder } from "./useSteadyOrder";
import { useThumbnails } from "./useThumbnails";

export function Results() {
  const place = useLocation();
  return <Search key={place.move} place={place} />;
}

function Search({ place }: { place: URL }) {
  const { request, view, reveal, error, needsConsent, goOn } = useSearch(place);
  // The title goes into the browser's history along with the address.
  useTitle(view?.done && !isDiscreet(view) ? view.query : "Search");
  return (
    <div class="results-page">
      <h1 class="unseen">Search results</h1>
      <SearchBox current={request} takesFocus={!request && !remembered()} />
      {needsConsent && request && <Consent request={request} />}
      {reveal && <Concealed reveal={reveal} />}
      {error && !view?.done && <Problem error={error} request={request} />}
      {view?.redirect && inWindow && (
        <Notice>
          <p>
            Opened in your browser: <OutsideLink url={view.redirect}>{view.redirect}</OutsideLink>
          </p>
        </Notice>
      )}
      {view && request && !view.redirect && (
        <Found key={view.id} view={view} request={request} error={view.done ? error : undefined} goOn={goOn} />
      )}
    </div>
  );
}

function Problem({ error, request }: { error: string; request?: SearchRequest }) {
  return (
    <Notice kind="error">
      <p>{error}</p>
      {request && <button onClick={() => startSearch(request, { replace: true })}>Search again</button>}
    </Notice>
  );
}

function Found({
  view,
  request,
  error,
  goOn,
}: {
  view: SearchView;
  request: SearchRequest;
  error?: string;
  goOn: (step: Step) => void;
}) {
  const isOwner = useStatus().profile !== null;
  const list = useRef<HTMLOListElement>(null);
  const { results, isBehind, release, expectChange, enginesOrder, switchOrder } = useSteadyOrder(view, list);
  const Frame = isOwner ? Legible : Fragment;
  useScrollMemory(view.id);
  useResultKeys();
  const isEmpty = view.done && !results.length;
  const thumbnails = useThumbnails(view);
  useKeyboardPlace(view.id, results, list);
  // A later page's failures belong beside the button that asked for it.
  const failsFurtherOn = view.pages.length > 1 && !isEmpty;
  const failsBeside = !isEmpty && !failsFurtherOn;
  return (
    <>
      <Tabs view={view} request={request} />
      <div class="row filters">
        <FilterBar request={request} filters={view.filters} />
      </div>
      <div class={`found ${view.category}`}>
        <div class="stack">
          <Strip view={view} />
          <Answers view={view} />
          <Held view={view} request={request} />
          <Elsewhere view={view} />
          <Corrections view={view} request={request} />
          {thumbnails.confirm && (
            <Notice kind="private">
              <p>This query seems private, and the sites that hold its pictures could guess it.</p>
              <button onClick={thumbnails.confirm}>Load the pictures</button>
            </Notice>
          )}
          {thumbnails.error && <Problem error={thumbnails.error} />}
          <div class="tally" hidden={isEmpty}>
            <p role="status" class="grow clip small muted">
              {tally(view, results.length)}
            </p>
            {isBehind && (
              <button class="quiet" onClick={release}>
                <Icon name="up" /> Sort in late results
              </button>
            )}
            {isOwner && (
              <Radios
                compact
                label="Order"
                value={enginesOrder}
                onChange={switchOrder}
                options={[
                  [false, "For you"],
                  [true, "Engines’ order"],
                ]}
              />
            )}
          </div>
          <Frame>
            <ol ref={list} class="results" aria-label="Results" aria-busy={!view.done}>
              {results.map((result) => (
                <Result
                  key={result.url}
                  result={result}
                  view={view}
                  explains={!enginesOrder}
                  picture={thumbnails.pictures[result.url]}
                  onReorder={release}
                />
              ))}
            </ol>
          </Frame>
          {isEmpty && <Nothing view={view} />}
          <NextEngine view={view} onAsk={() => goOn("search_next_engine")} />
          <div class="stack further">
            <div class="stack" role="status">
              {failsFurtherOn && <Failures view={view} />}
            </div>
            {error && <Problem error={error} request={request} />}
            {(view.pages.length > 1 || (view.has_more && (view.done || results.length > 0))) && (
              <button
                class="more"
                aria-disabled={!view.done || !view.has_more}
                onClick={() => view.done && view.has_more && goOn("search_more")}
              >
                {!view.done ? "Asking…" : view.has_more ? "More results" : "No more results"}
              </button>
            )}
          </div>
          <Related view={view} request={request} />
        </div>
        <div class="stack beside">
          <Offer view={view} onAccept={expectChange} />
          {isOwner && <WhyThisQuery view={view} request={request} />}
          {failsBeside && <Failures view={view} />}
          <OwnPages view={view} />
          <InfoboxCard view={view} />
        </div>
      </div>
    </>
  );
}

function tally({ done, waiting, failures, blocked }: SearchView, shown: number): string {
  const parts = [
    shown > 0 && count(shown, "result"),
    !done && (waiting.length ? `Waiting for ${waiting.map(engineName).join(", ")}…` : "Searching…"),
    failures.length > 0 && `${failures.map(({ engine }) => engineName(engine)).join(", ")} failed`,
    blocked > 0 && `${blocked} hidden, from blocked sites`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** A failure must never look like "no results". */
function Nothing({ view }: { view: SearchView }) {
  if (view.hold) return null;
  const text = view.failures.length
    ? "There are no results to show, since engines failed to answer."
    : view.blocked
      ? `All ${count(view.blocked, "result")} came from sites that you block.`
      : view.lens
        ? `No result so far came from the sites of the lens ${view.lens}.`
        : view.has_more
          ? "No result so far fits all of your query."
          : "The engines found nothing. Try fewer or other words, or take off a filter.";
  return (
    <div class="stack" role="status">
      <Failures view={view} />
      <Empty>{text}</Empty>
    </div>
  );
}

function OwnPages({ view }: { view: SearchView }) {
  if (!view.history.length && !view.hidden_history) return null;
  return (
    <section class="card own-pages" aria-labelledby="own-pages">
      <h2 id="own-pages">From your own pages</h2>
      {view.hidden_history > 0 && (
        <p class="small muted">
          {count(view.hidden_history, "match is", "matches are")} hidden until you press “Show private”.
        </p>
      )}
      <ul class="list">
        {view.history.map((page) => (
          <li key={page.id}>
            <div class="grow">
              <PageTitle page={page} />
              <p class="snippet small">
                <Highlighted spans={page.snippet} />
              </p>
              <p class="small muted clip">{[page.site, ago(page.last_visit)].filter(Boolean).join(" · ")}</p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The browser restores the scroll before the results are back, so it is kept here. */
function useScrollMemory(id: string) {
  useLayoutEffect(() => {
    scrollTo(0, remembered()?.scroll ?? 0);
    const keep = () => remember(id, { scroll: scrollY });
    addEventListener("click", keep, true);
    return () => removeEventListener("click", keep, true);
  }, []);
}

function useResultKeys() {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const links = [...document.querySelectorAll<HTMLElement>(".result h2 a")];
      const at = links.findIndex((link) => link.closest(".result")?.contains(document.activeElement));
      const step = { j: 1, k: -1, ...(at >= 0 && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
      if (!step || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      links[at + step]?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
