import type { ImportProgress, ImportReport, InstalledBrowser } from "../../api/generated";
import {
  act,
  ago,
  call,
  Card,
  count,
  Empty,
  FilePicker,
  Form,
  Loaded,
  Notice,
  Page,
  sentence,
  Switch,
  useCall,
} from "../kit";
import { pathText } from "../topics/TopicPath";
import { answerDates, cancelImport, started, startImport } from "./running";

const POLL_MS = 400;

export const ImportPage = () => (
  <Page title="Import" lead="Nothing leaves this machine, no page is fetched, and importing twice adds nothing.">
    <Import />
  </Page>
);

export function Import() {
  const mine = started.use();
  const status = useCall(
    "import_status",
    {},
    ({ running }) => (running !== null || started.get().isBusy) && POLL_MS,
  ).data;
  const isBusy = Boolean(mine.isBusy || status?.running);
  const unfinished = status?.unfinished;
  return (
    <>
      {isBusy && <Progress running={status?.running} uploaded={mine.uploaded} />}
      {!isBusy && mine.error && (
        <Notice kind="error">
          <p>Nothing was imported. {mine.error}</p>
        </Notice>
      )}
      {!isBusy && !mine.error && status?.last && <Report report={status.last} />}
      {!isBusy && unfinished && (
        <Notice>
          <p>
            The import of <code>{unfinished}</code> is not finished.
          </p>
          <button onClick={() => startImport(unfinished)}>Resume</button>
        </Notice>
      )}
      <Card
        title="From a browser"
        lead="Visits, bookmarks and past searches. The browser can stay open, and its files are not changed. With “Keep up”, Privet also learns from its new visits."
      >
        <Loaded of={useCall("browsers", {})}>
          {(browsers) =>
            browsers.length ? (
              <ul class="list">
                {browsers.map((browser) => (
                  <Browser key={browser.path} profile={browser} isBusy={isBusy} />
                ))}
              </ul>
            ) : (
              <Empty>No browser’s history was found on this machine.</Empty>
            )
          }
        </Loaded>
      </Card>
      <Card
        title="From a file or folder"
        lead="Google Takeout, bookmarks from a browser or a read-later service, a table of visits, or a folder of notes."
      >
        <Form class="row" onSubmit={(text) => !isBusy && startImport(text("path"))}>
          <FilePicker disabled={isBusy} onPick={startImport}>
            Choose a file…
          </FilePicker>
          <input
            class="grow"
            name="path"
            aria-label="Path of a file or folder"
            placeholder="or type a path, such as ~/Documents/notes"
            required
            spellcheck={false}
          />
          <button disabled={isBusy}>Import</button>
        </Form>
      </Card>
    </>
  );
}

function Browser({ profile, isBusy }: { profile: InstalledBrowser; isBusy: boolean }) {
  const { browser, name, path, last_learned, trouble } = profile;
  const keepUp = (on: boolean) =>
    act(
      () => call("keep_up", { path, on }),
      on ? `Privet keeps up with ${browser} now.` : `Privet no longer keeps up with ${browser}.`,
    );
  return (
    <li>
      <div class="grow">
        <strong>{browser}</strong> <span class="muted">{name}</span>
        <p class="small muted">{last_learned ? `Last learned ${ago(last_learned)}` : "Not imported yet"}</p>
        {trouble && <Notice kind="warning">{sentence(trouble)}</Notice>}
      </div>
      <Switch
        label={
          <>
            Keep up
            <span class="unseen">
              {" "}
              with {browser} {name}
            </span>
          </>
        }
        checked={profile.keep_up}
        onChange={keepUp}
      />
      <button disabled={isBusy} aria-label={`Import ${browser} ${name}`} onClick={() => startImport(path)}>
        Import
      </button>
    </li>
  );
}

function Progress({ running, uploaded }: { running?: ImportProgress | null; uploaded?: number }) {
  const text = !running
    ? "Opening the file…"
    : running.stage === "reading"
      ? `Reading ${running.source}: ${count(running.visits, "visit")} so far`
      : "Finding the topics, newest pages first. You can search meanwhile.";
  return (
    <Card title="Importing" actions={<button onClick={cancelImport}>Cancel</button>}>
      <label class="field">
        <small>{text}</small>
        <progress value={running?.share ?? uploaded ?? 0} />
      </label>
    </Card>
  );
}

function headingOf(report: ImportReport): { title: string; lead: string } {
  const { visits, new_visits, skipped, broken } = report;
  const lead = `${count(visits, "visit")} read, ${new_visits.toLocaleString("en")} of them new.`;
  if (report.cancelled) return { title: "Import cancelled", lead };
  if (report.needs_date_order)
    return { title: "One question about the dates", lead: visits ? lead : "The visits are imported once you answer." };
  if (visits > 0) return { title: report.fault ? "Import cut short" : "Import finished", lead };
  const cause = skipped
    ? "All of it was skipped: redirects, reloads, adverts, or pages that are known already or that your rules keep out."
    : "There are no visits in it. Export your history again, or choose another file.";
  return { title: "Nothing was imported", lead: broken ? "None of it could be read." : cause };
}

function Report({ report }: { report: ImportReport }) {
  const { pages, problems, broken, fault } = report;
  const counts = [
    [pages.public, "not private"],
    [pages.private, "private"],
    [pages.doubtful, "maybe private"],
    [pages.unplaced, "with no topic"],
    [report.searches, "searches"],
    [report.skipped, "skipped"],
  ] as const;
  return (
    <div role="status">
      <Card {...headingOf(report)}>
        <ul class="counts" hidden={report.visits === 0}>
          {counts
            .filter(([number]) => number > 0)
            .map(([number, name]) => (
              <li>
                <strong>{number.toLocaleString("en")}</strong> {name}
              </li>
            ))}
        </ul>
        {pages.doubtful > 0 && (
          <small>
            Private pages are hidden. Those that may be private are shown. Neither kind affects what is sent.
          </small>
        )}
        {pages.pending > 0 && (
          <small>{count(pages.pending, "page")} will get topics once the language model has read them.</small>
        )}
        {report.marked.length > 0 && (
          <small>
            These topics are private now, as where the file was exported: {report.marked.map(pathText).join(", ")}.
          </small>
        )}
        {report.kept_private > 0 && (
          <small>
            Made {count(report.kept_private, "page")} private that a rule had hidden where the file was exported.{" "}
            <a href="/history">History</a> can undo each.
          </small>
        )}
        {fault && (
          <Notice kind="error">
            <p>{sentence(fault)}</p>
          </Notice>
        )}
        {report.needs_date_order && (
          <Notice kind="warning">
            <p>Some dates can be read two ways. What does 01/02 mean in this file?</p>
            <button onClick={() => answerDates("day-first")}>1 February</button>
            <button onClick={() => answerDates("month-first")}>January 2</button>
          </Notice>
        )}
        {problems.length > 0 && (
          <details open={problems.length < 4}>
            <summary class="small">
              {count(Math.max(broken, problems.length), "entry", "entries")} could not be read.
              {report.visits > 0 && " The rest was kept."}
            </summary>
            <ul class="small muted">
              {problems.map((problem) => (
                <li>{sentence(problem)}</li>
              ))}
            </ul>
          </details>
        )}
      </Card>
    </div>
  );
}
