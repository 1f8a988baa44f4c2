import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { act, call, Select } from "../kit";
import { useTopicChoice } from "../review/TopicField";
import { pathText } from "../topics/TopicPath";
import { isSearch, NO_SEARCH, type Period, type Search } from "./search";

const PERIODS: [Period, string][] = [
  ["any", "Any time"],
  ["today", "Today"],
  ["week", "Past week"],
  ["month", "Past month"],
  ["year", "Past year"],
  ["dates", "Between dates…"],
];

export function Filters({ search, onChange }: { search: Search; onChange: (change: Partial<Search>) => void }) {
  // A site counts once it is typed out.
  const field = (name: "from" | "to" | "site") => ({
    defaultValue: search[name],
    onChange: ({ currentTarget }: { currentTarget: HTMLInputElement }) => onChange({ [name]: currentTarget.value }),
  });
  const day = (name: "from" | "to") => ({ ...field(name), onInput: field(name).onChange });
  const [cleared, setCleared] = useState(0);
  const clear = () => {
    setCleared(cleared + 1);
    onChange({ ...NO_SEARCH, words: search.words });
  };
  return (
    <div class="row history-filters" key={cleared}>
      <Select label="Time" value={search.period} options={PERIODS} onChange={(period) => onChange({ period })} />
      {search.period === "dates" && (
        <>
          <input type="date" aria-label="From" {...day("from")} />
          <input type="date" aria-label="To" {...day("to")} />
        </>
      )}
      <TopicFilter topic={search.topic} onChange={(topic) => onChange({ topic })} />
      <input class="grow" aria-label="Site" placeholder="Any site" autocomplete="off" {...field("site")} />
      {isSearch({ ...search, words: "" }) && <button onClick={clear}>Clear filters</button>}
    </div>
  );
}

/** What is typed stands for the topic that fits it best. */
function TopicFilter({ topic, onChange }: { topic: string; onChange: (path: string) => void }) {
  // "Clear filters" takes the focus first, and must not be undone by the answer to that.
  const isGone = useRef(false);
  useLayoutEffect(() => () => void (isGone.current = true), []);
  const { input, list, typed, pick, close } = useTopicChoice({
    initial: pathText(topic),
    onPick: (path) => (close(), isGone.current || onChange(path)),
  });
  const pickBest = async () => pick((await call("find_topics", { typed, page: null }))[0] ?? typed.trim());
  const settle = () => (typed === pathText(topic) ? close() : void act(pickBest));
  return (
    <form class="grow topic-filter dropdown" onSubmit={(event) => (event.preventDefault(), settle())}>
      <input aria-label="Topic" placeholder="Any topic" onBlur={settle} {...input} />
      {list}
    </form>
  );
}
