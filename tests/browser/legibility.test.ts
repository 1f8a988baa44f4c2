// Legibility from end to end: real Chromium, the extension or the proxy, and the real binary.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import type { BrowserContext, Frame, Page } from "playwright-core";
import { startChromium } from "./support/chromium";
import { throughProxy, withExtension } from "./support/connect";
import { eventually, Privet } from "./support/privet";
import { ENGINE, serveStory } from "./support/story";
import { Web } from "./support/web";

const HOSTS = ["a.example", "b.example"];
const GREY = "rgb(153, 153, 153)";
const story = (size: number) => `<!doctype html><html lang="en"><title>A story</title><body style="font: 17px sans-serif">
  <p id="legible">The World Health Organization (WHO) has a <abbr title="frequently asked questions">FAQ</abbr>.</p>
  <p id="small" style="font-size: ${size}px; color: #999">Small print on the WHO, its FAQ and <a href="/pdf" style="color: inherit">a PDF</a>.</p>`;

const web = await Web.start(HOSTS);
serveStory(web);
const headers = { "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'" };
for (const number of [1, 2, 3, 4]) web.pages.set(`https://a.example/${number}`, { body: story(11), headers });
web.pages.set("https://b.example/", { body: story(10), headers });
const privet = await Privet.start(web, `${ENGINE}[browser]\nsites = ${JSON.stringify(HOSTS)}\nhttps = true`);
/** One for each way to connect, started when it is first needed. */
const browsers = new Map<typeof withExtension, BrowserContext>();
after(() => Promise.all([...[...browsers.values()].map((browser) => browser.close()), privet.stop()]));

async function fresh(t: TestContext, connect: typeof withExtension): Promise<Page> {
  await privet.call("legibility_edit", { action: "reset" });
  await privet.call("choose", HOSTS.map((site) => ({ kind: "site_legibility", site, mode: null })));
  await privet.call("change_settings", { legibility: { mode: "ask" } });
  const browser = browsers.get(connect) ?? (await connect(privet, web));
  browsers.set(connect, browser);
  const page = await browser.newPage();
  t.after(() => page.close());
  return page;
}

const menuOf = (page: Page): Promise<Frame> =>
  eventually(() => page.frames().find((frame) => frame.url().includes("view=legibility")) ?? assert.fail("no menu"));
const press = (menu: Frame, name: string | RegExp) => menu.getByRole("button", { name, exact: true }).click();
const lookOf = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element) => [getComputedStyle(element).fontSize, getComputedStyle(element).color]);
const looksLike = (page: Page, selector: string, look: string[]) =>
  eventually(async () => assert.deepEqual(await lookOf(page, selector), look));
const stanceOn = async (size: number) =>
  (await privet.call("legibility_profile", {})).rules.find(({ from }) => from.trait === "size" && from.value === size)?.stance;

async function openMenuOn(page: Page, selector: string): Promise<Frame> {
  await page.locator(selector).click({ button: "right", modifiers: ["Alt"], position: { x: 5, y: 5 } });
  return menuOf(page);
}

for (const [way, connect] of [["extension", withExtension], ["proxy", throughProxy]] as const) {
  test(`${way}: fixing small grey text leads to a proposal, and then to fixing on a new site`, async (t) => {
    const FIXED = ["16px", "rgb(89, 89, 89)"];
    const page = await fresh(t, connect);
    for (const number of [1, 2, 3]) {
      await page.goto(`https://a.example/${number}`);
      assert.equal(await page.locator("[data-privet=legibility]").count(), 0, "it only observes");
      const menu = await openMenuOn(page, "#small");
      await menu.getByLabel("Size").selectOption("16 px");
      await menu.getByLabel("Contrast").selectOption("7:1");
      await looksLike(page, "#small a", FIXED);
      // Leaving the page with the menu open is a choice too.
      await (number < 3 ? press(menu, "Done") : page.goto("about:blank"));
      await eventually(async () => assert.equal(await stanceOn(11), number < 3 ? "observe" : "propose"));
    }

    await page.goto("https://a.example/4");
    let menu = await menuOf(page);
    await press(menu, "Privet can make text on this page easier to read");
    await menu.getByText("Size: 11 px → 16 px").waitFor();
    assert.deepEqual(await lookOf(page, "#small"), ["11px", GREY], "a proposal changes nothing");
    await press(menu, "Apply");
    await looksLike(page, "#small", FIXED);
    await eventually(async () => assert.equal(await stanceOn(10), "apply"));

    await privet.call("change_settings", { legibility: { mode: "automatic" } });
    await page.goto("https://b.example/");
    await looksLike(page, "#small", FIXED);
    assert.equal(await page.locator("#legible[style], #legible [style]").count(), 0);

    menu = await menuOf(page);
    await press(menu, /^Review or undo/);
    await press(menu, /^Undo Size/);
    await looksLike(page, "#small", ["10px", "rgb(89, 89, 89)"]);
    await eventually(async () => assert.equal(await stanceOn(10), "propose"));
  });
}

