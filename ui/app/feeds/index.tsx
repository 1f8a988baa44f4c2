import { useState } from "preact/hooks";
import type { FeedsImported, SuggestedFeed } from "../../api/generated";
import { watch, WatchList } from "../calendar/Watching";
import { act, call, Card, count, FilePicker, Notice, Page, plainly, PrivateHidden, useCall } from "../kit";

const LARGEST_OPML = 8 << 20;
const ON_START_PAGE = 3;
const CONSENT = "Nothing is fetched from a site until you follow it. Privet then looks for a feed on its front page.";

export function Feeds() {
  const suggested = useCall("suggested_feeds", {}).data ?? [];
  return (
    <Page
      title="Feeds"
      lead="A feed is a site’s list of its new posts. Those that suit you best appear on the start page, under “You might like”."
    >
      <WatchList
        feeds
        title="Feeds that you follow"
        lead="Privet fetches each feed once a day. The site sees these requests, and they are listed under “Sent”."
        label="A site, or the address of its feed"
        placeholder="example.org"
      >
        <Opml />
      </WatchList>
      {suggested.length > 0 && (
        <Card title="Sites that you read often" lead={CONSENT}>
          <Suggestions sites={suggested} />
        </Card>
      )}
      <PrivateHidden>Private feeds are left out until you press “Show private”.</PrivateHidden>
    </Page>
  );
}

/** For the start page, until a few feeds are followed. */
export function FeedInvitation() {
  const followed = useCall("watched_sites", { show_private: false }).data?.filter(
    ({ only_feed, has_feed }) => only_feed || has_feed,
  );
  const suggested = useCall("suggested_feeds", followed && followed.length < ON_START_PAGE ? {} : null).data ?? [];
  if (suggested.length === 0) return null;
  return (
    <Card title="Hear of new posts on sites that you read" lead={CONSENT} actions={<a href="/feeds">All feeds</a>}>
      <Suggestions sites={suggested.slice(0, ON_START_PAGE)} />
    </Card>
  );
}

function Suggestions({ sites }: { sites: SuggestedFeed[] }) {
  const follow = async (url: string) =>
    (await watch(url, true)) && act(() => call("check_watched_sites", { due_only: true }));
  const dismiss = (url: string, dismissed: boolean) => call("dismiss_recommendation", { url, dismissed });
  return (
    <ul class="list">
      {sites.map(({ url, site, articles }) => (
        <li key={url}>
          <div class="grow">
            <p class="clip">{site}</p>
            <p class="small muted">You have read {count(articles, "page")} there</p>
          </div>
          <button aria-label={`Follow ${site}`} onClick={() => follow(url)}>
            Follow
          </button>
          <button
            class="quiet"
            aria-label={`No thanks, do not suggest ${site}`}
            onClick={() =>
              act(
                () => dismiss(url, true),
                "It will not be suggested again.",
                () => dismiss(url, false),
              )
            }
          >
            No thanks
          </button>
        </li>
      ))}
    </ul>
  );
}

function Opml() {
  const [refused, setRefused] = useState<string[]>([]);
  const read = async (file: File) => {
    setRefused([]);
    if (file.size > LARGEST_OPML)
      throw new Error("This file is too large to be a list of feeds. Choose the OPML file from your feed reader.");
    const imported = await call("import_feeds", { opml: await file.text() });
    setRefused(imported.refused);
    void act(() => call("check_watched_sites", { due_only: true }));
    return imported;
  };
  const summary = ({ added, known }: FeedsImported) =>
    `${count(added, "feed")} added${known ? `, and ${known} followed already` : ""}.`;
  return (
    <>
      <p class="row small muted">
        <FilePicker onPick={(file) => act(() => read(file), summary)}>Import from a feed reader…</FilePicker>
        Export your subscriptions there as OPML. Every feed in the file is followed.
      </p>
      {refused.length > 0 && (
        <Notice kind="warning">
          <div>
            <p>These were left out:</p>
            {refused.map((refusal) => (
              <p class="small">{plainly(refusal)}</p>
            ))}
          </div>
        </Notice>
      )}
    </>
  );
}
