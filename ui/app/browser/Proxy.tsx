import { useState } from "preact/hooks";
import type { ProxySetup } from "../../api/generated";
import { act, call, Card, changeSettings, Copyable, Loaded, Radios, Switch, useCall } from "../kit";
import { Authority } from "./Authority";
import { EmbeddedConfiguration, FixedProxy, ServedConfiguration } from "./configurations";
import { SiteList } from "./Sites";

const REACH = [
  ["listed_pac", "Listed sites only"],
  ["whole_pac", "All sites"],
] as const;

function Connecting({ setup }: { setup: ProxySetup }) {
  const [reach, setReach] = useState<(typeof REACH)[number][0]>("listed_pac");
  const isFixed = setup.has_upstream && reach === "whole_pac";
  const renew = () => act(() => call("renew_proxy_password", {}), "Give your browsers the new password and address.");
  return (
    <>
      <h3>Point a browser at it</h3>
      <Radios compact label="Send through Privet" value={reach} options={REACH} onChange={setReach} />
      {isFixed ? (
        <FixedProxy port={setup.port} />
      ) : setup.has_upstream ? (
        <EmbeddedConfiguration address={setup.listed_pac} />
      ) : (
        <ServedConfiguration address={setup[reach]} namesSites={reach === "listed_pac"} />
      )}
      <details>
        <summary>
          The browser will ask for a name, <code>privet</code>, and this password
        </summary>
        <div class="stack tight">
          <Copyable label="proxy password" text={setup.proxy_password} secret />
          <button onClick={renew}>Replace the password</button>
        </div>
      </details>
    </>
  );
}

export function Proxy() {
  const [setup, settings] = [useCall("browser_setup", {}), useCall("settings", {})];
  const browser = settings.data?.browser;
  return (
    <Card
      title="Privet as your browser’s proxy"
      lead="For browsers without the extension. Privet learns only from the sites that you list, in private windows too. A listed search engine leads to Privet’s results."
    >
      <SiteList setting="sites" label="List a site" />
      {!!browser?.sites.length && (
        <Loaded of={setup}>
          {(setup) => (
            <>
              <Connecting setup={setup} />
              <h3>HTTPS</h3>
              <Switch
                label="Also learn from listed sites over HTTPS"
                hint="You install a certificate in your browser, as an authority. It is made on this machine, and can vouch for the listed sites only. Switching this off erases its key."
                checked={browser.https}
                onChange={(https) =>
                  changeSettings(
                    { browser: { https } },
                    https ? "Saved." : "Switched off. Remove Privet’s certificate from your browser too.",
                  )
                }
              />
              {setup.authority && <Authority authority={setup.authority} />}
            </>
          )}
        </Loaded>
      )}
    </Card>
  );
}
