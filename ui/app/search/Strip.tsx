import type { SearchView, SentRequest } from "../../api/generated";
import { engineName } from "../engines/names";
import { count, enumerated, HINT_IS, Icon, useStatus } from "../kit";
import { TopicPath } from "../topics/TopicPath";
import { nameOf } from "../topics/tree";

/** What has left this machine. Closed, it is one line, so that the results below stay in place. */
export function Strip({ view }: { view: SearchView }) {
  const { decision, sent, generalization } = view.privacy;
  const { profile } = useStatus();
  const isOwner = profile !== null;
  const isPrivate = view.is_private && isOwner;
  const hinted = sent.filter(({ topics }) => topics.length > 0);
  // A request is listed once it is answered.
  const awaited = view.waiting.filter((name) => sent.every(({ engine }) => engine !== name));
  return (
    <details class={isPrivate ? "strip private" : hinted.length ? "strip hinted" : "strip"}>
      <summary>
        <Icon name={isPrivate ? "lock" : "shield"} />
        <span class="sent clip">
          {isPrivate && `This query ${profile.encoder.state === "ready" ? "seems" : "counts as"} private. `}
          {!sent.length ? (
            view.done ? (
              "Nothing has left this machine."
            ) : (
              "Sending your query…"
            )
          ) : hinted[0] ? (
            <>
              {recipients(sent)} got your query
              {recipients(hinted) === recipients(sent) ? ", and also " : `. ${recipients(hinted)} also got `}
              <Hinted request={hinted[0]} view={view} />.
            </>
          ) : (
            `Only your query ${view.lens || sent.some(({ filters }) => filters) ? "and its filters were" : "was"} sent, to ${recipients(sent)}.`
          )}
          {sent.length > 0 && awaited.length > 0 && ` Privet is also asking ${enumerated(awaited.map(engineName))}.`}
          {view.pages.flat().some((result) => result.has_thumbnail) &&
            " Pictures are fetched from the sites that hold them."}
        </span>
        <Icon name="right" />
      </summary>
      <div class="stack tight">
        {/\bhint/i.test(decision) && <p class="muted">{HINT_IS}</p>}
        <p class="decision">{decision}</p>
        {sent.length > 0 && (
          <table>
            <thead>
              <tr>
                <th>To</th>
                <th>Exact text</th>
                <th>Topics named</th>
              </tr>
            </thead>
            <tbody>
              {grouped(sent).map(({ engine, query, topics, filters, pages }) => (
                <tr>
                  <td>{engineName(engine)}</td>
                  <td>
                    <code>{query}</code>
                    <div class="muted">
                      {[pages > 1 && `${pages} pages of results`, filters].filter(Boolean).join(", ")}
                    </div>
                  </td>
                  <td>
                    {topics.length
                      ? topics.map((path) => (
                          <div>
                            <TopicPath path={path} linked />
                          </div>
                        ))
                      : "None"}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
        {generalization && (
          <details>
            <summary class="muted">How the hint was worked out</summary>
            <p>
              {count(generalization.seed, "topic in your reading fits", "topics in your reading fit")} this query.{" "}
              {generalization.pruned > 0 && `Privet left out ${generalization.pruned}, to say less about you. `}
              The result scores {generalization.risk.toFixed(2)} for how revealing it is, on a scale from 0 to 1. Your
              setting allows up to {generalization.limit.toFixed(2)}.
            </p>
          </details>
        )}
        <p>
          An engine also sees your IP address, unless a proxy is set.{" "}
          {isOwner && <a href="/ledger">See all that was sent.</a>}
        </p>
      </div>
    </details>
  );
}

/** Some engines take topics beside the query, and no words in it. */
function Hinted({ request, view }: { request: SentRequest; view: SearchView }) {
  return request.query === view.query ? (
    <>your interest in {request.topics.map(nameOf).join(", ")}</>
  ) : (
    <code>{request.query}</code>
  );
}

function recipients(requests: SentRequest[]): string {
  const names = [...new Set(requests.map(({ engine }) => engineName(engine)))];
  return names.length > 2 ? count(names.length, "engine") : enumerated(names);
}

/** The pages of one query at one engine make one row. */
function grouped(requests: SentRequest[]) {
  const rows = new Map<string, SentRequest & { pages: number }>();
  for (const request of requests) {
    const key = JSON.stringify(request);
    rows.set(key, { ...request, pages: (rows.get(key)?.pages ?? 0) + 1 });
  }
  return [...rows.values()];
}
