import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as http from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { extensionOrigin, withExtension } from "./support/connect";
import { eventually, Privet } from "./support/privet";
import { SNOOPING_PAGE, snoop } from "./support/snoop";
import { article, ENGINE, playStory, readerOf, serveStory } from "./support/story";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["birds.example", "snoop.example", "duckduckgo.example"]);
serveStory(web);
const privet = await Privet.start(web, ENGINE);
const browser = await withExtension(privet, web);
const extension = await extensionOrigin(browser);
const page = await browser.newPage();
after(() => Promise.all([browser.close(), privet.stop()]));

async function glanceAt(url: string, body = article("Wading birds")): Promise<void> {
  web.pages.set(url, { body });
  await page.goto(url);
  await page.keyboard.press("ArrowDown");
}

function visitTo(url: string) {
  return eventually(async () => (await privet.pagesRead()).find((visit) => visit.url === url) ?? assert.fail(url));
}

/** The popup, in a tab behind the page that it speaks of. */
async function inPopup(use: (popup: Page) => Promise<unknown>): Promise<void> {
  const popup = await browser.newPage();
  await page.bringToFront();
  await popup.goto(`${extension}/popup.html`);
  await use(popup).finally(() => popup.close());
}

test("reading about one meaning changes the next search, and an idle tab does not", () =>
  playStory(readerOf(page), privet));

test("typing is never read, and a signed-in page keeps no text", async () => {
  const fields =
    "<form><textarea>typed</textarea><input value=typed></form><div contenteditable><p>It was typed.</p></div>";
  await glanceAt("http://birds.example/form", article("Wading birds", fields));
  const { text = "" } = await visitTo("http://birds.example/form");
  assert.ok(text.includes("Cranes are tall") && !text.includes("typed"));

  await glanceAt("http://birds.example/home", article("Your letters", "<a href=/logout>Sign out</a>"));
  const signedIn = await visitTo("http://birds.example/home");
  assert.deepEqual([signedIn.title, signedIn.text ?? "", signedIn.private], ["Your letters", "", true]);

  const unlisted = "<meta name=robots content=noindex>";
  await glanceAt("http://birds.example/talk", article("Wading birds", unlisted));
  const talk = await visitTo("http://birds.example/talk");
  assert.deepEqual([talk.text ?? "", talk.private], ["", true]);
  await glanceAt("http://birds.example/old", article("Wading birds", `${unlisted}<link rel=canonical href=/marsh>`));
  assert.match((await visitTo("http://birds.example/old")).text ?? "", /Cranes are tall/);
});

test("real articles give the same main text as their saved files", { skip: !process.env.PRIVET_SHARED }, async () => {
  const folder = join(process.env.PRIVET_SHARED ?? "", "data/pages/articles");
  for (const name of readdirSync(folder)) {
    await glanceAt(`http://articles.example/${name}`, readFileSync(join(folder, name), "utf8"));
    const { text = "" } = await visitTo(`http://articles.example/${name}`);
    await privet.call("import", { path: join(folder, name) });
    const saved = (await visitTo(pathToFileURL(join(folder, name)).href)).text?.split("\n") ?? [];
    const lost = saved.filter((line) => !text.includes(line)).join("").length / saved.join("").length;
    const looksSignedIn = (await page.locator("a[href*=signout]").count()) > 0;
    assert.ok(looksSignedIn ? text === "" : lost < 0.1, `${name}: ${lost}`);
    assert.doesNotMatch(text, /Privacy Policy|Terms of Use/i, name);
  }
});

test("a result of a private search on another engine is private", async () => {
  web.pages.set("https://birds.example/result", { body: article("Wading birds") });
  web.pages.set("https://duckduckgo.example/", { body: "<a href=https://birds.example/result>Result</a>" });
  await page.goto("https://duckduckgo.example/?q=symptoms+of+diabetes");
  await page.getByText("Result").click();
  await page.waitForURL("https://birds.example/result");
  await page.getByText("Cranes are tall").click();
  const visit = await visitTo("https://birds.example/result");
  assert.deepEqual([visit.referrer, visit.private], ["https://duckduckgo.example/?q=symptoms+of+diabetes", true]);
});

