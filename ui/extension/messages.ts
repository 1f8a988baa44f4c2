// What the extension's parts ask of its background, which alone holds the credential.
import type { Api } from "../api/generated";
import type { FrameHost } from "../page/transport";
import type { Invitation } from "./invitation";

/** A content script may send only this and `IsOpen`. */
export interface FromPage {
  kind: "from_page";
  name: string;
  url: string;
  input: unknown;
}

/** Whether Privet is running and knows this browser. */
export interface IsOpen {
  kind: "is_open";
}

export interface Status {
  link: "unpaired" | "open" | "closed" | "stranger";
  /** Where Privet's own pages are. */
  origin?: string;
  held: number;
  /** A pause that was asked for while Privet was closed. */
  paused: boolean;
}

export type FromExtension =
  | { kind: "call"; name: keyof Api; input: unknown }
  | { kind: "pair"; invitation: Invitation }
  | { kind: "status" }
  | { kind: "tab_address" }
  | { kind: "pause"; paused: boolean }
  | { kind: "discard" };

export type Message = FromPage | IsOpen | FromExtension;

export type Answer = { value: unknown } | { error: string };

export async function ask<T>(message: Message): Promise<T> {
  const answer: Answer = await chrome.runtime.sendMessage(message);
  if ("error" in answer) throw new Error(answer.error);
  return answer.value as T;
}

export const call: FrameHost["call"] = (name, input) => ask({ kind: "call", name, input });
