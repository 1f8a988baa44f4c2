import { useEffect } from "preact/hooks";
import type { Model } from "../../api/generated";
import { call, changeSettings, createStore, Icon, Notice, Radios, refresh, sentence, useStatus } from "../kit";
import { loadStatus } from "../kit/state";
import { isProxyUnsaved } from "./ProxyForm";

const POLL_MS = 300;
const isFetching = createStore(false);
export const megabytes = (bytes: number) => Math.round(bytes / 1e6);

const MODELS = [
  ["english", "English", "Small and quick. A query in another language is treated as private."],
  ["multilingual", "Multilingual", "About 50 languages. Larger and slower. Your pages are read again after a change."],
] as const;

/** Offers the multilingual encoder where the history or the system is not in English. */
export function EncoderChoice({ encoder }: { encoder: Model }) {
  const isForeignHistory = useStatus().profile?.offer_multilingual;
  const isForeignSystem = encoder === "english" && !/^(en|c$|posix)/i.test(navigator.language);
  return (
    <>
      {(isForeignHistory || isForeignSystem) && (
        <Notice>
          {isForeignHistory ? "Much of your reading" : "Your system"} is not in English, so the multilingual model would
          serve you better.
        </Notice>
      )}
      <Radios<Model>
        label="Language model"
        value={encoder}
        options={MODELS}
        onChange={(encoder) => changeSettings({ encoder })}
      />
    </>
  );
}

/** A failure shows in the status. */
export async function download() {
  isFetching.set(true);
  await call("fetch_encoder", {}).catch(() => undefined);
  await loadStatus().catch(() => undefined);
  isFetching.set(false);
  refresh();
}

/** The chosen encoder's state, with its download. */
export function Encoder() {
  const encoder = useStatus().profile?.encoder;
  const fetching = isFetching.use();
  const mustWait = isProxyUnsaved.use();
  useEffect(() => {
    const timer = fetching ? setTimeout(() => loadStatus().catch(refresh), POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [fetching, encoder]);
  if (encoder?.state === "downloading" && encoder.done < encoder.bytes) {
    return (
      <label class="field">
        <small>
          Downloading the language model: {megabytes(encoder.done)} of {megabytes(encoder.bytes)} MB
        </small>
        <progress value={encoder.done} max={encoder.bytes} />
      </label>
    );
  }
  if (fetching || encoder?.state === "downloading") return <p role="status">Preparing the language model…</p>;
  if (encoder?.state === "ready") {
    return (
      <p role="status">
        <span class="badge good">
          <Icon name="check" /> The language model is ready
        </span>
      </p>
    );
  }
  return (
    <>
      {encoder?.state === "failed" && <Notice kind="error">{sentence(encoder.message)}</Notice>}
      <div class="row">
        <button class="primary" disabled={mustWait} onClick={download}>
          {encoder?.state === "missing" ? `Download (${megabytes(encoder.bytes)} MB)` : "Try again"}
        </button>
        <small>It is downloaded once, from huggingface.co. Until then, results are not personalized.</small>
      </div>
    </>
  );
}
