import { useLayoutEffect, useRef } from "preact/hooks";
import type { Category, SearchRequest, SearchView } from "../../api/generated";
import { act, call, Icon } from "../kit";
import { startSearch } from "./request";

const CATEGORIES: Record<Category, string> = { general: "Web", images: "Images", news: "News", videos: "Videos" };

/** The place of the button that started this search, which gets the focus back. */
let lastPressed = -1;

/** The kinds of result, and the lenses. */
export function Tabs({ view, request }: { view: SearchView; request: SearchRequest }) {
  const bar = useRef<HTMLDivElement>(null);
  const buttons = () => [...(bar.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    buttons()[lastPressed]?.focus();
    lastPressed = -1;
  }, []);
  const choose = (change: Partial<SearchRequest>) => {
    lastPressed = buttons().findIndex((button) => button === document.activeElement);
    startSearch({ ...request, ...change });
  };
  const openMap = () =>
    act(async () => {
      const { redirect } = await call("search", { query: `!maps ${view.query}`, no_trace: true });
      if (redirect) location.assign(redirect);
    });
  return (
    <div class="row result-tabs" ref={bar}>
      <div class="row categories" role="group" aria-label="Kind of result">
        {(Object.keys(CATEGORIES) as Category[]).map((category) => (
          <button class="quiet" aria-pressed={category === view.category} onClick={() => category === view.category || choose({ category })}>
            {CATEGORIES[category]}
          </button>
        ))}
        <button class="quiet" title="Opens this query at a map’s own site, as !maps does" onClick={openMap}>
          Maps <Icon name="outside" />
        </button>
      </div>
      {view.lenses.length > 0 && (
        <div class="row lenses" role="group" aria-label="Lenses">
          {view.lenses.map((lens) => (
            <button
              aria-pressed={lens === view.lens}
              title={`Only results from the sites of the lens ${lens}`}
              onClick={() => choose({ lens: lens === view.lens ? undefined : lens })}
            >
              {lens}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
