// A person's history, and an engine that answers at once.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { listen } from "../../tests/browser/support/web";
import { READ, type Result, TITLES } from "./real";
import { pick, PRIVATE_TOPICS, PUBLIC_TOPICS, seeded, text } from "./words";

export const INTERESTS = PUBLIC_TOPICS.filter((_, number) => number % 50 === 7);
const YEAR = 365 * 86_400_000;

/**
 * Ten visits to a page on average, over a year. Every second page is real, while those last. Of the others, six in ten
 * are on an interest, and one is private.
 */
export function writeHistory(file: string, visits: number): void {
  const random = seeded(visits);
  const pages = Array.from({ length: visits / 10 }, (_, number) => {
    const kind = (number >> 1) % 10;
    const topics = kind < 6 ? INTERESTS : kind < 9 ? PUBLIC_TOPICS : PRIVATE_TOPICS;
    const madeUp = { url: `https://site${number % 997}.example/page/${number}`, title: text(random, pick(random, topics), 7) };
    return { ...madeUp, ...(number % 2 ? TITLES[number >> 1] : undefined) };
  });
  const start = Date.now() - YEAR;
  const lines = Array.from({ length: visits }, (_, number) => {
    const page = number % 10 ? pages[Math.floor(random() ** 3 * pages.length)] : pages[number / 10];
    // Sittings of twenty pages, a few seconds apart.
    const time = start + (Math.floor(number / 20) * 20 * (YEAR - 3_600_000)) / visits + (number % 20) * 5_000;
    return JSON.stringify({ ...page, time: new Date(time) });
  });
  const read = READ.map(({ url, title, content }) => JSON.stringify({ url, title, text: content, time: new Date(start + 0.98 * YEAR) }));
  writeFileSync(file, [...lines, ...read].join("\n"));
}

export interface Engine {
  url: string;
  /** Of the made-up results. */
  pageSize: number;
  /** Served in their place, as the only page. */
  replayed?: Result[] | undefined;
}

/**
 * Speaks SearXNG's JSON. It makes up results of about 35 words, never seen before. A plain query has five meanings, and for
 * every second query one of them is an interest of the person's. A query with more words gets more of that meaning.
 */
export async function startEngine(port: number): Promise<Engine> {
  const engine: Engine = { url: `http://127.0.0.1:${port}`, pageSize: 20 };
  const random = seeded(1);
  let served = 0;
  const madeUp = (query: string) => {
    const [name = "", ...more] = query.split(" ");
    const ofName = seeded([...name].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), 7));
    const meanings = Array.from({ length: 5 }, () => pick(ofName, PUBLIC_TOPICS));
    const own = ofName() < 0.5 ? pick(ofName, INTERESTS) : pick(ofName, PUBLIC_TOPICS);
    return Array.from({ length: engine.pageSize }, (_, rank) => {
      const terms = rank % (more.length ? 2 : 7) === (more.length ? 0 : 6) ? own : pick(random, meanings);
      const url = `https://result${served++}.example/${name}`;
      return { url, title: `${name}: ${text(random, terms, 6)}`, content: `${name} ${text(random, terms, 26)}.` };
    });
  };
  const server = createServer((request, response) => {
    const asked = new URL(request.url ?? "", engine.url).searchParams;
    const isFirstPage = (asked.get("pageno") ?? "1") === "1";
    const results = engine.replayed?.filter(() => isFirstPage) ?? madeUp(asked.get("q") ?? "");
    response.setHeader("content-type", "application/json").end(JSON.stringify({ results }));
  });
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return engine;
}

/** Gives the addresses of feeds that have 100 new posts whenever they are asked. */
export async function startFeeds(count: number): Promise<string[]> {
  const random = seeded(5);
  const post = () => {
    const link = `https://site${Math.floor(random() * 2000)}.example/post/${Math.floor(random() * 1e9)}`;
    return `<item><title>${text(random, pick(random, PUBLIC_TOPICS), 8)}</title><link>${link}</link></item>`;
  };
  const server = createServer(({ url }, response) => {
    const posts = Array.from({ length: 100 }, post).join("");
    response.end(url === "/robots.txt" ? "" : `<rss version="2.0"><channel><title>Posts</title>${posts}</channel></rss>`);
  });
  const port = await listen(server);
  return Array.from({ length: count }, (_, number) => `http://127.0.0.1:${port}/feed/${number}`);
}
