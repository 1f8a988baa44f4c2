import { useState } from "preact/hooks";
import type { BangSource } from "../../api/generated";
import { act, ask, call, count, FilePicker, useTypedCall } from "../kit";

export function ImportedBangs() {
  const [typed, setTyped] = useState("");
  const [isBusy, setBusy] = useState(false);
  const { total = 0, found = [] } = useTypedCall("imported_bangs", { find: typed }).data ?? {};
  const add = async (source: BangSource) => {
    setBusy(true);
    await act(
      () => call("import_bangs", source),
      ({ imported, skipped }) =>
        `Imported ${count(imported, "bang")}.${skipped ? ` Left out ${skipped} that only work at the list’s own engine.` : ""}`,
    );
    setBusy(false);
  };
  const remove = async () => {
    const text = "Your own bangs and the built-in ones stay.";
    if (await ask({ title: `Remove ${count(total, "imported bang")}?`, text, action: "Remove", danger: true }))
      await act(() => call("remove_imported_bangs", {}), "Removed.");
  };
  return (
    <div class="stack" aria-busy={isBusy}>
      <div>
        <h3>Public lists</h3>
        <p class="small muted">
          Each has about ten thousand bangs. DuckDuckGo’s comes from duckduckgo.com, and Kagi’s from GitHub.
        </p>
      </div>
      <div class="row">
        <button aria-disabled={isBusy} onClick={() => isBusy || add({ list: "duckduckgo" })}>
          Download DuckDuckGo’s
        </button>
        <button aria-disabled={isBusy} onClick={() => isBusy || add({ list: "kagi" })}>
          Download Kagi’s
        </button>
        <FilePicker accept=".json,.js" onPick={async (file) => add({ text: await file.text() })}>
          Import a saved list…
        </FilePicker>
        {total > 0 && (
          <button class="quiet" onClick={remove}>
            Remove the imported bangs
          </button>
        )}
      </div>
      {total > 0 && (
        <input
          type="search"
          aria-label="Find an imported bang"
          placeholder={`Find among ${count(total, "imported bang")}`}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      )}
      {found.length > 0 && (
        <ul class="bangs small">
          {found.map(({ name, title, address }) => (
            <li title={address}>
              <code>!{name}</code> {title}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
