// Copies of the history, in files that the user names.
import { act, call, Card, Field, Form, toast } from "../kit";

function NewFile({ ending, label = "New file" }: { ending: string; label?: string }) {
  const name = `~/privet-${new Date().toISOString().slice(0, 10)}.${ending}`;
  return (
    <Field label={label}>
      <input name="file" required defaultValue={name} spellcheck={false} />
    </Field>
  );
}

export function Backup() {
  const backUp = (text: (name: string) => string) =>
    act(
      async () => {
        if (text("passphrase") !== text("again")) throw new Error("The two passphrases differ.");
        toast("Writing the backup…");
        await call("back_up", { file: text("file"), passphrase: text("passphrase") });
      },
      `The backup is in ${text("file")}.`,
    );
  return (
    <Card title="Back up" lead="One encrypted file with history, marks and settings.">
      <Form class="stack tight" onSubmit={backUp}>
        <NewFile ending="backup" />
        <Field label="Passphrase" hint="Without it, the backup cannot be read.">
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
    <Card title="Export" lead="Every visit and search as JSON Lines, private ones too. The file is not encrypted.">
      <Form class="stack tight" onSubmit={write}>
        <NewFile ending="jsonl" label="File to export to" />
        <button>Export</button>
      </Form>
    </Card>
  );
}
