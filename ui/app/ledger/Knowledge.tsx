// What each engine could know, beside the real profile.
import { useState } from "preact/hooks";
import type { Exposure, TopicView } from "../../api/generated";
import { Card, count, Empty, Loaded, PrivateHidden, Select, useCall, useShowPrivate } from "../kit";
import { TopicPath } from "../topics/TopicPath";

const FIRST = 8;

export function Knowledge() {
  const show_private = useShowPrivate();
  const topics = useCall("topics", { show_private });
  const exposures = useCall("exposure", { show_private });
  const [chosen, setChosen] = useState<string>();
  const engines = exposures.data?.toSorted((a, b) => b.requests - a.requests) ?? [];
  const exposure = engines.find(({ engine }) => engine === chosen) ?? engines[0];
  const options = engines.map(({ engine, requests }) => [engine, `${engine} (${requests})`] as const);
  return (
    <div class="columns knowledge">
      <Card title="What Privet knows" lead="Your real profile. It stays on this machine.">
        <Loaded of={topics}>{(views) => <Bars rows={interests(views, exposure)} none="Nothing to show yet." />}</Loaded>
        <PrivateHidden>Private reading is left out until you press “Show private”.</PrivateHidden>
      </Card>
      <Card
        title={`What ${exposure?.engine ?? "an engine"} could know`}
        lead={exposure && `From ${count(exposure.requests, "request")}, of which ${exposure.hints} had a hint.`}
        actions={
          engines.length > 1 && (
            <Select label="Engine" value={exposure?.engine} options={options} onChange={setChosen} />
          )
        }
      >
        <Loaded of={exposures}>
          {() => (exposure ? <Exposed exposure={exposure} /> : <Empty>No engine is set up.</Empty>)}
        </Loaded>
      </Card>
    </div>
  );
}

interface Row {
  path: string;
  weight: number;
  note: string;
  isPrivate?: boolean;
}

/** Topics of the second level: the first is too broad to recognise oneself in. */
function interests(views: TopicView[], exposure?: Exposure): Row[] {
  const isShown = (path: string) => exposure?.topics.some((shown) => `${shown.path}/`.startsWith(`${path}/`));
  return views
    .filter(({ path, support }) => support > 0 && path.split("/").length === 2)
    .sort((a, b) => b.support - a.support)
    .map(({ path, support, private: isPrivate }) => ({
      path,
      weight: support,
      isPrivate,
      note: isShown(path) ? `seen by ${exposure?.engine}` : "",
    }));
}

function Exposed({ exposure }: { exposure: Exposure }) {
  const { topics, budget, budget_spent, budget_days, in_memory } = exposure;
  const rows = topics.map(({ path, hints, queries }) => ({
    path,
    weight: hints + queries,
    note: [hints && count(hints, "hint"), queries && count(queries, "query", "queries")].filter(Boolean).join(", "),
  }));
  return (
    <>
      <Bars rows={rows} none="It has been shown no topic." />
      {in_memory > 0 && (
        <p class="small muted">
          {count(in_memory, "request")} came from searches that left no trace, or from a browser that is not paired.
          They count here until Privet closes, and their topics show with “Show private”.
        </p>
      )}
      <label class="field budget">
        <small>
          Its budget: hints have named {budget_spent} of the {count(budget, "topic")} that it may see in {budget_days}{" "}
          days.
        </small>
        <progress value={budget_spent} max={budget || 1} />
      </label>
    </>
  );
}

function Bars({ rows, none }: { rows: Row[]; none: string }) {
  const [showsAll, setShowsAll] = useState(false);
  const most = rows[0]?.weight;
  if (!most) return <Empty>{none}</Empty>;
  return (
    <>
      <ul class="bars">
        {(showsAll ? rows : rows.slice(0, FIRST)).map(({ path, weight, note, isPrivate }) => (
          <li>
            <span>
              <TopicPath path={path} linked />
            </span>
            <small>{note}</small>
            <span class={isPrivate ? "bar private" : "bar"} style={{ width: `${(100 * weight) / most}%` }} />
          </li>
        ))}
      </ul>
      {rows.length > FIRST && (
        <button class="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${rows.length}`}
        </button>
      )}
    </>
  );
}