test("the popup shows the topic, keeps a page private, pauses, and shuts a site out", async () => {
  await page.goto("http://birds.example/marsh");
  await inPopup(async (popup) => {
    await popup.getByRole("heading", { name: /Bird/ }).waitFor();
    await popup.getByLabel("Keep this page private").click();
    await popup.getByRole("heading", { name: "Private" }).waitFor();
    await popup.getByRole("button", { name: "Pause" }).click();
    await popup.getByText("Learning is paused").waitFor();
  });
  assert.ok((await visitTo("http://birds.example/marsh")).private);
  await glanceAt("http://birds.example/paused");
  await inPopup(async (popup) => {
    await popup.getByRole("button", { name: "Resume" }).click();
    await popup.getByRole("button", { name: "Pause" }).waitFor();
  });
  web.pages.set("http://never.example/", { body: "Front page" });
  await page.goto("http://never.example/");
  await inPopup(async (popup) => {
    await popup.getByLabel("Never learn from this site").click();
    await popup.getByRole("heading", { name: "Not learned from" }).waitFor();
  });
  await glanceAt("http://never.example/page");
  await glanceAt("http://birds.example/resumed");
  await visitTo("http://birds.example/resumed");
  assert.doesNotMatch(JSON.stringify(await privet.pagesRead()), /\/paused"|never\.example\/page"/);
  await page.goto("http://never.example/");
  await inPopup(async (popup) => {
    await popup.getByLabel("Never learn from this site").click();
    await popup.getByText("This whole site is private").waitFor();
  });
});

test("the side panel asks Privet for recommendations", async () => {
  const panel = await browser.newPage();
  await panel.goto(`${extension}/frame.html`);
  await panel
    .getByText(/Nothing to recommend|Wading birds|migrating birds/)
    .first()
    .waitFor();
  await panel.close();
});

test("a page gets nothing of the token, the profile or the panel", async () => {
  web.pages.set("https://snoop.example/", { body: SNOOPING_PAGE });
  await page.goto("https://snoop.example/");
  const own = ["/frame.html?view=panel", "/popup.html", "/background.js"].map((path) => extension + path);
  const port = ["/api/page_status", "/search?q=crane&format=json"].map((path) => privet.origin + path);
  const loot = await snoop(page, [...own, ...port]);
  assert.match(loot, /Nothing to see/);
  assert.doesNotMatch(loot, /token|marsh|Sandhill|paused|frame\.js/);
});

test("visits wait while Privet is closed, and go to no stranger on its port", async () => {
  await privet.stop();
  const heard: unknown[] = [];
  const stranger = http.createServer((request, response) => {
    heard.push([request.url, request.headers.authorization]);
    response.writeHead(200, { connection: "close" }).end('"00"');
  });
  await once(stranger.listen(privet.port, "127.0.0.1").unref(), "listening");
  await glanceAt("http://birds.example/held");
  await eventually(() => assert.ok(heard.length));
  // The popup shows how things stood when it opened, and the page's report may come later.
  await eventually(() => inPopup((popup) => popup.getByText(/\d visits? wait/).waitFor({ timeout: 2_000 })));
  await once(stranger.close(), "close");
  for (const request of heard) assert.deepEqual(request, ["/api/prove", undefined]);

  await privet.run();
  await inPopup((popup) => popup.getByRole("button", { name: "Pause" }).waitFor());
  assert.match((await visitTo("http://birds.example/held")).text ?? "", /Cranes are tall/);
});

test("a pause while Privet is closed keeps the browser's history of that time out", async () => {
  await privet.stop();
  let time = new Date();
  await inPopup(async (popup) => {
    await popup.getByRole("button", { name: "Pause" }).click();
    await popup.getByText("Learning is paused").waitFor();
    time = new Date();
    await popup.getByRole("button", { name: "Resume" }).click();
    await popup.getByRole("button", { name: "Pause" }).waitFor();
  });
  await privet.run();
  await inPopup((popup) => popup.getByLabel("Never learn from this site").waitFor());
  const path = join(scratchFolder(), "history.jsonl");
  writeFileSync(path, JSON.stringify({ url: "http://birds.example/unseen", title: "Herons", time }));
  assert.equal((await privet.call("import", { path })).skipped, 1);
});

test("a revoked browser is asked to pair again", async () => {
  for (const { id } of await privet.call("paired_browsers", {})) await privet.call("revoke_browser", { id });
  await inPopup((popup) => popup.getByLabel("Pairing code").waitFor());
});

test("the package that Privet hands out passes Mozilla's linter", async () => {
  const file = join(scratchFolder(), "privet.xpi");
  writeFileSync(file, Buffer.from(await (await fetch(`${privet.origin}/extension/privet-firefox.xpi`)).arrayBuffer()));
  const lint = ["--no", "--", "web-ext", "lint", "--self-hosted", "--output", "json", "--source-dir", file];
  const report = execFileSync("npx", lint, { env: { ...process.env, NO_UPDATE_NOTIFIER: "1" } });
  assert.deepEqual(JSON.parse(report.toString()).errors, []);
});
