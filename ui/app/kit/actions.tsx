// Changes, and the toasts that report and undo them.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Choice, SettingsPatch } from "../../api/generated";
import { Icon } from "./Icon";
import { refresh } from "./state";
import { createStore } from "./store";

interface Toast {
  text: string;
  undo?: () => Promise<unknown>;
  isError?: boolean;
}

const TOAST_MS = 10_000;
const current = createStore<Toast | undefined>(undefined);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
export const toast = (text: string, undo?: Toast["undo"]) => current.set({ text, undo });
export const dismissToast = () => current.set(undefined);

/** Makes a change, shows its error or `done`, and reloads what is on the screen. Returns whether it worked. */
export async function act<T>(
  work: () => Promise<T>,
  done?: string | ((result: T) => string),
  undo?: (result: T) => Promise<unknown>,
): Promise<boolean> {
  try {
    const result = await work();
    if (done) toast(typeof done === "string" ? done : done(result), undo && (() => undo(result)));
    return true;
  } catch (error) {
    current.set({ text: messageOf(error), isError: true });
    return false;
  } finally {
    refresh();
  }
}

export const undoChoices = (undo: Choice[]) => call("choose", undo);
export const choose = (choices: Choice[], done: string) => act(() => call("choose", choices), done, undoChoices);
export const changeSettings = (patch: SettingsPatch, done = "Saved.") =>
  act(() => call("change_settings", patch), done);

/** The part of the window's foot that a toast of two lines covers, in pixels. */
const FOOT = 100;

/** A toast must not cover the control that has just been used. */
function isWorkingAtFoot(): boolean {
  const used = document.activeElement?.getBoundingClientRect();
  return !!used && used.top > innerHeight / 2 && used.top < innerHeight && used.bottom > innerHeight - FOOT;
}

export function Toasts() {
  const shown = current.use();
  const [held, setHeld] = useState(false);
  const undo = () => {
    dismissToast();
    if (shown?.undo) void act(shown.undo, "Undone.");
  };
  useLayoutEffect(() => {
    if (!shown) return setHeld(false);
    const timer = held || shown.isError ? undefined : setTimeout(dismissToast, TOAST_MS);
    const onKey = (event: KeyboardEvent) => {
      if (shown.undo && (event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping(event)) undo();
    };
    addEventListener("keydown", onKey);
    return () => {
      clearTimeout(timer);
      removeEventListener("keydown", onKey);
    };
  }, [shown, held]);
  const isAbove = useMemo(isWorkingAtFoot, [shown]);
  return (
    <div class={isAbove ? "toasts above" : "toasts"} role="status">
      {shown && (
        <div
          class={shown.isError ? "toast error" : "toast"}
          onMouseEnter={() => setHeld(true)}
          onMouseLeave={() => setHeld(false)}
        >
          <span>{shown.text}</span>
          {shown.undo && (
            <button onClick={undo} aria-keyshortcuts="Control+Z" title="Ctrl+Z">
              Undo
            </button>
          )}
          <button onClick={dismissToast} aria-label="Dismiss">
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

/** Whether a key belongs to a text field, and so is no shortcut. */
export const isTyping = ({ target }: KeyboardEvent) =>
  target instanceof Element &&
  target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
