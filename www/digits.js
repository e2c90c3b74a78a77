// The handwritten digits, which the page's module does without until a race or a picture needs them.
export { default as packed } from "../src/problem/digits.bin";
