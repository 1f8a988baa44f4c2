import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SearchRequest, Suggestion } from "../../api/generated";
import { Icon, Switch, useDraft, useLocation, useShowPrivate, useStatus, useTypedCall } from "../kit";
import { openPage } from "../pages/PageLink";
import { setNoTrace, useNoTrace } from "./noTrace";
import { startSearch } from "./request";

interface Props {
  /** The search on the screen. A new one takes over its filters, its tab and its lens. */
  current?: SearchRequest;
  takesFocus?: boolean;
}

export function SearchBox({ current, takesFocus }: Props) {
  const isOwner = useStatus().profile !== null;
  const [typed, setTyped] = useDraft(current?.query ?? "");
  const noTrace = useNoTrace();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  useLayoutEffect(() => void (takesFocus && (input.current?.focus(), input.current?.select())), [useLocation()]);

  const show_private = useShowPrivate();
  const suggestions =
    useTypedCall("suggest", isOwner && isOpen && typed.trim() ? { typed, show_private } : null).data ?? [];
  const go = ({ text, url }: Suggestion) => {
    setOpen(false);
    if (url) void openPage(url);
    else if (text.trim())
      startSearch({ query: text, filters: current?.filters, category: current?.category, lens: current?.lens });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") setOpen(false);
    if (!step || !suggestions.length || event.isComposing) return;
    event.preventDefault();
    // -1 is the typed text itself.
    setActive(((active + 2 + step + suggestions.length) % (suggestions.length + 1)) - 1);
  };
  return (
    <form
      role="search"
      class="search-form"
      onSubmit={(event) => {
        event.preventDefault();
        go(suggestions[active] ?? { text: typed, url: null });
      }}
    >
      <div class="search-box dropdown">
        <input
          ref={input}
          role="combobox"
          aria-label="Search"
          aria-autocomplete="list"
          aria-expanded={suggestions.length > 0}
          aria-controls={id}
          aria-activedescendant={suggestions[active] && `${id}-${active}`}
          aria-keyshortcuts="/"
          placeholder={noTrace ? "Nothing is saved or learned. Engines still get the query." : "Search"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          enterkeyhint="search"
          dir="auto"
          value={typed}
          onInput={(event) => {
            setTyped(event.currentTarget.value);
            setActive(-1);
            setOpen(true);
          }}
          onKeyDown={onKeyDown}
          onBlur={() => setOpen(false)}
        />
        <button class="quiet" aria-label="Run the search">
          <Icon name="search" />
        </button>
        <ul
          id={id}
          role="listbox"
          aria-label="From your own history"
          hidden={!suggestions.length}
          onMouseDown={(event) => event.preventDefault()}
        >
          {suggestions.map((suggestion, index) => (
            <li id={`${id}-${index}`} role="option" aria-selected={index === active} onClick={() => go(suggestion)}>
              <Icon name={suggestion.url ? "page" : "clock"} />
              <span class="clip">{suggestion.text}</span>
              {suggestion.url && <small class="clip">{new URL(suggestion.url).host}</small>}
            </li>
          ))}
        </ul>
      </div>
      {isOwner && <Switch label="Leave no trace" checked={noTrace} onChange={setNoTrace} />}
    </form>
  );
}
