// Watched pages and followed feeds are one list in Privet, which the calendar and the feeds screen each show a part of.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { WatchedSite } from "../../api/generated";
import { act, ago, call, Card, Field, Form, Loaded, OutsideLink, sentence, useCall, useShowPrivate } from "../kit";
import { PrivateBadge } from "../review/Why";

/** While some wait for their first check, as after an import. */
const CHECK_POLL_MS = 1500;

/** The app checks a new address by itself, at once. */
export async function watch(url: string, only_feed: boolean): Promise<WatchedSite | undefined> {
  let added: WatchedSite | undefined;
  await act(
    async () => (added = await call("watch_site", { url, only_feed })),
    (site) =>
      (only_feed ? "Following." : "Watching.") +
      (site.private ? " It is private, so it shows with “Show private”." : ""),
  );
  return added;
}

interface Props {
  title: string;
  lead: string;
  /** The feeds, as against the pages that are watched for events and changes. */
  feeds?: boolean;
  label: string;
  placeholder: string;
  children?: ComponentChildren;
}

export function WatchList({ title, lead, feeds = false, label, placeholder, children }: Props) {
  const show_private = useShowPrivate();
  const isWaiting = ({ checked, trouble }: WatchedSite) => !checked && !trouble;
  const all = useCall("watched_sites", { show_private }, (sites) => sites.some(isWaiting) && CHECK_POLL_MS);
  const belongs = ({ has_feed, only_feed }: WatchedSite) => (feeds ? has_feed || only_feed : !only_feed);
  const [checking, setChecking] = useState(0);
  const check = async (due_only: boolean, added?: string) => {
    setChecking((now) => now + 1);
    const report = async () => {
      await call("check_watched_sites", { due_only });
      return call("watched_sites", { show_private });
    };
    const message = (sites: WatchedSite[]) => {
      if (!added) return outcome(sites.filter(belongs));
      const site = sites.find(({ url }) => url === added);
      if (site?.trouble) return outcome([site]);
      // An address that was typed as a page may turn out to be a feed, and so leave this list.
      if (site?.only_feed && !feeds) return "That is a feed. It is listed under Feeds.";
      return site ? "Checked." : "Checked. A private address is listed only with “Show private”.";
    };
    await act(report, message);
    setChecking((now) => now - 1);
  };
  const add = async (url: string) => {
    const added = await watch(url, feeds);
    if (added) void check(true, added.url);
    return !!added;
  };
  const checkNow = (
    <button disabled={checking > 0} onClick={() => check(false)}>
      {checking > 0 ? "Checking…" : "Check now"}
    </button>
  );
  return (
    <Card title={title} lead={lead} actions={all.data?.some(belongs) ? checkNow : undefined}>
      <Loaded of={all}>
        {(sites) =>
          sites.some(belongs) && (
            <ul class="list watched">
              {sites.filter(belongs).map((site) => (
                <Row key={site.url} {...site} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Form class="row fields" onSubmit={(text) => add(text("url"))}>
        <div class="grow">
          <Field label={label}>
            <input name="url" required placeholder={placeholder} spellcheck={false} />
          </Field>
        </div>
        <button class="primary">{feeds ? "Follow" : "Watch"}</button>
      </Form>
      {children}
    </Card>
  );
}

const shortened = (url: string) => url.replace(/^https:\/\/|\/$/g, "");

function outcome(sites: WatchedSite[]): string {
  const [first, ...others] = sites.filter(({ trouble }) => trouble);
  if (!first) return "Checked.";
  return others.length
    ? `${others.length + 1} could not be checked. The list says why.`
    : `${shortened(first.url)}: ${sentence(first.trouble ?? "")}`;
}

function Row({ url, title, checked, trouble, has_feed, only_feed, private: isPrivate }: WatchedSite) {
  const stop = () =>
    act(
      () => call("unwatch_site", { url }),
      only_feed ? "No longer followed." : "No longer watched.",
      () => call("watch_site", { url, only_feed }),
    );
  const notes = [
    title && shortened(url),
    has_feed && !only_feed && "Its events, changes and feed",
    trouble ? sentence(trouble) : checked ? `Checked ${ago(checked)}` : "Not checked yet",
  ];
  return (
    <li>
      <div class="grow">
        <p class="clip" dir="auto">
          <OutsideLink url={url}>{title || shortened(url)}</OutsideLink>
        </p>
        <p class="row small muted">
          {isPrivate && <PrivateBadge url={url} />}
          {trouble && <span class="badge warning">Not checked in full</span>}
          {notes.filter(Boolean).join(" · ")}
        </p>
      </div>
      <button class="quiet" aria-label={`Stop watching ${url}`} onClick={stop}>
        Stop
      </button>
    </li>
  );
}

export const Watching = () => (
  <WatchList
    title="Watched sites"
    lead="Once a day Privet reads the site’s event pages, and the pages there that you read closely, unless they are private. The site sees these requests, and they are listed under “Sent”."
    label="A site, or its page of events"
    placeholder="example.org/events"
  />
);
