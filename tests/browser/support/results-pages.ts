// Results pages of our own, laid out as four engines lay out theirs, and the panel on them.
import assert from "node:assert/strict";
import type { Frame, Page } from "playwright-core";
import type { Entry } from "./app";
import { eventually } from "./privet";

const each = (entries: Entry[], markup: (entry: Entry, site: string) => string) =>
  entries.map((entry) => markup(entry, new URL(entry.url).host)).join("");

const AD = { url: "https://shop.example/", title: "Best prices today", content: "Order now, and get it by tomorrow." };

export function layout(query: string, main: string, head = ""): string {
  return `<!doctype html><html lang="en"><head><title>${query}</title>${head}<style>
    body { margin: 24px 64px; max-width: 680px; font: 15px/1.5 sans-serif } ol { padding: 0; list-style: none }
    input { width: 100%; padding: 10px 18px; border: 1px solid #bbb; border-radius: 22px; font: inherit }
    h2, h3, .title { margin: 22px 0 0; font-size: 19px; font-weight: 400 } a { text-decoration: none } p { margin: 0 }
    </style></head><body><form><input name="q" value="${query}"></form><main>${main}</main>
    <footer><a href="https://legal.example/">Terms</a></footer></body></html>`;
}

function google(query: string, entries: Entry[]): string {
  const result = ({ url, title, content }: Entry, site: string) =>
    `<div class="Kq3x"><div class="p9Zt"><a href="/url?${new URLSearchParams({ q: url })}"><h3 class="T7uw">${title}</h3>
      <cite>${site} › page</cite></a></div><div class="m2Rb"><span>${content}</span></div></div>`;
  return layout(query, `<div aria-label="Ads">${each([AD], result)}</div><div>${each(entries, result)}</div>`);
}

export function bing(query: string, entries: Entry[], head = ""): string {
  const result = ({ url, title, content }: Entry, site: string) =>
    `<li class="b_algo"><h2><a href="/ck/a?u=a1${Buffer.from(url).toString("base64url")}">${title}</a></h2>
      <div><cite>${site}</cite><p>${content}</p></div></li>`;
  return layout(query, `<ol><li class="b_ad"><ol>${each([AD], result)}</ol></li>${each(entries, result)}</ol>`, head);
}

/** It draws its results after the page has loaded. */
function duckduckgo(query: string, entries: Entry[]): string {
  const result = (kind: string) => ({ url, title, content }: Entry, site: string) =>
    `<li data-layout="${kind}"><article><h2><a href="${url}"><span>${title}</span></a></h2>
      <div><a href="${url}">${site}</a></div><div><span>${content}</span></div></article></li>`;
  const list = JSON.stringify(each([AD], result("ad")) + each(entries, result("organic")));
  return layout(query, `<ol id="list"></ol><script>setTimeout(() => (list.innerHTML = ${list}), 600)</script>`);
}

function brave(query: string, entries: Entry[]): string {
  const result = ({ url, title, content }: Entry, site: string) =>
    `<div class="snippet s-1x9"><a class="s-4k2" href="${url}"><div class="title s-4k2">${title}</div>
      <cite>${site}</cite></a><div class="content">${content}</div></div>`;
  return layout(query, each([{ ...AD, url: "https://search.brave.example/a/redirect?id=1" }, ...entries], result));
}

/** As SearXNG and most small engines do. */
export function plain(query: string, entries: Entry[], head = ""): string {
  const result = ({ url, title, content }: Entry) =>
    `<article><h3><a href="${url}">${title}</a></h3><p>${content}</p></article>`;
  return layout(query, each(entries, result), head);
}

/** By the address of the results page. */
export const ENGINE_PAGES = {
  "https://www.google.example/search": google,
  "https://www.bing.example/search": bing,
  "https://duckduckgo.example/": duckduckgo,
  "https://search.brave.example/search": brave,
};

export const panelFrame = (page: Page) => page.frames().find((frame) => frame.url().endsWith("/panel.html"));

/** Waits until the panel lists results and takes clicks. */
export async function panelOf(page: Page): Promise<Frame> {
  const panel = await eventually(() => panelFrame(page) ?? assert.fail("no panel"));
  await panel.locator("main > :not([inert]) .result").first().waitFor();
  return panel;
}

export const titlesIn = (panel: Frame) => panel.locator(".result h2").allTextContents();
