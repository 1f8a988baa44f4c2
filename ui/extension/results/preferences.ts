// The user's choices about the panel. They hold nothing that was read, so content scripts may have them.
import { isKnownEngine } from "./engines";

/** Chromium tells a frame whether anything covers or distorts it. Firefox does not. */
export const canSeeCover = "isVisible" in IntersectionObserverEntry.prototype;

export interface Preferences {
  /** By host: the sites that were added, and the engines that were switched off. */
  sites: Record<string, boolean>;
  /** The panel is folded into its button. */
  isFolded: boolean;
}

export const preferences = () => chrome.storage.local.get<Preferences>({ sites: {}, isFolded: false });

export function choiceFor({ sites }: Preferences, { host }: URL): boolean | undefined {
  return Object.hasOwn(sites, host) ? sites[host] : undefined;
}

/** Any page can call itself an engine. Where its tricks cannot be seen, the user must vouch for it. */
export function mayRank(chosen: Preferences, url: URL): boolean {
  return choiceFor(chosen, url) ?? (isKnownEngine(url) || canSeeCover);
}

export async function chooseFor({ host }: URL, isOn: boolean): Promise<void> {
  await chrome.storage.local.set<Preferences>({ sites: { ...(await preferences()).sites, [host]: isOn } });
}

export const setFolded = (isFolded: boolean) => chrome.storage.local.set<Preferences>({ isFolded });
