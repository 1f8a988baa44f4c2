// Real queries, results and titles, from the folder that DATA names. docs/ranking.md says what it holds.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export interface Result {
  url: string;
  title: string;
  content: string;
}

export interface Listed {
  query: string;
  results: Result[];
}

const DATA = process.env.DATA ?? "";
const PAGE = 20;
/** The results of an ambiguous query from here on are not served. The person may have read some of them. */
const SERVED = 80;

function lines(file: string): string[] {
  const bytes = DATA ? readFileSync(join(DATA, file)) : Buffer.alloc(0);
  return (DATA && file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split(/\r?\n/).filter(Boolean);
}

const rows = <T>(name: string) => lines(`real/${name}.jsonl.gz`).map((line) => JSON.parse(line) as T);
/** AMBIENT escapes its text up to three times, which no engine does. */
const table = (name: string) =>
  lines(`ambient/${name}.txt`)
    .map((line) => line.replace(/&(amp;)+/g, "&").split("\t"))
    .slice(1);

export const EVERYDAY = [...rows<Listed>("lists"), ...rows<Listed>("judged")];
export const ENGINE_PAGES = rows<{ url: string; html: string }>("result-pages");

/** Posts have no address. */
export const TITLES: { url?: string; title: string }[] = [
  ...rows<Result>("background"),
  ...rows<{ history: Result[] }>("readers").flatMap((reader) => reader.history),
  ...rows<Result>("posts").map(({ title }) => ({ title })),
];

const results = table("results");
const ambient = table("topics").map(([id = "", query = ""]) => ({
  query: query.replaceAll("_", " "),
  results: results.filter(([own]) => own?.startsWith(`${id}.`)).map(([, url = "", title = "", content = ""]) => ({ url, title, content })),
}));

/** Each query comes four times, with other results. */
export const AMBIGUOUS: Listed[] = Array.from({ length: SERVED / PAGE }, (_, page) =>
  ambient.map(({ query, results }) => ({ query, results: results.slice(page * PAGE, (page + 1) * PAGE) })),
).flat();

/** The person has read three pages on every second ambiguous query. */
export const READ: Result[] = ambient.flatMap(({ results }, number) => (number % 2 ? [] : results.slice(SERVED, SERVED + 3)));
