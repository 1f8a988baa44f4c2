import type { OfferedAuthority } from "../../api/generated";
import { act, call, Copyable, dateTime, Notice } from "../kit";

const CONFIRMED = "Privet learns from listed HTTPS sites now. Reload any of their pages that are open.";

const Places = () => (
  <ul class="small">
    <li>Firefox: search its Settings for “certificates”, open their list, and choose Authorities.</li>
    <li>
      Chrome, Edge, Brave: <code>chrome://certificate-manager</code> › Local certificates › Installed by you.
    </li>
    <li>Safari: Keychain Access › login.</li>
  </ul>
);

export function Authority({ authority: { name, expires, installed, file } }: { authority: OfferedAuthority }) {
  return (
    <div class="stack tight">
      <Notice kind={installed ? "info" : "warning"}>
        <p>
          {installed
            ? `“${name}” is in use until ${dateTime(expires)}, or until you change the list.`
            : "HTTPS pages pass unread until you have installed this certificate. Each change of the list makes a new one."}
        </p>
      </Notice>
      <Copyable label="certificate’s file" text={file} />
      <p>
        {installed
          ? "To remove it, switch HTTPS off and delete it by its name here:"
          : `Import that file, “${name}”, trust it for websites, and delete any older one of Privet’s:`}
      </p>
      <Places />
      {!installed && (
        <button class="primary" onClick={() => act(() => call("confirm_authority", { name }), CONFIRMED)}>
          I have installed it
        </button>
      )}
    </div>
  );
}