test("a page that asks as the page script does learns no rule, and gives no feedback", async (t) => {
  const page = await fresh(t, throughProxy);
  const { rules } = await privet.call("legibility_edit", { action: "start_from", preset: "low_vision" });
  web.pages.set("https://b.example/open", { body: story(10) });
  // Under the proxy, the page can listen to all that the page half hears.
  await page.addInitScript(`if (window === top) {
    window.heard = [];
    window.MessageChannel = class extends MessageChannel {
      constructor() { super(); this.port1.addEventListener("message", ({ data }) => data && heard.push(data)); }
    };
  }`);
  await page.goto("https://b.example/open");
  const menu = await menuOf(page);
  await menu.getByRole("button", { name: /^Privet can/ }).waitFor();
  assert.deepEqual(await page.evaluate("heard"), []);
  assert.equal(await page.evaluate(`find("Aa") || document.querySelector("[data-privet=legibility]").shadowRoot !== null`), false);

  const act = [{ from: { trait: "size", value: 40 }, to: { trait: "size", value: 12 }, verdict: "chosen" }];
  const post = (path: string, body: object) =>
    page.evaluate((request) => fetch(request.url, { method: "POST", body: request.body }).then((reply) => (reply.ok ? reply.text() : "refused"), () => "refused"), {
      url: `https://privet.invalid/${path}`,
      body: JSON.stringify(body),
    });
  const url = page.url();
  assert.equal(await post("page/from_page_legibility", { url, input: {} }), "true");
  for (const name of ["legibility_policy", "legibility_feedback"]) {
    assert.equal(await post(`page/${name}`, { url, input: { url, act } }), "refused");
    assert.equal(await post(`api/${name}`, { url, act }), "refused");
  }
  assert.deepEqual((await privet.call("legibility_profile", {})).rules, rules);
});

test("the menu works by keyboard, expands acronyms, translates, and warns before automatic", async (t) => {
  const page = await fresh(t, withExtension);
  await privet.call("choose", [{ kind: "acronym", short: "PDF", long: "portable document" }]);
  await privet.call("change_settings", { legibility: { translator: "https://b.example", language: "de" } });
  web.pages.set("https://b.example/translate", { body: `{"translatedText": "<b>Kleingedrucktes</b>"}` });
  await page.goto("https://a.example/1");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Alt+Shift+L");
  const menu = await menuOf(page);
  await eventually(async () => assert.ok(await menu.getByLabel("Size").evaluate((select) => select.matches(":focus"))));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await looksLike(page, "#small", ["14px", GREY]);
  await page.keyboard.press("Control+z");
  await looksLike(page, "#small", ["12px", GREY]);

  const text = page.locator("#small");
  const original = await text.innerText();
  await press(menu, "Write them into the text");
  const expanded = "Small print on the WHO (World Health Organization), its FAQ (frequently asked questions) and a PDF (portable document).";
  await eventually(async () => assert.equal(await text.innerText(), expanded));
  await press(menu, "Take them out of the text");
  await eventually(async () => assert.equal(await text.innerText(), original));

  assert.ok(!web.requests.some(({ url }) => url.endsWith("/translate")));
  await press(menu, "Translate");
  await menu.getByText("<b>Kleingedrucktes</b>").waitFor();

  await menu.getByLabel("On a.example").selectOption("Automatic");
  await menu.getByText("guess at the reason").waitFor();
  const modeOn = async (url: string) => (await privet.call("legibility_policy", { url })).mode;
  assert.equal(await modeOn("https://a.example/"), "ask");
  await menu.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  assert.deepEqual(await menu.evaluate(`axe.run().then(({ violations }) => violations.map(({ id }) => id))`), []);
  await press(menu, "Switch on for this site");
  await eventually(async () => assert.deepEqual([await modeOn("https://a.example/"), await modeOn("https://b.example/")], ["automatic", "ask"]));

  await page.keyboard.press("Escape");
  await eventually(async () => assert.equal(await page.evaluate(`document.activeElement.localName`), "a"));
});

