import { useState } from "preact/hooks";
import type { CircleView } from "../../api/generated";
import {
  act,
  ask,
  call,
  Card,
  Copyable,
  count,
  Dialog,
  Field,
  Form,
  Loaded,
  messageOf,
  Notice,
  sentence,
  useCall,
  sitesIn,
} from "../kit";
import { Share } from "./Share";

export function Circle({ circle }: { circle: CircleView }) {
  const { id, name, sites, waiting } = circle;
  const [open, setOpen] = useState<"share" | "invitation">();
  const close = () => setOpen(undefined);
  const setSites = (chosen: string[]) => act(() => call("set_circle_sites", { id, sites: chosen }));
  const addSites = (typed: string) => act(() => call("set_circle_sites", { id, sites: [...sites, ...sitesIn(typed)] }));
  const remove = (site: string) => setSites(sites.filter((other) => other !== site));
  const sync = () =>
    act(
      () => call("sync_circle", { id }),
      (written) => (written ? "Your share was written." : "Your share is up to date."),
    );
  return (
    <Card
      title={name}
      lead={`${circle.folder} · the others know you as ${circle.pseudonym}`}
      actions={
        <>
          <button onClick={() => setOpen("invitation")}>Invite</button>
          <button class="danger" onClick={() => leave(circle)}>
            Leave
          </button>
        </>
      }
    >
      {waiting.length > 0 ? (
        <Notice kind="warning">
          <p>Nothing from {waiting.join(", ")} is shared yet.</p>
          <button class="primary" onClick={() => setOpen("share")}>
            Review your share
          </button>
        </Notice>
      ) : (
        <div class="row">
          <button onClick={() => setOpen("share")}>See your share</button>
          <button onClick={sync}>Sync now</button>
          <small>It is brought up to date every hour, and at once when you forget something or make it private.</small>
        </div>
      )}

      <h3>Your sites</h3>
      <ul class="list rules">
        {sites.map((site) => (
          <li key={site}>
            <span class="grow">{site}</span>
            <button class="quiet" aria-label={`Stop sharing ${site}`} onClick={() => remove(site)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
      <Form class="row fields" onSubmit={(text) => addSites(text("site"))}>
        <Field label="Add a site">
          <input name="site" required placeholder="example.org" spellcheck={false} />
        </Field>
        <button>Add</button>
      </Form>

      <h3>Other members</h3>
      <Members id={id} onAdd={(site) => setSites([...sites, site])} />

      {open === "share" && (
        <Share circle={circle} onClose={close} onApprove={waiting.length > 0 ? () => sync().then(close) : undefined} />
      )}
      {open === "invitation" && <Invitation id={id} onClose={close} />}
    </Card>
  );
}

function Members({ id, onAdd }: { id: number; onAdd: (site: string) => unknown }) {
  return (
    <Loaded of={useCall("circle_members", { id })}>
      {({ members, skipped, other_sites }) => (
        <>
          {members.length === 0 && <p class="muted">Nobody else’s share has arrived in the folder yet.</p>}
          <ul class="list rules scrolling">
            {members.map(({ pseudonym, pages, day }) => (
              <li key={pseudonym}>
                <code>{pseudonym}</code>
                <small>
                  {count(pages, "page")}
                  {day && `, until ${day}`}
                </small>
              </li>
            ))}
          </ul>
          {other_sites.length > 0 && (
            <div class="row">
              <small>They also share:</small>
              {other_sites.map((site) => (
                <button key={site} onClick={() => onAdd(site)}>
                  Add {site}
                </button>
              ))}
            </div>
          )}
          {skipped.length > 0 && (
            <details>
              <summary>{count(skipped.length, "file")} skipped</summary>
              <div class="scrolling small">
                {skipped.map((message) => (
                  <p key={message}>{sentence(message)}</p>
                ))}
              </div>
            </details>
          )}
        </>
      )}
    </Loaded>
  );
}

function Invitation({ id, onClose }: { id: number; onClose: () => void }) {
  return (
    <Dialog title="Invitation" onClose={onClose}>
      <p>Whoever has this and the folder can read every member’s share. Send it privately, not through the folder.</p>
      <Loaded of={useCall("circle_invitation", { id })}>
        {(text) => <Copyable label="the invitation" text={text} />}
      </Loaded>
    </Dialog>
  );
}

async function leave({ id, name }: CircleView) {
  const text = "Your share is taken out of the folder. What members have already copied cannot be recalled.";
  if (!(await ask({ title: `Leave “${name}”?`, text, action: "Leave", danger: true }))) return;
  await act(async () => {
    try {
      await call("leave_circle", { id, force: false });
    } catch (error) {
      const title = "Leave, although your share stays in the folder?";
      const text = `${messageOf(error)} If you leave now, the other members can still read what you have shared.`;
      if (!(await ask({ title, text, action: "Leave anyway", danger: true }))) throw error;
      await call("leave_circle", { id, force: true });
    }
  }, "You have left the circle.");
}
