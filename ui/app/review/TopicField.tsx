import { useId, useState } from "preact/hooks";
import type { PageId } from "../../api/generated";
import { Field, useTypedCall } from "../kit";
import { pathText } from "../topics/TopicPath";

/**
 * An input's attributes, and the list of the few topics that fit what is typed there. Those likely for `page` come
 * first. A `datalist` of the whole tree would freeze the window for half a minute.
 */
export function useTopicChoice(options: { initial?: string; page?: PageId; onPick?: (path: string) => void }) {
  const [typed, setTyped] = useState(options.initial ?? "");
  const [sought, setSought] = useState("");
  const search = sought || options.page ? { typed: sought, page: options.page ?? null } : null;
  const found = useTypedCall("find_topics", search).data;
  const paths = (search && found) || [];
  const id = useId();
  const at = paths.findIndex((path) => pathText(path) === typed);
  const pick = (path: string) => {
    setTyped(pathText(path));
    options.onPick?.(path);
  };
  const input = {
    role: "combobox",
    "aria-controls": id,
    "aria-expanded": paths.length > 0,
    "aria-activedescendant": at >= 0 ? `${id}-${at}` : undefined,
    spellcheck: false,
    autocomplete: "off",
    value: typed,
    onInput: ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) => (setTyped(value), setSought(value)),
    onKeyDown: (event: KeyboardEvent) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const path = step && paths[at + step];
      if (event.key === "Escape") setSought("");
      if (step) event.preventDefault();
      if (!path) return;
      setTyped(pathText(path));
      document.getElementById(`${id}-${at + step}`)?.scrollIntoView({ block: "nearest" });
    },
  } as const;
  const list = (
    <ul id={id} role="listbox" aria-label="Fitting topics" class="topic-options" hidden={!paths.length}>
      {paths.map((path, place) => (
        <li
          key={path}
          id={`${id}-${place}`}
          role="option"
          aria-selected={place === at}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => pick(path)}
        >
          {pathText(path)}
        </li>
      ))}
    </ul>
  );
  return { input, list, typed, pick, close: () => setSought("") };
}

/** An input named `topic`, above its list. */
export function TopicField({ label, page }: { label: string; page?: PageId }) {
  const { input, list } = useTopicChoice({ page });
  return (
    <>
      <Field label={label}>
        <input name="topic" required placeholder="Type to find a topic" {...input} />
      </Field>
      {list}
    </>
  );
}
