// Who gets what: guests, paired browsers and other sites.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Engine, pair, READING_REASON, results, search, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { Web } from "./support/web";

const web = await Web.start(["other.example"]);
const engine = await Engine.start("Library");
const privet = await Privet.start({ root: web.root }, engine.settings);
await privet.call("import", { path: writeHistory() });
await privet.call("finish_setup", {});
const browser = await startChromium(web);
const page = await browser.newPage();
after(() => Promise.all([browser.close(), privet.stop()]));

test("a guest gets plain results, sees nothing of the profile and teaches nothing", async () => {
  const before = await privet.call("export", { after: null });
  await page.goto(`${privet.origin}/search?q=jaguar`);
  assert.ok((await results(page)).length > 5);
  assert.deepEqual(engine.queries, ["jaguar"]);
  for (const personal of [READING_REASON, /own pages|Show private/]) {
    assert.doesNotMatch(await page.locator("body").innerText(), personal);
  }
  const link = page.locator(".result a").first();
  web.pages.set((await link.getAttribute("href")) ?? "", { body: "Opened" });
  await link.click();
  await page.getByText("Opened").waitFor();
  assert.deepEqual(await privet.call("export", { after: null }), before);
});

test("a private screen asks a guest for a code, and opens with the right one", async () => {
  await page.goto(`${privet.origin}/history`);
  const { code } = await privet.call("pairing_code", {});
  await page.getByLabel("Code").fill("AAAA-AAAA");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("wrong or used up").waitFor();
  await page.getByLabel("Code").fill(` ${code.toLowerCase()} `);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Big cats of the rainforest" }).waitFor();
  assert.deepEqual(await browser.cookies(), []);
});

test("a search that another site starts sends nothing until it is confirmed", async () => {
  web.pages.set("http://other.example/", { body: `<a href="${privet.origin}/search?q=mercury">Lure</a>` });
  engine.requests.length = 0;
  await page.goto("http://other.example/");
  await page.getByText("Lure").click();
  await page.getByText("Another site opened this search").waitFor();
  await page.reload();
  await page.getByText("Another site opened this search").waitFor();
  assert.deepEqual(engine.queries, []);
  await page.getByRole("button", { name: "Search for it" }).click();
  await results(page);
  assert.equal(engine.queries[0], "mercury");
});

test("the credential goes only to a Privet that proves it knows it", async () => {
  const credentials: unknown[] = [];
  // The last page has had its proof, and may still be calling.
  await page.goto("about:blank");
  await page.route("**/api/*", (route) => {
    credentials.push(route.request().headers().authorization);
    return route.request().url().endsWith("/prove") ? route.fulfill({ json: "00" }) : route.continue();
  });
  await page.goto(privet.origin);
  await page.getByRole("link", { name: "Pair this browser" }).waitFor();
  await page.unrouteAll();
  assert.deepEqual([...new Set(credentials)], [undefined]);
});

test("a revoked browser is a guest, until a link pairs it again", async () => {
  for (const { id } of await privet.call("paired_browsers", {})) await privet.call("revoke_browser", { id });
  await page.goto(privet.origin);
  await page.getByRole("link", { name: "Pair this browser" }).waitFor();
  await pair(page, privet);
  assert.equal(page.url(), `${privet.origin}/`);
  await search(page, "jaguar");
  await page.getByText(READING_REASON).first().waitFor();
});
