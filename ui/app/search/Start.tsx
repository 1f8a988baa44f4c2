import { useState } from "preact/hooks";
import { Upcoming } from "../calendar";
import { count, Notice, useStatus, useTitle } from "../kit";
import { Recommendations } from "../recommend";
import { Setup } from "../setup/Setup";
import { SearchBox } from "./SearchBox";

export function Start() {
  const { profile } = useStatus();
  // A restored backup says that the first run is done, while it still has its last step to show.
  const [isFirstRun, setFirstRun] = useState(profile?.setup_done === false);
  return profile && isFirstRun ? <Setup onDone={() => setFirstRun(false)} /> : <Home />;
}

function Home() {
  const { profile } = useStatus();
  useTitle("");
  return (
    <div class="page start">
      <div class="hero">
        <h1>Search that knows you, and doesn’t tell</h1>
        <SearchBox takesFocus />
        <Standing />
      </div>
      {profile?.offer_multilingual && (
        <Notice>
          <p>Much of your reading is not in English. The multilingual language model would understand it.</p>
          <a href="/settings/general">Choose the language model</a>
        </Notice>
      )}
      {profile && <Upcoming />}
      {profile && <Recommendations />}
    </div>
  );
}

/** How personal a search can be just now, and the next step. */
function Standing() {
  const { profile, paused } = useStatus();
  const say = (text: string, href?: string, link?: string) => (
    <p class="small muted">
      {text} {href && <a href={href}>{link}</a>}
    </p>
  );
  if (!profile)
    return say("This browser is not paired: it gets plain results and teaches nothing.", "/pair", "Pair it");
  const { encoder, pages } = profile;
  if (encoder.state === "downloading")
    return say("The language model is downloading. Until it is here, results are not personalized.");
  if (encoder.state !== "ready")
    return say("Results are not personalized until the language model is here.", "/settings/general", "Download it");
  if (paused) return say("Learning is paused. Results are still ranked with what Privet knows.");
  if (pages.pending > 1) return say(`Finding the topics of ${count(pages.pending, "page")}. You can search meanwhile.`);
  if (pages.public + pages.unplaced + pages.doubtful === 0)
    return say(
      "Privet learns from the results that you open.",
      "/settings/import",
      "Import your history for a head start",
    );
  return say("Ranked on this machine with what you have read.", "/topics", "See what Privet has learned");
}
