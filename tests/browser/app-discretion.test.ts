// What a search leaves behind, on the screen and in the profile.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import type { Page } from "playwright-core";
import { Engine, pair, results, search } from "./support/app";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { Web } from "./support/web";

const HEALTH = "insulin dosage for diabetes";
const RESULT = "http://other.example/";

const web = await Web.start(["other.example"]);
web.pages.set(RESULT, { body: "Opened" });
const engine = await Engine.start("Library");
engine.answer = (request) => [{ url: RESULT, title: `All about ${request.get("q")}`, content: "" }];
const privet = await Privet.start({ root: web.root }, engine.settings);
await privet.call("finish_setup", {});
const browser = await startChromium(web);
let page: Page;
after(() => Promise.all([browser.close(), privet.stop()]));

beforeEach(async () => {
  await page?.close();
  page = await browser.newPage();
  await page.goto(privet.origin);
});

const stored = async () => (await privet.call("export", { after: null, searches: true })).lines;
const noTrace = () => page.getByLabel("Leave no trace");

async function assertHidden(word: RegExp) {
  await page.getByText("This search is hidden").waitFor();
  const box = await page.getByRole("combobox", { name: "Search", exact: true }).inputValue();
  assert.doesNotMatch([page.url(), await page.title(), box, await page.locator("body").innerText()].join(), word);
}

async function openResult() {
  await page.locator(".result h2 a").click();
  await page.getByText("Opened").waitFor();
}

test("an unpaired browser keeps a query out of the address and the title", async () => {
  await search(page, HEALTH);
  assert.doesNotMatch(page.url() + (await page.title()), /insulin/);
  await page.goto(`${privet.origin}/search?q=${HEALTH}`);
  await results(page);
  await page.reload();
  await assertHidden(/insulin/);
  await pair(page, privet);
});

test("Back, Forward, reload and “Hide private” hide a private search", async () => {
  await search(page, HEALTH);
  await page.goBack();
  await page.goForward();
  await assertHidden(/insulin/);
  await page.getByRole("button", { name: "Show this search" }).click();
  await openResult();
  await page.goBack();
  await assertHidden(/insulin/);
  await page.getByRole("button", { name: "Show private" }).click();
  assert.deepEqual(await results(page), [`All about ${HEALTH}`]);
  await page.reload();
  await assertHidden(/insulin/);

  await search(page, HEALTH);
  await page.getByRole("button", { name: "Show private" }).click();
  await page.getByRole("button", { name: "Hide private" }).click();
  await assertHidden(/insulin/);
});

test("“Leave no trace” stays on until it is switched off, and nothing is learned meanwhile", async () => {
  await search(page, "chess openings");
  const before = await stored();
  await noTrace().check();
  await page.getByLabel("Time").selectOption("Past week");
  await page.waitForURL(`${privet.origin}/search`);
  await results(page);
  await page.reload();
  await assertHidden(/chess/);
  await page.goBack();
  await results(page);
  assert.ok(await noTrace().isChecked());
  await page.goto(`${privet.origin}/search?q=telescopes`);
  await results(page);
  assert.equal(await stored(), before);

  await noTrace().uncheck();
  await page.goto(`${privet.origin}/search?q=telescopes`);
  await results(page);
  const learned = await stored();
  assert.match(learned, /telescopes/);
  await noTrace().check();
  await openResult();
  await page.goBack();
  await results(page);
  assert.ok(await noTrace().isChecked());
  assert.equal(await stored(), learned);
});
