// A search of the history, kept with the browser's entry for the screen so that Back returns to it.
import { useEffect, useState } from "preact/hooks";
import type { PageSearch } from "../../api/generated";
import { useShowPrivate } from "../kit";

export type Period = "any" | "today" | "week" | "month" | "year" | "dates";

export interface Search {
  words: string;
  period: Period;
  /** Days, as date inputs give them. They count when the period is "dates". */
  from: string;
  to: string;
  topic: string;
  site: string;
  offset: number;
}

export const NO_SEARCH: Search = { words: "", period: "any", from: "", to: "", topic: "", site: "", offset: 0 };

export const isSearch = ({ words, period, topic, site }: Search) =>
  period !== "any" || `${words}${topic}${site}`.trim() !== "";

const DAYS_BACK = { today: 0, week: 7, month: 31, year: 365 };

/** The local midnight so many days after the start of a day. */
function midnight(day: Date, later: number): string {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + later).toISOString();
}

export function requestOf({ words, period, from, to, topic, site, offset }: Search, show_private: boolean): PageSearch {
  const edge = (day: string, later: number) =>
    period === "dates" && /^[12]\d{3}-/.test(day) ? midnight(new Date(`${day}T00:00`), later) : undefined;
  return {
    words: words.trim(),
    since: period === "any" || period === "dates" ? edge(from, 0) : midnight(new Date(), -DAYS_BACK[period]),
    until: edge(to, 1),
    topic: topic || undefined,
    site: site.trim() || undefined,
    offset,
    show_private,
  };
}

/** Browsers write their entries to disk, so a private search stays in memory, under a number that its entry has. */
const inMemory = new Map<number, Search>();

export function useSearch(): [Search, (search: Search) => void] {
  const isShowing = useShowPrivate();
  const entry = history.state as { search?: Search; privateSearch?: number } | null;
  const kept = entry?.search ?? (isShowing ? inMemory.get(entry?.privateSearch ?? NaN) : undefined);
  const [search, setSearch] = useState(kept ?? NO_SEARCH);
  useEffect(() => {
    if (!isSearch(search)) history.replaceState(null, "");
  }, [search]);
  return [search, setSearch];
}

export function keepSearch(search: Search, isPrivate: boolean) {
  const privateSearch = Math.random();
  if (isPrivate) inMemory.set(privateSearch, search);
  history.replaceState(isPrivate ? { privateSearch } : { search }, "");
}
