import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ResultView, SearchView } from "../../api/generated";
import { remember, remembered } from "./request";

const byEngines = (page: ResultView[]) => page.toSorted((a, b) => a.engine_rank - b.engine_rank);
const isPinned = (result: ResultView) => result.rule?.rank === "pin" && !result.rejected;
/** A pin reaches across pages. */
const pinnedFirst = (results: ResultView[]) => results.toSorted((a, b) => Number(isPinned(b)) - Number(isPinned(a)));

/**
 * The results to draw. Once the user is among them, by pointer, focus or scrolling, late ones join at the end and
 * nothing moves until `release`.
 */
export function useSteadyOrder(view: SearchView, list: RefObject<HTMLElement | null>) {
  const [enginesOrder, setEnginesOrder] = useState(remembered()?.enginesOrder ?? view.order === "engines");
  const latest = enginesOrder ? view.pages.flatMap(byEngines) : pinnedFirst(view.pages.flat());
  const [, redraw] = useState({});
  const screen = useRef({
    results: (remembered()?.order ?? []).flatMap((place) => latest[place] ?? []),
    isHeld: remembered()?.order !== undefined,
    revision: view.revision,
    done: view.done,
  }).current;

  const hasArrived = !screen.done && view.revision !== screen.revision;
  if (hasArrived && screen.results.length > 0)
    screen.isHeld ||= scrollY > 0 || list.current?.matches(":hover, :focus-within") === true;
  const results = screen.isHeld ? keepPlaces(screen.results, latest) : latest;
  const order = results.map(({ url }) => latest.findIndex((result) => result.url === url));
  const isBehind = order.some((place, index) => place !== index);
  Object.assign(screen, { results, revision: view.revision, done: view.done });

  useLayoutEffect(
    () => remember(view.id, { enginesOrder, order: isBehind ? order : undefined }),
    [enginesOrder, order.join()],
  );
  const release = () => {
    screen.isHeld = false;
    redraw({});
  };
  const switchOrder = (engines: boolean) => {
    release();
    setEnginesOrder(engines);
  };
  return { results, isBehind, release, enginesOrder, switchOrder };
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
