// What the window says before a forget, and after a restore.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pair, PLANTED, writeHistory } from "./support/app";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["other.example"]);
const desk = await Privet.start(web);
const laptop = await Privet.start({ root: web.root });
const browser = await startChromium(web);
const page = await browser.newPage();
after(() => Promise.all([browser.close(), desk.stop(), laptop.stop()]));
before(() => pair(page, desk));

test("a forget names the other devices, and can spare them", async () => {
  const folder = scratchFolder();
  const invitation = await desk.call("devices_create", { folder, name: "Desk" });
  await laptop.call("devices_join", { folder, name: "Laptop", invitation });
  await laptop.call("import", { path: writeHistory() });
  await page.goto(`${desk.origin}/settings/data`);
  await page.getByLabel("What to forget").selectOption({ label: "everything" });

  for (const hereOnly of [true, false]) {
    await page.getByRole("button", { name: "Forget…" }).click();
    await page.getByText("It is erased on your other devices too: Laptop.").waitFor();
    await page.getByLabel("This device only").setChecked(hereOnly);
    await page.getByRole("button", { name: "Forget", exact: true }).click();
    await page.getByText(hereOnly ? /^(Forgot [^:]*|There was nothing to forget\.)$/ : /next sync: Laptop/).waitFor();
    await desk.call("devices_sync", {});
    await laptop.call("devices_sync", {});
    assert.equal((await laptop.pagesRead()).length > 0, hereOnly);
  }
});

test("a forget lists what goes and takes what is ticked, and a restore offers to bring it back", async () => {
  const [path, file] = ["visits.jsonl", "all.backup"].map((name) => join(scratchFolder(), name)) as [string, string];
  const visits = [
    ["https://club.example/openings", "Chess openings for beginners"],
    ["https://club.example/endgames", "Rook endgames"],
    ["https://club.example/members", `${PLANTED}: living with HIV, my diagnosis and treatment`],
    ["https://wiki.example/Club.example", "The history of a chess club"],
    ["https://reviews.example/club.example", "Reviews of chess sites"],
  ].map(([url, title]) => JSON.stringify({ url, title, time: new Date() }));
  writeFileSync(path, visits.join("\n"));
  await desk.call("import", { path });
  await desk.call("back_up", { file, passphrase: "correct horse" });
  await page.goto(`${desk.origin}/settings/data`);
  await page.getByLabel("What to forget").selectOption({ label: "a site" });
  await page.getByLabel("Site", { exact: true }).fill("club.example");
  await page.getByRole("button", { name: "Forget…" }).click();

  await page.getByText("This erases 3 visits").waitFor();
  await page.getByText("1 private one is not listed").waitFor();
  assert.doesNotMatch(await page.getByRole("dialog").innerText(), new RegExp(PLANTED));
  await page.getByLabel("Reviews of chess sites").check();
  await page.getByText("This erases 4 visits").waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Show private" }).click();
  await page.getByText(PLANTED).waitFor();
  await page.getByRole("button", { name: "Forget", exact: true }).click();
  await page.getByText("Forgot 4 visits").waitFor();
  assert.equal((await desk.pagesRead()).length, 1);

  await page.getByLabel("Backup file").fill(file);
  await page.getByLabel("Its passphrase").fill("correct horse");
  await page.getByRole("button", { name: "Restore" }).click();
  await page.getByText("Left out since you forgot them here: 4 visits.").waitFor({ timeout: 90_000 });
  await page.getByRole("button", { name: "Bring them back" }).click();
  await page.getByText("Restored 4 visits").waitFor({ timeout: 90_000 });
});

test("a forget names the watches that it ends, unless they are private, and cuts no row of its list", async () => {
  await desk.call("choose", [{ kind: "private_word", word: PLANTED, private: true }]);
  for (const url of ["https://other.example/events", `https://other.example/${PLANTED}`])
    await desk.call("watch_site", { url, only_feed: false });
  await desk.call("check_watched_sites", { due_only: true });
  await page.goto(`${desk.origin}/settings/data`);
  await page.getByRole("button", { name: "Forget…" }).click();
  const dialog = page.getByRole("dialog");
  await dialog
    .getByText(/^This erases 5 visits, \d+ records of what was sent and 2 watched pages and feeds\.$/)
    .waitFor();
  const watches = dialog.getByRole("listitem").filter({ hasText: "no longer watched" });
  assert.match((await watches.allInnerTexts()).join(), /^other\.example\/events[^,]*$/);
  assert.doesNotMatch(await dialog.innerText(), new RegExp(PLANTED));
  const list = dialog.getByRole("list", { name: "What goes" });
  assert.ok((await list.getByRole("listitem").count()) > 4);
  assert.ok(await list.evaluate((list) => list.scrollHeight <= list.clientHeight));

  await dialog.getByRole("button", { name: "Show private" }).click();
  await watches.filter({ hasText: PLANTED }).waitFor();
  for (const more of await dialog.getByRole("button", { name: "List more" }).all()) await more.click();
  assert.equal(await list.getByText("other.example/events").count(), 1);
  await page.getByRole("button", { name: "Forget", exact: true }).click();
  await page.getByText("Forgot 5 visits").waitFor();
  assert.deepEqual(await desk.call("watched_sites", { show_private: true }), []);
});
