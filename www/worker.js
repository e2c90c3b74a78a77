import "./wasm.js";
