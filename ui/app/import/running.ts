// An import goes on when its screen is left.
import type { DateOrder, ImportReport } from "../../api/generated";
import { act, call, createStore, messageOf, refresh } from "../kit";

const PART_BYTES = 4 << 20;

/** `uploaded` is the share of a picked file that has arrived, until all has. `error` stands until the next import. */
export const started = createStore<{ isBusy: boolean; uploaded?: number; error?: string }>({ isBusy: false });

let uploading = new AbortController();

/** Returns whether it worked. */
async function run(work: () => Promise<unknown>): Promise<boolean> {
  started.set({ isBusy: true });
  refresh();
  const error = await work().then(() => undefined, messageOf);
  started.set({ isBusy: false, error });
  refresh();
  return error === undefined;
}

/** Takes a path on this machine, or a file that the user picked. */
export const startImport = (source: string | File) =>
  run(() => (typeof source === "string" ? call("import", { path: source }) : upload(source)));

export const answerDates = (date_order: DateOrder) => run(() => call("import_again", { date_order }));

export function cancelImport() {
  uploading.abort();
  return act(() => call("cancel_import", {}));
}

async function upload(file: File): Promise<ImportReport | undefined> {
  const { signal } = (uploading = new AbortController());
  let upload: number | null = null;
  for (let start = 0; upload === null || start < file.size; start += PART_BYTES) {
    started.set({ isBusy: true, uploaded: start / (file.size || 1) });
    upload = await call("upload_part", { upload, base64: await base64(file.slice(start, start + PART_BYTES)) });
    if (signal.aborted) return undefined;
  }
  started.set({ isBusy: true });
  return call("import_upload", { upload, name: file.name });
}

const base64 = (part: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(part);
  });
