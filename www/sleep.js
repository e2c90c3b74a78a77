// Waiting.

/** With no time given, this only ends the task, so that the page can be drawn and take input. */
export const sleep = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));
