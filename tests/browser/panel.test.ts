import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import type { BrowserContext, Page } from "playwright-core";
import { fromLibrary, PLANTED, writeHistory } from "./support/app";
import { builtExtension, extensionOrigin, pairFirefox, withExtension } from "./support/connect";
import { Firefox } from "./support/marionette";
import { eventually, Privet } from "./support/privet";
import { bing, ENGINE_PAGES, panelFrame, panelOf, plain, titlesIn } from "./support/results-pages";
import { Web } from "./support/web";

// Each of three Privets and three browsers tidies up on exit.
process.setMaxListeners(20);

const BING = "https://www.bing.example/search";
const hosts = Object.keys(ENGINE_PAGES).map((address) => new URL(address).host);
const web = await Web.start([...hosts, "www.ecosia.example", "searx.example", "books.example"]);
const found = (query: string) => fromLibrary(new URLSearchParams({ q: query }));
const asked = (url: URL) => url.searchParams.get("q") ?? "";
for (const [address, draw] of Object.entries(ENGINE_PAGES)) {
  web.pages.set(address, (url) => ({ body: draw(asked(url), found(asked(url))) }));
}

const [reader, newcomer] = await Promise.all([Privet.start(web), Privet.start(web)]);
await reader.call("import", { path: writeHistory() });
const [readersBrowser, newcomersBrowser] = await Promise.all([withExtension(reader, web), withExtension(newcomer, web)]);
const [readersPage, page] = [await readersBrowser.newPage(), await newcomersBrowser.newPage()];
after(() => Promise.all([readersBrowser.close(), newcomersBrowser.close(), reader.stop(), newcomer.stop()]));

const everything = async (privet: Privet) => (await privet.call("export", { after: null, searches: true })).lines;

/** Gives the titles as they first stood. */
async function openLastAndFindItFirst(address: string): Promise<string[]> {
  await page.goto(address);
  const panel = await panelOf(page);
  const titles = await titlesIn(panel);
  const link = panel.locator(".result h2 a").last();
  const url = await link.getAttribute("href");
  await link.click();
  await eventually(() => assert.notEqual(page.url(), address));
  await eventually(async () => assert.ok((await newcomer.pagesRead()).some((visit) => visit.url === url)));
  await page.waitForLoadState();
  await page.goto(address);
  assert.equal((await titlesIn(await panelOf(page)))[0], titles.at(-1), address);
  return titles;
}

test("an engine's page that watches itself sees the same for two people", async () => {
  const watcher = `<script>
    const seen = (window.seen = []);
    const attach = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function (options) { seen.push("shadow"); return attach.call(this, options); };
    for (const type of ["message", "blur", "resize", "scroll", "toggle"]) addEventListener(type, () => seen.push(type), true);
    addEventListener("DOMContentLoaded", () => new MutationObserver((changes) => seen.push(
      ...changes.map(({ type, addedNodes }) => [type, ...[...addedNodes].map((node) => node.outerHTML)].join()),
    )).observe(document, { subtree: true, childList: true, attributes: true, characterData: true }));
  </script>`;
  web.pages.set(`${BING}?q=jaguar&watching`, { body: bing("jaguar", found("jaguar"), watcher) });
  const watch = async (tab: Page) => {
    await tab.goto(`${BING}?q=jaguar&watching`);
    const panel = await panelOf(tab);
    await tab.mouse.move(1100, 400);
    for (let turn = 0; turn < 3; turn++) await tab.mouse.wheel(0, 2000);
    await eventually(async () => assert.ok(await panel.evaluate("document.body.scrollTop > 0")));
    const seen = await tab.evaluate(`({
      seen, scrollY, frames: length, html: document.documentElement.outerHTML, focus: document.activeElement.localName,
      covered: Array.from({ length: 128 * 72 }, (_, n) => +!!document.elementFromPoint(n % 128 * 10, (n >> 7) * 10)?.dataset.privet).join(""),
      loaded: performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => !name.includes("favicon")),
      stored: [document.cookie, localStorage.length, sessionStorage.length],
    })`);
    return { seen: seen as { seen: string[]; covered: string }, titles: await titlesIn(panel) };
  };
  const [one, other] = [await watch(readersPage), await watch(page)];
  assert.notDeepEqual(one.titles, other.titles);
  assert.deepEqual(one.seen, other.seen);
  assert.ok(one.seen.covered.includes("1"));
  assert.deepEqual(one.seen.seen, ['childList,<div data-privet="results" style="all: initial !important;"></div>']);
});

