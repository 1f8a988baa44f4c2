import { useState } from "preact/hooks";
import type { Preview } from "../../api/generated";
import { Card, enumerated, Loaded, percent, useTypedCall } from "../kit";
import { pathText } from "./TopicPath";
import { nameOf } from "./tree";

export function TryQuery() {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const preview = useTypedCall("try_query", query ? { query } : null);
  return (
    <Card title="Try a query" lead="See whether it would get a hint. Nothing is sent or learned.">
      <input
        type="search"
        aria-label="Query to try"
        placeholder="Such as jaguar"
        spellcheck={false}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {query && <Loaded of={preview}>{(preview) => <Steps preview={preview} />}</Loaded>}
    </Card>
  );
}

function Steps({ preview }: { preview: Preview }) {
  const { seed, steps, kept, topics, hint, improved_on } = preview;
  const isPruned = (path: string) => !kept.some((leaf) => `${leaf}/`.startsWith(`${path}/`));
  return (
    <div class="stack tight small preview">
      <div role="status" class={preview.is_private ? "notice private" : "notice"}>
        <p>
          {preview.decision}
          {hint && (
            <>
              <br />
              Its words: <code>{hint}</code>
            </>
          )}
        </p>
      </div>
      {seed.length > 0 && (
        <details>
          <summary class="muted">How this was worked out</summary>
          <div class="stack tight">
            <dl class="facts">
              <dt>Revealing</dt>
              <dd>
                {preview.risk.toFixed(3)}; you allow {preview.limit.toFixed(2)}
              </dd>
              <dt>Helpful</dt>
              <dd>{preview.utility.toFixed(3)}</dd>
            </dl>
            <h3>Your topics that fit the query</h3>
            <ul class="seed">
              {seed.map(({ path, share }) => (
                <li style={{ "--level": path.split("/").length }} title={pathText(path)}>
                  <span class="clip">{isPruned(path) ? <del>{nameOf(path)}</del> : nameOf(path)}</span>
                  {kept.includes(path) && <span class="badge good">kept</span>}
                  <span class="muted">{percent(share)}</span>
                </li>
              ))}
            </ul>
            <h3>Left out, to say less</h3>
            {steps.length ? (
              <table>
                <thead>
                  <tr>
                    <th>Topic</th>
                    <th>Help lost</th>
                    <th>Still revealing</th>
                  </tr>
                </thead>
                <tbody>
                  {steps.map(({ pruned, loss, risk }) => (
                    <tr>
                      <td>{nameOf(pruned)}</td>
                      <td>{loss.toFixed(2)}</td>
                      <td>{risk.toFixed(2)}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            ) : (
              <p class="muted">Nothing had to be left out.</p>
            )}
            {improved_on && (
              <p>
                These steps left {enumerated(improved_on.map(nameOf)) || "nothing"}. Trying every choice then found a
                better hint within the same limits: {enumerated(kept.map(nameOf))}.
              </p>
            )}
          </div>
        </details>
      )}
      {topics.length > 0 && (
        <p class="muted">The query alone reads as {topics.map(({ path }) => nameOf(path)).join(", ")}.</p>
      )}
      <p class="muted">A real search goes by the engine’s results, and may decide otherwise.</p>
    </div>
  );
}
