import type { ChangedPage, ChangedWords } from "../../api/generated";
import { act, ago, call, Card, count, OutsideLink } from "../kit";
import { PrivateBadge } from "../review/Why";

/** Unchanged words shown on each side of a change. */
const CONTEXT = 12;

function Words({ kind, text }: ChangedWords) {
  if (kind === "added") return <ins>{text}</ins>;
  if (kind === "removed") return <del>{text}</del>;
  const words = text.split(" ");
  return <>{words.length > 2 * CONTEXT ? [...words.slice(0, CONTEXT), "…", ...words.slice(-CONTEXT)].join(" ") : text}</>;
}

export function Changes({ changes, folded }: { changes: ChangedPage[]; folded?: boolean }) {
  return (
    <Card title="Changed pages">
      <ul class="list changes">
        {changes.map(({ id, url, title, time, why, passages, private: isPrivate }) => (
          <li key={id}>
            <div class="grow">
              <OutsideLink url={url} class="event-title">
                {title}
              </OutsideLink>
              <p class="row small muted">
                {isPrivate && <PrivateBadge url={url} text={passages.flat().map(({ text }) => text).join(" ")} />}
                {why} · noticed {ago(time)}
              </p>
              <details open={!folded}>
                <summary class="small">{count(passages.length, "changed passage")}</summary>
                {passages.map((passage) => (
                  <p class="passage">{passage.map((words) => [<Words {...words} />, " "])}</p>
                ))}
              </details>
            </div>
            <button class="quiet" aria-label={`Dismiss the change to ${title}`} onClick={() => act(() => call("dismiss_change", { id }))}>
              Dismiss
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
