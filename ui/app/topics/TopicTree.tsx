import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, Empty, Icon, Radios } from "../kit";
import { toggleMark } from "./marking";
import { lineOf, type Topic, type Tree } from "./tree";

type Filter = "all" | "read" | "marked";

const PASSES: Record<Filter, (topic: Topic) => boolean> = {
  all: () => true,
  read: ({ support }) => support > 0,
  marked: ({ sensitivity }) => sensitivity !== null,
};

interface Props {
  tree: Tree;
  selected: Topic | undefined;
  onSelect: (topic: Topic) => void;
}

/** The rows to draw: matches with the way to them, and the children of what the user has opened. */
function rowsOf(tree: Tree, words: string[], filter: Filter, opened: Map<string, boolean>, selected?: Topic) {
  const isMatch = (topic: Topic) =>
    PASSES[filter](topic) && words.every((word) => ` ${topic.name} ${topic.hint}`.toLowerCase().includes(` ${word}`));
  const matches = [...tree.byPath.values()].filter(isMatch);
  const unfolds = words.length > 0 || filter === "marked";
  const above = new Set(matches.flatMap((topic) => lineOf(topic.parent)));
  const wanted = new Set([...matches, ...above, ...(words.length ? [] : lineOf(selected))]);
  const visit = (
    siblings: Topic[],
    level: number,
  ): { topic: Topic; level: number; isOpen: boolean; place: number; among: number }[] => {
    const some = siblings.filter((topic) => wanted.has(topic));
    const shown = some.length || level === 1 ? some : siblings;
    return shown.flatMap((topic, place) => {
      const isOpen = topic.children.length > 0 && (opened.get(topic.path) ?? (unfolds && above.has(topic)));
      return [
        { topic, level, isOpen, place, among: shown.length },
        ...(isOpen ? visit(topic.children, level + 1) : []),
      ];
    });
  };
  const named = matches.find(({ name }) => name.toLowerCase() === words.join(" "));
  return { rows: visit(tree.roots, 1), firstMatch: words.length ? (named ?? matches[0]) : undefined };
}

export function TopicTree({ tree, selected, onSelect }: Props) {
  const [typed, setTyped] = useState("");
  const [filter, setFilter] = useState<Filter>("all");
  const [opened, setOpened] = useState(new Map<string, boolean>());
  const list = useRef<HTMLUListElement>(null);
  const id = useId();
  const { rows, firstMatch } = rowsOf(tree, typed.toLowerCase().split(/\s+/).filter(Boolean), filter, opened, selected);
  const most = Math.max(...tree.roots.map(({ support }) => support));
  const at = rows.findIndex(({ topic }) => topic === selected);
  const setOpen = (topics: Topic[], open: boolean) =>
    setOpened((before) => new Map([...before, ...topics.map(({ path }) => [path, open] as const)]));

  useLayoutEffect(() => setOpen(lineOf(selected?.parent), true), [selected?.path]);
  // Not `scrollIntoView`, which would move the whole page too.
  useLayoutEffect(() => {
    const [box, row] = [list.current, list.current?.children[at]];
    if (!box || !(row instanceof HTMLElement)) return;
    box.scrollTop = Math.min(
      row.offsetTop,
      Math.max(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight),
    );
  }, [at]);

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[at];
    const go = (topic?: Topic) => topic && onSelect(topic);
    const unfold = () =>
      row?.topic.children.length && (row.isOpen ? go(rows[at + 1]?.topic) : setOpen([row.topic], true));
    const startsWithKey = ({ topic }: { topic: Topic }) => topic.name.toLowerCase().startsWith(event.key);
    const moves: Record<string, () => unknown> = {
      ArrowDown: () => go(rows[at + 1]?.topic),
      ArrowUp: () => go(rows[at - 1]?.topic),
      Home: () => go(rows[0]?.topic),
      End: () => go(rows.at(-1)?.topic),
      ArrowRight: unfold,
      Enter: unfold,
      ArrowLeft: () => (row?.isOpen ? setOpen([row.topic], false) : go(row?.topic.parent)),
      " ": () => row && toggleMark(row.topic),
    };
    const byLetter = () => go((rows.slice(at + 1).find(startsWithKey) ?? rows.find(startsWithKey))?.topic);
    const move = moves[event.key] ?? (/^[a-z]$/.test(event.key) && byLetter);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move();
  };
  const enterTree = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    if (firstMatch) onSelect(firstMatch);
    list.current?.focus();
  };

  return (
    <section class="card stack tight topic-tree" aria-label="Topic tree">
      <input
        type="search"
        aria-label="Find a topic"
        placeholder="Find a topic"
        spellcheck={false}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setOpened(new Map());
        }}
        onKeyDown={enterTree}
      />
      <Radios
        compact
        label="Topics to list"
        value={filter}
        onChange={setFilter}
        options={[
          ["all", "All"],
          ["read", "You read"],
          ["marked", "Private"],
        ]}
      />
      {!rows.length && <Empty>No topic fits. You can add a private topic of your own below.</Empty>}
      <ul
        ref={list}
        role="tree"
        tabIndex={0}
        hidden={!rows.length}
        aria-label="Topics"
        aria-describedby={`${id}-keys`}
        aria-activedescendant={selected && at >= 0 ? `${id}-${selected.key}` : undefined}
        onKeyDown={onKeyDown}
      >
        {rows.map(({ topic, level, isOpen, place, among }) => (
          <li
            key={topic.key}
            id={`${id}-${topic.key}`}
            role="treeitem"
            aria-level={level}
            aria-posinset={place + 1}
            aria-setsize={among}
            aria-expanded={topic.children.length ? isOpen : undefined}
            aria-selected={topic === selected}
            aria-label={describe(topic)}
            class={topic.sensitivity !== null ? "marked" : topic.private ? "inherits" : undefined}
            style={{ "--level": level }}
            onClick={() => onSelect(topic)}
          >
            <span class="twisty" onClick={() => setOpen([topic], !isOpen)}>
              {topic.children.length > 0 && <Icon name="right" />}
            </span>
            <span class="clip" title={topic.name} onClick={() => setOpen([topic], !isOpen || topic !== selected)}>
              {topic.name}
            </span>
            {topic.support > 0 && (
              <span
                class={topic.private ? "bar private" : "bar"}
                style={{ width: `${(2.2 * topic.support) / most}rem` }}
              />
            )}
            <span
              class="lock"
              title={topic.private ? "Stop keeping it private" : "Make it private"}
              onClick={() => toggleMark(topic)}
            >
              <Icon name={topic.private ? "lock" : "unlocked"} />
            </span>
          </li>
        ))}
      </ul>
      <p id={`${id}-keys`} class="small muted">
        Arrow keys move. <kbd>Space</kbd> makes a topic private.
      </p>
    </section>
  );
}

function describe({ name, sensitivity, private: isPrivate, support }: Topic): string {
  const mark = sensitivity !== null ? "private" : isPrivate && "private with a topic above it";
  return [name, mark, support > 0 && `about ${count(Math.ceil(support), "page")}`].filter(Boolean).join(", ");
}
