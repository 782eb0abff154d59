import { checksum } from "@matchd/client";

const INK = "#12101f";
const BODIES = [
  "M22 66c0-24 12-36 30-36s30 12 30 36c0 16-12 22-30 22s-30-6-30-22z",
  "M16 74c0-26 14-42 36-42s34 16 34 42c0 10-10 14-34 14s-36-4-36-14z",
  "M28 70c-4-30 6-44 25-44s27 14 24 44c-1 14-10 18-25 18s-22-4-24-18z",
  "M22 44q0-13 14-13h32q14 0 14 13v30q0 14-14 14h-32q-14 0-14-14z",
];
const CROWNS = [
  "M32 42l-5-28 20 18zM72 42l7-28-21 18z",
  "M36 36q-14-8-8-26q4 12 17 21zM68 36q14-8 8-26q-4 12-17 21z",
  "M52 34q-20-8-16-24q14 2 16 18q2-20 20-20q2 18-20 26z",
  "M32 40l1-20 11 9 8-20 8 20 11-9 1 20z",
  "M40 36c-14-34 10-36 8-2zM58 34c-2-34 22-32 8 2z",
];
const TAILS = [
  "M28 80q-26 2-24-28q8 14 24 14z",
  "M28 78l-20-4 6-8-11-12 25 10z",
  "M30 60q-16-26-28-20q6 6 2 14q8 0 6 10q10-2 20 8z",
  "M26 78a11 11 0 1 1 0-6z",
];
const MOUTHS = ["M53 65q7 7 14 0", "M51 66h18l-3 5-3-5h-6l-3 5z", "M52 66q4 4 8 0q4 4 8 0"];
const MARKINGS = ["M28 58l8 3M27 66l8 2", "M33 56h.1M30 66h.1M38 64h.1", "M46 37l3 5M55 35v6"];

/** Art that follows from the identity alone, so a creature looks the same to everyone. It faces right. */
export function Creature({ identity }: { identity: string }) {
  const draw = (trait: string, count: number) =>
    (checksum(new TextEncoder().encode(`${trait}:${identity}:${trait}`)) >>> 8) % count;
  const pick = (trait: string, options: string[]) => options[draw(trait, options.length)];
  // With this salt the six built-in species are far apart, and suit their names.
  const hue = draw("colour 7194", 360);
  const accent = `hsl(${hue + 40 + draw("accent", 120)} 80% 68%)`;
  const eyes =
    draw("eyes", 5) === 0
      ? [{ x: 60, size: 10 }]
      : [
          { x: 49, size: 7 },
          { x: 69, size: 6.5 },
        ];
  return (
    <svg
      class="creature"
      viewBox="0 0 100 100"
      aria-hidden="true"
      stroke={INK}
      stroke-width="2"
      stroke-linejoin="round"
      stroke-linecap="round"
    >
      <ellipse cx="52" cy="92" rx="32" ry="5" fill="#0006" stroke="none" />
      <path d={pick("tail", TAILS)} fill={accent} />
      <path d={pick("crown", CROWNS)} fill={accent} />
      <path d="M32 84v5q8 6 15 0v-5zM58 84v5q8 6 15 0v-5z" fill={accent} />
      <path d={pick("body", BODIES)} fill={`hsl(${hue} 62% 60%)`} />
      <ellipse cx="57" cy="78" rx="15" ry="8" fill={`hsl(${hue} 70% 82%)`} stroke="none" />
      <path d={pick("marking", MARKINGS)} stroke={`hsl(${hue} 50% 38%)`} stroke-width="4" />
      {eyes.map(({ x, size }) => (
        <g key={x}>
          <circle cx={x} cy="52" r={size} fill="#fff" />
          <circle cx={x + 2} cy="52.500" r={size / 3} fill={INK} />
        </g>
      ))}
      <path d={pick("mouth", MOUTHS)} fill="#fff" />
    </svg>
  );
}
