import { useEffect, useRef, useState } from "preact/hooks";
import type { SearchRequest, SearchView } from "../../api/generated";
import { call, inWindow, messageOf, useShowPrivate, useStatus } from "../kit";
import { revision } from "../kit/state";
import { setNoTrace } from "./noTrace";
import { enterInHistory, isDiscreet, nameInHistory, remembered, requestIn, takeRequest } from "./request";
import { useConcealment } from "./useConcealment";

/** Engines that answer within this time are shown together, so that a usual search is drawn once. */
const GRACE_MS = 700;
/** Once every engine has answered, further pages get only this long. */
const DEEPER_GRACE_MS = 120;

const startedBySite = document.documentElement.dataset.startedBy === "site";

/** What the history's current entry asks for. */
function arrive(place: URL, run: string) {
  const handed = takeRequest();
  const request = handed ?? requestIn(place);
  const earlier = remembered();
  // After a restart, a search that the address names is run again. One that a forget has ended is not.
  const id = request && earlier?.run !== run ? undefined : earlier?.id;
  return { request, id, isNew: !earlier, needsConsent: startedBySite && !handed && !earlier && request !== undefined };
}

/** Runs or resumes the search of one history entry, and follows it until every engine has answered. */
export function useSearch(place: URL) {
  const { access, run } = useStatus();
  const [{ request, id: earlierId, isNew, needsConsent }] = useState(() => arrive(place, run));
  const [id, setId] = useState(earlierId);
  const [shown, setShown] = useState<{ view: SearchView; withPrivate: boolean }>();
  const [error, setError] = useState<string>();
  const [pagesAsked, setPagesAsked] = useState(0);
  const pagesSent = useRef(0);
  const showPrivate = useShowPrivate();
  const isGuest = access === "guest";
  const { mayShow, reveal } = useConcealment(isNew);

  useEffect(() => {
    if (!request || earlierId || needsConsent) return;
    if (place.searchParams.has("no_trace") && request.no_trace) setNoTrace(true);
    const stop = new AbortController();
    const begin = (view: SearchView) => {
      if (view.redirect && !inWindow) return location.replace(view.redirect);
      enterInHistory(view.id, run);
      nameInHistory(view);
      setShown({ view, withPrivate: false });
      setId(view.id);
      if (view.redirect) location.assign(view.redirect);
    };
    call("search", request, stop.signal).then(begin, (error) => setError(messageOf(error)));
    return () => stop.abort();
  }, []);

  useEffect(() => {
    if (!id) return;
    const stop = new AbortController();
    const name = pagesSent.current < pagesAsked ? "search_more" : "search_update";
    pagesSent.current = pagesAsked;
    const show = (view: SearchView) => {
      nameInHistory(view);
      setShown({ view, withPrivate: showPrivate });
      setError(undefined);
    };
    follow(name, { id, show_private: showPrivate }, show, stop.signal).catch((error) => {
      if (!stop.signal.aborted) setError(messageOf(error));
    });
    return () => stop.abort();
  }, [id, showPrivate, pagesAsked, revision.use()]);

  const view = shown && (error || (shown.withPrivate && !showPrivate) ? withoutReasons(shown.view) : shown.view);
  const isConcealed = view !== undefined && isDiscreet(view) && !mayShow;
  // A query in the address may have turned private since, so it waits for the view or for the word that there is none.
  const unanswered = isNew || error ? request : undefined;
  const typed: SearchRequest | undefined = view && {
    query: view.query,
    filters: view.filters,
    no_trace: earlierId ? view.no_trace && !isGuest && !view.hold : request?.no_trace,
  };
  return {
    request: isConcealed ? undefined : (typed ?? unanswered),
    view: isConcealed ? undefined : view,
    reveal: isConcealed ? reveal : undefined,
    error,
    needsConsent,
    more: () => setPagesAsked(pagesAsked + 1),
  };
}

async function follow(
  first: "search_more" | "search_update",
  search: { id: string; show_private: boolean },
  show: (view: SearchView) => void,
  signal: AbortSignal,
) {
  let view = await call(first, { ...search, revision: 0 }, signal);
  let isPatient = true;
  if (first === "search_more") show(view);
  const showSoFar = () => {
    isPatient = false;
    if (!signal.aborted) show(view);
  };
  const timers = [setTimeout(showSoFar, GRACE_MS)];
  try {
    while (!view.done) {
      if (!isPatient) show(view);
      else if (!view.waiting.length) timers.push(setTimeout(showSoFar, DEEPER_GRACE_MS));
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
