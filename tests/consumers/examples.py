"""Compiles the C and C++ examples of Markdown pages: examples.py [PAGE.md...]

With no pages it takes README.md and docs/. `--print PAGE.md [WORD]` prints the first example
of a page, or the first that has the word.

An example with `int main(` or `BRZ_SCENE(` is a whole file. Any other is a fragment, which sees
example_prelude.h: its includes, types and static functions stay at file scope, and the rest goes
into a void function. A comment before the fence declares whatever else it uses:
<!-- given: brz_rigid window; -->
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
EXAMPLE = re.compile(
    r"(?:<!-- given:(?P<given>(?:(?!-->).)*)-->\s*)?^```(?P<language>c|cpp)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
FILE_SCOPE = re.compile(r"#include|typedef |(struct|class) \w+.*\{|static [^=]*\(")
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-unused", "-Wno-unused-parameter"]


def wrap_fragment(code, given, page, first_line):
    outer, inner = [], []
    is_outer = False
    depth = 0
    for number, line in enumerate(code.splitlines(), first_line):
        is_outer = is_outer or (depth == 0 and FILE_SCOPE.match(line))
        (outer if is_outer else inner).append(f'#line {number} "{page}"\n{line}')
        depth += line.count("{") - line.count("}")
        if depth == 0 and not line.rstrip().endswith(","):
            is_outer = False
    head = ['#include "example_prelude.h"', f'#line {first_line - 2} "{page}"', given]
    return "\n".join([*head, *outer, "void example(void) {", *inner, "}", ""])


def compiler(language):
    if language == "c":
        return [*shlex.split(os.environ.get("CC", "cc")), "-x", "c", "-std=c99"]
    bullet = os.environ.get("BULLET_HEADERS", "/usr/include/bullet")
    return [*shlex.split(os.environ.get("CXX", "c++")), "-x", "c++", "-isystem", bullet]


def compiles(page, text, example):
    code = example["code"]
    first_line = text.count("\n", 0, example.start("code")) + 1
    if "int main(" in code or "BRZ_SCENE(" in code:
        source = f'#line {first_line} "{page}"\n{code}'
    else:
        source = wrap_fragment(code, example["given"] or "", page, first_line)
    command = [*compiler(example["language"]), "-fsyntax-only", *WARNINGS]
    command += ["-I", str(ROOT / "src/include"), "-I", str(HERE), "-"]
    return subprocess.run(command, input=source.encode(), check=False).returncode == 0


def main(arguments):
    if arguments[:1] == ["--print"]:
        examples = EXAMPLE.finditer(Path(arguments[1]).read_text("utf-8"))
        word = "".join(arguments[2:])
        print(next(found["code"] for found in examples if word in found["code"]), end="")
        return 0
    pages = [Path(name) for name in arguments] or [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    results = []
    for page in sorted(pages):
        text = page.read_text("utf-8")
        results += [compiles(page, text, example) for example in EXAMPLE.finditer(text)]
    print(f"{sum(results)} of {len(results)} examples compile")
    return 0 if all(results) and (results or arguments) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
