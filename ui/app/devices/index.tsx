import { useState } from "preact/hooks";
import type { DevicesView, Left } from "../../api/generated";
import {
  act,
  ago,
  ask,
  call,
  Card,
  Copyable,
  Field,
  Form,
  Loaded,
  Notice,
  Page,
  Radios,
  sentence,
  useCall,
} from "../kit";

const WAYS = [
  [false, "This is the first device"],
  [true, "I have an invitation"],
] as const;

const stopped = ({ file_left }: Left) =>
  file_left ? `Stopped, but the folder is out of reach. Delete ${file_left} from it yourself.` : "Stopped.";

export function Devices() {
  const devices = useCall("devices", {}, (view) => view !== null && 15_000);
  return (
    <Page
      title="Devices"
      lead="Your private topics, corrections and rules reach your other devices through an encrypted folder, and what you forget here is forgotten there. What you read and search for stays on each device."
    >
      <Loaded of={devices}>{(view) => (view ? <Synced view={view} /> : <Start />)}</Loaded>
    </Page>
  );
}

function Start() {
  const [isJoining, setJoining] = useState<boolean>(false);
  const start = (text: (name: string) => string) => {
    const device = {
      folder: text("folder")
        .trim()
        .replace(/^"(.*)"$/, "$1"),
      name: text("name"),
    };
    return isJoining
      ? act(() => call("devices_join", { ...device, invitation: text("invitation") }), "Joined.")
      : act(() => call("devices_create", device), "Now give the invitation to your other device.");
  };
  return (
    <Card title="Start syncing">
      <Form onSubmit={start}>
        <Radios<boolean> compact label="How to start" value={isJoining} options={WAYS} onChange={setJoining} />
        <Field
          label="Folder"
          hint="A folder that Syncthing, Nextcloud, Dropbox or the like carries between your devices."
        >
          <input name="folder" required placeholder="~/Sync/privet" spellcheck={false} />
        </Field>
        <Field label="Name of this device">
          <input name="name" placeholder="Laptop" />
        </Field>
        {isJoining && (
          <Field label="Invitation">
            <textarea name="invitation" required rows={2} spellcheck={false} />
          </Field>
        )}
        <button class="primary">{isJoining ? "Join" : "Create"}</button>
      </Form>
    </Card>
  );
}

function Synced({ view }: { view: DevicesView }) {
  const [invitation, setInvitation] = useState("");
  const leave = async () => {
    const text =
      "This device’s file is removed from the folder, if that is in reach. The rules that it has taken over stay.";
    if (await ask({ title: "Stop syncing?", text, action: "Stop", danger: true }))
      await act(() => call("devices_leave", {}), stopped);
  };
  const actions = (
    <>
      <button onClick={() => act(() => call("devices_sync", {}), "Synced.")}>Sync now</button>
      <button class="danger" onClick={leave}>
        Stop syncing
      </button>
    </>
  );
  return (
    <>
      <Card
        title="In this folder"
        lead={`${view.folder}${view.last_sync ? `, synced ${ago(view.last_sync)}` : ""}`}
        actions={actions}
      >
        {view.notes.map((note) => (
          <Notice kind="warning">{sentence(note)}</Notice>
        ))}
        <ul class="list">
          <li>
            {view.name} <span class="badge">This device</span>
          </li>
          {view.others.map(({ id, name }) => (
            <li key={id}>{name}</li>
          ))}
        </ul>
      </Card>
      <Card
        title="Add a device"
        lead="Whoever has the invitation and the folder can read and change your private topics and words. Give it to your own devices only."
      >
        {invitation ? (
          <Copyable text={invitation} label="the invitation" />
        ) : (
          <button onClick={() => act(async () => setInvitation(await call("devices_invitation", {})))}>
            Show the invitation
          </button>
        )}
      </Card>
    </>
  );
}
