// The panel's place on the engine's page. The page can measure all that is made here, so none of it is personal: the
// frame has one size, and sends nothing back.
import type { Search } from "./engines";

/** What the frame is handed whenever the page's results change. */
export interface ResultsPage extends Search {
  html: string;
}

const BOX =
  "position: fixed; inset: auto 12px 12px auto; margin: 0; padding: 0; border: 0; overflow: visible; " +
  "background: none; color-scheme: normal";
const FRAME =
  "display: block; width: min(400px, 100vw - 36px); height: clamp(160px, 100vh - 170px, 860px); margin-bottom: 8px; " +
  "border: 1px solid #8886; border-radius: 10px; background: Canvas; box-shadow: 0 6px 24px #0004";
const BUTTON =
  "display: block; margin-left: auto; padding: 6px 12px; border: 1px solid #fff; border-radius: 16px; " +
  "background: #1f6b45; color: #fff; font: 600 13px system-ui, sans-serif; cursor: pointer";

export class PanelBox {
  private readonly host = document.createElement("div");
  private readonly button = document.createElement("button");
  private frame?: { element: HTMLIFrameElement; port: MessagePort };

  constructor(onToggle: () => void) {
    const box = document.createElement("div");
    this.host.dataset.privet = "results";
    // Unlike a style attribute, these need no opening in the page's security policy.
    this.host.style.cssText = "all: initial !important";
    box.style.cssText = BOX;
    this.button.style.cssText = BUTTON;
    this.button.addEventListener("click", (event) => event.isTrusted && onToggle());
    box.append(this.button);
    this.host.attachShadow({ mode: "closed" }).append(box);
    document.documentElement.append(this.host);
    // In the top layer, the page's styles can neither fade it nor move it.
    box.popover = "manual";
    box.showPopover();
    addEventListener("beforeprint", () => (box.style.visibility = "hidden"));
    addEventListener("afterprint", () => (box.style.visibility = ""));
  }

  /** A page that draws itself anew may throw it out. */
  get isOnPage(): boolean {
    return this.host.isConnected;
  }

  /** The button stays, so it keeps the focus and misses no click. */
  fold(): void {
    this.frame?.element.remove();
    this.frame = undefined;
    this.label("Privet", "Show Privet’s panel");
  }

  show(page: ResultsPage): void {
    this.frame ??= this.unfold();
    this.frame.port.postMessage(page);
  }

  remove(): void {
    this.host.remove();
  }

  private unfold() {
    const [element, { port1, port2 }] = [document.createElement("iframe"), new MessageChannel()];
    element.style.cssText = FRAME;
    element.title = "These results in Privet’s order";
    element.src = chrome.runtime.getURL("panel.html");
    element.addEventListener("load", () => element.contentWindow?.postMessage("results", "*", [port2]), { once: true });
    this.button.before(element);
    this.label("Hide", "Hide Privet’s panel");
    return { element, port: port1 };
  }

  private label(text: string, ariaLabel: string): void {
    Object.assign(this.button, { textContent: text, ariaLabel });
  }
}
