// What each engine could know, beside the real profile.
import { useState } from "preact/hooks";
import type { Exposure } from "../../api/generated";
import { engineName } from "../engines/names";
import { Card, count, Empty, Loaded, PrivateHidden, Select, useCall, useShowPrivate } from "../kit";
import { Bars, interests } from "../topics/Bars";

export function Knowledge() {
  const show_private = useShowPrivate();
  const topics = useCall("topics", { show_private });
  const exposures = useCall("exposure", { show_private });
  const [chosen, setChosen] = useState<string>();
  const engines = exposures.data?.toSorted((a, b) => b.requests - a.requests) ?? [];
  const exposure = engines.find(({ engine }) => engine === chosen) ?? engines[0];
  const options = engines.map(({ engine, requests }) => [engine, `${engineName(engine)} (${requests})`] as const);
  const name = exposure ? engineName(exposure.engine) : "an engine";
  const note = (path: string) =>
    exposure?.topics.some((shown) => `${shown.path}/`.startsWith(`${path}/`)) && `seen by ${name}`;
  return (
    <div class="columns knowledge">
      <Card title="What Privet knows" lead="Your interests, from all that you have read. They stay on this machine.">
        <Loaded of={topics}>
          {(views) => <Bars rows={interests(views, ({ path }) => note(path))} none="Nothing to show yet." />}
        </Loaded>
        <PrivateHidden>Private reading is left out until you press “Show private”.</PrivateHidden>
      </Card>
      <Card
        title={`What ${name} could know`}
        lead={
          exposure && `It got ${count(exposure.requests, "query", "queries")}, of which ${exposure.hints} had a hint.`
        }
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
          {count(in_memory, "query", "queries")} came from searches that left no trace, or from a browser that is not
          paired. They count here until Privet closes, and their topics show with “Show private”.
        </p>
      )}
      <label class="field budget">
        <small>
          Hints have named {count(budget_spent, "topic")} to it. Your setting allows {budget} in {budget_days} days.
        </small>
        <progress value={budget_spent} max={budget || 1} />
      </label>
    </>
  );
}
