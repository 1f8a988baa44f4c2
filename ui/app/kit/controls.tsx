import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { act } from "./actions";

interface Labelled {
  label: ComponentChildren;
  hint?: ComponentChildren;
}

/** Labels the one input, select or textarea in it. */
export function Field({ label, hint, children }: Labelled & { children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function Switch(props: Labelled & { checked: boolean; disabled?: boolean; onChange: (on: boolean) => unknown }) {
  return (
    <label class="option">
      <input
        type="checkbox"
        role="switch"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>
        {props.label}
        {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

interface Choosing<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, label: string, hint?: string])[];
  onChange: (value: T) => unknown;
}

/** The label is for screen readers: put it in a `Field` to show one. */
export function Select<T>({ label, value, options, onChange }: Choosing<T>) {
  return (
    <select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={({ currentTarget }) => {
        const chosen = options[currentTarget.selectedIndex];
        if (chosen) onChange(chosen[0]);
      }}
    >
      {options.map(([, text], index) => (
        <option value={index}>{text}</option>
      ))}
    </select>
  );
}

/** `compact` draws the options as one row of buttons. */
export function Radios<T>({ label, value, options, onChange, compact }: Choosing<T> & { compact?: boolean }) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} class={compact ? "segments" : "stack tight"}>
      {options.map(([option, text, hint]) => (
        <label class={compact ? undefined : "option"}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>
            {text}
            {hint && <small>{hint}</small>}
          </span>
        </label>
      ))}
    </div>
  );
}

/** Hands over its named inputs' text, ignores a second submit meanwhile, and is cleared if that gives `true`. */
export function Form(props: {
  class?: string;
  onSubmit: (text: (name: string) => string) => unknown;
  children: ComponentChildren;
}) {
  const [busy, setBusy] = useState(false);
  const submit = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    setBusy(true);
    try {
      if ((await props.onSubmit((name) => String(data.get(name) ?? ""))) === true) form.reset();
    } finally {
      setBusy(false);
    }
  };
  return (
    <form
      class={props.class ?? "stack"}
      aria-busy={busy}
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void submit(event.currentTarget);
      }}
    >
      {props.children}
    </form>
  );
}

/** Text to be pasted elsewhere. A `secret` one can be copied without being shown. */
export function Copyable({ text, label, secret }: { text: string; label: string; secret?: boolean }) {
  const [isMasked, setMasked] = useState(secret);
  return (
    <div class="copyable">
      <code>{isMasked ? "••••••••••••" : text}</code>
      {secret && (
        <button type="button" aria-label={`${isMasked ? "Show" : "Hide"} ${label}`} onClick={() => setMasked(!isMasked)}>
          {isMasked ? "Show" : "Hide"}
        </button>
      )}
      <button
        type="button"
        aria-label={`Copy ${label}`}
        onClick={() => act(() => navigator.clipboard.writeText(text), "Copied.")}
      >
        Copy
      </button>
    </div>
  );
}
