import { useEffect } from "preact/hooks";
import type { DesktopSettings } from "../../api/generated";
import { Card, changeSettings, Field, Form, inWindow, Loaded, Page, refresh, Switch, useCall, useStatus } from "../kit";
import { loadStatus } from "../kit/state";
import { Encoder, EncoderChoice } from "./Encoder";

declare global {
  interface Window {
    /** Set in the app's own window. */
    privetOnWayland?: boolean;
  }
}

const POLL_MS = 1000;
const KEYS = [
  ["/", "Go to the search box"],
  ["j k", "Next and previous result"],
  ["Ctrl+Z", "Undo what the last message reports"],
  ["Alt+←", "Back"],
] as const;

export function General() {
  const { version, port } = useStatus();
  return (
    <Page title="General" lead={`Privet ${version}, on port ${port}.`}>
      <Loaded of={useCall("settings", {})}>
        {({ encoder, desktop }) => (
          <>
            <Card
              title="Language model"
              lead="It runs on this machine, and tells Privet what a page is about and whether it is private."
            >
              <EncoderChoice encoder={encoder} />
              <Encoder />
            </Card>
            <Desktop desktop={desktop} />
          </>
        )}
      </Loaded>
      <Card title="Keys">
        <dl class="facts">
          {KEYS.map(([keys, effect]) => (
            <>
              <dt>
                {keys.split(" ").map((key) => (
                  <>
                    <kbd>{key}</kbd>{" "}
                  </>
                ))}
              </dt>
              <dd>{effect}</dd>
            </>
          ))}
        </dl>
      </Card>
    </Page>
  );
}

function Desktop({ desktop }: { desktop: DesktopSettings }) {
  // The desktop may refuse a setting a moment after it is saved, which the status then tells.
  useEffect(() => {
    const timer = inWindow ? setInterval(() => loadStatus().catch(refresh), POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, []);
  const change = (desktop: Partial<DesktopSettings>) => changeSettings({ desktop });
  return (
    <Card title="Desktop" lead="Browsers can use Privet only while it runs.">
      <Switch
        label="Start at login"
        checked={desktop.start_at_login}
        onChange={(start_at_login) => change({ start_at_login })}
      />
      <Switch
        label="Keep running in the tray when the window is closed"
        checked={desktop.close_to_tray}
        onChange={(close_to_tray) => change({ close_to_tray })}
      />
      {desktop.close_to_tray && (
        <p class="small muted">
          The tray is the row of small icons by the clock. If your desktop has none, start Privet again to get the
          window back. To quit there, switch this off and close the window.
        </p>
      )}
      {window.privetOnWayland ? (
        <p>
          On Wayland, Privet cannot set a shortcut itself. To raise the window by a key, add a custom shortcut in your
          desktop’s keyboard settings that runs <code>privet</code>.
        </p>
      ) : (
        <Form class="row fields" onSubmit={async (text) => void (await change({ shortcut: text("shortcut").trim() }))}>
          <Field label="Shortcut that raises the window, such as Ctrl+Alt+Space">
            <input
              key={desktop.shortcut}
              name="shortcut"
              defaultValue={desktop.shortcut}
              placeholder="None"
              spellcheck={false}
            />
          </Field>
          <button>Save</button>
        </Form>
      )}
    </Card>
  );
}
