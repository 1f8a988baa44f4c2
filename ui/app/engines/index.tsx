import { useState } from "preact/hooks";
import type { EngineChange, EngineDraft, EngineKind, ListedEngine, ListedKind } from "../../api/generated";
import { act, ask, call, clockTime, HINT_IS, Icon, Loaded, Menu, Notice, Page, Switch, useCall } from "../kit";
import { EngineForm } from "./EngineForm";
import { engineName } from "./names";
import { TestAll } from "./TestAll";
import { TestResult, useEngineTest } from "./testing";
import "./engines.css";

const POLL_WHILE_COOLING = 15_000;

export const EnginesPage = () => (
  <Page
    title="Engines"
    lead="Privet asks these side by side, merges their results and orders them for you on this machine."
  >
    <div class="card">
      <EngineList />
    </div>
  </Page>
);

/** The list alone, with no heading: the first run shows it too. */
export function EngineList() {
  const list = useCall(
    "engines",
    {},
    ({ engines }) => engines.some((engine) => engine.cooling_until) && POLL_WHILE_COOLING,
  );
  const [editing, setEditing] = useState<ListedEngine | EngineKind>();
  return (
    <Loaded of={list}>
      {({ engines, kinds }) => (
        <div class="stack">
          {engines.every((engine) => !engine.settings.enabled) && (
            <Notice kind="warning">
              <p>No engine is switched on, so a search finds only pages that you have read.</p>
            </Notice>
          )}
          <TestAll engines={engines} onAdd={setEditing} />
          <p class="muted small">{HINT_IS} An engine gets one only if you allow it.</p>
          {engines.length > 0 && (
            <ol class="list engines">
              {engines.map((engine, place) => (
                <EngineRow
                  key={`${engine.label} ${engine.settings.url}`}
                  engine={engine}
                  kind={kinds.find(({ kind }) => kind === engine.settings.kind)}
                  place={place}
                  isLast={place === engines.length - 1}
                  onEdit={() => setEditing(engine)}
                />
              ))}
            </ol>
          )}
          <div class="row">
            <button onClick={() => setEditing("searxng")}>
              <Icon name="plus" /> Add an engine
            </button>
            <p class="muted small grow">
              A private query goes to one engine only: the first that is not known to be failing.
            </p>
          </div>
          {editing && (
            <EngineForm
              {...(typeof editing === "string" ? { firstKind: editing } : { engine: editing })}
              kinds={kinds}
              onClose={() => setEditing(undefined)}
            />
          )}
        </div>
      )}
    </Loaded>
  );
}

interface RowProps {
  engine: ListedEngine;
  kind: ListedKind | undefined;
  place: number;
  isLast: boolean;
  onEdit: () => void;
}

const change = (change: EngineChange, done?: string) => act(() => call("change_engines", change), done);

function EngineRow({ engine, kind, place, isLast, onEdit }: RowProps) {
  const { id, settings } = engine;
  const name = engineName(engine.label);
  const draft: EngineDraft = { id, settings };
  const test = useEngineTest(id);
  const move = (to: number) => change({ action: "move", id, to }, `${name} is now number ${to + 1}.`);
  const remove = async () => {
    const text = engine.has_key ? "Its settings and its key are deleted." : "Its settings are deleted.";
    if (await ask({ title: `Remove ${name}?`, text, action: "Remove", danger: true }))
      await change({ action: "remove", id });
  };
  return (
    <li>
      <div class="grow">
        <Switch
          checked={settings.enabled}
          onChange={(enabled) => change({ action: "save", draft: { id, settings: { ...settings, enabled } } })}
          label={
            <span class="row">
              <strong>{name}</strong>
              {engine.gets_private_queries && <span class="badge private">Gets private queries</span>}
              {engine.gets_hints && <span class="badge good">Gets hints without asking</span>}
              {engine.cooling_until && (
                <span class="badge warning">Left alone until {clockTime(engine.cooling_until)}</span>
              )}
            </span>
          }
          hint={
            <>
              {(settings.url ?? settings.path) && <span class="engine-address">{settings.url ?? settings.path}</span>}
              {kind?.sees}
            </>
          }
        />
      </div>
      <button aria-label={`Test ${name}`} onClick={() => test.run(draft)}>
        Test
      </button>
      <Menu
        label={`Change ${name}`}
        items={[
          ["Edit…", onEdit],
          place > 1 && ["Make it the first", () => move(0)],
          place > 0 && ["Move up", () => move(place - 1)],
          !isLast && ["Move down", () => move(place + 1)],
          ["Remove…", remove],
        ]}
      />
      <TestResult name={name} outcome={test.outcome} />
    </li>
  );
}
