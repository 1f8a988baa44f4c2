import { useState } from "preact/hooks";
import type { LegibilityEdit, LegibilityPreset, LegibilityProfile, TextStance, TextValue } from "../../api/generated";
import { keyOf, type Trait } from "../../page/legibility/protocol";
import { describe, describeAll, describeGroup, grouped, TRAITS } from "../../page/legibility/words";
import { act, ask, call, Card, Empty, Field, Form, Loaded, Notice, Select, useCall } from "../kit";

const STANCES: Record<TextStance, string> = { observe: "Noticed", propose: "Proposed", apply: "Settled" };
const PRESETS: [LegibilityPreset, string][] = [
  ["dyslexia", "Dyslexia"],
  ["low_vision", "Low vision"],
  ["ageing", "Ageing eyes"],
];

const edit = (change: LegibilityEdit, done: string) => act(() => call("legibility_edit", change), done);
const ofTrait = (values: TextValue[], trait: Trait) => values.filter((value) => value.trait === trait);

async function replaceAll(change: LegibilityEdit, title: string, action: string, done: string) {
  if (await ask({ title, text: "What this device has learned about legibility is erased.", action, danger: true }))
    await edit(change, done);
}

export function Learned() {
  const profile = useCall("legibility_profile", {});
  const reset = () => replaceAll({ action: "reset" }, "Reset legibility?", "Reset", "The rules are erased.");
  return (
    <Loaded of={profile}>
      {(profile) => (
        <>
          <Card
            title="What this device has learned"
            lead="A rule is proposed at first. Once it is settled, automatic mode applies it without asking."
            actions={profile.rules.length > 0 && <button onClick={reset}>Reset</button>}
          >
            {profile.borrowed_from && (
              <Notice>These rules come from {profile.borrowed_from}, until you change text on this device.</Notice>
            )}
            <Rules {...profile} />
            <NewRule {...profile} />
          </Card>
          <Card
            title="Starting points"
            lead="Each adds a few rules, which you can change here and which go on learning."
          >
            <div class="row">
              {PRESETS.map(([preset, name]) => (
                <button onClick={() => edit({ action: "start_from", preset }, "Added the rules.")}>{name}</button>
              ))}
              {profile.devices
                .filter((device) => device.legibility.length > 0)
                .map(({ id, name }) => (
                  <button
                    onClick={() =>
                      replaceAll(
                        { action: "copy", device: id },
                        `Use the rules of ${name}?`,
                        "Copy",
                        "Copied the rules.",
                      )
                    }
                  >
                    Copy from {name}
                  </button>
                ))}
            </div>
          </Card>
        </>
      )}
    </Loaded>
  );
}

function Rules({ rules, offered, lessons_due }: LegibilityProfile) {
  const due =
    lessons_due > 0 &&
    `Privet only observes until you have changed ${lessons_due} more ${lessons_due > 1 ? "passages" : "passage"}.`;
  if (rules.length === 0) return <Empty>Nothing yet. {due}</Empty>;
  return (
    <>
      <ul class="list">
        {grouped(rules, ({ stance }) => stance).map((group) => {
          const [{ to, stance }] = group;
          const states = group.map(({ from }) => from);
          const options = ofTrait(offered, to.trait).map((value) => [value, describe(value)] as const);
          return (
            <li key={describeGroup(group)}>
              <span class="grow">
                <b>{TRAITS[to.trait]}</b>: where it is {describeAll(states)}, make it
              </span>
              <Select
                label={describeGroup(group)}
                value={options.find(([value]) => keyOf(value) === keyOf(to))?.[0] ?? to}
                options={options}
                onChange={(to) => edit({ action: "retarget", states, to }, "Changed the rule.")}
              />
              <span class={stance === "apply" ? "badge good" : "badge"}>{STANCES[stance]}</span>
              <button
                class="quiet"
                aria-label={`Remove ${describeGroup(group)}`}
                onClick={() => edit({ action: "remove", states }, "Removed the rule.")}
              >
                Remove
              </button>
            </li>
          );
        })}
      </ul>
      {due && <p class="muted small">{due}</p>}
    </>
  );
}

function NewRule({ states, offered }: LegibilityProfile) {
  const [trait, setTrait] = useState<Trait>("size");
  const [froms, tos] = [ofTrait(states, trait), ofTrait(offered, trait)];
  const add = (text: (name: string) => string) => {
    const [from, to] = [froms[Number(text("from"))], tos[Number(text("to"))]];
    return from && to && edit({ action: "add", from, to }, "Added the rule.");
  };
  const choices = (name: string, values: TextValue[], start: number) => (
    <select name={name} key={trait}>
      {values.map((value, index) => (
        <option value={index} selected={index === start}>
          {describe(value)}
        </option>
      ))}
    </select>
  );
  const firstTo = Math.min(2, tos.length - 1);
  const firstFrom = froms.findIndex(({ value }) => value === tos[firstTo]?.value) - 1;
  return (
    <Form class="row fields" onSubmit={add}>
      <Field label="New rule">
        <Select
          label="New rule"
          value={trait}
          options={Object.entries(TRAITS) as [Trait, string][]}
          onChange={setTrait}
        />
      </Field>
      <Field label={typeof froms[0]?.value === "number" ? "From this, or worse" : "From"}>
        {choices("from", froms, firstFrom)}
      </Field>
      <Field label="To">{choices("to", tos, firstTo)}</Field>
      <button>Add rule</button>
    </Form>
  );
}
