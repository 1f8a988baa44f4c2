// The list of engines, against an HTTPS engine behind the proxy.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { Web } from "./support/web";

const KEY = "zq9secretkey";
const web = await Web.start(["search.example"]);
const answer = { body: JSON.stringify({ results: [{ url: "https://a.example/", title: "Water" }] }) };
web.pages.set("https://search.example/search", answer).set("https://forged.example/search", answer);
web.pages.set("http://wall.example/search", { body: "<form id=captcha></form>" });
const privet = await Privet.start(web, `[[engines]]\nkind = "brave"\nurl = "http://wall.example"`);
await privet.call("finish_setup", {});
const browser = await startChromium(web);
const page = await browser.newPage();
await page.goto((await privet.call("pairing_code", {})).link);
await page.getByText("This browser is paired.").waitFor();
await page.goto(`${privet.origin}/settings/engines`);
await page.evaluate(axe.source);
after(() => Promise.all([browser.close(), privet.stop()]));

const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string) => page.getByText(text).first().waitFor();
const asked = (host: string) => web.requests.filter(({ url }) => new URL(url).host === host);
const listed = async () => (await privet.call("engines", {})).engines;

async function choose(engine: string, item: string) {
  await press(`Change ${engine}`);
  await page.getByRole("menuitem", { name: item }).click();
}

async function assertAccessible() {
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  assert.deepEqual(violations, []);
}

test("an engine is tested before it is added, and a wrong certificate gets no query", async () => {
  await press("Add an engine");
  await page.getByRole("textbox", { name: "Address" }).fill("https://forged.example");
  await page.getByLabel("Key (optional)").fill(KEY);
  await press("Test");
  await sees("a certificate that this system does not trust");
  assert.deepEqual(asked("forged.example"), []);

  await page.getByRole("textbox", { name: "Address" }).fill("https://search.example");
  await press("Test");
  await sees("SearXNG gave 1 result");
  await assertAccessible();
  await press("Add");
  await page.getByRole("switch", { name: "SearXNG" }).waitFor();
});

test("a blocked engine says so, and for how long it is left alone", async () => {
  await press("Test Brave");
  await sees("asked for a CAPTCHA");
  await sees("Left alone until");
  await assertAccessible();
});

test("an edit keeps the key, which the page never holds", async () => {
  await choose("SearXNG", "Edit");
  assert.equal(await page.getByLabel("Key (optional)").inputValue(), "");
  await page.getByRole("textbox", { name: "Name" }).fill("Home");
  await press("Save");
  await press("Test Home");
  await sees("Home gave 1 result");
  assert.deepEqual(asked("search.example").map(({ headers }) => headers.authorization), [`Bearer ${KEY}`, `Bearer ${KEY}`]);
});

test("engines are ordered, switched and removed", async () => {
  await choose("Home", "Move up");
  await page.locator(".engines > li").first().filter({ hasText: "Home" }).waitFor();
  await page.getByRole("switch", { name: "Home Gets private queries" }).click();
  await page.getByRole("switch", { name: "Brave Gets private queries" }).waitFor();
  await choose("Brave", "Remove");
  await press("Remove");
  await sees("No engine is switched on");
  assert.deepEqual((await listed()).map(({ label }) => label), ["Home"]);
});
