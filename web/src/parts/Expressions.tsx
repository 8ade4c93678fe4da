import { useBench } from "../app.ts";
import { Editor } from "../editor/Editor.tsx";
import { mistakeIn } from "../editor/marks.ts";
import type { Failure } from "../engine/protocol.ts";
import { MOST_EXPRESSIONS } from "../work/work.ts";

interface Props<T> {
  label: string;
  hint: string;
  value: T;
  failure: Failure | undefined;
  onChange: (value: T) => void;
}

function Input({ label, hint, value, failure, onChange }: Props<string>) {
  const marks = mistakeIn(value, true, failure);
  const props = { label, hint, marks, onChange, knowledge: useBench() };
  return <Editor holds="expression" text={value} {...props} />;
}

export function Expression(props: Props<string>) {
  return (
    <div class="field">
      <span class="label">{props.label}</span>
      <Input {...props} />
    </div>
  );
}

export function Expressions({ label, value, onChange, ...rest }: Props<string[]>) {
  const texts = value.length > 0 ? value : [""];
  const canGrow = texts.at(-1)?.trim() !== "" && texts.length < MOST_EXPRESSIONS;
  return (
    <>
      {texts.map((text, row) => {
        const name = row === 0 ? label : `${label}, ${row + 1}`;
        return (
          <div class="field" key={row}>
            <span class="label">{row === 0 ? label : "and"}</span>
            <span class="with-buttons">
              <Input
                {...rest}
                label={name}
                value={text}
                onChange={(typed) => onChange(texts.with(row, typed))}
              />
              {texts.length > 1 && (
                <button
                  aria-label={`Remove ${name}`}
                  onClick={() => onChange(texts.toSpliced(row, 1))}
                >
                  ×
                </button>
              )}
              {row === texts.length - 1 && canGrow && (
                <button aria-label={`Add to ${label}`} onClick={() => onChange([...texts, ""])}>
                  +
                </button>
              )}
            </span>
          </div>
        );
      })}
    </>
  );
}
