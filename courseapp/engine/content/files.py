"""Text and YAML as authors save them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from courseapp.engine.content.encoding import EncodingError, decode
from courseapp.engine.content.explaining import Location, validation_faults, yaml_fault

Model = TypeVar("Model", bound=BaseModel)
# The base loader leaves every scalar a string, so `no` and `1.10` stay as typed and the
# model's field decides the type.
_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Authored(BaseModel):
    """Base for what authors write: a misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True, order=True)
class Problem:
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class ContentError(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


@dataclass(frozen=True)
class Document:
    """A YAML file, or the front matter of a Markdown one, that knows its own line numbers."""

    file: Path
    root: yaml.Node | None
    first_line: int = 1

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._plain(self.root) if self.root else {})
        except ValidationError as error:
            problems = (self.problem(*fault) for fault in validation_faults(error))
            raise ContentError(*problems) from None

    def problem(self, location: Location, message: str) -> Problem:
        """A problem at the deepest part of `location` that the file has."""
        node = self.root
        line = node.start_mark.line if node else 0
        for key in location:
            if isinstance(node, yaml.MappingNode):
                for name, value in node.value:
                    if name.value == key:
                        node, line = value, name.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
        return Problem(self.file, self.first_line + line, message)

    def _plain(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping: dict[str, Any] = {}
        for name, value in node.value:
            line = self.first_line + name.start_mark.line
            if not isinstance(name, yaml.ScalarNode):
                raise ContentError(Problem(self.file, line, "a key must be text; add quotes"))
            if name.value in mapping:
                raise ContentError(Problem(self.file, line, f"'{name.value}' is given twice"))
            mapping[name.value] = self._plain(value)
        return mapping


def read_text(file: Path) -> str:
    """The file's text, the same with or without a BOM and whatever its line endings."""
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise ContentError(Problem(file, 1, f"cannot be read: {error.strerror}")) from None
    except EncodingError as error:
        problem = Problem(file, error.line, f"is not {error.encoding}; save it as UTF-8")
        raise ContentError(problem) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_yaml(text: str, file: Path, first_line: int = 1) -> Document:
    try:
        return Document(file, yaml.compose(text, Loader=_Loader), first_line)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise ContentError(Problem(file, line, yaml_fault(str(error.problem)))) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.count("\n", 0, max(text.find(chr(error.character)), 0))
        raise ContentError(Problem(file, line, "holds a control character")) from None


def read_yaml(file: Path) -> Document:
    return parse_yaml(read_text(file), file)
