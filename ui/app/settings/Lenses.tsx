import { useState } from "preact/hooks";
import type { Lens } from "../../api/generated";
import { act, call, Card, Dialog, Field, Form, Icon, Menu } from "../kit";

export function Lenses({ lenses }: { lenses: Lens[] }) {
  const [editing, setEditing] = useState<Lens | "new">();
  const store = (lenses: Lens[]) => call("change_settings", { lenses });
  const change = (changed: Lens[], done: string) =>
    act(
      () => store(changed),
      done,
      () => store(lenses),
    );
  const save = async (lens: Lens) => {
    const changed = editing === "new" ? [...lenses, lens] : lenses.map((old) => (old.name === editing?.name ? lens : old));
    if (await change(changed, "Saved.")) setEditing(undefined);
  };
  const remove = ({ name }: Lens) =>
    change(
      lenses.filter((lens) => lens.name !== name),
      `Removed ${name}.`,
    );
  return (
    <Card
      title="Lenses"
      lead="A lens keeps the results from a set of sites, with one click above the results. While you use one, engines that can search by site are told its sites."
      actions={
        <button onClick={() => setEditing("new")}>
          <Icon name="plus" /> Add a lens
        </button>
      }
    >
      {lenses.length > 0 && (
        <ul class="list">
          {lenses.map((lens) => (
            <li key={lens.name}>
              <div class="grow">
                <strong>{lens.name}</strong>
                <p class="small muted clip">{lens.sites.join(", ")}</p>
              </div>
              <Menu
                label={`Change ${lens.name}`}
                items={[
                  ["Edit…", () => setEditing(lens)],
                  ["Remove", () => remove(lens)],
                ]}
              />
            </li>
          ))}
        </ul>
      )}
      {editing && <LensForm lens={editing === "new" ? undefined : editing} onSave={save} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

function LensForm({ lens, onSave, onClose }: { lens?: Lens; onSave: (lens: Lens) => unknown; onClose: () => void }) {
  return (
    <Dialog title={lens ? `Edit ${lens.name}` : "Add a lens"} onClose={onClose}>
      <Form onSubmit={(text) => onSave({ name: text("name").trim(), sites: text("sites").match(/[^\s,]+/g) ?? [] })}>
        <Field label="Name">
          <input name="name" required maxLength={40} defaultValue={lens?.name} />
        </Field>
        <Field label="Sites" hint="One on each line. A site covers its subdomains. Up to about twelve can be named to an engine.">
          <textarea name="sites" rows={8} required spellcheck={false} defaultValue={lens?.sites.join("\n")} />
        </Field>
        <div class="row end">
          <button class="primary">Save</button>
        </div>
      </Form>
    </Dialog>
  );
}
