// The window among the desktop's own programs: a window manager, a tray's registry, a launcher of entries, and Wayland.
// The tests follow on from each other.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { DesktopSettings, Status } from "../../ui/api/generated";
import { Engine } from "./support/app";
import { Desktop } from "./support/desktop";
import { play } from "./support/player";
import { BINARY, eventually } from "./support/privet";
import { freePort } from "./support/web";
import { DesktopWindow } from "./support/window";

const TRAY = "org.kde.StatusNotifierWatcher";

const [desktop, engine, port] = await Promise.all([Desktop.start(), Engine.start("Library"), freePort()]);
after(() => desktop.close());
const managerSettings = join(desktop.home, "openbox.xml");
const focusNewWindows = (answer: "yes" | "no") =>
  writeFileSync(
    managerSettings,
    readFileSync("/etc/xdg/openbox/rc.xml", "utf8").replace("<focusNew>yes", `<focusNew>${answer}`),
  );
focusNewWindows("yes");
const manager = desktop.launch("openbox", ["--config-file", managerSettings]);
desktop.launch("status-notifier-watcher");
const folder = join(desktop.home, `Ann's "100%" $data`);
const entry = join(desktop.home, ".config/autostart/Privet.desktop");
mkdirSync(folder);
writeFileSync(join(folder, "config.toml"), `port = ${port}\n${engine.settings}`);

const call = async (name: string, input: object = {}) =>
  JSON.parse(await desktop.run(BINARY, "--data-dir", folder, "call", name, JSON.stringify(input)));
const set = (settings: Partial<DesktopSettings>) => call("change_settings", { desktop: settings });
const troubles = async () => ((await call("status")) as Status).profile?.troubles.join();
const xdotool = (...args: string[]) => desktop.run("xdotool", ...args);
const bus = (name: string, path: string, method: string, ...args: string[]) =>
  desktop.run("gdbus", "call", "--session", "--dest", name, "--object-path", path, "--method", method, "--", ...args);
const property = (name: string, path: string, ...which: string[]) =>
  bus(name, path, "org.freedesktop.DBus.Properties.Get", ...which);

const isServing = () => fetch(`http://127.0.0.1:${port}/healthz`).then(Boolean, () => false);
/** The search also fails, with a message, if any window goes while it looks. */
const isShown = (): Promise<boolean> =>
  xdotool("search", "--onlyvisible", "--name", "^Privet$").then(
    Boolean,
    ({ stderr }) => /BadWindow/.test(stderr) && isShown(),
  );
const hasFocus = async () => (await xdotool("getactivewindow", "getwindowname").catch(() => "")) === "Privet";
const becomes = (state: () => unknown, wanted: boolean) =>
  eventually(async () => assert.equal(await state(), wanted, `${state}`), 30);

