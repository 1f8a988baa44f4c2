import { useId, useState } from "preact/hooks";
import { Select, useCall } from "../kit";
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
  const list = useId();
  const [wantsTopics, setWantsTopics] = useState(false);
  const topics = useCall("topics", wantsTopics ? { show_private: false } : null).data;
  // A topic or a site counts once it is typed out, since half of one names nothing.
  const field = (name: "from" | "to" | "topic" | "site") => ({
    defaultValue: search[name],
    onChange: ({ currentTarget }: { currentTarget: HTMLInputElement }) => onChange({ [name]: currentTarget.value }),
  });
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
          <input type="date" aria-label="From" {...field("from")} />
          <input type="date" aria-label="To" {...field("to")} />
        </>
      )}
      <input
        class="grow"
        aria-label="Topic"
        placeholder="Any topic"
        list={list}
        autocomplete="off"
        onFocus={() => setWantsTopics(true)}
        {...field("topic")}
      />
      <datalist id={list}>
        {topics?.map(({ path }) => (
          <option value={path} />
        ))}
      </datalist>
      <input class="grow" aria-label="Site" placeholder="Any site" autocomplete="off" {...field("site")} />
      {isSearch({ ...search, words: "" }) && <button onClick={clear}>Clear filters</button>}
    </div>
  );
}
