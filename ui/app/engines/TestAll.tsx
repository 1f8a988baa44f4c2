import { useState } from "preact/hooks";
import type { EngineKind, ListedEngine } from "../../api/generated";
import { Icon, Notice, refresh } from "../kit";
import { engineName } from "./names";
import { type Outcome, testEngine } from "./testing";

interface Props {
  engines: ListedEngine[];
  onAdd: (kind: EngineKind) => void;
}

/** Tests the engines that are switched on, and says what to do if none that covers the whole web answers. */
export function TestAll({ engines, onAdd }: Props) {
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});
  const enabled = engines.filter(({ settings }) => settings.enabled);
  if (!enabled.length) return null;
  const tested = enabled.flatMap((engine) => {
    const outcome = outcomes[engine.id];
    return outcome ? [{ engine, outcome }] : [];
  });
  const isRunning = tested.some(({ outcome }) => outcome.state === "running");
  const hasBroad = tested.some(({ engine, outcome }) => engine.is_broad && outcome.state === "works");
  const note = (id: string, outcome: Outcome) => setOutcomes((earlier) => ({ ...earlier, [id]: outcome }));
  const run = async () => {
    if (isRunning) return;
    for (const { id } of enabled) note(id, { state: "running" });
    await Promise.all(enabled.map(async ({ id, settings }) => note(id, await testEngine({ id, settings }))));
    refresh();
  };
  return (
    <div class="stack test-all">
      <div class="row">
        <button aria-disabled={isRunning} onClick={run}>
          Test the engines
        </button>
        <p class="muted small grow">Some engines turn programs away. The test sends each one a search for “water”.</p>
      </div>
      <div class="stack" role="status">
        {tested.length > 0 && (
          <ul class="stack tight small">
            {tested.map(({ engine, outcome }) => (
              <li key={engine.id}>
                <Icon name={outcome.state === "running" ? "clock" : outcome.state === "works" ? "check" : "warning"} />
                <span>
                  <strong>{engineName(engine.label)}</strong>{" "}
                  {outcome.state === "running" ? "is being asked…" : outcome.message.replace(/\.?$/, ".")}
                </span>
              </li>
            ))}
          </ul>
        )}
        {tested.length === enabled.length && !isRunning && !hasBroad && <OtherWays onAdd={onAdd} />}
      </div>
    </div>
  );
}

function OtherWays({ onAdd }: Pick<Props, "onAdd">) {
  return (
    <Notice kind="warning">
      <div class="stack tight">
        <p>
          <strong>No engine that covers the whole web answered.</strong> With the extension you search in your own
          browser, on any engine, and Privet orders those results. Or add an engine that is meant for programs.
        </p>
        <div class="row">
          <a class="button primary" href="/settings/browsers">
            Get the extension
          </a>
          <button onClick={() => onAdd("brave-api")}>Add an engine with a key</button>
          <button onClick={() => onAdd("searxng")}>Add your SearXNG</button>
        </div>
      </div>
    </Notice>
  );
}
