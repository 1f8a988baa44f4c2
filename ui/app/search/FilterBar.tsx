import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Filters, SearchRequest } from "../../api/generated";
import { useSettled } from "../kit";
import { FilterSelects } from "./FilterSelects";
import { startSearch } from "./request";

/** Arrow keys change a select at every step, and each search is a request to the engines. */
const SETTLE_MS = 500;

/** The place of the select that started this search, which gets the focus back. */
let lastUsed = -1;

export function FilterBar({ request, filters }: { request: SearchRequest; filters: Filters }) {
  const [chosen, setChosen] = useState<Filters>();
  const settled = useSettled(chosen, SETTLE_MS);
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const selects = [...(bar.current?.querySelectorAll("select") ?? [])];
    if (!settled) selects[lastUsed]?.focus();
    lastUsed = settled ? selects.findIndex((select) => select === document.activeElement) : -1;
    if (settled) startSearch({ ...request, filters: settled });
  }, [settled]);
  return (
    <div class="row" ref={bar}>
      <FilterSelects filters={chosen ?? filters} onChange={(change) => setChosen({ ...(chosen ?? filters), ...change })} />
    </div>
  );
}
