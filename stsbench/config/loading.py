"""Read a run file safely, apply overrides, and say where a fault is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from stsbench.errors import UserError, line_error, suggest
from stsbench.textfile import TextFile

Place = Sequence[str | int]
M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 200_000
MAX_VALUES = 20_000


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    values: dict[str, Any]
    overridden: list[str]
    root: yaml.Node

    def validate(self, schema: type[M], values: Any, place: Place = (), context: Any = None) -> M:
        try:
            return schema.model_validate(values, context=context)
        except ValidationError as invalid:
            # A misspelt key also shows as a missing one, and is the better thing to report.
            faults = sorted(invalid.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            within = _real_place(values, faults[0]["loc"], keep_last=faults[0]["type"] == "missing")
            if faults[0]["type"] == "extra_forbidden":
                problem = f"unknown key. {suggest(str(within[-1]), _keys_at(schema, faults[0]['loc'][:-1]))}"
            else:
                alike = [
                    fault
                    for fault in faults
                    if fault is faults[0] or _real_place(values, fault["loc"]) == within
                ]
                problem = ", or ".join(_plain(fault["msg"]) for fault in alike).rstrip(".") + "."
            raise self.error([*place, *within], problem) from None

    def error(self, place: Place, problem: str) -> UserError:
        dotted = ".".join(str(step) for step in place if not isinstance(step, int))
        if any(f"{dotted}.".startswith(f"{key}.") or key.startswith(f"{dotted}.") for key in self.overridden):
            return UserError(f"{self.path} with --set, at {dotted}: {problem}")
        node, line = self.root, self.root.start_mark.line
        for step in place:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                line, node = next(
                    ((key.start_mark.line, value) for key, value in node.value if key.value == step),
                    (line, node),
                )
        return line_error(str(self.path), line + 1, f"at {dotted}: {problem}")


def load_config(path: Path, overrides: Sequence[str] = ()) -> ConfigFile:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(
            f"{path} is over the limit of {MAX_BYTES:,} bytes for a config. To score a pair file, use -i."
        )
    text = ""
    for line in TextFile(path, str(path), None).lines():
        text += line
        if len(text) > MAX_BYTES:
            raise UserError(f"{path} unpacks to over the limit of {MAX_BYTES:,} characters for a config.")
    values, root = _parse(text, str(path))
    if not isinstance(values, dict) or root is None:
        raise UserError(
            f"{path} is not a run config: it needs keys such as `features:`. To score a pair file, use -i."
        )
    for override in overrides:
        key, equals, value = override.partition("=")
        if not key or not equals:
            raise UserError(f"--set {override}: expected KEY=VALUE, as in --set model.alpha=100.")
        values = _with(values, key.split("."), _parse(value, f"--set {key}")[0], key)
    return ConfigFile(path, values, [override.partition("=")[0] for override in overrides], root)


def _parse(text: str, name: str) -> tuple[Any, yaml.Node | None]:
    try:
        loader = yaml.SafeLoader(text)
        if (root := loader.get_single_node()) is None:
            return None, None
        for count, node in enumerate(_expanded(root)):
            if count > MAX_VALUES:
                raise UserError(
                    f"{name} holds over {MAX_VALUES:,} values once its aliases are expanded. "
                    "Remove the nested aliases."
                )
            if isinstance(node, yaml.MappingNode):
                _refuse_repeated_keys(node, name)
        return loader.construct_document(root), root
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        fix = "Indent with spaces, and put text that holds any of : * [ { in quotes."
        if "\u00a0" in text:
            line = text.count("\n", 0, text.index("\u00a0")) + 1
            fix = f"Line {line} has a non-breaking space; replace it with a plain one."
        raise line_error(
            name, mark.line + 1 if mark else 1, f"this is not valid YAML ({error.problem}). {fix}"
        ) from None
    except (
        yaml.YAMLError,
        ValueError,
        LookupError,
        AttributeError,
        RecursionError,
    ) as error:  # as from "2016-13-45" or "!!int x"
        raise UserError(f"{name} is not valid YAML: {error}") from None


def _expanded(root: yaml.Node) -> Iterator[yaml.Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, yaml.MappingNode):
            waiting += [part for item in node.value for part in item]
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
        if len(waiting) > MAX_VALUES:
            yield from waiting


def _refuse_repeated_keys(mapping: yaml.MappingNode, name: str) -> None:
    seen = set()
    for key in (key for key, _ in mapping.value if isinstance(key, yaml.ScalarNode)):
        if key.value in seen:
            raise line_error(name, key.start_mark.line + 1, f"the key {key.value} is given twice. Keep one.")
        seen.add(key.value)


def _with(values: Any, steps: list[str], value: Any, key: str) -> Any:
    """A copy of `values` with one value set. A copy, because an alias shares its block with other places."""
    if not steps:
        return value
    step, *rest = steps
    if not isinstance(values, list):
        block = values if isinstance(values, dict) else {}
        return {**block, step: _with(block.get(step), rest, value, key)}
    names = [str(next(iter(item), "") if isinstance(item, dict) else item) for item in values]
    if step in names:  # a feature, by its name
        place = names.index(step)
    elif step.isdecimal() and len(step) < 6 and int(step) < len(values):
        place, steps = int(step), rest
    else:
        raise UserError(f"--set {key}: the list has no entry {step}. {suggest(step, names)}")
    return [*values[:place], _with(values[place], steps, value, key), *values[place + 1 :]]


def _real_place(values: Any, location: Place, keep_last: bool = False) -> list[str | int]:
    """Pydantic's location, without the steps that name a union's member or a shorthand's expansion."""
    place = []
    for step in location:
        children = dict(enumerate(values)) if isinstance(values, list) else values
        if isinstance(children, dict) and step in children:
            place.append(step)
            values = children[step]
    return [*place, location[-1]] if keep_last else place


def _keys_at(schema: Any, location: Place) -> set[str]:
    models = _models_in(schema)
    for step in location:
        fields = [model.model_fields[str(step)].annotation for model in models if step in model.model_fields]
        tagged = [
            model
            for model in models
            if "type" in model.model_fields and step in get_args(model.model_fields["type"].annotation)
        ]
        models = tagged or [inner for field in fields for inner in _models_in(field)] or models
    return {key for model in models for key in model.model_fields}


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for part in get_args(annotation) for model in _models_in(part)]


def _plain(message: str) -> str:
    if message.startswith("Value error, "):
        return message.removeprefix("Value error, ")
    return (
        message.replace("Field required", "this key is missing")
        .replace("Input should", "it should")
        .replace("Input tag", "the type")
    )
