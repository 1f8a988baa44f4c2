// What a page has beside its results: answers, corrections, an infobox and related searches.
import type { SearchRequest, SearchView } from "../../api/generated";
import { Icon, OutsideLink } from "../kit";
import { startSearch } from "./request";

interface Props {
  view: SearchView;
  request: SearchRequest;
}

const hostOf = (url: string) => new URL(url).host.replace(/^www\./, "");

/** A button, since a link would put a query that may be private into the browser's history. */
const OtherQuery = ({ query, request }: { query: string; request: SearchRequest }) => (
  <button dir="auto" onClick={() => startSearch({ ...request, query, confirmed: undefined })}>
    <Icon name="search" /> {query}
  </button>
);

export function Answers({ view }: Pick<Props, "view">) {
  if (!view.own_answer && !view.answers.length) return null;
  return (
    <section class="card answers" aria-label="Answer">
      {view.own_answer && (
        <>
          <p class="own-answer">{view.own_answer}</p>
          <p class="small muted">Worked out on this machine</p>
        </>
      )}
      {/* An engine would only repeat the sum. */}
      {(view.own_answer ? [] : view.answers).map(({ answer, url }) => (
        <p dir="auto">
          {answer} {url && <OutsideLink url={url}>{hostOf(url)}</OutsideLink>}
        </p>
      ))}
    </section>
  );
}

export function Corrections({ view, request }: Props) {
  if (!view.corrections.length) return null;
  return (
    <p class="row corrections">
      Did you mean
      {view.corrections.map((query) => (
        <OtherQuery query={query} request={request} />
      ))}
    </p>
  );
}

export function Related({ view, request }: Props) {
  if (!view.suggestions.length) return null;
  return (
    <section class="stack tight related" aria-labelledby="related">
      <h2 id="related">Related searches</h2>
      <div class="row">
        {view.suggestions.map((query) => (
          <OtherQuery query={query} request={request} />
        ))}
      </div>
    </section>
  );
}

export function InfoboxCard({ view }: Pick<Props, "view">) {
  if (!view.infobox) return null;
  const { infobox: title, id, content, attributes, urls } = view.infobox;
  const links = id && !urls.some(({ url }) => url === id) ? [{ title: hostOf(id), url: id }, ...urls] : urls;
  return (
    <section class="card stack tight infobox" aria-labelledby="infobox">
      <h2 id="infobox" dir="auto">
        {title}
      </h2>
      {content && <p dir="auto">{content}</p>}
      {attributes.length > 0 && (
        <dl>
          {attributes.map(({ label, value }) => (
            <>
              <dt class="muted">{label}</dt>
              <dd dir="auto">{value}</dd>
            </>
          ))}
        </dl>
      )}
      <p class="row">
        {links.map(({ title, url }) => (
          <OutsideLink url={url}>{title}</OutsideLink>
        ))}
      </p>
    </section>
  );
}
