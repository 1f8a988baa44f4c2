import { useLayoutEffect, useState } from "preact/hooks";
import { useOnHide, useShowPrivate } from "../kit";

/**
 * A private or no-trace search is on the screen for whoever has just typed it. Once they have left the page or pressed
 * "Hide private", it takes a click to show it again.
 */
export function useConcealment(isJustTyped: boolean) {
  const [isRevealed, setRevealed] = useState(isJustTyped);
  const showPrivate = useShowPrivate();
  const conceal = () => setRevealed(false);
  useOnHide(conceal);
  useLayoutEffect(() => {
    addEventListener("pagehide", conceal);
    return () => removeEventListener("pagehide", conceal);
  }, []);
  return { mayShow: isRevealed || showPrivate, reveal: () => setRevealed(true) };
}
