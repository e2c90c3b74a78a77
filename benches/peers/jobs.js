// The networks that are timed, and the batches that the peers draw. A job is tanh with Adam unless it says.
export const LR = 0.01;

/** `steps` is enough for the product to run about a tenth of a second. */
export const JOBS = {
  paper: { widths: [2, 100, 1], batch: 100, steps: 10_000 },
  tiny: { widths: [2, 8, 1], batch: 10, steps: 200_000 },
  wide: { widths: [2, 1000, 1], batch: 1000, steps: 200 },
  deep: { widths: [2, 64, 64, 64, 1], batch: 100, steps: 2000 },
  table: { widths: [64, 128, 10], batch: 100, steps: 1500 },
  large: { widths: [2, 256, 256, 1], batch: 256, steps: 200 },
  relu: { widths: [40, 100, 100, 10], batch: 100, steps: 1500, activation: "relu" },
  muon: { widths: [2, 100, 1], batch: 100, steps: 10_000, optimizer: "muon" },
  "deep-muon": { widths: [2, 64, 64, 64, 1], batch: 100, steps: 1000, optimizer: "muon" },
};

/** 1,000 rows of 64 values, each -1 or 1, in ten classes; small enough to travel in a link. */
export const TABLE = Array.from({ length: 1000 }, (_, row) => {
  const bit = (a, b) => Math.sin(a * 12.9898 + b * 78.233) * 43758.5453;
  const sign = (a, b) => (bit(a, b) - Math.floor(bit(a, b)) < 0.5 ? -1 : 1);
  const label = row % 10;
  return { label, x: Float32Array.from({ length: 64 }, (_, at) => sign(at % 8 ? row + 10 : label, at)) };
});

const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
export const weights = (count, fanIn) =>
  Float32Array.from({ length: count }, () => normal() / Math.sqrt(fanIn));

/** Inputs with a last column of ones, which spares the first layer a bias; labels, one-hot for the table. */
export function drawBatch({ widths, batch }) {
  const [columns, outputs] = [widths[0] + 1, widths.at(-1)];
  const [x, y] = [new Float32Array(columns * batch), new Float32Array(outputs * batch)];
  for (let i = 0; i < batch; i++) {
    if (outputs > 1) {
      const row = TABLE[Math.floor(Math.random() * TABLE.length)];
      x.set(row.x, columns * i);
      y[outputs * i + row.label] = 1;
    } else {
      const a = Math.random();
      const b = Math.random();
      x[3 * i] = Math.sqrt(12) * (a - 0.5);
      x[3 * i + 1] = Math.sqrt(12) * (b - 0.5);
      y[i] = Math.round(10 ** a - 10 ** b) & 1;
    }
    x[columns * i + columns - 1] = 1;
  }
  return { x, y };
}

/** Each parameter's values and shape: the first matrix, then a matrix and a bias for each later layer. */
export function parameters({ widths }) {
  const tensor = (shape, fanIn) => ({ shape, values: weights(shape[0] * (shape[1] ?? 1), fanIn) });
  return widths.slice(1).flatMap((outputs, layer) => {
    const fanIn = widths[layer] + 1;
    if (layer === 0) return [tensor([fanIn, outputs], fanIn)];
    return [tensor([widths[layer], outputs], fanIn), tensor([outputs], fanIn)];
  });
}
