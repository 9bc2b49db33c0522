// Docstrings, with the fields of the Linguistic Type Database: `<description>`, `<ex>` and so on.

const EXAMPLE_MARKS = { ex: "", nex: "* ", mex: "* " };
const FIELD_START = /^[ \t]*<([a-z]+)(?: [^>\n]*)?>/m;

/** Each field with its text. What stands before the first is a description. */
function fieldsOf(docstring) {
  const pieces = ["description", ...docstring.split(FIELD_START)];
  const fields = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const [name, text] = [pieces[at], pieces[at + 1].replace(`</${pieces[at]}>`, "").trim()];
    // An example is one line, and the description may go on after it.
    const [first, ...rest] = Object.hasOwn(EXAMPLE_MARKS, name) ? text.split("\n") : [text];
    fields.push([name, first.trim()], ["description", rest.join("\n").trim()]);
  }
  return fields.filter(([, text]) => text);
}

function documentation({ parts }) {
  const fields = parts.flatMap((part) => part.slice(5)).flatMap(fieldsOf);
  const field = ([name, text]) =>
    Object.hasOwn(EXAMPLE_MARKS, name)
      ? html("p.example", EXAMPLE_MARKS[name], text.replace(/^\*\s*/, name === "ex" ? "* " : ""))
      : html("p", name !== "description" && html("span.note", `${name}: `), text);
  return fields.length && html("div.docstring", fields.map(field));
}
