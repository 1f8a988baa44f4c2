// Copies of the history, in files that the user names.
import { act, call, Card, Field, Form, toast } from "../kit";

export const usualPath = (ending: string) => `~/privet-${new Date().toISOString().slice(0, 10)}.${ending}`;

function NewFile({ ending, label = "New file" }: { ending: string; label?: string }) {
  return (
    <Field label={label}>
      <input name="file" required defaultValue={usualPath(ending)} spellcheck={false} />
    </Field>
  );
}

export function Backup() {
  const backUp = (text: (name: string) => string) =>
    act(
      async () => {
        if (text("passphrase") !== text("again")) throw new Error("The two passphrases differ. Type them again.");
        toast("Writing the backup…");
        await call("back_up", { file: text("file"), passphrase: text("passphrase") });
      },
      `The backup is in ${text("file")}.`,
    );
  return (
    <Card title="Back up" lead="One encrypted file with your history, private topics, rules and settings.">
      <Form class="stack tight" onSubmit={backUp}>
        <NewFile ending="backup" />
        <Field label="Passphrase" hint="At least 8 characters. Without it, the backup cannot be read.">
          <input name="passphrase" type="password" required autocomplete="new-password" />
        </Field>
        <Field label="Passphrase again">
          <input name="again" type="password" required autocomplete="new-password" />
        </Field>
        <button>Back up</button>
      </Form>
    </Card>
  );
}

export function Export() {
  const write = (text: (name: string) => string) => {
    toast("Exporting…");
    return act(() => call("export_file", { file: text("file") }), `Your visits are in ${text("file")}.`);
  };
  return (
    <Card
      title="Export"
      lead="For other programs: every visit and search, private ones too, in the JSON Lines format. The file is not encrypted."
    >
      <Form class="stack tight" onSubmit={write}>
        <NewFile ending="jsonl" label="File to export to" />
        <button>Export</button>
      </Form>
    </Card>
  );
}
