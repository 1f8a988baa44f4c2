// The frame on an engine's page. It takes the page's results from the content script, and answers nothing.
import { render } from "preact";
import "./panel.css";
import { Panel } from "./results/Panel";

addEventListener("message", function begin({ data, ports: [port] }) {
  if (data !== "results" || !port || parent !== top) return;
  removeEventListener("message", begin);
  render(<Panel port={port} />, document.body);
});
