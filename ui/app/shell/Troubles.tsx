import { act, call, Notice, sentence, useStatus } from "../kit";

/** What has gone wrong in the background. */
export function Troubles() {
  const { profile } = useStatus();
  return (
    <>
      {profile?.marks_unreadable && (
        <Notice kind="warning">
          <p>
            Your list of private topics could not be read in full, so only plain queries are sent.{" "}
            <a href="/settings/data">Restore a backup</a>, or <a href="/topics">review the topics</a>.
          </p>
          <button onClick={() => act(() => call("accept_marks", {}), "Privet goes by these private topics now.")}>
            I have reviewed them
          </button>
        </Notice>
      )}
      {profile?.troubles.map((trouble) => (
        <Notice kind="warning">{sentence(trouble)}</Notice>
      ))}
    </>
  );
}
