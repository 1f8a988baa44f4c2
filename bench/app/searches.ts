// Searches through the port, beside the peer's.
import { setTimeout as sleep } from "node:timers/promises";
import type { JsonResults } from "../../ui/api/generated";
import { inTurn, median, medians, milliseconds, processorMilliseconds, residentMebibytes, row, worker } from "./measure";
import type { Engine } from "./person";
import { AMBIGUOUS, EVERYDAY, type Listed } from "./real";
import { freshQuery, Peer, type Privet } from "./servers";

const MADE_UP = 200;
const AFTER_READING = 15;

export async function searches(privets: Privet[], engine: Engine): Promise<void> {
  const peer = new Peer(engine.url);
  peer.url = process.env.PEER_URL ?? "";
  const launched = peer.url ? privets : [...privets, peer];
  const launches = await inTurn(launched, (server) => inTurn([1, 2, 3, 4, 5], () => server.launch()));
  row("Launch to first result, ms", launches.map(median));

  /** `next` sets the engine up for a run, and gives its query. */
  async function compare(name: string, runs: number, next: (run: number) => string): Promise<void> {
    const answers = privets.map((): string[] => []);
    const ours = privets.map((privet, number) => async (run: number) => answers[number]?.push(await privet.search("json", next(run))));
    const theirs = (["json", "html"] as const).map((format) => (run: number) => peer.search(format, next(run)));
    row(`${name}, ms`, await medians(runs, [...ours, ...theirs]));
    const isHinted = (answer: string) => (JSON.parse(answer) as JsonResults).privacy.offer !== undefined;
    row("Those that offer a hint, %", answers.map((list) => (100 * list.filter(isHinted).length) / list.length));
  }
  // The runs that warm up are made up, so that no real result is seen twice.
  const replay = (name: string, searches: Listed[]) =>
    compare(name, searches.length, (run) => {
      engine.replayed = searches[run]?.results;
      return searches[run]?.query ?? freshQuery();
    });
  await compare("Made-up ambiguous query", MADE_UP, freshQuery);
  if (EVERYDAY.length) await replay("Everyday query", EVERYDAY);
  if (AMBIGUOUS.length) await replay("Ambiguous query", AMBIGUOUS);
  engine.replayed = undefined;

  engine.pageSize = 10;
  row("Made-up ambiguous query, three pages of 10, ms", await medians(50, privets.map((privet) => () => privet.search("json"))));
  engine.pageSize = 20;
  row("Made-up ambiguous query after reading a page, ms", await inTurn(privets, afterReading));

  await sleep(2_000);
  const pids = launched.map((server) => worker(server.process?.pid));
  row("Memory after these, MiB", pids.map(residentMebibytes));
  const before = pids.map(processorMilliseconds);
  await sleep(10_000);
  row("Processor time in 10 idle seconds, ms", pids.map((pid, number) => processorMilliseconds(pid) - (before[number] ?? 0)));
  await peer.stop();
}

/** Each visit changes the profile, so nothing that was worked out from it can be used again. */
async function afterReading(privet: Privet): Promise<number> {
  if (!privet.visits) return NaN;
  const search = async (name: string) => {
    await privet.visit({ url: `https://${name}.example/`, title: `About ${name}` });
    await sleep(700);
    return milliseconds(() => privet.search("json"));
  };
  return median(await inTurn(Array.from({ length: AFTER_READING }, freshQuery), search));
}
