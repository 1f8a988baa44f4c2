// Every screen, dialog and everyday action of the real window, timed inside the page.
import { furnish } from "../../tests/browser/support/furnish";
import { type Outcome, play } from "../../tests/browser/support/player";
import { actions } from "../../tests/browser/support/screens";
import type { DesktopWindow } from "../../tests/browser/support/window";
import { median } from "./measure";

/** Longer than the app waits for typing to pause, so that nothing of one step falls into the next. */
const CALM_MS = 200;

interface Options {
  /** Gives a query for the engine. It is asked anew for each run. */
  query: () => string;
  /** Gives words that a few dozen of the person's pages match. */
  words: () => string;
  runs?: number;
  /** Picks actions by name. */
  only?: RegExp;
}

/**
 * Each action's median milliseconds until its content is drawn, and until the last change that follows is drawn. An
 * action that this history does not offer, such as a second page of an empty list, gets NaN.
 */
export async function timeWindow(
  window: DesktopWindow,
  { query, words, runs = 5, only = /./ }: Options,
): Promise<Map<string, Pick<Outcome, "drawn" | "complete">>> {
  const furnished = await furnish(window);
  const table = () => actions({ ...furnished, query: query(), words: words() });
  const times = new Map<string, Pick<Outcome, "drawn" | "complete">>();
  for (const [row, { name }] of table().entries()) {
    if (!only.test(name)) continue;
    const outcomes: Outcome[] = [];
    for (const action of Array.from({ length: runs }, () => table()[row] ?? []).flat()) {
      try {
        outcomes.push(await window.evaluate(play, action, CALM_MS));
      } catch (error) {
        console.error(`${name}: ${error}`.split("\n")[0]);
        if (!outcomes.length) break;
      }
    }
    for (const fault of new Set(outcomes.flatMap(({ faults }) => faults))) console.error(`${name}: ${fault}`);
    times.set(name, {
      drawn: median(outcomes.map(({ drawn }) => drawn)),
      complete: median(outcomes.map(({ complete }) => complete)),
    });
  }
  await furnished.clear();
  return times;
}
