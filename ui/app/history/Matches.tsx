import { useLayoutEffect } from "preact/hooks";
import type { FoundPages } from "../../api/generated";
import { ago, count, Icon, Loaded, useShowPrivate, useTypedCall } from "../kit";
import { PageRow } from "../pages/PageRow";
import { keepSearch, requestOf, type Search } from "./search";

interface Props {
  search: Search;
  isTyping: boolean;
  onTurn: (offset: number) => void;
}

export function Matches({ search, isTyping, onTurn }: Props) {
  const request = requestOf(search, useShowPrivate());
  const found = useTypedCall("search_history", request);
  // Judging a passage takes longer than the search, so the list is drawn first.
  const pages = found.data?.pages.map(({ id }) => id);
  const words = found.asked?.words;
  const quoting = words && pages?.length ? { words, pages, show_private: request.show_private } : null;
  const passages = useTypedCall("matching_passages", quoting).data;
  // Half of a private word may pass for public, and so may a search that has only the answer to the one before it.
  const isJudged = !isTyping && JSON.stringify(found.asked) === JSON.stringify(request);
  useLayoutEffect(() => {
    if (isJudged && found.data) keepSearch(search, found.data.is_private);
  }, [isJudged, found.data]);
  const turn = (offset: number) => {
    onTurn(offset);
    scrollTo(0, 0);
  };
  return (
    <Loaded of={found}>
      {(found) => (
        <>
          <Tally found={found} />
          <ul class="list card history" hidden={!found.pages.length}>
            {found.pages.map((page) => (
              <PageRow
                key={page.id}
                page={{ ...page, snippet: passages?.find(([id]) => id === page.id)?.[1] ?? page.snippet }}
                when={ago(page.last_visit)}
                hasSnippet
              />
            ))}
          </ul>
          <div class="row">
            {found.previous !== null && <button onClick={() => turn(found.previous ?? 0)}>Previous matches</button>}
            {found.next !== null && <button onClick={() => turn(found.next ?? 0)}>Next matches</button>}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Tally({ found: { pages, total, hidden, offset } }: { found: FoundPages }) {
  const range = pages.length < total ? `, showing ${offset + 1} to ${offset + pages.length}` : "";
  const none = hidden ? "No other page matches." : "None of your pages matches.";
  return (
    <div role="status" class="stack tight">
      {hidden > 0 && (
        <p class="small muted">
          <Icon name="lock" /> {count(hidden, "match is", "matches are")} hidden until you press “Show private”.
        </p>
      )}
      <p class={total ? "small muted" : "empty"}>{total ? `${count(total, "page")} found${range}` : none}</p>
    </div>
  );
}
