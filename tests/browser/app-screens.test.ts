// Promise 2, the editor, the settings, and every screen's accessibility.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { Engine, pair, PLANTED, results, search, watchCalls, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["other.example"]);
const engine = await Engine.start("Library");
const privet = await Privet.start({ root: web.root }, engine.settings);
const browser = await startChromium(web);
const page = await browser.newPage();
const settled = watchCalls(page);
const errors: string[] = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();

async function open(name: string) {
  await page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  await settled();
}

async function forEveryScreen(check: (name: string) => Promise<void>) {
  for (const navigation of ["Main", "Settings"]) {
    for (const name of await page.getByRole("navigation", { name: navigation }).getByRole("link").allTextContents()) {
      await open(name);
      await check(name);
    }
  }
}

/** By axe in light, by its contrast rule in dark, and at a phone's width. */
async function assertUsable(screen: string) {
  await settled();
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const [colorScheme, options] of [
    ["dark", { runOnly: ["color-contrast"] }],
    ["light", {}],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(${JSON.stringify({ ...options, resultTypes: ["violations"] })})`,
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${screen}, ${colorScheme}: ${id} at ${nodes[0]?.html}`),
      [],
    );
  }
  await page.setViewportSize({ width: 360, height: 720 });
  assert.equal(
    await page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"),
    0,
    `${screen} is too wide`,
  );
  await page.setViewportSize({ width: 1280, height: 720 });
  assert.deepEqual(errors, []);
}

test("the first run works in a browser, with a picked file", async () => {
  for (const step of ["welcome", "import", "learned"]) {
    if (step === "welcome") {
      await page.getByText("Restore a backup").click();
      const button = page.getByRole("button", { name: "Restore", exact: true });
      const [restore, onward] = [() => button.boundingBox(), () => page.locator(".onward").boundingBox()];
      await eventually(async () => assert.ok(((await restore())?.y ?? Infinity) + 30 < ((await onward())?.y ?? 0)));
    }
    if (step === "import") {
      await page.locator("input[type=file]").setInputFiles(writeHistory());
      await page.getByText("Import finished").waitFor({ timeout: 90_000 });
    }
    if (step === "learned") {
      await page.locator(".bars").getByText("Nature › Wildlife").waitFor();
      assert.doesNotMatch(await page.locator(".bars").innerText(), /Health/);
    }
    await assertUsable(step);
    await press(/Continue|Start searching/);
  }
  await sees("Ranked on this machine");
});

test("a private word stays off every screen until it is asked for", async () => {
  const assertHidden = async (screen: string) => {
    await settled();
    assert.ok(!(await page.content()).includes(PLANTED) && !page.url().includes(PLANTED), screen);
  };
  await privet.call("choose", [{ kind: "private_word", word: `${PLANTED}s`, private: true }]);
  engine.answer = () => [
    { url: "http://pills.example/", title: "Insulin and diabetes treatment", content: "Blood sugar and dosage." },
  ];
  await search(page, `${PLANTED} diabetes dosage`);
  assert.ok(!(page.url() + (await page.title())).includes(PLANTED));
  await forEveryScreen(assertHidden);

  await open("Search");
  await page.keyboard.type(PLANTED.slice(0, 4));
  await assertHidden("suggestions");
  await search(page, "insulin dosage");
  await assertHidden("results");
  engine.answer = undefined;
  for (const screen of [undefined, "Topics", "History", "Sent"]) {
    if (screen) await open(screen);
    await press("Show private");
    await sees(PLANTED);
    await press("Hide private");
    assert.ok(!(await page.content()).includes(PLANTED), screen);
  }
  await press("Show private");
  await page.reload();
  await assertHidden("after a reload");
});

test("a private query waits for a word when the route says so, and a no-trace search leaves none", async () => {
  await open("Settings");
  await page.getByText("Ask me each time").click();
  await sees("Saved.");
  await open("Search");
  engine.requests.length = 0;
  await search(page, "chest pain at night");
  await assertUsable("held query");
  assert.deepEqual(engine.queries, []);
  await press("Send it");
  await eventually(() => assert.deepEqual(engine.queries, ["chest pain at night"]));
  await results(page);

  await page.getByLabel("Leave no trace").check();
  assert.ok((await search(page, "python")).length);
  assert.equal(page.url(), `${privet.origin}/search`);
  await page.getByLabel("Leave no trace").uncheck();
  assert.doesNotMatch(
    (await privet.call("export", { after: null, searches: true })).lines,
    /q=python|"title":"python"/,
  );
});

