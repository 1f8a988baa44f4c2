// A page could lay a decoy over the frame, and so steer a click that teaches Privet and shows which result came first.
import { useEffect, useState } from "preact/hooks";
import { canSeeCover } from "./preferences";

/** A frame that has only just been uncovered is not yet what the user aims at. */
const SETTLING_MS = 400;

export function useCover(): "clear" | "settling" | "covered" {
  const [cover, setCover] = useState<ReturnType<typeof useCover>>(canSeeCover ? "settling" : "clear");
  useEffect(() => {
    if (!canSeeCover) return;
    let timer: number | undefined;
    const note = (entries: IntersectionObserverEntry[]) => {
      const { isVisible } = entries.at(-1) as IntersectionObserverEntry & { isVisible: boolean };
      clearTimeout(timer);
      setCover("settling");
      timer = window.setTimeout(() => setCover(isVisible ? "clear" : "covered"), SETTLING_MS);
    };
    const observer = new IntersectionObserver(note, { trackVisibility: true, delay: 100 } as IntersectionObserverInit);
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  return cover;
}
