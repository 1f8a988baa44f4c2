// Privet and its peer, each as a process that can be launched and asked.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BINARY } from "../../tests/browser/support/privet";
import { freePort, scratchFolder } from "../../tests/browser/support/web";
import type { Api } from "../../ui/api/generated";
import { ask, milliseconds, untilItWorks } from "./measure";
import { ambiguousName, seeded } from "./words";

const random = seeded(2);
export const freshQuery = (): string => ambiguousName(random);

export abstract class Server {
  process: ChildProcess | undefined;
  url = "";

  constructor() {
    process.on("exit", () => this.process?.kill());
  }

  protected abstract spawn(port: number): ChildProcess;
  protected token(): string | undefined {
    return undefined;
  }

  /** Gives the time to the first result. */
  async launch(): Promise<number> {
    await this.stop();
    const port = await freePort();
    this.url = `http://127.0.0.1:${port}`;
    return milliseconds(() => {
      this.process = this.spawn(port);
      return untilItWorks(() => this.search("json"));
    });
  }

  async stop(): Promise<void> {
    if (this.process?.kill()) await once(this.process, "exit");
    this.process = undefined;
  }

  async search(format: "json" | "html", query = freshQuery()): Promise<string> {
    const page = await ask(`${this.url}/search?q=${encodeURIComponent(query)}&format=${format}`, this.token());
    if (!/"url": ?"http|class="result /.test(page)) throw new Error(`${this.url} gave no results`);
    return page;
  }
}

/** `PEER_COMMAND` starts SearXNG or searx, with its settings in the usual variable. */
export class Peer extends Server {
  constructor(private readonly engine: string) {
    super();
  }

  protected spawn(port: number): ChildProcess {
    const template = process.env.PEER_SETTINGS ?? new URL("../../tests/e2e/support/searx.yml", import.meta.url);
    const file = join(scratchFolder(), "settings.yml");
    writeFileSync(file, readFileSync(template, "utf8").replaceAll("@PORT@", `${port}`).replaceAll("@UPSTREAM@", this.engine));
    const env = { ...process.env, SEARX_SETTINGS_PATH: file, SEARXNG_SETTINGS_PATH: file };
    return spawn("sh", ["-c", `exec ${process.env.PEER_COMMAND ?? "searx-run"}`], { env, stdio: "ignore" });
  }
}

export class Privet extends Server {
  readonly isNew: boolean;

  constructor(
    readonly folder: string,
    readonly visits: number,
    engine: string,
  ) {
    super();
    this.isNew = !existsSync(folder);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "config.toml"), `[[engines]]\nkind = "searxng"\nurl = "${engine}"\n`);
  }

  protected spawn(port: number): ChildProcess {
    return spawn(BINARY, ["--data-dir", this.folder, "serve", "--port", `${port}`], { stdio: "ignore" });
  }

  private known: string | undefined;
  protected override token(): string {
    return (this.known ??= readFileSync(join(this.folder, "token"), "utf8"));
  }

  call<K extends keyof Api>(name: K, input: Api[K]["input"]): Promise<string> {
    return ask(`${this.url}/api/${name}`, this.token(), input);
  }

  visit(page: { url: string; title: string }): Promise<void> {
    const file = join(scratchFolder(), "visit.jsonl");
    writeFileSync(file, JSON.stringify({ ...page, time: new Date() }));
    return this.command(["import", file]);
  }

  async command(args: string[], input = ""): Promise<void> {
    const running = promisify(execFile)(BINARY, ["--data-dir", this.folder, ...args], { maxBuffer: 1 << 30, encoding: "buffer" });
    running.child.stdin?.on("error", () => undefined).end(input);
    await running;
  }
}
