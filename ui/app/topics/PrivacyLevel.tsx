import { act, call, Slider } from "../kit";

const LEVELS = [
  ["No hints", "Engines get your query alone. Results are still ranked here."],
  ["Cautious", "Only the broadest hints, and an engine sees few of your topics."],
  ["Balanced", "A hint of a few words where it helps, from a limited set of topics."],
  ["Helpful", "More specific hints, and an engine may see more of your topics."],
  ["Most helpful", "The most specific hints. Private topics are still never named."],
] as const;

/** Sets the risk limit and each engine's budget of topics. */
export function PrivacyLevel({ level }: { level: number }) {
  const set = (level: number) => call("change_settings", { privacy: { level } });
  return (
    <Slider
      label="Hints"
      value={level}
      range={[0, LEVELS.length - 1, 1]}
      name={(level) => LEVELS[level]?.[0] ?? ""}
      hint={(level) => LEVELS[level]?.[1]}
      onChange={(chosen) =>
        act(
          () => set(chosen),
          "Saved.",
          () => set(level),
        )
      }
    />
  );
}
