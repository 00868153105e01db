// The cases that fit a pasted error, by the clues of report/clues.py.
"use strict";

const COLOUR = /(?:\x1b|\ufffd|\^\[|\\x1b|\\u001b|\\033)?\[\d{1,2}(?:;\d{1,3}){0,8}m/g;
const MARGIN = /^(?: {0,3}> ?)*(?:\[\d+(?:,\d+)?\]<std(?:err|out)>:)?/;
const SOURCE_LINE = /^\s*(?:(?:-+> *)?\d+ |(?:except|raise)\b|File ")/;
const RAISED = /([A-Z][A-Za-z0-9]{0,80}(?:Error|Exception)|\bException): (.*)/;
const WRAPPER = /:\s*$|Exception encountered when/;
const FATAL = /(?:^|: )F(?:\d{4} [\d:.]+ +\d+)? +\S+:\d+\] |Check failed: |^LLVM ERROR|^terminate called/;
const SIGNALS = {
  SIGSEGV: /Segmentation fault|SIGSEGV/,
  SIGABRT: /\bAborted\b|Abort trap|SIGABRT/,
  SIGFPE: /Floating.point exception|SIGFPE/,
  SIGBUS: /Bus error|SIGBUS/,
  SIGILL: /Illegal instruction|SIGILL/,
};
const MAX_MESSAGE_LINES = 60;
const MAX_LINE = 4000;

function fold(text) {
  return text.toLowerCase().replace(/\b[0-9]+|_[0-9]+|[^a-z0-9]/g, "");
}

/** Each failure as its class or signal, with its folded message. */
function readFailures(text) {
  const found = [];
  let open = null;
  for (const pasted of text.split("\n")) {
    const line = pasted.slice(0, MAX_LINE).replace(MARGIN, "");
    const raised = RAISED.exec(line);
    const signal = Object.keys(SIGNALS).find((name) => SIGNALS[name].test(line));
    if (line.includes("Traceback (most recent call last)")) {
      open = null;
    } else if (raised && !SOURCE_LINE.test(line)) {
      if (open?.wraps) open.lines.push(raised[2]);
      open = { type: raised[1], lines: [raised[2]], wraps: WRAPPER.test(raised[2]) };
      found.push(open);
    } else if (signal || FATAL.test(line)) {
      open = { type: signal ?? "SIGABRT", lines: [line] };
      found.push(open);
    } else if (open && line.trim() && !SOURCE_LINE.test(line)) {
      if (open.wraps || open.lines.length < MAX_MESSAGE_LINES) open.lines.push(line);
    }
  }
  return found.map(({ type, lines }) => ({ type, message: fold(lines.join("\n")) }));
}

function fits(clue, { type, message }, everything) {
  if (clue.types.length && !clue.types.includes(type) && (type || clue.names_needed)) return false;
  let at = 0;
  for (const phrase of clue.phrases) {
    at = message.indexOf(phrase, at);
    if (at < 0) return false;
    at += phrase.length;
  }
  const held = (words, text) => words.filter((word) => text.includes(word)).length;
  return (
    3 * held(clue.words, message) >= 2 * clue.words.length &&
    held(clue.names, everything) >= clue.names_needed
  );
}

/** The slugs of the cases that fit, and whether the text holds a failure at all. */
function matchError(pasted, cases) {
  const text = pasted.replace(COLOUR, "");
  const failures = readFailures(text);
  const everything = fold(text);
  const whole = [{ type: "", message: everything }];
  const isFound = (clue) =>
    (clue.types.length && failures.length ? failures : whole).some((failure) =>
      fits(clue, failure, everything),
    );
  const slugs = Object.keys(cases).filter((slug) => cases[slug].clues.some(isFound));
  return { slugs, isError: failures.length > 0 };
}
