import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { PageView, SitePrivacy } from "../../api/generated";
import { choose, Dialog, Form, Highlighted, Menu } from "../kit";
import { TopicField } from "../review/TopicField";
import { WhyDialog } from "../review/Why";
import { forget } from "../settings/forget";
import { TopicPath } from "../topics/TopicPath";
import { PageTitle } from "./PageLink";

interface Props {
  page: PageView;
  when: string;
  isPrivate?: boolean;
  hasSnippet?: boolean;
  children?: ComponentChildren;
}

/** One of the user's pages, with all that can be decided about it. */
export function PageRow({ page, when, isPrivate, hasSnippet, children }: Props) {
  const [isCorrecting, setCorrecting] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const { site, url, fingerprint } = page;
  const noun = page.is_query ? "search" : "page";
  const hasSite = site !== "" && !page.is_query;
  const setPrivate = (on: boolean) =>
    choose(
      [{ kind: "private_page", page: fingerprint, private: on }],
      on ? `The ${noun} is private now.` : `The ${noun} is judged by its topics again.`,
    );
  const setSite = (privacy: SitePrivacy, done: string) => choose([{ kind: "site_privacy", site, privacy }], done);
  const setTopic = (topic: string | null) =>
    choose([{ kind: "page_topic", page: fingerprint, topic }], topic ? "Topic corrected." : "Correction taken back.");
  return (
    <li class="page-row">
      <div class="grow">
        <PageTitle page={page} isPrivate={isPrivate} />
        {hasSnippet && (
          <p class="snippet small" dir="auto">
            <Highlighted spans={page.snippet} />
          </p>
        )}
        <p class="small muted">
          {when}
          {hasSite && ` · ${site}`} · {page.topic ? <TopicPath path={page.topic} /> : "No topic"}
          {page.topic_corrected && " (set by you)"}
          {page.has_text && (
            <>
              {" · "}
              <a href={`/history/text?page=${page.id}`}>Kept text</a>
            </>
          )}
        </p>
        {children}
      </div>
      <Menu
        label={`More about ${page.title}`}
        items={[
          page.standing === "doubtful" && ["Why may it be private?", () => setAsking(true)],
          ["Correct the topic…", () => setCorrecting(true)],
          page.topic_corrected && ["Take back the correction", () => setTopic(null)],
          [
            page.made_private ? `Stop keeping this ${noun} private` : `Make this ${noun} private`,
            () => setPrivate(!page.made_private),
          ],
          hasSite && [`Make ${site} private`, () => setSite("private", "The site is private now.")],
          hasSite && [
            `Never learn from ${site}`,
            () => setSite("never_learn", "Nothing more is learned from the site."),
          ],
          [`Forget this ${noun}…`, () => forget({ scope: "page", url }, `this ${noun}`)],
          hasSite && [`Forget ${site}…`, () => forget({ scope: "site", site }, `every page of ${site}`)],
        ]}
      />
      {isAsking && <WhyDialog matter={{ url }} onClose={() => setAsking(false)} />}
      {isCorrecting && (
        <Dialog title="Correct the topic" onClose={() => setCorrecting(false)}>
          <p class="muted">{page.title}</p>
          <Form onSubmit={async (text) => setCorrecting(!(await setTopic(text("topic"))))}>
            <TopicField label="It is about" page={page.id} />
            <button class="primary">Correct</button>
          </Form>
        </Dialog>
      )}
    </li>
  );
}
