// Lets a test or a benchmark see the page's frames and memory.

/** Keeps `window.callbacks` (each animation callback's start and length) and `window.memories`, from page load. */
export function instrument(page) {
  return page.evaluateOnNewDocument(() => {
    const [request, instantiate] = [requestAnimationFrame, WebAssembly.instantiate];
    Object.assign(window, { callbacks: [], memories: [] });
    window.requestAnimationFrame = (callback) =>
      request((time) => {
        const start = performance.now();
        callback(time);
        window.callbacks.push({ start, length: performance.now() - start });
      });
    WebAssembly.instantiate = async (...parts) => {
      const result = await instantiate(...parts);
      window.memories.push((result.instance ?? result).exports.memory);
      return result;
    };
  });
}
