import {
  ago,
  Card,
  count,
  Loaded,
  Menu,
  More,
  percent,
  PrivateHidden,
  Slider,
  Switch,
  useCall,
  useShowPrivate,
} from "../kit";
import { PageRow } from "../pages/PageRow";
import { forget } from "../settings/forget";
import { mark, toggleMark } from "./marking";
import { pathText } from "./TopicPath";
import { lineOf, type Topic } from "./tree";

const PAGE = 50;

function effect(topic: Topic): string {
  if (topic.sensitivity !== null)
    return `${topic.marked_by_default ? "Private from the start" : "You made it private"}. Pages on it and on its subtopics are hidden, and change nothing that is sent.`;
  if (topic.marked_at) return `It is private because ${pathText(topic.marked_at)} is.`;
  const above = lineOf(topic).find((wider) => wider.private);
  return above
    ? `Its pages are shown. No engine is told of it, since that would give away ${pathText(above.path)}.`
    : `Not private. If you allow it, an engine may be told that you read about “${topic.hint}”.`;
}

export function TopicDetails({ topic }: { topic: Topic }) {
  const { name, marked_at, support } = topic;
  const inherited = lineOf(topic).find(({ path }) => path === marked_at)?.sensitivity;
  return (
    <Card
      title={name}
      lead={support > 0 && `You have read about ${count(Math.ceil(support), "page")} on it lately.`}
      actions={
        <Menu
          label={`More about ${name}`}
          items={[["Forget this topic…", () => forget({ scope: "topic", topic: topic.key }, `everything on ${name}`)]]}
        />
      }
    >
      <Switch label="Private" hint={effect(topic)} checked={topic.private} onChange={() => toggleMark(topic)} />
      <details>
        <summary class="small muted">How revealing it is</summary>
        <div class="stack tight">
          <p class="small">
            Naming this topic to an engine scores {topic.cost.toFixed(2)}, on a scale from 0, which says nothing about
            your private topics, to 1.
          </p>
          {inherited && (
            <Slider
              key={topic.key}
              label="Caution"
              value={inherited}
              range={[0.05, 1, 0.05]}
              name={percent}
              hint={() =>
                "A private topic is never named. With more caution, Privet also avoids naming the wider topics that it belongs to."
              }
              onChange={(value) => mark(topic, value, `The caution for ${name} is ${percent(value)} now.`)}
            />
          )}
        </div>
      </details>
      <h3>Its pages</h3>
      <Pages key={topic.key} topic={topic} offset={0} />
      <PrivateHidden>Private pages are left out until you press “Show private”.</PrivateHidden>
    </Card>
  );
}

function Pages({ topic, offset }: { topic: Topic; offset: number }) {
  const show_private = useShowPrivate();
  return (
    <Loaded of={useCall("topic_pages", { topic: topic.key, offset, show_private })}>
      {(pages) => (
        <>
          {!pages.length && !offset && <p class="small muted">None to show.</p>}
          <ul class="list topic-pages" hidden={!pages.length}>
            {pages.map((page) => (
              <PageRow key={page.id} page={page} when={ago(page.last_visit)} />
            ))}
          </ul>
          {pages.length === PAGE && (
            <More label="More pages">
              <Pages topic={topic} offset={offset + PAGE} />
            </More>
          )}
        </>
      )}
    </Loaded>
  );
}
