import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ResultView, SearchView } from "../../api/generated";
import { remember, remembered } from "./request";

const byEngines = (page: ResultView[]) => page.toSorted((a, b) => a.engine_rank - b.engine_rank);
const isPinned = (result: ResultView) => result.rule?.rank === "pin" && !result.rejected;
/** A pin reaches across pages. */
const pinnedFirst = (results: ResultView[]) => results.toSorted((a, b) => Number(isPinned(b)) - Number(isPinned(a)));

/**
 * The results to draw. Those that the user may be looking at keep their places until `release`, and late ones are sorted
 * in below them.
 */
export function useSteadyOrder(view: SearchView, list: RefObject<HTMLElement | null>) {
  const [enginesOrder, setEnginesOrder] = useState(remembered()?.enginesOrder ?? view.order === "engines");
  const latest = enginesOrder ? view.pages.flatMap(byEngines) : pinnedFirst(view.pages.flat());
  const [, redraw] = useState({});
  const screen = useRef({
    results: (remembered()?.order ?? []).flatMap((place) => latest[place] ?? []),
    /** How many of the first results keep their places. */
    held: remembered()?.order?.length ?? 0,
    /** The user has asked for more, and expects the order to change. */
    expectsChange: false,
    revision: view.revision,
    done: view.done,
  }).current;

  const hasArrived = !screen.done && view.revision !== screen.revision;
  if (hasArrived && !screen.expectsChange) screen.held = Math.max(screen.held, countSeen(list.current));
  if (hasArrived && view.done) screen.expectsChange = false;
  const results = keepPlaces(screen.results.slice(0, screen.held), latest);
  const order = results.map(({ url }) => latest.findIndex((result) => result.url === url));
  const isBehind = order.some((place, index) => place !== index);
  Object.assign(screen, { results, revision: view.revision, done: view.done });

  useLayoutEffect(
    () => remember(view.id, { enginesOrder, order: isBehind ? order : undefined }),
    [enginesOrder, order.join()],
  );
  const release = () => {
    screen.held = 0;
    redraw({});
  };
  const expectChange = () => {
    screen.expectsChange = true;
    release();
  };
  const switchOrder = (engines: boolean) => {
    release();
    setEnginesOrder(engines);
  };
  return { results, isBehind, release, expectChange, enginesOrder, switchOrder };
}

/** The results that are on the screen or above it. A tab in the background shows none. */
function countSeen(list: HTMLElement | null): number {
  const rows = document.hidden ? [] : [...(list?.children ?? [])];
  return rows.findLastIndex((row) => row.getBoundingClientRect().top < innerHeight || row.matches(":focus-within")) + 1;
}

/** A later engine may word a result differently, which would change its height. */
function keepPlaces(drawn: ResultView[], latest: ResultView[]): ResultView[] {
  const fresh = new Map(latest.map((result) => [result.url, result]));
  const kept = drawn.flatMap(({ url, title, content }) => {
    const result = fresh.get(url);
    fresh.delete(url);
    return result ? [{ ...result, title, content }] : [];
  });
  return [...kept, ...fresh.values()];
}
