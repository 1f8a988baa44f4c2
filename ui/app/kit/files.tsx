// Files that the user picks. A page is given their content, and never their path.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { call } from "../../api/client";

const PART_BYTES = 4 << 20;

interface Props {
  accept?: string;
  disabled?: boolean;
  onPick: (file: File) => unknown;
  children: ComponentChildren;
}

/** A button that opens the system's dialog. */
export function FilePicker({ accept, disabled, onPick, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    // Or the same file could not be picked twice in a row.
    currentTarget.value = "";
    if (file) onPick(file);
  };
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" accept={accept} hidden onChange={pick} />
    </>
  );
}

/** Hands a file to Privet in parts, and gives the number that it then has there. `goesOn` can stop it by throwing. */
export async function upload(file: File, goesOn?: (share: number) => void): Promise<number> {
  let upload: number | null = null;
  for (let start = 0; upload === null || start < file.size; start += PART_BYTES) {
    goesOn?.(start / (file.size || 1));
    upload = await call("upload_part", { upload, base64: await base64(file.slice(start, start + PART_BYTES)) });
  }
  return upload;
}

const base64 = (part: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file has been moved or changed since you chose it. Choose it again."));
    reader.readAsDataURL(part);
  });
