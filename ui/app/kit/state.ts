// What all views share.
import { useLayoutEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Status } from "../../api/generated";
import { createStore } from "./store";

/** Never stored: each new page, and each raising of the window, starts with private things hidden. */
export const showPrivate = createStore(false);
export const useShowPrivate = showPrivate.use;

/** How often private things have been hidden again. */
export function useHidings(): number {
  const [hidings, setHidings] = useState(0);
  const isShowing = useShowPrivate();
  useLayoutEffect(() => (isShowing ? () => setHidings((count) => count + 1) : undefined), [isShowing]);
  return hidings;
}

export const status = createStore<Status | undefined>(undefined);

/** Views are drawn only once the status is known. */
export const useStatus = () => status.use() as Status;

export async function loadStatus() {
  status.set(await call("status", {}));
}

export const revision = createStore(0);

/** Makes every `useCall` on the screen, and the status, load again. */
export function refresh() {
  revision.set(revision.get() + 1);
}
