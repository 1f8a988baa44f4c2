// Restoring a backup, and the account of what came in and what stayed out.
import { useState } from "preact/hooks";
import type { LeftOutBecause, Restored, RestoreRequest } from "../../api/generated";
import { act, call, Card, count, Field, Form, Notice, toast } from "../kit";
import { pathText } from "../topics/TopicPath";

const REASONS: Record<LeftOutBecause, string> = {
  hides_less: "since a restore makes nothing public",
  chosen_here: "since you have chosen otherwise here",
  unusable: "since this version of Privet cannot use them",
};

const rules = (number: number) => count(number, "mark or rule", "marks and rules");

export function Restore() {
  const [last, setLast] = useState<[RestoreRequest, Restored]>();
  const restore = (request: RestoreRequest) => {
    toast("Restoring…");
    return act(async () => setLast([request, await call("restore", request)]), "The backup is restored.");
  };
  return (
    <Card title="Restore" lead="Adds a backup to what is here. It erases nothing, and takes no mark off.">
      <Form class="stack tight" onSubmit={(text) => restore({ file: text("file"), passphrase: text("passphrase") })}>
        <Field label="Backup file">
          <input name="file" required placeholder="~/privet.backup" spellcheck={false} />
        </Field>
        <Field label="Its passphrase">
          <input name="passphrase" type="password" required />
        </Field>
        <button>Restore</button>
      </Form>
      {last && <Account of={last[1]} again={(more) => restore({ ...last[0], ...more })} />}
    </Card>
  );
}

function Account({ of, again }: { of: Restored; again: (more: Partial<RestoreRequest>) => unknown }) {
  const facts = [
    `Came in: ${count(of.visits, "visit")}, ${rules(of.choices)} and ${count(of.ledger_entries, "ledger entry", "ledger entries")}.`,
    ...of.others.map(({ what, count }) => `Also ${what}: ${count}.`),
    of.known_visits && `Here already: ${count(of.known_visits, "visit")}.`,
    of.expired_visits && `Left out as older than you keep history: ${count(of.expired_visits, "visit")}.`,
    of.without_private && `Left out since you store nothing private: ${count(of.private_visits, "visit")}.`,
    of.forgets && "What was forgotten before the backup stays out of later imports here too.",
    of.declined_forgets &&
      `Left out since they cover something that is here: ${count(of.declined_forgets, "forget or pause", "forgets and pauses")}.`,
  ];
  return (
    <>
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
            Left out {REASONS[because]}: {rules(count)}
            {topics.length > 0 && ` (${topics.map(pathText).join(", ")})`}.
          </p>
          {because === "hides_less" && <button onClick={() => again({ take_marks_off: true })}>Apply anyway</button>}
        </Notice>
      ))}
      {of.unapplied.length > 0 && (
        <Notice kind="warning">
          These settings stay as they are here, and differ in the backup: {of.unapplied.join(", ")}.
        </Notice>
      )}
    </>
  );
}
