// Drives stock Firefox, which Playwright cannot, through its built-in protocol: `length:json` messages over TCP.
import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { trust } from "./chromium";
import { eventually } from "./privet";
import { freePort, scratchFolder, type Web } from "./web";

const EXTENSION_UUID = "5d1c3f0e-7a52-4c1b-9a53-0c6f6d1f2b77";
const POPUP = "browser.webextension-popup-browser:not(.webextension-preload-browser)";

export class Firefox {
  readonly extensionOrigin = `moz-extension://${EXTENSION_UUID}`;
  private readonly waiting = new Map<number, (error: { message: string } | null, result: unknown) => void>();
  private received = Buffer.alloc(0);
  private lastId = 0;

  private constructor(
    private readonly process: ChildProcess,
    private readonly socket: Socket,
    readonly profile: string,
  ) {
    socket.on("data", (data) => this.receive(data));
  }

  static async start(web: Web, extension?: string): Promise<Firefox> {
    const [profile, port] = [scratchFolder(), await freePort()];
    const preferences = {
      "marionette.port": port,
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": web.proxyPort,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": web.proxyPort,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.connectivity-service.enabled": false,
      "network.captive-portal-service.enabled": false,
      "dom.security.https_first": false,
      "extensions.webextensions.uuids": JSON.stringify({ "extension@privet.invalid": EXTENSION_UUID }),
    };
    const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
    writeFileSync(join(profile, "user.js"), lines.join("\n"));
    trust(profile, "Test root", web.root);
    const flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile];
    const child = spawn(process.env.FIREFOX ?? "firefox-esr", flags, {
      stdio: "ignore",
      env: { ...process.env, HOME: profile },
    });
    process.prependListener("exit", () => child.kill());
    const socket = await eventually(async () => {
      const attempt = connect(port, "127.0.0.1");
      await once(attempt, "data");
      return attempt;
    });
    const firefox = new Firefox(child, socket, profile);
    await firefox.send("WebDriver:NewSession", {});
    if (extension) await firefox.send("Addon:Install", { path: extension, temporary: true });
    return firefox;
  }

  private receive(data: Buffer): void {
    this.received = Buffer.concat([this.received, data]);
    for (let colon; (colon = this.received.indexOf(":")) > 0;) {
      const end = colon + 1 + Number(this.received.subarray(0, colon));
      if (this.received.length < end) return;
      const [, id, error, result] = JSON.parse(this.received.subarray(colon + 1, end).toString());
      this.received = this.received.subarray(end);
      this.waiting.get(id)?.(error, result);
    }
  }

  send<T>(command: string, parameters: object): Promise<T> {
    const message = JSON.stringify([0, ++this.lastId, command, parameters]);
    this.socket.write(`${Buffer.byteLength(message)}:${message}`);
    return new Promise((resolve, reject) => {
      this.waiting.set(this.lastId, (error, result) =>
        error ? reject(new Error(error.message)) : resolve(result as T),
      );
    });
  }

  async goto(url: string): Promise<void> {
    await this.send("WebDriver:Navigate", { url });
  }

  async evaluate<T>(expression: string): Promise<T> {
    return (await this.send<{ value: T }>("WebDriver:ExecuteScript", { script: `return ${expression}`, args: [] }))
      .value;
  }

  /** Later commands go to the frame in that element's shadow root, until the next `goto`. */
  async enterFrameIn(host: string): Promise<void> {
    const shadowRoot = await this.reference("WebDriver:GetShadowRoot", { id: await this.find(host) });
    const inside = { shadowRoot, using: "css selector", value: "iframe" };
    const element = await this.reference("WebDriver:FindElementFromShadowRoot", inside);
    await this.send("WebDriver:SwitchToFrame", { element });
  }

  async click(selector: string): Promise<void> {
    await this.send("WebDriver:ElementClick", { id: await this.find(selector) });
  }

  private find(selector: string): Promise<string | undefined> {
    return this.reference("WebDriver:FindElement", { using: "css selector", value: selector });
  }

  private async reference(command: string, parameters: object): Promise<string | undefined> {
    return Object.values((await this.send<{ value: Record<string, string> }>(command, parameters)).value)[0];
  }

  /** Later commands go to Firefox's own toolbars until the work is done. */
  private async inToolbars<T>(work: () => Promise<T>): Promise<T> {
    await this.send("Marionette:SetContext", { value: "chrome" });
    return work().finally(() => this.send("Marionette:SetContext", { value: "content" }));
  }

  /** The driver knows only tabs, so what is in a popup or the sidebar is reached through its helper for that frame. */
  private panel(browser: string) {
    const withHelper = <T>(work: string) =>
      this.inToolbars(() =>
        this.evaluate<T>(`(async (helper) => ${work})(
          ${browser}.browsingContext.currentWindowGlobal.getActor("MarionetteCommands"))`),
      );
    const find = (xpath: string) => `await helper.findElement("xpath", ${JSON.stringify(xpath)}, {})`;
    const text = () => withHelper<string>(`helper.getElementText(${find("//body")})`);
    return {
      sees: (pattern: RegExp) => eventually(async () => assert.match(await text(), pattern), 30),
      click: (xpath: string) => withHelper(`helper.clickElement(${find(xpath)}, { toJSON: () => ({}) })`),
      type: (xpath: string, keys: string) =>
        withHelper(`helper.sendKeysToElement(${find(xpath)}, ${JSON.stringify(keys)}, { toJSON: () => ({}) })`),
    };
  }

  readonly popup = this.panel(`document.querySelector("${POPUP}")`);
  readonly sidebar = this.panel(`SidebarController.browser.contentDocument.querySelector("browser")`);

  /** By the toolbar's button for extensions, and then Privet's. */
  openPopup(): Promise<void> {
    return this.inToolbars(async () => {
      await this.evaluate(`document.querySelector("${POPUP}")?.closest("panel").hidePopup()`);
      await eventually(async () => assert.ok(await this.evaluate(`!document.querySelector("${POPUP}")`)), 30);
      await this.click("#unified-extensions-button");
      await eventually(() => this.click("#extension_privet_invalid-BAP"), 30);
    });
  }

  /** The descriptions of the search engines that the address bar's menu offers to add. */
  offeredEngines(): Promise<string[]> {
    return this.inToolbars(() =>
      this.evaluate("OpenSearchManager.getEngines(gBrowser.selectedBrowser).map((engine) => engine.uri)"),
    );
  }

  async closeSidebar(): Promise<void> {
    await this.inToolbars(() => this.evaluate("SidebarController.hide()"));
  }

  /** Real input, as WebDriver's action sequences describe it. */
  async act(type: "pointer" | "wheel" | "key", ...actions: object[]): Promise<void> {
    await this.send("WebDriver:PerformActions", { actions: [{ type, id: type, actions }] });
  }

  async close(): Promise<void> {
    this.socket.destroy();
    this.process.kill();
    await once(this.process, "exit");
  }
}
