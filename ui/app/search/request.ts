// A search and the browser's history. An entry keeps the search's id, so Back shows the same page and sends nothing.
import type { Category, Filters, SearchRequest, SearchView } from "../../api/generated";
import { navigate } from "../kit";
import { leavesNoTrace } from "./noTrace";

export interface Remembered {
  id: string;
  /** The order on the screen where it was held still, as places in the search's own. */
  order?: number[];
  enginesOrder?: boolean;
  scroll?: number;
  /** The place of the result that had the focus. */
  focus?: number;
}

export const remembered = (): Remembered | undefined => (history.state as Remembered | null) ?? undefined;

export function remember(id: string, more: Partial<Remembered>) {
  if (remembered()?.id === id) history.replaceState({ ...remembered(), ...more }, "");
}

let handedOver: SearchRequest | undefined;

/** The query stays out of the address, and so out of the browser's history, until it is known not to be private. */
export function startSearch(request: SearchRequest, { replace = false } = {}) {
  handedOver = { ...request, no_trace: request.no_trace || leavesNoTrace() };
  navigate("/search", { replace });
}

export function takeRequest(): SearchRequest | undefined {
  const request = handedOver;
  handedOver = undefined;
  return request;
}

const CATEGORIES: Category[] = ["images", "news", "videos"];
const FILTERS = ["language", "region", "time", "safe"] as const;

export function requestIn({ searchParams }: URL): SearchRequest | undefined {
  const query = searchParams.get("q")?.trim();
  if (!query) return undefined;
  const given = FILTERS.filter((name) => searchParams.has(name)).map((name) => [name, searchParams.get(name)]);
  const filters = given.length ? (Object.fromEntries(given) as Filters) : undefined;
  const category = CATEGORIES.find((name) => name === searchParams.get("categories"));
  const lens = searchParams.get("lens") || undefined;
  return { query, filters, category, lens, no_trace: searchParams.get("no_trace") === "1" || leavesNoTrace() };
}

export const enterInHistory = (id: string) => history.replaceState({ id } satisfies Remembered, "");

/** An unpaired browser's query cannot be judged, so it counts as private too. */
export const isDiscreet = (view: SearchView) => view.is_private || view.no_trace;

/** Its results may yet show a query to be private, so the address names it only once they are in. */
export function nameInHistory(view: SearchView) {
  const { id, query, filters, category, lens, done } = view;
  if (!done && !isDiscreet(view)) return;
  const given = FILTERS.flatMap((name) => (filters[name] ? [[name, filters[name]]] : []));
  if (category !== "general") given.push(["categories", category]);
  if (lens) given.push(["lens", lens]);
  const address = isDiscreet(view) ? "/search" : `/search?${new URLSearchParams([["q", query], ...given])}`;
  if (remembered()?.id === id) history.replaceState(remembered(), "", address);
}
