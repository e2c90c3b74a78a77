// The jobs in each browser library, on one thread.
// Every peer returns step(): one whole training step, sampling included, giving the batch cost.
import * as tf from "@tensorflow/tfjs";
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import convnetjs from "convnetjs";
import * as jax from "@jax-js/jax";
import { JOBS, LR, drawBatch, parameters, weights } from "./jobs.js";

const H = JOBS.paper.widths[1];
const B = JOBS.paper.batch;

/** Written out for the paper's network alone. */
function plainJs(job) {
  const w = Float32Array.of(...weights(3 * H, 3), ...weights(H + 1, H + 1));
  const [g, m, v] = [0, 0, 0].map(() => new Float32Array(w.length));
  const h = new Float32Array(H);
  let t = 0;
  return () => {
    const { x, y } = drawBatch(job);
    let cost = 0;
    g.fill(0);
    for (let i = 0; i < B; i++) {
      const a = x[3 * i],
        b = x[3 * i + 1];
      let z = w[4 * H];
      for (let k = 0; k < H; k++) {
        h[k] = 1 - 2 / (1 + Math.exp(2 * (w[k] * a + w[H + k] * b + w[2 * H + k])));
        z += h[k] * w[3 * H + k];
      }
      cost += Math.log1p(Math.exp(z)) - y[i] * z;
      const j = (1 / (1 + Math.exp(-z)) - y[i]) / B;
      g[4 * H] += j;
      for (let k = 0; k < H; k++) {
        const d = j * w[3 * H + k] * (1 - h[k] * h[k]);
        g[k] += d * a;
        g[H + k] += d * b;
        g[2 * H + k] += d;
        g[3 * H + k] += j * h[k];
      }
    }
    t++;
    const c1 = LR / (1 - 0.9 ** t),
      c2 = 1 / (1 - 0.999 ** t);
    for (let k = 0; k < w.length; k++) {
      m[k] = 0.9 * m[k] + 0.1 * g[k];
      v[k] = 0.999 * v[k] + 0.001 * g[k] * g[k];
      w[k] -= (c1 * m[k]) / (Math.sqrt(v[k] * c2) + 1e-8);
    }
    return cost / B;
  };
}

async function startTfjs(job) {
  if (tf.getBackend() !== "wasm") {
    setWasmPaths(new URL(".", location.href).href);
    await tf.setBackend("wasm");
  }
  tf.enableProdMode();
  const w = parameters(job).map(({ values, shape }) => tf.variable(tf.tensor(values, shape)));
  const draw = () =>
    Object.values(drawBatch(job)).map((values) => tf.tensor(values, [job.batch, values.length / job.batch]));
  const loss = (z, y) =>
    job.widths.at(-1) === 1
      ? tf.softplus(z).sub(z.mul(y)).mean()
      : tf.logSoftmax(z).mul(y).sum().div(-job.batch);
  return { w, draw, loss, adam: tf.train.adam(LR, 0.9, 0.999, 1e-8) };
}

async function tfjsWasm(job) {
  const { w, draw, loss, adam } = await startTfjs(job);
  return () =>
    tf.tidy(() => {
      const [x, y] = draw();
      const cost = () => {
        let z = x.matMul(w[0]);
        for (let i = 1; i < w.length; i += 2)
          z = z
            .tanh()
            .matMul(w[i])
            .add(w[i + 1]);
        return loss(z, y);
      };
      return adam.minimize(cost, true, w).dataSync()[0];
    });
}

/** The automatic gradient's transposed products miss the fast matrix kernel; explicit transposes reach it. */
async function tfjsWasmByHand(job) {
  const { w, draw, loss, adam } = await startTfjs(job);
  return () =>
    tf.tidy(() => {
      const [x, y] = draw();
      const [hidden, gradients] = [[], {}];
      let z = x.matMul(w[0]);
      for (let i = 1; i < w.length; i += 2) z = (hidden[i] = z.tanh()).matMul(w[i]).add(w[i + 1]);
      let delta = (job.widths.at(-1) === 1 ? z.sigmoid() : z.softmax()).sub(y).div(job.batch);
      const parts = [];
      for (let i = w.length - 2; i > 0; i -= 2) {
        [parts[i], parts[i + 1]] = [hidden[i].transpose().matMul(delta), delta.sum(0)];
        delta = delta.matMul(w[i].transpose()).mul(tf.sub(1, hidden[i].square()));
      }
      parts[0] = x.transpose().matMul(delta);
      w.forEach(({ name }, i) => (gradients[name] = parts[i]));
      adam.applyGradients(gradients);
      return loss(z, y).dataSync()[0];
    });
}

