// Clocks, and what the system says of a process.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const agent = new Agent({ keepAlive: true });

/** Lighter than `fetch`, whose own time would blur a few milliseconds. */
export function ask(url: string, token?: string, body?: unknown): Promise<string> {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return new Promise((resolve, reject) => {
    const asking = request(url, { agent, headers, method: body ? "POST" : "GET" }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("end", () => {
        const text = Buffer.concat(chunks).toString();
        if (response.statusCode === 200) resolve(text);
        else reject(new Error(`${url}: ${response.statusCode} ${text.slice(0, 200)}`));
      });
    });
    asking.on("error", reject).end(body ? JSON.stringify(body) : undefined);
  });
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** The contestants take turns, so that a slow moment of the machine falls on all. Runs below 0 warm them up. */
export async function medians(runs: number, contestants: ((run: number) => unknown)[]): Promise<number[]> {
  const times = contestants.map((): number[] => []);
  for (let run = -Math.floor(runs / 10); run < runs; run++) {
    for (const [number, work] of contestants.entries()) {
      const time = await milliseconds(() => work(run));
      if (run >= 0) times[number]?.push(time);
    }
  }
  return times.map(median);
}

export async function inTurn<T, R>(list: T[], work: (item: T, number: number) => Promise<R>): Promise<R[]> {
  const outcomes: R[] = [];
  for (const [number, item] of list.entries()) outcomes.push(await work(item, number));
  return outcomes;
}

/** Of the table that the benchmark prints. */
export function row(name: string, values: number[]): void {
  const cell = (value = NaN) => (Number.isNaN(value) ? "" : value.toFixed(value < 100 ? 1 : 0));
  console.log(`| ${name} | ${[0, 1, 2, 3, 4].map((column) => cell(values[column])).join(" | ")} |`);
}

export async function untilItWorks(attempt: () => Promise<unknown>): Promise<void> {
  for (const deadline = Date.now() + 120_000; ; await sleep(2)) {
    try {
      return void (await attempt());
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Of a server with workers, the last one: its supervisor is not counted against it. */
export function worker(pid: number | undefined): number | undefined {
  const children = pid ? readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim() : "";
  return children ? Number(children.split(" ").at(-1)) : pid;
}

export function residentMebibytes(pid: number | undefined): number {
  return pid ? Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024 : NaN;
}

/** In steps of 10 ms. */
export function processorMilliseconds(pid: number | undefined): number {
  const fields = pid ? (readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1] ?? "").split(" ") : [];
  return 10 * (Number(fields[11]) + Number(fields[12]));
}
