import { useLayoutEffect } from "preact/hooks";
import { changeSettings, createStore, Form, useDraft } from "../kit";

/** A proxy that is typed but not saved protects nothing, so whatever would send waits for it. */
export const isProxyUnsaved = createStore(false);

const PASSWORD = /(?<=^[^/]*\/\/[^:]*:).+(?=@)/;
const MASK = "••••";

export function ProxyForm({ proxy }: { proxy: string | null }) {
  const [typed, setTyped] = useDraft(proxy?.replace(PASSWORD, MASK) ?? "");
  const wanted = typed.trim().replace(MASK, () => proxy?.match(PASSWORD)?.[0] ?? "") || null;
  const isUnsaved = wanted !== (proxy || null);
  useLayoutEffect(() => {
    isProxyUnsaved.set(isUnsaved);
    return () => isProxyUnsaved.set(false);
  }, [isUnsaved]);
  const save = async () => {
    const done = wanted ? "All that Privet sends goes through the proxy now." : "No proxy is used now.";
    if (isUnsaved) await changeSettings({ proxy: wanted }, done);
  };
  return (
    <Form class="stack tight" onSubmit={save}>
      <div class="row">
        <input
          class="grow"
          aria-label="Proxy"
          placeholder="None"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={() => wanted && save()}
        />
        <button class={isUnsaved ? "primary" : undefined}>Save</button>
      </div>
      <small>
        SOCKS5 or HTTP. For Tor: <code>socks5://127.0.0.1:9050</code>. While the proxy is down, nothing is sent.
      </small>
    </Form>
  );
}