test("a page teaches nothing by itself, and a panel that it covers takes no click", async () => {
  await page.goto(`${BING}?q=jaguar`);
  const panel = await panelOf(page);
  const { x = 0, y = 0 } = (await panel.locator(".result h2 a").first().boundingBox()) ?? {};
  await page.evaluate(`{
    const decoy = document.body.appendChild(Object.assign(document.createElement("div"), { popover: "manual" }));
    decoy.style.cssText = "width: 100vw; height: 100vh; pointer-events: none";
    decoy.showPopover();
  }`);
  await panel.getByText("covers this panel").waitFor();
  await page.mouse.click(x + 10, y + 8);
  await page.evaluate("document.querySelector('[popover]').remove()");
  await panelOf(page);
  assert.equal(page.url(), `${BING}?q=jaguar`);
  // The user's own pointer on the page is reported, as on any other.
  assert.deepEqual((await newcomer.pagesRead()).filter(({ url }) => !url.startsWith(BING)), []);
  assert.doesNotMatch(await everything(newcomer), /"search:/);
});

test("on each of four engines, a result that was opened from the panel comes first next time", async () => {
  const queries = ["jaguar", "python", "mercury", "java"];
  for (const address of Object.keys(ENGINE_PAGES)) {
    const query = queries.shift() ?? "";
    const titles = await openLastAndFindItFirst(`${address}?q=${query}`);
    assert.match(await (await panelOf(page)).locator(".result").first().innerText(), /You chose this before/);
    assert.deepEqual(titles.toSorted(), found(query).map(({ title }) => title).sort(), address);
  }
});

test("so it is on saved pages of four real engines", { skip: !process.env.PRIVET_SHARED }, async () => {
  const file = gunzipSync(readFileSync(join(process.env.PRIVET_SHARED ?? "", "data/real/result-pages.jsonl.gz")));
  const saved = file.toString().trim().split("\n").map((line): { engine: string; url: string; html: string } => JSON.parse(line));
  for (const { url, html } of new Map(saved.map((one) => [one.engine, one])).values()) {
    const address = new URL(url);
    const host = address.host.replace(/\w+$/, "example");
    // Every link leads to the test's own web.
    const body = html.replaceAll(address.host, host).replace(/(https?:\/\/)([\w.-]+)/g, (whole, _, name: string) =>
      name === host ? whole : `http://${name.replaceAll(".", "-")}.example`,
    );
    address.host = host;
    web.pages.set(address.href, { body });
    assert.ok((await openLastAndFindItFirst(address.href)).length >= 5, url);
  }
});

test("the panel gives reasons, own pages and site rules, but nothing private", async () => {
  const blocked = found("jaguar")[0] ?? assert.fail();
  await reader.call("choose", [{ kind: "site_rank", site: new URL(blocked.url).host, rank: "block" }]);
  await readersPage.goto(`${BING}?q=jaguar`);
  const panel = await panelOf(readersPage);
  assert.ok(!(await titlesIn(panel)).includes(blocked.title));
  assert.match(await panel.locator("main").innerText(), /Like “.+”[^]*1 result from sites that you block/);
  web.pages.set(`${BING}?q=tiger+cubs`, { body: bing("tiger cubs", found("jaguar")) });
  await readersPage.goto(`${BING}?q=tiger+cubs`);
  await (await panelOf(readersPage)).locator(".own-pages").getByText("How tiger cubs grow up").waitFor();

  const health = ["Insulin dosage", "Blood sugar", "Diabetes symptoms"].map((title, n) => ({
    url: `http://health${n}.example/`,
    title,
    content: `${title} and the treatment of type 2 diabetes, explained.`,
  }));
  web.pages.set(`${BING}?q=diabetes`, { body: bing("diabetes", health) });
  await readersPage.goto(`${BING}?q=diabetes`);
  const discreet = await panelOf(readersPage);
  assert.doesNotMatch(await discreet.locator("main").innerText(), new RegExp(`${PLANTED}|Search for`));
  await discreet.getByText("Blood sugar", { exact: true }).click();
  const visit = await eventually(async () => (await reader.pagesRead()).find(({ url }) => url === health[1]?.url) ?? assert.fail());
  assert.ok(visit.private);
});

test("an offered hint leaves only when it is pressed, from the browser, and is then in the ledger", async () => {
  await readersPage.goto(`${BING}?q=jaguar&first=11`);
  const offer = (await panelOf(readersPage)).getByRole("button", { name: /^Search for/ });
  const words = /“(jaguar .+)”/.exec(await offer.innerText())?.[1];
  const ledger = async () => JSON.stringify(await reader.call("ledger", { show_private: true }));
  assert.doesNotMatch((await ledger()) + web.requests.map(({ url }) => url), /jaguar[ +]/);
  await offer.click();
  await readersPage.waitForURL(`${BING}?${new URLSearchParams({ q: words ?? "" })}`);
  assert.ok((await ledger()).includes(`"${words}"`));
});

async function inPopup(browser: BrowserContext, tab: Page, use: (popup: Page) => Promise<unknown>): Promise<void> {
  const popup = await browser.newPage();
  await tab.bringToFront();
  await popup.goto(`${await extensionOrigin(browser)}/popup.html`);
  await use(popup).finally(() => popup.close());
}

test("a SearXNG has the panel, any site can be added, and the panel follows the page", async () => {
  const generator = '<meta name="generator" content="searxng/2026.8">';
  web.pages.set("https://searx.example/search", { body: plain("mercury", found("mercury"), generator) });
  await page.goto("https://searx.example/search");
  assert.equal((await titlesIn(await panelOf(page))).length, found("mercury").length);

  web.pages.set("https://books.example/find", { body: plain("python", found("python")) });
  await page.goto("https://books.example/find?page=1&words=python");
  // The popup stays open until it has saved the choice.
  const toggle = (until: () => Promise<unknown>) =>
    inPopup(newcomersBrowser, page, (popup) => popup.getByLabel("in Privet’s order").click().then(until));
  assert.equal(panelFrame(page), undefined);
  await toggle(() => panelOf(page));
  const panel = await panelOf(page);
  assert.match((await titlesIn(panel)).join(), /python/i);

  await page.evaluate(`history.pushState(null, "", "?words=java"); document.body.innerHTML = ${JSON.stringify(plain("java", found("java")))}`);
  await eventually(async () => assert.deepEqual((await titlesIn(panel)).sort(), found("java").map(({ title }) => title).sort()));

  // The button is in a closed shadow root, at the bottom right.
  await page.mouse.click(1240, 695);
  await eventually(() => assert.equal(panelFrame(page), undefined));
  // It keeps the focus while the panel folds.
  await page.keyboard.press("Enter");
  assert.match((await titlesIn(await panelOf(page))).join(), /java/i);
  await toggle(() => page.locator("[data-privet=results]").waitFor({ state: "detached" }));
});

test("in Firefox, a site that the user vouches for has the panel, and its clicks teach", async (t) => {
  const [privet, firefox] = await Promise.all([Privet.start(web), Firefox.start(web, builtExtension("firefox"))]);
  t.after(() => Promise.all([firefox.close(), privet.stop()]));
  await pairFirefox(firefox, privet);
  const headers = { "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'" };
  web.pages.set(`${BING}?q=jaguar&strict`, { body: bing("jaguar", found("jaguar").slice(0, 3)), headers });
  const search = async (expected: RegExp) => {
    await firefox.goto(`${BING}?q=jaguar&strict`);
    await eventually(() => firefox.enterFrameIn("[data-privet=results]"));
    await eventually(async () => assert.match(await firefox.evaluate("document.body.innerText"), expected));
  };
  await search(/add this site/);
  await firefox.goto(`${firefox.extensionOrigin}/popup.html`);
  await firefox.evaluate(`chrome.storage.local.set({ sites: { "www.bing.example": true } })`);

  const { url, title } = found("jaguar")[2] ?? assert.fail();
  await search(new RegExp(title));
  await firefox.click(`a[href="${url}"]`);
  await eventually(async () => assert.equal((await privet.pagesRead())[0]?.url, url));
  await eventually(() => assert.equal(web.requests.findLast((request) => request.url === url)?.headers.referer, undefined));
  await search(/You chose this before/);
  assert.equal(await firefox.evaluate("document.querySelector('.result h2').textContent"), title);
});
