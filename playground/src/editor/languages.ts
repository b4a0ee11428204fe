// Colours for shaders and for SPIR-V assembly.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORDS = new Set(
  `attribute break buffer case cbuffer centroid class coherent const continue default discard do else enum false flat for
  groupshared highp if in inline inout invariant layout lowp mediump namespace nointerpolation noperspective operator out
  packoffset patch precise precision readonly register restrict return row_major shared smooth static struct switch
  template this true typedef typename uniform using varying volatile while writeonly`.split(/\s+/),
);

const TYPE =
  /^(void|(bool|u?int|half|float|double|min16\w+?)(\d+_t)?([1-4](x[1-4])?)?|([biud]|[fiu]\d+)?(vec|mat)[2-4](x[2-4])?|[iu]?(sampler|texture|image)(\dD\w*|Cube\w*|Buffer)|sampler|[A-Z]\w*[a-z]\w*)$/;
const NUMBER = /^(0x[\da-f]+|\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?)\w*/i;
const STRING = /^"(\\.|[^"\\])*"?/;

function wordStyle(word: string, stream: StringStream): string | null {
  if (KEYWORDS.has(word)) return "keyword";
  if (TYPE.test(word)) return "typeName";
  return stream.peek() === "(" ? "propertyName" : null;
}

export const shaderLanguage = StreamLanguage.define({
  name: "shader",
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^#\s*\w*/)) return "meta";
    if (stream.match(STRING)) return "string";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^\w+/)) return wordStyle(stream.current(), stream);
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

const ASSEMBLY_STYLES: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [STRING, "string"],
  [/^%[\w.]+/, null],
  [/^Op[A-Z]\w*/, "propertyName"],
  [/^-?\d[\w.+-]*/, "number"],
  [/^\w+/, "typeName"],
];

export const assemblyLanguage = StreamLanguage.define({
  name: "spirv",
  token(stream) {
    const found = ASSEMBLY_STYLES.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});
