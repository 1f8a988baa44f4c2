// The first run. Every step can be passed as it stands, and changed later.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Settings, TopicView } from "../../api/generated";
import { EngineList } from "../engines";
import { Import } from "../import/Import";
import { act, call, Card, choose, Icon, Loaded, navigate, Page, Switch, useCall, useLocation, useStatus } from "../kit";
import { EncoderChoice } from "../settings/Encoder";
import { PrivateQueries } from "../settings/Privacy";
import { isProxyUnsaved, ProxyForm } from "../settings/ProxyForm";
import { toggleMark } from "../topics/marking";
import { pathText } from "../topics/TopicPath";

const STEPS = [
  {
    name: "Private topics",
    title: "Welcome to Privet",
    lead: "Privet ranks search results by what you read, and keeps that profile on this machine. First, what should never shape anything that is sent?",
    view: PrivateTopics,
  },
  {
    name: "Encoder",
    title: "Get the encoder",
    lead: "A small language model that runs on this machine. It tells what a page is about, and whether it may be private.",
    view: Download,
  },
  {
    name: "History",
    title: "Bring what you have read",
    lead: "With your history, results fit you from the first search. It stays on this machine, and no page is fetched.",
    view: History,
  },
  {
    name: "Engines",
    title: "Choose your engines",
    lead: "An engine sees your query as typed, and your IP address unless a proxy is set. For an ambiguous query, Privet may offer a hint: a few general words, such as “wildlife”. It leaves only if you accept it.",
    view: () => (
      <div class="card">
        <EngineList />
      </div>
    ),
  },
] as const;

export function Setup() {
  const number = Number(useLocation().searchParams.get("step") ?? 1);
  const step = STEPS[number - 1] ?? STEPS[0];
  const at = STEPS.indexOf(step) + 1;
  const settings = useCall("settings", {});
  const mustWait = isProxyUnsaved.use();
  const top = useRef<HTMLElement>(null);
  useLayoutEffect(() => top.current?.focus(), [at]);
  const finish = async () => (await act(() => call("finish_setup", {}))) && navigate("/", { replace: true });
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
          <button
            class="primary"
            disabled={mustWait}
            onClick={at < STEPS.length ? () => navigate(`/?step=${at + 1}`) : finish}
          >
            {at < STEPS.length ? "Continue" : "Start searching"}
          </button>
        </div>
      </Page>
    </div>
  );
}

function PrivateTopics({ settings }: { settings: Settings }) {
  const toggle = (topic: TopicView) =>
    topic.private
      ? toggleMark(topic)
      : choose([{ kind: "mark", topic: topic.key, sensitivity: null }], `${pathText(topic.path)} is private again.`);
  return (
    <>
      <Card
        title="These topics are private"
        lead="Pages on them stay off the screen and out of every hint. You can mark any other topic later."
      >
        <Loaded of={useCall("topics", { show_private: false })}>
          {(topics) => (
            <div class="default-marks">
              {topics
                .filter((topic) => topic.marked_by_default)
                .map((topic) => (
                  <Switch label={pathText(topic.path)} checked={topic.private} onChange={() => toggle(topic)} />
                ))}
            </div>
          )}
        </Loaded>
      </Card>
      <PrivateQueries settings={settings} />
    </>
  );
}

function Download({ settings }: { settings: Settings }) {
  return (
    <>
      <Card
        title="Proxy (optional)"
        lead="If you use Tor or another proxy, set it now. It covers the download and every search."
      >
        <ProxyForm proxy={settings.proxy} />
      </Card>
      <Card title="Encoder">
        <EncoderChoice encoder={settings.encoder} />
      </Card>
    </>
  );
}

function History({ settings }: { settings: Settings }) {
  const isOffered = useStatus().profile?.offer_multilingual || settings.encoder === "multilingual";
  return (
    <>
      {isOffered && (
        <Card title="Encoder">
          <EncoderChoice encoder={settings.encoder} />
        </Card>
      )}
      <Import />
    </>
  );
}
