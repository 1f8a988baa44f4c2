import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, type CallName, type Input, type Output } from "../../api/client";
import { messageOf } from "./actions";
import { Notice } from "./layout";
import { refresh, revision, useShowPrivate } from "./state";

export interface Loading<T> {
  data: T | undefined;
  error: string | undefined;
}

interface Answer<K extends CallName> extends Loading<Output<K>> {
  /** The input that `data` answers, which lags behind while a call is under way. */
  asked: Input<K> | undefined;
}

type Again<K extends CallName> = (data: Output<K>) => number | false;

/**
 * Loads when the input changes and after each `act`, and keeps the last answer meanwhile, unless that one was loaded
 * while private things were shown. A null input loads nothing. `again` gives the milliseconds to the next poll, if any.
 */
export function useCall<K extends CallName>(name: K, input: Input<K> | null, again?: Again<K>): Answer<K> {
  return useAnswer(name, input, call, again);
}

/**
 * `useCall` for an input that changes with each key. Privet finishes even the work of an aborted call, so the call
 * under way is waited for, and only the latest input follows it.
 */
export function useTypedCall<K extends CallName>(name: K, input: Input<K> | null): Answer<K> {
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  return useAnswer(name, input, (name, input, signal) => {
    const answer = turn.current.then(() => (signal.throwIfAborted(), call(name, input)));
    turn.current = answer.catch(() => {});
    return answer;
  });
}

function useAnswer<K extends CallName>(
  name: K,
  input: Input<K> | null,
  send: (name: K, input: Input<K>, signal: AbortSignal) => Promise<Output<K>>,
  again?: Again<K>,
): Answer<K> {
  const showing = useShowPrivate();
  const [last, setLast] = useState<Partial<Answer<K>> & { showing?: boolean }>({});
  // A plain effect would wait for the next frame.
  useLayoutEffect(() => {
    if (input === null) return setLast({});
    const stop = new AbortController();
    let timer: number | undefined;
    const load = async () => {
      try {
        const data = await send(name, input, stop.signal);
        if (stop.signal.aborted) return;
        setLast({ data, asked: input, showing });
        const wait = again?.(data);
        if (wait) timer = window.setTimeout(load, wait);
      } catch (error) {
        if (!stop.signal.aborted) setLast({ error: messageOf(error) });
      }
    };
    void load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [name, JSON.stringify(input), showing, revision.use()]);
  const mayHoldPrivate = last.showing && typeof input === "object" && input !== null && "show_private" in input;
  const { data, asked } = input === null || (mayHoldPrivate && !showing) ? ({} as typeof last) : last;
  return { data, asked, error: last.error };
}

export function Loaded<T>({ of, children }: { of: Loading<T>; children: (data: T) => ComponentChildren }) {
  if (of.error) {
    return (
      <Notice kind="error">
        <p>{of.error}</p>
        <button onClick={refresh}>Try again</button>
      </Notice>
    );
  }
  return of.data === undefined ? <p class="loading">Loading…</p> : <>{children(of.data)}</>;
}

/** The value, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
