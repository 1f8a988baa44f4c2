// Every feature through port, command line and window, on three profiles, beside a peer. docs/speed.md has the method.
import { join } from "node:path";
import { scratchFolder } from "../tests/browser/support/web";
import { DesktopWindow } from "../tests/browser/support/window";
import { inTurn, medians, milliseconds, row } from "./app/measure";
import { INTERESTS, startEngine, startFeeds, writeHistory } from "./app/person";
import { ENGINE_PAGES } from "./app/real";
import { searches } from "./app/searches";
import { freshQuery, Privet } from "./app/servers";
import { timeWindow } from "./app/window";
import { pick, PUBLIC_TOPICS, seeded, text } from "./app/words";

process.setMaxListeners(100);

const VISITS = [0, 100_000, 1_000_000];
const ENGINE_PORT = 18_483;
const FEEDS = 10;
const FORGETS = {
  "a site": { scope: "site", site: "site7.example" },
  "a topic": { scope: "topic", topic: "Arts" },
  "a day": { scope: "since", time: new Date(Date.now() - 86_400_000).toISOString() },
  "what is private": { scope: "private" },
  everything: { scope: "all" },
} as const;
const parts = process.argv.length > 2 ? process.argv.slice(2) : ["search", "port", "commands", "window"];

const random = seeded(3);
const someWords = (count: number) => text(random, pick(random, PUBLIC_TOPICS), count);
const engine = await startEngine(ENGINE_PORT);
const folders = process.env.BENCH_FOLDER ?? scratchFolder();
const privets = VISITS.map((visits) => new Privet(join(folders, `${visits}`), visits, engine.url));

async function timeEach(name: string, runs: number, work: (privet: Privet, run: number) => Promise<unknown>): Promise<void> {
  row(`${name}, ms`, await medians(runs, privets.map((privet) => (run) => work(privet, run))));
}

async function port(): Promise<void> {
  await inTurn(privets, (privet) => privet.launch());
  const hidden = { show_private: false };
  const keystroke = () => someWords(2).slice(0, 1 + Math.floor(random() * 10));
  await timeEach("Port: suggestion for a keystroke", 300, (privet) => privet.call("suggest", { typed: keystroke(), ...hidden }));
  await timeEach("Port: mark, and the tree with its new supports", 20, async (privet) => {
    await privet.call("mark", { topic: "Sports", sensitivity: random() < 0.5 ? 1 : 0.5 });
    await privet.call("topics", hidden);
  });
  await inTurn(privets, (privet) => privet.call("mark", { topic: "Sports", sensitivity: 0 }));
  await timeEach("Port: make a site private", 5, (privet) =>
    privet.call("choose", [{ kind: "site_privacy", site: `${freshQuery()}.example`, privacy: "private" }]),
  );
  await timeEach("Port: try a query", 50, (privet) => privet.call("try_query", { query: someWords(1) }));
  await timeEach("Port: a sum, with the engine's results", 50, (privet, run) => privet.search("json", `${run + 99} * 24`));
  await timeEach("Port: the panel on an engine's page", ENGINE_PAGES.length, (privet, run) => {
    const { url, html } = ENGINE_PAGES.at(run) ?? { url: "", html: "" };
    const query = [...new URL(url).searchParams].find(([name]) => /^(q|p|wd|text|query)$/.test(name))?.[1] ?? freshQuery();
    return privet.call("panel_search", { url, query, html });
  });
  for (const [name, scope] of Object.entries(FORGETS))
    await timeEach(`Port: preview of forgetting ${name}`, 5, (privet) => privet.call("forget_preview", { ...scope, ...hidden, most: 50 }));
  await timeEach("Port: a topic's pages", 20, (privet) => privet.call("topic_pages", { topic: "Arts", offset: 0, ...hidden }));
  await timeEach("Port: search the history", 50, (privet) => privet.call("search_history", { words: someWords(1), ...hidden }));
  const question = () => `how do I ${someWords(4)}`;
  const mistyped = () => someWords(3).replace(/(\w\w)(\w)(\w)(\w{2,})/, "$1$3$2$4");
  const since = new Date(Date.now() - 31 * 86_400_000).toISOString();
  await timeEach("Port: search the history by a question", 50, (privet) => privet.call("search_history", { words: question(), ...hidden }));
  await timeEach("Port: search the history with a slip", 50, (privet) => privet.call("search_history", { words: mistyped(), ...hidden }));
  await timeEach("Port: search a month of the history", 50, (privet) => privet.call("search_history", { words: someWords(2), since, ...hidden }));
  await timeEach("Port: latest visits", 20, (privet) => privet.call("recent_visits", { before: null, ...hidden }));
  const feeds = await startFeeds(FEEDS);
  await inTurn(privets, async (privet) => {
    await privet.call("choose", [{ kind: "site_privacy", site: "127.0.0.1", privacy: "ordinary" }]);
    await inTurn(feeds, (url) => privet.call("watch_site", { url }));
  });
  await timeEach(`Port: check ${FEEDS} feeds of 100 new posts`, 3, (privet) => privet.call("check_watched_sites", { due_only: false }));
  await timeEach("Port: recommendations", 20, (privet) => privet.call("recommendations", hidden));
  await inTurn(privets, (privet) => inTurn(feeds, (url) => privet.call("unwatch_site", { url })));
  await timeEach("Port: calendar", 20, (privet) => privet.call("calendar", hidden));
  await timeEach("Port: ledger", 20, (privet) => privet.call("ledger", hidden));
  await timeEach("Port: what engines could know", 20, (privet) => privet.call("exposure", hidden));
}