test("rules set in the app adapt Privet's own results, and nothing around them", async (t) => {
  const page = await fresh(t, () => startChromium({ proxyPort: web.proxyPort }));
  await page.goto((await privet.call("pairing_code", {})).link);
  await eventually(async () => assert.ok(await page.evaluate(`localStorage.credential`)));
  await page.goto(`${privet.origin}/settings/legibility`);
  await page.getByRole("button", { name: "Low vision" }).click();
  await page.getByLabel("Size: 6 px to 23 px → 24 px", { exact: true }).selectOption("28 px");
  const remove = page.getByRole("button", { name: /^Remove Contrast/ });
  await remove.click();
  await remove.waitFor({ state: "detached" });
  await page.getByRole("radio", { name: /^Automatic/ }).click();
  await page.getByRole("dialog").filter({ hasText: "guess at the reason" }).getByRole("button", { name: "Switch on" }).click();
  await eventually(async () => assert.equal((await privet.call("settings", {})).legibility.mode, "automatic"));

  await page.goto(`${privet.origin}/search?q=crane`);
  const sizeOfSnippet = async () => (await lookOf(page, "ol >> text=rental with operators"))[0];
  await eventually(async () => assert.equal(await sizeOfSnippet(), "28px"));
  assert.equal(await page.locator("[style*=important]:not(ol *)").count(), 0);
  await press(page.mainFrame(), "More about Crane hire");
  await page.getByRole("menuitem", { name: "Make this easier to read" }).click();
  await press(page.mainFrame(), /^Undo Size/);
  await eventually(async () => assert.notEqual(await sizeOfSnippet(), "28px"));
  assert.ok((await privet.call("legibility_profile", {})).rules.every(({ from }) => from.trait !== "contrast"));
});

test("the browser's context menu opens the menu on the text that was right-clicked", async (t) => {
  const page = await fresh(t, withExtension);
  await page.goto("https://a.example/1");
  await page.locator("#small").click({ button: "right", position: { x: 5, y: 5 } });
  // No driver can click in the browser's own menu, so this is the message that such a click sends.
  await page.context().serviceWorkers()[0]?.evaluate(`chrome.tabs.query({ active: true }).then(([tab]) => chrome.tabs.sendMessage(tab.id, "adapt"))`);
  const menu = await menuOf(page);
  await menu.getByLabel("Colours").selectOption("yellow on black");
  await looksLike(page, "#small", ["11px", "rgb(255, 255, 0)"]);
  await press(menu, "Previous");
  await eventually(async () => assert.equal(await menu.getByLabel("Size").inputValue(), "size 17"));
  // Moving on reports the choice, which must not arrive during the next test.
  await eventually(async () => assert.notDeepEqual((await privet.call("legibility_profile", {})).rules, []));
});

const LISTING = `<!doctype html><html lang="en"><title>A list</title><body style="font: 16px sans-serif; background: #fff">
  <p id="first">The first paragraph, with <code>code</code>.</p><p>The second one.</p>
  <nav><a href="/a">One</a> | <a href="/b">Two</a></nav>
  <ul><li id="item">An item<ol><li>Below it</li></ol></li><li id="outer"><p>A paragraph in an item</p></li></ul><pre>let kept = 1;</pre>`;
const styleOf = (page: Page, selector: string, property: string) =>
  page.locator(selector).evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);

