// The engines whose pages get the panel without being added, and where their addresses hold the query.

export interface Engine {
  /** Any site can take an engine's name under another ending, so only these domains are trusted. */
  domains?: RegExp;
  paths: RegExp;
  parameter: string;
  /** For each parameter that chooses a tab, such as Images, the values that mean the web. */
  webTab?: Record<string, RegExp>;
}

const BY_BRAND = new Map(
  Object.entries<Engine>({
    google: {
      domains: /^(www\.)?google\.(com|cat|(com?\.)?[a-z]{2})$/,
      paths: /^\/search$/,
      parameter: "q",
      webTab: { tbm: /^$/, udm: /^(14|web)$/ },
    },
    bing: { domains: /^(\w+\.)?bing\.com$/, paths: /^\/search$/, parameter: "q" },
    duckduckgo: {
      domains: /^(\w+\.)?duckduckgo\.com$/,
      paths: /^\/(html\/?|lite\/?)?$/,
      parameter: "q",
      webTab: { ia: /^(?!images|videos|news|chat)/, iax: /^$/, iaxm: /^$/ },
    },
    brave: { domains: /^(safe\.)?search\.brave\.com$/, paths: /^\/search$/, parameter: "q" },
    ecosia: { domains: /^(www\.)?ecosia\.org$/, paths: /^\/search$/, parameter: "q" },
    startpage: {
      domains: /^(\w+\.)?startpage\.com$/,
      paths: /^\/(do|sp|rvd)\/d?search$/,
      parameter: "query",
      webTab: { cat: /^web$/ },
    },
    kagi: { domains: /^kagi\.com$/, paths: /^(\/html)?\/search$/, parameter: "q" },
    qwant: { domains: /^(\w+\.)?qwant\.com$/, paths: /^\/$/, parameter: "q", webTab: { t: /^(web|all)$/ } },
  }),
);

/** It runs at any address, and is known by its `generator` tag. */
export const SEARXNG: Engine = { paths: /\/(search)?$/, parameter: "q", webTab: { categories: /general/ } };

/** The engine whose name the host has, as in `www.google.co.uk`. */
export function engineNamedBy({ hostname }: URL): Engine | undefined {
  const labels = hostname.split(".").slice(0, -1);
  return BY_BRAND.get(labels.findLast((label) => label !== "co" && label !== "com") ?? "");
}

export function isKnownEngine(url: URL): boolean {
  return url.protocol === "https:" && !!engineNamedBy(url)?.domains?.test(url.hostname);
}

export interface Search {
  query: string;
  /** Takes the query in the engine's addresses. */
  parameter: string;
}

/** A search box, with the text that the engine put there. What the user types into it is not read. */
export interface Box {
  name: string;
  text: string;
}

const USUAL_PARAMETERS = ["q", "query", "search", "search_query", "text", "wd"];

/** The web search whose results the page shows. `engine` is missing for a site that the user has added. */
export function searchAt(url: URL, boxes: Box[], engine?: Engine): Search | undefined {
  const given = url.searchParams;
  const isOtherTab = Object.entries(engine?.webTab ?? {}).some(([name, web]) => {
    const tab = given.get(name);
    return tab !== null && !web.test(tab);
  });
  if (isOtherTab || engine?.paths.test(url.pathname) === false) return undefined;
  const echoed = [...given].filter(([, value]) => boxes.some(({ text }) => text === value)).map(([name]) => name);
  for (const parameter of engine ? [engine.parameter] : [...echoed, ...USUAL_PARAMETERS]) {
    // After a POST the query is in the search box only.
    const query = (given.get(parameter) ?? boxes.find(({ name }) => name === parameter)?.text)?.trim();
    if (query) return { query, parameter };
  }
  return undefined;
}
