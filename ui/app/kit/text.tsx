import type { ComponentChildren } from "preact";
import { bearer, inWindow } from "../../api/credential";
import type { Span } from "../../api/generated";
import { isPlainClick } from "./router";

export const count = (number: number, noun: string, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export const percent = (share: number) => `${Math.round(share * 100)}%`;
export const dateTime = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const clockTime = (time: string) => new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Such as "3 days ago" or "in 2 hours". */
export function ago(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(Math.trunc(seconds / unit[1]), unit[0]);
}

export const Highlighted = ({ spans }: { spans: Span[] }) => (
  <>{spans.map(({ text, hit }) => (hit ? <mark>{text}</mark> : text))}</>
);

/** Such as "a, b and c". */
export const enumerated = (parts: string[]) => new Intl.ListFormat("en-GB").format(parts);

/** A screen says this before it uses the word. */
export const HINT_IS =
  "A hint is a word or two about your interests, such as “wildlife”, that Privet can add to a query with several meanings.";

export const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** Any address that came from outside goes through this: only web addresses become links. */
export function OutsideLink(props: {
  url: string;
  onOpen?: () => unknown;
  class?: string;
  children: ComponentChildren;
}) {
  // What `onOpen` tells Privet is sent after the proof, and the page must stay until then.
  const onClick = (event: MouseEvent) => {
    props.onOpen?.();
    if (!props.onOpen || inWindow || !isWebAddress(props.url) || !isPlainClick(event)) return;
    event.preventDefault();
    const leave = () => setTimeout(() => location.assign(props.url));
    bearer().then(leave, leave);
  };
  return (
    <a
      class={props.class}
      href={isWebAddress(props.url) ? props.url : undefined}
      rel="noreferrer"
      onClick={onClick}
      onAuxClick={(event) => event.button === 1 && props.onOpen?.()}
    >
      {props.children}
    </a>
  );
}