test("a topic is marked by keyboard, the tried query follows, and undo takes it back", async () => {
  await open("Topics");
  engine.requests.length = 0;
  await page.getByLabel("Query to try").fill("jaguar");
  const hint = page.locator(".preview code", { hasText: "wildlife" });
  await hint.waitFor();
  await page.getByLabel("Find a topic").focus();
  await page.keyboard.type("wildlife");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Space");
  // The offer to undo stays while it is pointed at. A real pointer would slip off when the window is narrowed.
  await page.locator(".toast", { hasText: "Undo" }).dispatchEvent("mouseenter");
  await hint.waitFor({ state: "detached" });
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await sees("It is private because Nature › Wildlife is");
  await assertUsable("editor with a mark");
  await page.keyboard.press("Control+z");
  await hint.waitFor();
  assert.deepEqual(engine.queries, []);
});

test("a page is corrected, made private and forgotten from the history", async () => {
  const row = page.locator(".page-row", { hasText: "How the solar system formed" });
  const pick = async (item: string) => {
    await row.getByRole("button").click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await open("History");
  await page.getByRole("searchbox").fill("asteroids comets");
  await row.locator("mark").first().waitFor();
  await pick("Correct the topic");
  await assertUsable("dialog");
  await page.getByLabel("It is about").fill("Nature/Birds");
  await page.keyboard.press("Enter");
  await row.getByText("Nature › Birds (set by you)").waitFor();
  await pick("Make this page private");
  await page.locator(".toast", { hasText: "Undo" }).dispatchEvent("mouseenter");
  await row.waitFor({ state: "detached" });
  await press("Undo");
  await pick("Forget this page");
  await press("Forget");
  await sees("Forgot 1 visit");
  assert.doesNotMatch((await privet.call("export", { after: null })).lines, /How the solar system formed/);
});

test("a pasted list keeps the lines that it could not read, and a backup is written and restored", async () => {
  await open("Settings");
  await open("Sites");
  await page.getByLabel("One site, or a pasted list").fill("*://*.a.example/*\nnot a site\n0.0.0.0 b.example");
  await press("Add");
  await sees("Blocked 2 sites.");
  assert.equal(await page.getByLabel("One site, or a pasted list").inputValue(), "not a site");

  await open("Your data");
  const file = join(scratchFolder(), "all.backup");
  await page.getByLabel("New file").fill(file);
  for (const field of await page.getByLabel("passphrase").all()) await field.fill("correct horse");
  await press("Back up");
  await page.getByText("The backup is in").waitFor({ timeout: 90_000 });
  await page.locator("input[type=file]").setInputFiles(file);
  await press("Restore");
  await page.getByText("The backup is restored.").waitFor({ timeout: 90_000 });
});

test("the visits are exported to a new file, and never over an old one", async () => {
  await page.goto(`${privet.origin}/settings`);
  await page.getByRole("navigation", { name: "Settings" }).waitFor();
  await open("Your data");
  const file = join(scratchFolder(), "visits.jsonl");
  await page.getByLabel("File to export to").fill(file);
  await press("Export");
  await sees("Your visits are in");
  assert.equal(readFileSync(file, "utf8"), (await privet.call("export", { after: null, searches: true })).lines);
  await settled();
  await page.getByLabel("File to export to").fill(file);
  await press("Export");
  await sees("is already there");
});

test("every screen passes axe, light and dark, and fits a phone", async () => {
  await press("Show private");
  await forEveryScreen(assertUsable);
  await open("Search");
  await page.keyboard.type("big");
  await page.getByRole("option").first().waitFor();
  await assertUsable("suggestions");
  await search(page, "python");
  await page.locator(".strip > summary").click();
  await page.locator(".result").getByRole("button").first().click();
  await assertUsable("results");
});

test("a local document opens in the reader", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "tea & <cake>.txt"), "Oolong notes\n\nSteep oolong for <b>three</b> minutes.");
  await privet.call("change_settings", { engines: [{ kind: "local", path: folder, enabled: true }] });
  await open("Search");
  await search(page, "oolong");
  await page.locator(".result a").click();
  await sees("Steep oolong for <b>three</b> minutes.");
  await assertUsable("reader");
});

test("neither a toast nor the legibility button covers what the user is at", async () => {
  await page.goto(`${privet.origin}/topics?topic=Arts`);
  const toggle = page.getByRole("switch", { name: /^Private/ });
  await toggle.waitFor();
  await settled();
  await page.setViewportSize({ width: 1180, height: Math.round(((await toggle.boundingBox())?.y ?? 0) + 50) });
  await toggle.click();
  const [toast, used] = [await page.locator(".toast").boundingBox(), await toggle.boundingBox()];
  assert.ok(toast && used && toast.y + toast.height < used.y);
  await press("Undo");

  await privet.call("legibility_edit", { action: "start_from", preset: "ageing" });
  await page.goto(privet.origin);
  await search(page, "oolong");
  const [button, list] = [await page.locator(".opener").boundingBox(), await page.locator(".results").boundingBox()];
  assert.ok(button && list && button.x > list.x + list.width);
});
