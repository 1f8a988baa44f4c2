import assert from "node:assert/strict";
import { test } from "node:test";
import { engineNamedBy, isKnownEngine, searchAt } from "../../ui/extension/results/engines";

const queryAt = (address: string) => searchAt(new URL(address), [], engineNamedBy(new URL(address)))?.query;

test("each built-in engine's web results are known by their address", () => {
  for (const address of [
    "https://www.google.com/search?q=green+tea",
    "https://www.google.co.uk/search?udm=14&q=green+tea",
    "https://cn.bing.com/search?q=green+tea",
    "https://duckduckgo.com/?q=green+tea&ia=web",
    "https://html.duckduckgo.com/html/?q=green+tea",
    "https://search.brave.com/search?q=green+tea",
    "https://www.ecosia.org/search?q=green+tea",
    "https://www.startpage.com/sp/search?query=green+tea",
    "https://kagi.com/search?q=green+tea",
    "https://www.qwant.com/?q=green+tea&t=web",
  ]) {
    assert.deepEqual([isKnownEngine(new URL(address)), queryAt(address)], [true, "green tea"], address);
  }
});

test("other tabs and pages of an engine have no panel", () => {
  for (const address of [
    "https://www.google.com/search?q=tea&udm=2",
    "https://www.google.com/maps?q=tea",
    "https://duckduckgo.com/?q=tea&ia=images&iax=images",
    "https://www.qwant.com/?q=tea&t=news",
    "https://www.bing.com/search?q=+",
  ]) {
    assert.equal(queryAt(address), undefined, address);
  }
});

test("an engine's name alone does not make a site trusted", () => {
  for (const origin of ["https://kagi.example", "https://google.com.shop.example", "http://www.bing.com"]) {
    assert.ok(!isKnownEngine(new URL(origin)), origin);
  }
});
