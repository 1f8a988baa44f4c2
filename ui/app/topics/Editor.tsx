import { useMemo, useState } from "preact/hooks";
import type { TopicView } from "../../api/generated";
import { Card, Empty, HINT_IS, Loaded, Page, useCall, useLocation, useShowPrivate } from "../kit";
import { PrivacyLevel } from "./PrivacyLevel";
import { PrivateRules } from "./PrivateRules";
import { TopicDetails } from "./TopicDetails";
import { TopicTree } from "./TopicTree";
import { buildTree, type Topic } from "./tree";
import { Treemap } from "./Treemap";
import { TryQuery } from "./TryQuery";

export function Editor() {
  const topics = useCall("topics", { show_private: useShowPrivate() });
  const settings = useCall("settings", {});
  const [path, setPath] = useState(useLocation().searchParams.get("topic"));
  return (
    <Page
      wide
      title="Topics"
      lead="What Privet has learned about your interests. It stays on this machine. Make a topic private, and its pages are hidden and change nothing that is sent."
    >
      <div class="editor">
        <Loaded of={topics}>
          {(views) => <Profile views={views} path={path} onSelect={(topic) => setPath(topic?.path ?? null)} />}
        </Loaded>
        <div class="stack steering">
          <Card title="What engines may learn" lead={HINT_IS}>
            <Loaded of={settings}>{({ privacy }) => <PrivacyLevel level={privacy.level} />}</Loaded>
          </Card>
          <TryQuery />
        </div>
      </div>
      <PrivateRules />
    </Page>
  );
}

function Profile({
  views,
  path,
  onSelect,
}: {
  views: TopicView[];
  path: string | null;
  onSelect: (topic?: Topic) => void;
}) {
  const tree = useMemo(() => buildTree(views), [views]);
  const selected = tree.byPath.get(path ?? "");
  return (
    <>
      <TopicTree tree={tree} selected={selected} onSelect={onSelect} />
      <div class="stack">
        <Treemap tree={tree} selected={selected} onSelect={onSelect} />
        {selected ? (
          <TopicDetails topic={selected} />
        ) : (
          <div class="card">
            <Empty>Choose a topic to see its pages, or to make it private.</Empty>
          </div>
        )}
      </div>
    </>
  );
}
