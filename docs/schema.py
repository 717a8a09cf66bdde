"""Print the JSON Schema of `.docsbot.yml`."""

import json

import msgspec

from docsbot.model.settings import Settings


def settings_schema():
    generated = msgspec.json.schema(Settings)
    for section in generated["$defs"].values():
        # A preset may supply what a project's own file leaves out.
        section.pop("required", None)
        for setting in section["properties"].values():
            if "$ref" in setting:
                setting.pop("default", None)
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | generated, indent=1) + "\n"


if __name__ == "__main__":
    print(settings_schema(), end="")
