// The ways to point a browser at the proxy. One that fetches its configuration from Privet goes direct while Privet is
// closed, so whoever has an upstream proxy is offered only those that fetch nothing.
import { Copyable } from "../kit";

/** Versions of Firefox keep it in different places. */
const FIREFOX_PROXY = "Firefox: search its Settings for “proxy”, open the proxy settings, and choose";

export const ServedConfiguration = ({ address, namesSites }: { address: string; namesSites: boolean }) => (
  <>
    <Copyable label="auto-configuration address" text={address} />
    <ul class="small">
      <li>{FIREFOX_PROXY} Automatic proxy configuration URL.</li>
      <li>
        Chrome, Edge, Brave: your system’s proxy settings, or start it with <code>--proxy-pac-url=ADDRESS</code>.
      </li>
      <li>Safari: System Settings › Network › Details › Proxies › Automatic proxy configuration.</li>
      {namesSites && <li>Restart the browser whenever you change the list.</li>}
    </ul>
  </>
);

export const EmbeddedConfiguration = ({ address }: { address: string }) => (
  <>
    <p>
      Listed sites then go through Privet and your own proxy, and do not load while Privet is closed. All other sites go
      direct, without your proxy.
    </p>
    <Copyable label="auto-configuration address" text={address} />
    <ul class="small">
      <li>{FIREFOX_PROXY} Automatic proxy configuration URL.</li>
      <li>
        Chrome, Edge, Brave: start it with <code>--proxy-pac-url=ADDRESS</code>.
      </li>
      <li>The address holds the list, so copy it again whenever you change the list.</li>
    </ul>
  </>
);

export const FixedProxy = ({ port }: { port: number }) => (
  <>
    <p>
      Set this as the browser’s proxy for HTTP and HTTPS, in place of any auto-configuration. Sites then go through
      Privet and your own proxy, and none loads while Privet is closed.
    </p>
    <Copyable label="proxy’s address" text={`127.0.0.1:${port}`} />
    <ul class="small">
      <li>{FIREFOX_PROXY} Manual proxy configuration, and tick the box for HTTPS.</li>
      <li>
        Chrome, Edge, Brave: your system’s proxy settings, or start it with <code>--proxy-server=ADDRESS</code>.
      </li>
      <li>Safari: System Settings › Network › Details › Proxies › Web proxy, and Secure web proxy.</li>
    </ul>
  </>
);
