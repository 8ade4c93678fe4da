import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { completeExpression, completeModel, type Knowledge } from "./completion.ts";
import { colours, expressionLanguage, modelLanguage } from "./language.ts";

interface Props {
  holds: "model" | "expression";
  label: string;
  hint?: string;
  text: string;
  marks: Diagnostic[];
  knowledge: Knowledge;
  onChange: (text: string) => void;
}

const FOR: Record<Props["holds"], Extension> = {
  model: [modelLanguage, lineNumbers()],
  expression: [expressionLanguage, Prec.high(keymap.of([{ key: "Enter", run: () => true }]))],
};

/** Tab is left alone, so that the keyboard can leave the editor. */
export function Editor(props: Props) {
  const { holds, label, hint = "", text, marks } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const now = useRef(props);
  now.current = props;

  useLayoutEffect(() => {
    const complete = holds === "model" ? completeModel : completeExpression;
    view.current = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: [
        FOR[holds],
        colours,
        history(),
        bracketMatching(),
        autocompletion({ icons: false, override: [(at) => complete(at, now.current.knowledge)] }),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        placeholder(hint),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const typed = docChanged ? state.doc.toString() : now.current.text;
          if (typed !== now.current.text) now.current.onChange(typed);
        }),
      ],
    });
    return () => view.current?.destroy();
  }, [holds, label, hint]);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === text) return;
    view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

  useLayoutEffect(() => {
    view.current?.dispatch(setDiagnostics(view.current.state, marks));
  }, [JSON.stringify(marks)]);

  return <div class={`editor editor-${holds}`} ref={parent} />;
}
