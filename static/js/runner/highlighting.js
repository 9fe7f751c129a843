// Enough of a highlighter for code as it is typed. The class names are Pygments', as on the server.

const words = (list) => `\\b(?:${list.replaceAll(" ", "|")})\\b`;
const quoted = (mark) => String.raw`${mark}(?:\\.|[^\\${mark}\n])*${mark}?`;
const NUMBER = String.raw`\b\d[\d_]*(?:\.\d+)?\b`;

const GRAMMARS = {
  python: {
    c1: "#.*",
    s: String.raw`(?:\b[bfr]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${quoted('"')}|${quoted("'")})`,
    k: words("and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"),
    kc: `${words("True False None")}|${NUMBER}`,
    nf: String.raw`(?<=\b(?:def|class) )\w+|@[A-Za-z_][\w.]*`,
  },
  javascript: {
    c1: String.raw`//.*|/\*[^]*?(?:\*/|$)`,
    s: String.raw`\x60(?:\\[^]|[^\\\x60])*\x60?|${quoted('"')}|${quoted("'")}`,
    k: `(?<!\\.)${words("async await break case catch class const continue delete do else export extends finally for function if import in instanceof let new of return switch throw try typeof var while yield")}`,
    kc: `${words("true false null undefined")}|${NUMBER}`,
    nf: String.raw`(?<=\b(?:function\*?|class) )\w+`,
  },
};

/** Returns the source as text and spans, which together hold exactly its characters. */
export function highlight(source, language) {
  const grammar = Object.entries(GRAMMARS[language]);
  const token = new RegExp(grammar.map(([, pattern]) => `(${pattern})`).join("|"), "g");
  const pieces = document.createDocumentFragment();
  let done = 0;
  for (const found of source.matchAll(token)) {
    const [className] = grammar[found.slice(1).findIndex(Boolean)];
    const span = Object.assign(document.createElement("span"), { className, textContent: found[0] });
    pieces.append(source.slice(done, found.index), span);
    done = found.index + found[0].length;
  }
  pieces.append(source.slice(done));
  return pieces;
}
