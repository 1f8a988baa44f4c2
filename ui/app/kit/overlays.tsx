// Dialogs and menus.
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Toasts } from "./actions";
import { Icon } from "./Icon";
import { createStore } from "./store";

/** Open for as long as it is drawn. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    openDialogs.set(openDialogs.get() + 1);
    return () => {
      openDialogs.set(openDialogs.get() - 1);
      if (opener instanceof HTMLElement) setTimeout(() => opener.focus());
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
      <button class="quiet dialog-close" aria-label="Close" onClick={onClose}>
        <Icon name="close" />
      </button>
      <Toasts />
    </dialog>
  );
}

interface Question {
  title: string;
  text: ComponentChildren;
  /** The confirming button's text. */
  action: string;
  danger?: boolean;
}

const openDialogs = createStore(0);
const asked = createStore<(Question & { resolve: (yes: boolean) => void }) | undefined>(undefined);

/** For what cannot be undone. */
export const ask = (question: Question) => new Promise<boolean>((resolve) => asked.set({ ...question, resolve }));

/** A dialog makes the rest of the page inert, so it shows the toasts itself. */
export function Overlays() {
  const question = asked.use();
  const covered = openDialogs.use() > 0;
  const answer = (yes: boolean) => {
    asked.set(undefined);
    question?.resolve(yes);
  };
  return (
    <>
      {question && (
        <Dialog title={question.title} onClose={() => answer(false)}>
          <div>{question.text}</div>
          <div class="row end">
            <button onClick={() => answer(false)}>Cancel</button>
            <button class={question.danger ? "primary danger" : "primary"} onClick={() => answer(true)}>
              {question.action}
            </button>
          </div>
        </Dialog>
      )}
      {!covered && <Toasts />}
    </>
  );
}

export type MenuItem = readonly [label: string, run: () => unknown];

/** A "more" button. Items that are `false` are left out. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const buttons = () => [...(root.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => void (open && buttons()[1]?.focus()), [open]);
  const close = () => {
    setOpen(false);
    buttons()[0]?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!open || (!step && event.key !== "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    const all = buttons().slice(1);
    if (step) all.at((all.findIndex((item) => item === event.target) + step) % all.length)?.focus();
    else close();
  };
  return (
    <div
      class="menu"
      ref={root}
      onKeyDown={onKeyDown}
      // Safari gives a clicked button no focus, which would close the menu before the click.
      onMouseDown={(event) => event.preventDefault()}
      onFocusOut={(event) => root.current?.contains(event.relatedTarget as Node | null) || setOpen(false)}
    >
      <button class="quiet" aria-label={label} aria-haspopup="menu" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="more" />
      </button>
      {open && (
        <div role="menu" aria-label={label}>
          {items
            .filter((item) => item !== false)
            .map(([text, run]) => (
              <button
                role="menuitem"
                tabIndex={-1}
                onClick={() => {
                  close();
                  run();
                }}
              >
                {text}
              </button>
            ))}
        </div>
      )}
    </div>
  );
}
