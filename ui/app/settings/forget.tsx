import { useLayoutEffect, useState } from "preact/hooks";
import type { Also, ForgetPreview, ForgetReach, ForgetRequest, Forgotten } from "../../api/generated";
import { act, ask, call, count, Notice, sentence, Switch, toast, useCall, useShowPrivate } from "../kit";
import { dismissToast } from "../kit/actions";
import { showPrivate } from "../kit/state";
import { amounts, Going, Maybe } from "./ForgetLists";

const MOST_LISTED = 100;

const report = (forgotten: Forgotten) =>
  [
    forgotten.pages + forgotten.ledger_entries + forgotten.others.length
      ? `Forgot ${amounts(forgotten)}`
      : "There was nothing to forget.",
    forgotten.reach.devices.length &&
      `Your other devices erase the same when they next sync: ${forgotten.reach.devices.join(", ")}.`,
    forgotten.reach.files.length && "The damaged database is deleted.",
    forgotten.unfinished && sentence(forgotten.unfinished),
  ]
    .filter(Boolean)
    .join(" ");

interface Asking {
  scope: ForgetRequest;
  first: ForgetPreview;
  reach: ForgetReach;
  onChange: (request: ForgetRequest) => void;
}

function Consequences({ scope, first, reach, onChange }: Asking) {
  const [here_only, setHereOnly] = useState(false);
  const [also, setAlso] = useState<Also>("none");
  const show_private = useShowPrivate();
  const [showedPrivate] = useState(show_private);
  const isAsFirst = also === "none" && show_private === showedPrivate;
  const later = useCall("forget_preview", isAsFirst ? null : { ...scope, also, show_private, most: MOST_LISTED });
  const preview = later.data ?? (showedPrivate && !show_private ? undefined : first);
  const digest = (preview ?? first).digest;
  useLayoutEffect(() => onChange({ ...scope, here_only, also, digest }), [here_only, also, digest]);
  const others = reach.devices.join(", ");
  return (
    <div class="stack tight">
      {later.error && <Notice kind="error">{later.error}</Notice>}
      {preview && <Going preview={preview} />}
      {preview && <Maybe of={preview.maybe} also={also} onChange={setAlso} />}
      <p class="small muted">
        A later import will not bring it back. Your private topics and rules stay. This cannot be undone.
      </p>
      {reach.files.length > 0 && <strong>The whole damaged database that was set aside is deleted too.</strong>}
      {others && (
        <>
          <strong>
            {here_only ? "Your other devices keep it" : "It is erased on your other devices too"}: {others}.
          </strong>
          <Switch label="This device only" checked={here_only} onChange={setHereOnly} />
        </>
      )}
    </div>
  );
}

/** Gives nothing, and shows why, if the forget would be refused. */
async function lookAhead(scope: ForgetRequest): Promise<[ForgetReach, ForgetPreview] | undefined> {
  toast("Looking for what would go…");
  try {
    const reach = await call("forget_reach", scope);
    const preview = await call("forget_preview", { ...scope, show_private: showPrivate.get(), most: MOST_LISTED });
    dismissToast();
    return [reach, preview];
  } catch (error) {
    return void act(() => Promise.reject(error));
  }
}

/** Shows what will go, and asks. `what` completes "Forget …?". */
export async function forget(scope: ForgetRequest, what: string): Promise<boolean> {
  const [reach, first] = (await lookAhead(scope)) ?? [];
  if (!reach || !first) return false;
  let request = scope;
  const text = <Consequences scope={scope} first={first} reach={reach} onChange={(chosen) => (request = chosen)} />;
  if (!(await ask({ title: `Forget ${what}?`, text, action: "Forget", danger: true }))) return false;
  toast("Forgetting…");
  return act(() => call("forget", request), report);
}

/** Shows what a shorter retention period erases at once, and asks. */
export async function confirmExpiry(days: number): Promise<boolean> {
  const scope = { scope: "older_than", days, here_only: true } as const;
  const [, first] = (await lookAhead(scope)) ?? [];
  if (!first) return false;
  const text = <Consequences scope={scope} first={first} reach={{ devices: [], files: [] }} onChange={() => {}} />;
  return ask({ title: `Erase all that is older than ${count(days, "day")}?`, text, action: "Erase", danger: true });
}
