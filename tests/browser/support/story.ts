// The story that each browser plays: the engine knows two meanings of a word, and the user reads about one.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { eventually, type Privet } from "./privet";
import type { Web } from "./web";

export const ENGINE = 'engines = [{ kind = "searxng", url = "http://engine.example" }]\n';

const BIRD = [
  "Cranes are tall wading birds that nest in marshes and migrate in flocks between their breeding and wintering grounds.",
  "A pair of these birds dances before nesting, and both parents feed the chicks on insects, frogs and seeds of the wetland.",
  "Birdwatchers gather each autumn to see the flocks of migrating birds come in to roost in the shallow water.",
];
const RESULTS = [
  ["Crane hire", "Mobile crane rental with operators for construction sites and heavy lifting."],
  ["Tower cranes for sale", "New and used tower crane models, jibs and hoists from the manufacturer."],
  ["Crane operator licence", "Training and certification for lifting equipment on building sites."],
  ["Overhead crane systems", "Gantry and bridge hoists for factories and steel workshops."],
  ["Crane load charts", "Boom length, counterweight and rated lifting capacity explained."],
  ["Sandhill crane", "A tall wading bird that nests in marshes and migrates in large flocks."],
  ["Common crane", "Where birdwatchers see these migrating wetland birds dance, nest and roost."],
].map(([title, content], index) => ({ url: `https://result${index}.example/`, title, content }));

export function article(title: string, more = ""): string {
  const text = BIRD.map((paragraph) => `<p style="margin-bottom: 600px">${paragraph}</p>`).join("");
  return `<!doctype html><html lang="en"><head><title>${title}</title></head><body>
    <nav><a href="/">Front page</a></nav><article><h1>${title}</h1>${text}${more}</article></body></html>`;
}

export function serveStory(web: Web): void {
  const headers = { "content-type": "application/json" };
  web.pages.set("http://engine.example/search", { body: JSON.stringify({ results: RESULTS }), headers });
  web.pages.set("http://birds.example/idle", { body: article("Wading birds that nobody read about") });
  web.pages.set("http://birds.example/marsh", { body: article("Wading birds of the marsh") });
  web.pages.set("https://birds.example/flocks", {
    body: article("Flocks of migrating birds"),
    headers: { "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'" },
  });
}

/** A browser, as far as the story needs one. */
export interface Reader {
  goto(url: string): Promise<unknown>;
  scroll(): Promise<unknown>;
  copy(): Promise<unknown>;
  text(): Promise<string>;
}

export function readerOf(page: Page): Reader {
  return {
    goto: (url) => page.goto(url),
    scroll: () => page.mouse.wheel(0, 200),
    copy: () => page.keyboard.press("Control+a").then(() => page.keyboard.press("Control+c")),
    text: () => page.locator("body").innerText(),
  };
}

async function firstResult(reader: Reader, privet: Privet): Promise<string | undefined> {
  await reader.goto(`${privet.origin}/search?q=crane`);
  return eventually(async () => {
    const text = await reader.text();
    const places = RESULTS.map(({ title = "" }) => ({ title, at: text.indexOf(title) }));
    assert.ok(
      places.every(({ at }) => at >= 0),
      text,
    );
    return places.sort((a, b) => a.at - b.at)[0]?.title;
  });
}

export async function playStory(reader: Reader, privet: Privet): Promise<void> {
  await reader.goto((await privet.call("pairing_code", {})).link);
  // Privet lists the browser before the page has kept its credential.
  await eventually(async () => assert.match(await reader.text(), /This browser is paired/));
  assert.ok((await privet.call("paired_browsers", {})).some((paired) => !paired.is_extension));
  await reader.goto("http://birds.example/idle");
  // Longer than a tick: there is nothing to poll for when nothing should happen.
  await sleep(5500);
  assert.equal(await firstResult(reader, privet), "Crane hire");
  assert.deepEqual(await privet.pagesRead(), []);

  for (const url of ["http://birds.example/marsh", "https://birds.example/flocks"]) {
    await reader.goto(url);
    const scrollFor = (ticks: number) =>
      eventually(async () => {
        await reader.scroll();
        await sleep(450);
        const visit = (await privet.pagesRead()).find((visit) => visit.url === url);
        assert.ok(visit?.engagement && visit.engagement.ticks >= ticks);
      });
    // Firefox may start the page script after the page has loaded. A first report shows that it listens.
    await scrollFor(1);
    await reader.copy();
    await scrollFor(2);
    const visit = await eventually(async () => {
      const visit = (await privet.pagesRead()).find((visit) => visit.url === url);
      assert.ok(visit?.engagement?.copied && visit.engagement.scrolls && visit.interest > 0.5, JSON.stringify(visit));
      return visit;
    });
    assert.ok(BIRD.every((paragraph) => visit.text?.includes(paragraph)) && !visit.text?.includes("Front page"));
  }
  await eventually(async () => assert.match((await firstResult(reader, privet)) ?? "", /^(Sandhill|Common) crane$/));
}
