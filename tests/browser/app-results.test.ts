// What a results page has beside its list, against HTTPS engines behind the proxy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import axe from "axe-core";
import { pair, results, search } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { type Reply, Web } from "./support/web";

const web = await Web.start(["one.example", "two.example", "img.example"]);
const engine = (name: string) => `[[engines]]\nkind = "searxng"\nurl = "https://${name}.example"\ntimeout = 30\n`;
const privet = await Privet.start(web, engine("one") + engine("two"));
await privet.call("finish_setup", {});
const browser = await startChromium(web);
const page = await browser.newPage();
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

const json = (reply: object): Reply => ({ body: JSON.stringify({ results: [], ...reply }) });
const teapots = (from: number) =>
  [from, from + 1, from + 2].map((n) => ({
    url: `http://n${n}.example/`,
    title: `Teapot ${n}`,
    thumbnail_src: "https://img.example/pot.png",
  }));
const pageOf = (url: URL) => Number(url.searchParams.get("pageno") ?? 1);
const answers = (name: string, reply: (url: URL) => Reply) => web.pages.set(`https://${name}.example/search`, reply);
const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string) => page.getByText(text).first().waitFor();
const shows = (...titles: string[]) => eventually(async () => assert.deepEqual((await results(page)).sort(), titles));
const focused = (text: string) => eventually(async () => assert.equal(await page.locator(":focus").textContent(), text));

async function assertAccessible() {
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate<axe.AxeResults>("axe.run()")).violations, []);
}

beforeEach(async () => {
  answers("one", (url) => json({ results: teapots(3 * pageOf(url) - 2) }));
  answers("two", () => json({}));
  await page.goto(privet.origin);
  web.requests.length = 0;
});

test("answers, an infobox and related searches are shown, and a correction is one click", async () => {
  const infoboxes = [{ infobox: "Teapot", id: "https://wiki.example/", content: "A <b>vessel</b>." }];
  answers("two", () => json({ corrections: ["teapot"], suggestions: ["teapot lid"], infoboxes }));
  await search(page, "3 miles in km");
  await Promise.all(["3 miles = 4.828032 km", "A vessel.", "teapot lid"].map(sees));
  await assertAccessible();
  await press("teapot");
  await page.waitForURL(/q=teapot$/);
});

test("images come through Privet, and only on their tab", async () => {
  web.pages.set("https://img.example/pot.png", { body: readFileSync("src-tauri/icons/128x128.png") });
  await search(page, "teapot");
  const fetched = () => web.requests.filter(({ url }) => url.includes("img.example"));
  assert.deepEqual(fetched(), []);
  await press("Images");
  const drawn = "[...document.querySelectorAll('.result img')].filter((img) => img.naturalWidth).length";
  await eventually(async () => assert.equal(await page.evaluate(drawn), 3));
  assert.ok(fetched().length === 3 && fetched().every(({ headers }) => headers["user-agent"]?.startsWith("Privet/")));
  await focused("Images");
  await assertAccessible();
});

test("More stays when a lens has emptied the page, and reports its failure beside itself", async () => {
  await page.goto(`${privet.origin}/settings/searching`);
  await press("Add a lens");
  await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill("Pots");
  await page.getByRole("textbox", { name: "Sites" }).fill("n5.example");
  await press("Save");
  await page.getByRole("button", { name: "Change Pots" }).waitFor();
  await page.goto(privet.origin);
  await search(page, "glazed stoneware teapot care guide");
  await press("Pots");
  await sees("from the sites of the lens");
  await press("More results");
  await shows("Teapot 5");
  answers("one", () => ({ status: 502, body: "" }));
  await press("More results");
  await page.locator(".further").getByText("is out of order").waitFor();
});

test("the keyboard keeps its place after More, Block and Back", async () => {
  await search(page, "how to clean a cast iron teapot");
  await page.getByRole("button", { name: "More results" }).press("Enter");
  await focused("Teapot 4");
  await page.getByRole("button", { name: "More about Teapot 4" }).press("Enter");
  await page.getByRole("menuitem", { name: /^Block/ }).press("Enter");
  await focused("Teapot 5");
  web.pages.set("http://n5.example/", { body: "Tea" });
  await page.keyboard.press("Enter");
  await page.waitForURL("http://n5.example/");
  await page.goBack();
  await focused("Teapot 5");
});

test("a reload after a restart shows the results again", async () => {
  await search(page, "how to pour from a glass teapot");
  await page.waitForURL(/q=how/);
  await privet.stop();
  await privet.run();
  await page.reload();
  await shows("Teapot 1", "Teapot 2", "Teapot 3");
});

test("when a private query's one engine challenges, its own page and the next engine are offered", async () => {
  answers("one", () => ({ body: "<form id=captcha></form>" }));
  answers("two", () => json({ results: teapots(7) }));
  await search(page, "herpes symptoms treatment");
  await sees("Only one engine is asked");
  assert.match((await page.getByRole("link", { name: /Search at SearXNG/ }).getAttribute("href")) ?? "", /one\.example\/search\?q=herpes/);
  assert.equal(web.requests.filter(({ url }) => url.includes("two.example")).length, 0);
  await assertAccessible();
  await press("Ask SearXNG 2");
  await shows("Teapot 7", "Teapot 8", "Teapot 9");
});

test("the test of all engines says which engines answered, and leads on when no broad one did", async () => {
  for (const name of ["one", "two"]) answers(name, () => ({ status: 429, body: "Too Many Requests" }));
  await page.goto(`${privet.origin}/settings/engines`);
  await press("Test the engines");
  await Promise.all(["has its limiter on", "Get the extension"].map(sees));
  await assertAccessible();
  await press("Add an engine with a key");
  assert.equal(await page.getByRole("combobox", { name: "Kind" }).locator(":checked").textContent(), "Brave Search API");
});
