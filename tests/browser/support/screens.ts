// Every screen, dialog and everyday action of the window, and how to reach it. A test opens each, and the benchmark
// times each. Things are found by route, role and structure, so that rewording a screen changes little here.
import type { PageId } from "../../../ui/api/generated";
import type { Action, Step } from "./player";

/** What the rows need to know of the person. `furnish` gives all but the first two. */
export interface Sample {
  /** A query for which the engine has several pages of results. */
  query: string;
  /** Words that a few dozen of the person's pages match. */
  words: string;
  /** A site that the person reads. */
  site: string;
  /** A local document with text and events. */
  document: { id: PageId; url: string };
  /** The privacy level that is set. */
  level: number;
}

const action = (name: string, drawn: string, ...steps: Step[]): Action => ({ name, drawn, steps });
const screen = (name: string, go: string, drawn: string) => action(`Screen: ${name}`, drawn, { go });
const dialog = (name: string, ...steps: Step[]) => action(`Dialog: ${name}`, "dialog[open]", ...steps);
const button = (text: string, within = "main"): Step => ({ press: `${within} button`, text });
const menu = (within: string): Step => ({ press: `${within} [aria-haspopup=menu]` });
const item = (text: string): Step => ({ press: "[role=menuitem]", text });

const SHOW_PRIVATE: Step = { press: ".top-tools > button:last-child" };
const SEARCH_BOX = ".search-box input";
const ENGINES_ORDER = ".tally label:last-child";
const ROWS = ".history .page-row";
const LINKS_TO_SITES = `${ROWS}:has(.page-title a[href^=http])`;

const screens = ({ document }: Sample) => [
  screen("start", "/", ".start .card"),
  screen("topics", "/topics", "[role=treeitem]"),
  screen("history", "/history", ROWS),
  screen("kept text", `/history/text?page=${document.id}`, ".kept-text"),
  screen("document", `/read?${new URLSearchParams({ url: document.url })}`, ".reader"),
  screen("ledger", "/ledger", "table.ledger tbody tr"),
  screen("calendar", "/calendar", ".events li"),
  screen("feeds", "/feeds", "main form"),
  ...Object.entries({
    privacy: "[type=range]",
    engines: ".engines li",
    searching: ".bangs li",
    sites: "main form",
    import: "[name=path]",
    browsers: "main .list li",
    legibility: "main .list li",
    circles: "main .rules li",
    devices: "main .list li",
    data: "main select",
    general: "[role=switch]",
  }).map(([name, drawn]) => screen(`settings, ${name}`, `/settings/${name}`, drawn)),
  action("Screen: review of what is private", ROWS, SHOW_PRIVATE, { go: "/history/private" }),
];

function searching({ query, words }: Sample): Action[] {
  const found = [{ go: `/search?${new URLSearchParams({ q: query })}` }];
  const typed = (value: string) => [{ go: "/search" }, { into: SEARCH_BOX, value }];
  return [
    action("Search", ".result", ...typed(query), { submit: SEARCH_BOX }),
    action("Search: suggestions", "[role=option]", ...typed(words.slice(0, 3))),
    action("Search: next page", ".result h2", ...found, { press: ".further .more" }),
    action("Search: what was sent", ".strip[open]", ...found, { press: ".strip > summary" }),
    action("Search: engines' order", `${ENGINES_ORDER}:has(:checked)`, ...found, { press: ENGINES_ORDER }),
    action("Search: a result's menu", "[role=menu]", ...found, menu(".result")),
    action("Search: legibility menu", ".legibility select", ...found, menu(".result"), item("easier to read")),
  ];
}