/** Does what a panel does: asks the registry for the icon, the icon for its menu, and clicks. */
async function trayMenu(): Promise<(label: string) => Promise<unknown>> {
  const items = await property(TRAY, "/StatusNotifierWatcher", TRAY, "RegisteredStatusNotifierItems");
  const [, name = ""] = /'(:[\d.]+)/.exec(items) ?? assert.fail(items);
  const [, path = ""] =
    /'(\/.*)'/.exec(await bus(TRAY, "/StatusNotifierWatcher", `${TRAY}.GetObjectPathForItemName`, name)) ?? [];
  const quoted = async (which: string) =>
    (await property(name, path, "org.kde.StatusNotifierItem", which)).split("'")[1] ?? "";
  const icon = join(await quoted("IconThemePath"), `${await quoted("IconName")}.png`);
  assert.equal(readFileSync(icon, "latin1").slice(1, 4), "PNG");
  const menu = await quoted("Menu");
  const layout = await bus(name, menu, "com.canonical.dbusmenu.GetLayout", "0", "-1", "['label']");
  const ids = new Map([...layout.matchAll(/\((\d+), \{'label': <'(.+?)'>/g)].map(([, id = "", label]) => [label, id]));
  assert.ok(ids.has("Open Privet") && ids.has("Quit"), layout);
  return (label) => bus(name, menu, "com.canonical.dbusmenu.Event", ids.get(label) ?? "", "clicked", "<0>", "0");
}

/** The keys are pressed again if need be: a window manager that has just started can miss them. */
async function closeWindow(isOpen: () => unknown = isShown) {
  await becomes(hasFocus, true);
  await eventually(async () => {
    await xdotool("key", "alt+F4");
    await eventually(async () => assert.ok(!(await isOpen())), 2);
  });
}

await call("finish_setup");
await eventually(() => property(TRAY, "/StatusNotifierWatcher", TRAY, "ProtocolVersion"));
const first = desktop.launch(BINARY, ["--data-dir", folder]);
await becomes(isShown, true);

test("a closed window stays in the tray, and the shortcut brings it back ready for a query", async () => {
  await set({ close_to_tray: true, shortcut: "Ctrl+Alt+Space" });
  await closeWindow();
  assert.ok(await isServing());
  // The shortcut is set a moment after it is saved, and the page may still be loading.
  await eventually(async () => {
    await xdotool("key", "ctrl+alt+space");
    await eventually(async () => assert.ok(await hasFocus()), 2);
    await xdotool("key", "ctrl+a", ..."jaguar", "Return");
    await eventually(() => assert.ok(engine.queries.includes("jaguar")), 1);
  });
});

test("a new shortcut brings back a minimized window, and one that is taken says so", async () => {
  // The window manager has this one.
  await set({ shortcut: "Ctrl+Alt+Left" });
  await eventually(async () => assert.match((await troubles()) ?? "", /^[^`{]*Ctrl\+Alt\+Left[^`{]*$/), 10);
  await set({ start_at_login: true });
  await becomes(() => existsSync(entry), true);
  assert.match((await troubles()) ?? "", /Ctrl\+Alt\+Left/);

  await set({ shortcut: "Super+P" });
  await eventually(async () => assert.equal(await troubles(), ""));
  await becomes(hasFocus, true);
  await xdotool("getactivewindow", "windowminimize");
  await becomes(isShown, false);
  await xdotool("key", "super+p");
  await becomes(hasFocus, true);
});

test("the tray's menu opens the window in front of another program's, and quits", async (t) => {
  const click = await eventually(trayMenu, 30);
  await closeWindow();
  // Some window managers give a window that appears the keyboard only if it asks. This signal reloads the settings.
  focusNewWindows("no");
  manager.kill("SIGUSR2");
  const other = desktop.launch("xmessage", ["Another program"]);
  t.after(() => {
    other.kill();
    focusNewWindows("yes");
    manager.kill("SIGUSR2");
  });
  await eventually(() => xdotool("search", "--onlyvisible", "--name", "^xmessage$", "windowactivate", "--sync"));
  await click("Open Privet");
  await becomes(hasFocus, true);
  const ended = once(first, "exit");
  // Privet may be gone before it has answered.
  await click("Quit").catch(() => undefined);
  assert.deepEqual(await ended, [0, null]);
});

test("the entry for login starts Privet in the tray, and goes once that is switched off", async () => {
  await set({ start_at_login: false, close_to_tray: false });
  desktop.launch("gio", ["launch", entry]);
  await becomes(isServing, true);
  const click = await eventually(trayMenu, 30);
  await becomes(() => existsSync(entry), false);
  assert.ok(!(await isShown()));
  await click("Open Privet");
  await closeWindow(isServing);
});

test("a launcher's failure to start is shown in a dialog", async () => {
  const broken = join(desktop.home, "broken");
  mkdirSync(broken);
  writeFileSync(join(broken, "config.toml"), "engines = []\nport = 'none'");
  const dialog = desktop.launch(BINARY, ["--data-dir", broken, "--alert"]);
  await closeWindow(() => dialog.exitCode === null);
  assert.equal(dialog.exitCode, 1);
});

test("on Wayland the window says how to set a shortcut, and offers no field for one", async (t) => {
  desktop.launch("weston", ["--backend=headless-backend.so", "--shell=kiosk-shell.so", "--socket=wayland"]);
  await becomes(() => existsSync(join(desktop.home, "wayland")), true);
  Object.assign(desktop.environment, { WAYLAND_DISPLAY: "wayland", DISPLAY: undefined });
  const window = await DesktopWindow.open(["--data-dir", folder, "--port", "0"], desktop);
  t.after(() => window.close());
  const general = { name: "General", steps: [{ go: "/settings/general" }], drawn: "[role=switch]" };
  assert.deepEqual((await window.evaluate(play, general, 0)).faults, []);
  assert.match((await window.texts("main")).join(), /Wayland/);
  assert.deepEqual(await window.texts("[name=shortcut]"), []);
});
