import { COMMANDS } from "./commands";

export type Browser = "chromium" | "firefox";

const WEB = ["http://*/*", "https://*/*"];
const ICONS = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));

export function manifest(browser: Browser, version: string): object {
  const shared = {
    manifest_version: 3,
    name: "Privet",
    description:
      "Shows search results in your own order, learned from what you read. It talks only to the Privet app on this computer.",
    version,
    icons: ICONS,
    incognito: "not_allowed",
    // For the address of the tab in front. The policy below keeps requests on this machine.
    host_permissions: WEB,
    content_scripts: [{ matches: WEB, js: ["content.js"], run_at: "document_end" }],
    action: { default_title: "Privet", default_popup: "popup.html", default_icon: ICONS },
    commands: Object.fromEntries(
      COMMANDS.map(({ id, title, key }) => [
        id,
        { description: title, ...(key && { suggested_key: { default: key } }) },
      ]),
    ),
    // Firefox's default policy would upgrade the loopback address to HTTPS.
    content_security_policy: {
      extension_pages: "default-src 'self'; script-src 'self'; connect-src http://127.0.0.1:*; object-src 'none'",
    },
  };
  const permissions = ["alarms", "contextMenus", "storage"];
  // Pages cannot guess their address, and so can neither frame them nor tell that the extension is there.
  const frame = { resources: ["frame.html", "panel.html"], matches: WEB };
  if (browser === "chromium") {
    return {
      ...shared,
      minimum_chrome_version: "130",
      permissions: [...permissions, "sidePanel"],
      background: { service_worker: "background.js" },
      web_accessible_resources: [{ ...frame, use_dynamic_url: true }],
      side_panel: { default_path: "frame.html" },
    };
  }
  return {
    ...shared,
    permissions,
    background: { scripts: ["background.js"] },
    web_accessible_resources: [frame],
    sidebar_action: {
      default_title: "Privet",
      default_panel: "frame.html",
      default_icon: ICONS,
      open_at_install: false,
    },
    browser_specific_settings: {
      gecko: {
        id: "extension@privet.invalid",
        strict_min_version: "142.0",
        // Mozilla counts what is handed to an app on the same computer as collected.
        data_collection_permissions: {
          required: ["browsingActivity", "searchTerms", "websiteContent", "websiteActivity"],
        },
      },
    },
  };
}
