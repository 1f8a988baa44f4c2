// Gives a person one of everything, so that each screen has content and each dialog can be opened.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Choice } from "../../../ui/api/generated";
import type { Sample } from "./screens";
import { scratchFolder } from "./web";
import type { DesktopWindow } from "./window";

const YEAR = new Date().getFullYear() + 1;
const DOCUMENT = `<title>Bread baking school</title><h2>Events</h2>
  <ul><li>6 March ${YEAR}, 19:00 – Sourdough baking class<li>9 May ${YEAR} – Rye bread tasting</ul>
  <p>Knead the dough, let the sourdough starter rise overnight, and bake the loaf in a hot oven.`;
const OWN_TOPIC: Choice = { kind: "own_topic", name: "The move", examples: ["Removal firms in Zanzibar"] };

/** `clear` takes it all away again, but for one imported document. */
export async function furnish(
  window: DesktopWindow,
): Promise<Omit<Sample, "query" | "words"> & { clear: () => Promise<void> }> {
  const folder = scratchFolder();
  const path = join(folder, "school.html");
  writeFileSync(path, DOCUMENT);
  await window.call("import", { path });
  const url = pathToFileURL(path).href;
  const pages = (await window.call("recent_visits", { before: null, show_private: false })).visits.map((it) => it.page);
  const site = pages.find((page) => page.url.startsWith("http") && !page.is_query)?.site ?? "unread.example";
  const found = await window.call("find_pages", { words: "Bread baking school", show_private: true });

  const { lenses, privacy } = await window.call("settings", {});
  await window.call("change_settings", { lenses: [...lenses, { name: "Reading", sites: [site] }] });
  await window.call("choose", [OWN_TOPIC]);
  await window.call("import_bangs", { text: '[{ "s": "Teas", "t": "tea", "u": "https://tea.example/?q={{{s}}}" }]' });
  await window.call("legibility_edit", { action: "start_from", preset: "dyslexia" });
  await window.call("create_circle", { folder: join(folder, "club"), sites: [site] });
  await window.call("devices_create", { folder: join(folder, "devices"), name: "Desk" });
  const browser = await window.call("pair", { code: (await window.call("pairing_code", {})).code, name: "Firefox" });

  async function clear() {
    await window.call("revoke_browser", { id: browser.id });
    await window.call("devices_leave", {});
    for (const { id } of await window.call("circles", {})) await window.call("leave_circle", { id, force: false });
    await window.call("legibility_edit", { action: "reset" });
    await window.call("remove_imported_bangs", {});
    await window.call("choose", [{ ...OWN_TOPIC, examples: null } as Choice]);
    await window.call("change_settings", { lenses });
  }
  return { site, document: { id: found.find((page) => page.url === url)?.id ?? 0, url }, level: privacy.level, clear };
}
