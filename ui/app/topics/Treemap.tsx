import { useState } from "preact/hooks";
import { Icon, Radios } from "../kit";
import { lineOf, type Topic, type Tree } from "./tree";

/** In hundredths of the frame. */
interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

type Weigh = (topic: Topic) => number;

const WHOLE: Box = { left: 0, top: 0, width: 100, height: 100 };
/** The frame's width over its height, as in the style sheet. */
const ASPECT = 1.75;
/** Labels are wide, so tiles should be. */
const TILE_ASPECT = 1.6;
const HUES = [150, 205, 40, 95, 180, 20, 225, 65];

const total = (topics: Topic[], weigh: Weigh) => topics.reduce((sum, topic) => sum + weigh(topic), 0);

/** Cuts the box across its longer side where the weights are halved, and so on in each part. */
function split(topics: Topic[], weigh: Weigh, box: Box, aspect: number): (Box & { topic: Topic })[] {
  if (topics.length < 2) return topics.map((topic) => ({ ...box, topic }));
  const shareOf = (cut: number) => total(topics.slice(0, cut), weigh) / total(topics, weigh);
  let cut = 1;
  while (cut < topics.length - 1 && shareOf(cut) + shareOf(cut + 1) < 1) cut++;
  const [start, length] =
    box.width * aspect > box.height * TILE_ASPECT ? (["left", "width"] as const) : (["top", "height"] as const);
  const first = box[length] * shareOf(cut);
  return [
    ...split(topics.slice(0, cut), weigh, { ...box, [length]: first }, aspect),
    ...split(topics.slice(cut), weigh, { ...box, [start]: box[start] + first, [length]: box[length] - first }, aspect),
  ];
}

const tiles = (topics: Topic[], weigh: Weigh, aspect: number) =>
  split(
    topics.filter((topic) => weigh(topic) > 0).sort((a, b) => weigh(b) - weigh(a)),
    weigh,
    WHOLE,
    aspect,
  );

interface Props {
  tree: Tree;
  selected: Topic | undefined;
  onSelect: (topic: Topic | undefined) => void;
}

/** The tree beside it does the same by keyboard, so to a screen reader this is one picture. */
export function Treemap({ tree, selected, onSelect }: Props) {
  const [showsCost, setShowsCost] = useState(false);
  const inside = selected?.children.length ? selected : selected?.parent;
  const topics = inside?.children ?? tree.roots;
  const bySupport = !showsCost && topics.some(({ support }) => support > 0);
  const weigh: Weigh = (topic) => (bySupport ? topic.support : topic.size);
  const placed = tiles(topics, weigh, ASPECT);

  const tile = ({ topic, ...box }: Box & { topic: Topic }, hue: number, isOuter: boolean) => (
    <div
      key={topic.key}
      class={["tile", topic.private && "private", topic === selected && "selected"].filter(Boolean).join(" ")}
      title={showsCost ? `${topic.name}: ${topic.cost.toFixed(2)} of 1` : topic.name}
      style={{
        left: `${box.left}%`,
        top: `${box.top}%`,
        width: `${box.width}%`,
        height: `${box.height}%`,
        "--hue": hue,
        "--cost": Math.sqrt(topic.cost),
      }}
      onClick={(event) => {
        event.stopPropagation();
        onSelect(topic);
      }}
    >
      <span>
        {topic.sensitivity !== null && <Icon name="lock" />} {topic.name}
      </span>
      {isOuter && bySupport && box.height > 22 && box.width > 14 && (
        <div>
          {tiles(topic.children, weigh, (ASPECT * box.width) / box.height).map((inner) => tile(inner, hue, false))}
        </div>
      )}
    </div>
  );
  const caption = showsCost
    ? "The stronger the colour, the more an engine could guess about your private topics if it were told this one."
    : bySupport
      ? "Area shows how much you have read lately."
      : "None of your reading is shown here, so area shows the number of subtopics.";
  return (
    <section class="card stack tight" aria-label="Picture of your profile">
      <div class="row spread">
        <nav aria-label="Place in the tree" class="crumbs">
          {[undefined, ...lineOf(inside)].map((topic) => (
            <button class="quiet" onClick={() => onSelect(topic)}>
              {topic?.name ?? "All topics"}
            </button>
          ))}
        </nav>
        <Radios
          compact
          label="What the picture shows"
          value={showsCost}
          onChange={setShowsCost}
          options={[
            [false, "Interests"],
            [true, "How revealing"],
          ]}
        />
      </div>
      <div
        class={showsCost ? "treemap costs" : bySupport ? "treemap" : "treemap unread"}
        role="img"
        aria-label={`The largest are ${placed
          .slice(0, 5)
          .map(({ topic }) => topic.name)
          .join(", ")}.`}
      >
        {placed.map((each, index) => tile(each, HUES[index % HUES.length] ?? 0, true))}
      </div>
      <p class="small muted">{caption}</p>
    </section>
  );
}
