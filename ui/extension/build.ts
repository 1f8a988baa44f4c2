// One folder for each browser. They differ only in the manifest.
import { cp, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { manifest } from "./manifest";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export async function buildExtension(outDir: string): Promise<void> {
  const [chromium, firefox] = [join(outDir, "chromium"), join(outDir, "firefox")];
  // Not minified, so that a user or a store's review can read what runs.
  await build({
    entryPoints: ["background.ts", "content.ts", "frame.ts", "panel.tsx", "popup.tsx"].map(path),
    outdir: chromium,
    bundle: true,
    target: ["chrome130", "firefox142"],
    logLevel: "warning",
  });
  const files = ["icons", "panel.html", "popup.html", "../page/frame.html", "../../LICENSE"];
  await Promise.all(files.map((file) => cp(path(file), join(chromium, basename(file)), { recursive: true })));
  const preact = createRequire(import.meta.url).resolve("preact/package.json");
  await cp(join(preact, "../LICENSE"), join(chromium, "LICENSE-preact"));
  await cp(chromium, firefox, { recursive: true });

  const version = /^version = "(.+)"/m.exec(await readFile(path("../../Cargo.toml"), "utf8"))?.[1];
  if (!version) throw new Error("Cargo.toml names no version");
  for (const browser of ["chromium", "firefox"] as const) {
    await writeFile(join(outDir, browser, "manifest.json"), JSON.stringify(manifest(browser, version), null, 2));
  }
}
