import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ResultView } from "../../api/generated";
import { remember, remembered } from "./request";

/**
 * Keeps the focus among the results: Back returns it to the result that had it, the result in the place of a blocked or
 * lowered one takes it over, and "More results" hands it to the first new one.
 */
export function useKeyboardPlace(id: string, results: ResultView[], list: RefObject<HTMLElement | null>) {
  const items = () => [...(list.current?.children ?? [])];
  const focusedPlace = () => items().findIndex((item) => item.contains(document.activeElement));
  const focus = (place: number, options?: FocusOptions) => items()[place]?.querySelector<HTMLElement>("h2 a")?.focus(options);
  const drawn = useRef<string[]>([]);
  // Read before the list changes, since removing or moving an element drops its focus.
  const [focusedBefore, urls] = [focusedPlace(), results.map(({ url }) => url)];

  useLayoutEffect(() => {
    const before = drawn.current;
    drawn.current = urls;
    const isLost = document.activeElement?.matches("body, main");
    if (isLost && !before.length) {
      focus(remembered()?.focus ?? -1, { preventScroll: true });
    } else if (focusedBefore >= 0 && urls.indexOf(before[focusedBefore] ?? "") > focusedBefore) {
      focus(focusedBefore, { preventScroll: true });
    } else if (isLost && focusedBefore >= 0) {
      const heirs = [...before.slice(focusedBefore), ...before.slice(0, focusedBefore).reverse()];
      focus(urls.indexOf(heirs.find((url) => urls.includes(url)) ?? ""));
    } else if (document.activeElement?.matches("button.more")) {
      focus(urls.findIndex((url) => !before.includes(url)));
    }
  }, [urls.join(" ")]);

  useLayoutEffect(() => {
    const keep = () => remember(id, { focus: focusedPlace() });
    addEventListener("click", keep, true);
    return () => removeEventListener("click", keep, true);
  }, []);
}
