// "Leave no trace" belongs to the tab, not to one search: only the user switches it off.
import { call, createStore } from "../kit";

const KEY = "no-trace";
const isOn = createStore(sessionStorage.getItem(KEY) !== null);
// Another page of this tab may have changed it while this one was kept for Back.
addEventListener("pageshow", () => isOn.set(sessionStorage.getItem(KEY) !== null));

export const useNoTrace = isOn.use;
export const leavesNoTrace = isOn.get;

export function setNoTrace(on: boolean) {
  if (on) sessionStorage.setItem(KEY, "");
  else sessionStorage.removeItem(KEY);
  isOn.set(on);
}

/** Keeps the browser's own report of the page from being learned. The page opens even if Privet has closed. */
export const openWithoutTrace = (url: string) => call("open_without_trace", url).catch(() => undefined);
