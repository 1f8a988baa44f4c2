import assert from "node:assert/strict";
import { after, test } from "node:test";
import { extensionOrigin, pairIn, withExtension } from "./support/connect";
import { eventually, Privet } from "./support/privet";
import { article } from "./support/story";
import { Web } from "./support/web";

const web = await Web.start(["birds.example"]);
const privet = await Privet.start(web);
const browser = await withExtension(privet, web);
const [popup, page] = [await browser.newPage(), await browser.newPage()];
const popupAddress = `${await extensionOrigin(browser)}/popup.html`;
after(() => Promise.all([browser.close(), privet.stop()]));

/** Leaving the page makes it report at once, and the popup's state comes after that report. */
async function read(name: string): Promise<void> {
  web.pages.set(`http://birds.example/${name}`, { body: article(name) });
  await page.goto(`http://birds.example/${name}`);
  await page.keyboard.press("ArrowDown");
  await page.goto("about:blank");
  await popup.goto(popupAddress);
  await popup.getByLabel("Pairing code").or(popup.getByText("Open Privet")).waitFor({ state: "attached" });
}

async function unpair(): Promise<void> {
  for (const { id } of await privet.call("paired_browsers", {})) await privet.call("revoke_browser", { id });
}

async function titlesAfterPairing(marker: string): Promise<string[]> {
  await pairIn(popup, privet);
  await read(marker);
  return eventually(async () => {
    const titles = (await privet.pagesRead()).map(({ title }) => title);
    assert.ok(titles.includes(marker));
    return titles.sort();
  });
}

test("an unpaired extension records nothing, even while Privet is closed", async () => {
  await unpair();
  await read("unpaired");
  await privet.stop();
  await read("closed");
  const stored = await popup.evaluate(() => chrome.storage.session.get(null));
  await privet.run();
  await popup.reload();
  assert.deepEqual(await titlesAfterPairing("first"), ["first"]);
  assert.doesNotMatch(JSON.stringify(stored), /Cranes are tall|\/closed/);
});

test("a wrong code is named as such, and visits survive pairing again with the same Privet", async () => {
  await privet.stop();
  await read("waited");
  await popup.getByText("Pair again").click();
  await popup.getByLabel("Pairing code").fill("ABC");
  await popup.keyboard.press("Enter");
  await popup.getByText("eight letters and digits").waitFor();
  await privet.run();
  await popup.getByLabel("Pairing code").fill((await privet.call("pairing_code", {})).link);
  await eventually(async () => assert.ok((await privet.pagesRead()).some(({ title }) => title === "waited")));
});

test("what waited for a Privet that had unpaired the extension is not delivered later", async () => {
  await unpair();
  await privet.stop();
  await read("unaware");
  await privet.run();
  await popup.reload();
  assert.deepEqual(await titlesAfterPairing("second"), ["first", "second", "waited"]);
});
