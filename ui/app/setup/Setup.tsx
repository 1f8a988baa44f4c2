// The first run: a download, a history, and what Privet made of it. Every step can be passed as it stands.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Settings } from "../../api/generated";
import { Import } from "../import/Import";
import { act, call, Card, Icon, Loaded, navigate, Page, useCall, useLocation, useStatus } from "../kit";
import { download, Encoder, EncoderChoice, megabytes } from "../settings/Encoder";
import { isProxyUnsaved, ProxyForm } from "../settings/ProxyForm";
import { RestoreForm } from "../settings/Restore";
import { Learned } from "./Learned";

const STEPS = [
  {
    name: "Welcome",
    title: "Welcome to Privet",
    lead: "Privet puts the search results that suit you first. It learns from what you read, keeps all of that on this machine, and sends search engines only your query.",
    view: Welcome,
  },
  {
    name: "Your history",
    title: "Bring what you have read",
    lead: "With your history, results fit you from the first search. It stays on this machine. You can also skip this, and let Privet learn as you go.",
    view: History,
  },
  {
    name: "What Privet learned",
    title: "What Privet learned",
    lead: "Results on these subjects will come first when a query could mean several things.",
    view: () => (
      <>
        <Download />
        <Learned />
      </>
    ),
  },
] as const;

export function Setup({ onDone }: { onDone: () => void }) {
  const number = Number(useLocation().searchParams.get("step") ?? 1);
  const step = STEPS[number - 1] ?? STEPS[0];
  const at = STEPS.indexOf(step) + 1;
  const settings = useCall("settings", {});
  const mustWait = isProxyUnsaved.use();
  const state = useStatus().profile?.encoder.state;
  const downloads = at === 1 && (state === "missing" || state === "failed");
  const top = useRef<HTMLElement>(null);
  useLayoutEffect(() => top.current?.focus(), [at]);
  const goOn = () => {
    if (downloads) void download();
    navigate(`/?step=${at + 1}`);
  };
  const finish = async () => {
    if (!(await act(() => call("finish_setup", {})))) return;
    onDone();
    navigate("/", { replace: true });
  };
  return (
    <div class="page setup">
      <nav ref={top} tabIndex={-1} aria-label={`Step ${at} of ${STEPS.length}`} class="steps">
        {STEPS.map(({ name }, index) => (
          <a href={`/?step=${index + 1}`} aria-current={index + 1 === at ? "step" : undefined}>
            <span aria-hidden="true">{index + 1 < at ? <Icon name="check" /> : index + 1}</span> {name}
          </a>
        ))}
      </nav>
      <Page title={step.title} lead={step.lead}>
        <Loaded of={settings}>{(settings) => <step.view settings={settings} />}</Loaded>
        <div class="row end onward">
          {at > 1 && (
            <a class="button" href={`/?step=${at - 1}`}>
              Back
            </a>
          )}
          <button class="primary" disabled={mustWait} onClick={at < STEPS.length ? goOn : finish}>
            {downloads ? "Download and continue" : at < STEPS.length ? "Continue" : "Start searching"}
          </button>
        </div>
      </Page>
    </div>
  );
}

/** Its own button would otherwise lie behind the one that goes on without it. */
const bringIntoView = ({ currentTarget }: { currentTarget: HTMLDetailsElement }) =>
  currentTarget.open && currentTarget.scrollIntoView({ block: "nearest" });

function Welcome({ settings }: { settings: Settings }) {
  const encoder = useStatus().profile?.encoder;
  return (
    <>
      <Card
        title="Which languages do you read?"
        lead="Privet uses a small language model, on this machine, to tell what a page is about and whether it is private."
      >
        <EncoderChoice encoder={settings.encoder} />
        {encoder?.state === "missing" ? (
          <small>It is downloaded once, from huggingface.co: {megabytes(encoder.bytes)} MB.</small>
        ) : (
          <Encoder />
        )}
      </Card>
      <details class="card" onToggle={bringIntoView} open={Boolean(settings.proxy) || undefined}>
        <summary>Use Tor or another proxy</summary>
        <div class="stack tight">
          <p class="small muted">
            Set it before you continue, and it hides your IP address for the download and every search.
          </p>
          <ProxyForm proxy={settings.proxy} />
        </div>
      </details>
      <details class="card" onToggle={bringIntoView}>
        <summary>Restore a backup from another machine</summary>
        <div class="stack tight">
          <RestoreForm />
        </div>
      </details>
    </>
  );
}

/** The download goes on beside the later steps. */
function Download() {
  const isReady = useStatus().profile?.encoder.state === "ready";
  // Were the card to go once it is ready, the buttons below would jump from under the pointer.
  const [wasReady] = useState(isReady);
  return isReady && wasReady ? null : (
    <Card
      title="Language model"
      lead={
        <>
          To use a proxy or another model, go back to <a href="/?step=1">the first step</a>.
        </>
      }
    >
      <div class="stack download">
        <Encoder />
      </div>
    </Card>
  );
}

function History({ settings }: { settings: Settings }) {
  const isOffered = useStatus().profile?.offer_multilingual;
  return (
    <>
      {isOffered && (
        <Card title="Which languages do you read?">
          <EncoderChoice encoder={settings.encoder} />
        </Card>
      )}
      <Download />
      <Import />
    </>
  );
}
