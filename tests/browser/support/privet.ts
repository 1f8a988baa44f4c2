// The real binary on a scratch folder.
import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Api, Engagement } from "../../../ui/api/generated";
import { freePort, scratchFolder, type Web } from "./web";

export const BINARY = process.env.PRIVET_BIN ?? fileURLToPath(new URL("../../../target/debug/privet", import.meta.url));

/** Tries until it stops throwing. */
export async function eventually<T>(attempt: () => T | Promise<T>, seconds = 60): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 15; ; await sleep((pause = Math.min(pause * 1.5, 200)))) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

interface Exported {
  url: string;
  title: string;
  text?: string;
  referrer?: string;
  engagement?: Engagement;
  interest: number;
  private: boolean;
}

export class Privet {
  readonly folder = scratchFolder();
  private process: ChildProcess | undefined;

  private constructor(
    readonly port: number,
    private readonly root: string,
  ) {
    process.prependListener("exit", () => this.process?.kill());
  }

  /** Privet trusts only that web's root, and sends everything through its proxy. `config` must name its engines. */
  static async start(
    web: Pick<Web, "root"> & Partial<Pick<Web, "proxyPort">>,
    config = "engines = []",
    ready?: string,
  ): Promise<Privet> {
    assert.match(config, /\bengines\b/, "the default engines are on the real web");
    const privet = new Privet(await freePort(), web.root);
    const upstream = web.proxyPort ? `proxy = "http://127.0.0.1:${web.proxyPort}"\n` : "";
    writeFileSync(join(privet.folder, "config.toml"), upstream + config);
    await privet.run(ready);
    return privet;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get token(): string {
    return readFileSync(join(this.folder, "token"), "utf8").trim();
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  /** Waits for the `ready` path. */
  async run(ready = "/healthz"): Promise<void> {
    this.process = spawn(BINARY, ["--data-dir", this.folder, "serve", "--port", String(this.port)], {
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, SSL_CERT_FILE: this.root, SSL_CERT_DIR: "" },
    });
    await eventually(() => this.request(ready));
  }

  async stop(): Promise<void> {
    const running = this.process;
    this.process = undefined;
    if (running?.kill()) await once(running, "exit");
  }

  async request(path: string, body?: string): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    const response = await fetch(this.origin + path, { method: body ? "POST" : "GET", headers, body });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  async call<K extends keyof Api>(name: K, input: Api[K]["input"]): Promise<Api[K]["output"]> {
    return (await this.request(`/api/${name}`, JSON.stringify(input))).json();
  }

  /** The visits to pages, as they are exported. */
  async pagesRead(): Promise<Exported[]> {
    const { lines } = await this.call("export", { after: null });
    return lines.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  /** The user's step: makes the authority and says that it is installed. Gives its certificate's file. */
  async installAuthority(): Promise<string> {
    const { authority } = await this.call("browser_setup", {});
    if (!authority) throw new Error("HTTPS is off, or no site is listed");
    await this.call("confirm_authority", { name: authority.name });
    return authority.file;
  }
}
