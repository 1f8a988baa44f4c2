// The end of the first run: the user's interests, what is private, and who will get their queries.
import type { TopicView } from "../../api/generated";
import { EngineList } from "../engines";
import { engineName } from "../engines/names";
import { started } from "../import/running";
import {
  Card,
  choose,
  count,
  enumerated,
  Loaded,
  PrivateHidden,
  Switch,
  useCall,
  useShowPrivate,
  useStatus,
} from "../kit";
import { status } from "../kit/state";
import { Bars, interests } from "../topics/Bars";
import { toggleMark } from "../topics/marking";
import { pathText } from "../topics/TopicPath";

const POLL_MS = 1500;

const isLearning = () => started.get().isBusy || Boolean(status.get()?.profile?.pages.pending);

export function Learned() {
  const pending = useStatus().profile?.pages.pending;
  const isImporting = started.use().isBusy;
  const topics = useCall("topics", { show_private: useShowPrivate() }, () => isLearning() && POLL_MS);
  const makePrivate = (topic: TopicView) =>
    !topic.private && (
      <button class="quiet" aria-label={`Make private: ${pathText(topic.path)}`} onClick={() => toggleMark(topic)}>
        Make private
      </button>
    );
  const none =
    pending || isImporting
      ? "Your interests will appear here."
      : "Nothing yet. Privet will learn from the results that you open.";
  return (
    <Loaded of={topics}>
      {(topics) => (
        <>
          <Card
            title="You read about"
            lead="Make a topic private, and its pages are hidden and change nothing that is sent."
          >
            {(isImporting || Boolean(pending)) && (
              <small role="status">
                Privet is still reading {pending ? count(pending, "page") : "your history"}. You can search meanwhile.
              </small>
            )}
            <Bars rows={interests(topics, makePrivate)} none={none} first={5} />
            <PrivateHidden>Private reading is left out until you press “Show private”.</PrivateHidden>
          </Card>
          <DefaultMarks topics={topics.filter((topic) => topic.marked_by_default)} />
          <Engines />
        </>
      )}
    </Loaded>
  );
}

function DefaultMarks({ topics }: { topics: TopicView[] }) {
  const toggle = (topic: TopicView) =>
    topic.private
      ? toggleMark(topic)
      : choose([{ kind: "mark", topic: topic.key, sensitivity: null }], `${pathText(topic.path)} is private again.`);
  return (
    <details class="card">
      <summary>Topics that are private from the start, such as health</summary>
      <div class="default-marks">
        {topics.map((topic) => (
          <Switch label={pathText(topic.path)} checked={topic.private} onChange={() => toggle(topic)} />
        ))}
      </div>
    </details>
  );
}

function Engines() {
  const engines = useCall("engines", {}).data?.engines;
  const names = engines?.filter(({ settings }) => settings.enabled).map(({ label }) => engineName(label));
  return (
    <details class="card">
      <summary>
        {names && (names.length ? `Your searches will go to ${enumerated(names)}` : "Choose a search engine")}
      </summary>
      <EngineList />
    </details>
  );
}
