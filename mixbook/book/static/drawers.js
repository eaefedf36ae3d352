// On a phone the theme shows each list of contents in a dialog, and leaves it open over the page
// when a link leads to a heading of the same page.

document.addEventListener("click", (event) => {
  event.target.closest("a[href]")?.closest("dialog")?.close();
});
