import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EngineDraft } from "../../api/generated";
import { call, Icon, messageOf, Notice, plainly, refresh } from "../kit";

export type Outcome = { state: "running" } | { state: "works" | "fails" | "invalid"; message: string };

export const testEngine = (draft: EngineDraft) =>
  call("test_engine", draft).then<Outcome, Outcome>(
    ({ failure, found, message }) => ({
      state: found ? "works" : "fails",
      message: failure || found ? plainly(message) : `${message}, so it may be set up wrongly`,
    }),
    (error) => ({ state: "invalid", message: messageOf(error) }),
  );

/** The outcome is dropped when `subject` changes, and only the latest test counts. */
export function useEngineTest(subject: unknown) {
  const [outcome, setOutcome] = useState<Outcome>();
  const latest = useRef(0);
  useLayoutEffect(() => {
    latest.current += 1;
    setOutcome(undefined);
  }, [subject]);
  const run = async (draft: EngineDraft) => {
    if (outcome?.state === "running") return;
    const mine = (latest.current += 1);
    setOutcome({ state: "running" });
    const found = await testEngine(draft);
    if (mine === latest.current) setOutcome(found);
    refresh();
  };
  return { outcome, run };
}

export function TestResult({ name, outcome }: { name: string; outcome: Outcome | undefined }) {
  const isFault = outcome?.state === "fails" || outcome?.state === "invalid";
  return (
    <div class="engine-test" role="status">
      {outcome && (
        <Notice kind={isFault ? "warning" : "info"}>
          <Icon name={isFault ? "warning" : outcome.state === "works" ? "check" : "clock"} />
          <p>
            {outcome.state === "running"
              ? "Testing…"
              : outcome.state === "invalid"
                ? outcome.message
                : `${name} ${outcome.message}.`}
          </p>
        </Notice>
      )}
    </div>
  );
}
