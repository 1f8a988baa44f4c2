// Rules and settings, as the window sets them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Engine, pair, results, search } from "./support/app";
import { startChromium } from "./support/chromium";
import { eventually, Privet } from "./support/privet";
import { Web } from "./support/web";

const web = await Web.start(["other.example"]);
const engine = await Engine.start("Library");
const privet = await Privet.start({ root: web.root }, engine.settings);
await privet.call("finish_setup", {});
const browser = await startChromium(web);
const page = await browser.newPage();
await pair(page, privet);
after(() => Promise.all([browser.close(), privet.stop()]));

const open = (path: string) => page.goto(privet.origin + path);
const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
const settings = () => privet.call("settings", {});

async function pick(item: string) {
  await page.locator(".result").first().getByRole("button").last().click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("“Stop pinning” takes off the rule that pins the result", async () => {
  engine.answer = () => [{ url: "http://docs.chess.example/", title: "Chess openings", content: "Gambits and defences." }];
  await privet.call("choose", [{ kind: "site_rank", site: "chess.example", rank: "pin" }]);
  await search(page, "chess openings");
  await pick("Stop pinning chess.example");
  await eventually(async () => assert.deepEqual(await privet.call("choices", { show_private: true }), []));
});

test("after a restart, reload shows an ordinary search's results", async () => {
  await privet.stop();
  await privet.run();
  await page.reload();
  assert.deepEqual(await results(page), ["Chess openings"]);
});

test("a site that is pinned from a private result is listed only with “Show private”", async () => {
  engine.answer = () => [{ url: "http://clinic.example/", title: "Insulin for diabetes", content: "Dosage." }];
  await search(page, "insulin dosage for diabetes");
  await pick("Pin clinic.example");
  await sees("Pinned clinic.example");
  await open("/settings/sites");
  await page.getByLabel("One site, or a pasted list").fill("*://*.farm.example/*\n@*://*.farm.example/recipes/*");
  await press("Add");
  await sees("Not blocked");
  assert.doesNotMatch(await page.locator("main").innerText(), /clinic/);
  await press("Show private");
  await sees("clinic.example");
});

test("an own topic is edited", async () => {
  await privet.call("choose", [{ kind: "own_topic", name: "Move", examples: ["flats in Lisbon"] }]);
  await open("/topics");
  await press("Show private");
  await press("Edit Move");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Moving");
  await dialog.getByLabel("Words or page titles").fill("flats in Porto");
  await dialog.getByRole("button", { name: "Save" }).click();
  await sees("The topic is saved.");
  const topics = (await privet.call("choices", { show_private: true })).filter(({ kind }) => kind === "own_topic");
  assert.deepEqual(topics, [{ kind: "own_topic", name: "Moving", examples: ["flats in Porto"] }]);
});

test("a move of the Hints slider is undone", async () => {
  const { level } = (await settings()).privacy;
  await open("/topics");
  const slider = page.getByRole("slider", { name: "Hints" });
  await slider.press("Home");
  await eventually(async () => assert.equal((await settings()).privacy.level, 0));
  await press("Undo");
  await eventually(async () => assert.equal(await slider.inputValue(), `${level}`));
  assert.equal((await settings()).privacy.level, level);
});

test("a screen that is out of date writes back nothing stale", async () => {
  await open("/settings/searching");
  await page.getByLabel("Time").waitFor();
  await privet.call("change_settings", { search: { safe: "strict" }, proxy: "socks5://127.0.0.1:1" });
  await page.getByLabel("Time").selectOption("Past year");
  await sees("Saved.");
  assert.equal((await settings()).search.safe, "strict");

  await open("/settings/privacy");
  const field = page.getByLabel("Proxy", { exact: true });
  await field.focus();
  await privet.call("change_settings", { proxy: "socks5://me:hunter2@127.0.0.1:2" });
  await page.evaluate(`dispatchEvent(new Event("focus"))`);
  await eventually(async () => assert.equal(await field.inputValue(), "socks5://me:••••@127.0.0.1:2"));
  await page.keyboard.press("Tab");
  await field.fill("socks5://me:••••@127.0.0.1:3");
  await page.keyboard.press("Enter");
  await eventually(async () => assert.equal((await settings()).proxy, "socks5://me:hunter2@127.0.0.1:3"));
});

test("the proxy's list takes addresses and no names, and its password is not shown", async () => {
  await open("/settings/browsers");
  await sees("Leave Developer mode on");
  await page.getByLabel("List a site").fill("New York Times");
  await page.keyboard.press("Enter");
  await sees("Give a site by its address");
  await page.getByLabel("List a site").fill("a.example, b.example");
  await page.keyboard.press("Enter");
  await page.getByText("The browser will ask for a name").click();
  assert.deepEqual((await settings()).browser.sites, ["a.example", "b.example"]);
  const { proxy_password } = await privet.call("browser_setup", {});
  assert.ok(!(await page.locator("main").innerText()).includes(proxy_password));
  await press("Show proxy password");
  await sees(proxy_password);
  await page.getByLabel("All sites").check();
  await sees("--proxy-server=");
  await page.getByText("Also learn from listed sites over HTTPS").click();
  await press("I have installed it");
  await sees("Reload any of their pages that are open");
  await privet.call("change_settings", { browser: { https: false } });
});

test("a shortcut must be one, and Wayland is told how to set its own", async () => {
  await open("/settings/general");
  await page.getByLabel("Shortcut that raises").fill("banana split");
  await page.keyboard.press("Enter");
  await sees("This is not a shortcut");
  assert.equal((await settings()).desktop.shortcut, "");
  await page.addInitScript("window.privetOnWayland = true");
  await page.reload();
  await sees("On Wayland");
});

test("with an upstream proxy, a browser that starts while Privet is closed does not go direct", async () => {
  await privet.call("change_settings", { browser: { sites: ["listed.example"] } });
  const { listed_pac } = await privet.call("browser_setup", {});
  await privet.stop();
  const configured = await startChromium({ proxyPort: privet.port, pac: listed_pac });
  const outcome = await (await configured.newPage()).goto("http://listed.example/").then(String, String);
  await configured.close();
  assert.match(outcome, /ERR_PROXY_CONNECTION_FAILED/);
});
