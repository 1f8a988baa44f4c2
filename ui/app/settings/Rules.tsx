import { useState } from "preact/hooks";
import type { Choice } from "../../api/generated";
import { choose, Icon } from "../kit";

const MOST_SHOWN = 50;

interface Rule {
  name: string;
  note?: string;
  /** Takes the rule off. */
  removal: Choice;
  edit?: () => void;
}

/** A pasted list can hold many thousands, so a long one is searched. */
export function Rules({ rules }: { rules: Rule[] }) {
  const [typed, setTyped] = useState("");
  const isLong = rules.length > MOST_SHOWN;
  const found = rules.filter(({ name }) => !isLong || name.toLowerCase().includes(typed.trim().toLowerCase()));
  if (!rules.length) return null;
  return (
    <>
      {isLong && (
        <input
          type="search"
          aria-label="Find a rule"
          placeholder={`Find among ${rules.length} rules`}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      <ul class="list rules">
        {found.slice(0, MOST_SHOWN).map(({ name, note, removal, edit }) => (
          <li key={name}>
            <span class="grow">
              {name} <small>{note}</small>
            </span>
            {edit && (
              <button class="quiet" aria-label={`Edit ${name}`} onClick={edit}>
                Edit
              </button>
            )}
            <button class="quiet" aria-label={`Remove ${name}`} onClick={() => choose([removal], `Removed ${name}.`)}>
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
      {found.length > MOST_SHOWN && <small>And {found.length - MOST_SHOWN} more.</small>}
    </>
  );
}