for (const undos of [["Undo", "Undo"], [/^Undo Size/, /^Undo Colours/]]) {
  test(`what was done to all such text is wholly undone, and not learned, by ${undos[0]}`, async (t) => {
    const page = await fresh(t, withExtension);
    web.pages.set("https://b.example/list", { body: LISTING });
    await page.goto("https://b.example/list");
    const menu = await openMenuOn(page, "#first");
    await menu.getByLabel("Size").selectOption("20 px");
    await menu.getByLabel("Colours").selectOption("yellow on black");
    await press(menu, "Do the same to all such text");
    await looksLike(page, "#item", ["20px", "rgb(255, 255, 0)"]);
    for (const undo of undos) await press(menu, undo);
    await press(menu, "Done");
    await eventually(async () => assert.equal(await page.locator("[style*=important]:not([data-privet])").count(), 0));
    await page.goto("about:blank");
    const { rules, lessons_due } = await privet.call("legibility_profile", {});
    assert.deepEqual([rules, lessons_due], [[], (await privet.call("legibility_edit", { action: "reset" })).lessons_due]);
  });
}

test("light on dark reaches list markers and the page between paragraphs, also for later text", async (t) => {
  const [WHITE, DARK] = ["rgb(255, 255, 255)", "rgb(18, 18, 18)"];
  const page = await fresh(t, withExtension);
  web.pages.set("https://b.example/list", { body: LISTING });
  await page.goto("https://b.example/list");
  const menu = await openMenuOn(page, "#item");
  await menu.getByLabel("Colours").selectOption("light on dark");
  await eventually(async () => assert.ok((await styleOf(page, "#item", "box-shadow")).startsWith(DARK)));
  await press(menu, "Do the same to all such text");
  await eventually(async () => assert.equal(await styleOf(page, "body", "background-color"), DARK));
  await page.evaluate(`document.body.insertAdjacentHTML("beforeend", "<p id=late>Later text</p>")`);
  await looksLike(page, "#late", ["16px", WHITE]);
  assert.deepEqual([await styleOf(page, "#outer", "color"), await styleOf(page, "nav", "color")], [WHITE, WHITE]);
  assert.deepEqual([await styleOf(page, "pre", "color"), await styleOf(page, "pre", "background-color")], ["rgb(0, 0, 0)", WHITE]);
});

/** Changes are made in batches, each straight after the last. */
const PAINTED = `new Promise((resolve) => {
  let timer = setTimeout(resolve, 500);
  new MutationObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(resolve, 500);
  }).observe(document, { subtree: true, attributeFilter: ["style"] });
})`;

const shared = process.env.PRIVET_SHARED;
test("shared articles keep their text and links, and gain no sideways scrolling", { skip: !shared }, async (t) => {
  const page = await fresh(t, withExtension);
  const [articles, shots] = [join(shared ?? "", "data/pages/articles"), "target/legibility"];
  mkdirSync(shots, { recursive: true });
  const summary = () => page.evaluate<[string, number, number]>(`[document.body.textContent, document.links.length, document.documentElement.scrollWidth]`);
  await privet.call("legibility_edit", { action: "start_from", preset: "low_vision" });
  for (const file of readdirSync(articles)) {
    web.pages.set(`https://a.example/${file}`, { body: readFileSync(join(articles, file)) });
    await page.goto(`https://a.example/${file}`);
    const menu = await menuOf(page);
    const before = await summary();
    await page.screenshot({ path: join(shots, `${file}.before.png`) });
    await press(menu, /^Privet can/);
    await press(menu, "Apply");
    const small = `[...document.querySelectorAll("p")].filter((p) => /^\\s*\\w/.test(p.firstChild?.data ?? "") && parseFloat(getComputedStyle(p).fontSize) < 24).length`;
    await eventually(async () => assert.equal(await page.evaluate(small), 0, file));
    await page.evaluate(PAINTED);
    await page.screenshot({ path: join(shots, `${file}.after.png`) });
    const [text, links, width] = await summary();
    assert.deepEqual([text, links], before.slice(0, 2), file);
    assert.ok(width <= before[2], file);
  }
});
