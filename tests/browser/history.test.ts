// The History and Import screens.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pair, PLANTED, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["shop1.example"]);
const privet = await Privet.start({ root: web.root }, "engines = []");
const browser = await startChromium(web);
const page = await browser.newPage();
await privet.call("finish_setup", {});
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();

const isKeptInMemory = () => eventually(async () => assert.ok(await page.evaluate("history.state?.privateSearch")));

function file(name: string, content: string): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

const pick = (name: string, content: string) => page.locator("input[type=file]").setInputFiles(file(name, content));

test("an import says what went wrong until the next one, and its question outlasts a reload", async () => {
  await page.goto(`${privet.origin}/settings/import`);
  await pick("empty.csv", "url,title,time\n");
  await sees("there are no visits or bookmarks in it");
  await pick("empty.jsonl", "");
  await page.getByRole("heading", { name: "Nothing was imported" }).waitFor();
  await pick("cut.json", '{"Browser History": [{"url": ');
  await sees("it breaks off before its end");

  await pick("dates.csv", "url,title,time\nhttps://a.example/,Kilns,01/02/2026 10:00\n");
  await sees("One question about the dates");
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.reload();
  await sees("What does 01/02 mean");
  assert.doesNotMatch(await page.getByRole("main").innerText(), /--dates|`/);
  await press("1 February");
  await sees("Import finished");
  assert.match((await privet.call("export", { after: null })).lines, /2026-02-01/);
});

test("earlier visits of the same day get no second heading", async () => {
  const teapot = (_: unknown, number: number) => ({
    url: `http://shop${number % 2}.example/${number}`,
    title: `Glass teapot ${number}`,
    text: "It holds one litre.",
    time: new Date(2026, 5, 1, 12, number),
  });
  await privet.call("import", { path: file("teapots.json", JSON.stringify(Array.from({ length: 70 }, teapot))) });
  await page.goto(`${privet.origin}/history`);
  await press("Earlier visits");
  await sees("Kilns");
  assert.equal(await page.locator("h2.day").count(), 2);
});

test("a date narrows the history as soon as it is whole", async () => {
  await page.getByLabel("Time").selectOption("Between dates…");
  await page.getByLabel("To", { exact: true }).fill("2026-03-01");
  await sees("1 page found");
  await sees("Kilns");
  await press("Clear filters");
  await sees("Glass teapot 69");
});

test("a long forget lists a few pages, and the others on request", async () => {
  await page.getByRole("button", { name: "More about Glass teapot 69" }).click();
  await page.getByRole("menuitem", { name: "Forget shop1.example" }).click();
  await sees("And 30 more.");
  await press("List more");
  await page.getByRole("dialog").getByText("Glass teapot 1", { exact: true }).waitFor();
  await press("Cancel");
});

test("Back keeps the search, its filters and its place, but not a private search", async () => {
  await privet.call("import", { path: writeHistory() });
  const box = page.getByRole("searchbox");
  await box.fill("glas teapots");
  await page.getByLabel("Site").fill("shop1.example");
  await page.keyboard.press("Enter");
  await sees("35 pages found");
  await press("Next matches");
  await sees("showing 26 to 35");
  await page.getByRole("link", { name: "Kept text" }).first().click();
  await page.getByRole("article").getByText("It holds one litre.").waitFor();
  await press("Back");
  await sees("showing 26 to 35");
  await page.reload();
  await sees("showing 26 to 35");
  assert.equal(await box.inputValue(), "glas teapots");

  await press("Clear filters");
  await box.fill(`${PLANTED} diabetes`);
  await sees("2 matches are hidden");
  await isKeptInMemory();
  await page.reload();
  await sees("left out until you press");
  assert.equal(await box.inputValue(), "");
  assert.doesNotMatch(await page.evaluate<string>("location.href + JSON.stringify(history.state)"), /diabetes/);

  await press("Show private");
  await box.fill(`${PLANTED} diabetes`);
  await sees("2 pages found");
  await press("Hide private");
  await sees("left out until you press");
  assert.equal(await box.inputValue(), "");
});

test("typing is answered with no pause, by one call at a time, and nothing of a private search is kept", async () => {
  await page.clock.install();
  await page.goto(`${privet.origin}/history`);
  await sees("left out until you press");
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.evaluate(`{
    const replace = history.replaceState.bind(history);
    window.kept = [];
    history.replaceState = (state, title) => (kept.push(state), replace(state, title));
  }`);
  const asked: string[] = [];
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/search_history", async (route) => {
    asked.push((route.request().postDataJSON() as { words: string }).words);
    await released;
    await route.continue();
  });
  const box = page.getByRole("searchbox");
  await box.pressSequentially("glass");
  release();
  await sees("70 pages found");
  assert.deepEqual(asked, ["gl", "glass"]);

  await box.fill(`${PLANTED} diabetes`);
  await sees("2 matches are hidden");
  await page.clock.resume();
  await isKeptInMemory();
  assert.doesNotMatch(await page.evaluate<string>("JSON.stringify(kept)"), /words/);
});
