import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SearchRequest, SearchView } from "../../api/generated";
import { call, inWindow, messageOf, useShowPrivate, useStatus } from "../kit";
import { revision } from "../kit/state";
import { setNoTrace } from "./noTrace";
import { enterInHistory, isDiscreet, nameInHistory, remembered, requestIn, takeRequest } from "./request";
import { useConcealment } from "./useConcealment";

/** Once the main results are there, others get this long to join them. What is drawn then stays where it is. */
const GRACE_MS = 80;
/** A small engine's results would hold the best places, so they wait this long for the main ones. */
const PATIENCE_MS = 2000;

const NOT_KEPT =
  "This search is over. It may have been private, so its query was kept out of the browser’s history. Type it again.";

const startedBySite = document.documentElement.dataset.startedBy === "site";

/** What the history's current entry asks for. */
function arrive(place: URL) {
  const handed = takeRequest();
  const request = handed ?? requestIn(place);
  const id = remembered()?.id;
  return { request, id, needsConsent: startedBySite && !handed && !id && request !== undefined };
}

/** The calls that send something more for a search. */
export type Step = "search_more" | "search_next_engine";

/** Runs or resumes the search of one history entry, and follows it until every engine has answered. */
export function useSearch(place: URL) {
  const [{ request, id: earlierId, needsConsent }] = useState(() => arrive(place));
  const isNew = !earlierId;
  const [id, setId] = useState(earlierId);
  const [shown, setShown] = useState<{ view: SearchView; withPrivate: boolean }>();
  const [error, setError] = useState<string>();
  const [step, setStep] = useState<{ name: Step }>();
  const lastStep = useRef(step);
  const showPrivate = useShowPrivate();
  const isGuest = useStatus().access === "guest";
  const { mayShow, reveal } = useConcealment(isNew);

  const start = (request: SearchRequest, signal: AbortSignal) => {
    const begin = (view: SearchView) => {
      if (view.redirect && !inWindow) return location.replace(view.redirect);
      enterInHistory(view.id);
      nameInHistory(view);
      setShown({ view, withPrivate: false });
      setId(view.id);
      if (view.redirect) location.assign(view.redirect);
    };
    call("search", request, signal).then(begin, (error) => signal.aborted || setError(messageOf(error)));
  };

  useLayoutEffect(() => {
    if (!request || earlierId || needsConsent) return;
    if (place.searchParams.has("no_trace") && request.no_trace) setNoTrace(true);
    const stop = new AbortController();
    start(request, stop.signal);
    return () => stop.abort();
  }, []);

  const hasArrived = useRef(isNew);
  useLayoutEffect(() => {
    if (!id) return;
    const stop = new AbortController();
    const name = step && step !== lastStep.current ? step.name : "search_update";
    lastStep.current = step;
    const show = (view: SearchView) => {
      hasArrived.current = true;
      nameInHistory(view);
      setShown({ view, withPrivate: showPrivate });
      setError(undefined);
    };
    follow(name, { id, show_private: showPrivate }, show, stop.signal).catch((error) => {
      if (stop.signal.aborted) return;
      // Back or Reload has come to a search that Privet no longer holds. One that the address names is run again.
      if (hasArrived.current) setError(messageOf(error));
      else if (request) start({ ...request, resumed: true }, stop.signal);
      else setError(NOT_KEPT);
      hasArrived.current = true;
    });
    return () => stop.abort();
  }, [id, showPrivate, step, revision.use()]);

  const view = shown && (error || (shown.withPrivate && !showPrivate) ? withoutReasons(shown.view) : shown.view);
  const isConcealed = view !== undefined && isDiscreet(view) && !mayShow;
  // A query in the address may have turned private since, so it waits for the view or for the word that there is none.
  const unanswered = isNew || error ? request : undefined;
  const typed: SearchRequest | undefined = view && {
    query: view.query,
    filters: view.filters,
    category: view.category,
    lens: view.lens ?? undefined,
    no_trace: earlierId ? view.no_trace && !isGuest && !view.hold : request?.no_trace,
  };
  return {
    request: isConcealed ? undefined : (typed ?? unanswered),
    view: isConcealed ? undefined : view,
    reveal: isConcealed ? reveal : undefined,
    error,
    needsConsent,
    goOn: (name: Step) => setStep({ name }),
  };
}

async function follow(
  first: Step | "search_update",
  search: { id: string; show_private: boolean },
  show: (view: SearchView) => void,
  signal: AbortSignal,
) {
  let view = await call(first, { ...search, revision: 0 }, signal);
  let isPatient = true;
  if (first !== "search_update") show(view);
  const showSoFar = () => {
    isPatient = false;
    if (!signal.aborted) show(view);
  };
  const timers = [setTimeout(showSoFar, PATIENCE_MS)];
  try {
    while (!view.done) {
      if (!isPatient) show(view);
      else if (view.has_main_results || !view.waiting.length) timers.push(setTimeout(showSoFar, GRACE_MS));
      view = await call("search_update", { ...search, revision: view.revision }, signal);
    }
    show(view);
  } finally {
    timers.forEach(clearTimeout);
  }
}

/** For the moment between "Hide private" and the next answer, and for a search that a forget has ended. */
function withoutReasons(view: SearchView): SearchView {
  return { ...view, history: [], pages: view.pages.map((page) => page.map((result) => ({ ...result, why: null }))) };
}
