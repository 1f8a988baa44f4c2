import type { Hints, PrivateRoute, Settings } from "../../api/generated";
import { Card, changeSettings, Field, HINT_IS, Loaded, Notice, Page, Radios, Select, Switch, useCall } from "../kit";
import { ProxyForm } from "./ProxyForm";
import { PrivacyLevel } from "../topics/PrivacyLevel";

const ROUTES = [
  ["one_engine", "Send it to one engine only", "The first in your list gets it as typed, and nothing else."],
  ["ask", "Ask me each time", "Nothing is sent until you agree."],
  ["proxy", "Only through a proxy", "Without a proxy, such as Tor, nothing is sent."],
  ["local", "Never send it", "Only your own pages and documents are searched."],
] as const;

const HINTS = [
  ["offer", "Offer it", "It leaves only when you press its button. Engines that you trust get it at once."],
  ["send", "Send it without asking", "Over about ten searches, hints can let an engine tell you from other people."],
] as const;

const GENERALIZERS = [
  ["refined", "The best that your setting allows (recommended)"],
  ["greedy_il", "Leave out the least useful topic first (GreedyIL)"],
  ["greedy_dp", "Keep the topics that tell meanings apart (GreedyDP)"],
] as const;

function PrivateQueries({ settings }: { settings: Settings }) {
  const route = settings.privacy.private_queries;
  return (
    <Card
      title="When a query seems private"
      lead="Nothing is ever added to it, and it stays off the screen afterwards."
    >
      <Radios<PrivateRoute>
        label="What happens to a private query"
        value={route}
        options={ROUTES}
        onChange={(private_queries) => changeSettings({ privacy: { private_queries } })}
      />
      {route === "proxy" && !settings.proxy && (
        <Notice kind="warning">No proxy is set yet, so such queries are not sent.</Notice>
      )}
    </Card>
  );
}

export function Privacy() {
  return (
    <Page
      title="Privacy"
      lead={
        <>
          What may leave this machine. What counts as private is set under <a href="/topics">Topics</a>.
        </>
      }
    >
      <Loaded of={useCall("settings", {})}>
        {(settings) => (
          <>
            <Card title="What engines may learn" lead={HINT_IS}>
              <Radios<Hints>
                label="When there is a hint"
                value={settings.privacy.hints}
                options={HINTS}
                onChange={(hints) => changeSettings({ privacy: { hints } })}
              />
              <PrivacyLevel level={settings.privacy.level} />
              <details>
                <summary class="small muted">Advanced</summary>
                <Field label="How the words of a hint are chosen">
                  <Select
                    label="How the words of a hint are chosen"
                    value={settings.privacy.generalizer}
                    options={GENERALIZERS}
                    onChange={(generalizer) => changeSettings({ privacy: { generalizer } })}
                  />
                </Field>
              </details>
            </Card>
            <PrivateQueries settings={settings} />
            <Card title="Private pages">
              <Switch
                label="Keep private pages on this machine"
                hint={
                  <>
                    They help the ranking and never change what is sent. When this is off, new ones are not stored at
                    all. <a href="/settings/data">Forget</a> erases those that are here.
                  </>
                }
                checked={settings.privacy.store_private}
                onChange={(store_private) => changeSettings({ privacy: { store_private } })}
              />
            </Card>
            <Card
              title="Tor or another proxy"
              lead="Hides your IP address from engines. It covers all that Privet itself sends."
            >
              <ProxyForm proxy={settings.proxy} />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
