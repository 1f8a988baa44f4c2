import type { TopicView } from "../../api/generated";
import { act, call, undoChoices } from "../kit";
import { nameOf } from "./tree";

/** A sensitivity of 0 takes the mark off. */
export function mark({ key, path }: TopicView, sensitivity: number, done?: string) {
  const usual = sensitivity
    ? `${nameOf(path)} is private now, with its subtopics.`
    : `${nameOf(path)} is no longer private.`;
  return act(() => call("mark", { topic: key, sensitivity }), done ?? usual, undoChoices);
}

export const toggleMark = (topic: TopicView) => mark(topic, topic.private ? 0 : 1);
