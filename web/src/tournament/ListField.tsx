import { useId, useRef } from "preact/hooks";
import { desk } from "./deskStrings";

/** A byte past the server's limit, so that it names the cause and a huge file is never read. */
const MOST_BYTES = 64 * 1024 + 1;

/** Pasted text, or a file. */
export type List = string | File;

/** A file goes as it was saved, since the server knows its encodings. */
export const bytesOf = async (list: List): Promise<Uint8Array> =>
  new Uint8Array(await new Blob([list]).slice(0, MOST_BYTES).arrayBuffer());

export function ListField({ value, onChange }: { value: List; onChange: (list: List) => void }) {
  const hint = useId();
  const picker = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    onChange(currentTarget.files?.[0] ?? value);
    currentTarget.value = ""; // So that the same file can be picked again, once mended.
  };
  return (
    <>
      {typeof value === "string" && (
        <label class="labelled">
          {desk.list}
          <textarea
            rows={5}
            value={value}
            spellcheck={false}
            aria-describedby={hint}
            onInput={({ currentTarget }) => onChange(currentTarget.value)}
          />
        </label>
      )}
      <div class="row">
        <input ref={picker} type="file" hidden accept=".csv,.tsv,.txt,text/*" onChange={pick} />
        <button type="button" class="small" onClick={() => picker.current?.click()}>
          {desk.upload}
        </button>
        {typeof value !== "string" && (
          <>
            <bdi>{value.name}</bdi>
            <button type="button" class="small quiet" onClick={() => onChange("")}>
              {desk.dropFile}
            </button>
          </>
        )}
        <span id={hint} class="muted fine">
          {desk.listHint}
        </span>
      </div>
    </>
  );
}
