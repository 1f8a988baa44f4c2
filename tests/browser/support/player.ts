// Plays one row of the table in screens.ts inside the page, where the driver's round trips do not count.

/** Each but `go` takes the first visible match of a selector. */
export type Step =
  | { go: string }
  /** `text` is a pattern that the match must also fit. */
  | { press: string; text?: string }
  /** Puts a value into a field or a slider, or picks the first option that fits it as a pattern. */
  | { into: string; value: string }
  | { submit: string };

export interface Action {
  name: string;
  /** The last one is timed, and those before it lead there. */
  steps: Step[];
  /** The content is there once this selector has matches, they differ from before, and nothing says "Loading". */
  drawn: string;
}

export interface Outcome {
  /** Milliseconds from the input to the end of the first frame with the content. */
  drawn: number;
  /** The same, to the end of the frame with the last change that followed. */
  complete: number;
  path: string;
  /** Errors that were thrown, answered or shown, and text or layout that cannot be meant. */
  faults: string[];
}

interface Watch {
  calls: number;
  moves: number[];
  faults: string[];
}

/** Runs in the page. `calm` is how many milliseconds nothing must happen at the end. */
export async function play({ steps, drawn }: Action, calm: number): Promise<Outcome> {
  const page = window as { watch?: Watch };
  const watch = (page.watch ??= startWatching());

  function startWatching(): Watch {
    const watch: Watch = { calls: 0, moves: [], faults: [] };
    addEventListener("error", ({ message }) => watch.faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => watch.faults.push(String(reason)));
    addEventListener("securitypolicyviolation", (event) => watch.faults.push(`blocked: ${event.violatedDirective}`));
    const send = fetch;
    window.fetch = async (...request) => {
      watch.calls++;
      try {
        const response = await send(...request);
        if (response.status >= 500) watch.faults.push(`${response.url}: ${response.status}`);
        return response;
      } finally {
        watch.calls--;
      }
    };
    for (const name of ["pushState", "replaceState"] as const) {
      const move = history[name].bind(history);
      history[name] = (...place) => (watch.moves.push(performance.now()), move(...place));
    }
    return watch;
  }

  const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
  const visible = (selector: string) => all(selector).filter((element) => element.getClientRects().length > 0);
  const frame = () =>
    new Promise<number>((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));

  async function until<T>(what: string, find: () => T | undefined | false): Promise<T> {
    // Only time without a call counts, so that a slow answer is waited for and a wrong selector is not.
    for (let idle = 0; idle < 300; idle = watch.calls ? 0 : idle + 1) {
      const found = find();
      if (found) return found;
      await frame();
    }
    throw new Error(`no ${what} in: ${document.body.innerText.slice(0, 600)}`);
  }

  let [lastChange, framesAhead] = [0, 0];
  let onChange = () => {};
  const observer = new MutationObserver(async () => {
    onChange();
    framesAhead++;
    lastChange = await frame();
    framesAhead--;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  /** An answer is drawn in one frame, and what it leads to is asked for after the next. */
  async function settle(milliseconds = 0) {
    for (let frames = 0, since = performance.now(); frames < 3 || performance.now() - since < milliseconds; frames++) {
      const before = lastChange;
      await frame();
      if (watch.calls || framesAhead || lastChange !== before) [frames, since] = [0, performance.now()];
    }
  }

  async function prepare(step: Step): Promise<() => void> {
    if ("go" in step) {
      return () => (history.pushState(null, "", step.go), scrollTo(0, 0), dispatchEvent(new PopStateEvent("popstate")));
    }
    const selector = "press" in step ? step.press : "into" in step ? step.into : step.submit;
    const text = new RegExp(("text" in step && step.text) || "", "i");
    const target = await until(JSON.stringify(step), () => visible(selector).find((it) => text.test(it.textContent)));
    if ("press" in step) return () => target.click();
    const field = target as HTMLInputElement | HTMLSelectElement;
    if ("submit" in step) return () => field.form?.requestSubmit();
    const option = "options" in field && [...field.options].find(({ text }) => text.match(step.value));
    return () => {
      field.value = option ? option.value : step.value;
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    };
  }

  try {
    // WebKit allows 100 moves in ten seconds.
    while (watch.moves.filter((time) => performance.now() - time < 10_500).length > 80) await frame();
    for (const leftOver of all(".dialog-close, header .showing, .toast button:last-child")) leftOver.click();
    (await prepare({ go: "/nowhere" }))();
    for (const step of steps.slice(0, -1)) {
      await ("go" in step ? frame() : settle());
      (await prepare(step))();
    }
    await settle(steps.length > 1 ? calm : 0);

    const input = await prepare(steps.at(-1) ?? { go: "/" });
    const content = () => all(drawn).reduce((sum, element) => sum + element.outerHTML, "");
    const before = content();
    let shown: Promise<number> | undefined;
    onChange = () => {
      if (!shown && !document.querySelector(".loading") && ![before, ""].includes(content())) shown = frame();
    };
    const start = performance.now();
    input();
    const { end } = await until(drawn, () => (onChange(), shown && { end: shown }));
    await settle(calm);

    const wide = all("html, dialog").filter((box) => box.scrollWidth > box.clientWidth);
    const faults = [
      ...watch.faults.splice(0),
      ...visible("[role=alert], .toast.error").map((error) => error.textContent),
      ...(document.body.innerText.match(/.*(`|\bundefined\b|\bNaN\b|\[object |Invalid Date).*/g) ?? []),
      ...wide.map(({ localName }) => `${localName} is too wide`),
      ...(visible(drawn).length ? [] : [`${drawn} is not visible`]),
    ];
    const [first, last] = [(await end) - start, lastChange - start];
    return { drawn: first, complete: Math.max(first, last), path: location.pathname, faults };
  } finally {
    observer.disconnect();
  }
}
