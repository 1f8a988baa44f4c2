import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PanelView } from "../../api/generated";
import { ago, count, Highlighted } from "../../app/kit/text";
import { ask, call } from "../messages";
import type { ResultsPage } from "./box";
import { useCover } from "./cover";
import { mayRank, preferences } from "./preferences";

interface Ranked {
  view: PanelView;
  /** The engine's address for another query. */
  addressOf(query: string): string;
}

async function rank({ query, parameter, html }: ResultsPage): Promise<Ranked> {
  const url = new URL(await ask<string>({ kind: "tab_address" }));
  if (!mayRank(await preferences(), url)) {
    throw new Error("To see these results in Privet’s order, click Privet’s button in the toolbar and add this site.");
  }
  return {
    view: await call("panel_search", { url: url.href, query, html }),
    addressOf: (query) => `${url.origin}${url.pathname}?${new URLSearchParams({ [parameter]: query })}`,
  };
}

/** Ranks one state of the page at a time, and then the latest. */
function useRanked(port: MessagePort) {
  const [state, setState] = useState<{ ranked?: Ranked; problem?: string }>({});
  useEffect(() => {
    let [latest, last] = [undefined as ResultsPage | undefined, Promise.resolve()];
    const show = (page: ResultsPage) =>
      rank(page).then(
        (ranked) => setState({ ranked }),
        ({ message }: Error) => setState({ problem: message }),
      );
    port.onmessage = ({ data }: MessageEvent<ResultsPage>) => {
      latest = data;
      last = last.then(() => (latest === data ? show(data) : undefined));
    };
    // A site that has just been added is ranked at once.
    chrome.storage.local.onChanged.addListener(() => latest && void show(latest));
  }, [port]);
  return state;
}

export function Panel({ port }: { port: MessagePort }) {
  const { ranked, problem } = useRanked(port);
  const cover = useCover();
  return (
    <main class="stack" aria-busy={cover === "settling"}>
      <header class="row">
        <img src="icons/48.png" alt="" />
        <h1>In your order</h1>
      </header>
      {cover === "covered" && (
        <p class="notice warning" role="status">
          Something on the page covers this panel, so it takes no clicks.
        </p>
      )}
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}
      {ranked && (
        <div class="stack" inert={cover !== "clear"}>
          <Found {...ranked} />
        </div>
      )}
    </main>
  );
}

function Found({ view, addressOf }: Ranked) {
  const { id, results, blocked, history } = view;
  // The page opens even if Privet has closed meanwhile.
  const teach = (url: string) => call("panel_open", { id, url }).catch(() => undefined);
  return (
    <>
      <Offer key={id} view={view} addressOf={addressOf} />
      {history.length > 0 && <OwnPages pages={history} />}
      <ol class="results" aria-label="Results">
        {results.map(({ url, site, title, content, why }) => (
          <li class="result" key={url}>
            <div class="grow">
              <p class="address clip">{site}</p>
              <h2 dir="auto">
                <Leaving url={url} onOpen={() => teach(url)}>
                  <Highlighted spans={title} />
                </Leaving>
              </h2>
              <p class="snippet" dir="auto">
                <Highlighted spans={content} />
              </p>
              {why && (
                <p class="origin">
                  <span class="why clip" title={why}>
                    {why}
                  </span>
                </p>
              )}
            </div>
          </li>
        ))}
      </ol>
      {results.length + blocked === 0 && <p class="empty">Privet finds no results on this page.</p>}
      <p class="small muted" role="status">
        {blocked > 0 &&
          `${count(blocked, "result")} from sites that you block ${blocked > 1 ? "are" : "is"} left out. `}
        The engine got this query from your browser. Privet has sent nothing, and shows no private pages here.
      </p>
    </>
  );
}

/** With no referrer, and from another origin, so the engine's page is not told where the user went. */
function Leaving({ url, onOpen, children }: { url: string; onOpen?: () => unknown; children: ComponentChildren }) {
  return (
    <a
      href={url}
      target="_top"
      rel="noreferrer"
      onClick={onOpen}
      onAuxClick={({ button }) => button === 1 && onOpen?.()}
    >
      {children}
    </a>
  );
}

function Offer({ view: { id, offer }, addressOf }: Ranked) {
  const [problem, setProblem] = useState("");
  if (!offer) return null;
  const accept = () =>
    call("panel_accept_hint", { id }).then(
      (query) => open(addressOf(query), "_top", "noreferrer"),
      ({ message }: Error) => setProblem(message),
    );
  return (
    <section class="offer stack tight" aria-label="A more exact search">
      <button onClick={accept}>Search for “{offer}”</button>
      <p class="small muted" role="status">
        {problem || "This tells the engine a general interest of yours."}
      </p>
    </section>
  );
}

function OwnPages({ pages }: { pages: PanelView["history"] }) {
  return (
    <section class="card own-pages" aria-labelledby="own-pages">
      <h2 id="own-pages">From your own pages</h2>
      <ul class="list">
        {pages.map(({ url, title, site, last_visit }) => (
          <li key={url}>
            <div class="grow">
              <p class="page-title clip" dir="auto">
                <Leaving url={url}>{title}</Leaving>
              </p>
              <p class="small muted clip">
                {site} · {ago(last_visit)}
              </p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
