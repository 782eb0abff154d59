type Pen = CanvasRenderingContext2D;

const TILE_CELLS = 0.5;
/** The heights at which the floor's rows meet, from the horizon to past the picture's edge. */
const ROWS = [0.25, 0.1, -0.1, -0.36, -0.7, -1.15, -2.4];
/** Flat bands, from the top down: without a graphics card, a gradient costs more than all the rest. */
const SKY = [
  ["#17132e", 12],
  ["#21183c", 2],
  ["#33204f", 1.75],
  ["#4a2c6b", 1.5],
  ["#74396e", 1.28],
  ["#a34a6c", 1.08],
] as const;
const HILLS = [
  { colour: "#3b2b66", follow: 0.8, peak: 0.95 },
  { colour: "#2a2050", follow: 0.55, peak: 0.6 },
];

/** Covers the whole picture. It draws in cells from the left wall, with +y up. Further things follow the camera more. */
export function drawStage(pen: Pen, length: number, centre: number): void {
  const band = (colour: string, top: number, bottom: number) => {
    pen.fillStyle = colour;
    pen.fillRect(-30, bottom, 70, top - bottom);
  };
  const shape = (colour: string, trace: () => void) => {
    pen.beginPath();
    trace();
    pen.fillStyle = colour;
    pen.fill();
  };
  for (const [index, [colour, top]] of SKY.entries()) band(colour, top, (SKY[index + 1]?.[1] ?? 0.6) - 0.05);
  shape("#ffe2a8", () => pen.arc(centre * 0.95 + 2, 1.3, 0.3, 0, 2 * Math.PI));
  for (const { colour, follow, peak } of HILLS) {
    shape(colour, () => {
      pen.moveTo(-20, 0.2);
      for (let x = -12; x <= 12; x++)
        pen.lineTo(x * 0.9 + centre * follow, peak * (1 + 0.3 * Math.sin(x * 2.4 + peak * 5)));
      pen.lineTo(30, 0.2);
    });
  }

  band("#2b264c", 0.25, -4);
  // Tiles are true to size on the floor line, where the fighters stand.
  const spread = (x: number, y: number): [number, number] => [centre + (x - centre) * (1 - y * 0.45), y];
  shape("#3a3461", () => {
    for (const [row, near] of ROWS.slice(1).entries()) {
      const far = ROWS[row] ?? 0;
      for (let x = (row % 2) * TILE_CELLS; x < length; x += 2 * TILE_CELLS) {
        pen.moveTo(...spread(x, near));
        for (const corner of [spread(x, far), spread(x + TILE_CELLS, far), spread(x + TILE_CELLS, near)])
          pen.lineTo(...corner);
      }
    }
  });
  for (const x of [-0.6, length + 0.35]) {
    shape("#8f3446", () => pen.rect(x, -0.05, 0.25, 1.6));
    shape("#ffd166", () => pen.rect(x - 0.06, 1.55, 0.37, 0.12));
  }
}
