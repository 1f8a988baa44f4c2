// Every screen and dialog in the real window.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Engine, fromLibrary, writeHistory } from "./support/app";
import { furnish } from "./support/furnish";
import { play } from "./support/player";
import { actions } from "./support/screens";
import { scratchFolder } from "./support/web";
import { DesktopWindow } from "./support/window";

const engine = await Engine.start("Library");
engine.answer = (request) => fromLibrary(request).map((it) => ({ ...it, url: `${it.url}/${request.get("pageno")}` }));
const folder = scratchFolder();
writeFileSync(join(folder, "config.toml"), engine.settings);
const window = await DesktopWindow.open(["--data-dir", folder, "--port", "0"]);
after(() => window.close());

/** Enough for lists to have a second part. */
function writeNotes(): string {
  const note = (_: unknown, number: number) => ({
    url: `https://birds.example/${number}`,
    title: `Birdwatching diary, day ${number}`,
    time: new Date(Date.now() - (number + 5) * 86_400_000),
  });
  const file = join(scratchFolder(), "notes.jsonl");
  writeFileSync(file, Array.from({ length: 60 }, (...at) => JSON.stringify(note(...at))).join("\n"));
  return file;
}

for (const path of [writeHistory(), writeNotes()]) await window.call("import", { path });
await window.call("finish_setup", {});
const sample = { query: "jaguar", words: "birdwatching", ...(await furnish(window)) };
await window.evaluate(() => dispatchEvent(new Event("focus")));

const reached = new Set<string>();
for (const action of actions(sample)) {
  test(`${action.name} is drawn without a fault`, async () => {
    const { faults, path } = await window.evaluate(play, action, 0);
    reached.add(path);
    assert.deepEqual(faults, []);
  });
}

test("the table reaches every route", () => {
  const routes = readFileSync(new URL("../../ui/app/shell/routes.tsx", import.meta.url), "utf8");
  const paths = [...routes.matchAll(/path: "(.*?)"/g)].map(([, path = ""]) => path);
  assert.ok(paths.length > 20);
  assert.deepEqual(
    paths.filter((path) => !reached.has(path)),
    [],
  );
});