async function jaxJsWasm(job) {
  const np = jax.numpy;
  await jax.init("wasm");
  jax.defaultDevice("wasm");
  const oneLogit = job.widths.at(-1) === 1;
  // A single output's weights are a vector, which is quicker here than a matrix of one column.
  let w = parameters(job).map(({ values, shape }) =>
    np.array(values).reshape(shape[1] === 1 ? [shape[0]] : shape),
  );
  let m = w.map((p) => np.zeros(p.shape)),
    v = w.map((p) => np.zeros(p.shape)),
    t = 0;
  const loss = (w, x, y) => {
    let z = np.dot(x, w[0]);
    for (let i = 1; i < w.length; i += 2) z = np.dot(np.tanh(z), w[i]).add(w[i + 1]);
    return oneLogit
      ? jax.nn.softplus(z.ref).sub(z.mul(y)).mean()
      : jax.nn.logSoftmax(z).mul(y).sum().div(-job.batch);
  };
  const update = jax.jit((w, m, v, x, y, c1, c2) => {
    const [cost, g] = jax.valueAndGrad(loss)(
      w.map((p) => p.ref),
      x,
      y,
    );
    const m2 = g.map((p, i) => m[i].mul(0.9).add(p.ref.mul(0.1)));
    const v2 = g.map((p, i) => v[i].mul(0.999).add(np.square(p).mul(0.001)));
    const w2 = w.map((p, i) => p.sub(m2[i].ref.mul(c1.ref).div(np.sqrt(v2[i].ref.mul(c2.ref)).add(1e-8))));
    return [cost, w2, m2, v2];
  });
  return () => {
    const { x, y } = drawBatch(job);
    let cost;
    t++;
    [cost, w, m, v] = update(
      w,
      m,
      v,
      np.array(x).reshape([job.batch, -1]),
      oneLogit ? np.array(y) : np.array(y).reshape([job.batch, -1]),
      LR / (1 - 0.9 ** t),
      1 / (1 - 0.999 ** t),
    );
    return cost.item();
  };
}

// The published ConvNetJS has no Adam; momentum is less work a step, so this flatters it.
function convnet(job) {
  const [inputs, outputs] = [job.widths[0], job.widths.at(-1)];
  const net = new convnetjs.Net();
  net.makeLayers([
    { type: "input", out_sx: 1, out_sy: 1, out_depth: inputs },
    ...job.widths.slice(1, -1).map((width) => ({ type: "fc", num_neurons: width, activation: "tanh" })),
    { type: "softmax", num_classes: Math.max(outputs, 2) },
  ]);
  const trainer = new convnetjs.Trainer(net, { learning_rate: 0.1, momentum: 0.9, batch_size: job.batch });
  const point = new convnetjs.Vol(1, 1, inputs, 0);
  return () => {
    const { x, y } = drawBatch(job);
    let cost = 0;
    for (let i = 0; i < job.batch; i++) {
      for (let k = 0; k < inputs; k++) point.w[k] = x[(inputs + 1) * i + k];
      cost += trainer.train(point, outputs === 1 ? y[i] : y.indexOf(1, outputs * i) % outputs).cost_loss;
    }
    return cost / job.batch;
  };
}

const peers = {
  "plain-js": plainJs,
  "tfjs-wasm": tfjsWasm,
  "tfjs-wasm-by-hand": tfjsWasmByHand,
  "jax-js-wasm": jaxJsWasm,
  convnetjs: convnet,
};
window.peerNames = Object.keys(peers);

/** The best of three half-second rounds, after one to warm up. */
window.timePeer = async (name, job) => {
  const step = await peers[name](JOBS[job]);
  const round = () => {
    const start = performance.now();
    let [steps, cost] = [0, 0];
    do {
      cost += step();
      steps++;
    } while (performance.now() - start < 500);
    return { us: ((performance.now() - start) * 1000) / steps, cost: cost / steps };
  };
  const rounds = [round(), round(), round(), round()].slice(1);
  return { us: Math.min(...rounds.map(({ us }) => us)), cost: rounds.at(-1).cost };
};
