import type { EngineKind } from "../../api/generated";

const NAMES: Record<EngineKind, string> = {
  duckduckgo: "DuckDuckGo",
  brave: "Brave",
  wikipedia: "Wikipedia",
  mwmbl: "Mwmbl",
  "brave-api": "Brave Search API",
  kagi: "Kagi API",
  marginalia: "Marginalia",
  searxng: "SearXNG",
  description: "Site search",
  opensearch: "OpenSearch",
  local: "Local folder",
};

/** An engine that the user has not named is labelled with its kind, as in "searxng", "searxng 2" or "searxng: bing". */
export const engineName = (label: string) =>
  label.replace(/^[a-z-]+(?=( \d+)?(:|$))/, (kind) => (Object.hasOwn(NAMES, kind) ? NAMES[kind as EngineKind] : kind));