function browsing({ words, level }: Sample): Action[] {
  const [history, topics] = [{ go: "/history" }, { go: "/topics" }];
  const sought = [history, { into: "main [type=search]", value: words }];
  const slider = { into: ".steering [type=range]", value: `${level}` };
  const lower = { ...slider, value: `${level ? level - 1 : 1}` };
  return [
    action("History: typing a search", "main [role=status] p", ...sought),
    action("History: next matches", ROWS, ...sought, button("next")),
    action("History: earlier visits", ".next-part .page-row", history, button("earlier", "main .page >")),
    action("History: typing a topic", "[role=option]", history, { into: ".topic-filter input", value: "mu" }),
    action("History: show private", ROWS, history, SHOW_PRIVATE),
    action("Topics: show private", ".treemap", topics, SHOW_PRIVATE),
    action("Topics: find a topic", "[role=tree]", topics, { into: ".topic-tree [type=search]", value: "mu" }),
    action("Topics: a tile of the treemap", ".topic-pages li", topics, { press: ".treemap > .tile" }),
    action("Topics: the treemap's other layer", ".treemap.costs", topics, {
      press: "section:has(.treemap) .segments label:last-child",
    }),
    action("Topics: the slider", ".toast", topics, lower, { press: ".toast button:last-child" }, slider),
    action("Topics: try a query", ".preview", topics, { into: ".steering [type=search]", value: words }),
  ];
}

function forgetting({ site }: Sample): Action[] {
  const data = { go: "/settings/data" };
  const form = "section:has(button.danger)";
  const forget = (name: string, value: string, ...more: Step[]) =>
    dialog(`forget ${name}`, data, { into: `${form} select`, value }, ...more, { press: `${form} button.danger` });
  return [
    dialog("forget a page", { go: "/history" }, menu(LINKS_TO_SITES), item("forget this")),
    forget("the last 7 days", "7 days"),
    forget("a site", "a site", { into: `${form} [name=site]`, value: site }),
    dialog("forget a topic", { go: "/topics" }, { press: ".treemap > .tile" }, menu(".heading"), item("forget")),
    forget("everything private", "private"),
    forget("everything", "everything$"),
    dialog("keep history for less long", data, { into: "section:not(:has(.danger)) select", value: "30 days" }),
  ];
}

function dialogs(): Action[] {
  const at = (name: string) => ({ go: `/settings/${name}` });
  const why = [SHOW_PRIVATE, { go: "/history/private" }, { press: `${LINKS_TO_SITES} button.why` }];
  return [
    action("Dialog: correct a topic", "dialog [role=option]", { go: "/history" }, menu(LINKS_TO_SITES), item("topic")),
    dialog("why it is private", ...why),
    dialog("nothing on a site is private", ...why, { press: "dialog .end button:not(.primary)" }),
    dialog("edit a topic of one's own", SHOW_PRIVATE, { go: "/topics" }, button("edit", ".rules")),
    dialog("add an engine", at("engines"), button("add an engine")),
    dialog("edit an engine", at("engines"), menu(".engines"), item("edit")),
    dialog("remove an engine", at("engines"), menu(".engines"), item("remove")),
    dialog("add a lens", at("searching"), button("add a lens")),
    dialog("edit a lens", at("searching"), menu("main"), item("edit")),
    dialog("remove imported bangs", at("searching"), button("remove", "[aria-busy]")),
    dialog("unpair a browser", at("browsers"), button("unpair")),
    dialog("reset legibility", at("legibility"), { press: "main .heading button" }),
    dialog("automatic legibility", at("legibility"), { press: "[role=radiogroup] label:nth-child(2)" }),
    dialog("a circle's invitation", at("circles"), button("invite")),
    dialog("a circle's share", at("circles"), button("your share")),
    dialog("leave a circle", at("circles"), { press: "main .danger" }),
    dialog("stop syncing", at("devices"), { press: "main .danger" }),
  ];
}

/** No row confirms a dialog, so each can be played again. The searches come first, as the ledger needs an entry. */
export const actions = (sample: Sample): Action[] =>
  [searching, screens, browsing, forgetting, dialogs].flatMap((part) => part(sample));
