// A pool of workers for anything too slow for the page's own thread.
import { askWorker } from "./ask-worker.js";
import { noteWork } from "./last-visit.js";
import { startWorker } from "./wasm.js";

/** @import { ToolCall, ToolReply } from "#wasm/tools" */
/** @import { Job, Reply } from "./ask-worker.js" */
/** @import { Arguments, Names, Value } from "./calls.js" */

const ATTEMPTS = 3;
const IDLE_LIFETIME_MS = 30_000;
const cores = navigator.hardwareConcurrency || 2;

/** How many jobs run at once. A machine with cores to spare keeps one for the page. */
export const POOL_SIZE = Math.min(cores > 4 ? cores - 1 : cores, 16);

/** @type {{worker: Worker, retirement: number}[]} */
const idle = [];
/** Jobs that wait for a turn, oldest first. @type {Set<() => void>} */
const waiting = new Set();
let turnsTaken = 0;

/**
 * Makes a call to the `tools` module in a worker. If the worker crashes, the call is made again in a new one.
 * A refusal rejects with an Error that has a `kind`. Aborting ends the worker, however long the call.
 * @template {Names<ToolCall>} Name
 * @param {Name} name
 * @param {Arguments<ToolCall, Name>} about
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<Value<ToolReply, Name>>}
 */
export async function inWorker(name, about, { signal } = {}) {
  await takeTurn(signal);
  noteWork("workers", true);
  try {
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const { value, failure } = await call({ module: "tools", name, about }, signal);
      if (!failure) return /** @type {never} */ (value);
      if (failure.kind) throw Object.assign(new Error(failure.message), { kind: failure.kind });
      if (attempt === ATTEMPTS)
        throw new Error(`A background job failed ${ATTEMPTS} times. ${failure.message}`);
    }
  } finally {
    passTurn();
    noteWork("workers", turnsTaken > 0);
  }
}

/** Starts the workers ahead of need, so that the first results come sooner. */
export function warmUp() {
  while (idle.length + turnsTaken < POOL_SIZE) rest(startWorker());
}

/** @param {AbortSignal} [signal] */
function takeTurn(signal) {
  signal?.throwIfAborted();
  if (turnsTaken < POOL_SIZE) return void turnsTaken++;
  return new Promise((resolve, reject) => {
    const giveUp = () => waiting.delete(begin) && reject(signal?.reason);
    const begin = () => resolve(signal?.removeEventListener("abort", giveUp));
    waiting.add(begin);
    signal?.addEventListener("abort", giveUp, { once: true });
  });
}

function passTurn() {
  const [next] = waiting;
  if (waiting.delete(next)) next();
  else turnsTaken--;
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
async function call(job, signal) {
  const rested = idle.pop();
  clearTimeout(rested?.retirement);
  const worker = rested?.worker ?? startWorker();
  let isSound = false;
  let abort = () => {};
  try {
    /** @type {Reply} */
    const reply = await new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      askWorker(worker, job).then(resolve, reject);
    });
    isSound = !reply.failure || Boolean(reply.failure.kind);
    return reply;
  } finally {
    signal?.removeEventListener("abort", abort);
    if (isSound) rest(worker);
    else worker.terminate();
  }
}

/**
 * Keeps a worker for the next job, but not for long: its memory never shrinks.
 * @param {Worker} worker
 */
function rest(worker) {
  const retire = () => {
    clearTimeout(rested.retirement);
    idle.splice(idle.indexOf(rested), 1);
    worker.onerror = null;
    worker.terminate();
  };
  const rested = { worker, retirement: setTimeout(retire, IDLE_LIFETIME_MS) };
  worker.onerror = (event) => {
    event.preventDefault();
    retire();
  };
  idle.push(rested);
}
