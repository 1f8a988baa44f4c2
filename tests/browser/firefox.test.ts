// The extension in Firefox, with the popup and the sidebar that its toolbar opens. The tests follow on from each other.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { builtExtension } from "./support/connect";
import { Firefox } from "./support/marionette";
import { eventually, Privet } from "./support/privet";
import { ENGINE, playStory, type Reader, serveStory } from "./support/story";
import { Web } from "./support/web";

const CONTROL = "\uE009";

function readerOf(firefox: Firefox): Reader {
  const keys = (type: string, ...values: string[]) => values.map((value) => ({ type, value }));
  return {
    goto: (url) => firefox.goto(url),
    scroll: () => firefox.act("wheel", { type: "scroll", x: 99, y: 99, deltaX: 0, deltaY: 200 }),
    copy: () => firefox.act("key", ...keys("keyDown", CONTROL, "a", "c"), ...keys("keyUp", "c", "a", CONTROL)),
    text: () => firefox.evaluate("document.body.innerText"),
  };
}

const web = await Web.start(["birds.example"]);
serveStory(web);
const [privet, firefox] = await Promise.all([Privet.start(web, ENGINE), Firefox.start(web, builtExtension("firefox"))]);
after(() => Promise.all([firefox.close(), privet.stop()]));
const { popup, sidebar } = firefox;
const reader = readerOf(firefox);

test("in Firefox, the popup refuses a wrong code and pairs by a typed link", async () => {
  await firefox.openPopup();
  await popup.sees(/Pairing code/);
  await popup.type("//input", "banana\uE007");
  await popup.sees(/eight letters/);
  await firefox.openPopup();
  await popup.sees(/Pairing code/);
  await popup.type("//input", (await privet.call("pairing_code", {})).link);
  await popup.sees(/Pause/);
  assert.deepEqual(
    (await privet.call("paired_browsers", {})).map((paired) => paired.is_extension),
    [true],
  );
});

test("in Firefox, the popup opens the sidebar", async () => {
  await popup.click("//footer/button");
  await sidebar.sees(/Nothing to recommend/);
  await firefox.closeSidebar();
});

test("in Firefox, reading about one meaning changes the next search, and an idle tab does not", () =>
  playStory(reader, privet));

test("in Firefox, the popup shows the topic, keeps the page private, shuts the site out and pauses", async () => {
  const url = "http://birds.example/marsh";
  await firefox.goto(url);
  await firefox.openPopup();
  await popup.sees(/birds\.example\s.*Bird/);
  await popup.click("(//section//input)[1]");
  await popup.sees(/^Private$/m);
  assert.ok((await privet.pagesRead()).find((visit) => visit.url === url)?.private);
  await popup.click("(//section//input)[2]");
  await popup.sees(/Not learned from/);
  assert.ok((await privet.call("page_status", { url })).page?.never_learned);
  await popup.click("//header/button");
  await popup.sees(/Learning is paused/);
});

test("a paired Firefox is offered Privet as a search engine with suggestions", async () => {
  await firefox.goto((await privet.call("pairing_code", {})).link);
  await eventually(async () => assert.match(await reader.text(), /Show private/));
  const offered = await eventually(async () => {
    const [first] = await firefox.offeredEngines();
    return first ?? assert.fail("no engine is offered");
  });
  assert.match(await (await fetch(offered)).text(), /\/suggest\?key=/);
});
