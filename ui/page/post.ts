import { sentence } from "../api/message";

/** Browsers refuse a larger request that may outlive its page. */
const LONGEST_KEPT_ALIVE = 30_000;

/** To the proxy's own host. */
export async function post<Output>(address: string, input: unknown): Promise<Output> {
  // A body of no type needs no preflight, which a closing page could not wait for.
  const body = new Blob([JSON.stringify(input)]);
  const response = await fetch(address, { method: "POST", body, keepalive: body.size < LONGEST_KEPT_ALIVE });
  const answer = await response.json();
  if (!response.ok) throw new Error(sentence(answer.error));
  return answer;
}
