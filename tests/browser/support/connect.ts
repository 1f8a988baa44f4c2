// Browsers, joined to Privet in each of the two ways that a user can.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import type { BrowserContext, Page } from "playwright-core";
import { startChromium } from "./chromium";
import type { Firefox } from "./marionette";
import { eventually, type Privet } from "./privet";
import type { Web } from "./web";

export function builtExtension(browser: "chromium" | "firefox"): string {
  return fileURLToPath(new URL(`../../../ui/dist/extension/${browser}`, import.meta.url));
}

export async function extensionOrigin(browser: BrowserContext): Promise<string> {
  const background = browser.serviceWorkers()[0] ?? (await browser.waitForEvent("serviceworker"));
  return background.url().replace("/background.js", "");
}

export async function pairIn(popup: Page, privet: Privet): Promise<void> {
  await popup.getByLabel("Pairing code").fill((await privet.call("pairing_code", {})).link);
  await popup.getByText("This browser is paired.").waitFor();
}

export async function pairFirefox(firefox: Firefox, privet: Privet): Promise<void> {
  const { link } = await privet.call("pairing_code", {});
  await firefox.goto(`${firefox.extensionOrigin}/popup.html`);
  const paste = `(field => { field.value = "${link}"; field.dispatchEvent(new Event("input")); })`;
  await eventually(() => firefox.evaluate(`${paste}(document.querySelector("input"))`));
  await eventually(async () => assert.match(await firefox.evaluate("document.body.innerText"), /Pause/));
}

export async function withExtension(privet: Privet, web: Web): Promise<BrowserContext> {
  const extension = builtExtension("chromium");
  const browser = await startChromium({ proxyPort: web.proxyPort, roots: [web.root], extension });
  const popup = await browser.newPage();
  await popup.goto(`${await extensionOrigin(browser)}/popup.html`);
  await pairIn(popup, privet);
  await popup.close();
  return browser;
}

/** Privet's settings list the sites, and switch HTTPS on: `[browser]`, `sites = ["a.example"]`, `https = true`. */
export async function throughProxy(privet: Privet, web: Web): Promise<BrowserContext> {
  const roots = [web.root, await privet.installAuthority()];
  const { proxy_password } = await privet.call("browser_setup", {});
  return startChromium({ proxyPort: privet.port, proxyPassword: proxy_password, roots });
}
