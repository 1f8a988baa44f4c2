import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { extensionOrigin, withExtension } from "./support/connect";
import { Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["wiki.example"]);
const privet = await Privet.start(web);
const browser = await withExtension(privet, web);
const page = await browser.newPage();
after(() => Promise.all([browser.close(), privet.stop()]));

const url = (title: string) => `https://wiki.example/${encodeURIComponent(title)}`;
const SESSIONS = [
  ["Astronomy", "Telescopes <b>for beginners</b>", "Galaxies"],
  ["Sourdough bread", "Baking cakes"],
  ["Astronomy", "Diabetes symptoms and insulin"],
];
const visits = SESSIONS.flatMap((session, hour) =>
  session.map((title, minute) => ({
    url: url(title),
    title,
    time: new Date(Date.now() - (600 - 60 * hour - minute) * 60_000),
    referrer: minute ? url(session[minute - 1] ?? "") : null,
  })),
);
const file = join(scratchFolder(), "visits.jsonl");
writeFileSync(file, visits.map((visit) => JSON.stringify(visit)).join("\n"));
await privet.call("import", { path: file });

const screenshot = (name: string) =>
  process.env.PRIVET_SCREENSHOTS && page.screenshot({ path: `${process.env.PRIVET_SCREENSHOTS}/${name}.png`, fullPage: true });
const item = (text: string) => page.getByRole("listitem").filter({ hasText: text });

test("the panel says why, keeps private pages hidden, and dismisses", async () => {
  // The side panel follows the tab in front.
  await page.goto(`${await extensionOrigin(browser)}/frame.html`);
  web.pages.set(url("Astronomy"), { body: "<title>Astronomy</title>" });
  const front = await browser.newPage();
  await front.goto(url("Astronomy"));
  await front.bringToFront();
  await item("Telescopes <b>for beginners</b>").getByText("You have gone there from this page").waitFor();
  assert.equal(await item("Diabetes").count(), 0);
  await page.getByRole("button", { name: "Show private" }).click();
  await item("Diabetes").waitFor();
  await page.getByRole("button", { name: "Hide private" }).click();
  assert.equal(await item("Diabetes").count(), 0);

  const offered = async () => JSON.stringify(await privet.call("recommendations", { url: url("Astronomy"), show_private: false }));
  await page.getByRole("button", { name: "Dismiss Galaxies" }).click();
  await page.getByRole("button", { name: "Undo" }).waitFor();
  assert.doesNotMatch(await offered(), /Galaxies/);
  await page.getByRole("button", { name: "Undo" }).click();
  await item("Galaxies").waitFor();
  assert.match(await offered(), /Galaxies/);
  await front.close();
});

test("a suggested site is followed, and its posts can be narrowed to a topic", async () => {
  const posts = ["A crusty sourdough loaf for beginners", "Finding Saturn with a small telescope"];
  const items = posts.map((title, n) => `<item><title>${title}</title><link>https://wiki.example/post-${n}</link></item>`);
  web.pages.set("https://wiki.example/", { body: "<title>The wiki</title><link rel=alternate type=application/rss+xml href=/rss>" });
  web.pages.set("https://wiki.example/rss", { body: `<rss version="2.0"><channel>${items.join("")}</channel></rss>` });
  const read = ["How to feed a sourdough starter", "Shaping and baking a rye loaf", "Why the moon has phases", "The rings of Saturn explained"];
  const time = new Date(Date.now() - 86_400_000);
  const text = "Knead the dough well. ".repeat(600);
  const lines = read.map((title, n) => JSON.stringify({ url: url(title), title, time, ...(n ? {} : { text, seconds_open: 90 }) }));
  writeFileSync(file, lines.join("\n"));
  await privet.call("import", { path: file });

  await privet.call("finish_setup", {});
  await page.goto((await privet.call("pairing_code", {})).link);
  await item("sourdough starter").getByText("minutes of reading are left").waitFor();
  await screenshot("start-suggesting");
  await page.getByRole("button", { name: "Follow wiki.example" }).click();
  await item("Finding Saturn").getByText("New in The wiki").waitFor();
  await screenshot("start-following");
  const { liked } = await privet.call("recommendations", { show_private: false });
  await page.getByLabel("Narrow to a topic").selectOption(liked.find(({ title }) => title === posts[0])?.topic?.split("/")[0] ?? "");
  await item("Finding Saturn").waitFor({ state: "detached" });
  await item("crusty").waitFor();
});

test("feeds are imported from OPML, and Stop can be undone", async () => {
  await page.goto(`${privet.origin}/feeds`);
  const opml = '<opml><outline xmlUrl="https://wiki.example/gone.xml"/><outline xmlUrl="ftp://wiki.example/"/></opml>';
  await page.locator("input[type=file]").setInputFiles({ name: "feeds.opml", mimeType: "text/xml", buffer: Buffer.from(opml) });
  await page.getByText("These were left out").waitFor();
  await item("gone.xml").getByText("Not checked in full").waitFor();
  await screenshot("feeds");
  await page.getByRole("button", { name: "Stop watching https://wiki.example/", exact: true }).click();
  await item("The wiki").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Undo" }).click();
  await item("The wiki").waitFor();
});

test("an address that is added says what its check found", async () => {
  const add = async (address: string, message: string) => {
    await page.getByLabel("A site, or its page of events").fill(address);
    await page.keyboard.press("Enter");
    await page.locator(".toast").getByText(message).waitFor();
  };
  web.pages.set("https://wiki.example/atom", { body: '<rss version="2.0"><channel><title>Notes</title></channel></rss>' });
  await page.goto(`${privet.origin}/calendar`);
  await add("wiki.example/atom", "That is a feed");
  await page.reload();
  await add("WIKI.example/missing#top", "wiki.example/missing: ");
});

test("a share is seen before it is written, and goes on leaving", async () => {
  const folder = scratchFolder();
  await page.goto(`${privet.origin}/settings/circles`);
  await page.getByLabel("Synced folder").fill(folder);
  await page.getByLabel("Sites to share").fill("https://wiki.example/, other.example");
  await page.getByRole("button", { name: "Start circle" }).click();
  await page.getByRole("button", { name: "Review your share" }).click();
  await item("Galaxies").waitFor();
  assert.deepEqual([await item("Diabetes").count(), readdirSync(folder)], [0, [".privet-reserved"]]);
  await page.getByRole("button", { name: "Share and keep it up to date" }).click();
  await page.getByRole("button", { name: "Sync now" }).waitFor();
  assert.equal(readdirSync(folder).filter((name) => name !== ".privet-reserved").length, 1);

  await page.getByRole("button", { name: "Leave" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await page.getByText("You have left the circle.").waitFor();
  assert.deepEqual(readdirSync(folder), []);
});
