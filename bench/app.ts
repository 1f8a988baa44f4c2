// Every feature through port, command line and window, on three profiles, beside a peer. docs/speed.md has the method.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder } from "../tests/browser/support/web";
import { DesktopWindow } from "../tests/browser/support/window";
import type { JsonResults } from "../ui/api/generated";
import { median, medians, milliseconds, processorMilliseconds, residentMebibytes, worker } from "./app/measure";
import { startEngine, startFeeds, writeHistory } from "./app/person";
import { freshQuery, Peer, Privet } from "./app/servers";
import { pick, PUBLIC_TOPICS, seeded, text } from "./app/words";

process.setMaxListeners(100);

const VISITS = [0, 100_000, 1_000_000];
const ENGINE_PORT = 18_483;
const FEEDS = 10;
const SEARCHES = 300;
const parts = process.argv.length > 2 ? process.argv.slice(2) : ["search", "port", "commands", "window"];

const random = seeded(3);
const someWords = (count: number) => text(random, pick(random, PUBLIC_TOPICS), count);
const engine = await startEngine(ENGINE_PORT);
const folders = process.env.BENCH_FOLDER ?? scratchFolder();
const privets = VISITS.map((visits) => new Privet(join(folders, `${visits}`), engine));
const peer = new Peer(engine);

function row(name: string, values: (number | undefined)[]): void {
  const cell = (value?: number) => (value === undefined || Number.isNaN(value) ? "" : value.toFixed(value < 100 ? 1 : 0));
  console.log(`| ${name} | ${[0, 1, 2, 3].map((column) => cell(values[column])).join(" | ")} |`);
}

async function inTurn<T, R>(list: T[], work: (item: T, number: number) => Promise<R>): Promise<R[]> {
  const outcomes: R[] = [];
  for (const [number, item] of list.entries()) outcomes.push(await work(item, number));
  return outcomes;
}

async function timeEach(name: string, runs: number, work: (privet: Privet) => Promise<unknown>): Promise<void> {
  row(`${name}, ms`, await medians(runs, privets.map((privet) => () => work(privet))));
}

async function searches(): Promise<void> {
  peer.url = process.env.PEER_URL ?? "";
  const launched = peer.url ? privets : [...privets, peer];
  const launches = await inTurn(launched, (server) => inTurn([1, 2, 3, 4, 5], () => server.launch()));
  row("Launch to first result, ms", launches.map(median));

  const answers = privets.map((): string[] => []);
  const ours = privets.map((privet, number) => async () => answers[number]?.push(await privet.search("json")));
  const times = await medians(SEARCHES, [...ours, () => peer.search("json"), () => peer.search("html")]);
  row("Search as JSON, ms", times);
  row("Search as the peer's HTML page, ms", [NaN, NaN, NaN, times[4]]);
  const isHinted = (answer: string) => (JSON.parse(answer) as JsonResults).privacy.offer !== undefined;
  row("Searches that offer a hint, %", answers.map((list) => (100 * list.filter(isHinted).length) / list.length));

  await sleep(2_000);
  const pids = launched.map((server) => worker(server.process?.pid));
  row("Memory after these, MiB", pids.map(residentMebibytes));
  const before = pids.map(processorMilliseconds);
  await sleep(10_000);
  row("Processor time in 10 idle seconds, ms", pids.map((pid, number) => processorMilliseconds(pid) - (before[number] ?? 0)));
  await peer.stop();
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

async function windows(): Promise<void> {
  const times = await inTurn(privets, async (privet) => {
    await privet.stop();
    await privet.command(["call", "finish_setup"]);
    const window = await DesktopWindow.open(["--data-dir", privet.folder, "--port", "0"]);
    const time = async (runs: number, address: () => string, drawn: string) =>
      median(await inTurn(Array.from({ length: runs }, address), (path) => window.timeToShow(path, drawn)));
    const searching = await time(11, () => `/search?q=${freshQuery()}`, ".results[aria-busy=false] .result");
    const editor = await time(5, () => "/topics", "[role=treeitem]");
    await window.close();
    return [searching, editor];
  });
  row("Window: search, until the results are drawn, ms", times.map((pair) => pair[0]));
  row("Window: open the editor, ms", times.map((pair) => pair[1]));
}

console.log("| Median | Empty | 100,000 visits | 1,000,000 visits | Peer |\n|---|--:|--:|--:|--:|");
const imports = await inTurn(privets, async (privet, number) => {
  if (!privet.isNew || !number) return NaN;
  const file = join(scratchFolder(), "history.jsonl");
  writeHistory(file, VISITS[number] ?? 0);
  return (await milliseconds(() => privet.command(["import", file]))) / 1000;
});
row("Import with topics, s", imports);
if (parts.includes("search")) await searches();
if (parts.includes("port")) await port();
if (parts.includes("commands")) await commands();
if (parts.includes("window")) await windows();
await inTurn(privets, (privet) => privet.stop());
process.exit();
