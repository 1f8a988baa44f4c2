// What the screens say: plain words, and messages that name a cause and a remedy.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fromLibrary, pair, PLANTED, search, watchCalls, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const PAPERS_WORDS =
  /\b(unplaced|doubtful|cost|encoder|prun\w+|risk|ledger|budget|seed|utility|sensitivity|marks|searxng)\b/;
const TERMINAL_TALK =
  /`|os error|column \d|\w\[\d+\]|\s--[a-z]|\bprivet [a-z]+\b|expected |unknown (field|variant)|invalid |tunnel/;

const web = await Web.start(["library.example", "searx.example", "wiki.example"]);
web.pages.set("https://searx.example/search", { body: '{"results": []}' });
web.pages.set("https://library.example/search", (url) => ({
  body: JSON.stringify({ results: fromLibrary(url.searchParams) }),
}));
const [earlier, privet] = await Promise.all([Privet.start(web), Privet.start(web)]);
const browser = await startChromium(web);
const page = await browser.newPage();
const settled = watchCalls(page);
const folder = scratchFolder();
const backup = join(folder, "all.backup");
after(() => Promise.all([browser.close(), earlier.stop(), privet.stop()]));

const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();

async function open(path: string) {
  await page.goto(privet.origin + path);
  await page.getByRole("heading", { level: 1 }).waitFor();
  await settled();
}

/** With every fold opened. */
async function assertPlain(screen: string) {
  await settled();
  await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  const text = await page.locator("body").innerText();
  assert.doesNotMatch(
    text.replace(/\b[A-Z](?=[a-z]+\b)/g, (first) => first.toLowerCase()),
    PAPERS_WORDS,
    screen,
  );
  assert.match(/.{0,2}\bhints?\b.{0,10}/i.exec(text)?.[0] ?? "A hint is a word", /^A hint is a word/, screen);
}

async function assertSays(message: RegExp) {
  await sees(message);
  assert.doesNotMatch(await page.locator("body").innerText(), TERMINAL_TALK);
}

async function submit(fields: Record<string, string>, message: RegExp) {
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label).first().fill(text);
  await page.keyboard.press("Enter");
  await assertSays(message);
}

test("the first run restores a picked backup, sends nothing, and ends with what was learned", async () => {
  await earlier.call("import", { path: writeHistory() });
  await earlier.call("finish_setup", {});
  await earlier.call("back_up", { file: backup, passphrase: "correct horse" });
  await pair(page, privet);
  await assertPlain("welcome");
  await page.locator("input[type=file]").setInputFiles(backup);
  await submit({ "Its passphrase": "wrong horse" }, /passphrase does not open this backup; type it again/);
  await submit({ "Its passphrase": "correct horse" }, /^Restored \d+ visits/);
  await press("Continue");
  await assertPlain("history");
  await press("Continue");
  await press("Make private: Science › Astronomy");
  await page.locator(".bars").getByText("Astronomy").waitFor({ state: "detached" });
  await page.locator(".bars").getByText("Nature › Wildlife").waitFor();
  assert.doesNotMatch(await page.locator(".bars").innerText(), /Health/);
  await assertPlain("learned");
  await press("Start searching");
  await sees("Ranked on this machine");
  assert.deepEqual((await privet.call("ledger", { show_private: true })).entries, []);
});

test("no screen uses the papers' words, or “hint” before it says what that is", async () => {
  await privet.call("change_settings", {
    engines: [{ kind: "searxng", url: "https://library.example", enabled: true }],
  });
  await open("/");
  await search(page, "jaguar");
  await page.locator(".offer button").click();
  await sees(/^SearXNG got your query, and also jaguar/);
  await assertPlain("results");
  for (const navigation of ["Main", "Settings"]) {
    const links = page.getByRole("navigation", { name: navigation }).getByRole("link");
    for (const name of await links.allTextContents()) {
      await links.getByText(name, { exact: true }).click();
      await assertPlain(name);
    }
  }
  await open("/topics?topic=Health");
  await page.getByLabel("Query to try").fill("jaguar");
  await sees("How this was worked out");
  await assertPlain("a topic and a tried query");
});

test("a topic that is not private has no lock, and inside a private one is said to stay unnamed", async () => {
  await privet.call("mark", { topic: "Nature", sensitivity: 1 });
  await privet.call("mark", { topic: "Nature/Birds", sensitivity: 0 });
  await open("/topics?topic=Nature/Birds");
  await sees("No engine is told of it, since that would give away Nature.");
  assert.ok(await page.locator("[role=treeitem][aria-selected=true] .lock").isHidden());
});

test("a mistake with a file or a folder is told with its remedy", async () => {
  const file = (name: string, content: string) => (writeFileSync(join(folder, name), content), join(folder, name));
  await open("/settings/import");
  const path = "Path of a file or folder";
  await submit({ [path]: join(folder, "missing.csv") }, /no such file or folder; check the path/);
  await submit({ [path]: file("bad.json", '{"Browser History": [{"url": nope}]}') }, /it is damaged; export/);
  await submit({ [path]: file("bad.jsonl", '{"url": "https://a.example/"}\n{"url": 5]\n') }, /“time” is missing/);
  await submit({ [path]: file("bad.zip", "PK\x03\x04 and no more") }, /archive cannot be read; download it again/);

  await open("/settings/data");
  const passphrase = { "Its passphrase": "correct horse" };
  await submit({ "Backup file": join(folder, "none"), ...passphrase }, /There is no file .*; check the path/);
  await submit({ "Backup file": file("notes.txt", "Tea"), ...passphrase }, /not a whole Privet backup; choose/);
  await submit({ "File to export to": join(backup, "visits.jsonl") }, /a file is where a folder should be/);

  await open("/settings/circles");
  const sites = { "Sites to share": "wiki.example" };
  await submit({ "Synced folder": join(backup, "club"), ...sites }, /a file is where a folder should be; check/);
  await submit({ "Synced folder": join(folder, "club"), "Sites to share": "wiki<example.org" }, /is not a site; write it/);

  await open("/settings/devices");
  await submit({ Folder: join(folder, "synced") }, /Now give the invitation/);
  rmSync(join(folder, "synced"), { recursive: true });
  await press("Sync now");
  await assertSays(/synced folder cannot be used: there is no such file or folder; check the path, and that its drive/);
  await privet.call("devices_leave", {});
});

test("a mistake in a form is told without the names of the settings file", async () => {
  await open("/settings/privacy");
  await page.getByRole("textbox", { name: "Proxy" }).fill("tor please");
  await submit({}, /^The proxy's address must look like socks5:/);
  await open("/settings/browsers");
  await submit({ "List a site": "a.example, b.example, c<d.example" }, /^“c<d\.example” is not a site; write it/);
  await open("/settings/data");
  await page.getByLabel("What to forget").selectOption({ label: "a site" });
  await submit({ Site: "wiki.example/tea" }, /Forget the one page from its menu in History, or give just wiki/);
  await page.getByLabel("What to forget").selectOption({ label: "a topic" });
  await page.getByRole("combobox", { name: "Topic" }).fill("qqq");
  await submit({}, /There is no topic “qqq”\. Choose one from the list of topics\./);
  await open("/feeds");
  await submit({ "A site, or the address": "wiki.example/gone.xml" }, /has no such page; check the address/);
});

test("a private feed says where it has gone", async () => {
  await privet.call("choose", [{ kind: "private_word", word: PLANTED, private: true }]);
  await open("/feeds");
  await submit({ "A site, or the address": `wiki.example/${PLANTED}.xml` }, /private.* with “Show private”/);
  await sees("A private address is listed only with “Show private”.");
  assert.doesNotMatch(await page.locator("body").innerText(), new RegExp(PLANTED));
});

test("an engine that is dead, empty or wrongly set up says so, and gets no tick", async () => {
  await open("/settings/engines");
  await press("Add an engine");
  for (const [address, message] of [
    ["searx.example", /^SearXNG: its address must start with https:/],
    ["https://dead.invalid", /could not be reached through the proxy; check that the proxy is running/],
    ["https://wiki.example", /has no search at this address; check the address in its settings/],
    ["https://searx.example", /gave 0 results for “water”, so it may be set up wrongly/],
  ] as const) {
    await page.getByRole("textbox", { name: "Address" }).fill(address);
    await press("Test");
    await assertSays(message);
    assert.equal(await page.locator(".engine-test .icon-check").count(), 0);
  }
});

test("a mistake in the settings file is told with its line and in plain words", async () => {
  const file = join(privet.folder, "config.toml");
  const sound = readFileSync(file, "utf8");
  for (const [mistake, message] of [
    ["port = 7 4", /line 1: it cannot be read; write a setting like/],
    ['port = "many"', /line 1: “port” must be a whole number/],
    ["prot = 1", /line 1: “prot” is not a setting/],
    ['encoder = "klingon"', /takes one of these words: english or multilingual/],
    ['browser.sites = ["a.example", "b.example", "New York"]', /line 1: “New York” is not a site/],
  ] as const) {
    writeFileSync(file, `${mistake}\n${sound}`);
    await open("/settings/general");
    await assertSays(message);
    await sees("until its settings are corrected in a text editor");
  }
});
