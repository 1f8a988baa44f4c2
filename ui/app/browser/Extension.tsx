import { useState } from "preact/hooks";
import { Card, Notice, Radios } from "../kit";

const BROWSERS = [
  ["chromium", "Chrome, Edge, Brave"],
  ["firefox", "Firefox"],
] as const;

export function Extension() {
  const [browser, setBrowser] = useState(navigator.userAgent.includes("Firefox/") ? "firefox" : "chromium");
  const file = browser === "firefox" ? "privet-firefox.xpi" : "privet-chromium.zip";
  return (
    <Card
      title="Extension"
      lead="The recommended way. It also shows your own order on Google, Bing and other engines’ pages. It needs no certificate, and is off in private windows."
    >
      <Radios compact label="Browser" value={browser} options={BROWSERS} onChange={setBrowser} />
      <ol>
        <li>
          Download{" "}
          <a href={`/extension/${file}`} download={file}>
            {file}
          </a>
          {browser === "chromium" && ", and unpack it into a folder that will stay"}.
        </li>
        {browser === "chromium" ? (
          <li>
            Open <code>chrome://extensions</code>, switch on Developer mode, choose Load unpacked and pick that folder.
            Leave Developer mode on: without it, the browser switches the extension off.
          </li>
        ) : (
          <li>
            Open <code>about:debugging</code>, choose This Firefox, then Load Temporary Add-on, and pick that file.
          </li>
        )}
        <li>In the toolbar, press the jigsaw piece and then Privet. Paste a pairing code or link from below.</li>
      </ol>
      {browser === "firefox" && (
        <Notice kind="warning">
          <p>
            The package is not signed, so the usual Firefox removes it each time it closes. The editions ESR, Developer
            and Nightly keep it: set <code>xpinstall.signatures.required</code> to false in <code>about:config</code>,
            then install the file from <code>about:addons</code>.
          </p>
        </Notice>
      )}
    </Card>
  );
}
