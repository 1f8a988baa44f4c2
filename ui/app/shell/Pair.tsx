import { useEffect, useState } from "preact/hooks";
import { keepCredential } from "../../api/credential";
import { call, Card, Field, Form, messageOf, navigate, Notice, Page, toast, useLocation, useStatus } from "../kit";
import { loadStatus } from "../kit/state";

/** Later ones name the earlier ones too. */
const BROWSERS = [
  ["Edg/", "Edge"],
  ["OPR/", "Opera"],
  ["Firefox/", "Firefox"],
  ["Chrome/", "Chrome or Chromium"],
  ["Safari/", "Safari"],
] as const;
const browserName = () => BROWSERS.find(([sign]) => navigator.userAgent.includes(sign))?.[1] ?? "A browser";

export function Pair() {
  const { profile } = useStatus();
  const place = useLocation();
  const [error, setError] = useState<string>();
  const pair = async (code: string) => {
    try {
      keepCredential(await call("pair", { code, name: browserName() }));
      await loadStatus();
      toast("This browser is paired.");
      if (place.pathname === "/pair") navigate("/", { replace: true });
    } catch (error) {
      setError(messageOf(error));
    }
  };
  useEffect(() => {
    if (profile) return navigate("/", { replace: true });
    if (place.pathname !== "/pair" || !place.hash) return;
    history.replaceState(null, "", "/pair");
    void pair(place.hash.slice(1));
  }, [place]);
  return (
    <Page
      title="Pair this browser"
      lead="Until it is paired, a browser gets plain results, sees nothing of your history and teaches Privet nothing."
    >
      <Card title="Enter a one-time code" lead="Get one in Privet’s window, under Settings › Browsers.">
        <Form class="row fields" onSubmit={(text) => pair(text("code"))}>
          <Field label="Code">
            <input name="code" required placeholder="ABCD-2345" autocapitalize="characters" spellcheck={false} />
          </Field>
          <button class="primary">Pair</button>
        </Form>
        {error && <Notice kind="error">{error}</Notice>}
        <details class="small muted">
          <summary>If Privet runs without a window</summary>
          <p>
            In a terminal, <code>privet pair</code> prints a code.
          </p>
        </details>
      </Card>
    </Page>
  );
}
