// Runs in the engine's page. It goes by the page and the preferences alone, and never hears what Privet made of them.
import { ask } from "../messages";
import { PanelBox } from "./box";
import { engineNamedBy, searchAt, SEARXNG } from "./engines";
import { markup } from "./markup";
import { choiceFor, mayRank, type Preferences, preferences, setFolded } from "./preferences";

/** The popup's question. */
export const HAS_PANEL = "has panel";

/** A page that keeps changing is looked at no more often than this. */
const PAUSE_MS = 300;

function engineHere() {
  const isSearxng = document.querySelector("meta[name=generator][content^=searx i]");
  return isSearxng ? SEARXNG : engineNamedBy(new URL(location.href));
}

function searchHere() {
  const fields = document.querySelectorAll<HTMLInputElement>(
    "input:is(:not([type]), [type=text], [type=search]), textarea",
  );
  const boxes = [...fields].map(({ name, defaultValue }) => ({ name, text: defaultValue }));
  return searchAt(new URL(location.href), boxes, engineHere());
}

const isWanted = (chosen: Preferences) => choiceFor(chosen, new URL(location.href)) ?? engineHere() !== undefined;

export async function watchResults(): Promise<void> {
  let chosen = await preferences();
  let box: PanelBox | undefined;
  /** The query that Privet was found closed for. It is looked for again with the next. */
  let missed: string | undefined;
  let handed = "";
  let isDue = false;
  let last = Promise.resolve();

  const look = async () => {
    isDue = false;
    const search = isWanted(chosen) ? searchHere() : undefined;
    if (box && (!search || !box.isOnPage)) {
      box.remove();
      box = undefined;
    }
    if (!search || search.query === missed) return;
    if (!box) {
      if (!(await ask<boolean>({ kind: "is_open" }))) return void (missed = search.query);
      box = new PanelBox(() => void setFolded(!chosen.isFolded));
      handed = "";
    }
    if (chosen.isFolded) {
      handed = "";
      return box.fold();
    }
    const drawn = [...document.links].filter((link) => link.checkVisibility()).map(({ href }) => href);
    const state = [search.query, ...drawn].join(" ");
    if (state !== handed) box.show({ ...search, html: markup() });
    handed = state;
  };
  const lookSoon = () => {
    if (isDue) return;
    isDue = true;
    // It fails once the extension is updated or removed, and the page's console is not ours to write in.
    last = last.then(() => look().catch(() => undefined)).then(() => new Promise((go) => setTimeout(go, PAUSE_MS)));
  };
  const changes = new MutationObserver(lookSoon);
  const follow = () => {
    if (isWanted(chosen)) changes.observe(document, { subtree: true, childList: true, attributes: true });
    else changes.disconnect();
    lookSoon();
  };

  chrome.storage.local.onChanged.addListener(async () => {
    chosen = await preferences();
    follow();
  });
  chrome.runtime.onMessage.addListener((message, _, reply) => {
    if (message !== HAS_PANEL) return;
    void preferences().then((now) => reply(isWanted(now) && mayRank(now, new URL(location.href))));
    return true;
  });
  follow();
}
