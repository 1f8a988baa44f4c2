import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { Engine, type Entry, fromLibrary, pair, results, search, watchCalls, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { Web } from "./support/web";

const web = await Web.start(["other.example"]);
const [engine, second] = await Promise.all([Engine.start("Library"), Engine.start("Second")]);
const privet = await Privet.start({ root: web.root }, engine.settings + second.settings);
await privet.call("import", { path: writeHistory() });
await privet.call("finish_setup", {});
const browser = await startChromium(web);
const page = await browser.newPage();
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

beforeEach(async () => {
  await page.goto(privet.origin);
  await page.mouse.move(0, 0);
  for (const each of [engine, second]) each.requests.length = 0;
  engine.answer = undefined;
  second.answer = () => [];
});

const shows = (check: (titles: string[]) => void) => eventually(async () => check(await results(page)), 20);
const numbered = (from: number, count: number): Entry[] =>
  Array.from({ length: count }, (_, index) => ({
    url: `http://n${from + index}.example/`,
    title: `Teapot ${from + index}`,
    content: "Glazed stoneware for brewing green tea.",
  }));

async function pick(result: number, item: RegExp) {
  await page.locator(".result").nth(result).getByRole("button").click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("a hint leaves only when its button is pressed, and the strip says what has left", async () => {
  await search(page, "jaguar");
  assert.match(await page.locator(".strip > summary").innerText(), /^Only your query was sent, to Library and Second\.$/);
  assert.deepEqual([...new Set(engine.queries)], ["jaguar"]);
  const offered = await page.locator(".offer em").innerText();
  await page.getByRole("button", { name: `Also search ${offered}` }).click();
  assert.equal(await page.locator(".strip > summary code").innerText(), offered);
  assert.equal(engine.queries.at(-1), offered);
  assert.equal(await page.locator(".offer").count(), 0);
});

test("a switch gives the engine's own order", async () => {
  const titles = await search(page, "jaguar");
  const given = fromLibrary(new URLSearchParams({ q: "jaguar" })).map(({ title }) => title);
  assert.notDeepEqual(titles, given);
  await page.getByLabel("Engines’ order").check();
  await shows((titles) => assert.deepEqual(titles, given));
});

test("by keyboard alone a result is opened, and Back returns the same page with no request", async () => {
  await page.getByRole("search").waitFor();
  await page.keyboard.type("crane");
  await page.keyboard.press("Enter");
  const titles = await results(page);
  const sent = engine.queries;
  for (const key of ["j", "ArrowDown", "j", "j", "j", "j", "k"]) await page.keyboard.press(key);
  const [url, scroll] = [await page.locator(".result a:focus").getAttribute("href"), await page.evaluate("scrollY")];
  assert.equal(await page.locator(".result a:focus").textContent(), titles[4]);
  web.pages.set(url ?? "", { body: "Opened" });
  await page.keyboard.press("Enter");
  await page.getByText("Opened").waitFor();
  await eventually(async () => assert.ok((await privet.pagesRead()).some((visit) => visit.url === url)));
  assert.equal(web.requests.find((request) => request.url === url)?.headers.referer, undefined);
  await page.goBack();
  assert.deepEqual(await results(page), titles);
  assert.equal(await page.evaluate("scrollY"), scroll);
  assert.deepEqual(engine.queries, sent);

  await page.keyboard.press("/");
  await page.keyboard.type("cra");
  await page.getByRole("option", { name: "crane", exact: true }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows((again) => assert.equal(again[0], titles[4]));
});

/** The engine answers once the function that this gives is called. */
function holdBack(slow: Engine): (entries: Entry[]) => void {
  let answer: (entries: Entry[]) => void = () => undefined;
  const late = new Promise<Entry[]>((resolve) => (answer = resolve));
  slow.answer = () => late;
  return answer;
}

test("a late engine moves nothing under the pointer", async () => {
  engine.answer = () => numbered(0, 4);
  const answer = holdBack(second);
  await page.getByRole("search").getByRole("combobox").fill("teapot");
  await page.keyboard.press("Enter");
  await page.getByText("Waiting for Second").waitFor();
  const aimedAt = page.getByRole("link", { name: "Teapot 1" });
  await aimedAt.hover();
  const place = await aimedAt.boundingBox();
  answer([...numbered(3, 1), ...numbered(9, 1)]);
  assert.deepEqual(
    await results(page),
    [0, 1, 2, 3, 9].map((number) => `Teapot ${number}`),
  );
  assert.deepEqual(await aimedAt.boundingBox(), place);
  await page.reload();
  assert.equal((await results(page))[0], "Teapot 0");
  await page.getByRole("button", { name: "Sort in late results" }).click();
  await shows((titles) => assert.equal(titles[0], "Teapot 3"));
});

test("first results are drawn while an engine is awaited, and its results are sorted in below the screen", async () => {
  engine.answer = () => numbered(100, 25);
  const answer = holdBack(second);
  await page.getByRole("search").getByRole("combobox").fill("stoneware teapot for green tea");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Teapot 100" }).waitFor();
  assert.match(await page.locator(".strip > summary").innerText(), /to Library\. Privet is also asking Second\.$/);
  const seen = await page.$$eval(".result", (all) => all.filter((it) => it.getBoundingClientRect().top < innerHeight).length);
  answer(numbered(124, 1));
  const titles = numbered(100, 24).map(({ title }) => title);
  assert.deepEqual(await results(page), titles.toSpliced(seen, 0, "Teapot 124"));
});

test("sites are blocked and pinned, and results rejected, each with undo and no request", async () => {
  engine.answer = () => numbered(20, 4);
  const titles = await search(page, "kettle");
  const sent = engine.queries;
  const undo = async () => {
    await page.getByRole("button", { name: "Undo" }).waitFor();
    await page.keyboard.press("Control+z");
    await shows((now) => assert.deepEqual(now, titles));
  };
  await pick(0, /^Block/);
  await shows((now) => assert.deepEqual(now, titles.slice(1)));
  await undo();
  await pick(3, /^Pin/);
  await shows((now) => assert.equal(now[0], titles[3]));
  await undo();
  await page.evaluate("scrollTo(0, 0)");
  await pick(0, /Not what I meant/);
  await shows((now) => assert.equal(now.at(-1), titles[0]));
  assert.deepEqual(await page.evaluate("[scrollY, document.activeElement.textContent]"), [0, (await results(page))[0]]);
  await undo();
  assert.deepEqual(engine.queries, sent);
});

test("filters reach the engine, and more results repeat nothing", async () => {
  engine.answer = (request) => numbered(request.has("pageno") ? 38 : 30, 10);
  await search(page, "saucer");
  await page.getByLabel("Time").selectOption("Past week");
  await page.waitForURL(/time=week/);
  await results(page);
  await page.getByRole("button", { name: "More results" }).click();
  await shows((titles) =>
    assert.deepEqual(
      titles,
      numbered(30, 18).map(({ title }) => title),
    ),
  );
  assert.deepEqual([engine.requests.at(-1)?.get("time_range"), engine.requests.at(-1)?.get("pageno")], ["week", "2"]);
});

test("a bang goes to its site, and no engine is asked", async () => {
  await privet.call("choose", [{ kind: "bang", name: "maps", address: "http://maps.example/?q={q}" }]);
  web.pages.set("http://maps.example/", { body: "A map" });
  await page.goto(`${privet.origin}/search?q=${encodeURIComponent("tea & cake !MAPS")}`, { waitUntil: "commit" });
  await page.waitForURL("http://maps.example/?q=tea%20%26%20cake");
  assert.deepEqual(engine.queries, []);
  await page.goto(`${privet.origin}/search?q=apple`);
  await page.getByRole("button", { name: "Maps" }).click();
  await page.waitForURL("http://maps.example/?q=apple");
});

test("markup in a query or a result stays text", async () => {
  engine.answer = () => [
    { url: "http://markup.example/%3Cb%3E%E0", title: "<img src=x> pot", content: "<b>1</b> < 2" },
  ];
  assert.deepEqual(await search(page, "<i>pot</i>"), ["<img src=x> pot"]);
  assert.equal(await page.locator("main :is(img, i, b)").count(), 0);
});

test("a failing engine is named with its own site, and never looks like no results", async () => {
  engine.answer = () => 500;
  await search(page, "spoon");
  assert.match(
    (await page.getByRole("link", { name: "Search at Library itself" }).getAttribute("href")) ?? "",
    /q=spoon/,
  );
  assert.doesNotMatch(await page.locator("main").innerText(), /found nothing/);
});

test("what is typed before the first frame is drawn stays in the box", async () => {
  const early = await browser.newPage();
  await early.addInitScript(`new MutationObserver((_, observer) => {
    const box = document.querySelector(".search-box input");
    if (!box) return;
    observer.disconnect();
    box.value = "spoon";
    box.dispatchEvent(new Event("input"));
  }).observe(document, { childList: true, subtree: true })`);
  const settled = watchCalls(early);
  await early.goto(privet.origin);
  const box = early.getByRole("combobox", { name: "Search", exact: true });
  await box.waitFor();
  await settled();
  assert.equal(await box.inputValue(), "spoon");
  await early.close();
});
