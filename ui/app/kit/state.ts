// What all views share.
import { useLayoutEffect } from "preact/hooks";
import { call } from "../../api/client";
import type { Status } from "../../api/generated";
import { createStore } from "./store";

/** Never stored: each new page, and each raising of the window, starts with private things hidden. */
export const showPrivate = createStore(false);
export const useShowPrivate = showPrivate.use;

/** Runs each time that private things are hidden again. */
export function useOnHide(run: () => void) {
  const isShowing = useShowPrivate();
  useLayoutEffect(() => (isShowing ? run : undefined), [isShowing]);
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
