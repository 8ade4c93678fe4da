import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

interface Props {
  svg: string;
  label: string;
  /** The most that it is enlarged. */
  zoom?: number;
  /** Laid over the picture. */
  children?: ComponentChildren;
}

export function sizeOf(svg: string) {
  const [, width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? [];
  return { width: Number(width), height: Number(height) };
}

/** As an image, so that nothing in it can run or load. */
export function Picture({ svg, label, zoom = 1, children }: Props) {
  const source = useMemo(() => `data:image/svg+xml,${encodeURIComponent(svg)}`, [svg]);
  const { width, height } = sizeOf(svg);
  return (
    <span class="picture" style={{ "--width": `${width * zoom}px`, "--aspect": width / height }}>
      <img src={source} alt={label} width={width} height={height} draggable={false} />
      {children}
    </span>
  );
}
