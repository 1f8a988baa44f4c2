// Why something is private, "This isn't private", and correcting a topic.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Engine, pair, search } from "./support/app";
import { startChromium } from "./support/chromium";
import { Privet } from "./support/privet";
import { scratchFolder, Web } from "./support/web";

const web = await Web.start(["other.example"]);
const engine = await Engine.start("Library");
const privet = await Privet.start({ root: web.root }, engine.settings);
const browser = await startChromium(web);
const page = await browser.newPage();
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

const press = (name: string | RegExp) => page.getByRole("button", { name }).first().click();
const row = (title: string) => page.locator(".page-row", { hasText: title });

test("the first run offers the multilingual encoder for a German history", async () => {
  const german = ["Kartoffeln", "Tomaten", "Zwiebeln", "Bohnen", "Gurken"].map(
    (plant) => `Wie pflanzt man ${plant} im eigenen Garten?`,
  );
  const titles = ["Kidney bean chilli", "Living with HIV: my diagnosis", "The jaguar stalks capybara", ...german];
  const visit = (title: string, number: number) =>
    JSON.stringify({ url: `http://cook.example/${number}`, title, time: new Date(Date.now() - (number + 1) * 60_000) });
  const file = join(scratchFolder(), "history.jsonl");
  writeFileSync(file, titles.map(visit).join("\n"));
  await page.getByRole("link", { name: "Your history" }).click();
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByText("Much of your reading is not in English").waitFor({ timeout: 90_000 });
  await page.getByRole("radio", { name: /Multilingual/ }).waitFor();
  await press("Continue");
  await press("Start searching");
});

test("a private search says why, and can be cleared", async () => {
  engine.answer = () => [{ url: "http://other.example/", title: "Best chilli", content: "Beans and onions." }];
  await search(page, "kidney bean chilli");
  const reason = page.getByText(/It seems to be about Health/);
  await reason.waitFor();
  await press("This isn’t private");
  await reason.waitFor({ state: "detached" });
  await page.locator(".strip:not(.private)").waitFor();
});

test("the review list has the least certain page first, and an answer can be taken back", async () => {
  await press("Show private");
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await row("HIV").waitFor();
  assert.match((await page.locator(".page-row").first().textContent()) ?? "", /Kidney bean chilli/);
  await row("chilli").getByRole("button", { name: "Private · why?" }).click();
  await page.getByRole("dialog").getByText("and Health is private").waitFor();
  await press("Nothing on cook.example is private");
  await page.getByText("It has 2 private pages now").waitFor();
  await press("Nothing there is private");
  await page.getByText("Nothing is private.").waitFor();
  await press("Remove cook.example");
  await press("Kidney bean chilli isn’t private");
  await row("chilli").waitFor({ state: "detached" });
  // As the second half of a double click does.
  await row("HIV").getByRole("button", { name: /isn’t private$/ }).dispatchEvent("click", { detail: 2 });
  await page.reload();
  await press("Show them");
  await row("HIV").waitFor();
});

test("correcting a topic starts with the likely ones, and finds the others", async () => {
  await page.getByRole("navigation").getByRole("link", { name: "History" }).click();
  await row("jaguar")
    .getByRole("button", { name: /^More about/ })
    .click();
  await page.getByRole("menuitem", { name: "Correct the topic" }).click();
  const options = page.getByRole("dialog").getByRole("option");
  assert.match((await options.first().textContent()) ?? "", /^Nature/);
  assert.ok((await options.count()) <= 8);
  await page.getByLabel("It is about").fill("cat ca");
  await options.first().getByText("Cat Care").waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await row("jaguar").getByText("Pets › Cats › Cat Care (set by you)").waitFor();
});
