import { useState } from "preact/hooks";
import { act, call, Card, Field, Form, Loaded, Page, Radios, useCall, sitesIn } from "../kit";
import { Circle } from "./Circle";

export function Circles() {
  return (
    <Page
      title="Circles"
      lead="A family, class or team can recommend pages to each other through a folder that Syncthing or any other file-sync service carries. No server sees anyone’s history."
    >
      <Loaded of={useCall("circles", {})}>
        {(circles) => circles.map((circle) => <Circle key={circle.id} circle={circle} />)}
      </Loaded>
      <Enter />
    </Page>
  );
}

const WAYS = [
  ["create", "Start one"],
  ["join", "Join one"],
] as const;

function Enter() {
  const [way, setWay] = useState<"create" | "join">("create");
  const joining = way === "join";
  const submit = (text: (name: string) => string) => {
    const enter = () => {
      const common = { folder: text("folder").trim(), sites: sitesIn(text("sites")) };
      return joining
        ? call("join_circle", { ...common, invitation: text("invitation") })
        : call("create_circle", common);
    };
    return act(enter, "Nothing is shared until you have seen your share.");
  };
  return (
    <Card
      title="A new circle"
      lead="Members see your share: which pages you read on the sites that you choose, how much they interested you, and in which order. Private pages stay out. You go by a pseudonym, but people who know you may still tell which share is yours."
    >
      <Radios compact label="Start or join" value={way} options={WAYS} onChange={setWay} />
      <Form onSubmit={submit}>
        <Field label="Synced folder" hint="Its whole path. It should hold nothing else.">
          <input name="folder" required placeholder="~/Sync/reading-club" spellcheck={false} />
        </Field>
        {joining && (
          <Field label="Invitation">
            <textarea name="invitation" required rows={3} spellcheck={false} />
          </Field>
        )}
        <Field label="Sites to share" hint={joining && "Leave this empty for the sites that the invitation names."}>
          <input name="sites" required={!joining} placeholder="wikipedia.org, docs.rs" spellcheck={false} />
        </Field>
        <button class="primary">{joining ? "Join circle" : "Start circle"}</button>
      </Form>
    </Card>
  );
}
