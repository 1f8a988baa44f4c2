// A desktop of our own: a virtual display, a session bus, and an empty home whose browser only notes what it is given.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { MODELS } from "./app";
import { scratchFolder } from "./web";

export class Desktop {
  readonly home = scratchFolder();
  private readonly processes: ChildProcess[] = [];
  readonly environment: NodeJS.ProcessEnv = {
    PATH: `${this.home}:${process.env.PATH}`,
    HOME: this.home,
    XDG_RUNTIME_DIR: this.home,
    PRIVET_MODEL_DIR: MODELS,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    NO_AT_BRIDGE: "1",
  };

  static async start(): Promise<Desktop> {
    const desktop = new Desktop();
    process.prependListener("exit", () => desktop.close());
    writeFileSync(join(desktop.home, "xdg-open"), '#!/bin/sh\necho "$1" >> "$HOME/opened"\n', { mode: 0o755 });
    // By default the display starts afresh whenever its last program ends, and refuses the next one meanwhile.
    const display = await desktop.announced("Xvfb", "-displayfd", "3", "-noreset", "-screen", "0", "1280x900x24");
    desktop.environment.DISPLAY = `:${display}`;
    const bus = await desktop.announced("dbus-daemon", "--session", "--print-address=3");
    desktop.environment.DBUS_SESSION_BUS_ADDRESS = bus;
    return desktop;
  }

  /** Starts a program that stays. */
  launch(command: string, args: string[] = [], environment: NodeJS.ProcessEnv = {}): ChildProcess {
    const child = spawn(command, args, {
      cwd: this.home,
      env: { ...this.environment, ...environment },
      stdio: ["ignore", "ignore", "ignore", "pipe"],
    });
    this.processes.push(child);
    return child;
  }

  /** Runs a program to its end, and gives what it printed. */
  async run(command: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(command, args, { cwd: this.home, env: this.environment })).stdout.trim();
  }

  private async announced(command: string, ...args: string[]): Promise<string> {
    return String(await once(this.launch(command, args).stdio[3] as Readable, "data")).trim();
  }

  /** What was handed to the system's browser. */
  get opened(): string[] {
    return readFileSync(join(this.home, "opened"), "utf8").trim().split("\n");
  }

  close(): void {
    this.processes.toReversed().forEach((child) => child.kill());
  }
}
