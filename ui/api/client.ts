// The app's one way to Privet.
import { bearer } from "./credential";
import type { Api } from "./generated";
import { sentence } from "./message";

export type CallName = keyof Api;
export type Input<K extends CallName> = Api[K]["input"];
export type Output<K extends CallName> = Api[K]["output"];

/** Browsers let only small requests outlive their page. */
const LONGEST_KEPT_ALIVE = 8000;

/** Its errors are fit to show. Without a `signal`, a small call is finished even if the page is left. */
export async function call<K extends CallName>(name: K, input: Input<K>, signal?: AbortSignal): Promise<Output<K>> {
  const body = JSON.stringify(input);
  const keepalive = !signal && body.length < LONGEST_KEPT_ALIVE;
  let response: Response;
  try {
    const token = await bearer();
    const headers: HeadersInit = token ? { authorization: `Bearer ${token}` } : {};
    response = await fetch(`/api/${name}`, { method: "POST", headers, body, signal, keepalive });
  } catch {
    throw new Error("Privet does not answer. Is it still running?");
  }
  const answer: unknown = await response.json();
  if (response.ok) return answer as Output<K>;
  const { error } = answer as { error: string };
  throw new Error(sentence(error));
}
