// Submits forms. A sandboxed frame without `allow-forms` would not, though ours send nothing anywhere.

/** Enter in a field presses the form's first button, so it comes this way too. */
export function submitFormsByScript() {
  addEventListener("click", (event) => {
    const submitter = event.target instanceof Element ? event.target.closest("button") : null;
    if (submitter?.type !== "submit" || !submitter.form || event.defaultPrevented) return;
    event.preventDefault();
    submit(submitter.form, submitter);
  });
}

/**
 * In place of `form.requestSubmit`.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} [submitter]
 */
export function submit(form, submitter) {
  if (form.noValidate || form.reportValidity())
    form.dispatchEvent(new SubmitEvent("submit", { submitter, cancelable: true }));
}
