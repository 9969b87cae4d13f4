"""Fills in a template. Every value is escaped, so students' names and code stay text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def write_page(template: str, file: Path, **values: object) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: f"{100 * share:.0f}%"
    environment.filters["points"] = lambda points: f"{round(points, 1):g}"
    environment.get_template(template).stream(values).dump(str(file), "utf-8")
