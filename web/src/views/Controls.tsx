import type { ComponentChildren } from "preact";
import { useBench } from "../app.ts";
import type { Entry, Failure } from "../engine/protocol.ts";
import { Expression } from "../parts/Expressions.tsx";
import { Stepper, Switch } from "../parts/inputs.tsx";

const toggled = (names: string[], name: string, isIn: boolean) =>
  isIn ? [...names, name] : names.filter((other) => other !== name);

function Row({ label, children }: { label: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <div class="field" role="group" aria-label={label}>
      <span class="label">{label}</span>
      <span class="flow">{children}</span>
    </div>
  );
}

function Param({ name, text }: Entry) {
  const { work, change } = useBench();
  const own = work.set.find(([param]) => param === name)?.[1];
  const declared = /^-?\d+$/.test(text) ? text : "";
  const onChange = (value: string) => {
    const others = work.set.filter(([param]) => param !== name);
    change({ set: value === declared ? others : [...others, [name, value]] });
  };
  return (
    <span class={`param ${own === undefined ? "" : "changed"}`}>
      <code>{name}</code>
      <Stepper label={name} text={own ?? declared} hint={text} onChange={onChange} />
    </span>
  );
}

export function Controls({ failure }: { failure: Failure | undefined }) {
  const { work, change, chosen, outline } = useBench();
  const symmetries = outline.symmetries.map(({ name }) => name);
  const upTo = chosen.up_to.includes("all") ? symmetries : chosen.up_to;
  const offered = upTo.includes("preserved") ? ["preserved"] : symmetries;
  return (
    <div class="controls">
      <Row label="Params">
        {outline.params.map((param) => (
          <Param key={param.name} {...param} />
        ))}
      </Row>
      <Row label="Rules">
        {outline.rules.map(({ name, text }) => (
          <Switch
            key={name}
            title={text}
            isOn={!work.without.includes(name)}
            onChange={(isOn) => change({ without: toggled(work.without, name, !isOn) })}
          >
            <code>{name}</code>
          </Switch>
        ))}
      </Row>
      <Row label="Up to">
        {offered.map((name) => (
          <Switch
            key={name}
            isOn={upTo.includes(name)}
            onChange={(isOn) => change({ upTo: toggled(upTo, name, isOn) })}
          >
            <code>{name}</code>
          </Switch>
        ))}
      </Row>
      <Expression
        label="Only where"
        hint="a further condition"
        value={work.where}
        failure={failure}
        onChange={(where) => change({ where })}
      />
    </div>
  );
}
