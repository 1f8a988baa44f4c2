// The two lists, for the start page and for the panel. The panel has no shell, so this takes its way to Privet.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Recommendation, RecommendationLists } from "../../api/generated";
import type { FrameHost } from "../../page/transport";
import { Icon } from "../kit/Icon";
import { isWebAddress } from "../kit/text";
import "./recommend.css";

const AT_FIRST = 6;

interface Props {
  call: FrameHost["call"];
  /** The page that is open, if any. */
  url?: string;
  showPrivate: boolean;
  /** Changes when the lists are to be loaded again. */
  revision?: number;
  /** Shown when there is nothing to recommend. */
  empty?: ComponentChildren;
  target?: "_blank";
}

export function Lists({ call, url, showPrivate, revision, empty, target }: Props) {
  const [topic, setTopic] = useState("");
  const [lists, setLists] = useState<RecommendationLists>();
  const [error, setError] = useState("");
  const [dismissed, setDismissed] = useState<string[]>([]);
  const [unfolded, setUnfolded] = useState(false);
  const fail = (cause: unknown) => setError(cause instanceof Error ? cause.message : String(cause));

  useEffect(() => {
    let wanted = true;
    const load = async () => {
      for (let more = true; more && wanted; ) {
        const answer = await call("recommendations", { url, topic: topic || undefined, show_private: showPrivate });
        if (!wanted) return;
        setLists(answer);
        setError("");
        more = answer.unfinished;
      }
    };
    load().catch((cause: unknown) => wanted && fail(cause));
    return () => void (wanted = false);
  }, [url, topic, showPrivate, revision]);

  const dismiss = async (page: string, away: boolean) => {
    await call("dismiss_recommendation", { url: page, dismissed: away });
    setDismissed((pages) => (away ? [...pages, page] : pages.filter((other) => other !== page)));
  };

  const list = (title: string, items: Recommendation[]) =>
    items.length > 0 && (
      <section class="card" aria-label={title}>
        <h2>{title}</h2>
        <ul class="list">
          {items.slice(0, unfolded ? undefined : AT_FIRST).map((item) => (
            <Item
              key={item.url}
              item={item}
              target={target}
              dismissed={dismissed.includes(item.url)}
              onDismiss={(away) => dismiss(item.url, away).catch(fail)}
            />
          ))}
        </ul>
        {!unfolded && items.length > AT_FIRST && (
          <button class="quiet" onClick={() => setUnfolded(true)}>
            Show more
          </button>
        )}
      </section>
    );

  if (error) {
    return (
      <p class="notice error" role="alert">
        {error}
      </p>
    );
  }
  if (!lists) return null;
  const isEmpty = lists.next.length + lists.liked.length === 0;
  if (isEmpty && !topic) return <>{empty}</>;
  const topics = [...new Set([...lists.topics, topic])].filter(Boolean);
  return (
    <div class="recommendations stack tight">
      {(topics.length > 1 || topic) && (
        <select aria-label="Narrow to a topic" value={topic} onChange={(event) => setTopic(event.currentTarget.value)}>
          <option value="">All topics</option>
          {topics.map((path) => (
            <option key={path}>{path}</option>
          ))}
        </select>
      )}
      {isEmpty && <p class="empty">Nothing on this topic just now.</p>}
      <div class="columns">
        {list("Where next", lists.next)}
        {list("You might like", lists.liked)}
      </div>
    </div>
  );
}

/** The start page puts one here that can say why. */
export const BadgeOfPrivate = createContext<(page: { url: string }) => ComponentChildren>(() => (
  <span class="badge private">Private</span>
));

interface ItemProps {
  item: Recommendation;
  target?: "_blank";
  dismissed: boolean;
  onDismiss: (away: boolean) => unknown;
}

/** One button dismisses and undoes, so that it keeps the focus. */
function Item({ item, target, dismissed, onDismiss }: ItemProps) {
  const href = isWebAddress(item.url) ? item.url : undefined;
  const Badge = useContext(BadgeOfPrivate);
  return (
    <li class="page-row">
      {dismissed ? (
        <small class="grow" role="status">
          This page will not be recommended again.
        </small>
      ) : (
        <div class="grow">
          <a class="page-title" href={href} target={target} rel="noreferrer" dir="auto">
            {item.title}
          </a>{" "}
          {item.private && <Badge url={item.url} />}
          <p class="small muted">
            {href && `${new URL(href).hostname.replace(/^www\./, "")} · `}
            {item.why}
          </p>
        </div>
      )}
      <button
        class="quiet"
        aria-label={dismissed ? undefined : `Dismiss ${item.title}`}
        onClick={() => onDismiss(!dismissed)}
      >
        {dismissed ? "Undo" : <Icon name="close" />}
      </button>
    </li>
  );
}
