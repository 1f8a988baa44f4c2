import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { PairedBrowser, PairingCode } from "../../api/generated";
import { act, ago, ask, call, Card, Copyable, Empty, Loaded, useCall } from "../kit";

async function revoke({ id, name }: PairedBrowser) {
  const text = "It can then neither read nor teach anything, until you pair it again.";
  if (await ask({ title: `Unpair ${name}?`, text, action: "Unpair", danger: true })) {
    await act(() => call("revoke_browser", { id }), "Unpaired.");
  }
}

export function Pairing() {
  const [code, setCode] = useState<PairingCode>();
  const paired = useCall("paired_browsers", {}, () => !!code && 1500);
  // A code is used up by the browser that it pairs, and by time.
  useLayoutEffect(() => setCode(undefined), [paired.data?.at(-1)?.id]);
  useEffect(() => {
    const timer = code && setTimeout(() => setCode(undefined), code.minutes * 60_000);
    return () => clearTimeout(timer);
  }, [code]);
  const newCode = <button onClick={() => act(() => call("pairing_code", {}).then(setCode))}>New pairing code</button>;
  return (
    <Card title="Paired browsers" actions={newCode}>
      {code && (
        <div class="stack tight">
          <p>Paste this into the extension’s popup. It works once, within {code.minutes} minutes.</p>
          <Copyable label="pairing code" text={code.code} />
          <p>
            To search in a browser without the extension, open this link in it. If you have changed Privet’s port, paste
            the link into the popup in place of the code.
          </p>
          <Copyable label="pairing link" text={code.link} />
        </div>
      )}
      <Loaded of={paired}>
        {(browsers) =>
          browsers.length ? (
            <ul class="list">
              {browsers.map((browser) => (
                <li key={browser.id}>
                  <span class="grow">
                    {browser.name} {browser.is_this_one && <span class="badge good">This one</span>}
                  </span>
                  <small>Paired {ago(browser.time)}</small>
                  <button aria-label={`Unpair ${browser.name}`} onClick={() => revoke(browser)}>
                    Unpair
                  </button>
                </li>
              ))}
            </ul>
          ) : (
            <Empty>No browser is paired.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
