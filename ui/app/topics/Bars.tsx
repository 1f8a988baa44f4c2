import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { TopicView } from "../../api/generated";
import { Empty } from "../kit";
import { TopicPath } from "./TopicPath";

interface Row {
  path: string;
  weight: number;
  note: ComponentChildren;
  isPrivate?: boolean;
}

/** Topics of the second level: the first is too broad to recognise oneself in. */
export const interests = (views: TopicView[], note: (topic: TopicView) => ComponentChildren): Row[] =>
  views
    .filter(({ path, support }) => support > 0 && path.split("/").length === 2)
    .sort((a, b) => b.support - a.support)
    .map((topic) => ({ path: topic.path, weight: topic.support, isPrivate: topic.private, note: note(topic) }));

export function Bars({ rows, none, first = 8 }: { rows: Row[]; none: string; first?: number }) {
  const [showsAll, setShowsAll] = useState(false);
  const most = rows[0]?.weight;
  if (!most) return <Empty>{none}</Empty>;
  return (
    <>
      <ul class="bars">
        {(showsAll ? rows : rows.slice(0, first)).map(({ path, weight, note, isPrivate }) => (
          <li key={path}>
            <span>
              <TopicPath path={path} linked />
            </span>
            <small>{note}</small>
            <span class={isPrivate ? "bar private" : "bar"} style={{ width: `${(100 * weight) / most}%` }} />
          </li>
        ))}
      </ul>
      {rows.length > first && (
        <button class="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${rows.length}`}
        </button>
      )}
    </>
  );
}
