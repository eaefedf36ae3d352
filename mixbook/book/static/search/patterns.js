// Finds a term in a text, whatever its spacing, spelling or English ending.

const Patterns = (() => {
  const ENDINGS =
    "ations ation ating ated ates ate ities ity ions ion ences ence ent ings ing ies ied ed es e s y";
  const ENDING = ENDINGS.replaceAll(" ", "|");
  const STEM = new RegExp(`^([a-z]{4,}?)(?:${ENDING})$|^([a-z]{2,}[^su])s$`);
  const GAP = "(?!\\. )[ _.'-]{0,2}"; // but not the end of a sentence
  // British and American spellings that differ in length, and so cannot be folded.
  const SPELLINGS = [
    [/(?<=col|neighb|behavi|fav)ou?r/g, "(?:our|or)"],
    [/(?<=cent|met)(?:er|re?)(?![a-z])/g, "(?:er|r)"],
    [/(?<=mode|labe)ll?/g, "(?:ll|l)"],
  ];

  /** A Hangul syllable without a final ㅅ, which 기댓값 has and 기대값 lacks. */
  function withoutSiot(syllable) {
    const code = syllable.charCodeAt(0);
    return (code - 0xac00) % 28 === 19 ? String.fromCharCode(code - 19) : syllable;
  }

  /** Level the differences that a reader does not mean. Every character keeps its position. */
  function fold(text) {
    return text
      .replace(/[^ -~가-힣]/g, (character) => character.normalize("NFKD")[0])
      .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
      .replace(/[‐-―−]/g, "-")
      .replaceAll("’", "'")
      .replace(/(?<=[a-z]{2}[iy])z/g, "s")
      .replace(/[가-힣](?=[값점])/g, withoutSiot);
  }

  /** The words of a text, folded. A change of script starts a new word, as in EM은. */
  function words(text) {
    const word = /[가-힣]+|\d+(?:[.-]\d+)*|[a-z][a-z\d]*|\p{L}|\+\+/gu;
    return fold(text).replace(/'s\b/g, "").match(word) ?? [];
  }

  function stem(word) {
    const [, long, short] = word.match(STEM) ?? [];
    return long ?? short ?? word;
  }

  /** What all the ways of writing a term have in common. */
  function key(parts) {
    const british = (word) => word.replace(/(?<=col|neighb)or/, "our").replace("center", "centre");
    return stem(british(parts.join("")));
  }

  function wordPattern(word, inflected) {
    if (/^[\d+]/.test(word)) return word.replace(/[.+]/g, "\\$&");
    if (/^[가-힣]/.test(word)) return [...word].join("[ -]?");
    let letters = inflected ? stem(word) : word;
    for (const [spelling, either] of SPELLINGS) letters = letters.replace(spelling, either);
    // "kmeans" finds "K-means", but "ask" must not find "as K".
    const pattern = letters.replace(/\(.*?\)|./g, (part, at) => (at ? `[_-]?${part}` : part));
    if (word.length < 3) return pattern;
    return pattern + (inflected && letters.length > 3 ? `(?:${ENDING}|'s)?` : "(?:'?s)?");
  }

  /**
   * The expression that finds some words in a folded text, one after the other.
   * `inflected` allows other English endings, `prefix` any ending,
   * and `inside` lets Korean start within a word, as 행렬 does in 공분산행렬.
   * `gap` matches what may stand between two words.
   */
  function phrase(parts, { inflected = false, prefix = false, inside = false, gap = GAP } = {}) {
    const body = parts.map((word) => wordPattern(word, inflected)).join(gap);
    const [first, last] = [parts[0], parts.at(-1)];
    let [before, after] = ["", ""];
    if (/^[a-z]/.test(first)) before = "(?<![a-z])";
    if (/^\d/.test(first)) before = "(?<!\\d|\\d[.-])";
    if (/^[가-힣]/.test(first)) before = `(?:(?<![가-힣])${inside ? `|(?=${first})` : ""})`;
    if (/^[a-z]/.test(last)) after = prefix ? "[a-z]*" : "(?![a-z])";
    if (/^\d/.test(last)) after = "(?![.-]?\\d)";
    return new RegExp(before + body + after, "g");
  }

  return { fold, words, key, phrase };
})();
