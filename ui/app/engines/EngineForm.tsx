import { useState } from "preact/hooks";
import type { EngineKind, EngineSettings, ListedEngine, ListedKind } from "../../api/generated";
import { act, call, Dialog, Field, Form, Select, Switch } from "../kit";
import { engineName } from "./names";
import { TestResult, useEngineTest } from "./testing";

type TextSetting = Exclude<keyof EngineSettings, "kind" | "enabled" | "timeout" | "trusted">;

const TEXT_INPUT = { type: "text" } as const;
const SECRET_INPUT = { type: "password", autocomplete: "new-password" } as const;

const LABELS: [TextSetting, label: string, placeholder?: string][] = [
  ["url", "Address", "https://"],
  ["path", "Folder", "~/Documents"],
  ["index", "Index"],
  ["key", "Key"],
  ["url_field", "Field with the address", "url"],
  ["title_field", "Field with the title", "title"],
  ["content_field", "Field with the text", "content"],
  ["name", "Name"],
];

const HINTS: Partial<Record<`${EngineKind}.${TextSetting}`, string>> = {
  "searxng.url":
    "It must allow JSON (search.formats in its settings.yml), and its limiter must be off or let this machine pass.",
  "searxng.key": "A token, or user:password, if the instance asks for one.",
  "description.url": "The site's front page, its description file, or an RSS or Atom address with {searchTerms}.",
  "description.key": "A token, or user:password, if the site asks for one.",
  "brave-api.key": "From your account at api-dashboard.search.brave.com.",
  "opensearch.key": "An API key, or user:password.",
  "wikipedia.url": "For another MediaWiki, the address of its api.php.",
  "marginalia.key": "Without one, Privet uses the public key, which is often used up.",
  "local.path": "Its text, Markdown and HTML files are searched.",
};

interface Props {
  engine?: ListedEngine;
  /** What a new engine starts as. */
  firstKind?: EngineKind;
  kinds: ListedKind[];
  onClose: () => void;
}

/** Changes `engine`, or adds one. A saved key is never here: it stays for as long as `key` is left out. */
export function EngineForm({ engine, firstKind = "searxng", kinds, onClose }: Props) {
  const [settings, setSettings] = useState<EngineSettings>(engine?.settings ?? { kind: firstKind, enabled: true });
  const test = useEngineTest(settings);
  const kind = kinds.find(({ kind }) => kind === settings.kind);
  if (!kind) return null;
  const draft = { id: engine?.id, settings };
  const name = settings.name || engineName(kind.kind);
  const offered = ["name", ...kind.needs, ...kind.takes];
  const fields = LABELS.filter(([setting]) => offered.includes(setting) || engine?.settings[setting]);
  const save = async () => (await act(() => call("change_engines", { action: "save", draft }), "Saved.")) && onClose();
  return (
    <Dialog title={engine ? `Edit ${engineName(engine.label)}` : "Add an engine"} onClose={onClose}>
      <Form onSubmit={save}>
        {engine ? (
          <p class="muted small">{kind.sees}</p>
        ) : (
          <Field label="Kind" hint={kind.sees}>
            <Select
              label="Kind"
              value={settings.kind}
              options={kinds.map(({ kind, title }) => [kind, title] as const)}
              onChange={(kind) => setSettings({ kind, enabled: true })}
            />
          </Field>
        )}
        {fields.map(([setting, label, placeholder]) => {
          const [isNeeded, isSaved] = [kind.needs.includes(setting), setting === "key" && engine?.has_key];
          return (
            <Field
              key={setting}
              label={isNeeded ? label : `${label} (optional)`}
              hint={HINTS[`${kind.kind}.${setting}`]}
            >
              <input
                {...(setting === "key" ? SECRET_INPUT : TEXT_INPUT)}
                spellcheck={false}
                required={isNeeded && !isSaved}
                placeholder={isSaved ? "Saved; type to replace it" : placeholder}
                value={settings[setting] ?? ""}
                onInput={({ currentTarget }) =>
                  setSettings({ ...settings, [setting]: currentTarget.value || undefined })
                }
              />
            </Field>
          );
        })}
        {engine?.has_key && !kind.needs.includes("key") && (
          <Switch
            label="Remove the saved key"
            checked={settings.key === ""}
            onChange={(remove) => setSettings({ ...settings, key: remove ? "" : undefined })}
          />
        )}
        {kind.trusted_by_default !== null && (
          <Switch
            label="Trust it with hints"
            hint="It gets a few words about your interests without your being asked."
            checked={settings.trusted ?? kind.trusted_by_default}
            onChange={(trusted) => setSettings({ ...settings, trusted })}
          />
        )}
        <TestResult name={name} outcome={test.outcome} />
        <div class="row end">
          <button type="button" onClick={(event) => event.currentTarget.form?.reportValidity() && test.run(draft)}>
            Test
          </button>
          <button class="primary">{engine ? "Save" : "Add"}</button>
        </div>
      </Form>
    </Dialog>
  );
}
