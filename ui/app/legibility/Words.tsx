// Help with what a passage says, as against how it looks.
import type { LegibilitySettings } from "../../api/generated";
import { Card, changeSettings, choose, Field, Form, Radios, useCall, useDraft } from "../kit";

const TRANSLATORS = [
  ["", "Off"],
  ["browser", "The browser's translator", "It works on this device. Recent versions of Chrome have one."],
  ["server", "A LibreTranslate server", "It gets each passage that you ask about, and they are listed under “Sent”."],
] as const;

export function Glossary() {
  const glossary = useCall("legibility_policy", { url: null }).data?.glossary ?? [];
  const set = (short: string, long: string | null) => choose([{ kind: "acronym", short, long }], "Saved.");
  return (
    <Card title="Acronyms" lead="The menu explains acronyms from the page's own definitions. Yours come first.">
      <Form class="row fields" onSubmit={(text) => set(text("short"), text("long"))}>
        <Field label="Acronym">
          <input name="short" required size={8} placeholder="GP" />
        </Field>
        <div class="grow">
          <Field label="Meaning">
            <input name="long" required placeholder="general practitioner" />
          </Field>
        </div>
        <button>Add acronym</button>
      </Form>
      <ul class="list" hidden={!glossary.length}>
        {glossary.map(([short, long]) => (
          <li key={short}>
            <span class="grow">
              <b>{short}</b>: {long}
            </span>
            <button class="quiet" aria-label={`Remove ${short}`} onClick={() => set(short, null)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Translation({ settings }: { settings: LegibilitySettings }) {
  const saved = ["", "browser"].find((word) => word === settings.translator.trim().toLowerCase()) ?? "server";
  const [kind, setKind] = useDraft(saved);
  const save = async (text: (name: string) => string) => {
    const server = kind === "server" && { translator: text("server").trim(), translator_key: text("key").trim() };
    await changeSettings({
      legibility: {
        translator: kind,
        translator_key: "",
        language: text("language").trim() || settings.language,
        ...server,
      },
    });
  };
  return (
    <Card title="Translation" lead="One passage at a time, when you ask in the menu.">
      <Form key={[settings.translator, settings.translator_key, settings.language].join()} onSubmit={save}>
        <Radios<string> label="Translator" value={kind} options={TRANSLATORS} onChange={setKind} />
        {kind === "server" && (
          <div class="columns">
            <Field label="Server">
              <input
                name="server"
                required
                placeholder="http://127.0.0.1:5000"
                defaultValue={saved === "server" ? settings.translator : ""}
              />
            </Field>
            <Field label="API key, if it needs one">
              <input name="key" type="password" defaultValue={settings.translator_key} />
            </Field>
          </div>
        )}
        {kind && (
          <Field label="Translate into" hint="A language's code, such as en, de or pt-BR.">
            <input name="language" required defaultValue={settings.language} />
          </Field>
        )}
        <button>Save</button>
      </Form>
    </Card>
  );
}
