// The page script as the extension runs it: in a world of its own, where the page cannot see it.
import { start } from "../page/start";
import { ask } from "./messages";
import { watchResults } from "./results/watch";

const isPrivet =
  ["127.0.0.1", "localhost"].includes(location.hostname) && document.querySelector("link[rel=search][title=Privet]");
// Where the proxy has added the script as well, a visit would count twice.
const isProxied = document.querySelector("script[data-privet][src$='//privet.invalid/page.js']");
const isForeignPage = document.contentType.includes("html") && !isPrivet;

if (isForeignPage) void watchResults();
if (isForeignPage && !isProxied) {
  start({
    via: "extension",
    call: (name, input, url = location.href) => ask({ kind: "from_page", name, url, input }),
    onCommand: (listener) => chrome.runtime.onMessage.addListener((id: string) => void listener(id)),
    frameUrl: (view) => chrome.runtime.getURL(`frame.html?${new URLSearchParams({ view, url: location.href })}`),
  });
}
