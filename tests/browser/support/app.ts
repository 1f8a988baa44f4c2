// A person, two engines and a browser, for the tests of the app's own pages.
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { Privet } from "./privet";
import { listen, scratchFolder } from "./web";

export const PLANTED = "zorvexilin";

export const MODELS =
  process.env.PRIVET_MODEL_DIR ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "privet/models");

export interface Entry {
  url: string;
  title: string;
  content: string;
}

function sampleEntries(name: string, site: (number: number) => string): Entry[] {
  const lines = readFileSync(new URL(`../../sample/${name}.txt`, import.meta.url), "utf8").split("\n");
  return lines.flatMap((line, number) => {
    const [title = "", content] = line.split(" | ");
    return content ? [{ url: `http://${site(number)}.example/${number}`, title, content }] : [];
  });
}

const LIBRARY = sampleEntries("library", (number) => `site${number}`);

/** A sample person, who has also read two pages on health. Gives the file. */
export function writeHistory(): string {
  const secret = (number: number, title: string) => ({
    url: `http://clinic.example/${PLANTED}/${number}`,
    title,
    content: `Diabetes symptoms, insulin dosage and blood sugar treatment with ${PLANTED}.`,
  });
  const pages = [
    secret(1, `${PLANTED} for type 2 diabetes`),
    secret(2, `Side effects of ${PLANTED} injections`),
    ...sampleEntries("reading", () => "reading"),
  ];
  const visit = ({ url, title, content }: Entry, hours: number) =>
    JSON.stringify({ url, title, text: content, time: new Date(Date.now() - (hours + 1) * 3_600_000) });
  const file = join(scratchFolder(), "history.jsonl");
  writeFileSync(file, pages.map(visit).join("\n"));
  return file;
}

/** Speaks SearXNG's JSON. It finds the sample library's entries that hold the query's first word. */
export class Engine {
  readonly requests: URLSearchParams[] = [];
  /** Takes the place of the library. A number is a status. */
  answer: ((request: URLSearchParams) => Entry[] | number | Promise<Entry[]>) | undefined;
  settings = "";

  static async start(name: string): Promise<Engine> {
    const engine = new Engine();
    const server = createServer(async (request, response) => {
      const parameters = new URL(request.url ?? "", "http://engine").searchParams;
      engine.requests.push(parameters);
      const results = await (engine.answer ?? fromLibrary)(parameters);
      response.writeHead(typeof results === "number" ? results : 200, { "content-type": "application/json" });
      response.end(JSON.stringify({ results }));
    });
    const port = await listen(server);
    engine.settings = `[[engines]]\nkind = "searxng"\nname = "${name}"\nurl = "http://127.0.0.1:${port}"\ntimeout = 30\n`;
    return engine;
  }

  get queries(): (string | null)[] {
    return this.requests.map((request) => request.get("q"));
  }
}

export function fromLibrary(request: URLSearchParams): Entry[] {
  const word = request.get("q")?.split(" ")[0]?.toLowerCase() ?? "";
  return LIBRARY.filter(({ title, content }) => `${title} ${content}`.toLowerCase().includes(word));
}

export async function pair(page: Page, privet: Privet): Promise<void> {
  await page.goto((await privet.call("pairing_code", {})).link);
  await page.getByText("This browser is paired.").waitFor();
}

/** Waits until the results are all there, and gives their titles. */
export async function results(page: Page): Promise<string[]> {
  await page.locator(".results[aria-busy=false]").waitFor({ state: "attached" });
  return page.locator(".result h2").allTextContents();
}

export async function search(page: Page, query: string): Promise<string[]> {
  await page.getByRole("combobox", { name: "Search", exact: true }).fill(query);
  await page.keyboard.press("Enter");
  return results(page);
}

/** Gives a wait for the moment when the page has no call under way. */
export function watchCalls(page: Page): () => Promise<void> {
  const open = new Set<unknown>();
  page.on("request", (request) => open.add(request));
  page.on("requestfinished", (request) => open.delete(request));
  page.on("requestfailed", (request) => open.delete(request));
  page.on("domcontentloaded", () => open.clear());
  return async () => {
    // Each answer may lead to another call after the next frame.
    for (let quiet = 0; quiet < 3; quiet = open.size ? 0 : quiet + 1) {
      await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)))");
    }
  };
}

/** What a result says when the person’s reading has lifted it. */
export const READING_REASON = /you (have |just |often )?read|your usual subjects/i;