async function commands(): Promise<void> {
  await inTurn(privets, (privet) => privet.launch());
  const session = () => JSON.stringify([`https://site1.example/page/1`, `https://site2.example/page/2`]);
  await timeEach("Command, app running: search", 20, (privet) => privet.command(["search", freshQuery()]));
  await timeEach("Command, app running: recommend", 20, (privet) => privet.command(["recommend", "--json"], session()));
  await inTurn(privets, (privet) => privet.stop());
  await timeEach("Command alone: search", 10, (privet) => privet.command(["search", freshQuery()]));
  await timeEach("Command alone: topics list", 10, (privet) => privet.command(["topics", "list", "--json"]));
  const titles = () => Array.from({ length: 1_000 }, () => someWords(7)).join("\n");
  await timeEach("Command alone: classify 1,000 titles", 1, (privet) => privet.command(["classify", "--json"], titles()));
  await timeEach("Command alone: export", 1, (privet) => privet.command(["export"]));
  await timeEach("Command alone: backup", 1, (privet) => privet.command(["backup", join(scratchFolder(), "file")], "a long passphrase"));
  await timeEach("Command alone: forget a site", 1, (privet) => privet.command(["forget", "--site", "site996.example"]));
}

/** On the longest history, which has 100,000 pages. `BENCH_ONLY` picks actions by a pattern. */
async function windows(privet: Privet): Promise<void> {
  await privet.stop();
  await privet.command(["call", "finish_setup"]);
  // History would otherwise start with nothing but the benchmark's searches.
  for (const title of ["Sourdough bread in a cast iron pot", "How to treat a migraine"])
    await privet.visit({ url: `https://${freshQuery()}.example/`, title });
  const window = await DesktopWindow.open(["--data-dir", privet.folder, "--port", "0"]);
  const words = () => text(random, pick(random, INTERESTS), 1);
  const only = new RegExp(process.env.BENCH_ONLY ?? "");
  const times = await timeWindow(window, { query: freshQuery, words, runs: 5, only });
  await window.close();
  console.log("\n| Window, ms | Drawn | Complete |\n|---|--:|--:|");
  for (const [name, { drawn, complete }] of times) console.log(`| ${name} | ${drawn.toFixed(0)} | ${complete.toFixed(0)} |`);
}

console.log("| Median | Empty | 100,000 visits | 1,000,000 visits | Peer as JSON | Peer's page |\n|---|--:|--:|--:|--:|--:|");
const imports = await inTurn(privets, async (privet) => {
  if (!privet.isNew || !privet.visits) return NaN;
  const file = join(scratchFolder(), "history.jsonl");
  writeHistory(file, privet.visits);
  return (await milliseconds(() => privet.command(["import", file]))) / 1000;
});
row("Import with topics, s", imports);
if (parts.includes("search")) await searches(privets, engine);
if (parts.includes("port")) await port();
if (parts.includes("commands")) await commands();
if (parts.includes("window")) await inTurn(privets.slice(-1), windows);
await inTurn(privets, (privet) => privet.stop());
process.exit();
