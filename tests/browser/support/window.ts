// The desktop window, driven through WebKitWebDriver.
import { once } from "node:events";
import type { Api } from "../../../ui/api/generated";
import { Desktop } from "./desktop";
import { BINARY, eventually } from "./privet";
import { freePort } from "./web";

export const ENTER = "\uE007";

export class DesktopWindow {
  private constructor(
    readonly desktop: Desktop,
    private address: string,
  ) {}

  /** Runs `privet` with these arguments, on a new desktop unless it is given one. */
  static async open(args: string[], on?: Desktop): Promise<DesktopWindow> {
    const port = await freePort();
    const window = new DesktopWindow(on ?? (await Desktop.start()), `http://127.0.0.1:${port}`);
    window.desktop.launch("WebKitWebDriver", [`--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: "true" });
    await eventually(() => window.send("GET", "/status"));
    // The driver can take a move within the page for a load, and would then wait five minutes for its end.
    const waits = { pageLoadStrategy: "none", timeouts: { script: 60_000 } };
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary: BINARY, args }, ...waits } };
    const { sessionId } = await window.send<{ sessionId: string }>("POST", "/session", { capabilities });
    window.address += `/session/${sessionId}`;
    await eventually(async () => (await window.texts("header"))[0] ?? Promise.reject(new Error("nothing is drawn")));
    return window;
  }

  private async send<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await fetch(this.address + path, {
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(70_000),
    }).catch((cause) => Promise.reject(new Error(`${path}: the driver does not answer`, { cause })));
    const { value } = await response.json();
    if (!response.ok)
      throw new Error(`${value.message}: ${value.error}, in ${path} ${JSON.stringify(body)?.slice(-200)}`);
    return value;
  }

  private act(xpath: string, action: string, body: object): Promise<void> {
    return eventually(async () => {
      const found = await this.send<object>("POST", "/element", { using: "xpath", value: xpath });
      await this.send("POST", `/element/${Object.values(found)[0]}/${action}`, body);
    }, 20);
  }

  /** The first link, button, label or row with this text. */
  press(text: string): Promise<void> {
    return this.act(
      `//*[self::a or self::button or self::label or self::li][normalize-space()="${text}"]`,
      "click",
      {},
    );
  }

  type(label: string, text: string): Promise<void> {
    return this.act(`//*[@aria-label="${label}"][self::input or self::ul]`, "value", { text });
  }

  /** Runs in the page, so it can use nothing but its arguments. */
  evaluate<A extends unknown[], R>(work: (...args: A) => R, ...args: A): Promise<Awaited<R>> {
    // The compiler wraps inner functions in `__name`.
    const script = `const __name = (it) => it; return (${work})(...arguments)`;
    return this.send("POST", "/execute/sync", { script, args });
  }

  texts(selector: string): Promise<string[]> {
    return this.evaluate((all) => [...document.querySelectorAll(all)].map((found) => found.textContent), selector);
  }

  /** Moves the real pointer to a part of an element's width. With no window manager, the window is in the corner. */
  async point(selector: string, share = 0.5): Promise<void> {
    const place = (selector: string, share: number) => {
      document.querySelector(selector)?.scrollIntoView({ block: "center" });
      const box = document.querySelector(selector)?.getBoundingClientRect();
      if (!box) throw new Error(`there is no ${selector}`);
      return [box.left + box.width * share, box.top + box.height / 2].map((pixels) => pixels.toFixed());
    };
    await this.desktop.run("xdotool", "mousemove", ...(await eventually(() => this.evaluate(place, selector, share))));
  }

  /** A call of the API, with the window's own token. */
  call<K extends keyof Api>(name: K, input: Api[K]["input"]): Promise<Api[K]["output"]> {
    const post = async (name: string, body: string) => {
      const headers = { authorization: `Bearer ${window.privetToken}` };
      const response = await fetch(`/api/${name}`, { method: "POST", headers, body });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    };
    return this.evaluate(post, name, JSON.stringify(input));
  }

  /** What was handed to the system's browser. */
  get opened(): string[] {
    return this.desktop.opened;
  }

  /** Starts `privet` once more on the same desktop, and gives its exit code. */
  async launchAgain(args: string[]): Promise<number> {
    return (await once(this.desktop.launch(BINARY, args), "exit"))[0];
  }

  async close(): Promise<void> {
    await this.send("DELETE", "").finally(() => this.desktop.close());
  }
}
