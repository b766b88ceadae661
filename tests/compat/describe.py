"""Writes a C program that prints all that a release's headers promise.

    describe.py HEADER_FOLDER OUT.c

The program names only what those headers declare, so it compiles against any later headers too.
It declares each function again, which fails if a signature has changed, and takes its address,
which fails if the symbol has gone. It prints each constant, field, default and preset.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Its functions are in the command, not in a library.
NOT_LINKED = "scene.h"

PRELUDE = """
#include "compat/show.h"

static int linked;
static void link_to(void (*function)(void)) {
    void (*volatile kept)(void) = function;
    linked += kept != NULL;
}
"""


class Field(NamedTuple):
    type: str
    name: str
    extent: str


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def fields_of(body: str) -> Iterator[Field]:
    for declaration in filter(str.strip, body.split(";")):
        match = re.fullmatch(r"((?:const |struct )*\w+) (.+)", " ".join(declaration.split()))
        assert match, declaration
        for declarator in match[2].split(", "):
            parts = re.fullmatch(r"(\**)(\w+)(\[\d+\])?", declarator)
            assert parts, declarator
            if parts[2] != "reserved":
                yield Field(f"{match[1]} {parts[1]}".strip(), parts[2], parts[3] or "")


def describe_struct(name: str, body: str, has_defaults: bool) -> Iterator[str]:
    yield f"{{ {name} s = {name + '_default()' if has_defaults else '{0}'};"
    for field in fields_of(body):
        yield f"{{ {field.type} (*same_type){field.extent} = &s.{field.name}; (void)same_type; }}"
        yield f'FIELD({name}, {field.name}, "{field.type}{field.extent}");'
        if has_defaults and field.name != "stamp":
            yield f'DEFAULT("{name}.{field.name}", s.{field.name});'
    yield "}"


def describe_presets(text: str, structs: dict[str, str]) -> Iterator[str]:
    for preset in re.findall(r"\b(BRZ_PRESET_\w+) =", text):
        yield f"{{ brz_material_def s = preset_def({preset});"
        for field in fields_of(structs["brz_material_def"]):
            if field.name != "stamp":
                yield f'DEFAULT("{preset}.{field.name}", s.{field.name});'
        yield "}"


def program_for(folder: Path) -> Iterator[str]:
    headers = {path.name: without_comments(path.read_text()) for path in sorted(folder.glob("*.h"))}
    text = "\n".join(headers.values())
    structs = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", text, flags=re.S))
    functions = [
        (header, " ".join(found[0].split()), found[1])
        for header, source in headers.items()
        for found in re.findall(r"^BRZ_API ([^;(]*?(\w+)\(.*?\));", source, flags=re.S | re.M)
    ]
    yield from (f"#include <brisance/{header}>" for header in headers)
    yield from re.findall(r"^typedef [^;{]*\(.*?\);", text, flags=re.S | re.M)
    yield from (f"{prototype};" for _, prototype, _ in functions)
    yield PRELUDE
    yield "int main(void) {"
    for header, prototype, name in functions:
        yield f'puts("function {prototype}");'
        if header != NOT_LINKED:
            yield f"link_to((void (*)(void)){name});"
    for name in re.findall(r"^static inline [^(]*?(\w+)\(", text, flags=re.M):
        yield f'puts("inline {name}"); link_to((void (*)(void)){name});'
    for found in re.findall(r"\b(BRZ_\w+) = \d|#define (BRZ_(?!VERSION)\w+) +\d", text):
        yield f"CONSTANT({''.join(found)});"
    for name, body in structs.items():
        yield from describe_struct(name, body, f"{name}_default(" in text)
    yield from describe_presets(text, structs)
    yield "return linked == 0; }"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(program_for(Path(sys.argv[1]))) + "\n")
