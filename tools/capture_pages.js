// Lists the words that the window shows, and the pictures, which may hold words of their own.
() => {
  const words = [];
  const range = document.createRange();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let spaced = true;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const style = getComputedStyle(node.parentElement);
    range.selectNode(node);
    const whole = range.getBoundingClientRect();
    if (whole.bottom < 0 || whole.top > innerHeight || style.visibility !== "visible") continue;
    for (let i = 0; i < node.length; i++) {
      let character = node.data[i];
      if (/[\u00ad\u200b-\u200f]/.test(character)) continue;
      range.setStart(node, i);
      range.setEnd(node, i + 1);
      const { left, top, right, bottom, height } = range.getBoundingClientRect();
      const shown = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      if (/\s/.test(character) || !height || !node.parentElement.contains(shown)) {
        spaced = true;
        continue;
      }
      const last = words.at(-1);
      const goesOn =
        !spaced &&
        Math.abs(left - last.box[2]) < 0.45 * height &&
        Math.abs(bottom - last.box[3]) < 0.5 * height;
      const isCapital = { uppercase: true, capitalize: !goesOn }[style.textTransform];
      if (isCapital) character = character.toUpperCase();
      if (goesOn) {
        last.text += character;
        last.box = [last.box[0], Math.min(last.box[1], top), right, Math.max(last.box[3], bottom)];
      } else {
        words.push({ text: character, box: [left, top, right, bottom] });
      }
      spaced = false;
    }
  }
  const pictures = [...document.querySelectorAll("img, svg, canvas, object, iframe")]
    .map((element) => element.getBoundingClientRect())
    .filter(({ width, height }) => width > 36 && height > 8)
    .map(({ left, top, right, bottom }) => [left, top, right, bottom]);
  return { words, pictures };
}
