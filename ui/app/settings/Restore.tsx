// Restoring a backup, and the account of what came in and what stayed out.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LeftOutBecause, Restored, RestoreRequest } from "../../api/generated";
import { act, call, Card, count, enumerated, Field, FilePicker, Form, Notice, toast, upload } from "../kit";
import { pathText } from "../topics/TopicPath";
import { usualPath } from "./copies";
import { counted, sentRecords } from "./ForgetLists";

const REASONS: Record<LeftOutBecause, string> = {
  hides_less: "Less was private when the backup was made. What is private here stays so.",
  chosen_here: "You have chosen otherwise here.",
  unusable: "This version of Privet cannot use all of the backup.",
};

const rules = (number: number) =>
  count(number, "choice on a topic, site or word", "choices on topics, sites and words");

/** A key of the settings file, such as `privacy.retention_days`, as words. */
const settingName = (key: string) => (key === "encoder" ? "language model" : key.replace(/[._]/g, " "));

export const Restore = () => (
  <Card title="Restore" lead="Adds a backup to what is here. It erases nothing, and what is private stays private.">
    <RestoreForm />
  </Card>
);

export function RestoreForm() {
  const [source, setSource] = useState<string | File>("");
  const [last, setLast] = useState<{ restored: Restored; again: (more: Partial<RestoreRequest>) => unknown }>();
  const restore = (from: string | File, request: RestoreRequest) => {
    toast("Restoring…");
    const work = async () => {
      const restored = await (typeof from === "string"
        ? call("restore", request)
        : call("restore_upload", { upload: await upload(from), request }));
      setLast({ restored, again: (more) => restore(from, { ...request, ...more }) });
    };
    return act(work, "The backup is restored.");
  };
  const file = typeof source === "string" ? source : source.name;
  return (
    <>
      <Form class="stack tight" onSubmit={(text) => restore(source, { file, passphrase: text("passphrase") })}>
        <FilePicker onPick={setSource}>Choose the backup…</FilePicker>
        <Field label="Backup file">
          <input
            required
            placeholder={usualPath("backup")}
            spellcheck={false}
            value={file}
            onInput={(event) => setSource(event.currentTarget.value)}
          />
        </Field>
        <Field label="Its passphrase">
          <input name="passphrase" type="password" required />
        </Field>
        <button>Restore</button>
      </Form>
      {last && <Account of={last.restored} again={last.again} />}
    </>
  );
}

function Account({ of, again }: { of: Restored; again: (more: Partial<RestoreRequest>) => unknown }) {
  const added = [
    ...(of.visits ? [count(of.visits, "visit")] : []),
    ...(of.choices ? [rules(of.choices)] : []),
    ...(of.ledger_entries ? [sentRecords(of.ledger_entries)] : []),
    ...of.others.map(counted),
  ];
  const facts = [
    `Restored ${enumerated(added) || "nothing new"}.`,
    of.known_visits && `Here already: ${count(of.known_visits, "visit")}.`,
    of.expired_visits && `Left out as older than you keep history: ${count(of.expired_visits, "visit")}.`,
    of.without_private && `Left out since you store nothing private: ${count(of.private_visits, "visit")}.`,
    of.forgets && "What was forgotten before the backup stays out of later imports here too.",
    of.declined_forgets && `Some of what had been forgotten before the backup is in the history here, and stays.`,
  ];
  const account = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => account.current?.scrollIntoView({ block: "nearest" }), [of]);
  return (
    <div class="stack tight account" ref={account}>
      <p role="status">{facts.filter(Boolean).join(" ")}</p>
      {of.forgotten_visits > 0 && (
        <Notice>
          <p>Left out since you forgot them here: {count(of.forgotten_visits, "visit")}.</p>
          <button onClick={() => again({ bring_back: true })}>Bring them back</button>
        </Notice>
      )}
      {of.choices_left_out.map(({ because, count, topics }) => (
        <Notice key={because}>
          <p>
            {REASONS[because]} Left out: {rules(count)}
            {topics.length > 0 && ` (${topics.map(pathText).join(", ")})`}.
          </p>
          {because === "hides_less" && <button onClick={() => again({ take_marks_off: true })}>Apply anyway</button>}
        </Notice>
      ))}
      {of.unapplied.length > 0 && (
        <Notice kind="warning">
          These settings differ in the backup, and stay as they are here: {enumerated(of.unapplied.map(settingName))}.
        </Notice>
      )}
    </div>
  );
}
