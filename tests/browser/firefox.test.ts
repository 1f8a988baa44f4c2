import assert from "node:assert/strict";
import { test } from "node:test";
import { builtExtension, pairFirefox } from "./support/connect";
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

test("in Firefox, reading about one meaning changes the next search, and an idle tab does not", async (t) => {
  const web = await Web.start(["birds.example"]);
  serveStory(web);
  const [privet, firefox] = await Promise.all([
    Privet.start(web, ENGINE),
    Firefox.start(web, builtExtension("firefox")),
  ]);
  t.after(() => Promise.all([firefox.close(), privet.stop()]));
  const reader = readerOf(firefox);

  await pairFirefox(firefox, privet);

  await firefox.goto(`${firefox.extensionOrigin}/frame.html`);
  await eventually(async () => assert.match(await reader.text(), /Nothing to recommend/));

  await playStory(reader, privet);
});
