import { useId, useState } from "preact/hooks";
import type { PageId } from "../../api/generated";
import { Field, useTypedCall } from "../kit";
import { pathText } from "../topics/TopicPath";

/** An input named `topic`, above the few topics that fit what is typed. Those likely for `page` come first. */
export function TopicField({ label, page }: { label: string; page?: PageId }) {
  const [typed, setTyped] = useState("");
  const [sought, setSought] = useState("");
  const paths = useTypedCall("find_topics", { typed: sought, page: page ?? null }).data ?? [];
  const id = useId();
  const at = paths.findIndex((path) => pathText(path) === typed);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const path = step && paths[at + step];
    if (step) event.preventDefault();
    if (path) setTyped(pathText(path));
  };
  return (
    <>
      <Field label={label}>
        <input
          name="topic"
          role="combobox"
          aria-controls={id}
          aria-expanded={paths.length > 0}
          aria-activedescendant={at >= 0 ? `${id}-${at}` : undefined}
          required
          placeholder="Type to find a topic"
          spellcheck={false}
          value={typed}
          onInput={({ currentTarget: { value } }) => (setTyped(value), setSought(value))}
          onKeyDown={onKeyDown}
        />
      </Field>
      <ul id={id} role="listbox" aria-label="Fitting topics" class="topic-options" hidden={!paths.length}>
        {paths.map((path, place) => (
          <li
            key={path}
            id={`${id}-${place}`}
            role="option"
            aria-selected={place === at}
            onClick={() => setTyped(pathText(path))}
          >
            {pathText(path)}
          </li>
        ))}
      </ul>
    </>
  );
}
