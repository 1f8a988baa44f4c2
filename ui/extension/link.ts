// The way to Privet. Any program can take its port while it is closed, so it proves itself before it is sent anything.
import type { Api } from "../api/generated";
import { sentence } from "../api/message";
import { expectedProof } from "../api/proof";
import type { Invitation } from "./invitation";
import type { Status } from "./messages";
import { Stored } from "./storage";

interface Pairing {
  port: number;
  id: string;
  token: string;
  /** The last Privet that answered did not know the credential. It is kept, since that may have been another Privet. */
  isRefused?: boolean;
}

const PATIENCE_MS = 25_000;
const pairing = new Stored<Pairing>("pairing");
const originOf = (port: number) => `http://127.0.0.1:${port}`;

/** Privet is not there now, but may be later. */
export class Away extends Error {
  constructor(readonly link: "closed" | "stranger") {
    super(
      link === "closed"
        ? "Privet is not running."
        : "What answers is not the Privet that this browser was paired with.",
    );
  }
}

/** Privet does not know the credential. */
class Refused extends Error {
  constructor() {
    super("This browser is not paired with Privet.");
  }
}

async function post<K extends keyof Api>(
  port: number,
  name: K,
  input: Api[K]["input"],
  token?: string,
): Promise<Api[K]["output"]> {
  const response = await fetch(`${originOf(port)}/api/${name}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(input),
    redirect: "error",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  if (!response || response.status === 503) throw new Away("closed");
  if (response.status === 401) throw new Refused();
  const answer = await response.json();
  if (!response.ok) throw new Error(sentence(answer.error));
  return answer;
}

async function check({ port, id, token }: Pairing): Promise<void> {
  const nonce = crypto.randomUUID();
  const proof = await post(port, "prove", { id, nonce }).catch((error: unknown) => {
    if (error instanceof Away || error instanceof Refused) throw error;
  });
  if (proof !== (await expectedProof(port, nonce, token))) throw new Away("stranger");
}

/** A refusal stands until the next proof, so closing Privet does not make an unpaired extension record again. */
async function proven(): Promise<Pairing> {
  const paired = await pairing.get();
  if (!paired) throw new Refused();
  const failure = await check(paired).catch((error: unknown) => error);
  const isRefused = failure instanceof Away ? !!paired.isRefused : failure instanceof Refused;
  if (isRefused !== !!paired.isRefused && (await pairing.get())?.id === paired.id) {
    await pairing.set({ ...paired, isRefused });
  }
  if (isRefused) throw new Refused();
  if (failure) throw failure;
  return paired;
}

export async function call<K extends keyof Api>(name: K, input: Api[K]["input"]): Promise<Api[K]["output"]> {
  const { port, token } = await proven();
  return post(port, name, input, token);
}

export function reach(): Promise<Pick<Status, "link" | "origin">> {
  return proven().then(
    ({ port }) => ({ link: "open", origin: originOf(port) }),
    (error: unknown) => ({ link: error instanceof Away ? error.link : "unpaired" }),
  );
}

/** As far as is known without asking. */
export async function isPaired(): Promise<boolean> {
  const paired = await pairing.get();
  return !!paired && !paired.isRefused;
}

/** Whether the present credential is good at that port. */
export async function isKnownAt(port: number): Promise<boolean> {
  const paired = await pairing.get();
  return !!paired && (await check({ ...paired, port }).catch(() => false)) !== false;
}

export async function pair({ code, port }: Invitation): Promise<void> {
  const browser = ["Firefox", "Edg", "OPR"].find((mark) => navigator.userAgent.includes(`${mark}/`));
  const name = `Extension in ${{ Firefox: "Firefox", Edg: "Edge", OPR: "Opera" }[browser ?? ""] ?? "Chromium"}`;
  await pairing.set({ port, ...(await post(port, "pair", { code, name })) });
}
