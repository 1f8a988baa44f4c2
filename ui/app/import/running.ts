// An import goes on when its screen is left.
import type { DateOrder } from "../../api/generated";
import { act, call, createStore, messageOf, refresh, upload } from "../kit";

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
  run(() => (typeof source === "string" ? call("import", { path: source }) : importPicked(source)));

export const answerDates = (date_order: DateOrder) => run(() => call("import_again", { date_order }));

export function cancelImport() {
  uploading.abort();
  return act(() => call("cancel_import", {}));
}

async function importPicked(file: File) {
  const { signal } = (uploading = new AbortController());
  try {
    const number = await upload(file, (uploaded) => {
      signal.throwIfAborted();
      started.set({ isBusy: true, uploaded });
    });
    signal.throwIfAborted();
    started.set({ isBusy: true });
    await call("import_upload", { upload: number, name: file.name });
  } catch (error) {
    if (error !== signal.reason) throw error;
  }
}
