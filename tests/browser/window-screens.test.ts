// Every screen and dialog in the real window.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Engine, fromLibrary, writeHistory } from "./support/app";
import { furnish } from "./support/furnish";
import { play, type Step } from "./support/player";
import { eventually } from "./support/privet";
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

const xdotool = (...args: string[]) => window.desktop.run("xdotool", ...args);
const reach = (drawn: string, ...steps: Step[]) => window.evaluate(play, { name: drawn, steps, drawn }, 0);
const sees = (selector: string, pattern: RegExp) =>
  eventually(async () => assert.match((await window.texts(selector)).join("\n"), pattern), 30);

async function click(selector: string) {
  await window.point(selector);
  await xdotool("click", "1");
}

test("the slider follows the real pointer, is saved when let go, and moves by key", async () => {
  const slider = ".steering [type=range]";
  const level = async () => (await window.call("settings", {})).privacy.level;
  const thumb = () => window.evaluate((it) => document.querySelector<HTMLInputElement>(it)?.value, slider);
  await reach(slider, { go: "/topics" });
  await window.point(slider, sample.level / 4);
  await xdotool("mousedown", "1");
  await window.point(slider, 0.01);
  await eventually(async () => assert.equal(await thumb(), "0"), 30);
  assert.equal(await level(), sample.level);
  await xdotool("mouseup", "1");
  await eventually(async () => assert.equal(await level(), 0), 30);
  await sees(".toast", /./);
  await xdotool("key", "End");
  await eventually(async () => assert.deepEqual([await level(), await thumb()], [4, "4"]), 30);
});

test("a real click on a lock in the tree reaches the lock, and not the scrollbar", async () => {
  await reach("[role=treeitem]", { go: "/topics" });
  const marked = async () => JSON.stringify(await window.call("choices", { show_private: true }));
  const before = await marked();
  await window.point(".topic-tree li .clip");
  await window.point(".topic-tree li .lock");
  // The scrollbar widens once the pointer is near.
  await xdotool("sleep", "0.6", "click", "1");
  await eventually(async () => assert.notEqual(await marked(), before), 30);
  await window.press("Undo");
  await eventually(async () => assert.equal(await marked(), before), 30);
});

test("the treemap's areas follow the reading, and a real click leads into a tile and out again", async () => {
  await reach(".treemap", { go: "/topics" });
  const shares = await window.evaluate(() => {
    const area = (box: Element | null) => (box instanceof HTMLElement ? box.offsetWidth * box.offsetHeight : NaN);
    const tiles = [...document.querySelectorAll<HTMLElement>(".treemap > .tile")];
    return tiles.map((tile) => [tile.title, area(tile) / area(tile.parentElement)] as const);
  });
  const roots = (await window.call("topics", { show_private: false })).filter(({ path }) => !path.includes("/"));
  const total = roots.reduce((sum, { support }) => sum + support, 0);
  assert.equal(shares.length, roots.filter(({ support }) => support > 0).length);
  for (const [name, share] of shares) {
    const support = roots.find(({ path }) => path === name)?.support ?? NaN;
    assert.ok(Math.abs(share - support / total) < 0.02, `${name}: ${share}`);
  }
  await click(".tile[title=Astronomy]");
  await sees("[role=treeitem][aria-selected=true]", /^Astronomy$/);
  await sees(".topic-pages", /telescope/);
  await click(".crumbs button");
  await sees(".treemap > .tile > span", /Nature/);
});

test("what Copy takes can be pasted, and the calendar is saved as a file", async () => {
  await reach(".copyable", { go: "/settings/searching" });
  const [address] = await window.texts(".copyable code");
  await click(".copyable button");
  await sees(".toast:not(.error)", /./);
  await click("[name=address]");
  await xdotool("key", "ctrl+v");
  const pasted = () => document.querySelector<HTMLInputElement>("[name=address]")?.value;
  await eventually(async () => assert.equal(await window.evaluate(pasted), address), 30);

  await reach(".events li", { go: "/calendar" });
  await click("main .heading button");
  const saved = () => readFileSync(join(window.desktop.home, "privet.ics"), "utf8");
  await eventually(() => assert.match(saved(), /SUMMARY:Sourdough baking class/), 30);
});

test("what is no shortcut is refused, and one that the desktop refuses is not passed off as set", async () => {
  const save = (value: string) =>
    reach(".toast", { go: "/settings/general" }, { into: "[name=shortcut]", value }, { submit: "[name=shortcut]" });
  assert.match((await save("banana split")).faults.join(), /not a shortcut/);
  assert.equal((await window.call("settings", {})).desktop.shortcut, "");
  // This display's keyboard has no such key.
  await save("F24");
  await sees("main > .notice", /F24 does not work/);
});

test("leaving a circle whose folder is out of reach asks a second time", async () => {
  const [circle = assert.fail()] = await window.call("circles", {});
  await window.call("sync_circle", { id: circle.id });
  renameSync(circle.folder, `${circle.folder}-away`);
  const leave = [{ go: "/settings/circles" }, { press: "main .danger" }, { press: "dialog .danger" }];
  await reach("dialog[open]", ...leave);
  await sees("dialog", /club/);
  assert.equal((await window.call("circles", {})).length, 1);
  await click("dialog .danger");
  await eventually(async () => assert.deepEqual(await window.call("circles", {}), []), 30);
});
