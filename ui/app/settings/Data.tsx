import { useState } from "preact/hooks";
import type { ForgetRequest } from "../../api/generated";
import { Card, changeSettings, count, Field, Form, Loaded, Page, Select, useCall, useStatus } from "../kit";
import { TopicField } from "../review/TopicField";
import { Backup, Export } from "./copies";
import { confirmExpiry, forget } from "./forget";
import { Restore } from "./Restore";

export function Data() {
  return (
    <Page
      title="Your data"
      lead={
        <>
          All of it is in <code>{useStatus().profile?.data_folder}</code>.
        </>
      }
    >
      <Forget />
      <Card
        title="How long history is kept"
        lead="With a limit, Privet erases older visits, and older records of what was sent."
      >
        <Loaded of={useCall("settings", {})}>{({ privacy }) => <Retention days={privacy.retention_days} />}</Loaded>
      </Card>
      <div class="columns">
        <Backup />
        <Restore />
      </div>
      <Export />
    </Page>
  );
}

const HOURS = { hour: 1, day: 24, week: 168 };
const SCOPES = [
  ["hour", "the last hour"],
  ["day", "the last 24 hours"],
  ["week", "the last 7 days"],
  ["since", "everything since a date"],
  ["site", "a site"],
  ["topic", "a topic"],
  ["private", "everything private"],
  ["all", "everything"],
] as const;
type Scope = (typeof SCOPES)[number][0];

function forgetting(scope: Scope, text: (name: string) => string): [ForgetRequest, what?: string] {
  switch (scope) {
    case "since":
      return [{ scope, time: new Date(`${text("day")}T00:00`).toISOString() }, `everything since ${text("day")}`];
    case "site":
      return [{ scope, site: text("site") }, `every page of ${text("site")}`];
    case "topic":
      return [{ scope, topic: text("topic") }, `everything on ${text("topic")}`];
    case "private":
    case "all":
      return [{ scope }];
    default:
      return [{ scope: "since", time: new Date(Date.now() - HOURS[scope] * 3_600_000).toISOString() }];
  }
}

function Forget() {
  const [scope, setScope] = useState<Scope>("hour");
  const submit = (text: (name: string) => string) => {
    const [request, what] = forgetting(scope, text);
    return forget(request, what ?? SCOPES.find(([value]) => value === scope)?.[1] ?? "");
  };
  return (
    <Card
      title="Forget"
      lead="Erases pages, searches and the records of what was sent, for good. Privet first shows what will go."
    >
      <div class="row fields">
        <Field label="What to forget">
          <Select<Scope> label="What to forget" value={scope} options={SCOPES} onChange={setScope} />
        </Field>
        <Form class={scope === "topic" ? "stack tight forget-topic" : "row fields"} onSubmit={submit}>
          {scope === "topic" && <TopicField label="Topic" />}
          {scope === "site" && (
            <Field label="Site">
              <input name="site" required placeholder="example.org" spellcheck={false} />
            </Field>
          )}
          {scope === "since" && (
            <Field label="Day">
              <input name="day" type="date" required max="2999-12-31" />
            </Field>
          )}
          <button class="danger">Forget…</button>
        </Form>
      </div>
    </Card>
  );
}

function Retention({ days }: { days: number }) {
  const [, redraw] = useState({});
  const options = [...new Set([0, 7, 30, 90, 365, 730, days])].map(
    (days) => [days, days ? count(days, "day") : "No limit"] as const,
  );
  const change = async (retention_days: number) => {
    const erases = retention_days > 0 && (days === 0 || retention_days < days);
    if (erases && !(await confirmExpiry(retention_days))) return redraw({});
    await changeSettings({ privacy: { retention_days } });
  };
  return (
    <div class="row">
      <Select label="How long history is kept" value={days} options={options} onChange={change} />
    </div>
  );
}
