import { useEffect, useRef, useState } from "preact/hooks";
import type { SearchView } from "../../api/generated";
import { call, messageOf } from "../kit";

/** By the result's address: a `data:` address, or null where no picture came. */
export type Pictures = Record<string, string | null>;

/** Privet fetches them all in the engines' order, so neither scrolling nor the order on the screen shows outside. */
export function useThumbnails({ id, done, pages, category }: SearchView) {
  const [pictures, setPictures] = useState<Pictures>({});
  const [confirmed, setConfirmed] = useState(false);
  const [isHeld, setHeld] = useState(false);
  const [error, setError] = useState<string>();
  const have = useRef<string[]>([]).current;
  useEffect(() => {
    if (!done || category === "general") return;
    const stop = new AbortController();
    const load = async () => {
      for (let isWhole = false; !isWhole; ) {
        const reply = await call("thumbnails", { id, have, confirmed }, stop.signal);
        have.push(...Object.keys(reply.pictures));
        setPictures((earlier) => ({ ...earlier, ...reply.pictures }));
        setHeld(reply.needs_consent);
        isWhole = reply.done;
      }
    };
    load().catch((error) => stop.signal.aborted || setError(messageOf(error)));
    return () => stop.abort();
  }, [id, done, pages.length, confirmed]);
  return { pictures, error, confirm: isHeld ? () => setConfirmed(true) : undefined };
}
