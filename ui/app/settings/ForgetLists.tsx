// What a forget takes, and what only may belong.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Also, Counted, ForgetPreview, Forgotten, Listed, ListedAs, Listing } from "../../api/generated";
import { count, enumerated, Icon, Switch } from "../kit";
import { showPrivate } from "../kit/state";

const AT_FIRST = 5;

export const sentRecords = (number: number) => count(number, "record of what was sent", "records of what was sent");
export const counted = ({ what, count }: Counted) => `${count.toLocaleString("en")} ${what}`;

export const amounts = ({ visits, pages, ledger_entries, others }: ForgetPreview | Forgotten) =>
  `${enumerated([
    ...(visits ? [count(visits, "visit")] : pages ? [count(pages, "page")] : []),
    ...(ledger_entries ? [sentRecords(ledger_entries)] : []),
    ...others.map(counted),
  ])}.`;

const NOTES: Partial<Record<ListedAs, string>> = { passage: "a passage", watch: "no longer watched" };

function Entry({ listed: { kind, title, url, visits, is_partial } }: { listed: Listed }) {
  const place = kind === "search" ? "A search" : url.replace(/^https?:\/\/(www\.)?/, "");
  return (
    <>
      <span class="entry" title={`${title}\n${place}`.trim()}>
        <span class="clip">{title || place}</span>
        {title && <small class="clip muted">{place}</small>}
      </span>
      <small class="muted">{NOTES[kind] ?? `${count(visits, "visit")}${is_partial ? "; others stay" : ""}`}</small>
    </>
  );
}

interface ListProps {
  of: Listing;
  label: string;
  row: (listed: Listed) => ComponentChildren;
}

function List({ of: { first, count: all, hidden }, label, row }: ListProps) {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole || first.length <= AT_FIRST + 1 ? first : first.slice(0, AT_FIRST);
  const more = all - hidden - shown.length;
  return (
    <>
      <ul class="list forget-list" aria-label={label} hidden={!shown.length}>
        {shown.map((listed) => (
          <li key={listed.id}>{row(listed)}</li>
        ))}
      </ul>
      {more > 0 && (
        <p class="row small muted">
          And {more.toLocaleString()} more.
          {shown.length < first.length && (
            <button class="quiet" onClick={() => setWhole(true)}>
              List more
            </button>
          )}
        </p>
      )}
      {hidden > 0 && (
        <p class="row small muted">
          <span>
            <Icon name="lock" /> {count(hidden, "private one is", "private ones are")} not listed.
          </span>
          <button class="quiet" onClick={() => showPrivate.set(true)}>
            Show private
          </button>
        </p>
      )}
    </>
  );
}

export function Going({ preview }: { preview: ForgetPreview }) {
  const { going, ledger_entries, others } = preview;
  if (going.count + ledger_entries + others.length === 0) return <strong>Nothing that is stored here matches.</strong>;
  return (
    <>
      <strong>This erases {amounts(preview)}</strong>
      <List of={going} label="What goes" row={(listed) => <Entry listed={listed} />} />
    </>
  );
}

export function Maybe({ of, also, onChange }: { of: Listing; also: Also; onChange: (also: Also) => void }) {
  if (!of.count) return null;
  const ticked = also === "all" ? of.first.map(({ id }) => id) : also === "none" ? [] : also.these;
  const tick = (id: string, on: boolean) =>
    onChange({ these: on ? [...ticked, id] : ticked.filter((it) => it !== id) });
  return (
    <>
      <strong>These may be part of what you named too. They stay unless you tick them.</strong>
      <List
        of={of}
        label="What Privet is not sure about"
        row={(listed) => (
          <label>
            <input
              type="checkbox"
              checked={ticked.includes(listed.id)}
              onChange={(event) => tick(listed.id, event.currentTarget.checked)}
            />
            <Entry listed={listed} />
          </label>
        )}
      />
      {(of.count > 1 || !of.first.length) && (
        <Switch
          label={of.count > 1 ? `Forget all ${of.count.toLocaleString()} too` : "Forget it too"}
          checked={also === "all"}
          onChange={(on) => onChange(on ? "all" : "none")}
        />
      )}
    </>
  );
}
