// One person's first hour in the real window. The tests follow on from each other.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Engine, PLANTED, READING_REASON, writeHistory } from "./support/app";
import { eventually } from "./support/privet";
import { freePort, scratchFolder } from "./support/web";
import { DesktopWindow, ENTER } from "./support/window";

const engine = await Engine.start("Library");
const folder = scratchFolder();
writeFileSync(join(folder, "config.toml"), `port = ${await freePort()}\n${engine.settings}`);
const window = await DesktopWindow.open(["--data-dir", folder]);
after(() => window.close());

const sees = (selector: string, pattern: RegExp) =>
  eventually(async () => assert.match((await window.texts(selector)).join("\n"), pattern), 30);

async function search(query: string) {
  await window.press("Search");
  await window.type("Search", query + ENTER);
  await sees(".results[aria-busy=false]", /./);
}

test("the first run imports, shows what was learned and names the engines, and sends nothing", async () => {
  await sees("main", /The language model is ready/);
  await window.press("Continue");
  await window.type("Path of a file or folder", writeHistory() + ENTER);
  await sees(".counts", /[1-9]\d* not private[1-9]\d* private/);
  await window.press("Continue");
  await sees(".bars", /Wildlife/);
  await sees("main", /Your searches will go to Library/);
  await window.press("Start searching");
  await sees(".hero", /Ranked on this machine/);
  assert.deepEqual(engine.queries, []);
});

test("a search puts the reader's meaning first, and shows exactly what was sent", async () => {
  await search("jaguar");
  const [first] = await window.texts(".result");
  assert.match(first ?? "", /cat|cubs|wild/i);
  assert.match(first ?? "", READING_REASON);
  assert.deepEqual([...new Set(engine.queries)], ["jaguar"]);
  assert.match((await window.texts(".strip > summary"))[0] ?? "", /Only your query was sent/);
  assert.match((await window.texts(".offer button"))[0] ?? "", /^Also search jaguar \w/);
});

test("a result opens in the system's browser, and the window stays", async () => {
  const [title = ""] = await window.texts(".result h2");
  await window.press(title);
  await eventually(() => assert.match(window.opened.join(), /^http:\/\/site\d+\.example\/\d+$/));
  assert.equal((await window.texts(".result h2"))[0], title);
});

test("History takes typing at once, and a word narrows it to the topic that fits", async () => {
  await window.press("History");
  await sees(".history", /sourdough/i);
  assert.equal(await window.evaluate(() => document.activeElement?.ariaLabel), "Search your pages");
  await window.type("Topic", `wildlife${ENTER}`);
  await eventually(
    async () => assert.match((await window.texts(".page-row")).join(), /^(?![^]*sourdough)[^]*tiger/i),
    30,
  );
  assert.equal(
    await window.evaluate(() => document.querySelector<HTMLInputElement>(".topic-filter input")?.value),
    "Nature › Wildlife",
  );
});

test("marking a topic keeps it out of the next search", async () => {
  await window.press("Topics");
  await window.type("Find a topic", `nature${ENTER}`);
  await sees("[role=treeitem][aria-selected=true]", /^Nature$/);
  await window.type("Topics", " ");
  await sees(".toast", /Nature is private now/);
  engine.requests.length = 0;
  await search("jaguar");
  assert.deepEqual([...new Set(engine.queries)], ["jaguar"]);
  assert.deepEqual(await window.texts(".offer button"), []);
  assert.doesNotMatch((await window.texts("main")).join(), READING_REASON);
});

test("a download is saved, and the window says where", async () => {
  await window.press("Settings");
  await window.press("Browsers");
  await window.press("privet-chromium.zip");
  await sees(".toast", /Saved .*privet-chromium\.zip/);
  const [, file = ""] = /Saved (.*\.zip)/.exec((await window.texts(".toast")).join()) ?? [];
  assert.equal(readFileSync(file, "latin1").slice(0, 2), "PK");
});

test("a second launch raises this window, with private things hidden again", async () => {
  await window.press("History");
  await window.press("Show private");
  await sees("main", new RegExp(PLANTED));
  assert.equal(await window.launchAgain(["--data-dir", folder]), 0);
  await sees(".hero", /Search/);
  await sees("header", /Show private/);
});

test("raising the window selects what was half typed, so that a new query takes its place", async () => {
  await window.type("Search", "half");
  assert.equal(await window.launchAgain(["--data-dir", folder]), 0);
  const selected = () => {
    const box = document.activeElement as HTMLInputElement;
    return box.value.slice(box.selectionStart ?? 0, box.selectionEnd ?? 0);
  };
  await eventually(async () => assert.equal(await window.evaluate(selected), "half"), 30);
});
